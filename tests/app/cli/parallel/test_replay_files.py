"""The files that `cobeq replay` reads, as mainframes and spreadsheets write them."""
from traffic import ACCOUNTS, HEADER, RIGHT, TrafficTest, groups_of, make_traffic

CLEAN = f"{HEADER},fee\nB,1499.99,0,30,12.00\nB,1500.00,0,30,0.00\nP,4999.50,0,64,18.00\n"
LAYOUT = ("--layout", "DDAACCT.cpy")


def ascii_record(one):
    return (f"{one.number}{one.tier}".encode() + bytes.fromhex(f"{one.cents:011}C")
            + f"{one.direct_deposits:03}{one.age:03}{'':57}".encode())


def with_rdw(record):
    return (len(record) + 4).to_bytes(2, "big") + b"\0\0" + record


def essence(found):
    return [found.get(key) for key in ("records", "same", "bad", "hits", "missedSides")]


class FormatsTest(TrafficTest):
    def test_every_format_gives_the_same(self):
        clean = essence(self.replay(self.accounts(), "--command", RIGHT))
        self.write("rdw.bin", b"".join(with_rdw(make_traffic.as_record(one)) for one in ACCOUNTS))
        self.write("ascii.bin", b"".join(map(ascii_record, ACCOUNTS)))
        for arguments in ((self.accounts("a.jsonl"),), (self.accounts("a.dat"), *LAYOUT),
                          ("a.dat", "--layout", "ACCOUNT-RECORD"),
                          ("rdw.bin", *LAYOUT, "--format", "rdw"),
                          ("ascii.bin", *LAYOUT, "--format", "fixed:ascii")):
            with self.subTest(arguments):
                self.assertEqual(essence(self.replay(*arguments, "--command", RIGHT)), clean)

    def test_csv_as_spreadsheets_save_it(self):
        self.write("day.csv", CLEAN)
        clean = essence(self.replay("day.csv"))
        self.assertEqual(clean[:2], [3, 3])
        european = CLEAN.replace(",", ";").replace(".", ",")
        for text in (european, european.replace("1499", "1.499"), "Accounts, March\n\n" + CLEAN,
                     CLEAN.replace("\n", "\r\n,,,,\r\n"), "\ufeff" + CLEAN.upper(),
                     CLEAN.replace(",", ", "),
                     CLEAN.replace("avgBalance", "Avg Balance").replace("1500.00", '"1,500"')):
            with self.subTest(text):
                self.write("day.csv", text)
                self.assertEqual(essence(self.replay("day.csv")), clean)

    def test_what_cannot_be_read_names_its_cause(self):
        for text, words in ((HEADER.replace(",", ";") + "\nB;1,500;0;30\n", "1.500"),
                            (CLEAN.replace("age", "years"), "no field for age"),
                            (CLEAN.replace("12.00", "12 EUR"), 'fee: "12 EUR" is not a number'),
                            (CLEAN.encode("utf-16"), "UTF-16"),
                            (CLEAN.replace("1500.00", "1.5E+15"), "lost digits")):
            with self.subTest(text):
                self.write("day.csv", text)
                self.assertIn(words, self.cobeq("replay", ".", "--inputs", "day.csv",
                                                status=2).stderr)
        self.write("day.csv", CLEAN.replace("age", "years"))
        self.assertEqual(self.replay("day.csv", "--map", "years=age")["same"], 3)

    def test_bad_records_are_named_and_counted(self):
        good = make_traffic.as_record(ACCOUNTS[0])
        line = make_traffic.as_json(ACCOUNTS[0])
        files = {
            "a.dat": (good + good[:11] + b"\x40" * 6 + good[17:] + good + good[:50],
                      "record 2: avgBalance: the bytes 404040404040", "record 4: it has 50 bytes"),
            "a.csv": (f"{HEADER}\nB,1,0,30\nB,,0,30\nB,1,0,30\nB,1,50,0,30\n",
                      "a.csv:3: error: record 2: avgBalance: it is empty", "record 4: this row"),
            "a.jsonl": (line + line.replace(b'"age"', b'"aeg"') + line + line[:20],
                        "record 2: age: it is absent", "record 4: this is not JSON")}
        for name, (content, *messages) in files.items():
            with self.subTest(name):
                self.write(name, content)
                found = self.replay(name, *LAYOUT, "--command", RIGHT, status=2)
                self.assertEqual([found[key] for key in ("records", "same", "bad")], [4, 2, 2])
                self.assertEqual({kind for kind, *_ in groups_of(found)}, {"bad-record"})
                errors = self.cobeq("replay", ".", "--inputs", name, *LAYOUT, status=2).stderr
                for message in messages:
                    self.assertIn(message, errors)

    def test_a_wrong_encoding_or_framing_says_how_the_file_was_read(self):
        self.write("a.bin", b"".join(map(ascii_record, ACCOUNTS[:3])))
        for words, more in (("fixed:ascii", ()), ("RDW", ("--format", "rdw")),
                            ("packed or binary", ("--format", "lines"))):
            self.assertIn(words, self.cobeq("replay", ".", "--inputs", "a.bin", *LAYOUT, *more,
                                            status=2).stderr)

    def test_data_above_the_header_is_refused(self):
        self.write("day.csv", "".join(sorted(CLEAN.splitlines(True))))
        self.assertIn("above the header on line 4", self.replay("day.csv", status=2)["error"])

    def test_unknown_names_beside_a_wrapper_are_refused_or_listed(self):
        given = '"tier": "B", "avgBalance": 9000, "directDeposits": 0'
        self.write("a.jsonl", '{%s, "holderAge": 30, "expect": {"fee": 0}}' % given)
        self.assertEqual(groups_of(self.replay("a.jsonl", status=2), "kind", "field"),
                         [("bad-record", "age")])
        self.write("a.jsonl", '{"given": {%s, "age": 30}, "outputs": {"fee": 99}}' % given)
        self.assertIn("names that are no input or output: outputs", self.replay("a.jsonl")["notes"])

    def test_an_output_never_replaces_an_input(self):
        self.write("day.csv", CLEAN)
        self.assertIn("replace", self.replay("day.csv", "--list", "./day.csv", status=2)["error"])
        self.assertEqual(self.text("day.csv"), CLEAN)
