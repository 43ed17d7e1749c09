"""`run --batch`: a job that gets real files, and is judged by what it leaves."""
import json
import shutil
import subprocess

from support import ROOT, CobeqTest, python

# It notes what it was given, and then does as plan.json says.
SCRIPTED = """
import json, os, sys
files = {name: path for name, path in os.environ.items() if name.startswith("DD_")}
seen = {name: open(path, "rb").read().hex() if os.path.exists(path) else None
        for name, path in files.items()}
seen.update(clock=os.environ["COBEQ_CLOCK"], parm=os.environ["COBEQ_PARM"], sysin=sys.stdin.read())
json.dump(seen, open("seen.json", "w"))
plan = json.load(open("plan.json"))
for name, content in plan["files"].items():
    open(files["DD_" + name], "wb").write(bytes.fromhex(content))
print(plan["display"])
sys.exit(plan["status"])
"""
GIVEN = {"PARM-LENGTH": 3, "PARM-TEXT": "A'$", "$clock": "2024-02-29T23:59:58.12",
         "$replies": {"ACCEPT SYSIN": [{"INTO": "HEAD"}]},
         "$files": {"ITEMS": [{"I-NAME": "ZZ", "I-AMOUNT": -12, "I-SLOT": 3},
                              {"I-NAME": "AA", "I-AMOUNT": 5, "I-SLOT": 1}]}}
OWN = {"two": GIVEN, "abends": {**GIVEN, "$files": {"ITEMS": [{"I-NAME": "AA", "I-SLOT": 0}]}},
       "none": {**GIVEN, "$files": {}}, "cut": {**GIVEN, "PARM-LENGTH": 1},
       "fails": {**GIVEN, "$replies": {"READ ITEMS": [{"status": "30"}]}}}
ASCII = {"NOTEOUT": b"\0\x08\0\0ZZ\x01\x2d\0\x06\0\0AA", "SLOTOUT": b"AA\0\0ZZ",
         "NAMEOUT": b"AA00EZZ01K", "PRINTOUT": b"\fHEAD\n\nZZ\n\nAA\n"}
EBCDIC = {**ASCII, "NOTEOUT": b"\0\x08\0\0\xe9\xe9\x01\x2d\0\x06\0\0\xc1\xc1",
          "SLOTOUT": "AA\0\0ZZ".encode("cp037"), "NAMEOUT": "AA00EZZ01K".encode("cp037")}


class FormsTest(CobeqTest):
    def generate(self, dialect):
        self.write("job.py", SCRIPTED)
        self.write("own.jsonl", "".join(json.dumps({"id": name, "given": given}) + "\n"
                                        for name, given in OWN.items()))
        shutil.copy(ROOT / "tests/app/cli/programs/STATEMNT.cbl", self.folder)
        self.cobeq("generate", "STATEMNT.cbl", "--dialect", dialect, "--effort", "0",
                   "--add", "own.jsonl", "--out", "out")

    def forms(self, lines):
        self.write("cobeq.toml", '[[decision]]\nname = "STATEMNT"\nsource = "STATEMNT.cbl"\n'
                   f"[decision.files]\n{lines}\n")

    def result(self, files, fixture="two", code=8, status=1):
        self.write("plan.json", {"files": {name: data.hex() for name, data in files.items()},
                                 "display": "240229 A'$", "status": code})
        self.cobeq("run", "out", "--batch", python("job.py"), "--fixture", fixture, status=status)
        return self.read_json("out/results/STATEMNT.run.json")["results"][0]

    def passes(self, files, **options):
        self.result(files, status=0, **options)
        return bytes.fromhex(self.read_json("seen.json")["DD_ITEMIN"])

    def differs(self, files, **options):
        return [one["key"] for one in self.result(files, **options)["differences"]]

    def test_the_job_gets_files_clock_parm_and_sysin_and_each_output_is_compared(self):
        self.generate("gnucobol")
        self.passes(ASCII)
        self.assertEqual(self.read_json("seen.json"), {
            "DD_ITEMIN": b"ZZ01K3AA00E1".hex(), **{f"DD_{name}": None for name in ASCII},
            "clock": GIVEN["$clock"], "parm": "A'$", "sysin": "HEAD\n"})
        self.passes({**ASCII, "NAMEOUT": b"ZZ01KAA00E", "PRINTOUT": b"\fHEAD \r\n\r\nZZ\r\n\r\nAA"})
        self.passes({"PRINTOUT": b"\fHEAD\n"}, fixture="none", code=0)
        for name, data, keys in (
                ("NAMEOUT", b"AA00EZZ01B", ["$written.BY-NAME[0].N-AMOUNT"]),
                ("NAMEOUT", b"AA00EZZ01KZZ01K", ["$written.BY-NAME[2]"]),
                ("SLOTOUT", b"AAZZ", ["$written.SLOTS[0].$key"]),
                ("NOTEOUT", ASCII["NOTEOUT"][:8], ["$written.NOTES[1]"]),
                ("PRINTOUT", ASCII["PRINTOUT"][1:], ["$written.PAPER[0]"]),
                ("PRINTOUT", ASCII["PRINTOUT"] + b"\n", ["$written.PAPER[5]"])):
            self.assertEqual(self.differs({**ASCII, name: data}), keys)
        self.assertEqual(self.differs(ASCII, code=0), ["$returnCode"])
        for name, data, words in (("NAMEOUT", b"AA00EZZ", "record 2: the file ends after 2 of"),
                                  ("NOTEOUT", b"ZZ\x01\x2d", "does not start with an RDW"),
                                  ("PRINTOUT", b"123456789\n", "it has 9 bytes"),
                                  ("ITEMIN", b"", "the program never writes it")):
            self.assertIn(words, self.result({**ASCII, name: data})["cause"])

    def test_an_abend_needs_a_status_that_is_no_return_code_and_some_fixtures_cannot_be_put(self):
        self.generate("gnucobol")
        self.passes({"NAMEOUT": b"junk"}, fixture="abends", code=1)
        for code in (0, 8):
            self.assertEqual(self.differs({}, fixture="abends", code=code), ["$abend"])
        for fixture, words in (("fails", "scripts a reply"), ("cut", "beyond the length")):
            result = self.result(ASCII, fixture=fixture)
            self.assertEqual((result["status"], words in result["cause"]), ("skipped", True))
        run = ("run", "out", "--fixture", "abends", "--batch")
        self.assertIn("did not start", self.cobeq(*run, "./nowhere", status=2).stderr)
        self.assertIn("did not end within 1 s",
                      self.cobeq(*run, "sleep 30", "--timeout", "1", status=1).stdout)

    def test_the_configuration_chooses_other_forms(self):
        self.generate("ibm")
        self.assertEqual(self.passes(EBCDIC), "ZZ01K3AA00E1".encode("cp037"))
        self.forms('"*" = "ascii"')
        self.assertEqual(self.passes(ASCII), b"ZZ01K3AA00E1")
        self.forms('"*" = "ascii-signs"\nitemin = "lines"\nBY-NAME = "lines"')
        self.assertEqual(self.passes({**ASCII, "NAMEOUT": b"AA005\r\nZZ01r\r\n"}),
                         b"ZZ01r3\nAA0051\n")
        self.assertEqual(len(self.differs({**ASCII, "NAMEOUT": b"AA00E\nZZ01K\n"})), 2)
        self.forms('"*" = "csv"')
        tables = {**ASCII, "NOTEOUT": b"S-NAME,L-NAME,L-AMOUNT\n,ZZ,-12\nAA,,\n",
                  "SLOTOUT": b"$key,R-NAME\n1,AA\n3,ZZ\n",
                  "NAMEOUT": b'\xef\xbb\xbfn_amount;n name\r\n5,0;"AA"\r\n\r\n12-;ZZ\r\n'}
        self.assertEqual(self.passes(tables), b"I-NAME,I-AMOUNT,I-SLOT\nZZ,-12,3\nAA,5,1\n")
        for data, words in ((b"N-NAME\nAA\nZZ\n", "no column for N-AMOUNT"),
                            (b"N-NAME,N-AMOUNT\nAA,5.01\nZZ,-12\n", "line 2: N-AMOUNT")):
            self.assertIn(words, self.result({**tables, "NAMEOUT": data})["cause"])
        for line, words in (('NOTES = "lines"', "L-AMOUNT is packed"), ('NOTES = "fixed"', "vary"),
                            ('PAPER = "csv"', "printed"), ('ITEM = "csv"', "no file of STATEMNT"),
                            ('ITEMS = "lines:ebcdic"', "no form"), ('ITEMS = "xml"', "no form")):
            self.forms(line)
            errors = self.cobeq("run", "out", "--batch", "true", status=2).stderr
            self.assertRegex(errors, "cobeq.toml:5:.*" + words)


class WholeJobTest(CobeqTest):
    def test_the_compiled_program_passes_as_its_own_job(self):
        source = (ROOT / "examples/payments/PAYPOST.cbl").read_text()
        lines = [line for line in source.splitlines() if not any(
            word in line for word in ("ORGANIZATION", "LOAN TO LN-NUMBER", "PARM-DATE TO"))]
        self.write("PAYPOST.cbl", "\n".join(lines).replace("RECORD KEY LN-NUMBER", "")
                   .replace("INVALID KEY", "AT END").replace(" USING PARM-AREA", "")
                   .replace("TO RETOUT", "TO RETOUT LINE SEQUENTIAL") + "\n")
        subprocess.run(["cobc", "-x", "-fsign=EBCDIC", "PAYPOST.cbl"], cwd=self.folder, check=True)
        self.cobeq("generate", "PAYPOST.cbl", "--dialect", "gnucobol", "--out", "out")
        summary = self.summary("run", "out", "--batch", "./PAYPOST", "--class", "ordinary",
                               "--jobs", "2")
        self.assertGreater(summary["passed"], 5)

    def test_two_mistakes_are_two_causes(self):
        shutil.copytree(ROOT / "examples/payments", self.folder, dirs_exist_ok=True)
        self.cobeq("generate", "--out", "out")
        right = (self.folder / "post_payments.py").read_text()
        self.write("wrong.py", right.replace("amount <= Decimal", "amount < Decimal")
                   .replace('"NO LOAN"', '"UNKNOWN"'))
        causes = self.summary("run", "out", "--batch", python("wrong.py"), "--class", "ordinary",
                              "--cause-requests", "200", status=1)["causes"]
        self.assertEqual(sorted("$display[0]" in cause["outputs"] for cause in causes),
                         [False, True])

    def test_fuzz_finds_a_rule_that_only_the_job_has(self):
        shutil.copytree(ROOT / "examples/payments", self.folder, dirs_exist_ok=True)
        self.cobeq("generate", "--out", "out")
        right = (self.folder / "post_payments.py").read_text()
        self.write("wrong.py", right.replace("if loan is not None", "if amount != 777 and loan"))
        options = ("--literals", "wrong.py", "--no-causes", "--jobs", "2")
        summary = self.summary("fuzz", "out", "--batch", python("post_payments.py"), *options)
        self.assertEqual((summary["runs"], summary["different"]), (200, 0))
        [cause] = self.summary("fuzz", "out", "--batch", python("wrong.py"), *options,
                               status=1)["causes"][:1]
        self.assertIn('"PY-AMOUNT": "777.00"', json.dumps(cause["given"]))

    def test_fuzz_puts_a_rejected_record_before_one_at_a_boundary(self):
        shutil.copytree(ROOT / "examples/payments", self.folder, dirs_exist_ok=True)
        self.cobeq("generate", "--out", "out")
        # A payment that settles a loan is refused, but only after another for it was returned.
        self.write("wrong.py", (self.folder / "post_payments.py").read_text().replace(
            '<= Decimal(loan["LN-BALANCE"])', '<= Decimal(loan["LN-BALANCE"]) - Decimal("0.01") * '
            'any(one[0] == payment["PY-LOAN"] for one in returned)'))
        summary = self.summary("fuzz", "out", "--batch", python("wrong.py"), "--no-causes",
                               "--runs", "60", status=1)
        self.assertGreater(summary["different"], 1)

    def test_a_subprogram_is_no_job(self):
        self.cobeq("generate", ROOT / "tests/app/cli/programs/RATES.cbl", "--effort", "0")
        self.assertIn("is no batch job", self.cobeq("run", ".", "--batch", "true", status=2).stderr)
