"""`cobeq review`: its page in headless Chromium, and the requests that it refuses."""
import csv
import http.client
import io
import json
import os
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from support import COBEQ, EXAMPLE, CobeqTest

SUITE = "fixtures/MonthlyMaintenanceFee.fixtures.json"
LEDGER = "ledger/MonthlyMaintenanceFee.ledger"


class ReviewTest(CobeqTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(EXAMPLE, self.folder, dirs_exist_ok=True)
        self.write("DDAFEE01.cbl", (EXAMPLE / "DDAFEE01.cbl").read_text().replace(
            "OR > 64\n", "OR > 64\n               DISPLAY '<script>'\n"))
        self.cobeq("generate", "--jobs", "1")
        self.server = subprocess.Popen([COBEQ, "review", ".", "--jobs", "1"], cwd=self.folder,
                                       stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.addCleanup(self.server.communicate)
        self.addCleanup(self.server.kill)
        self.address = urlsplit(self.server.stdout.readline().strip())

    def ask(self, path, body=None, **headers):
        connection = http.client.HTTPConnection(self.address.netloc, timeout=120)
        self.addCleanup(connection.close)
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()

    def call(self, name, request, **headers):
        status, text = self.ask(f"{self.address.path}api/{name}", json.dumps(request), **headers)
        return status, json.loads(text)

    def approval(self):
        return {"kind": "approve", "rules": ["R1"], "reviewer": "Auditor", "reason": "read",
                "stamp": self.call("decision", {})[1]["stamp"]}

    def test_a_rule_is_amended_and_another_excluded_through_the_page(self):
        browser = os.environ.get("CHROMIUM") or shutil.which("chromium")
        self.assertTrue(browser, "there is no chromium; run scripts/setup --tests")
        done = subprocess.run(
            ["node", Path(__file__).with_name("review_in_browser.js"), self.address.geturl(),
             browser], capture_output=True, text=True, timeout=600)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.server.terminate()
        self.assertIn("Decisions recorded: 2", self.server.stdout.read())
        self.assertEqual(self.server.wait(), 0)

        suite = self.read_json(SUITE)
        self.assertEqual({(one["rule"], one["expect"]["fee"]) for one in suite["superseded"]},
                         {("R6", "30.00")})
        self.assertEqual({one["expect"]["fee"] for one in suite["fixtures"] if one["rule"] == "R6"},
                         {"0.00"})
        self.assertNotIn("R3", [one["rule"] for one in suite["fixtures"]])
        self.cobeq("verify", ".")
        rows = csv.DictReader(io.StringIO(self.cobeq("report", ".", "--format", "csv").stdout))
        self.assertIn(("R3", "excluded", "Head of Deposits", "'=1+1"),
                      [tuple(map(row.get, ("rule", "verdict", "reviewer", "reason")))
                       for row in rows])

    def test_only_its_own_page_is_served(self):
        root, port = self.address.path, self.address.port
        self.assertEqual(self.address.hostname, "127.0.0.1")
        self.assertEqual(self.ask(root)[0], 200)
        self.assertEqual(self.ask(root, Host=f"localhost:{port}")[0], 200)
        for path in ("/", "/report.html", root[:-2] + "/", f"/{'0' * 32}/report.html"):
            self.assertEqual(self.ask(path)[0], 403, path)
        approval = self.approval()
        self.assertEqual(self.ask("/api/record", json.dumps(approval))[0], 403)
        for headers in ({"Host": f"bank.example:{port}"}, {"Origin": "http://bank.example"},
                        {"Origin": "null"}, {"Origin": f"http://127.0.0.1:{port + 1}"}):
            self.assertEqual(self.call("record", approval, **headers)[0], 403, headers)
        self.assertFalse((self.folder / LEDGER).exists())
        self.assertEqual(self.call("record", approval, Origin=f"http://127.0.0.1:{port}")[0], 200)
        self.assertIn("cannot listen", self.cobeq("review", ".", "--port", port, status=2).stderr)

    def test_what_cannot_be_recorded_is_refused_with_its_cause(self):
        approval = self.approval()
        for change, cause in (({"reason": ""}, "“Reason” is"), ({"rules": ["R99"]}, "R99"),
                              ({"rules": "R1"}, "wrong type"), ({"decision": 1}, "no such"),
                              ({"decision": -1}, "no count"), ({"kind": "bless"}, "no such kind")):
            status, answer = self.call("record", {**approval, **change})
            self.assertEqual(status, 400)
            self.assertIn(cause, answer["error"])
            self.assertNotIn("--", answer["error"])
        self.assertEqual(self.ask(f"{self.address.path}api/record", "{")[0], 400)
        self.cobeq("run", ".", "--command", f"'{COBEQ}' eval DDAFEE01.cbl")
        self.assertIn("changed after this page showed them",
                      self.call("record", approval)[1]["error"])
        self.assertFalse((self.folder / LEDGER).exists())
