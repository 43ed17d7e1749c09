"""What a job's files must not hide: kinds of record, blank records, and changed inputs."""
import json
import subprocess

from support import CobeqTest

TWO_RECORDS = """01 T-H. 05 T-TYPE PIC X. 05 T-BODY PIC X(4).
01 T-D. 05 T-TYPE2 PIC X. 05 T-QTY PIC {0}. 05 T-PRICE PIC {0}."""
REDEFINED = """01 T-REC. 05 T-TYPE PIC X. 05 T-BODY PIC X(4).
05 T-D REDEFINES T-BODY. 10 T-QTY PIC {0}. 10 T-PRICE PIC {0}."""
PACKED, BINARY = "S9(3) COMP-3", "S9(4) COMP"
RULE = "IF NM = 'ACME' MOVE 0 TO O-PRICE END-IF"
PRICING = """IF T-TYPE = 'H' MOVE T-BODY TO NM
ELSE MOVE NM TO O-NAME MOVE T-QTY TO O-QTY MOVE T-PRICE TO O-PRICE {} WRITE O-REC END-IF"""
PRICED = "01 O-REC. 05 O-NAME PIC X(4). 05 O-QTY PIC 9(4). 05 O-PRICE PIC 9(4)."
PAIR = "01 {0}-REC. 05 {0}-A PIC XX. 05 {0}-B PIC XX."
COPY = 'cp "$DD_TRANIN" "$DD_TRANOUT"'


class JobFilesTest(CobeqTest):
    def program(self, name, read, written, each, storage="", into="", organization=""):
        self.write(f"{name}.cbl", f"""       >>SOURCE FORMAT FREE
IDENTIFICATION DIVISION. PROGRAM-ID. {name}.
ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION. FILE-CONTROL.
SELECT TIN ASSIGN TO TRANIN {organization}. SELECT TOUT ASSIGN TO TRANOUT {organization}.
DATA DIVISION. FILE SECTION.
FD TIN. {read}
FD TOUT. {written}
WORKING-STORAGE SECTION. 01 NM PIC X(4) VALUE SPACES.
{storage}
PROCEDURE DIVISION. OPEN INPUT TIN OUTPUT TOUT.
AGAIN. READ TIN {into} AT END CLOSE TIN TOUT GOBACK.
{each}
GO TO AGAIN.
""")

    def generate(self, form, **own):
        self.write("cobeq.toml", '[[decision]]\nname = "STEP"\nsource = "STEP.cbl"\n'
                   f'[decision.files]\n"*" = "{form}"\n')
        self.write("own.jsonl", "".join(
            json.dumps({"id": name, "given": {"$files": {"TIN": records}}}) + "\n"
            for name, records in (own or {"none": []}).items()))
        self.cobeq("generate", "--out", "out", "--effort", "0", "--add", "own.jsonl")

    def result(self, fixture, job, status):
        self.cobeq("run", "out", "--batch", job, "--fixture", fixture, "--no-causes", status=status)
        return self.read_json("out/results/STEP.run.json")["results"][0]

    def night(self, content, job, form="ascii", status=0):
        self.write("night", content)
        done = self.cobeq("replay", "out", "--files", "TRANIN=night", "--form", form,
                          "--batch", job, status=status)
        return done.stdout + done.stderr

    def copier(self, form, **own):
        self.program("STEP", PAIR.format("T"), PAIR.format("T").replace("T-REC", "O-REC"),
                     "WRITE O-REC FROM T-REC")
        self.generate(form, **own)

    def test_a_header_has_text_where_a_detail_has_packed_or_binary_numbers(self):
        nights = {PACKED: b"HACMED\x00\x1c\x02\x5cHBETAD\x12\x3c\x45\x6c",
                  BINARY: b"HACMED\x00\x01\x00\x19HBETAD\x00\x7b\x01\xc8"}
        for records, usage, into in ((TWO_RECORDS, PACKED, ""), (TWO_RECORDS, BINARY, ""),
                                     (REDEFINED, BINARY, ""), (REDEFINED, PACKED, "INTO T-REC")):
            with self.subTest(records=records, usage=usage):
                layouts = records.format(usage)
                for name, rule in (("STEP", RULE), ("LACKING", "")):
                    self.program(name, "01 RAW PIC X(5)." if into else layouts, PRICED,
                                 PRICING.format(rule), layouts if into else "", into)
                    subprocess.run(["cobc", "-x", f"{name}.cbl"], cwd=self.folder, check=True)
                self.generate("ascii")
                self.night(nights[usage], "./STEP")
                self.assertIn("O-PRICE", self.night(nights[usage], "./LACKING", status=1))
                run = ("run", "out", "--class", "ordinary", "--no-causes", "--batch")
                self.cobeq(*run, "./STEP")
                self.cobeq(*run, "./LACKING", status=1)
                keys = [one["key"] for one in
                        self.read_json("out/fixtures/STEP.fixtures.json")["recordFields"]]
                self.assertEqual(sorted(key for key in keys if key.startswith("TOUT.")),
                                 ["TOUT.O-NAME", "TOUT.O-PRICE", "TOUT.O-QTY"])
                subprocess.run(["rm", "-r", "out"], cwd=self.folder, check=True)

    def test_a_record_of_either_layout_is_not_converted(self):
        self.program("STEP", TWO_RECORDS.format(PACKED), PRICED, PRICING.format(RULE))
        self.generate("ascii")
        # In both code pages these letters are also two packed numbers.
        for name, form in ((b"HALAL", "ascii"), ("Ha<a<".encode("cp037"), "ebcdic")):
            self.assertRegex(self.night(name, "true", form, status=2),
                             "night: error: record 1: its bytes do not tell whether it has T-")
        self.generate("csv")
        self.night("HACME".encode("cp037"), 'cp "$DD_TRANIN" seen', "ebcdic", status=1)
        self.assertIn("ACME", (self.folder / "seen").read_text())
        self.assertIn("do not tell", self.night("Ha<a<".encode("cp037"), "true", "ebcdic", 2))

    def test_text_in_place_of_a_packed_number_is_not_converted(self):
        self.program("STEP", "01 T-REC. 05 T-TYPE PIC X. 05 T-QTY PIC S9(3) COMP-3.\n"
                     "05 T-TEXT REDEFINES T-QTY PIC XX.", PRICED,
                     "IF T-TEXT NOT = SPACES DISPLAY 'QTY' MOVE T-QTY TO O-QTY END-IF")
        self.generate("ascii", one=[{"T-QTY": 1}])
        self.night(b"D\x12\x3c", "echo QTY")
        self.assertIn("record 2: its bytes do not tell whether it has T-QTY or T-TEXT",
                      self.night(b"D\x12\x3cD  ", "true", status=2))

    def test_a_row_of_empty_cells_is_a_record(self):
        self.copier("csv", blank=[{"T-A": "", "T-B": ""}, {"T-A": "AB", "T-B": ""}])
        self.result("blank", COPY + '; echo >>"$DD_TRANOUT"', 0)
        for more in (",", "T-A,T-B"):
            self.result("blank", f'{COPY}; echo {more} >>"$DD_TRANOUT"', 1)
        self.result("blank", 'grep -vx , "$DD_TRANIN" >"$DD_TRANOUT"', 1)

    def test_an_input_must_stay(self):
        self.copier("ascii", one=["ABCD"], none=[])
        self.result("one", COPY, 0)
        for fixture, content in (("one", "ABCD"), ("none", "")):
            job = 'mv "$DD_TRANIN" "$DD_TRANOUT"'
            self.assertIn("it is gone", self.result(fixture, job, 1)["cause"])
            self.assertIn("removed TRANIN", self.night(content, job, status=1))
        job = COPY + '; touch -r "$DD_TRANIN" time; printf WXYZ >"$DD_TRANIN"'
        self.assertIn("changed TRANIN",
                      self.night("ABCD", job + '; touch -r time "$DD_TRANIN"', status=1))

    def test_a_byte_order_mark_is_no_record(self):
        self.copier("lines")
        for form in ("lines", "csv"):
            said = self.night(b"\xef\xbb\xbf", r"printf '\357\273\277'", form, status=1)
            self.assertRegex(said, "(?s)0 records read.*DISPLAY: no record")
        self.assertIn("night: error: record 2: the form lines:ascii cannot hold a line end",
                      self.night("ABCDA\nCD", "true", status=2))

    def test_a_record_is_no_longer_than_its_file_allows(self):
        self.copier("ascii")
        self.assertIn("record 1: it has 5 bytes, and a record at most 4",
                      self.night(b"\0\x09\0\0ABCDE", "true", "rdw:ascii", status=2))

    def test_a_relative_record_of_zero_bytes_is_no_empty_slot(self):
        self.program("STEP", "01 T-REC. 05 T-N PIC 9(4) COMP.", "01 O-REC. 05 O-N PIC 9(4) COMP.",
                     "COMPUTE O-N = T-N - 1 WRITE O-REC", organization="ORGANIZATION RELATIVE")
        self.generate("fixed", zero=[{"T-N": 0}], one=[{"T-N": 1}])
        for fixture in ("zero", "one"):
            result = self.result(fixture, "true", 1)
            self.assertEqual(result["status"], "skipped")
            self.assertIn("all zero bytes", result["cause"])
        self.assertIn("a record of all zero bytes is read as an empty slot",
                      self.night(b"\0\1", r'printf "\0\0" >"$DD_TRANOUT"', "fixed", status=1))
