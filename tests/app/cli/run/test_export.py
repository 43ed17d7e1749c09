"""The exported tests, run under their frameworks and held to cobeq's own verdicts."""
import json
import re
import shutil

import frameworks
from comparisons import (DETAILS, FIELDS, GIVEN, INPUTS, MAPPINGS, RECORD_FIELDS, REQUESTS,
                         SUITES)
from support import EXAMPLE, ROOT, CobeqTest

ODD_TEXT = '9 "); \'\'\' `${x}` %s {0} é Template SUITE_HASH'
# What each adapter below does for `given.case`, and whether the fixture must pass.
NATIVE_CASES = {"exact": True, "echo": True, "double": False, "nan": False, "throws": False,
                "nothing": False, "omits": False, "skips": False}
NATIVE_EXPECT = {"big": "123456789012345678901", "fee": "0.30"}


def suite_of(name, fixtures, **more):
    def described(kinds):
        return [{"key": key, "kind": kind, "input": key in INPUTS, **DETAILS.get(key, {})}
                for key, kind in kinds.items()]

    return {"formatVersion": 1, "decision": name, "source": "none.cbl", "fixtures": fixtures,
            "fields": described(FIELDS), "recordFields": described(RECORD_FIELDS), **more}


def paths_in(message):
    if message and "nothing of this fixture" in message:
        return ["nothing"]
    return re.findall(r"^ +(\S+): expected ", message or "", re.M)


class ExportCase(CobeqTest):
    def copy_fee_suite(self):
        for name in ("fixtures", "rules"):
            shutil.copytree(ROOT / name, self.folder / "out" / name)


class EachFramework:
    """A subclass has its KIND, an adapter for the table and one for NATIVE_CASES, and can run."""

    def export(self, suite):
        made = self.summary("export", suite, "--to", self.KIND, "-o", self.FOLDER)
        return [self.folder / path for path in made["adapters"]]

    def export_suite(self, name, fixtures, adapter, **more):
        self.write(f"{name}/fixtures/{name}.fixtures.json", suite_of(name, fixtures, **more))
        [path] = self.export(name)
        path.write_text(adapter.replace("NAME", path.stem))

    def judged_by_cobeq(self, out, name, status):
        self.cobeq("run", out, "--results", f"cobeq-results/{name}.results.jsonl", status=status)
        evidence = self.read_json(f"{out}/results/{name}.run.json")
        return {result["id"]: result for result in evidence["results"]}

    def check_fee_run(self, failures, *failing):
        results = self.judged_by_cobeq("out", "MonthlyMaintenanceFee", 1 if failing else 0)
        self.assertEqual({id: message is None for id, message in failures.items()},
                         {id: result["status"] == "passed" for id, result in results.items()})
        if failing:
            rule, *words = failing
            message = next(one for one in failures.values() if one and f"rule {rule} fails" in one)
            for part in [*words, "when: ", "given: ", "DDAFEE01.cbl", "TO WS-FEE"]:
                self.assertIn(part, message)

    def export_table(self):
        for name, (normalisations, rows) in SUITES.items():
            fixtures = [{"id": f"{name}{at}", "given": {"answer": row[1], **GIVEN},
                         "expect": json.loads(row[0])} for at, row in enumerate(rows)]
            self.export_suite(name, fixtures, self.TABLE_ADAPTER, normalisations=normalisations)

    def check_table(self, failures):
        for name, (_, rows) in SUITES.items():
            results = self.judged_by_cobeq(name, name, 1)
            for at, (expect, answer, *paths) in enumerate(rows):
                with self.subTest(suite=name, expect=expect, answer=answer):
                    failure, result = failures[f"{name}{at}"], results[f"{name}{at}"]
                    self.assertEqual((failure is None, paths_in(failure)), (not paths, paths))
                    self.assertEqual(result["status"] == "passed", not paths)
                    keys = [one["key"] for one in result.get("differences", [])]
                    if paths not in (["$error"], ["nothing"]):
                        self.assertEqual(keys, paths)

    def export_requests(self):
        fixtures = [{"id": f"request{at}", "given": {"case": "echo", **given}, "expect": {"a": 1}}
                    for at, (given, _) in enumerate(REQUESTS)]
        self.export_suite("Requests", fixtures, self.NATIVE_ADAPTER, normalisations=MAPPINGS)

    def check_requests(self):
        def lines(name):
            return [json.loads(line) for line in (self.folder / name).read_text().splitlines()]

        wanted = [{"case": "echo", **request} for _, request in REQUESTS]
        echoes = lines("cobeq-results/Requests.results.jsonl")
        self.assertEqual([one["answer"] for one in echoes], wanted)
        self.cobeq("run", "Requests", "--command", "tee requests.jsonl", status=1)
        self.assertEqual(lines("requests.jsonl"), wanted)

    def export_native_cases(self):
        given = {"big": 123456789012345678901, "fee": "0.3"}
        fixtures = [{"id": case, "given": {"case": case, **given}, "expect": NATIVE_EXPECT}
                    for case in NATIVE_CASES]
        self.export_suite("Native", fixtures, self.NATIVE_ADAPTER)
        [copy] = (self.folder / self.FOLDER).rglob("Native.fixtures.json")
        copy.write_bytes(copy.read_bytes().replace(b"\n", b"\r\n"))

    def check_native_cases(self, failures):
        results = self.judged_by_cobeq("Native", "Native", 1)
        for case, passes in NATIVE_CASES.items():
            self.assertEqual((failures[case] is None, results[case]["status"] == "passed"),
                             (passes, passes), case)
        self.assertIn("got 0.30000000000000004", failures["double"])
        self.assertIn("out of order", failures["throws"])

    def export_edited_suite(self):
        self.export_suite("Edited", [{"id": "edited", "given": {}, "expect": {"fee": "18.00"}}],
                          self.TABLE_ADAPTER)
        [copy] = (self.folder / self.FOLDER).rglob("Edited.fixtures.json")
        copy.write_text(copy.read_text().replace('"18.00"', '"0.00"'))
        return self.write("cobeq-results/Edited.results.jsonl", "an earlier build's answers\n")

    def test_a_class_is_chosen_in_the_frameworks_own_way(self):
        def fixture(name, answer, **more):
            return {"id": name, "given": {"answer": answer}, "expect": {"fee": "1.00"}, **more}

        extreme = {"class": "extreme", "classReason": "the fee overflows"}
        self.export_suite("Classed", [
            fixture("plain", "{}"), fixture("right", '{"fee": 1}', **extreme),
            fixture("wrong", "{}", **extreme), fixture("junk", "{}", **{"class": "invalid"}),
        ], self.TABLE_ADAPTER)
        failures = self.run_framework(*self.ONLY_EXTREME)
        self.assertEqual((set(failures), failures["right"]), ({"right", "wrong"}, None))
        self.assertIn("class extreme: the fee overflows", failures["wrong"])
        summary = self.summary("run", "Classed", "--results", "cobeq-results", "--class", "extreme",
                               status=1)
        self.assertEqual((summary["passed"], summary["failed"]), (1, 1))

    # One test, since most of its time goes to starting the framework.
    def test_it_judges_the_table_a_misbehaving_adapter_odd_names_and_an_edited_suite(self):
        self.export_table()
        self.export_requests()
        self.export_native_cases()
        odd = {"id": "odd " + ODD_TEXT, "expect": {"a": 1},
               "given": {"\n\u2028 */ \\u000a": ODD_TEXT, ODD_TEXT: 1}}
        self.export(self.write("odd.fixtures.json", suite_of(ODD_TEXT, [odd])))
        earlier_results = self.export_edited_suite()
        failures = self.run_framework()
        self.assertEqual(earlier_results.read_text(), "")
        self.assertEqual(sum("has been edited" in (one or "") for one in failures.values()), 1)
        self.check_table(failures)
        self.check_requests()
        self.check_native_cases(failures)
        [stub] = [message for id, message in failures.items() if id.startswith("odd ")]
        self.assertIn("call your service", stub)


class PytestTest(EachFramework, ExportCase):
    KIND, FOLDER = "pytest", "tests"
    ONLY_EXTREME = ("--strict-markers", "-m", "extreme")
    TABLE_ADAPTER = "def decide(given):\n    return given['answer']\n"
    NATIVE_ADAPTER = """
from decimal import Decimal
import pytest
async def decide(given):
    case, big = given["case"], 123456789012345678901
    if case == "throws":
        raise ValueError("out of order \\ud800")
    if case == "skips":
        pytest.skip("not today")
    return {"exact": {"big": big, "fee": Decimal("0.1") * 3}, "echo": given, "omits": {"big": big},
            "double": {"big": big, "fee": 0.1 * 3}, "nan": {"big": big, "fee": Decimal("NaN")},
            }.get(case)
"""

    def run_framework(self, *options):
        return frameworks.pytest(self.folder, *options)

    def test_the_right_fee_service_is_green_and_the_faulty_one_red(self):
        self.copy_fee_suite()
        shutil.copytree(EXAMPLE, self.folder / "tests")
        [adapter] = self.export("out")
        self.check_fee_run(self.run_framework())
        adapter.write_text(adapter.read_text().replace("fee_service", "faulty_fee_service"))
        self.check_fee_run(self.run_framework(), "R5", 'fee: expected "0.00", got 18.00')


class JestTest(EachFramework, ExportCase):
    KIND, FOLDER = "jest", "test"
    ONLY_EXTREME = ("-t", "class extreme")
    TABLE_ADAPTER = "exports.decide = (given) => given.answer;\n"
    NATIVE_ADAPTER = """
exports.decide = async (given) => {
  const big = 123456789012345678901n;
  if (given.case === "throws") throw new Error("out of order \\ud800");
  if (given.case === "skips") throw undefined;
  return {exact: {big, fee: {toJSON: () => "0.3"}}, echo: given, omits: {big, fee: undefined},
          double: {big, fee: 0.1 * 3}, nan: {big, fee: NaN}}[given.case];
};
"""

    def run_framework(self, *options):
        if not (self.folder / "jest.config.json").exists():
            self.write("package.json", {"type": "commonjs"})
        return frameworks.jest(self.folder, *options)

    def test_the_right_fee_service_is_green_and_the_faulty_one_red(self):
        self.copy_fee_suite()
        shutil.copytree(EXAMPLE / "typescript", self.folder / "test")
        shutil.move(self.folder / "test/jest.config.json", self.folder)
        [adapter] = self.export("out")
        self.assertEqual(list(self.folder.glob("test/*.adapter.*")), [adapter])
        self.check_fee_run(self.run_framework())
        adapter.write_text(adapter.read_text().replace("./feeService", "./faultyFeeService"))
        self.check_fee_run(self.run_framework(), "R5", 'fee: expected "0.00", got "18.00"')


class JUnitTest(EachFramework, ExportCase):
    KIND, FOLDER = "junit", "src/test"
    ONLY_EXTREME = ("--include-tag", "extreme")
    TABLE_ADAPTER = """package acceptance;
class NAME {
    static Object decide(java.util.Map<String, Object> given) { return given.get("answer"); }
}"""
    NATIVE_ADAPTER = """package acceptance;
import java.math.*;
import java.util.Map;
class NAME {
    static Object decide(Map<String, Object> given) {
        BigInteger big = new BigInteger("123456789012345678901");
        Object name = given.get("case");
        if (name.equals("throws")) throw new IllegalStateException("out of order");
        org.junit.jupiter.api.Assumptions.assumeFalse(name.equals("skips"));
        return Map.of("exact", Map.of("big", big, "fee", new BigDecimal("0.300")), "echo", given,
            "omits", Map.of("big", big), "double", Map.of("big", big, "fee", 0.1 * 3),
            "nan", Map.of("big", big, "fee", Double.NaN)).get(name);
    }
}"""

    def run_framework(self, *options):
        frameworks.javac(self.folder)
        return frameworks.junit(self.folder, *options)

    def test_the_right_fee_service_is_green_and_the_faulty_one_red(self):
        self.copy_fee_suite()
        shutil.copytree(EXAMPLE / "java/src", self.folder / "src")
        self.export("out")
        frameworks.javac(self.folder)
        with frameworks.java_fee_service(self.folder, "FeeService") as url:
            self.check_fee_run(frameworks.junit(self.folder, FEE_URL=url))
            self.cobeq("run", "out", "--url", url)
        with frameworks.java_fee_service(self.folder, "FaultyFeeService") as url:
            failures = frameworks.junit(self.folder, FEE_URL=url)
            self.check_fee_run(failures, "R6", 'fee: expected "30.00", got 0.00')
            self.assertEqual(self.summary("run", "out", "--url", url, status=1)["failed"],
                             sum(message is not None for message in failures.values()))


class CommandTest(ExportCase):
    def setUp(self):
        super().setUp()
        self.copy_fee_suite()

    def test_exporting_again_keeps_the_adapter_and_replaces_the_rest(self):
        for kind in ("junit", "pytest", "jest"):
            [adapter] = self.summary("export", "out", "--to", kind, "-o", kind)["adapters"]
            files = {path: path.read_text() for path in (self.folder / kind).rglob("*.*")}
            for path in files:
                path.write_text("mine")
            again = self.cobeq("export", "out", "--to", kind, "-o", kind)
            self.assertIn("kept your adapter", again.stdout)
            self.assertEqual({path: path.read_text() for path in files},
                             {**files, self.folder / adapter: "mine"})

    def test_junit_finds_the_test_folders_of_a_project(self):
        self.write("a/build.gradle.kts", "")
        for project, folder in (("a", "a"), ("b", "b/src/test"), ("c", "c/src/test/java/")):
            self.cobeq("export", "out", "--to", "junit", "-o", folder, "--package", "com.bank")
            tests = self.folder / project / "src/test"
            self.assertIn("package com.bank;",
                          (tests / "java/com/bank/MonthlyMaintenanceFeeTest.java").read_text())
            self.assertEqual(len(list(tests.glob("resources/com/bank/*.json"))), 2)

    def test_what_would_give_no_working_test_is_refused(self):
        fixture = {"id": "1", "given": {}, "expect": {"a": 1}}
        self.write("empty.fixtures.json", suite_of("Empty", []))
        self.write("twin.fixtures.json", suite_of("MONTHLY-MAINTENANCE-FEE", [fixture]))
        for arguments, words in (
            (["out", "--to", "junit", "--package", "a; class B"], "not the name of a Java package"),
            (["out", "--to", "junit", "--package", "com.new"], "not the name of a Java package"),
            (["out", "--to", "jest", "--package", "a"], "is for --to junit"),
            (["empty.fixtures.json", "--to", "jest"], "no fixture to export"),
            (["out", "twin.fixtures.json", "--to", "pytest"], "its test would be named"),
        ):
            self.assertIn(words, self.cobeq("export", *arguments, "-o", "tests", status=2).stderr)
        self.assertFalse((self.folder / "tests").exists())
        done = self.cobeq("export", "out", "--to", "jest", "-o", "out/fixtures", status=2)
        self.assertIn("own folder", done.stderr)
