"""Runs exported tests under pytest, Jest and JUnit, and reads each framework's own report."""
import contextlib
import json
import os
import subprocess
import sys
from xml.etree import ElementTree

from support import ROOT

JARS = os.pathsep.join(f"/usr/share/java/{name}.jar" for name in (
    "junit-jupiter-api", "junit-jupiter-engine", "junit-platform-commons", "junit-platform-console",
    "junit-platform-engine", "junit-platform-launcher", "junit-platform-reporting", "opentest4j",
    "opentest4j-reporting-events", "opentest4j-reporting-schema", "apiguardian-api", "picocli"))
QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]


def python_with(module):
    """The `python3` on the PATH may not be the one that Debian's packages are for."""
    for python in (sys.executable, "/usr/bin/python3"):
        if subprocess.run([python, "-c", f"import {module}"], capture_output=True).returncode == 0:
            return python
    raise RuntimeError(f"no Python has {module}; run scripts/setup --tests")


def run(folder, *command, **variables):
    return subprocess.run(list(map(str, command)), cwd=folder, env={**os.environ, **variables},
                          capture_output=True, text=True, errors="replace", timeout=300)


def checked(done, failures):
    """The failure's message for each test, or None. The exit status must tell the same."""
    assert failures, done.stdout + done.stderr
    is_green = all(message is None for message in failures.values())
    assert (done.returncode == 0) == is_green, done.stdout + done.stderr
    return failures


def failure_of(case):
    return next((one.text for one in case if one.tag in ("failure", "error")), None)


def pytest(folder, *options):
    done = run(folder, python_with("pytest"), "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider",
               "--continue-on-collection-errors", "--junitxml=report.xml", *options,
               PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    cases = ElementTree.parse(folder / "report.xml").iter("testcase")
    return checked(done, {
        case.get("name").removeprefix("test_fixture[").removesuffix("]"): failure_of(case)
        for case in cases})


def jest(folder, *options):
    if not (folder / "node_modules").exists():
        (folder / "node_modules").symlink_to(ROOT / "node_modules")
    done = run(folder, ROOT / "node_modules/.bin/jest", "--runInBand", "--json", "--no-watchman",
               "--no-colors", "--cacheDirectory", folder / ".cache", *options)
    assert done.stdout, done.stderr
    failures = {}
    for file in json.loads(done.stdout)["testResults"]:
        for case in file["assertionResults"]:
            if case["status"] != "pending":
                failures[case["title"]] = "".join(case["failureMessages"]) or None
        if not file["assertionResults"]:
            failures[file["name"]] = file["message"]
    return checked(done, failures)


def javac(folder):
    done = run(folder, "javac", *(f"-J{option}" for option in QUICK_JVM), "-encoding", "US-ASCII",
               "-cp", JARS, "-proc:none", "-d", "classes", *(folder / "src").rglob("*.java"))
    assert done.returncode == 0, done.stderr


def junit(folder, *options, **variables):
    path = os.pathsep.join([JARS, "classes", "src/test/resources"])
    done = run(folder, "java", *QUICK_JVM, "-cp", path,
               "org.junit.platform.console.ConsoleLauncher", "--scan-classpath", "classes",
               "--details=none", "--reports-dir=reports", *options, **variables)
    failures = {}
    for case in ElementTree.parse(folder / "reports/TEST-junit-jupiter.xml").iter("testcase"):
        name = case.findtext("system-out").split("display-name: ", 1)[1].removesuffix("\n")
        failures[name] = failure_of(case)
    return checked(done, failures)


@contextlib.contextmanager
def java_fee_service(folder, name):
    """Gives the URL of the example's class of that name."""
    with subprocess.Popen(["java", *QUICK_JVM, "-cp", "classes", f"fees.{name}", "0"], cwd=folder,
                          stdout=subprocess.PIPE, text=True) as service:
        try:
            yield service.stdout.readline().strip()
        finally:
            service.kill()
