"""Many programs in one command: isolation, the cache, names, shards and the report's ranking."""
import json
import os
import re
import shutil
import signal
import subprocess
import time
import unittest
import urllib.parse

import frameworks
from estate_support import RATE, TWO_RULES, EstateTest, helper, program
from support import COBEQ, ROOT

CALL = "CALL 'HELPER' USING RESULT"


class IsolationTest(EstateTest):
    def test_a_program_that_cannot_be_read_is_left_out_until_it_is_mended(self):
        self.add("GOOD")
        self.add("BAD", "MOVE TO TO")
        done = self.cobeq("estate", "src", "--out", "out", "--json", status=2)
        summary = json.loads(done.stdout)
        self.assertEqual([summary["generate"][key] for key in ("programs", "failed", "failures")],
                         [2, 1, ["src/BAD.cbl"]])
        self.assertEqual(summary["confirm"]["passed"], summary["generate"]["fixtures"])
        self.assertEqual(done.stderr.count("src/BAD.cbl:9:"), 1)
        self.assertIn("leave out 1 program", (self.folder / "out/report.html").read_text())
        self.assertIn("src/BAD.cbl:9:", self.cobeq("generate", "src", "--out", "out",
                                                   status=2).stderr)

        self.cobeq("generate", self.add("BAD"), "--out", "out")
        self.assertEqual(self.summary("report", "out")["estate"]["leftOut"], [])

    def test_the_note_of_a_program_goes_with_its_source(self):
        self.add("GOOD")
        bad = self.add("BAD", "MOVE TO TO")
        self.generate(status=2)
        bad.unlink()
        self.generate()
        self.assertNotIn("estate", self.summary("report", "out"))

    def test_a_note_stays_while_another_program_of_its_file_is_generated(self):
        self.add("OTHER")
        self.write("src/BOTH.cbl", program("GOOD", TWO_RULES) + "       END PROGRAM GOOD.\n"
                   + program("BAD", "MOVE LOST TO RESULT", data=["COPY VITAL."])
                   + "       END PROGRAM BAD.\n")
        self.assertEqual(self.generate(status=2)["failed"], 1)
        self.generate("--decision", "GOOD")
        [left_out] = self.summary("report", "out")["estate"]["leftOut"]
        self.assertIn("VITAL", left_out["reason"])

    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "a sanitizer needs more than this by itself")
    def test_a_program_that_needs_too_much_memory_costs_only_itself(self):
        self.add("SMALL")
        self.add("HUGE", "MOVE ALL 'A' TO WIDE", TWO_RULES, data=["01  WIDE PIC X(100000000)."])
        done = self.cobeq("generate", "src", "--out", "out", "--memory", 100, status=2)
        self.assertRegex(done.stderr, "HUGE.cbl: error: .* needed more than 100 MB")
        self.assertEqual(self.suites(), ["SMALL"])
        [left_out] = self.summary("report", "out")["estate"]["leftOut"]
        self.assertIn("more than 100 MB", left_out["reason"])

    def test_a_crash_costs_only_its_suite_which_is_tried_again(self):
        self.add("FIRST")
        self.add("DOOMED")
        self.generate()
        cobc = self.write("bin/cobc", f"""#!/bin/sh
            if grep -qrs DOOMED "$TMPDIR"; then kill -KILL $PPID; exit; fi
            exec {shutil.which("cobc")} "$@"
            """)
        cobc.chmod(0o755)
        (self.folder / "tmp").mkdir()
        env = {**os.environ, "PATH": f"{cobc.parent}:{os.environ['PATH']}", "TMPDIR": "tmp"}
        done = self.cobeq("confirm", "out", status=2, env=env)
        self.assertRegex(done.stderr, "DOOMED.fixtures.json: error: .* killed by signal 9")
        self.assertIn("FIRST: ", done.stdout)
        self.assertIn("1 of 2 suites could not be checked", done.stdout)
        again = self.summary("confirm", "out")
        self.assertEqual([again["unchanged"], again["unchecked"]], [1, 0])

    def test_a_malformed_suite_costs_only_itself(self):
        self.add("FIRST")
        self.add("SECOND")
        self.generate()
        self.write("out/fixtures/SECOND.fixtures.json", "{")
        self.assertGreater(self.summary("confirm", "out", status=2)["passed"], 0)
        report = self.summary("report", "out", status=2)
        self.assertEqual([one["decision"] for one in report["decisions"]], ["FIRST"])
        self.assertEqual(report["estate"]["leftOut"][0]["file"], "SECOND.fixtures.json")


class CacheTest(EstateTest):
    def setUp(self):
        super().setUp()
        self.add("PLAIN")
        self.add("USER", "MOVE RATE TO RESULT", f"IF AMOUNT > 5 {CALL} END-IF", data=["COPY RATE."])
        self.write("lib/RATE.cpy", RATE.format(3))
        self.assertEqual(self.unchanged(), 0)

    def unchanged(self, *options, status=0):
        return self.generate("-I", "lib", *options, status=status)["unchanged"]

    def test_a_rerun_says_what_a_full_check_says_and_writes_nothing(self):
        def times():
            return [path.stat().st_mtime_ns for path in (self.folder / "out").rglob("*")]
        before = times()
        skipped = self.generate("-I", "lib")
        self.assertEqual(times(), before)
        self.assertEqual(skipped, {**self.generate("-I", "lib", "--no-cache"), "unchanged": 2})

    def test_a_changed_copybook_counts(self):
        self.write("lib/RATE.cpy", RATE.format(4))
        self.assertEqual(self.unchanged(status=1), 1)
        self.assertEqual(self.unchanged(status=1), 1)
        self.assertEqual(self.unchanged("--update"), 1)
        self.assertEqual(self.unchanged(), 2)

    def test_a_new_copybook_that_is_found_first_counts(self):
        self.write("src/rate.CPY", RATE.format(4))
        self.assertEqual(self.unchanged(status=1), 1)

    def test_a_callee_counts_when_it_turns_up_and_when_it_changes(self):
        for value in (8, 9):
            self.write("lib/HELPER.cbl", helper(value))
            self.assertEqual(self.unchanged("--update"), 1)
            fixtures = self.read_json("out/fixtures/USER.fixtures.json")["fixtures"]
            self.assertIn(value, [fixture["expect"]["RESULT"] for fixture in fixtures])

    def test_options_and_the_configuration_count(self):
        self.assertEqual(self.unchanged("--effort", 2), 0)
        self.assertEqual(self.unchanged("--dialect", "gnucobol"), 0)
        for trunc in ("std", "bin"):
            self.write("cobeq.toml", f'trunc = "{trunc}"\n')
            self.assertEqual(self.unchanged(), 0)

    def test_an_edited_or_lost_suite_counts(self):
        suite = self.read_json("out/fixtures/PLAIN.fixtures.json")
        suite["fixtures"][0]["expect"]["RESULT"] = 999
        self.write("out/fixtures/PLAIN.fixtures.json", suite)
        self.assertEqual(self.unchanged(status=1), 1)
        (self.folder / "out/fixtures/PLAIN.fixtures.json").unlink()
        self.assertEqual(self.unchanged(), 1)
        self.assertEqual(self.suites(), ["PLAIN", "USER"])

    def test_a_damaged_record_is_only_work_to_do_again(self):
        whole = self.tree("out")
        for damage in (lambda text: text[:40], lambda text: text.replace('"rules":', '"rules": 9')):
            for record in (self.folder / "out/.cobeq-cache").iterdir():
                record.write_text(damage(record.read_text()))
            self.assertEqual(self.unchanged(), 0)
            self.assertEqual(self.tree("out"), whole)

    def test_check_trusts_no_record_and_writes_none(self):
        self.assertEqual(self.unchanged("--check"), 0)
        self.cobeq("generate", "src", "-I", "lib", "--out", "none", "--check", status=1)
        self.assertFalse((self.folder / "none").exists())

    def test_confirm_skips_only_while_evidence_and_sources_stand(self):
        first = self.summary("confirm", "out")
        self.assertEqual(self.summary("confirm", "out"), {**first, "unchanged": 2})
        (self.folder / "out/results/PLAIN.confirm.json").unlink()
        self.assertEqual(self.summary("confirm", "out"), {**first, "unchanged": 1})
        self.write("src/RATE.cpy", RATE.format(4))
        for _ in range(2):
            changed = self.summary("confirm", "out", status=1)
            self.assertEqual(changed["unchanged"], 1)
            self.assertGreater(changed["failed"], 0)

    def test_a_source_that_cobc_refuses_keeps_its_errors_until_it_changes(self):
        self.add("PLAIN", "MOVE 1 TO RESULT", data=["01  SPARE PIC X SIGN LEADING."])
        self.unchanged("--update")
        first = self.cobeq("confirm", "out", status=2)
        self.assertRegex(first.stderr, "PLAIN.cbl:5: error: cobc: ")
        again = self.cobeq("confirm", "out", "--json", status=2)
        self.assertEqual(again.stderr, first.stderr)
        summary = json.loads(again.stdout)
        self.assertEqual([summary["unchanged"], summary["unchecked"]], [2, 1])
        self.add("PLAIN", "MOVE 1 TO RESULT")
        self.unchanged("--update")
        self.assertEqual(self.summary("confirm", "out")["unchanged"], 1)


class NamesakeTest(EstateTest):
    def test_each_gets_a_suite_that_confirms(self):
        self.add("PAY", "MOVE 1 TO RESULT", file="old/PAY")
        self.add("PAY", "MOVE 2 TO RESULT", file="new/PAY")
        self.cobeq("estate", "src", "--out", "out")
        self.assertEqual(self.suites(), ["PAY@new-PAY", "PAY@old-PAY"])
        for name, result in (("PAY@old-PAY", 1), ("PAY@new-PAY", 2)):
            [fixture] = self.read_json(f"out/fixtures/{name}.fixtures.json")["fixtures"]
            self.assertEqual(fixture["expect"], {"RESULT": result})

    def test_a_suite_keeps_its_name_as_namesakes_come_and_go(self):
        first = self.add("PAY")
        self.add("TAX")
        self.generate()
        second = self.add("PAY", file="PAY2")
        self.assertEqual(self.generate()["unchanged"], 2)
        self.assertEqual(self.suites(), ["PAY", "PAY@PAY2", "TAX"])
        first.unlink()
        self.assertEqual([one["decision"] for one in self.generate()["decisions"]],
                         ["PAY@PAY2", "TAX"])
        self.assertIn("PAY@PAY2: ", self.cobeq("generate", second, "--out", "out").stdout)

    def test_a_renamed_suite_takes_decisions(self):
        self.add("PAY")
        self.add("PAY", file="PAY2")
        self.generate()
        self.cobeq("amend", "out/fixtures/PAY@PAY2.fixtures.json", "R1", "--then",
                   "MOVE 8 TO RESULT", "--reviewer", "Head of Payroll", "--reason", "a rise")
        self.assertEqual(self.generate()["unchanged"], 1)
        self.cobeq("verify", "out")


class ShardTest(EstateTest):
    def setUp(self):
        super().setUp()
        for name in ("ALPHA", "BRAVO"):
            self.add(name)
        self.add("ALPHA", file="ALPHA2")
        self.add("BAD", "MOVE TO TO")

    def whole(self, out, *options):
        self.cobeq("estate", "src", "--out", out, *options, status=2)
        tree = self.tree(out)
        self.assertIn(b"ALPHA@ALPHA2", tree.pop("report.html"))
        return {name: content for name, content in tree.items() if ".report-" not in name}

    def test_shards_give_the_bytes_of_one_run_in_one_folder_or_merged(self):
        whole = self.whole("whole", "--jobs", 1)
        job = ROOT / "examples/estate/slurm-array.sh"
        slurm = {**os.environ, "COBEQ": str(COBEQ), "SLURM_ARRAY_TASK_COUNT": "2"}
        tasks = [subprocess.Popen([job, "src", "--out", "shared"], cwd=self.folder,
                                  env={**slurm, "SLURM_ARRAY_TASK_ID": number},
                                  stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
                 for number in "12"]
        self.assertEqual(sorted(task.wait() for task in tasks), [0, 2])
        self.assertEqual(self.tree("shared"), whole)

        for number in "123":
            subprocess.run([COBEQ, "generate", "src", "--out", number, "--shard", f"{number}/3"],
                           cwd=self.folder, capture_output=True)
            self.assertEqual(len(self.suites(number)), 1)
            shutil.copytree(self.folder / number, self.folder / "out", dirs_exist_ok=True)
        self.assertEqual(self.generate(status=2)["unchanged"], 3)
        for number in "12":
            self.cobeq("confirm", "out", "--shard", f"{number}/2")
        self.assertEqual(self.tree("out"), whole)

    def test_a_killed_run_leaves_whole_files_and_the_rerun_finishes_it(self):
        whole = self.whole("whole")
        for sign in (".cobeq-cache/*.survey", "omitted/*", "rules/*", "fixtures/*", "results/*"):
            with self.subTest(sign):
                out = self.folder / "out"
                shutil.rmtree(out, ignore_errors=True)
                run = subprocess.Popen([COBEQ, "estate", "src", "--out", "out"], cwd=self.folder,
                                       env={**os.environ, "TMPDIR": str(self.folder)},
                                       stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
                while not any(out.glob(sign)) and run.poll() is None:
                    time.sleep(0.001)
                run.send_signal(signal.SIGKILL)
                # Its workers hold the pipe too, so this ends only when they have.
                run.communicate()
                for name, content in self.tree("out").items():
                    if not name.startswith("omitted") and name in whole:
                        self.assertEqual(content, whole[name], name)
                self.write("out/fixtures/.BRAVO.fixtures.json.77.tmp", "{")
                self.assertEqual(self.whole("out"), whole)

    def test_a_shard_that_is_malformed_or_empty(self):
        for shard in ("0/3", "4/3", "3", "1/2/3", "a/b", "-1/2", "1/99999999999999999999999"):
            self.assertIn("I/N", self.cobeq("generate", "src", f"--shard={shard}", status=2).stderr)
        self.assertEqual(self.generate("--shard", "9/9")["programs"], 0)
        self.assertIn("no fixture", self.cobeq("estate", "src", "--shard", "9/9", status=1).stderr)


class PagesTest(EstateTest):
    def setUp(self):
        super().setUp()
        self.add("PAY", file="one/PAY #1")
        self.add("PAY", file="two/PAY")
        self.add("TAX")
        self.cobeq("estate", "src", "--out", "out")
        self.cobeq("amend", "out/fixtures/TAX.fixtures.json", "R1", "--when", "AMOUNT > 60",
                   "--reason", "A new limit", "--reviewer", "Product owner")
        wrong = """sed -u 's/.*/{"RESULT": 1}/'"""
        self.cobeq("run", "out/fixtures/TAX.fixtures.json", "--command", wrong, status=1)

    def test_the_first_pages_and_each_decision_say_what_they_would_without(self):
        self.cobeq("report", "out", "-o", "all.md", "--pages", status=1)
        whole = self.cobeq("report", "out", status=1).stdout
        first = (self.folder / "all.md").read_text()
        self.assertEqual(first.split("## Contents")[0], whole.split("## Contents")[0])
        self.assertIn("Product owner", first)
        self.assertNotIn("## Appendix: TAX", first)
        alone = self.cobeq("report", "out/fixtures/TAX.fixtures.json", status=1).stdout
        self.assertEqual((self.folder / "all-pages/TAX.md").read_text(),
                         "[All programs](../all.md#programs)\n\n" + alone)
        self.assertRegex(first, r"Warnings \|\n.*\n\| \[TAX.md\]\(all-pages/TAX.md#d1\)")

    def test_every_link_leads_to_a_place_in_a_page(self):
        made = self.summary("report", "out", "-o", "all.html", "--pages", status=1)
        self.assertEqual(made, self.summary("report", "out", status=1))
        links = re.findall(r'href="([^"]*)#([^"]*)"', (self.folder / "all.html").read_text())
        self.assertEqual(len({file for file, _ in links if file}), 3)
        for file, anchor in links:
            page = self.folder / (urllib.parse.unquote(file) or "all.html")
            self.assertIn(f'id="{anchor}"', page.read_text())

    def test_only_a_file_for_people_has_pages(self):
        for options in ((), ("-o", "all.csv")):
            done = self.cobeq("report", "out", "--pages", *options, status=2)
            self.assertIn("add -o report.html", done.stderr)


class RankingTest(EstateTest):
    def test_programs_and_obstacles_come_worst_first(self):
        def behind(statement, branches):
            return [TWO_RULES, f"IF AMOUNT > 500 {statement}",
                    *(f"IF AMOUNT = 60{n} MOVE {n} TO RESULT END-IF" for n in range(branches)),
                    "END-IF"]
        self.add("CLEAN")
        self.add("FEW", *behind("MOVE LOST TO RESULT", 1), data=["COPY MINOR."])
        self.add("MANY", *behind("MOVE LOST TO RESULT", 3), data=["COPY MAJOR."])
        self.add("MARKUP", *behind("XML GENERATE DOC FROM AMOUNT", 2), data=["01  DOC PIC X(99)."])
        self.add("NONE", "MOVE LOST TO RESULT", data=["COPY VITAL."], file="<b>NONE")
        self.generate(status=2)
        report = self.summary("report", "out")
        estate = report["estate"]
        self.assertEqual([(one["decision"], one["withoutFixture"]) for one in estate["ranking"]],
                         [("MANY", 7), ("MARKUP", 5), ("FEW", 3), ("CLEAN", 0)])
        self.assertEqual([(one["name"], one["rules"], one["leftOut"])
                          for one in estate["copybooks"]],
                         [("VITAL", 0, 1), ("MAJOR", 7, 0), ("MINOR", 3, 0)])
        [statement] = estate["statements"]
        self.assertEqual([statement["rules"], statement["example"]], [5, "MARKUP.cbl:11"])
        self.assertIn("XML", statement["name"])
        self.assertIn("src/&lt;b&gt;NONE.cbl", self.cobeq("report", "out", "--format=html").stdout)

        checked = subprocess.run(
            [frameworks.python_with("jsonschema"), ROOT / "tests/app/cli/validate.py"],
            input=json.dumps([["report", report]]), capture_output=True, text=True, check=True)
        self.assertEqual(json.loads(checked.stdout), [[]])

    def test_a_stop_is_read_from_the_reasons_of_rules_at_it_and_after_it(self):
        self.add("CLEAN")
        self.add("EARLY", "IF AMOUNT = 5 XML GENERATE DOC FROM AMOUNT END-IF",
                 "IF FUNCTION SIGN(AMOUNT) > 2 MOVE 1 TO RESULT END-IF",
                 data=["01  DOC PIC X(99)."])
        self.generate()
        [statement] = self.summary("report", "out")["estate"]["statements"]
        self.assertEqual([statement["rules"], statement["example"]], [2, "EARLY.cbl:10"])
