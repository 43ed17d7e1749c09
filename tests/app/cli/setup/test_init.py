"""`cobeq init`: its file must work as it is, and with every suggestion taken."""
import re
import shutil
import tomllib

from support import EXAMPLE, CobeqTest


def program(name, data="01 LK-AMOUNT PIC 9(3).", using="LK-AMOUNT", body="ADD 1 TO LK-AMOUNT"):
    lines = ["IDENTIFICATION DIVISION.", f"PROGRAM-ID. {name}.", "DATA DIVISION.",
             "LINKAGE SECTION.", *data.splitlines(), f"PROCEDURE DIVISION USING {using}.",
             *body.splitlines(), "    GOBACK.", f"END PROGRAM {name}."]
    return "".join(f"       {line}\n" for line in lines)


class InitTest(CobeqTest):
    def configuration(self, name="cobeq.toml"):
        return tomllib.loads((self.folder / name).read_text())

    def take_suggestions(self):
        text = (self.folder / "cobeq.toml").read_text()
        self.write("cobeq.toml", re.sub(r"^#(?=\S)", "", text, flags=re.M))
        return self.configuration()

    def test_it_finds_the_copybooks_files_and_paragraph_of_the_fee_example(self):
        for name, folder in (("DDAFEE01.cbl", "app/cbl"), ("DDAACCT.cpy", "app/copylib"),
                             ("DDAACCT.cpy", "app/old-copylib")):
            (self.folder / folder).mkdir(parents=True)
            shutil.copy(EXAMPLE / name, self.folder / folder)
        self.cobeq("init", "app/cbl/DDAFEE01.cbl")
        self.assertEqual(self.configuration()["copybooks"], ["app/copylib"])
        text = (self.folder / "cobeq.toml").read_text()
        self.assertIn("# File: ACCOUNT-FILE, at ACCTIN", text)
        self.assertIn("there is also app/old-copylib/DDAACCT.cpy", text)
        self.assertEqual(self.summary("generate")["programs"], 1)
        self.assertEqual([one.get("paragraph") for one in self.take_suggestions()["decision"]],
                         [None, "2000-MONTHLY-FEE"])
        self.assertEqual(self.summary("rules")["decisions"][1]["rules"], 6)

    def test_its_aliases_and_dates_work(self):
        data = ("01 LK-LOAN.\n05 LK-DUE-DATE.\n10 YR PIC 99.\n10 MO PIC 99.\n10 DY PIC 99.\n"
                "05 PAID-DT PIC X(10).\n05 A.\n10 FEE PIC 99.\n05 B.\n10 FEE PIC 99 OCCURS 2.")
        body = ("IF LK-DUE-DATE > '200101' AND PAID-DT > '2020'\n MOVE FEE OF A TO FEE OF B (1)\n"
                " CALL 'AUDIT' USING A\nEND-IF")
        self.write("LOAN.cbl", program("LOAN", data, "LK-LOAN", body))
        self.cobeq("init", "LOAN.cbl", "--dialect", "gnucobol")
        self.assertEqual(self.configuration()["dialect"], "gnucobol")
        self.assertIn("# Request: CALL AUDIT", (self.folder / "cobeq.toml").read_text())
        [decision] = self.take_suggestions()["decision"]
        self.assertEqual(decision["dates"], {"LK-DUE-DATE": "YYMMDD", "PAID-DT": "YYYY-MM-DD"})
        self.assertEqual(self.cobeq("generate").stderr.count("alias"), 0)
        fixture = self.read_json("fixtures/LOAN.fixtures.json")["fixtures"][0]
        self.assertLessEqual({"paidDt", "fee", "fee2(1)"}, {*fixture["given"], *fixture["expect"]})

    def test_it_proposes_dates_flags_codes_and_defaults_that_work_together(self):
        data = """01 LK-AREA.
05 START-DATE PIC 9(8).
05 FILLER REDEFINES START-DATE.
10 S-CC PIC 99.
10 S-YY PIC 99.
10 S-MM PIC 99.
10 S-DD PIC 99.
05 HOLDER OCCURS 2.
10 BIRTH-MONTH PIC 99.
10 BIRTH-DAY PIC 99.
10 BIRTH-YEAR PIC 9(4).
05 TERM-YEAR PIC 99.
05 GRACE-MONTH PIC 99.
05 BILL-DAY PIC 99.
05 SMOKER PIC X.
05 PAY-PLAN PIC X.
88 PAY-IN-FULL VALUE 'F'.
88 PAY-LATER VALUE 'Q' SPACE.
88 PAY-KNOWN VALUE 'A' THRU 'Z'.
05 STATE PIC XX.
88 KNOWN-STATE VALUE 'OH' 'IN' 'MI'.
05 END-DT PIC 9(6).
05 LAPSED PIC X.
88 HAS-LAPSED VALUE 'Y'."""
        body = ("IF S-CC + S-YY + S-MM + S-DD > TERM-YEAR + GRACE-MONTH\n + BILL-DAY"
                " AND HOLDER (1) > HOLDER (2)\n AND SMOKER = 'Y' AND PAY-LATER AND KNOWN-STATE\n"
                " MOVE 991231 TO END-DT\n SET HAS-LAPSED TO TRUE\nEND-IF")
        self.write("TERM.cbl", program("TERM", data, "LK-AREA", body))
        self.cobeq("init", "TERM.cbl")
        self.assertNotIn("normalise", self.configuration()["decision"][0])
        [decision] = self.take_suggestions()["decision"]
        start = {"S-CC": "CC", "S-YY": "YY", "S-MM": "MM", "S-DD": "DD"}
        birth = {"BIRTH-MONTH": "MM", "BIRTH-DAY": "DD", "BIRTH-YEAR": "YYYY"}
        flag = {"kind": "boolean", "values": {"Y": True, "N": False}}
        self.assertEqual(decision["normalise"], [
            {"kind": "iso-date", "key": "startDate", "parts": start},
            {"kind": "iso-date", "key": "birthDate", "parts": birth},
            {"kind": "iso-date", "fields": ["END-DT"], "format": "YYMMDD"},
            {**flag, "fields": ["SMOKER"], "other": False},
            {"kind": "enum", "fields": ["PAY-PLAN"],
             "values": {"F": "IN_FULL", "Q": "LATER_Q", "": "LATER_BLANK"}},
            {**flag, "fields": ["LAPSED"]},
            {"kind": "default", "fields": ["END-DT", "LAPSED"]},
            {"kind": "default", "fields": [*start, *birth]}])
        self.cobeq("generate", "--effort", 0)

    def test_a_folder_with_twins_odd_names_and_a_broken_program(self):
        self.write('src/a "b"\\#é/ONE.cbl', program("ONE") + program("TWO"))
        self.write("src/other/ONE.cbl", program("ONE"))
        self.write("src/BAD\n.cbl", program("BAD", body="ADD 1 TO MISSING"))
        made = self.summary("init", "src", "-o", "settings/all.toml")
        self.assertEqual((made["programs"], made["failed"]), (4, 1))
        decisions = self.configuration("settings/all.toml")["decision"]
        self.assertEqual([one["name"] for one in decisions], ["ONE", "TWO", "ONE-2"])
        self.assertRegex((self.folder / "settings/all.toml").read_text(), "BAD.*left out.*MISSING")
        self.assertEqual(self.summary("generate", "--config", "settings/all.toml")["programs"], 3)

    def test_it_never_replaces_a_file_and_writes_none_for_bad_source(self):
        self.write("BAD.cbl", program("BAD", body="ADD 1 TO MISSING"))
        self.assertIn("MISSING", self.cobeq("init", "BAD.cbl", status=2).stderr)
        self.assertFalse((self.folder / "cobeq.toml").exists())
        self.write("ONE.cbl", program("ONE"))
        mine = self.write("cobeq.toml", "mine")
        self.assertIn("never replaces", self.cobeq("init", "ONE.cbl", status=2).stderr)
        self.cobeq("init", "ONE.cbl", "-o", "other.toml")
        self.assertEqual(mine.read_text(), "mine")
