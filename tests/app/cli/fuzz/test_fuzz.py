"""`cobeq fuzz`: its targets, its inputs, and what it finds that no fixture can."""
import json
import shutil
import threading
from datetime import datetime
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from deciding import WHO
from generated import PROGRAMS
from quoting import PROGRAM, QuotingTest, fee_of
from small_programs import SmallProgramTest
from support import CobeqTest


def outcome(summary):
    return summary["runs"], summary["different"], summary["causes"]


def day_of(given):
    return datetime.strptime(str(given["START-DATE"]), "%Y%m%d")


class RightHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        given = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        postage = {"A": 1, "B": 2}.get(given["PLAN-CD"], 3)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"FEE": str(fee_of(given)), "POSTAGE": postage}).encode())

    def log_message(self, *_):
        pass


class TargetTest(QuotingTest):
    def test_a_right_command_passes_and_is_asked_nothing_more(self):
        self.assertEqual(outcome(self.fuzz(self.service())), (500, 0, []))
        self.assertEqual(len(self.requests()), 500)

    def test_a_right_url_passes(self):
        server = ThreadingHTTPServer(("127.0.0.1", 0), RightHandler)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        url = f"http://127.0.0.1:{server.server_port}"
        self.assertEqual(outcome(self.summary("fuzz", ".", "--url", url, "--runs", 100)),
                         (100, 0, []))

    def test_the_same_cobol_passes_and_another_postage_is_found(self):
        fuzz = ("fuzz", ".", "--cobol", "new/P.cbl", "--runs", 100, "--cause-requests", 300)
        self.write("new/P.cbl", PROGRAM)
        self.assertEqual(outcome(self.summary(*fuzz)), (100, 0, []))
        self.write("new/P.cbl", PROGRAM.replace("MOVE 2 TO", "MOVE 4 TO"))
        [cause] = self.summary(*fuzz, status=1)["causes"]
        self.assertEqual((cause["given"]["PLAN-CD"], cause["outputs"], cause["largest"]),
                         ("B", ["POSTAGE"], "2.00"))

    def test_it_needs_one_live_target(self):
        self.assertIn("one live target", self.cobeq("fuzz", ".", status=2).stderr)
        self.assertIn("did not start", self.cobeq("fuzz", ".", "--command", "true",
                                                  status=2).stderr)

    def test_a_target_that_dies_hangs_or_floods_costs_one_input(self):
        for action, fault in (("sys.exit(3)", "exited with status 3"),
                              ("time.sleep(600)", "no answer within"),
                              ("while True: sys.stdout.write('x' * 65536)", "")):
            with self.subTest(action):
                service = self.service("if len(open('requests.jsonl').readlines()) == 20:",
                                       f"    {action}")
                summary = self.fuzz(service, "--no-causes", "--timeout", 2, runs=60, status=1)
                self.assertEqual((summary["runs"], summary["different"]), (60, 1))
                [cause] = summary["causes"]
                self.assertIn(fault, cause["fault"])
                self.assertEqual(cause["given"], self.requests()[19])

    def test_a_target_that_hangs_from_some_request_on_is_soon_given_up(self):
        service = self.service("if len(open('requests.jsonl').readlines()) > 200: time.sleep(600)")
        summary = self.fuzz(service, "--no-causes", "--timeout", 1, status=1)
        self.assertEqual(summary["runs"] - summary["different"], 200)
        self.assertLessEqual(summary["different"], 8)


class FindingTest(QuotingTest):
    def only_cause(self, service, *options, runs=2000):
        summary = self.fuzz(service, *options, runs=runs, status=1)
        self.assertEqual(len(summary["causes"]), 1, summary["causes"])
        [cause] = summary["causes"]
        self.assertEqual(cause["count"], summary["different"])
        self.assertEqual(cause["outputs"], ["FEE"])
        self.assertEqual(Decimal(cause["expect"]["FEE"]), fee_of(cause["given"]))
        return cause

    def test_a_cap(self):
        cause = self.only_cause(self.service("fee = min(fee, 600)"))
        self.assertGreater(fee_of(cause["given"]), 600)
        self.assertEqual(cause["differences"][0]["actual"], "600")
        self.assertRegex(" and ".join(cause["when"]), r"(FEE|AMOUNT).* is [\d.]+ or more")

    def test_failures_beyond_the_sample_are_shared_among_the_causes_that_look_alike(self):
        service = self.service("fee += 100 if state in ('OH', 'KY') or start < 20150101 else 0")
        summary = self.fuzz(service, "--no-causes", runs=12000, status=1)
        early = sum(one["START-DATE"] < 20150101 for one in self.requests())
        [cause] = [one for one in summary["causes"] if one["rules"] == [self.rule("ADD 7 TO FEE")]]
        self.assertEqual(sum(one["count"] for one in summary["causes"]), summary["different"])
        self.assertAlmostEqual(cause["count"] / early, 1, delta=0.1)

    def test_a_needle_is_found_through_its_literals(self):
        service = self.service('fee += state == "WV" and amount == Decimal("2345.67")')
        self.fuzz(service, runs=2000)
        cause = self.only_cause(service, "--literals", "service.py")
        self.assertEqual((cause["given"]["STATE-CD"], cause["given"]["AMOUNT"]), ("WV", "2345.67"))
        self.assertRegex(" and ".join(sorted(cause["when"])),
                         "^AMOUNT is 2345.67 and STATE-CD is .WV.$")

    def test_a_weekday(self):
        cause = self.only_cause(self.service(
            'fee += datetime.datetime.strptime(str(start), "%Y%m%d").weekday() == 6'))
        self.assertEqual(day_of(cause["given"]).weekday(), 6)
        self.assertEqual(cause["when"], ["the weekday of START-DATE is Sunday"])
        self.assertEqual(cause["largest"], "1.00")

    def test_a_cache_whose_key_lacks_a_field(self):
        service = self.service("fee = seen.setdefault((amount, start, plan), fee)")
        cause = self.only_cause(service)
        given, after = cause["given"], cause["after"]
        self.assertEqual([key for key in given if given[key] != after[key]], ["STATE-CD"])
        self.assertEqual(Decimal(cause["differences"][0]["actual"]), fee_of(after))


class InputTest(QuotingTest):
    def inputs(self, *options):
        self.fuzz(self.service(), *options)
        return self.requests()

    def test_the_seed_decides_them(self):
        first = self.inputs("--seed", 7)
        self.assertEqual(self.inputs("--seed", 7), first)
        self.assertLess(sum(one in first for one in self.inputs("--seed", 8)), len(first) / 2)

    def test_they_are_ordinary_fresh_and_spread_over_pairs_of_rules(self):
        inputs = self.inputs()
        known = [fixture["given"] for fixture in self.fixtures()]
        self.assertGreater(len({json.dumps(one) for one in inputs if one not in known}), 450)
        for one in inputs:
            self.assertRegex(one["AMOUNT"], r"^\d{1,5}\.\d\d$")
        self.assertEqual(len({day_of(one).weekday() for one in inputs}), 7)
        ways = {(one["STATE-CD"] in ("OH", "KY"), one["START-DATE"] < 20150101,
                 {"A": 1, "B": 2}.get(one["PLAN-CD"])) for one in inputs}
        self.assertEqual(len(ways), 2 * 2 * 3)

    def test_they_and_the_experiments_keep_to_assumptions(self):
        self.configure('assume = ["AMOUNT <= 900", "STATE-CD NOT = \'KY\'"]')
        self.fuzz(self.service("fee += amount > 500"), "--literals", "service.py", status=1)
        self.assertGreater(len(self.requests()), 500)
        self.assertEqual([one for one in self.requests()
                          if Decimal(one["AMOUNT"]) > 900 or one["STATE-CD"] == "KY"], [])

    def test_an_amendment_gives_the_expected_answer(self):
        self.cobeq("amend", ".", self.rule("MOVE 2 TO POSTAGE"), "--then", "MOVE 9 TO POSTAGE",
                   *WHO)
        self.fuzz(self.service("postage = 9 if plan == 'B' else postage"))
        [cause] = self.fuzz(self.service(), status=1)["causes"]
        self.assertEqual(cause["differences"],
                         [{"key": "POSTAGE", "expected": "9.00", "actual": 2}])

    def test_none_fires_an_excluded_rule(self):
        self.cobeq("exclude", ".", self.rule("MOVE 2 TO POSTAGE"), *WHO)
        plans = {one["PLAN-CD"] for one in self.inputs()}
        self.assertIn("A", plans)
        self.assertNotIn("B", plans)

    def test_a_tolerance_holds_and_no_more(self):
        self.configure('normalise = [{kind = "tolerance", fields = ["FEE"], within = 0.01, '
                       'reason = "cents"}]')
        self.fuzz(self.service("fee += Decimal('0.01')"))
        self.fuzz(self.service("fee += Decimal('0.02')"), "--no-causes", status=1)


class ClassTest(SmallProgramTest):
    def test_an_overflow_is_sent_only_when_its_class_is_named_and_not_excluded(self):
        self.generate(("QTY PIC 9(4)", "COST PIC 9(4)"), ("COMPUTE COST = QTY * 2",))
        fuzz = ("fuzz", "out", "--command", self.target('{"COST": g["QTY"] * 2}'), "--runs", 300)
        self.cobeq(*fuzz)
        for cause in self.summary(*fuzz, "--class", "extreme", status=1)["causes"]:
            self.assertEqual(cause["class"], "extreme")
            self.assertGreaterEqual(cause["given"]["QTY"], 5000)
        self.cobeq("exclude", "out", "--class", "extreme", *WHO)
        self.assertIn("has excluded the class extreme",
                      self.cobeq(*fuzz, "--class", "extreme", status=2).stderr)
        self.cobeq(*fuzz)
        [decision] = self.summary("report", "out")["decisions"]
        self.assertEqual(decision["causes"], [])


class BatchTest(CobeqTest):
    def test_a_program_with_files_is_held_to_another_version(self):
        shutil.copy(PROGRAMS / "TOTALS.cbl", self.folder)
        self.cobeq("generate", "TOTALS.cbl", "--dialect", "gnucobol")
        source = (PROGRAMS / "TOTALS.cbl").read_text()
        fuzz = ("fuzz", ".", "--cobol", "new/TOTALS.cbl", "--runs", 100, "--cause-requests", 200)
        self.write("new/TOTALS.cbl", source)
        self.assertEqual(outcome(self.summary(*fuzz)), (100, 0, []))
        self.write("new/TOTALS.cbl", source.replace("MOVE 0 TO TOT.", "CONTINUE."))
        for cause in self.summary(*fuzz, status=1)["causes"]:
            [records] = cause["given"]["$files"].values()
            self.assertGreater(len({record["I-ACC"] for record in records}), 1)
            self.assertRegex(cause["outputs"][0], r"^\$written\.OUTF")
