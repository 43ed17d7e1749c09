"""`cobeq confirm` with PostgreSQL as the witness of SQL. The answers are worked out by hand."""
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

from confirm.test_confirm import EVIDENCE, ConfirmCase, fixture
from confirm.test_confirm_effects import source
from support import COBEQ, ROOT

DATA = """EXEC SQL INCLUDE SQLCA END-EXEC.
EXEC SQL DECLARE STOCK TABLE (ITEM INTEGER NOT NULL,
    PRICE DECIMAL(5,2), SEEN DATE) END-EXEC.
01  FOUND PIC S9(9) COMP.
01  TOTAL PIC 9(4).
LINKAGE SECTION.
01  AREA-1.
    05  KIND PIC 9.
    05  WANTED PIC S9(3) COMP-3."""


def stock(procedure, cursor=""):
    return source(procedure + "\nGOBACK.", data=f"{cursor}\n{DATA}", using="USING AREA-1")


def rows(*pairs, seen=None):
    return {"STOCK": [{"ITEM": item, "PRICE": price, "SEEN": seen} for item, price in pairs]}


def change(before, after, expect=(), **given):
    return fixture({"$tables": before, **given}, {"$tables": after, **dict(expect)})


class PostgresCase(ConfirmCase):
    def notes(self, env=None, status=0):
        self.output = self.cobeq("confirm", "out", env=env, status=status).stdout
        return "\n".join(self.read_json(EVIDENCE)["notes"])

    def prepare(self, text, *fixtures):
        self.write("SAMPLE.cbl", text)
        self.suite(*fixtures, keepsState=True)

    def assert_confirms(self, text, *fixtures):
        self.prepare(text, *fixtures)
        self.assertIn(f"for {len(fixtures)} of the {len(fixtures)} fixture", self.notes())

    def own_postgres(self, initdb="", options=""):
        """The environment for programs that do something first, or start with other options."""
        found = {one["name"]: one["found"] for one in self.summary("doctor")["checks"]}
        real = found["PostgreSQL"].removeprefix("its programs are in ")
        self.folder.chmod(0o755)
        self.write("bin/initdb", f'#!/bin/sh\n{initdb}\nexec {real}/initdb "$@"\n').chmod(0o755)
        self.write("bin/postgres", f'#!/bin/sh\nexec {real}/postgres "$@" {options}\n').chmod(0o755)
        return {**os.environ, "COBEQ_POSTGRES": str(self.folder / "bin")}


class AgreementTest(PostgresCase):
    def test_it_confirms_nine_in_ten_of_a_generated_suite(self):
        self.cobeq("generate", ROOT / "tests/cases/transfer/XFRFND01.cbl", "--effort", "0",
                   "--out", "out")
        output = self.cobeq("confirm", "out").stdout
        agreed, run = map(int, re.search(r"PostgreSQL .* for (\d+) of the (\d+)", output).groups())
        self.assertGreater(run, 10)
        self.assertGreaterEqual(agreed, 0.9 * run)
        self.assertRegex(output, r"answered by the model's tables: (CICS [^,]*(, |\.\n))+ ")

    def test_commits_rollbacks_abends_and_deadlocks_decide_what_stays(self):
        text = stock("""EXEC SQL UPDATE STOCK SET PRICE = PRICE * 1.119 END-EXEC
EXEC SQL COMMIT END-EXEC
EXEC SQL DELETE FROM STOCK WHERE ITEM = 1 END-EXEC
EXEC SQL INSERT INTO STOCK VALUES (2, NULL, NULL) END-EXEC
IF KIND = 1 EXEC SQL ROLLBACK END-EXEC END-IF
IF KIND = 2 MOVE 7 TO FOUND CALL 'CEE3ABD' USING FOUND.""")
        before, committed = rows((1, "1.00")), rows((1, "1.11"))
        abend = {"$abend": "U0007", "$calls": [{"call": "CALL CEE3ABD", "arg1": 7}]}

        def failing(code, after):
            return change(before, after, **{"$replies": {"SQL INSERT STOCK": [{"status": code}]}})

        self.assert_confirms(
            text, change(before, rows((2, None))), change(before, committed, KIND=1),
            change(before, committed, abend, KIND=2), failing(-911, committed),
            failing(-904, rows()))

    def test_earlier_calls_have_their_own_clocks_and_leave_their_rows(self):
        text = stock("EXEC SQL INSERT INTO STOCK\n"
                     "VALUES (:WANTED, NULL, CURRENT DATE + 1 MONTH) END-EXEC")
        after = rows((1, None), (2, None), seen="2024-02-29")
        after["STOCK"] += rows((3, None), seen="2023-02-28")["STOCK"]
        self.assert_confirms(text, change(
            rows((1, None), seen="2024-02-29"), after, WANTED=2,
            **{"$clock": "2024-01-31", "$before": [{"WANTED": 3, "$clock": "2023-01-31"}]}))

    def test_a_held_cursor_changes_its_own_row_whatever_the_order_of_ties(self):
        text = stock("""EXEC SQL OPEN PRICES END-EXEC
PERFORM UNTIL SQLCODE NOT = 0
    EXEC SQL FETCH PRICES INTO :FOUND END-EXEC
    IF SQLCODE = 0 AND FOUND > 1
        EXEC SQL UPDATE STOCK SET PRICE = :FOUND
            WHERE CURRENT OF PRICES END-EXEC
        EXEC SQL UPDATE STOCK SET PRICE = PRICE + 1
            WHERE CURRENT OF PRICES END-EXEC
        EXEC SQL COMMIT END-EXEC
    END-IF
END-PERFORM""", """EXEC SQL DECLARE PRICES CURSOR WITH HOLD FOR SELECT ITEM
    FROM STOCK ORDER BY SEEN FOR UPDATE OF PRICE END-EXEC.""")
        self.assert_confirms(text, change(rows((3, None), (1, None), (2, None)),
                                          rows((1, None), (2, "3.00"), (3, "4.00"))))

    def test_an_identity_is_the_one_that_the_reply_gives(self):
        text = stock("""EXEC SQL INSERT INTO STOCK VALUES (DEFAULT, 5, NULL) END-EXEC
EXEC SQL SET :FOUND = IDENTITY_VAL_LOCAL() END-EXEC
EXEC SQL UPDATE STOCK SET PRICE = 6 WHERE ITEM = :FOUND END-EXEC""")
        self.assert_confirms(text, change(
            rows((1, None)), rows((1, None), (42, "6.00")),
            **{"$replies": {"SQL SET": [{"IDENTITY_VAL_LOCAL()": 42}]}}))

    def test_a_deadlock_in_dynamic_sql_undoes_the_static_sql_too(self):
        text = stock("EXEC SQL DELETE FROM STOCK END-EXEC\nEXEC SQL EXECUTE S1 END-EXEC")
        self.assert_confirms(text, change(
            rows((1, None)), rows((1, None)), {"$calls": [{"call": "SQL EXECUTE S1"}]},
            **{"$replies": {"SQL EXECUTE S1": [{"status": -911}]}}))


class DisagreementTest(PostgresCase):
    """This PostgreSQL takes `= NULL` for IS NULL, as neither Db2 nor the model does."""

    TEXT = stock("""IF KIND = 1
    EXEC SQL SELECT COUNT(*) INTO :FOUND FROM STOCK
        WHERE PRICE = NULL AND ITEM > :WANTED END-EXEC
    MOVE FOUND TO TOTAL DISPLAY TOTAL
ELSE
    EXEC SQL UPDATE STOCK SET ITEM =
        CASE WHEN PRICE = NULL THEN 8 ELSE 9 END END-EXEC
END-IF""")

    def test_another_answer_or_another_row_fails_the_fixture(self):
        priced, free = rows((1, "2.00")), rows((1, None))
        self.prepare(self.TEXT, change(priced, priced, {"$display": ["0000"]}, KIND=1),
                     change(free, free, {"$display": ["0000"]}, KIND=1),
                     change(free, rows((9, None))))
        env = self.own_postgres(options="-c transform_null_equals=on")
        self.assertIn("for 1 of the 3 fixtures", self.notes(env, status=1))
        results = self.read_json(EVIDENCE)["results"]
        self.assert_statuses(results, "passed", "failed", "failed")
        self.assertRegex(results[1]["cause"], r"SQL SELECT STOCK .*ITEM > \?` with \(0\)\) "
                         r"PostgreSQL answers SQLCODE 0 with \(1\), and the model .* \(0\)")
        self.assertIn("PostgreSQL has (8, NULL, NULL) in STOCK, where the model has (9, NULL",
                      results[2]["cause"])

    def test_another_version_has_its_own_sql_checked(self):
        self.prepare(stock("EXEC SQL UPDATE STOCK SET ITEM = 9 END-EXEC"),
                     change(rows((1, None)), rows((9, None))))
        self.write("new/SAMPLE.cbl", self.TEXT)
        self.cobeq("run", "out", "--cobol", "new")
        env = self.own_postgres(options="-c transform_null_equals=on")
        self.assertIn("PostgreSQL has (8,",
                      self.cobeq("run", "out", "--cobol", "new", env=env, status=1).stdout)


class ServerTest(PostgresCase):
    TEXT = stock("EXEC SQL DELETE FROM STOCK WHERE ITEM = :WANTED END-EXEC")

    def setUp(self):
        super().setUp()
        self.prepare(self.TEXT, change(rows((1, None)), rows(), WANTED=1))

    def test_what_it_cannot_be_asked_is_counted_by_reason(self):
        self.prepare(self.TEXT, change(rows((1, None)), rows(), WANTED=1),
                     change(rows((1, None)), rows((1, None)), WANTED={"hex": "4040"}))
        notes = self.notes()
        self.assertIn("for 1 of the 2 fixtures", notes)
        self.assertIn("alone answered 1 fixture, since a host variable holds no valid", notes)

    def test_an_error_in_an_arm_that_a_plan_drops_is_open_for_a_cursor_too(self):
        text = stock("EXEC SQL OPEN DUE END-EXEC\nIF SQLCODE = -180 DISPLAY 'NO DATE' END-IF",
                     """01  DUE-ON PIC X(10) VALUE 'SOON'.
EXEC SQL DECLARE DUE CURSOR FOR SELECT ITEM FROM STOCK
    WHERE 1 = CASE 2 WHEN 2 THEN ABS(ITEM) ELSE
    CASE WHEN SEEN = :DUE-ON THEN 1 ELSE 0 END END END-EXEC.""")
        self.prepare(text, fixture({"$tables": rows((1, None))}, {"$display": ["NO DATE"]}))
        self.assertIn("alone answered 1 fixture, since whether an expression fails", self.notes())

    def test_without_postgresql_the_evidence_says_so(self):
        notes = self.notes({**os.environ, "COBEQ_POSTGRES": "none"})
        self.assertIn("model's tables alone, since PostgreSQL was not found: SQL DELETE", notes)
        notes = self.notes(self.own_postgres(initdb="echo disk full >&2; exit 1"))
        self.assertIn("alone, since PostgreSQL did not start: disk full", notes)

    def test_no_variable_of_libpq_and_no_long_path_is_in_the_way(self):
        scratch = self.folder / ("a, b" * 30)
        scratch.mkdir()
        self.folder.chmod(0o755)
        env = {**os.environ, "TMPDIR": str(scratch), "PGHOST": str(self.folder), "PGUSER": "other",
               "PGHOSTADDR": "no address", "PGPORT": "1", "PGDATESTYLE": "German"}
        self.assertIn("for 1 of the 1 fixture", self.notes(env))
        self.assertEqual(list(scratch.iterdir()), [])

    def test_fuzzing_starts_one_server(self):
        self.write("starts", "").chmod(0o666)
        env = self.own_postgres(initdb=f"id -u >>'{self.folder}/starts'")
        self.cobeq("generate", "SAMPLE.cbl", "--effort", "0", "--out", "made")
        summary = self.summary("fuzz", "made", "--cobol", "SAMPLE.cbl", "--runs", 1500, env=env)
        self.assertEqual(summary["different"], 0)
        [user] = (self.folder / "starts").read_text().split()
        self.assertNotEqual(user, "0")

    def test_the_server_and_its_data_go_when_cobeq_is_killed(self):
        def wait_for(condition):
            deadline = time.monotonic() + 60
            while not (found := condition()):
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.02)
            return found

        self.folder.chmod(0o755)
        # A compiler that waits keeps cobeq alive.
        self.write("bin/cobc", '#!/bin/sh\ncase "$*" in *--version | *--list-reserved) ;;\n'
                   f'*) sleep 200 ;; esac\nexec {shutil.which("cobc")} "$@"\n').chmod(0o755)
        env = {**os.environ, "TMPDIR": str(self.folder),
               "PATH": f"{self.folder}/bin:{os.environ['PATH']}"}
        for ending in (signal.SIGINT, signal.SIGKILL):
            with self.subTest(ending), subprocess.Popen(
                    [COBEQ, "confirm", "out"], cwd=self.folder, env=env, stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL) as running:
                self.addCleanup(running.kill)
                [socket] = wait_for(lambda: [
                    path for folder in self.folder.glob("cobeq-*")
                    if os.path.exists(path := folder / "data/.s.PGSQL.5432")])
                server = (socket.parent / "postmaster.pid").read_text().split()[0]
                running.send_signal(ending)
                wait_for(lambda: not socket.parent.exists())
                self.assertFalse(Path("/proc", server, "cwd").exists())
