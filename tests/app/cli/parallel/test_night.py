"""`cobeq replay` of a batch program's whole files, against a new job and recorded files."""
import json
import os
import signal
import subprocess
import time

from nights import ACCOUNTS, ITEMS, NIGHT, NightTest, groups_of, posting_night
from support import COBEQ

KEPT = "out/results/Posting.replay.parallel.json"
CENT_MORE = "rejects[4][22:27] = bytes.fromhex(f'{int(rejects[4][22:27].hex()[:-1]) + 1:09}C')"


class NewJobTest(NightTest):
    def test_the_program_itself_agrees(self):
        before = self.bytes_of("in/ACCTMST")
        found = self.night("--batch", self.job)
        records = self.rejects + self.accounts + 1
        self.assertGreater(self.rejects, 20)
        self.assertEqual([found[key] for key in ("records", "same", "compared", "groups")],
                         [records, records, records, []])
        self.assertEqual(self.bytes_of("in/ACCTMST"), before)
        gate = self.summary("triage", "out")
        self.assertEqual((gate["met"], gate["monthEnd"]), (True, True))

    def test_the_rules_that_it_hit_and_never_hit(self):
        hits = {one["rule"]: one for one in self.night()["hits"]}

        def hits_of(statement):
            rule, = (one for one in self.read_json("out/rules/Posting.rules.json")["rules"]
                     if statement in one["then"])
            return hits[rule["id"]]

        self.assertEqual(hits_of("ADD 1 TO WS-READ-CNT")["hits"], ITEMS)
        self.assertEqual(hits_of("PERFORM 2100-START-ACCOUNT")["hits"], ACCOUNTS)
        unhit = hits_of("DISPLAY 'DDAPST01 OUT OF BALANCE'")
        self.assertEqual(unhit["hits"], 0)
        self.assertTrue(unhit["fixture"])

    def test_a_wrong_field_is_named_with_its_file_and_record(self):
        found = self.night(*self.spoiled(CENT_MORE), "--list", "all.jsonl", status=1)
        self.assertEqual(groups_of(found), [("value", "REJECT-FILE.RJ-AMOUNT", 1)])
        group, = found["groups"]
        self.assertEqual((group["total"], group["examples"][0]["record"]), ("0.01", 5))
        self.assertEqual(json.loads(self.bytes_of("all.jsonl"))["field"],
                         "$written.REJECT-FILE[4].RJ-AMOUNT")
        self.assertIn(group["id"], self.cobeq("triage", "out", status=1).stdout)
        self.cobeq("report", "out", "-o", "report.md", status=1)
        self.assertIn("REJECT-FILE.RJ-AMOUNT", self.bytes_of("report.md").decode())

    def test_each_kind_of_mistake(self):
        for line, groups in (
                ("del rejects[2:5]", [("missing", "REJECT-FILE", 3)]),
                ("rejects.insert(3, b'X' * 50)", [("extra", "REJECT-FILE", 1)]),
                ("rejects.append(rejects[0])", [("extra", "REJECT-FILE", 1)]),
                ("rejects.clear()", [("missing", "REJECT-FILE", self.rejects)]),
                ("rejects[0][49] = 0", [("value", "REJECT-FILE.FILLER(39:12)", 1)]),
                ("master[7][10] = 63", [("value", "ACCT-MASTER.AM-STATUS", 1)]),
                ("del master[7]", [("missing", "ACCT-MASTER", 1)]),
                ("master.append(master[7])", [("duplicate", "ACCT-MASTER", 1)]),
                ("master.append(b'9' * 50)", [("extra", "ACCT-MASTER", 1)]),
                ("del items[5]", [("missing", "TRAN-FILE", 1)]),
                ("print('more')", [("extra", "$display", 1)]),
                ("status = 0", [("value", "$returnCode", 1)]),
                ("rejects.append(b'torn')", [("no-answer", "REJECT-FILE", 1)]),
                ("os.kill(0, 9)", [("no-answer", "", 1)])):
            with self.subTest(line):
                self.assertEqual(groups_of(self.night(*self.spoiled(line), status=1)), groups)
        self.assertEqual(self.bytes_of("in/TRANIN"), (self.start / "in/TRANIN").read_bytes())

    def test_a_job_that_does_nothing_or_hangs(self):
        self.assertEqual(self.night("--batch", "exit 4", status=1)["missing"], self.rejects + 1)
        found = self.night("--batch", "sleep 60", "--timeout", "1", status=1)
        self.assertEqual(groups_of(found), [("no-answer", "", 1)])

    def test_a_keyed_file_in_any_order(self):
        master = self.bytes_of("in/ACCTMST")
        self.write("in/ACCTMST", master[500:] + master[:500])
        self.night(*self.spoiled("master.reverse()"))

    def test_a_job_with_its_own_form_of_a_file(self):
        self.configure('[decision.files]\nREJOUT = "rdw"')
        self.night(*self.spoiled("for one in rejects: one[:0] = bytes([0, 54, 0, 0])"))
        self.night("--batch", self.job, status=1)

    def test_normalisations(self):
        for line, normalisation in (
                (CENT_MORE, ("tolerance", "RJ-AMOUNT", "within = 0.01")),
                ("for one in rejects: one[30:38] = b'19990101'", ("mask", "RJ-RUN-DATE")),
                ("rejects.sort(key=lambda one: one[:10], reverse=True)",
                 ("unordered", "REJECT-FILE", 'key = ["RJ-ACCT-NO"]')),
                ("print('more')", ("mask", "$display"))):
            with self.subTest(line):
                self.night(*self.spoiled(line), status=1)
                self.normalise(*normalisation)
                self.night(*self.spoiled(line))
        self.assertEqual(groups_of(self.night(*self.spoiled("del rejects[0]"), status=1))[-1],
                         ("missing", "REJECT-FILE", 1))

    def test_an_abend(self):
        items = self.bytes_of("in/TRANIN")
        self.write("in/TRANIN", items[:6000] + items[60:120] + items[6000:])
        found = self.night("--batch", self.job, "--write-files", "next")
        self.assertIn("abend U1010", found["facts"]["The model ends with"])
        self.assertFalse((self.folder / "next").exists())
        found = self.night("--batch", "exit 99")
        self.assertEqual(found["facts"]["The job"], "exited with status 99")
        self.assertIn("no file and no displayed line was compared", " ".join(found["notes"]))
        self.assertEqual(groups_of(self.night("--batch", "exit 4", status=1)),
                         [("value", "$abend", 1)])
        self.night("--legacy-status", "U1010", "--batch", self.job)
        self.assertEqual(groups_of(self.night("--legacy-files", "legacy", status=1)),
                         [("model", "$abend", 1)])

    def test_an_amended_program(self):
        rule, = (one["id"] for one in self.read_json("out/rules/Posting.rules.json")["rules"]
                 if "MOVE 4 TO WS-RC" in one["then"])
        self.cobeq("amend", "out", rule, "--then", "MOVE 0 TO WS-RC", "--reviewer", "Operations",
                   "--reason", "Rejects are no warning")
        recorded = ("--legacy-files", "legacy", "--legacy-status", "4")
        self.night(*recorded, *self.spoiled("status = 0"))
        self.assertEqual(groups_of(self.night(*recorded, "--batch", self.job, status=1)),
                         [("value", "$returnCode", 1)])

    def test_ctrl_c_leaves_no_copy_and_an_unfinished_run(self):
        self.night("--batch", self.job)
        scratch = self.folder / "scratch"
        scratch.mkdir()
        with subprocess.Popen([COBEQ, "replay", "out", *NIGHT, "--batch", "touch began; sleep 60"],
                              cwd=self.folder, env={**os.environ, "TMPDIR": str(scratch)},
                              stderr=subprocess.PIPE, text=True) as replay:
            while not (self.folder / "began").exists() and replay.poll() is None:
                time.sleep(0.02)
            replay.send_signal(signal.SIGINT)
            self.assertIn("interrupted", replay.communicate(timeout=30)[1])
        self.assertEqual(list(scratch.iterdir()), [])
        self.assertIn("unfinished", self.cobeq("triage", "out", status=1).stdout)

    def test_sensitive_values_are_never_shown(self):
        numbers = [f"{number:010}" for number in range(1, ACCOUNTS + 1)]
        for line in ("rejects[1][10:20] = master[50][:10]", "del master[7]", "master[7][10] = 63",
                     "rejects.append(b'  ' + master[50][:48])", "print(master[50][:10].decode())"):
            with self.subTest(line):
                shown = self.cobeq("replay", "out", *NIGHT, *self.spoiled(line), "--keep-values",
                                   "--list", "all.jsonl", "--sensitive", "AM-ACCT-NO", status=1)
                text = (shown.stdout + shown.stderr + self.bytes_of("all.jsonl").decode()
                        + self.bytes_of(KEPT).decode())
                self.assertEqual([one for one in numbers if one in text], [])
        self.assertIn(numbers[7], str(self.night(*self.spoiled("del master[7]"), status=1)))
        self.assertNotIn(numbers[7], self.bytes_of(KEPT).decode())


class RecordedTest(NightTest):
    def test_the_model_is_held_to_recorded_files(self):
        found = self.night("--legacy-files", "legacy", "--legacy-status", "4")
        self.assertEqual((found["same"], found["compared"]), (self.rejects + self.accounts + 1, 0))
        found = self.night("--legacy-files", "REJOUT=legacy/REJOUT", "--legacy-status", "0",
                           status=1)
        self.assertEqual(groups_of(found), [("model", "$returnCode", 1)])
        self.assertEqual(found["uncompared"], self.accounts + 1)

    def test_recorded_files_are_the_authority(self):
        self.write("legacy/REJOUT", self.bytes_of("legacy/REJOUT")[50:])
        recorded = ("--legacy-files", "legacy")
        found = self.night(*recorded, *self.spoiled("del rejects[0]"), status=1)
        self.assertEqual(groups_of(found), [("model", "REJECT-FILE", 1)])
        self.assertEqual(groups_of(self.night(*recorded, "--batch", self.job, status=1)),
                         [("extra", "REJECT-FILE", 1), ("model", "REJECT-FILE", 1)])

    def test_files_that_the_new_job_has_left(self):
        self.assertEqual(self.night("--new-files", "legacy", "--new-status", "4")["compared"],
                         self.rejects + self.accounts + 1)
        self.night("--new-files", "legacy", "--new-status", "8", status=1)
        self.night("--new-files", "legacy", "--new-files", "ACCTMST=in/ACCTMST", status=1)

    def test_one_step_feeds_the_next(self):
        self.night("--write-files", "first")
        self.night("--files", "first", "--write-files", "second")
        self.write("legacy/TRANIN", self.bytes_of("in/TRANIN"))
        self.run_legacy(self.folder / "legacy", self.folder / "again")
        for ours, theirs in (("first", "legacy"), ("second", "again")):
            for name in ("ACCTMST", "REJOUT", "DISPLAY"):
                self.assertEqual(self.bytes_of(f"{ours}/{name}"), self.bytes_of(f"{theirs}/{name}"))

    def test_ascii_files_under_the_ibm_dialect(self):
        self.cobeq("generate", "cobol/DDAPST01.cbl", "--dialect", "ibm", "--out", "ibm",
                   "--effort", "0")
        self.cobeq("replay", "ibm", *NIGHT, "--form", "ascii", "--legacy-files", "legacy")
        self.assertIn("HEADER MISSING", self.cobeq("replay", "ibm", *NIGHT, "--legacy-files",
                                                   "DISPLAY=legacy/DISPLAY", status=1).stdout)

    def test_names_as_users_save_them(self):
        (self.folder / "in/TRANIN").rename(self.folder / "in/tranin.G0001V00.dat")
        (self.folder / "in/ACCTMST").rename(self.folder / "in/acct_master.bin")
        self.write("legacy/DISPLAY", self.bytes_of("legacy/DISPLAY").replace(b"\n", b"\r\n"))
        self.night("--legacy-files", "legacy")

    def test_bad_input_is_named(self):
        master = self.bytes_of("in/ACCTMST")
        self.write("twins", master + master[100:150])
        self.write("torn", self.bytes_of("in/TRANIN")[:200])
        self.write("both/TRANIN.a", "")
        self.write("both/TRANIN.b", "")
        for arguments, words in (
                (("--files", "ACCTMST=twins"), f"records 3 and {self.accounts + 1} have the same"),
                (("--files", "TRANIN=torn"), "torn: error: record 4"),
                (("--files", "TRANIN=absent"), "no such file"),
                (("--files", "REJOUT=torn"), "use one of TRANIN, ACCTMST, SYSIN"),
                (("--files", "cobol"), "no file here has a name"),
                (("--files", "both"), "TRANIN.a and TRANIN.b"),
                (("--files", "torn"), "NAME=PATH"),
                (("--form", "TRANIN=tape"), "no form"),
                (("--write-files", "in"), "the night reads this folder"),
                (("--files", "ACCTMST=legacy/ACCTMST", "--write-files", "legacy"),
                 "would replace an input"),
                (("--new-files", "REJOUT=legacy/REJOUT"), "lacks files that the program leaves"),
                (("--legacy-status", "fine"), "U1010"),
                (("--parm", "X"), "takes no PARM"),
                (("--batch", "./absent"), "did not start"),
                (("--command", "cat"), "for single records")):
            with self.subTest(arguments):
                done = self.cobeq("replay", "out", *NIGHT, *arguments, status=2)
                self.assertIn(words, done.stderr)
        self.assertEqual(self.bytes_of("in/ACCTMST"), master)
        self.assertIn("--clock", self.cobeq("replay", "out", "--files", "in", status=2).stderr)
        lacking = ("replay", "out", "--files", "TRANIN=in/TRANIN", "--clock", "2024-02-29")
        self.assertIn("not given: ACCTMST", self.cobeq(*lacking, status=2).stderr)
        self.cobeq(*lacking, "--allow-missing")

    def test_memory_does_not_grow_with_a_sequential_file(self):
        peaks = []
        for count in (20_000, 200_000):
            posting_night.write_night(self.folder / "in", count, ACCOUNTS)
            self.write("in/ACCTMST", "")
            # A child of this test would count the test's own memory, so GNU time stands between.
            subprocess.run(["time", "--format=%M", "--output=peak", COBEQ, "replay", "out", *NIGHT,
                            "--batch", self.job], cwd=self.folder, check=True, capture_output=True)
            peaks.append(int(self.bytes_of("peak")))
        # The records that are read and rejected have 20 MB more.
        self.assertLess(peaks[1] - peaks[0], 4096)
