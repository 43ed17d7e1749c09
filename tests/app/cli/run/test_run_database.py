"""`run --database` on suites that are written by hand, and a PostgreSQL of its own."""
import copy
import os
import shlex
import shutil
import signal
import subprocess
import time
import unittest.mock

from frameworks import pytest, python_with
from postgres import psql, scratch_postgres
from support import COBEQ, ROOT, CobeqTest

SCHEMA = """
DROP SCHEMA public CASCADE; CREATE SCHEMA public;
CREATE TABLE plans (plan char(2) PRIMARY KEY, cap numeric(9, 2));
CREATE TABLE account (ac_no text PRIMARY KEY, ac_balance numeric(9, 2) NOT NULL);
CREATE TABLE pay_log (ref varchar(60), paid date, at timestamp, hour time, amount numeric(9, 2));
"""
# It runs the statements of `given.sql`, and answers with the keys that it was sent.
SERVICE = """
import json, sys, time, psycopg2
database = psycopg2.connect("")
for line in sys.stdin:
    given = json.loads(line)
    with database, database.cursor() as cursor:
        for statement in given.get("sql", []):
            cursor.execute(statement)
    if "hangs" in given:
        open("called", "w").close()
        time.sleep(60)
    print(json.dumps({"keys": " ".join(given), **given.get("claims", {})}), flush=True)
"""
FIELDS = {"PLANS.PLAN": "CHAR(2)", "PLANS.CAP": "DECIMAL(9,2)", "ACCOUNT.AC-NO": "DISPLAY",
          "ACCOUNT.AC-BALANCE": "COMP-3", "ACCOUNT.FILLER(20:5)": "DISPLAY",
          "PAY_LOG.REF": "VARCHAR(60)", "PAY_LOG.PAID": "DATE", "PAY_LOG.AT": "TIMESTAMP",
          "PAY_LOG.HOUR": "TIME", "PAY_LOG.AMOUNT": "DECIMAL(9,2)"}
ODD = {"REF": "é'); DROP TABLE plans; -- \\ ? :X {d}€", "PAID": "2024-02-29",
       "AT": "2024-02-29T23:59:58.120000", "HOUR": "07:08:09", "AMOUNT": "-9999999.99"}
NULLS = {**dict.fromkeys(ODD), "REF": ""}
PAYS = ["UPDATE account SET ac_balance = ac_balance - 20 WHERE ac_no = '001'",
        "INSERT INTO pay_log (ref, amount) VALUES ('new', 20)"]
FIXTURE = {
    "id": "pays",
    "given": {"sql": PAYS,
              "$tables": {"PLANS": [{"PLAN": "A", "CAP": None}, {"PLAN": "B", "CAP": "0.10"}],
                          "PAY_LOG": [ODD, NULLS]},
              "$files": {"ACCOUNT": [{"AC-NO": "001", "AC-BALANCE": "100.05"},
                                     {"AC-NO": "002", "AC-BALANCE": "-7.00"}]}},
    "expect": {"keys": "sql",
               "$tables": {"PAY_LOG": [{**NULLS, "REF": "new", "AMOUNT": "20.00"}, ODD, NULLS]},
               "$files": {"ACCOUNT": [{"AC-NO": "001", "AC-BALANCE": "80.05"},
                                      {"AC-NO": "002", "AC-BALANCE": "-7.00"}]}}}
OWN_SCHEMA = """
DROP TABLE account; ALTER TABLE plans RENAME TO "Fee Plan"; ALTER TABLE "Fee Plan" DROP cap;
CREATE TABLE owner (id text PRIMARY KEY);
CREATE TABLE wallet (id text REFERENCES owner, cents bigint);
CREATE TABLE outbox (id text REFERENCES owner);
ALTER TABLE pay_log RENAME ref TO "order"; ALTER TABLE pay_log ADD id serial;
"""
OWN_MAPPING = """
[database.PLANS]
table = 'public."Fee Plan"'
columns = { CAP = false }

[database.pay_log]
columns = { REF = "order" }

[database.ACCOUNT]
table = "outbox"
insert = ["INSERT INTO owner VALUES (:AC-NO) -- not :THIS",
          "insert into wallet(id, cents) VALUES (:ac_no, (:AC-BALANCE * 100)::bigint);"]
select = "SELECT id AS ac_no, cents / 100.0 AS ac_balance FROM wallet WHERE id <> ':x'"
"""


def paying(**given):
    fixture = copy.deepcopy(FIXTURE)
    fixture["given"].update(given)
    fixture["expect"]["keys"] = " ".join(key for key in fixture["given"] if key[0] != "$")
    return fixture


class DatabaseTest(CobeqTest):
    @classmethod
    def setUpClass(cls):
        cls.env = cls.enterClassContext(scratch_postgres())
        cls.python = python_with("psycopg2")

    def setUp(self):
        super().setUp()
        psql(self.env, SCHEMA)
        self.write("service.py", SERVICE)

    def arguments(self, *fixtures, **more):
        fields = [{"key": key, "usage": usage, "isKey": key == "ACCOUNT.AC-NO",
                   "kind": "number" if usage[:3] in ("DEC", "COM") else "text"}
                  for key, usage in FIELDS.items()]
        self.write("out/fixtures/Pay.fixtures.json", {
            "formatVersion": 1, "decision": "Pay", "source": "none.cbl", "recordFields": fields,
            "fixtures": [{**one, "id": f"F{at}"} for at, one in enumerate(fixtures)], **more})
        return ["run", "out", "--command", shlex.join([self.python, "service.py"]),
                "--database", "TEST_DATABASE"]

    def run_on(self, *fixtures, status=0, env=None, **more):
        return self.cobeq(*self.arguments(*fixtures, **more), status=status, env=env or self.env)

    def results(self):
        return self.read_json("out/results/Pay.run.json")["results"]

    def rows(self, tables="plans account pay_log"):
        counts = " + ".join(f"(SELECT count(*) FROM {table})" for table in tables.split())
        return int(psql(self.env, "SELECT " + counts))

    def test_rows_go_in_and_come_back_by_their_names_through_both_drivers(self):
        for driver in ("Unicode", "ANSI"):
            connection = self.env["TEST_DATABASE"].replace("Unicode", driver)
            self.run_on(FIXTURE, FIXTURE, env={**self.env, "TEST_DATABASE": connection})
            self.assertEqual(self.rows(), 0)

    def test_what_is_stored_counts_and_not_what_the_service_says(self):
        wrong = {
            "$files.ACCOUNT[0].AC-BALANCE $tables.PAY_LOG[0]": [],
            "$files.ACCOUNT[1].AC-BALANCE": [PAYS[0].partition("WHERE")[0], PAYS[1]],
            "$tables.PAY_LOG[3]": [*PAYS, PAYS[1]],
            "$tables.PAY_LOG[2].AMOUNT": [*PAYS, "UPDATE pay_log SET amount = 0 WHERE ref = ''"],
            "$tables.PLANS": [*PAYS, "UPDATE plans SET cap = 0 WHERE cap IS NULL"]}
        claims = {key: FIXTURE["expect"][key] for key in ("$tables", "$files")}
        self.run_on(*(paying(sql=sql, claims=claims) for sql in wrong.values()), status=1)
        self.assertEqual([" ".join(sorted(one["key"] for one in result["differences"]))
                          for result in self.results()], list(wrong))

    def test_a_schema_of_its_own_is_reached_by_names_and_by_sql(self):
        psql(self.env, OWN_SCHEMA)
        self.write("cobeq.toml", OWN_MAPPING)
        sql = ["UPDATE wallet SET cents = cents - 2000 WHERE id = '001'",
               "INSERT INTO outbox VALUES ('001')", PAYS[1].replace("ref", '"order"')]
        done = self.run_on(paying(sql=sql), paying(sql=sql))
        self.assertIn("cents / 100.0", done.stdout)
        self.assertEqual(self.rows("owner wallet outbox pay_log"), 0)

    def test_mappings_apply_to_columns_and_a_file_can_stay_in_the_request(self):
        psql(self.env, "ALTER TABLE plans ALTER plan TYPE boolean USING false")
        self.write("cobeq.toml", "[database]\nACCOUNT = false\n")
        plans = FIXTURE["given"]["$tables"]["PLANS"]
        fixture = {"given": {"sql": ["DELETE FROM plans WHERE plan"], "$tables": {"PLANS": plans},
                             "$files": FIXTURE["given"]["$files"]},
                   "expect": {"keys": "sql $files", "$tables": {"PLANS": plans[1:]}}}
        self.run_on(fixture, normalisations=[
            {"kind": "boolean", "fields": ["PLANS.PLAN"], "values": {"A": True, "B": False}}])

    def test_a_row_that_the_database_refuses_skips_its_fixture_alone(self):
        too_long, junk = paying(), paying()
        too_long["given"]["$tables"]["PLANS"][1]["PLAN"] = "LONG"
        junk["given"]["$files"]["ACCOUNT"][0]["AC-BALANCE"] = {"hex": "4040"}
        self.run_on(too_long, junk, FIXTURE, status=1)
        results = self.results()
        self.assertEqual([one["status"] for one in results], ["skipped", "skipped", "passed"])
        self.assertIn("refuses a row of PLANS", results[0]["cause"])

    def test_a_table_with_rows_is_refused_and_left_as_it_is(self):
        psql(self.env, "INSERT INTO account VALUES ('real', 1)")
        done = self.run_on(FIXTURE, status=2)
        self.assertIn("ACCOUNT holds rows that cobeq did not put there", done.stderr)
        self.assertEqual(self.rows(), 1)
        self.assertFalse((self.folder / "out/results").exists())

    def test_rows_that_come_in_bulk_during_a_fixture_are_not_deleted(self):
        bulk = "INSERT INTO pay_log (amount) SELECT generate_series(1, 5000)"
        self.assertIn("has 5002 rows", self.run_on(paying(sql=[bulk]), status=2).stderr)
        self.assertEqual(self.rows("pay_log"), 5002)

    def test_rows_that_a_policy_hides_from_a_query_are_not_deleted(self):
        psql(self.env, """
            CREATE ROLE clerk LOGIN; GRANT USAGE ON SCHEMA public TO clerk;
            GRANT ALL ON plans, account, pay_log TO clerk; INSERT INTO plans VALUES ('Z', 1);
            ALTER TABLE plans ENABLE ROW LEVEL SECURITY; CREATE POLICY every ON plans USING (true);
            CREATE POLICY some_rows ON plans AS RESTRICTIVE FOR SELECT USING (plan <> 'Z')""")
        connection = self.env["TEST_DATABASE"].replace("Uid=tester", "Uid=clerk")
        done = self.run_on(FIXTURE, status=2, env={**self.env, "TEST_DATABASE": connection})
        self.assertIn("no table was emptied", done.stderr)
        self.assertEqual(psql(self.env, "SELECT cap FROM plans WHERE plan = 'Z'"), "1.00")

    def test_the_users_sql_cannot_change_a_table_that_was_not_checked(self):
        psql(self.env, "CREATE TABLE real AS SELECT 1 AS id")
        sly = "WITH gone AS (DELETE FROM real) SELECT * FROM plans"
        for line, status, words in (
                ('insert = "DELETE FROM real"', 2, "does not start with INSERT INTO"),
                ('insert = "UPDATE real SET id = 2"', 2, "real holds rows"),
                ('insert = "INSERT INTO plans VALUES (1); DELETE FROM real"', 2, "semicolon"),
                ('table = "plans, real"', 2, "no name of a table"),
                ('select = "DELETE FROM real RETURNING id"', 2, "no query"),
                (f'select = "{sly}"', 0, "")):
            self.write("cobeq.toml", f"[database.PLANS]\n{line}\n")
            self.assertIn(words, self.run_on(FIXTURE, status=status).stderr)
            self.assertEqual(psql(self.env, "SELECT id FROM real"), "1")

    def test_a_mapping_that_does_not_fit_is_an_error_with_its_place(self):
        for lines, words in (
                ('[database.PLANS]\ntable = "nowhere"', "cobeq.toml:2:9: error: cannot read"),
                ('[database.PLANS]\ncolumns = { CAP = "caps" }', "did you mean `cap`"),
                ('[database.PLANS]\ncolumns = { CAPS = "cap" }', "`CAPS` is no field of PLANS"),
                ('[database.PLANS]\nselect = "SELECT plan FROM plans"', "no column for PLANS.CAP"),
                ('[database.PLANS]\ninsert = "INSERT INTO plans VALUES (:PLAN, f(:CAP))"',
                 "cobeq.toml:2:10: error: cannot load PLANS"),
                ("[database.PAY_LOG]\ncolumns = { HOUR = false }", "masks it"),
                ('[database.PLANS]\ntables = "plans"', "did you mean `table`"),
                ('[database]\nconnection = "DSN=x"', "comes from --database")):
            with self.subTest(lines):
                self.write("cobeq.toml", lines)
                self.assertIn(words, self.run_on(FIXTURE, status=2).stderr)
        self.assertEqual(self.rows(), 0)

    def test_the_tables_are_emptied_after_a_kill(self):
        for number in (signal.SIGKILL, signal.SIGINT):
            called = self.folder / "called"
            called.unlink(missing_ok=True)
            with subprocess.Popen([COBEQ, *self.arguments(paying(hangs=True))], cwd=self.folder,
                                  env=self.env, start_new_session=True) as run:
                while not called.exists() and run.poll() is None:
                    time.sleep(0.02)
                self.assertEqual(self.rows(), 7)
                os.killpg(run.pid, number)
            self.run_on(FIXTURE)
            self.assertEqual(self.rows(), 0)

    def test_two_runs_take_turns(self):
        arguments = self.arguments(*[FIXTURE] * 30)
        with subprocess.Popen([COBEQ, *arguments], cwd=self.folder, env=self.env,
                              stdout=subprocess.DEVNULL) as other:
            self.cobeq(*arguments, env=self.env)
        self.assertEqual((other.returncode, self.rows()), (0, 0))

    def test_a_batch_job_has_files_and_tables_and_a_mask_can_name_those(self):
        def run(state, status, mask="$display"):
            self.write("cobeq.toml", '[[decision]]\nname = "A"\nsource = "ARCHIVE.cbl"\n'
                       f'normalise = {{ kind = "mask", fields = "{mask}", reason = "test" }}\n')
            self.cobeq("generate", "--out", "out")
            job = ("psql -Xq -c 'CREATE TEMP TABLE given (name text)' -c 'COPY given FROM STDIN' "
                   f"-c \"UPDATE members SET state = '{state}' FROM given "
                   'WHERE members.name = given.name" < "$DD_NAMEIN"')
            return self.cobeq("run", "out", "--batch", job, "--database", "TEST_DATABASE",
                              "--class", "ordinary", "--no-causes", status=status, env=self.env)

        psql(self.env, "CREATE TABLE members (name text, state text)")
        shutil.copy(ROOT / "tests/app/cli/programs/ARCHIVE.cbl", self.folder)
        run("A", 0)
        self.assertIn('.STATE: expected "A", got "B"', run("B", 1).stdout)
        for mask in ("MEMBERS.STATE", "members", "$tables"):
            run("B", 0, mask)

    def test_the_connection_string_is_neither_stored_nor_shown(self):
        connection = self.env["TEST_DATABASE"] + ";Pwd={s3cret;word}"
        env = {**self.env, "TEST_DATABASE": connection}
        self.write("service.py", "import os" + SERVICE.replace(
            '"keys": " ".join(given)', '"$error": os.environ["TEST_DATABASE"]'))
        shown = [self.run_on(FIXTURE, status=1, env=env),
                 self.cobeq(*self.arguments(FIXTURE)[:-1], connection, status=2, env=env)]
        self.write("service.py", "import os" + SERVICE.replace(
            '" ".join(given)',
            'print(name := os.environ["TEST_DATABASE"], file=sys.stderr) or name'))
        shown.append(self.run_on(FIXTURE, status=1, env=env))
        env["TEST_DATABASE"] = connection.replace("=postgres", "=missing_one")
        shown.append(self.run_on(FIXTURE, status=2, env=env))
        self.assertIn("does not exist", shown[-1].stderr)
        text = "".join(one.stdout + one.stderr for one in shown) + str(self.results())
        for secret in ("s3cret", "missing_one", self.env["PGHOST"]):
            self.assertNotIn(secret, text)


class ExportedTest(CobeqTest):
    def test_an_adapter_does_the_same_job_for_the_transfer_service(self):
        env = self.enterContext(scratch_postgres())
        shutil.copytree(ROOT / "examples/transfer", self.folder, dirs_exist_ok=True)
        psql(env, (self.folder / "schema.sql").read_text())
        self.cobeq("generate", "--out", "out")
        self.cobeq("export", "out", "--to", "pytest", "-o", ".")
        with unittest.mock.patch.dict(os.environ, env, clear=True):
            self.assertEqual(set(pytest(self.folder, "-m", "ordinary").values()), {None})
            service = self.folder / "transfer_service.py"
            service.write_text(service.read_text().replace('%(fee)s, ', "0, "))
            failures = filter(None, pytest(self.folder, "-m", "ordinary").values())
        self.assertRegex(next(failures), r"\$tables.XFR_LOG\[\d+\].FEE: expected")
