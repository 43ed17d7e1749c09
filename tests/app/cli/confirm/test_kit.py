"""The mainframe kit: its round trip under GnuCOBOL, and results as z/OS would return them."""
import json
import os
import re
import shlex
import shutil
import subprocess

from generated import PROGRAMS
from support import COBEQ, EXAMPLE, ROOT, CobeqTest

CASES = ROOT / "tests/cases"


def cards_of(data):
    return [data[at:at + 80] for at in range(0, len(data), 80)]


def card(kind, position=0, data=b""):
    return f"{kind}000{position:09}{len(data):03}".encode("cp037") + data.ljust(64, b"\x40")


def text_card(kind, position, text, start=b""):
    return card(kind, position, (start + text.encode("cp037")).ljust(64, b"\x40"))


def platform_by_the_manuals(image):
    """PLATFORM.cbl under Enterprise COBOL. REPLY follows REQUEST and its margin."""
    year, grade, heads = int(image[0:4].decode("cp037")), image[4], int(image[5:7].decode("cp037"))
    if heads == 0:
        return None
    late = "Y" if grade > "M".encode("cp037")[0] else "N"
    return image[:320] + f"{year // 4 * 4:04}{late}{600 // heads:03}".encode("cp037") + image[328:]


def mainframe_results(fixtures, program=platform_by_the_manuals, only=None, one=b"\x41\x10\0\0"):
    """What the manual says that the driver and the job make of an EBCDIC kit's fixtures."""
    cards = cards_of(fixtures)
    results, log, common, wanted = cards[:2], [], bytearray(b"\x40" * 640), []
    image = common

    def stamp(kind, number):
        return text_card(kind, number, "A2031050612000000-0500+000000000", one)

    for record in cards[2:]:
        head = record[:16].decode("cp037")
        kind, position, size = head[0], int(head[4:13]), int(head[13:])
        if only is not None and kind == "B" and position > only:
            break
        if kind == "W":
            wanted.append(position)
        if kind == "B":
            image = bytearray(common)
        if kind in "BK":
            results.append(record)
        if kind in "IG":
            image[position:position + size] = record[16:16 + size]
        if kind != "E":
            continue
        results.append(stamp("T", position))
        log.append(f"COBEQ BEGIN {position:09}")
        after = program(bytes(image))
        if after is None:
            results += [text_card("X", 0, "ABEND"), stamp("U", position)]
            log += ["CEE3211S The system detected a decimal-divide exception "
                    "(System Completion Code=0CB).", "COBEQ STEP"]
        else:
            results.append(stamp("Y", position))
            log.append("COBEQ END")
            for block in range(1, 11):
                part = slice(block * 64 - 64, block * 64)
                if block in wanted or image[part] != after[part]:
                    results += [card("V", block, image[part]), card("A", block, after[part])]
        results.append(text_card("E", position, ""))
    for line in log:
        record = f" {line:120}".encode("cp037")
        results += [card("D", 0, record[:64]), card("L", 0, record[64:])]
    return b"".join(results) + card("Z", len(results) + 1)


class KitTest(CobeqTest):
    def rehearse(self, suite=".", clock=None):
        exported = self.summary("export", suite, "--to", "zos", "--ascii", "-o", "rehearsal")
        environment = {**os.environ, **({"COB_CURRENT_DATE": clock} if clock else {})}
        done = subprocess.run(["sh", self.folder / "rehearsal/rehearse.sh"], env=environment,
                              capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return exported, (self.folder / "rehearsal/RESULTS.bin").read_bytes()

    def judged(self, results, status=0, kind="rehearsal"):
        """Each fixture's result, by its id."""
        self.write("back.bin", results)
        self.cobeq("confirm", ".", "--results", "back.bin", status=status)
        [path] = (self.folder / "results").glob(f"*.{kind}.json")
        return {result["id"]: result for result in self.read_json(path)["results"]}

    def having(self, status, results):
        return [name for name, result in results.items() if result["status"] == status]

    def check_changed_byte(self, results, kind, offset=16):
        """Changes one in the last record of that kind."""
        cards = cards_of(results)
        at = max(number for number, record in enumerate(cards) if record.startswith(kind))
        owner = [record for record in cards[:at] if record.startswith(b"B")][-1]
        changed = bytearray(results)
        changed[at * 80 + offset] ^= 1
        self.assertEqual(self.having("failed", self.judged(bytes(changed), status=1)),
                         [owner[16:].decode().strip()])

    def own_suite(self, source, fixtures, **origin):
        self.write("fixtures/OWN.fixtures.json", {
            "formatVersion": 1, "decision": "OWN", "source": str(source), **origin,
            "fixtures": [{"id": name, "given": given, "expect": expect}
                         for name, (given, expect) in fixtures.items()]})

    def check_jobs(self):
        """Holds the kit for z/OS to the rules of JCL and of fixed format. Returns its two jobs."""
        self.cobeq("export", ".", "--to", "zos", "-o", "kit")
        for source in (self.folder / "kit").glob("*.cbl"):
            for line in source.read_text().splitlines():
                self.assertRegex(line, r"^ {6}[ *-][ -~]{1,65}$")
            subprocess.run(["cobc", "-std=ibm-strict", "-fsyntax-only", "-w", source], check=True)
        jobs = [(self.folder / "kit" / name).read_text() for name in ("SETUP.jcl", "RUN.jcl")]
        for job in jobs:
            lines = [line for line in job.splitlines() if re.match("//[^*]", line)]
            for line, following in zip(lines, lines[1:] + [""]):
                self.assertLessEqual(len(line), 71, line)
                self.assertRegex(line, r"^//([A-Z][A-Z0-9]{0,7}(\.[A-Z]{1,8})?)? +\S")
                if line.endswith(","):
                    self.assertRegex(following, r"^// {1,13}\S+$")
            steps = re.findall(r"^//(\w+) +EXEC (?!PGM=CQDRIVER,PARM='&)", job, re.M)
            self.assertEqual(len(steps), len(set(steps)))
            self.assertLessEqual(len(steps), 255)
            self.assertEqual(job.count(" IF ("), job.count(" ENDIF"))
            self.assertLessEqual(max(map(len, job.splitlines())), 72)
        return jobs


class RoundTrip(KitTest):
    def test_paragraph(self):
        made = self.summary("generate", "--config", EXAMPLE / "cobeq.toml")
        _, results = self.rehearse()
        self.assertEqual(len(self.having("passed", self.judged(results))), made["fixtures"])
        self.check_changed_byte(results, b"A")
        self.check_jobs()
        # A rehearsal is no evidence, of a mainframe or of anything else.
        self.assertEqual([path.name for path in (self.folder / "results").iterdir()],
                         ["MonthlyMaintenanceFee.rehearsal.json"])

    def test_subprogram(self):
        self.cobeq("generate", CASES / "loan/LNUWR010.cbl")
        _, results = self.rehearse()
        passed = self.having("passed", self.judged(results))
        fixtures = self.read_json("fixtures/LNUWR010.fixtures.json")["fixtures"]
        self.assertEqual(passed, [fixture["id"] for fixture in fixtures
                                  if "platform" not in fixture and "restsOn" not in fixture])
        self.check_changed_byte(results, b"A")
        self.assertIn("DSN=&APPLOAD", self.check_jobs()[1])

    def test_batch_main_at_another_date(self):
        def day(date, *details, count=None, **more):
            items = [{"TR-REC-TYPE": "D", "TR-ACCT-NO": account, "TR-CODE": "DP",
                      "TR-AMOUNT": "25.00", "TR-EFF-DATE": date} for account in details]
            trailer = {"TR-REC-TYPE": "T", "TT-ITEM-COUNT": count or len(items),
                       "TT-HASH-TOTAL": f"{25 * len(items)}.00"}
            header = {"TR-REC-TYPE": "H", "TH-BUSINESS-DATE": date}
            return {"$clock": "2020-06-15T01:02:03.04", **more, "$files": {
                "TRAN-FILE": [header, *items, trailer],
                "ACCT-MASTER": [{"AM-ACCT-NO": "1", "AM-STATUS": "A", "AM-BALANCE": "100.00"}]}}

        givens = {"posted": day(20200615, "1"), "unordered": day(20200615, "2", "1"),
                  "tomorrow": day(20200616, "1"), "unbalanced": day(20200615, "1", count=5),
                  "failing": day(20200615, **{"$replies": {"OPEN TRAN-FILE": [{"status": "35"}]}}),
                  "rejected": day(20200615, "1", "2")}
        source = CASES / "posting/DDAPST01.cbl"
        answers = self.cobeq("eval", source, input="\n".join(map(json.dumps, givens.values())))
        self.own_suite(source, dict(zip(givens, zip(
            givens.values(), map(json.loads, answers.stdout.splitlines())))))
        exported, results = self.rehearse(clock="2031/05/06 12:00:00.00")
        self.assertEqual(exported["kits"][0]["masked"], ["$written.REJECT-FILE.RJ-RUN-DATE"])
        self.assertEqual(exported["kits"][0]["skipped"][0]["fixtures"], ["failing"])
        judged = self.judged(results)
        self.assertEqual(self.having("skipped", judged), ["tomorrow", "failing"])
        self.assertIn("RJ-RUN-DATE is masked", judged["rejected"]["cause"])
        self.check_changed_byte(results, b"R003")
        # A masked field is still held to the day of the run.
        self.check_changed_byte(results, b"R003", offset=16 + 37)
        judged = self.judged(results.replace(b"abend U1010", b"abend U1011"), status=1)
        self.assertEqual(self.having("failed", judged), ["unordered"])
        judged = self.judged(results.replace(b"OUT OF BALANCE", b"OUT OF BALANCD"), status=1)
        self.assertEqual(self.having("failed", judged), ["unbalanced"])
        setup, run = self.check_jobs()
        self.assertIn("INDEXED KEYS(10 0) REUSE", setup)
        self.assertIn("ABENDCC = U1010", run)

    def test_files_of_each_kind_and_stop_run(self):
        def card_of(number, owner, limit):
            return {"CARD-NO": number, "CARD-OWNER": owner, "CARD-LIMIT": limit}

        bob, slots = card_of("0001", "BOB", 7), [{"$key": 3, "SLOT-RAISE": 200}]
        line = ("THE LIMIT OF THE FIRST CARD OF THIS OWNER [ANN] HAS BEEN RAISED BY WHAT THE THIRD "
                "SLOT HOLDS, AND THE BAND OF IT IS NOW HIGH")
        raised = {"$files": {"CARD-FILE": [bob, card_of("0002", "ANN", 600)]},
                  "$written": {"NOTE-FILE": ["*" * 70]}, "$display": [line], "$returnCode": 0}
        self.own_suite(PROGRAMS / "LEDGER.cbl", {
            "raised": ({"$files": {"CARD-FILE": [bob, card_of("0002", "ANN", 400)],
                                   "SLOT-FILE": slots}}, raised),
            "absent": ({"$files": {"CARD-FILE": [bob], "SLOT-FILE": slots}},
                       {"$files": {"CARD-FILE": [bob]}, "$returnCode": 8}),
            "wrong": ({"$files": {"SLOT-FILE": slots}},
                      {"$files": {"CARD-FILE": []}, "$returnCode": 4}),
            "unhandled": ({}, {"$abend": "U4038"})})
        judged = self.judged(self.rehearse()[1], status=1)
        self.assertEqual(self.having("passed", judged), ["raised", "absent", "unhandled"])
        self.assertEqual(judged["wrong"]["differences"],
                         [{"key": "$returnCode", "expected": 4, "actual": 8}])
        setup, run = self.check_jobs()
        self.assertIn("KEYS(3 4) NONUNIQUEKEY UPGRADE", setup)
        self.assertIn("RECFM=VB,LRECL=104", setup)
        self.assertRegex(run, r"//CARDFIL1 DD DISP=OLD,DSN=\S+F001\.P1")

    def test_earlier_calls_keep_their_state_and_other_fixtures_do_not(self):
        plain = {"TIER": "S", "AMOUNT": 100}
        self.own_suite(PROGRAMS / "COUNTER.cbl", {
            "again": ({"$before": [plain, {"TIER": "G"}], **plain}, {"CHARGE": "5.00"}),
            "afresh": (plain, {"CHARGE": "10.00"})})
        self.assertEqual(self.having("passed", self.judged(self.rehearse()[1])),
                         ["again", "afresh"])

    def test_paragraph_with_a_record_an_index_and_stop_run(self):
        made = self.summary("generate", PROGRAMS / "LEDGER.cbl", "--paragraph", "NAME-BAND")
        self.assertEqual(len(self.having("passed", self.judged(self.rehearse()[1]))),
                         made["fixtures"])
        self.check_jobs()

    def test_paragraph_that_rewrites_an_indexed_file(self):
        self.write("KEYED.cbl", "".join(f"       {line}\n" for line in [
            "IDENTIFICATION DIVISION.", "PROGRAM-ID. KEYED.", "ENVIRONMENT DIVISION.",
            "INPUT-OUTPUT SECTION.", "FILE-CONTROL.",
            "    SELECT MASTER ASSIGN TO MASTER ORGANIZATION INDEXED",
            "        ACCESS RANDOM RECORD KEY M-NO.", "DATA DIVISION.", "FILE SECTION.",
            "FD MASTER.", "01 M-REC.", "    05 M-NO PIC 99.", "    05 M-SUM PIC 99.",
            "WORKING-STORAGE SECTION.", "01 FOUND PIC X.", "PROCEDURE DIVISION.",
            "    OPEN I-O MASTER PERFORM POST CLOSE MASTER GOBACK.", "POST.",
            "    MOVE 'Y' TO FOUND ADD 1 TO M-SUM",
            "    REWRITE M-REC INVALID KEY MOVE 'N' TO FOUND END-REWRITE."]))
        self.cobeq("generate", "KEYED.cbl", "--paragraph", "POST")
        passed = self.having("passed", self.judged(self.rehearse()[1]))
        [suite] = (self.folder / "fixtures").iterdir()
        self.assertEqual({one["expect"]["FOUND"] for one in self.read_json(suite)["fixtures"]
                          if one["id"] in passed}, {"Y", "N"})

    def test_a_stray_byte_is_reported_as_confirm_reports_it(self):
        self.write("STRAY.cbl", "".join(f"       {line}\n" for line in [
            "IDENTIFICATION DIVISION.", "PROGRAM-ID. STRAY.", "DATA DIVISION.", "LINKAGE SECTION.",
            "01 REC.", "    05 HOW PIC 9.", "    05 TAG PIC X.", "    05 TOTAL PIC 99.",
            "PROCEDURE DIVISION USING REC.",
            "    IF HOW = 1 ADD 30 TO TOTAL END-IF",
            "    IF HOW = 2 AND TAG = '5' MOVE 'E' TO TAG END-IF", "    GOBACK."]))
        # `E` is also the sign that GnuCOBOL gives a 5 that it reads, but TAG has no sign.
        self.own_suite(self.folder / "STRAY.cbl", {
            name: ({"HOW": how, "TAG": "5", "TOTAL": 12}, {"$returnCode": 0})
            for how, name in enumerate(["none", "number", "sign"])})
        rehearsed = self.judged(self.rehearse()[1], status=1)
        self.cobeq("confirm", ".", status=1)
        confirmed = self.read_json("results/OWN.confirm.json")["results"]
        note = "`expect` does not list it, so it must not change"
        for results in rehearsed, {result["id"]: result for result in confirmed}:
            self.assertEqual(self.having("passed", results), ["none"])
            self.assertEqual(results["number"]["differences"],
                             [{"key": "TOTAL", "expected": 12, "actual": 42, "note": note}])
            self.assertEqual(results["sign"]["differences"],
                             [{"key": "TAG", "expected": "5", "actual": "E", "note": note}])


class FromAMainframe(KitTest):
    def setUp(self):
        super().setUp()
        shutil.copy(PROGRAMS / "PLATFORM.cbl", self.folder)
        self.cobeq("generate", "PLATFORM.cbl")
        self.cobeq("export", ".", "--to", "zos", "-o", "kit")
        self.sent = (self.folder / "kit/FIXTURES.bin").read_bytes()
        self.suite = self.read_json("fixtures/PLATFORM.fixtures.json")
        self.ids = [fixture["id"] for fixture in self.suite["fixtures"]]
        self.model = shlex.join([str(COBEQ), "eval", "PLATFORM.cbl"])

    def places(self, status=0):
        [decision] = self.summary("report", ".", status=status)["decisions"]
        return {(rule["verdict"], rule["confirmedOn"]) for rule in decision["rules"]}

    def refusal(self, results):
        self.write("back.bin", results)
        return self.cobeq("confirm", ".", "--results", "back.bin", status=2).stderr

    def test_evidence_adds_up_and_outlasts_gnucobol(self):
        self.cobeq("run", ".", "--command", self.model)
        first = self.judged(mainframe_results(self.sent, only=2), 1, "mainframe")
        self.assertEqual(self.having("passed", first), self.ids[:2])
        whole = self.judged(mainframe_results(self.sent), 0, "mainframe")
        self.assertEqual(self.having("passed", whole), self.ids)
        self.assertEqual(self.judged(mainframe_results(self.sent, only=1), 0, "mainframe"), whole)
        self.assertGreater(self.summary("confirm", ".")["skipped"], 0)
        self.assertEqual(self.places(), {("equal", "mainframe")})

        def scribbles(image):
            after = platform_by_the_manuals(image)
            return after and after[:4] + b"\x6F" + after[5:]

        refuted = self.judged(mainframe_results(self.sent, scribbles), 1, "mainframe")
        self.assertIn("GRADE", refuted[self.having("failed", refuted)[0]]["differences"][0]["key"])
        self.assertEqual(self.places(status=1), {("unconfirmed", "nowhere")})

    def test_a_byte_that_changes_outside_the_records_fails(self):
        # REQUEST has 7 bytes and a margin of 256, and its last block ends at 320.
        for at, key in [(8, "REQUEST(9:1)"), (300, "the bytes between the records")]:
            def scribbles(image):
                after = platform_by_the_manuals(image)
                return after and after[:at] + b"\x6F" + after[at + 1:]

            judged = self.judged(mainframe_results(self.sent, scribbles), 1, "mainframe")
            [difference] = judged[self.having("failed", judged)[0]]["differences"]
            self.assertEqual(difference["key"], key)

    def test_an_abend_is_located(self):
        def abends_once(image):
            calls.append(image)
            return None if len(calls) == 2 else platform_by_the_manuals(image)

        calls = []
        judged = self.judged(mainframe_results(self.sent, abends_once), 1, "mainframe")
        self.assertEqual(self.having("failed", judged), [self.ids[1]])
        self.assertEqual(judged[self.ids[1]]["differences"], [{"key": "$abend", "actual": "S0CB"}])

    def test_ebcdic_on_another_machine_is_no_mainframe(self):
        self.judged(mainframe_results(self.sent, one=b"\0\0\x80\x3F"))
        self.assertFalse((self.folder / "results/PLATFORM.mainframe.json").exists())

    def test_files_that_are_not_whole_or_not_ours(self):
        results = mainframe_results(self.sent)
        as_text = [record.decode("cp037").rstrip(" ") for record in cards_of(results)]
        for damaged, words in [
                ("\r\n".join(as_text).encode("latin1"), "text mode"),
                ("\n".join(as_text).encode(), "text mode"),
                (b"\n".join(cards_of(results)), "text mode"),
                (b"".join(b"\0\x54\0\0" + record for record in cards_of(results)), "RDW"),
                (results[:-1], "cut short"), (results[:-80], "cut short"), (results[:30], "cut"),
                (results[:400] + results[480:], "the driver wrote"),
                (results[:400] + b"\x6F" + results[401:], f"fixture {self.ids[0]}, is damaged"),
                (self.sent, "fixtures, not its results"), (b"", "empty"), (b"{}", "not a file")]:
            with self.subTest(words):
                self.assertIn(words, self.refusal(damaged))
        source = self.folder / "PLATFORM.cbl"
        source.write_text(source.read_text().replace("600", "500"))
        self.assertIn("has changed", self.refusal(results))
        self.cobeq("generate", source, "--update")
        self.assertIn("older suite", self.refusal(results))
        shutil.rmtree(self.folder / "fixtures")
        self.cobeq("generate", PROGRAMS / "CLOCK.cbl")
        self.assertIn("another suite, that of PLATFORM", self.refusal(results))
        self.assertFalse((self.folder / "results").exists())

    def test_a_driver_is_a_mainframe_only_if_the_user_says_so(self):
        self.cobeq("run", ".", "--command", self.model)
        sensitive = sum("platform" in fixture for fixture in self.suite["fixtures"])
        summary = self.summary("confirm", ".", "--command", self.model)
        self.assertEqual(summary["skipped"], sensitive)
        self.assertEqual(self.places(), {("equal", "driver")})
        self.cobeq("confirm", ".", "--command", self.model, "--mainframe", "--strict")
        self.assertEqual(self.places(), {("equal", "mainframe")})
        failed = self.summary("confirm", ".", "--command", self.model + " --dialect gnucobol",
                              "--mainframe", status=1)["failed"]
        self.assertEqual(failed, sensitive)

    def test_edited_results_get_no_new_seal(self):
        self.cobeq("confirm", ".", "--command", self.model, "--mainframe")
        name = "results/PLATFORM.mainframe.json"
        self.write(name, {**self.read_json(name), "notes": ["By hand."]})
        self.assertIn("was edited", self.cobeq("confirm", ".", "--command", self.model,
                                               "--mainframe", status=2).stderr)
