"""docs/schemas, held to the files that cobeq writes and to the keys that it reads."""
import json
import re
import shutil
import subprocess
import tomllib

import frameworks
from generated import PROGRAMS
from support import EXAMPLE, ROOT, CobeqTest, python

SCHEMA_OF_ENDING = {".fixtures.json": "suite", ".rules.json": "inventory", ".run.json": "evidence",
                    ".confirm.json": "evidence", "report.json": "report",
                    ".mutation.json": "mutation", ".omitted.json": "omission",
                    ".parallel.json": "parallel", ".fuzz.json": "fuzz"}
SIGNED = ["--reviewer", "Head of Deposits", "--reason", "for the test"]
NORMALISATIONS = """
[decision.request]
tier = "account.tier"
[[decision.normalise]]
kind = "tolerance"
fields = ["fee"]
within = 0.001
reason = "for the test"
"""


def schema(name):
    return json.loads((ROOT / f"docs/schemas/{name}.schema.json").read_text())


class SchemaTest(CobeqTest):
    def errors(self, pairs):
        done = subprocess.run(
            [frameworks.python_with("jsonschema"), ROOT / "tests/app/cli/validate.py"],
            input=json.dumps(pairs), capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def assert_valid(self, pairs):
        self.assertEqual([(name, found[:5]) for (name, _), found in zip(pairs, self.errors(pairs))
                          if found], [])

    def written_files(self):
        pairs = []
        for path in sorted((self.folder / "out").rglob("*.json")):
            names = [name for end, name in SCHEMA_OF_ENDING.items() if path.name.endswith(end)]
            self.assertTrue(names, f"{path.name} has no schema")
            pairs.append((names[0], json.loads(path.read_text())))
        return pairs

    def test_the_files_fit_after_decisions(self):
        who = ("--reviewer", "Audit", "--reason", "for the test")
        self.cobeq("generate", "--config", EXAMPLE / "cobeq.toml", "--out", "out")
        self.cobeq("amend", "out", "R6", "--then", "IF TIER-PREMIER MOVE 1 TO WS-FEE", *who)
        self.cobeq("exclude", "out", "R3", *who)
        self.cobeq("mutate", "out")
        self.assert_valid(self.written_files())

    def test_the_files_fit_after_a_class_is_excluded(self):
        self.cobeq("generate", PROGRAMS / "POSTING.cbl", "--out", "out")
        self.cobeq("exclude", "out", "--class", "invalid", *SIGNED)
        self.cobeq("run", "out", "--command", "while read -r line; do echo {}; done", status=1)
        self.cobeq("report", "out", "-o", "out/report.json", status=1)
        self.assert_valid(self.written_files())

    def test_the_files_of_the_fee_example_fit_and_no_longer_do_with_one_more_key(self):
        shutil.copytree(EXAMPLE, self.folder, dirs_exist_ok=True)
        configuration = (EXAMPLE / "cobeq.toml").read_text() + NORMALISATIONS
        self.write("cobeq.toml", configuration)
        self.cobeq("generate", "--out", "out")
        self.cobeq("amend", "out", "R6", "--then", "MOVE ZERO TO WS-FEE", *SIGNED)
        self.cobeq("exclude", "out", "R3", *SIGNED)
        self.cobeq("confirm", "out")
        self.cobeq("mutate", "out")
        self.cobeq("run", "out", "--command", python("faulty_fee_service.py"), "--build", "7",
                   "--rule", "R5", status=1)
        self.cobeq("fuzz", "out", "--command", python("faulty_fee_service.py"), "--build", "7",
                   "--runs", 200, status=1)
        self.write("day.csv", "id,tier,avgBalance,directDeposits,age,fee\n1,R,1,0,30,30.00\n")
        self.cobeq("replay", "out", "--inputs", "day.csv", "--command", python("fee_service.py"),
                   "--as-of", "2026-03-31", "--keep-values", status=1)
        self.cobeq("reconcile", "day.csv", "day.csv", "--key", "id", "--suite", "out")
        self.cobeq("triage", "out", "R6", "--as", "new-wrong", "--owner", "Audit", *SIGNED)
        self.cobeq("report", "out", "-o", "out/report.json", status=1)
        self.write("unreadable/BAD.cbl",
                   "       PROGRAM-ID. BAD.\n       PROCEDURE DIVISION. MOVE.")
        self.cobeq("generate", "unreadable", "--out", "out", status=2)
        self.cobeq("export", "out", "--to", "pytest", "-o", ".")
        frameworks.pytest(self.folder)
        [results] = self.folder.glob("cobeq-results/*")
        pairs = [*self.written_files(), ("configuration", tomllib.loads(configuration)),
                 ("diff", self.summary("diff", "DDAFEE01.cbl", "DDAFEE01.cbl")),
                 *(("results", json.loads(line)) for line in results.read_text().splitlines())]
        self.assertEqual({name for name, _ in pairs} | {"common"},
                         {path.name.split(".")[0] for path in ROOT.glob("docs/schemas/*")})
        self.assert_valid(pairs)

        spoiled = [(name, {**value, "new": 1}) for name, value in dict(pairs).items()]
        for name, key in (("suite", "fixtures"), ("inventory", "rules"), ("evidence", "results"),
                          ("report", "decisions"), ("configuration", "decision")):
            value = dict(pairs)[name]
            spoiled.append((name, {**value, key: [{**value[key][0], "new": 1}]}))
        for (name, _), found in zip(spoiled, self.errors(spoiled)):
            self.assertIn("new", "".join(found), name)

    def test_the_files_of_programs_with_effects_hazards_and_platform_differences_fit(self):
        shutil.copytree(EXAMPLE, self.folder / "source", ignore=shutil.ignore_patterns("*.toml"))
        for name in ("PLATFORM", "CLOCK", "GAPS"):
            shutil.copy(PROGRAMS / f"{name}.cbl", self.folder / "source")
        self.cobeq("init", "source")
        self.cobeq("generate", "--out", "out")
        self.cobeq("run", "out", "--command", "while read -r line; do echo {}; done", status=1)
        self.cobeq("report", "out", "-o", "out/report.json", status=1)
        suggested = re.sub(r"^#(?=\S)", "", (self.folder / "cobeq.toml").read_text(), flags=re.M)
        self.assert_valid([*self.written_files(), ("configuration", tomllib.loads(suggested))])

    def test_each_key_that_the_report_can_write_is_in_its_schema(self):
        known = json.dumps(schema("report"))
        source = (ROOT / "src/report/render/json.cpp").read_text()
        keys = set(re.findall(r'\.add(?:IfAny)?\(\s*"(\w+)"', source))
        self.assertIn("confirmedOn", keys)
        self.assertEqual({key for key in keys if f'"{key}"' not in known}, set())

    def test_the_configuration_has_exactly_the_keys_of_its_schema(self):
        self.write("cobeq.toml", '[[decision]]\nname = "A"\nsource = "A.cbl"\nzzzzzzzzzz = 1\n')
        offered = re.search("use one of (.*)", self.cobeq("rules", status=2).stderr)[1].split(", ")
        parts = schema("configuration")["$defs"]
        self.assertEqual(set(offered),
                         {*parts["settings"]["properties"], *parts["decision"]["properties"]})
