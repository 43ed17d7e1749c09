"""`run` by class of fixture, and with the many fixtures of a constant table."""
import json
from xml.etree import ElementTree

from classed_suite import ClassedSuiteTest
from fee_suite import RIGHT, counts


class RunClassesTest(ClassedSuiteTest):
    def run_right(self, *options, status=0):
        return self.cobeq("run", "out", "--command", RIGHT, *options, status=status)

    def ids_run(self):
        return [one["id"] for one in self.read_json("out/results/Fee.run.json")["results"]]

    def test_a_whole_run_counts_each_class_and_says_why_a_failure_is_not_ordinary(self):
        summary = json.loads(self.run_right("--json", status=1).stdout)
        self.assertEqual(summary["classes"], {"ordinary": counts(3), "extreme": counts(0, 1),
                                              "invalid": counts(0, 1), "failure": counts()})
        self.assertNotIn("partial", summary)
        text = self.run_right(status=1).stdout
        self.assertIn("passed by class: 3 of 3 ordinary, 0 of 1 extreme, 0 of 1 invalid\n", text)
        self.assertIn("class extreme: the <fee> overflows", text)

    def test_classes_are_named_in_any_way_and_leave_the_suite_its_place(self):
        for options in (["--class", "Invalid", "--class", "EXTREME"], ["--class=invalid,extreme"],
                        ["--class", "invalid", "failure", "extreme"],
                        ["--class=invalid", "extreme"]):
            self.cobeq("run", "--command", RIGHT, *options, "out", status=1)
            self.assertEqual(self.ids_run(), ["R5-size", "R9-in"], options)
        self.run_right("--class", "ordinary", "--rule", "R5")
        self.assertEqual(self.ids_run(), ["R4-out"])

    def test_a_selection_of_nothing_is_an_error(self):
        for options, words in ((["--class", "failure"], "selects no fixture"),
                               (["--class", "ordinary", "--rule", "R9"], "fixtures of: invalid"),
                               (["--class", "usual"], "one of ordinary, extreme, invalid, failure"),
                               (["--class", "ordinary,"], "cannot be empty")):
            self.assertIn(words, self.run_right(*options, status=2).stderr)
        self.assertFalse((self.folder / "out/results").exists())

    def test_a_passing_class_is_no_whole_run(self):
        done = self.run_right("--class", "ordinary", "--json")
        self.assertTrue(json.loads(done.stdout)["partial"])
        report = self.summary("report", "out")
        self.assertEqual(report["conclusion"]["state"], "incomplete")
        [decision] = report["decisions"]
        self.assertEqual(decision["run"]["partial"], "--class ordinary")
        self.assertEqual([one["id"] for one in decision["rules"] if one["verdict"] == "untested"],
                         ["R5", "R9"])
        done = self.run_right("--class", "ordinary", "--min-rule-coverage", 100, "--json", status=1)
        [gate] = json.loads(done.stdout)["gates"]
        self.assertEqual((gate["passed"], gate["of"]), (2, 4))
        self.assertEqual(gate["classes"], {
            "ordinary": {"passed": 3, "of": 3}, "extreme": {"passed": 0, "of": 1},
            "invalid": {"passed": 0, "of": 1}, "failure": {"passed": 0, "of": 0}})

    def test_a_results_file_needs_only_the_answers_of_the_class(self):
        self.write("answers.jsonl", "".join(
            json.dumps({"id": one["id"], "given": one["given"], "answer": one["expect"]}) + "\n"
            for one in self.suite["fixtures"] if "class" not in one))
        run = ("run", "out", "--results", "answers.jsonl")
        self.assertEqual(self.summary(*run, "--class", "ordinary")["passed"], 3)
        self.assertEqual(self.summary(*run, status=1)["failed"], 2)

    def test_junit_xml_has_the_class_of_each_case_and_the_counts(self):
        self.run_right("--junit", "junit.xml", status=1)
        suite = ElementTree.parse(self.folder / "junit.xml").find("testsuite")
        self.assertEqual([case.find("properties/property[@name='class']").get("value")
                          for case in suite.iter("testcase")],
                         ["ordinary"] * 3 + ["extreme", "invalid"])
        own = {one.get("name"): one.get("value") for one in suite.find("properties")}
        self.assertEqual([own[key] for key in ("ordinary.passed", "extreme.failed",
                                               "failure.fixtures")], ["3", "1", "0"])
        self.assertIn("the <fee> overflows", suite.findtext("testcase[@name='R5-size']/failure"))

    def test_the_failed_rows_of_a_table_are_one_group(self):
        self.add_rows(wrong=range(1, 31))
        text = self.run_right("--class", "ordinary", status=1).stdout
        self.assertIn("(30 fixtures)\n  when a row of the table RATES is used", text)
        self.assertIn("such as fixture row-1\n", text)
        self.assertNotIn("row-30", text)
        self.assertNotIn("Fee C2", text)
        self.assertIn("(30 fixtures)", self.run_right(status=1).stdout)
