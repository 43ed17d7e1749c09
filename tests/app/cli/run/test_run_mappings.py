"""A service with its own dates, booleans, enums and absent keys, connected by configuration."""
import json
import shutil
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from support import CobeqTest, python

SOURCE = "".join(f"       {line}\n" for line in """\
IDENTIFICATION DIVISION.
PROGRAM-ID. RENEW.
DATA DIVISION.
LINKAGE SECTION.
01 LK-AREA.
   05 EFF-CCYY PIC 9(4).
   05 EFF-MM PIC 99.
   05 EFF-DD PIC 99.
   05 SMOKER PIC X.
   05 PAY-PLAN PIC X.
   05 RESULTS.
      10 END-CCYY PIC 9(4).
      10 END-MM PIC 99.
      10 END-DD PIC 99.
      10 RETURN-CD PIC 99.
      10 REVIEW PIC X.
      10 FEE PIC 99.
PROCEDURE DIVISION USING LK-AREA.
    INITIALIZE RESULTS
    MOVE 'N' TO REVIEW
    IF EFF-MM < 1 OR EFF-MM > 12
       MOVE 13 TO RETURN-CD
       GOBACK
    END-IF
    MOVE EFF-CCYY TO END-CCYY
    MOVE 12 TO END-MM
    MOVE EFF-DD TO END-DD
    IF SMOKER = 'Y' MOVE 'Y' TO REVIEW END-IF
    IF PAY-PLAN = 'Q' MOVE 12 TO FEE END-IF
    GOBACK.""".splitlines())
CONFIGURATION = """
[[decision]]
name = "Renew"
source = "RENEW.cbl"
request = {effectiveDate = "term.start"}
response = {endDate = "term.end"}
[decision.aliases]
SMOKER = "smoker"
PAY-PLAN = "plan"
RETURN-CD = "status"
REVIEW = "review"
FEE = "fee"
[[decision.normalise]]
kind = "iso-date"
key = "effectiveDate"
parts = {EFF-CCYY = "YYYY", EFF-MM = "MM", EFF-DD = "DD"}
[[decision.normalise]]
kind = "iso-date"
key = "endDate"
parts = {END-CCYY = "YYYY", END-MM = "MM", END-DD = "DD"}
[[decision.normalise]]
kind = "boolean"
fields = ["smoker"]
other = false
[[decision.normalise]]
kind = "boolean"
fields = ["review"]
[[decision.normalise]]
kind = "enum"
fields = ["plan"]
values = {Q = "QUARTERLY"}
other = "IN_FULL"
[[decision.normalise]]
kind = "enum"
fields = ["status"]
values = {0 = "RENEWED", 13 = "BAD_DATE"}
[[decision.normalise]]
kind = "default"
fields = ["endDate", "fee"]
"""
SERVICE = """
import json, sys
def renew(start, smoker, plan):
    year, month, day = start.split("-")
    if not 1 <= int(month) <= 12:
        return {"status": "BAD_DATE", "review": False, "endDate": None}
    fee = {"QUARTERLY": {"fee": 12}, "IN_FULL": {}}[plan]
    return {"status": "RENEWED", "review": smoker, "endDate": f"{year}-12-{day}", **fee}
if __name__ == "__main__":
    for line in sys.stdin:
        one = json.loads(line)
        print(json.dumps(renew(one["effectiveDate"], one["smoker"], one["plan"])), flush=True)
"""
DAY = "EFF-CCYY,EFF-MM,EFF-DD,smoker,plan\n2024,2,29,Y,Q\n2024,13,1,N,F\n"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service = {"__name__": "service"}
        exec(SERVICE, service)
        one = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = service["renew"](one["term"]["start"], one["smoker"], one["plan"])
        body = json.dumps({"term": {"end": answer.pop("endDate")}, **answer}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class MappingsTest(CobeqTest):
    generated = None

    def setUp(self):
        super().setUp()
        if MappingsTest.generated is None:
            self.write("RENEW.cbl", SOURCE)
            self.write("cobeq.toml", CONFIGURATION)
            self.cobeq("generate", "--out", "out")
            scratch = tempfile.TemporaryDirectory()
            self.addClassCleanup(scratch.cleanup)
            MappingsTest.generated = Path(scratch.name)
            shutil.copytree(self.folder, self.generated, dirs_exist_ok=True)
        shutil.copytree(self.generated, self.folder, dirs_exist_ok=True)
        self.write("day.csv", DAY)

    def command(self, old="", new=""):
        self.assertIn(old, SERVICE)
        return "--command", python(self.write("service.py", SERVICE.replace(old, new)))

    def test_a_right_service_passes_and_the_report_lists_each_mapping(self):
        self.assertIn("is not listed in its mapping: effectiveDate",
                      self.cobeq("run", "out", *self.command()).stdout)
        self.cobeq("report", "out", "-o", "report.md")
        report = (self.folder / "report.md").read_text()
        for words in ("YYYY, MM, DD as one date, YYYY-MM-DD, under effectiveDate",
                      '`review`: the service has true for "Y", false for "N"',
                      "for any other value, so it cannot tell some values of this input apart",
                      "`fee`: zero or blank is left out", "a value is no date"):
            self.assertIn(words, report)

    def test_each_mistake_fails_and_is_told_in_the_services_own_values(self):
        for old, new, words in (
            ("-12-", "-11-", "a service must answer endDate = "),
            ('"review": smoker', '"review": "Y" if smoker else False', "must answer review = true"),
            ('"BAD_DATE"', "13", 'status: expected 13, got {"unmapped": 13}'),
            ('{"fee": 12}', "{}", "fee: expected 12, got 0"),
            ("<= 12", "<= 13", "outside its mapping, the service got effectiveDate = "),
        ):
            with self.subTest(new):
                self.assertIn(words,
                              self.cobeq("run", "out", *self.command(old, new), status=1).stdout)

    def test_over_http_a_date_has_a_path(self):
        server = HTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        url = f"http://127.0.0.1:{server.server_port}"
        self.assertEqual(self.summary("run", "out", "--url", url)["failed"], 0)
        self.assertEqual(self.summary("replay", "out", "--inputs", "day.csv", "--url", url)["same"],
                         2)

    def test_results_in_csv_have_the_services_values(self):
        fixtures = self.read_json("out/fixtures/Renew.fixtures.json")["fixtures"]
        rows = ["id,givenHash,endDate,status,review,fee"]
        for one in fixtures:
            given = one["given"]
            cells = ",BAD_DATE,FALSE,"
            if 1 <= given["EFF-MM"] <= 12:
                cells = (f"{given['EFF-CCYY']:04}-12-{given['EFF-DD']:02},RENEWED,"
                         f"{given['smoker'] == 'Y'},{12 if given['plan'] == 'Q' else ''}")
            rows.append(f"{one['id']},{one['givenHash']},{cells}")
        self.write("results.csv", "\n".join(rows))
        self.cobeq("run", "out", "--results", "results.csv")
        self.write("results.csv", "\n".join(rows).replace("True", "Y"))
        self.cobeq("run", "out", "--results", "results.csv", status=1)

    def test_replay_maps_what_the_new_system_gets_and_answers(self):
        def counts(*target, status=0):
            summary = self.summary("replay", "out", "--inputs", "day.csv", *target, status=status)
            return summary["same"], summary["different"]

        self.assertEqual(counts(*self.command()), (2, 0))
        self.assertEqual(counts(*self.command("-12-", "-11-"), status=1), (1, 1))
        for name, text in (
            ("new.csv",
             "endDate,status,review,fee\n2024-12-29,RENEWED,true,12\n,BAD_DATE,false,\n"),
            ("new.jsonl", '{"endDate": "2024-12-29", "status": "RENEWED", "review": true, '
                          '"fee": 12}\n{"status": "BAD_DATE", "review": false}\n'),
        ):
            self.assertEqual(counts("--results", self.write(name, text)), (2, 0))
            wrong = self.write(name, text.replace("12-29", "12-28"))
            self.assertEqual(counts("--results", wrong, status=1), (1, 1))

    def test_the_cobol_is_held_to_its_own_values(self):
        self.cobeq("confirm", "out")
        self.cobeq("run", "out", "--cobol", "RENEW.cbl")
        self.cobeq("replay", "out", "--inputs", "day.csv", "--cobol", "RENEW.cbl")

    def test_a_changed_mapping_needs_the_suite_generated_again(self):
        self.write("cobeq.toml", CONFIGURATION.replace("RENEWED", "DONE"))
        self.assertIn("cobeq generate", self.cobeq("run", "out", *self.command(), status=2).stderr)
        self.cobeq("generate", "--out", "out")
        self.cobeq("run", "out", *self.command("RENEWED", "DONE"))
