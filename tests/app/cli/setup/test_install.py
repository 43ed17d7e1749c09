"""`cmake --install`, the tarball, the man page and `cobeq doctor`."""
import os
import re
import shutil
import subprocess

from support import COBEQ, ROOT, CobeqTest


class InstallTest(CobeqTest):
    def do(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def check_works(self, prefix):
        shutil.copytree(prefix / "share/doc/cobeq/examples/ddafee", self.folder / "sources")
        self.do(prefix / "bin/cobeq", "estate", "sources", "--out", "out")
        self.assertIn("DDAFEE01", (self.folder / "out/report.html").read_text())
        self.assertIn(".TH COBEQ 1", (prefix / "share/man/man1/cobeq.1").read_text())

    def test_an_installation_uses_the_systems_libraries(self):
        self.do("cmake", "--install", COBEQ.parent, "--prefix", self.folder / "prefix")
        self.check_works(self.folder / "prefix")
        self.assertFalse((self.folder / "prefix/lib").exists())

    def test_the_tarball_can_be_moved_and_needs_only_the_c_library(self):
        self.do("cpack", "--config", COBEQ.parent / "CPackConfig.cmake", "-G", "TGZ", "-B", ".")
        prefix = self.folder / "else where"
        prefix.mkdir()
        self.do("tar", "-xf", *self.folder.glob("*.tar.gz"), "-C", prefix, "--strip-components=1")
        shutil.rmtree(self.folder / "_CPack_Packages")
        libraries = re.findall(r"(\S+)\.so\S* => (.*)", self.do("ldd", prefix / "bin/cobeq"))
        self.assertLessEqual({name for name, path in libraries if str(prefix) not in path},
                             {"libc", "libm", "libresolv"})
        self.assertIn("libz3", dict(libraries))
        self.check_works(prefix)

    def test_the_man_page_has_each_command_with_its_options(self):
        sections = dict(re.findall(r"^\.SS cobeq (\S+)\n(.*?)(?=^\.S)",
                                   self.cobeq("--man").stdout.replace("\\-", "-"), re.M | re.S))
        commands = re.findall(r"^  ([\w-]+)  ", self.cobeq("--help").stdout, re.M)
        self.assertEqual(list(sections), commands)
        self.assertIn("--shard", sections["estate"])

    def test_doctor_finds_all_here_and_says_what_a_bare_path_lacks(self):
        self.assertEqual(self.summary("doctor")["missing"], 0)
        bare = {**os.environ, "PATH": str(ROOT / "docs")}
        checks = self.summary("doctor", env=bare, status=1)["checks"]
        self.assertEqual([check["name"] for check in checks if check["ok"]],
                         ["code pages", "temporary folder", "PostgreSQL", "ODBC"])
        self.assertIn("install GnuCOBOL", self.cobeq("doctor", env=bare, status=1).stdout)
