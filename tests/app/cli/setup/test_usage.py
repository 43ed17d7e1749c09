"""The command line itself: help, wrong usage and exit status."""
import os
import re
import subprocess

from support import COBEQ, CobeqTest


class UsageTest(CobeqTest):
    def test_each_command_has_help_with_an_example(self):
        commands = re.findall(r"^  (\w+)  ", self.cobeq("--help").stdout, re.MULTILINE)
        self.assertIn("run", commands)
        for command in commands:
            with self.subTest(command):
                text = self.cobeq(command, "--help").stdout
                self.assertRegex(text, f"Example: .*cobeq {command}")
                self.assertIn("--json", text)

    def test_wrong_usage_says_what_to_do(self):
        for arguments, words in (((), "cobeq --help"),
                                 (("reprot",), "did you mean `report`?"),
                                 (("report",), "SUITE is required"),
                                 (("report", "nowhere"), "nowhere: error: there is no such suite"),
                                 (("report", "."), "holds no suite"),
                                 (("report", ".", "--format", "pdf"),
                                  "one of html, markdown, csv, json"),
                                 (("run", "."), "run needs one target"),
                                 (("run", ".", "--comand", "cat"), "did you mean `--command`?"),
                                 (("run", ".", "--command", ""), "cannot be empty"),
                                 (("run", ".", "--command", "a", "--command", "b"), "--command"),
                                 (("run", ".", "--command", "a", "--timeout", "0"), "from 1 to")):
            with self.subTest(arguments):
                done = self.cobeq(*arguments, status=2)
                self.assertIn(words, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_an_error_has_a_json_summary_too(self):
        self.assertIn("no such suite", self.summary("report", "nowhere", status=2)["error"])

    def test_output_that_nobody_reads_is_no_signal(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.assertEqual(subprocess.run([COBEQ, "--help"], stdout=writer).returncode, 0)

    def test_output_that_cannot_be_written_is_an_error(self):
        with open(self.write("read-only", ""), "rb") as unwritable:
            done = subprocess.run([COBEQ, "--version"], stdout=unwritable, stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"cannot write standard output", done.stderr)
