"""Holds the model's file verbs, statuses, declaratives and sorts to GnuCOBOL's own files.

One program carries out a script of numbered statements, and displays what each has done. Seeded
random scripts go through it, compiled and under `cobeq eval`, from the same records. The lines and
the records that are left must agree. SEED and SCRIPTS choose other and more scripts.
"""
import json
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

FLAGS = "-std=ibm -fno-arithmetic-osvs -fbinary-truncate -fsign=EBCDIC -fodoslide".split()
KEYS = "RECORD KEY {0}-K ALTERNATE RECORD KEY {0}-D WITH DUPLICATES"
UNIQUE = " ALTERNATE RECORD KEY {0}-U"
FILES = {
    "SQ": "ORGANIZATION SEQUENTIAL",
    "SV": "ORGANIZATION SEQUENTIAL",
    "LS": "ORGANIZATION LINE SEQUENTIAL",
    "XS": "ORGANIZATION INDEXED ACCESS SEQUENTIAL " + KEYS,
    "XU": "ORGANIZATION INDEXED ACCESS SEQUENTIAL " + KEYS + UNIQUE,
    "XD": "ORGANIZATION INDEXED ACCESS DYNAMIC " + KEYS + UNIQUE,
    "XP": "ORGANIZATION INDEXED ACCESS DYNAMIC RECORD KEY {0}-K",
    "RS": "ORGANIZATION RELATIVE ACCESS SEQUENTIAL RELATIVE KEY NUM",
    "RY": "ORGANIZATION RELATIVE ACCESS DYNAMIC RELATIVE KEY NUM",
}
FIELDS = {"K": 2, "U": 1, "D": 1, "V": 2}
DECLARATIVES = ["XD", "SV", "INPUT", "I-O", "EXTEND"]
SORTS = [
    "SORT WK ASCENDING WK-D DESCENDING WK-K WITH DUPLICATES USING SV LS GIVING SQ",
    "SORT WK DESCENDING WK-U USING XD RY GIVING SQ LS",
    "SORT WK ASCENDING WK-K USING XP GIVING RS",
    "SORT WK ASCENDING WK-V INPUT PROCEDURE FEED OUTPUT PROCEDURE DRAIN",
    "MERGE WK ASCENDING WK-K USING XS XP OUTPUT PROCEDURE DRAIN",
    "MERGE WK ASCENDING WK-K USING XD XP GIVING SQ",
]


def statements_of(name):
    """Each statement on a file, with the phrase that it can take."""
    is_keyed, is_dynamic = name[0] in "XR", "DYNAMIC" in FILES[name]
    invalid = "INVALID KEY" if is_keyed else ""
    keys = [f"{name}-{key}" for key in "KUD" if f"-{key}" in FILES[name]] or ["NUM"]
    found = [(f"OPEN {mode} {name}", "") for mode in ["INPUT", "OUTPUT", "I-O", "EXTEND"]
             if (name, mode) != ("LS", "I-O")]
    found += [(f"CLOSE {name}", ""), (f"WRITE {name}-R", invalid),
              (f"READ {name} NEXT", "AT END"), (f"READ {name} NEXT INTO COPIED", "AT END")]
    if name != "LS":
        found.append((f"REWRITE {name}-R", invalid))
    if is_keyed:
        found.append((f"DELETE {name}", invalid if is_dynamic else ""))
        found += [(f"START {name} KEY {relation} {key}", invalid)
                  for key in keys + [f"{name}-LEAD"] * (name[0] == "X")
                  for relation in ["=", ">", ">="]]
    if is_dynamic:
        found += [(f"READ {name}" + f" KEY {key}" * (key != "NUM"), invalid) for key in keys]
    return found


STATEMENTS = [(name, text, phrase) for name in FILES for text, usual in statements_of(name)
              for phrase in sorted({"", usual})] + [("WK", text, "") for text in SORTS]
NUMBERS = {(text, phrase): number for number, (_, text, phrase) in enumerate(STATEMENTS)}


def record_entries(name):
    return [f"01 {name}-R.", f"05 {name}-K.", f"10 {name}-LEAD PIC X.", f"10 {name}-REST PIC X.",
            *(f"05 {name}-{field} PIC X({FIELDS[field]})." for field in "UDV")]


def carried_out(name, text, phrase):
    verb = text.split()[0]
    lines = [f"MOVE STEP-DATA TO {name}-R"] if verb in ("WRITE", "REWRITE") else []
    is_by_key = verb in ("START", "DELETE") or " KEY " in text
    if name[0] == "X" and is_by_key:
        lines = [f"MOVE STEP-DATA TO {name}-R"]
    if verb == "REWRITE" and name in ("XS", "XU"):
        lines = [f"MOVE STEP-DATA(3:) TO {name}-R(3:)"]
    if verb == "DELETE" and name == "RS":
        lines = ["MOVE LAST-NUM TO NUM"]
    lines.append(text)
    if phrase:
        lines += [f"{phrase} DISPLAY 'RAISED'", f"NOT {phrase} DISPLAY 'NOT RAISED' END-{verb}"]
    if verb == "READ":
        part = "(1:NUM)" if name == "SV" else ""
        lines.append(f"IF FS < '10' DISPLAY 'GOT ' NUM ' ' {name}-R{part} "
                     "MOVE NUM TO LAST-NUM END-IF")
    return lines + ([] if name == "WK" else ["DISPLAY FS ' ' NUM ' ' COPIED"])


def source():
    lines = ["IDENTIFICATION DIVISION.", "PROGRAM-ID. VERBS.", "ENVIRONMENT DIVISION.",
             "INPUT-OUTPUT SECTION.", "FILE-CONTROL.", "SELECT WK ASSIGN TO 'WK'.",
             "SELECT SCRIPT ASSIGN TO 'SCRIPT' ORGANIZATION LINE SEQUENTIAL."]
    lines += [f"SELECT {name} ASSIGN TO '{name}' {clauses.format(name)} FILE STATUS FS."
              for name, clauses in FILES.items()]
    lines += ["DATA DIVISION.", "FILE SECTION.", "SD WK.", *record_entries("WK"), "FD SCRIPT.",
              "01 STEP. 05 STEP-CODE PIC 999. 05 STEP-DATA PIC X(6). 05 STEP-NUMBER PIC 9."]
    for name in FILES:
        varies = " RECORD VARYING 2 TO 6 DEPENDING ON NUM" * (name == "SV")
        lines += [f"FD {name}{varies}.", *record_entries(name)]
    lines += ["WORKING-STORAGE SECTION.", "01 FS PIC XX VALUE '00'.", "01 NUM PIC 99 VALUE 0.",
              "01 LAST-NUM PIC 99 VALUE 1.", "01 COPIED PIC X(7).", "PROCEDURE DIVISION.",
              "DECLARATIVES."]
    for subject in DECLARATIVES:
        lines += [f"USE-{subject} SECTION. USE AFTER ERROR PROCEDURE ON {subject}.",
                  f"DISPLAY 'USE {subject} ' FS."]
    lines += ["END DECLARATIVES.", "MAIN SECTION.", "OPEN INPUT SCRIPT.", "NEXT-STEP.",
              "READ SCRIPT AT END GOBACK END-READ",
              "MOVE STEP-NUMBER TO NUM MOVE ALL '.' TO COPIED EVALUATE STEP-CODE"]
    for number, statement in enumerate(STATEMENTS):
        lines += [f"WHEN {number}", *carried_out(*statement)]
    lines += ["END-EVALUATE GO TO NEXT-STEP.", "FEED.", "OPEN INPUT SQ READ SQ",
              "PERFORM UNTIL FS NOT = '00' RELEASE WK-R FROM SQ-R READ SQ END-PERFORM CLOSE SQ.",
              "DRAIN.", "PERFORM UNTIL COPIED = 'END'",
              "RETURN WK INTO COPIED AT END MOVE 'END' TO COPIED END-RETURN",
              "DISPLAY COPIED END-PERFORM."]
    return "       >>SOURCE FORMAT IS FREE\n" + "\n".join(lines) + "\n"


class Script:
    """The records that the files start with, as number and text, and the steps that follow."""

    def __init__(self, chance):
        self.chance = chance
        if chance.random() < 0.1:
            names = list(FILES)
            self.steps = [self.step(text) for text in chance.sample(SORTS, 2)]
        else:
            names = [chance.choice([*FILES, "XD", "XD"])]
            self.steps = list(self.steps_on(names[0]))
        self.files = {name: self.records_of(name) for name in names}

    def data(self):
        pick = self.chance.choice
        return "".join(map(pick, ["AB", "123", "PQRSTUVWXYZ", "MN", "abc", "x "]))

    def step(self, text, phrase=""):
        return NUMBERS[text, phrase], self.data(), self.chance.randint(0, 7)

    def steps_on(self, name):
        own = [(text, phrase) for owner, text, phrase in STATEMENTS if owner == name]
        verbs = ["READ"] * 5 + ["WRITE", "WRITE", "START", "REWRITE", "DELETE"]
        for _ in range(self.chance.randint(1, 3)):
            mode = self.chance.choice(["I-O"] * 4 + ["INPUT", "OUTPUT", "EXTEND"])
            plan = [f"OPEN {mode}", *self.chance.choices(verbs, k=self.chance.randint(1, 9)),
                    "CLOSE"]
            for start in plan:
                if start == "READ" and mode in ("OUTPUT", "EXTEND"):
                    start = "WRITE"
                fitting = [one for one in own if one[0].startswith(start)]
                strays = not fitting or self.chance.random() < 0.07
                yield self.step(*self.chance.choice(own if strays else fitting))

    def records_of(self, name):
        texts = [self.data() for _ in range(self.chance.randint(0, 5))]
        if name[0] == "X":
            unique = {text[2]: text for text in texts}.values()
            return [(0, text) for text in sorted({text[:2]: text for text in unique}.values())]
        if name == "SV":
            sizes = [self.chance.randint(2, 6) for _ in texts]
            return [(size, text[:size]) for size, text in zip(sizes, texts)]
        if name == "RY":
            return list(zip(sorted(self.chance.sample(range(1, 8), len(texts))), texts))
        return [(number if name == "RS" else 0, text) for number, text in enumerate(texts, 1)]

    def given(self):
        files = {name: [{"$key": number, "$text": text} if name[0] == "R" else text
                        for number, text in records] for name, records in self.files.items()}
        return {"$files": {"SCRIPT": script_lines(self.steps), **files}}

    def __str__(self):
        return "\n".join([str(self.files), *(f"{' '.join(STATEMENTS[code][1:])}: {data!r} {number}"
                                             for code, data, number in self.steps)])


def script_lines(steps):
    return [f"{code:03}{data:6}{number}" for code, data, number in steps]


def compiled_answer(program, script):
    """The lines of the script, and each file's records after it."""
    def run(steps):
        (Path(folder) / "SCRIPT").write_text("".join(f"{line}\n" for line in script_lines(steps)))
        done = subprocess.run([program], cwd=folder, capture_output=True, timeout=60, check=True)
        return [line.rstrip() for line in done.stdout.decode("latin1").splitlines()]

    def step(text, data="", number=0):
        return NUMBERS[text, ""], data, number

    with tempfile.TemporaryDirectory() as folder:
        run([one for name, records in script.files.items() for one in [
            step(f"OPEN OUTPUT {name}"),
            *(step(f"WRITE {name}-R", text, number) for number, text in records),
            step(f"CLOSE {name}")]])
        lines = run(script.steps)
        left = {name: run([step(f"OPEN INPUT {name}"), *[step(f"READ {name} NEXT")] * 40])
                for name in script.files}
    return lines, {name: [(int(line[4:6]) if name[0] == "R" else 0, line[7:])
                          for line in read if line.startswith("GOT")]
                   for name, read in left.items()}


def number_and_text(record):
    if isinstance(record, str):
        return 0, record.rstrip()
    text = record.get("$text", "".join(
        value.ljust(2 if key.endswith("-V") else 1) for key, value in record.items()
        if key[0] != "$"))
    return record.get("$key", 0), text[:record.get("$length")].rstrip()


class AgainstGnuCobol(unittest.TestCase):
    maxDiff = None

    def test_random_scripts_have_the_same_statuses_and_records(self):
        chance = random.Random(int(os.environ.get("SEED", "1")))
        scripts = [Script(chance) for _ in range(int(os.environ.get("SCRIPTS", "200")))]
        with tempfile.TemporaryDirectory() as folder:
            path, program = Path(folder) / "VERBS.cbl", Path(folder) / "verbs"
            path.write_text(source(), encoding="utf-8")
            subprocess.run(["cobc", "-x", "-w", "-O0", *FLAGS, "-o", program, path], check=True)
            done = subprocess.run(
                [os.environ["COBEQ"], "eval", path, "--dialect", "gnucobol"], capture_output=True,
                text=True, input="".join(json.dumps(script.given()) + "\n" for script in scripts))
            answers = [json.loads(line) for line in done.stdout.splitlines()]
            self.assertEqual(len(answers), len(scripts), done.stderr)
            for script, answer in zip(scripts, answers):
                with self.subTest():
                    if "$error" in answer:
                        self.assertIn("GnuCOBOL's fault", answer["$error"], script)
                        continue
                    lines, files = compiled_answer(program, script)
                    self.assertEqual(answer["$display"], lines, script)
                    for name, records in files.items():
                        self.assertEqual(list(map(number_and_text, answer["$files"][name])),
                                         records, script)
        self.assertGreater(sum("$error" not in answer for answer in answers), 0.85 * len(scripts))


if __name__ == "__main__":
    unittest.main()
