"""What the sign-off view is told of classes of fixture, and of the rows of a table."""
import json
import subprocess
import urllib.request

from classed_suite import ROWS, ClassedSuiteTest
from fee_suite import RIGHT
from support import COBEQ


class ReviewClassesTest(ClassedSuiteTest):
    def test_classes_are_counted_and_the_rows_of_a_table_are_one_group(self):
        self.add_rows(wrong=[ROWS])
        self.cobeq("run", "out", "--command", RIGHT, status=1)
        server = subprocess.Popen([COBEQ, "review", "out"], cwd=self.folder, text=True,
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.addCleanup(server.communicate)
        self.addCleanup(server.kill)
        address = server.stdout.readline().strip()
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def call(name, **request):
            with opener.open(f"{address}api/{name}", json.dumps(request).encode(), 60) as answer:
                return json.load(answer)

        self.assertEqual([(one["name"], one["passed"], one["failed"])
                          for one in call("decision")["classes"]],
                         [("ordinary", ROWS + 2, 1), ("extreme", 0, 1), ("invalid", 0, 1),
                          ("failure", 0, 0)])
        self.assertEqual([one["class"] for one in call("rule", rule="R5")["fixtures"]],
                         ["extreme: the <fee> overflows", ""])
        rule = call("rule", rule="R4")
        [rows] = rule["tables"]
        self.assertEqual([one["id"] for one in rule["fixtures"]], ["R4-in", "R4-out"])
        self.assertEqual((rows["count"], rows["failed"], len(rows["fixtures"])), (ROWS, 1, 10))
        self.assertEqual(rows["fixtures"][0]["id"], f"row-{ROWS}")
