"""Runs seeded random SQL in cobeq's model and on PostgreSQL, and compares answers and rows.

The statements go into COBOL programs. `cobeq eval` gives the fixtures their expected values, and
`cobeq confirm` holds those to PostgreSQL. The exit status is 1 if a fixture fails, or if
PostgreSQL confirms too few.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from sql_statements import (DEFINITIONS, KEYS, KINDS, TABLES, Query, Writer, random_hosts,
                            random_rows)

STATEMENTS_IN_PROGRAM = 100
CONTENTS = 6
LEAST_CONFIRMED = 0.9
PICTURES = {"whole": "S9(9) COMP", "decimal": "S9(5)V999 COMP-3", "text": "X(12)", "date": "X(10)",
            "time": "X(8)", "timestamp": "X(26)"}
INPUTS = """01 INPUTS. 05 WHICH PIC 9(3). 05 ENDING PIC X.
05 H-WHOLE PIC S9(9) COMP. 05 H-SMALL PIC S9(4) COMP. 05 H-NULL PIC S9(4) COMP.
05 H-PACKED PIC S9(3)V99 COMP-3. 05 H-ZONED PIC S99V999. 05 H-TEXT PIC X(4).
05 H-LENGTH PIC 9. 05 H-LETTERS PIC X(4).
05 H-DATE PIC X(10). 05 H-TIME PIC X(8). 05 H-STAMP PIC X(26)."""
# Of a cursor's rows the greatest is kept, since that does not depend on their order.
KEEP = "IF SQLCODE = 0 AND RESULTS > GREATEST MOVE RESULTS TO GREATEST END-IF"


def execute(text: str) -> str:
    return f"EXEC SQL {text} END-EXEC"


def receivers(rng: Random, kinds: list[str]) -> str:
    return ", ".join(f":R-{kind.upper()}{at}" + (f":R-NULL{at}" if rng.random() < 0.9 else "")
                     for at, kind in enumerate(kinds))


def loop(name: str, into: str, body: str) -> list[str]:
    return [execute(f"OPEN {name}"), "PERFORM UNTIL SQLCODE NOT = 0", "INITIALIZE RESULTS",
            execute(f"FETCH {name} INTO {into}"), KEEP, body, "END-PERFORM", "DISPLAY SQLCODE",
            execute(f"CLOSE {name}")]


def statement(rng: Random, number: int) -> tuple[list[str], list[str]]:
    """Its declarations, and its COBOL."""
    writer = Writer(rng)
    kind = rng.choices(["select", "set", "cursor", "positioned", "insert", "change"],
                       [4, 1, 6, 1, 3, 4])[0]
    table = rng.choice(list(TABLES))
    if kind == "select":
        query = writer.query(False)
        return [], [execute(query.text("INTO " + receivers(rng, query.kinds))), KEEP]
    if kind == "set":
        own = rng.choice(KINDS)
        return [], [execute(f"SET {receivers(rng, [own])} = {writer.value(own, 3)}"), KEEP]
    if kind in ("insert", "change"):
        text = writer.insert() if kind == "insert" else writer.change(table)
        return [], [execute(text), "IF SQLCODE = 0 DISPLAY SQLERRD(3) END-IF"]
    body = ""
    if kind == "cursor":
        query = writer.query(True)
    else:
        keys = KEYS[table]
        query = Query(keys, [TABLES[table][key] for key in keys],
                      f"FROM {writer.source(table)[0]} {writer.where()}")
        query.rest += f" ORDER BY {', '.join(keys)} FOR UPDATE"
        change = Writer(rng).change(table, f"WHERE CURRENT OF C-{number}")
        body = f"IF SQLCODE = 0 {execute(change)} END-IF"
    return ([execute(f"DECLARE C-{number} CURSOR FOR {query.text()}") + "."],
            loop(f"C-{number}", receivers(rng, query.kinds), body))


def program_text(seed: int, numbers: range) -> str:
    results = [f"05 R-{kind.upper()}{at} PIC {picture}."
               for at in range(4) for kind, picture in PICTURES.items()]
    results += [f"05 R-NULL{at} PIC S9(4) COMP." for at in range(4)]
    data = ["IDENTIFICATION DIVISION. PROGRAM-ID. CASES.", "DATA DIVISION.",
            "WORKING-STORAGE SECTION.", execute("INCLUDE SQLCA") + ".", "01 RESULTS.", *results,
            "01 GREATEST PIC X(300).",
            "01 H-VARYING. 49 V-LENGTH PIC S9(4) COMP. 49 V-LETTERS PIC X(4)."]
    code = ["LINKAGE SECTION.", INPUTS, "PROCEDURE DIVISION USING INPUTS.",
            "INITIALIZE RESULTS. MOVE LOW-VALUES TO GREATEST.",
            "MOVE H-LENGTH TO V-LENGTH. MOVE H-LETTERS TO V-LETTERS."]
    for number in numbers:
        declarations, lines = statement(Random(f"{seed}/{number}"), number)
        data += declarations
        code += [f"IF WHICH = {number - numbers.start}", *lines, "END-IF."]
    code += ["DISPLAY SQLCODE ' ' GREATEST.",
             f"IF ENDING = 'R' {execute('ROLLBACK')} END-IF.", "GOBACK."]
    # A line may end at any space outside a literal.
    return "".join(row.strip() + "\n" for line in data + code for row in re.findall(
        r"(?:(?:'[^']*'|[^\s'])+\s*){1,8}", line))


def cobeq(options: argparse.Namespace, folder: Path, *arguments: str, text: str = "") -> str:
    done = subprocess.run([options.cobeq.resolve(), *arguments], cwd=folder, input=text,
                          capture_output=True, text=True)
    if not done.stdout:
        raise RuntimeError(f"cobeq {arguments[0]}: {done.stderr[:2000]}")
    return done.stdout


def check(options: argparse.Namespace, folder: Path, numbers: range) -> Counter[str]:
    (folder / "CASES.cbl").write_text(program_text(options.seed, numbers))
    (folder / "bank.sql").write_text(DEFINITIONS)
    (folder / "cobeq.toml").write_text(
        'definitions = ["bank.sql"]\ndialect = "gnucobol"\nsource_format = "free"\n'
        '[[decision]]\nname = "CASES"\nsource = "CASES.cbl"\n')
    givens = {}
    for number in numbers:
        for content in range(CONTENTS):
            rng = Random(f"{options.seed}/{number}/{content}")
            givens[f"S{number}-{content}"] = {
                "WHICH": number - numbers.start, "ENDING": rng.choice("CCCCCCCCCR"),
                **random_hosts(rng), "$tables": random_rows(rng)}
    questions = "".join(json.dumps(given) + "\n" for given in givens.values())
    lines = cobeq(options, folder, "eval", text=questions)
    counts = Counter({"inputs": len(givens)})
    fixtures = []
    for (name, given), line in zip(givens.items(), lines.split("\n")[:-1], strict=True):
        expect = json.loads(line)
        if "$error" in expect:
            counts["have no answer in the model: " + expect["$error"].split(" (")[0]] += 1
        else:
            fixtures.append({"id": name, "given": given, "expect": expect})
    (folder / "out/fixtures").mkdir(parents=True)
    (folder / "out/fixtures/CASES.fixtures.json").write_text(json.dumps({
        "formatVersion": 1, "decision": "CASES", "source": "../../CASES.cbl", "fixtures": fixtures,
        "origin": {"dialect": {"name": "gnucobol"}, "configuration": "../../cobeq.toml",
                   "sourceFormat": "free", "keepsState": True}}))
    cobeq(options, folder, "confirm", "out", "--jobs", "1")
    evidence = json.loads((folder / "out/results/CASES.confirm.json").read_text())
    for result in evidence["results"]:
        if result["status"] != "passed":
            counts["differ"] += 1
            print(result["id"], result.get("cause", result.get("differences")), flush=True)
    for note in evidence["notes"]:
        if agreed := re.match(r"PostgreSQL .* for (\d+) of", note):
            counts["agree"] += int(agreed[1])
        elif left := re.match(r"The model's tables alone answered (\d+) fixtures?, (.*)", note):
            counts["are not compared, " + left[2]] += int(left[1])
        elif "alone, since" in note:
            raise RuntimeError(note)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cobeq", type=Path, required=True)
    parser.add_argument("--statements", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder for the programs and their suites")
    options = parser.parse_args()
    if options.statements < 1 or options.jobs < 1:
        parser.error("--statements and --jobs must be at least 1")

    def check_from(first: int) -> Counter[str]:
        with tempfile.TemporaryDirectory() as scratch:
            folder = (options.keep or Path(scratch)) / str(first)
            folder.mkdir(parents=True)
            last = min(first + STATEMENTS_IN_PROGRAM, options.statements)
            return check(options, folder, range(first, last))

    with ThreadPoolExecutor(options.jobs) as pool:
        firsts = range(0, options.statements, STATEMENTS_IN_PROGRAM)
        counts: Counter[str] = sum(pool.map(check_from, firsts), Counter())
    print(f"{options.statements} statements, seed {options.seed}: {counts['differ']} differ")
    for what, count in counts.most_common():
        print(f"{count:8} {what}")
    return 1 if counts["differ"] or counts["agree"] < LEAST_CONFIRMED * counts["inputs"] else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, RuntimeError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
