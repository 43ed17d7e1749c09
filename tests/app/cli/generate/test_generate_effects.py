"""Generating for programs with files and services: failures, properties, state and extracts."""
import json
import shutil
from decimal import Decimal

from generated import PROGRAMS, Generated, GeneratingTest
from support import COBEQ, ROOT

CASES = ROOT / "tests/cases"


class BatchAndOnlineCaseTest(GeneratingTest):
    """A fault of faults.json replaces `from` with `to` on one line of one file."""

    def catches_all(self, case, program, compiled=()):
        """The faults that are `compiled` show only in another COBOL version."""
        for path in (CASES / case).iterdir():
            self.write(f"new/{path.name}", path.read_bytes())
        model = ("--command", f"'{COBEQ}' eval new/{program} --dialect gnucobol")
        self.cobeq("run", ".", *model)
        for fault in json.loads((CASES / case / "faults.json").read_text()):
            original = (CASES / case / fault["file"]).read_text()
            lines = original.split("\n")
            lines[fault["line"] - 1] = lines[fault["line"] - 1].replace(fault["from"], fault["to"])
            self.write(f"new/{fault['file']}", "\n".join(lines))
            with self.subTest(fault["id"]):
                target = ("--cobol", f"new/{program}") if fault["id"] in compiled else model
                self.cobeq("run", ".", *target, status=1)
            self.write(f"new/{fault['file']}", original)

    def confirm_all(self, made):
        self.assertEqual(made["unreached"], 0)
        self.assertEqual(self.summary("confirm", ".")["passed"], made["fixtures"])

    def test_a_negative_amount_shows_though_every_normal_end_depends_on_the_platform(self):
        self.generate("TOTALS")
        source = (PROGRAMS / "TOTALS.cbl").read_text()
        self.write("new/TOTALS.cbl", source.replace(
            "ADD I-AMT TO TOT", "\n" + " " * 16 + "ADD FUNCTION ABS(I-AMT) TO TOT"))
        self.cobeq("run", ".", "--command", f"'{COBEQ}' eval TOTALS.cbl")
        self.cobeq("run", ".", "--command", f"'{COBEQ}' eval new/TOTALS.cbl", status=1)

    def test_a_record_that_is_shorter_than_its_file(self):
        def written(made, file):
            return [record for one in made.fixtures.values()
                    for record in one["expect"]["$written"][file]]

        for dialect, length in (("ibm", None), ("gnucobol", 5)):
            made = self.generate("SHORT", "--dialect", dialect, "--update", "--fresh")
            self.assertIn("AMOUNT500", written(made, "PRINTED"))
            self.assertEqual({one.get("$length") for one in written(made, "TOTALS")}, {length})
            self.assertEqual(self.summary("confirm", ".")["failed"], 0)

    def test_commareas_with_a_varying_table_and_with_two_layouts(self):
        made = self.generate("ROWS")
        self.assertEqual(made.summary["unreached"], 0)
        bare = [call["COMMAREA"] for one in made.fixtures.values()
                for call in one["expect"]["$calls"] if call["call"] == "CICS LINK BARE"]
        self.assertEqual([sent.get("$length", 13) for sent in bare],
                         [1 + 4 * sent["LS-COUNT"] for sent in bare])
        self.assertTrue(any("$length" in sent for sent in bare))
        confirmed = self.summary("confirm", ".")
        self.assertEqual(confirmed["failed"], 0)
        self.assertGreater(confirmed["passed"], 0)

    def test_century_date_is_the_clocks(self):
        source = (PROGRAMS / "CLOCK.cbl").read_text()
        self.write("CLOCK.cbl", source.replace("DAY YYYYDDD", "CENTURY-DATE").replace("(7)", "(8)"))
        self.cobeq("generate", "CLOCK.cbl")
        fixtures = self.read_json("fixtures/CLOCK.fixtures.json")["fixtures"]
        for one in fixtures:
            day = one["given"]["$clock"][:10].replace("-", "")
            self.assertEqual(one["expect"]["$display"][0], f"DAY {day}")
        self.assertEqual(self.summary("confirm", ".")["passed"], len(fixtures))

    def test_posting(self):
        source = CASES / "posting/DDAPST01.cbl"
        self.confirm_all(self.summary("generate", source, "--dialect", "gnucobol"))
        self.catches_all("posting", source.name)
        fixtures = self.read_json("fixtures/DDAPST01.fixtures.json")["fixtures"]
        failed = {name for fixture in fixtures for name in fixture["given"].get("$replies", {})}
        self.assertLessEqual({"OPEN TRAN-FILE", "READ TRAN-FILE", "CLOSE TRAN-FILE",
                              "OPEN ACCT-MASTER", "READ ACCT-MASTER", "REWRITE ACCT-MASTER",
                              "OPEN REJECT-FILE", "WRITE REJECT-FILE"}, failed)

    def test_transfer_leaves_its_enq_held(self):
        self.write("cobeq.toml", f"""dialect = "gnucobol"
            [[decision]]
            name = "Transfer"
            source = {json.dumps(str(CASES / "transfer/XFRFND01.cbl"))}
            balance = {{ ENQ = "DEQ" }}""")
        self.confirm_all(self.summary("generate"))
        self.catches_all("transfer", "XFRFND01.cbl", compiled=(
            "lock-on-account", "unlock-only-on-success", "deq-after-compliance-failure"))
        self.write("new/XFRFND01.cbl", (CASES / "transfer/XFRFND01.cbl").read_text().replace(
            "IF CA-OK PERFORM 1000-GET-PROFILE.",
            "EXEC CICS ENQ RESOURCE(CA-CUST-ID) NOHANDLE END-EXEC\n" + " " * 11 +
            "EXEC CICS DEQ RESOURCE(CA-CUST-ID) NOHANDLE END-EXEC\n" + " " * 11 +
            "IF CA-OK PERFORM 1000-GET-PROFILE."))
        self.cobeq("run", ".", "--cobol", "new/XFRFND01.cbl", "--class", "ordinary")

        [finding] = [finding for finding in self.read_json("rules/Transfer.rules.json")["findings"]
                     if finding["kind"] == "broken property"]
        self.assertEqual(finding["line"], 89)
        self.assertNotEqual(finding["given"]["$replies"]["CICS LINK AMLRPT01"][0]["status"],
                            "NORMAL")


class PropertyTest(GeneratingTest):
    def configure(self, name, lines):
        self.write("cobeq.toml", f'[[decision]]\nname = "{name}"\nsource = "{name}.cbl"\n{lines}')

    def test_a_property_is_proved_broken_or_neither(self):
        self.configure("COUNTER", 'properties = ["CHARGE < 10000", "CHARGE NOT = 617.25"]')
        made = self.generate("COUNTER")
        [proved] = made.findings("proved property")
        self.assertEqual(proved["text"], "CHARGE < 10000 holds (for valid data)")
        [broken] = made.findings("broken property")
        self.assertEqual((broken["given"]["TIER"], broken["given"]["AMOUNT"]), ("G", 12345))

    def test_a_pair_is_never_said_to_hold(self):
        self.configure("RATES", 'balance = { OPEN = "CLOSE" }')
        [finding] = self.generate("RATES").findings("unproved property")
        self.assertEqual(finding["text"], "each OPEN has its CLOSE: no counterexample found")

    def test_an_unknown_request_is_an_error(self):
        shutil.copy(PROGRAMS / "RATES.cbl", self.folder)
        self.configure("RATES", 'balance = { ENQ = "DEQ" }')
        self.assertIn("cobeq.toml:4:13: error: the decision makes no request named ENQ",
                      self.cobeq("generate", status=2).stderr)

    def test_an_earlier_call_changes_a_later_answer(self):
        made = self.generate("COUNTER")
        given = made.findings("state")[0]["given"]
        self.assertEqual([call["TIER"] for call in given["$before"]], ["G"])
        self.assertNotEqual(given["TIER"], "G")
        [fixture] = [one for one in made.fixtures.values() if one["given"] == given]
        self.assertEqual(Decimal(fixture["expect"]["CHARGE"]), given["AMOUNT"] * Decimal("0.05"))
        self.assertEqual(made.summary["covered"], made.summary["rules"])
        self.assertEqual(self.summary("confirm", ".")["passed"], made.summary["fixtures"])

    def pin(self, bands="KIND;LIGHTEST;HEAVIEST;RATE\nP;1;20;0.5\nL;1;99;9\nP;21;40;0.25\n"):
        self.write("zones.csv", "ZONE-CODE,ZONE-FEE\r\nEU1,4.50\r\nUS2,12.00\r\n")
        self.write("bands.csv", bands)
        self.configure("RATES", 'extracts = { ZONE-FILE = "zones.csv", WEIGHT_BAND = "bands.csv" }')

    def test_pinned_data_is_not_invented(self):
        self.pin()
        made = self.generate("RATES")
        self.assertEqual(made.summary["covered"], made.summary["rules"])
        for fixture in made.fixtures.values():
            given = fixture["given"]
            replies = given.get("$replies", {})
            if any(reply.get("status", 0) not in (0, 100) for name in replies
                   for reply in replies[name]):
                continue
            fee = {"EU1": "4.50", "US2": "12"}.get(given["DESTINATION-ZONE"], "99")
            weight = given["WEIGHT"]
            rate = "0.5" if 1 <= weight <= 20 else "0.25" if 21 <= weight <= 40 else "0"
            self.assertEqual(Decimal(fixture["expect"]["POSTAGE"]),
                             Decimal(fee) + weight * Decimal(rate), fixture)
        self.cobeq("confirm", ".")
        self.write("zones.csv", "ZONE-CODE,ZONE-FEE\nEU1,4.75\n")
        self.assertIn("zones.csv", self.cobeq("confirm", ".", status=1).stderr)

    def test_an_extract_that_lacks_a_column(self):
        shutil.copy(PROGRAMS / "RATES.cbl", self.folder)
        self.pin("KIND,LIGHTEST,HEAVIEST\nP,1,20\n")
        self.assertIn("no column RATE", self.cobeq("generate", status=2).stderr)


class DebitTest(GeneratingTest):
    def test_a_null_is_no_error_where_each_variable_has_an_indicator(self):
        def statuses(made):
            return {reply["status"] for fixture in made.fixtures.values()
                    for reply in fixture["given"].get("$replies", {}).get("SQL SELECT ACCT", [])}
        self.assertNotIn(-305, statuses(self.generate("DEBIT")))
        source = (PROGRAMS / "DEBIT.cbl").read_text().replace("= 100", "= 100 OR -305")
        for name, text, is_given in [("with", source, False),
                                     ("without", source.replace(" :H-IND", ""), True)]:
            self.write(f"{name}/DEBIT.cbl", text)
            self.cobeq("generate", f"{name}/DEBIT.cbl", "--out", name)
            suite = self.read_json(f"{name}/fixtures/DEBIT.fixtures.json")
            self.assertEqual(-305 in statuses(Generated(None, suite, None)), is_given)

    def test_a_value_comes_only_from_a_rule_that_fires(self):
        for fixture in self.generate("DEBIT").fixtures.values():
            named = {one["rule"] for one in fixture.get("provenance", []) if "rule" in one}
            self.assertLessEqual(named, set(fixture["fires"]), fixture["id"])
