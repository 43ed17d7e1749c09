"""`cobeq run --results`, in JSON Lines and in CSV."""
import hashlib
import json

from fee_suite import FeeSuiteTest

EVIDENCE = "out/results/Fee.run.json"


def hash_of(given):
    """As docs/reference/formats.md defines `givenHash`."""
    return "g" + hashlib.sha256(json.dumps(given, sort_keys=True).encode()).hexdigest()[:16]


class ResultsTest(FeeSuiteTest):
    def setUp(self):
        super().setUp()
        self.suite["fields"].append({"key": "code", "kind": "text"})
        for one, code in zip(self.suite["fixtures"], ("", "007", "é;")):
            one["expect"]["code"] = code
        self.suite["fixtures"][1]["expect"]["fee"] = "-1234.50"
        self.save()
        self.lines = [{"id": one["id"], "givenHash": hash_of(one["given"]), "answer": one["expect"]}
                      for one in self.suite["fixtures"]]
        self.csv = "id,givenHash,fee,code\n" + "".join(
            "{id},{givenHash},{answer[fee]},{answer[code]}\n".format(**one) for one in self.lines)

    def jsonl(self, lines, name="results.jsonl"):
        return self.write(name, "".join(json.dumps(line) + "\n" for line in lines))

    def run_on(self, path, *options, status=0):
        return self.cobeq("run", "out", "--results", path, *options, status=status)

    def statuses(self):
        return [one["status"] for one in self.read_json(EVIDENCE)["results"]]

    def test_results_go_by_id_and_the_evidence_names_their_file(self):
        path = self.jsonl(reversed(self.lines))
        self.run_on("results.jsonl")
        digest = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
        self.assertEqual(self.read_json(EVIDENCE)["target"],
                         f"results in results.jsonl (hash {digest})")
        self.write(path, path.read_text().replace("\n", "\r").encode("utf-8-sig"))
        self.run_on(path, "--fixture", "R4-out")
        self.assertEqual(self.statuses(), ["passed"])

    def test_a_fixture_without_a_result_fails(self):
        stranger = {**self.lines[1], "id": "R9"}
        done = self.run_on(self.jsonl([self.lines[0], stranger, self.lines[2]]), status=1)
        self.assertEqual(self.statuses(), ["passed", "failed", "passed"])
        self.assertIn("no answer for it", done.stdout)
        self.assertIn('results.jsonl:2: warning: 1 of the results are for no fixture', done.stderr)

    def test_a_folder_serves_several_suites(self):
        self.write("out/fixtures/Twin.fixtures.json", {**self.suite, "decision": "Twin"})
        self.assertIn("several suites", self.run_on(self.jsonl(self.lines), status=2).stderr)
        self.jsonl([{**one, "decision": "Fee"} for one in self.lines], "made/Fee.results.jsonl")
        self.assertIn("3 of 6 fixtures passed", self.run_on("made", status=1).stdout)
        self.jsonl([{**one, "decision": "Twin"} for one in self.lines], "made/Twin.results.jsonl")
        self.run_on("made")

    def test_results_of_other_inputs_are_refused(self):
        with_inputs = [{"id": one["id"], "given": one["given"], "answer": one["expect"]}
                       for one in self.suite["fixtures"]]
        paths = [self.jsonl(self.lines), self.jsonl(with_inputs, "given.jsonl"),
                 self.write("results.csv", self.csv)]
        for path in paths:
            self.run_on(path)
        (self.folder / EVIDENCE).unlink()
        self.suite["fixtures"][1]["given"]["age"] = 53
        self.save()
        for path in paths:
            self.assertIn("R4-in was made from other inputs",
                          self.run_on(path, "--trust-ids", status=2).stderr)
        self.assertFalse((self.folder / EVIDENCE).exists())

    def test_ids_alone_need_to_be_trusted_and_the_report_says_so(self):
        path = self.jsonl({"id": one["id"], "answer": one["answer"]} for one in self.lines)
        self.assertIn("--trust-ids", self.run_on(path, status=2).stderr)
        self.run_on(path, "--trust-ids")
        [decision] = self.summary("report", "out")["decisions"]
        self.assertIn("ids alone", decision["run"]["notes"][0])

    def test_a_bad_file_is_refused_with_its_place(self):
        first = json.dumps(self.lines[0]) + "\n"
        for name, content, words in (
            ("a.jsonl", "", "no result here"),
            ("a.jsonl", first.replace("\n", "\r\n") + first[:30], "a.jsonl:2:"),
            ("a.json", self.lines, "a JSON list"),
            ("a.jsonl", first + '{"id": "R4-in", "fee": 1}', "an `answer` that is an object"),
            ("a.jsonl", first + first.replace("0.00", "1.00"), "another result at a.jsonl:1"),
            ("a.jsonl", first.encode("utf-16"), "UTF-8"),
            ("a.csv", self.csv.encode("utf-16"), "UTF-16"),
            ("a.csv", self.csv.encode("cp1252"), "a.csv:4: error: this row is not UTF-8"),
            ("a.csv", self.csv.split("\n", 1)[1], "no header row"),
            ("a.csv", self.csv.replace("id,", "name,"), "no column for the fixture's id"),
            ("a.csv", self.csv.replace("code", "fee"), "there twice"),
            ("a.csv", self.csv.replace("-1234.50", "-1234,50"), "a.csv:3: error: this row has 5"),
            ("a.csv", self.csv.replace("-1234.50", '"-1234,50"'), "another decimal point"),
            ("a.csv", self.csv.replace("-1234.50", "1.23457E+15"), "has lost digits"),
            ("a.csv", self.csv.replace("0.00", "0").replace("-1234.50", '"1,234"'), "may be 1234"),
        ):
            with self.subTest(words):
                self.write(name, content)
                self.assertIn(words, self.run_on(name, status=2).stderr)

    def test_a_csv_as_spreadsheets_save_it_passes(self):
        european = self.csv.replace("é;", '"é;"').replace(",", ";").replace(".", ",")
        for content in (
            self.csv.replace("\n", "\r\n").encode("utf-8-sig"),
            "Results of build 7\n,,,\n" + self.csv.replace("\n", "\n\n") + ",,,\n",
            self.csv.replace("id,givenHash,fee,code", "ID,Given Hash,FEE,Code"),
            self.csv.replace(",", "\t"),
            self.csv.replace("-1234.50", '"(1,234.50)"').replace("0.00", "0"),
            self.csv.replace(",007", ',"=""007"""'),
            "sep=;\n" + european.replace("-1234,50", "-1.234,5"),
        ):
            with self.subTest(content):
                self.run_on(self.write("results.csv", content))

    def test_a_cell_that_is_wrong_or_empty_fails_its_fixture(self):
        for old, new, words in (("-1234.50", "-1234.499999", "got -1234.499999"),
                                ("-1234.50", "", "got nothing"),
                                ("-1234.50", "#VALUE!", "not a number"),
                                (",007", ",7", "a spreadsheet")):
            with self.subTest(new):
                done = self.run_on(self.write("results.csv", self.csv.replace(old, new)), status=1)
                self.assertIn(words, done.stdout)
                self.assertEqual(self.statuses(), ["passed", "failed", "passed"])
