"""`cobeq replay`: coverage, differences, amendments, and what is kept of production's values."""
import http.server
import json
import shlex
import signal
import subprocess
import threading

from deciding import NO_FEE
from support import COBEQ, python
from traffic import (ACCOUNTS, EVIDENCE, HEADER, RIGHT, TrafficTest, cents, fee_of, groups_of,
                     make_traffic, numbers_of)

R4 = numbers_of("R4")


class ReplayTest(TrafficTest):
    def test_volume_is_not_coverage(self):
        found = self.replay(self.accounts(), "--command", RIGHT)
        self.assertEqual([found[key] for key in ("records", "same", "rules", "rulesHit")],
                         [2000, 2000, 6, 5])
        self.assertEqual({one["rule"]: one["hits"] for one in found["hits"]},
                         {f"R{number}": len(numbers_of(f"R{number}")) for number in range(1, 7)})
        self.assertIn("R6", self.first[found["hits"][5]["fixture"]]["fires"])
        missed = {(one["text"], one["side"].split(".")[1]): one for one in found["missedSides"]}
        self.assertNotIn(("WS-HOLDER-AGE < 18", "at"), missed)
        self.assertEqual(self.first[missed["WS-AVG-BAL < 5000.00", "below"]["fixture"]]["given"]
                         ["avgBalance"], "4999.99")

    def test_the_fixtures_as_traffic_reach_every_rule_and_side(self):
        self.write("own.jsonl", "".join(json.dumps(one) + "\n" for one in self.first.values()))
        found = self.replay("own.jsonl")
        self.assertEqual((found["same"], found["rulesHit"], found.get("missedSides")),
                         (len(self.first), 6, None))

    def test_a_whole_program_differs_in_a_field_of_a_written_record(self):
        self.write("batch.toml", '[[decision]]\nname = "Batch"\nsource = "DDAFEE01.cbl"\n'
                   'sensitive = ["ACCT-NO"]\n')
        self.cobeq("generate", "--config", "batch.toml", "--out", "out")
        self.write("v2/DDAFEE01.cbl", self.text("DDAFEE01.cbl").replace("18.00", "18.25"))
        self.write("day.jsonl", json.dumps({"$files": {"ACCOUNT-FILE": [
            {"ACCT-NO": "SECRET" + tier, "ACCT-TIER": tier, "ACCT-HOLDER-AGE": 30}
            for tier in "PBP"]}}))
        target = shlex.join([str(COBEQ), "eval", "v2/DDAFEE01.cbl", "-I", "."])
        found = self.summary("replay", "out", "--inputs", "day.jsonl", "--command", target,
                             status=1)
        self.assertEqual(groups_of(found, "field", "count", "total"),
                         [("FEE-FILE.FEE-AMOUNT", 2, "0.50"), ("$display", 1, None)])
        self.assertNotIn("SECRET", json.dumps(found))

    def test_a_one_cent_fault_is_one_group_whatever_the_threads(self):
        arguments = (self.accounts(), "--command", self.service({"18.00": "18.01"}))
        found = self.replay(*arguments, "--list", "all.jsonl", "--jobs", 2, status=1)
        self.assertEqual(groups_of(found, "kind", "rule", "field", "count", "total"),
                         [("value", "R4", "fee", len(R4), cents(len(R4)))])
        listed = map(json.loads, self.text("all.jsonl").splitlines())
        self.assertEqual([one["record"] for one in listed], R4)
        self.assertEqual(self.replay(*arguments, "--jobs", 1, status=1), found)

    def test_recorded_outputs_are_the_authority_and_check_the_model(self):
        self.write("day.csv", f"{HEADER},fee\nB,10.00,0,30,12.50\nP,10.00,0,30,18.00\n")
        self.assertEqual(groups_of(self.replay("day.csv", status=1)), [("model", "R2", "fee", 1)])
        found = self.replay("day.csv", "--command", RIGHT, "--promote", "new.jsonl", status=1)
        self.assertEqual(groups_of(found, "kind", "total"),
                         [("value", "-0.50"), ("model", "-0.50")])
        self.assertEqual(self.text("new.jsonl"), "")

    def test_outputs_and_results_go_record_for_record(self):
        fees = [fee_of(one) for one in ACCOUNTS]
        self.write("legacy.csv", "fee\n" + "\n".join(fees))
        fees[R4[0] - 1] = "17"
        self.write("new.jsonl", "".join(f'{{"fee": {fee}}}\n' for fee in fees))
        arguments = (self.accounts(), "--outputs", "legacy.csv", "--results", "new.jsonl")
        self.assertEqual(groups_of(self.replay(*arguments, status=1), "kind", "rule", "total"),
                         [("value", "R4", "-1.00")])
        self.write("legacy.csv", "fee\n" + "\n".join(fees[:-1]))
        self.assertIn("no record 2000", self.replay(*arguments, status=2)["error"])

    def test_only_the_amended_value_is_decided(self):
        self.decide("amend", ".", "R4", "--then", "MOVE 15.00 TO WS-FEE")
        for fee, kind, status in (("15.00", "decided", 0), ("18.00", "superseded", 1),
                                  ("15.01", "value", 1)):
            found = self.replay(self.accounts(), "--command", self.service({"18.00": fee}),
                                status=status)
            self.assertEqual(groups_of(found), [(kind, "R4", "fee", len(R4))])
        self.assertEqual(found["amendments"], [
            {"entries": [1], "records": len(R4), "totals": {"fee": cents(-300 * len(R4))}}])

    def test_an_excluded_rule_is_counted_and_an_idle_amendment_says_so(self):
        self.decide(*NO_FEE)
        self.decide("exclude", ".", "R4")
        found = self.replay(self.accounts(), "--command", self.service({"18.00": "1"}))
        self.assertEqual((found["excluded"], found["amendments"][0]["records"]), (len(R4), 0))

    def test_a_target_that_fails_or_loses_its_place_never_passes(self):
        self.write("day.csv", f"{HEADER}\nB,10.00,0,30\nB,11.00,0,30\n")
        refusing = """while read -r line; do echo '{"$error": "no"}'; done"""
        self.assertEqual(groups_of(self.replay("day.csv", "--command", refusing, status=1)),
                         [("no-answer", "R2", None, 2)])
        self.assertIn("more lines", self.replay("day.csv", "--command", RIGHT + "; echo {}",
                                                status=2)["error"])
        self.write("day.csv", HEADER)
        self.assertEqual(self.replay("day.csv", "--command", RIGHT, status=1)["records"], 0)

    def test_a_service_and_another_cobol_version_as_targets(self):
        class Twelve(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers["Content-Length"]))
                self.wfile.write(b'HTTP/1.0 200 OK\r\nContent-Length: 11\r\n\r\n{"fee": 12}')

        server = http.server.HTTPServer(("127.0.0.1", 0), Twelve)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.write("day.csv", f"{HEADER}\nB,10.00,0,30\nP,10.00,0,30\n")
        self.write("v2/DDAFEE01.cbl", self.text("DDAFEE01.cbl").replace("18.00", "12.00"))
        for target in (("--url", f"http://127.0.0.1:{server.server_port}/"),
                       ("--cobol", "v2/DDAFEE01.cbl")):
            found = self.replay("day.csv", *target, status=1)
            self.assertEqual((found["same"], groups_of(found, "rule", "total")),
                             (1, [("R4", "-6.00")]))

    def test_business_dates_tell_of_a_month_end(self):
        self.write("day.csv", f"{HEADER},posted\nB,1,0,30,28/02/2024\nB,1,0,30,01/03/2024\n")
        arguments = ("day.csv", "--command", RIGHT, "--date", "posted=DD/MM/YYYY")
        [dates] = self.replay(*arguments)["dates"]
        self.assertEqual((dates["first"], dates["last"]), ("2024-02-28", "2024-03-01"))
        self.assertIs(self.summary("triage", ".")["monthEnd"], False)
        self.edit("28/02", "29/02", "day.csv")
        self.replay(*arguments)
        self.assertIs(self.summary("triage", ".")["monthEnd"], True)

    def test_only_a_compared_record_covers_a_month_end_and_the_sample_keeps_one(self):
        self.decide("exclude", ".", "R1")
        days = f"{HEADER},day\n" + 4 * "B,1,0,30,2026-03-30\n" + "B,1,0,70,2026-03-31\n"
        for text, is_covered in ((days, False), (days + "B,1,0,30,2026-03-31\n", True)):
            self.write("day.csv", text)
            self.replay("day.csv", "--command", RIGHT, "--date", "day", "--sample", 2)
            self.assertIs(self.summary("triage", ".")["monthEnd"], is_covered)

    def test_values_are_kept_only_when_asked_for_and_sensitive_ones_never(self):
        self.write("day.csv", f"{HEADER}\nP,4321.87,0,53\n")
        arguments = ("day.csv", "--command", self.service({"18.00": "18.01"}))
        self.replay(*arguments, status=1)
        self.assertNotIn("4321.87", self.text(EVIDENCE))
        self.replay(*arguments, "--keep-values", status=1)
        self.assertIn("4321.87", self.cobeq("report", ".", status=1).stdout)

        self.configure('sensitive = ["WS-AVG-BAL"]')
        self.write("day.csv", f"{HEADER}\nP,4321.87,0,53\nP,4321.876,0,53\n")
        files = ("a.jsonl", "b.jsonl", "c.jsonl", "d.html")
        options = zip(("--list", "--seeds", "--promote", "-o"), files)
        done = self.cobeq("replay", ".", "--inputs", *arguments, "--keep-values",
                          *(word for pair in options for word in pair), status=2)
        for text in (done.stdout, done.stderr, *map(self.text, (EVIDENCE, *files))):
            self.assertTrue(text)
            self.assertNotIn("4321", text)
        refused = self.replay("day.csv", "--sensitive", "balanse", status=2)
        self.assertIn("unknown", refused["error"])

    def test_a_differing_record_becomes_a_fixture_that_the_service_fails(self):
        self.write("odd.py", "import sys, json\nfor line in sys.stdin:\n    print(json.dumps("
                   "{'fee': 0 if '777.77' in line else 12}), flush=True)\n")
        self.write("day.csv", f"{HEADER}\nB,10.00,0,30\nB,777.77,0,30\n")
        self.replay("day.csv", "--command", python("odd.py"), "--promote", "new.jsonl", status=1)
        self.cobeq("generate", "--add", "new.jsonl")
        own = self.fixtures()["own-1"]
        self.assertEqual((own["given"]["avgBalance"], own["expect"]), ("777.77", {"fee": "12.00"}))
        self.assertFalse(self.summary("triage", ".", status=1)["runs"][0]["stale"])

    def test_a_seed_takes_the_search_where_it_does_not_get_alone(self):
        self.write("LOCK.cbl", "".join(f"       {line}\n" for line in (
            "IDENTIFICATION DIVISION.", "PROGRAM-ID. LOCK1.", "DATA DIVISION.",
            "WORKING-STORAGE SECTION.", "01 H PIC 9(8) VALUE 1.", "LINKAGE SECTION.",
            "01 A.", "   05 K PIC 9(7).", "   05 R PIC X.", "PROCEDURE DIVISION USING A.",
            "    PERFORM 9 TIMES", "      COMPUTE H = FUNCTION MOD(H * H + K, 9999991)",
            "    END-PERFORM", f"    IF H = {self.lock(7654321)} MOVE 'Y' TO R",
            "    ELSE MOVE 'N' TO R END-IF", "    GOBACK.")))
        decision = '[[decision]]\nname = "Lock"\nsource = "LOCK.cbl"\n'
        self.write("lock.toml", decision)
        generate = ("generate", "--config", "lock.toml", "--out", "out")
        self.assertEqual(self.summary(*generate)["unreached"], 1)
        self.write("day.csv", "K\n5\n7654321\n6\n")
        self.cobeq("replay", "out", "--inputs", "day.csv", "--seeds", "seeds.jsonl")
        self.write("lock.toml", decision + 'seeds = "seeds.jsonl"\n')
        self.assertEqual(self.summary(*generate)["unreached"], 0)

    @staticmethod
    def lock(key):
        value = 1
        for _ in range(9):
            value = (value * value + key) % 9999991
        return value

    def test_an_adopted_answer_is_expected_of_its_own_input_alone(self):
        mainframe = self.service({"18.00": "18.01"})
        self.cobeq("confirm", ".", "--command", mainframe, "--mainframe", status=1)
        self.decide("adopt", ".", "R4-in")
        given = self.first["R4-in"]["given"]
        records = (given, {**given, "$clock": "2026-03-31T12:00:00"}, {**given, "$before": [given]})
        self.write("in.jsonl", "".join(json.dumps(one) + "\n" for one in records))
        found = self.replay("in.jsonl", "--command", mainframe, status=1)
        self.assertEqual((found["same"], found["different"]), (2, 1))


class ShadowTest(TrafficTest):
    def test_rare_rules_are_all_kept_and_common_ones_thinned(self):
        rare = '{"tier": "R", "avgBalance": 1, "directDeposits": 0, "age": 30}\n'
        stream = b"".join(map(make_traffic.as_json, ACCOUNTS)).decode() + 7 * rare
        found = self.summary("replay", ".", "--shadow", "--sample", 10, "--command",
                             self.service({"30.00": "31.00"}), input=stream, status=1)
        self.assertEqual(groups_of(found), [("value", "R6", "fee", 7)])
        self.assertEqual(found["same"] + found["thinned"], 2000)
        self.assertGreater(found["thinned"], 1500)

    def test_it_tells_as_it_goes_gives_up_on_a_slow_answer_and_ends_on_a_signal(self):
        slow = """while read -r line; do
            case $line in *P*) sleep 60;; esac; echo '{"fee": 12}'; done"""
        shadow = subprocess.Popen(
            [COBEQ, "replay", ".", "--shadow", "--every", "0", "--timeout", "2", "--json",
             "--command", slow], cwd=self.folder, text=True, stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.enterContext(shadow)
        self.addCleanup(shadow.kill)
        for tier in "BPB":
            print(json.dumps({"tier": tier, "avgBalance": 1, "directDeposits": 0, "age": 30}),
                  file=shadow.stdin, flush=True)
        self.assertTrue(any(line.startswith("3 records: 2 same") for line in shadow.stderr))
        self.assertEqual(self.read_json(EVIDENCE)["counts"]["records"], 3)
        self.assertIn("Unfinished", self.read_json(EVIDENCE)["facts"])
        shadow.send_signal(signal.SIGTERM)
        self.assertEqual(groups_of(json.load(shadow.stdout)), [("no-answer", "R4", None, 1)])
        self.assertEqual(shadow.wait(), 1)
