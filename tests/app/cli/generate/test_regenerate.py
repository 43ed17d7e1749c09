"""Generating again keeps what still holds, and changes nothing else without being told to."""
from deciding import INVENTORY, SUITE, DecidingTest


class RegenerateTest(DecidingTest):
    def inputs(self, fixtures):
        return {name: (fixture["rule"], fixture["given"]) for name, fixture in fixtures.items()}

    def test_nothing_changed(self):
        before = (self.folder / SUITE).read_bytes()
        self.cobeq("generate", "--check")
        self.assertIn("up to date", self.cobeq("generate").stdout)
        self.assertEqual((self.folder / SUITE).read_bytes(), before)

    def test_a_comment_and_a_moved_paragraph_change_no_id_and_no_input(self):
        text = (self.folder / "DDAFEE01.cbl").read_text()
        start = text.index("       1000-CHARGE-ACCOUNT.")
        end = text.index("       2000-MONTHLY-FEE.")
        self.write("DDAFEE01.cbl", "      * MOVED.\n" + text[:start] + text[end:] + text[start:end])
        self.assertIn("DDAFEE01.cbl changed", self.cobeq("generate", "--check", status=1).stdout)
        self.cobeq("generate")
        self.assertEqual(self.inputs(self.fixtures()), self.inputs(self.first))
        self.cobeq("generate", "--check")
        self.cobeq("confirm", ".")

    def test_a_changed_value_needs_update(self):
        self.edit("18.00", "19.00")
        refused = self.cobeq("generate", status=1).stdout
        self.assertIn('R4-in: fee was "18.00", and is now "19.00"', refused)
        self.assertEqual(self.fixtures(), self.first)
        changes = self.summary("generate", "--update")["changes"]
        charged = {name for name, one in self.first.items() if one["expect"]["fee"] == "18.00"}
        self.assertEqual({change["fixture"] for change in changes}, charged)
        self.assertEqual(self.fixtures()["R4-in"]["expect"], {"fee": "19.00"})
        self.assertEqual(self.inputs(self.fixtures()), self.inputs(self.first))

    def test_a_moved_threshold_keeps_the_old_inputs_and_gets_a_new_pair(self):
        self.edit("5000.00", "4000.00")
        self.cobeq("generate", "--update")
        now = self.fixtures()
        for name, fixture in self.first.items():
            self.assertEqual(now[name]["given"], fixture["given"])
        fees = {one["given"]["avgBalance"]: one["expect"]["fee"] for one in now.values()
                if one["given"]["tier"] == "P" and one["given"]["directDeposits"] == 0}
        self.assertEqual((fees["3999.99"], fees["4000.00"]), ("18.00", "0.00"))

    def test_a_new_alias_is_no_change_of_a_value(self):
        self.edit('"fee"', '"charge"', "cobeq.toml")
        self.cobeq("generate", "--check", status=1)
        self.cobeq("generate")
        self.assertEqual(self.fixtures()["R4-in"]["expect"], {"charge": "18.00"})
        self.assertEqual(self.inputs(self.fixtures()), self.inputs(self.first))

    def test_edits_by_hand_are_detected(self):
        suite = self.read_json(SUITE)
        suite["fixtures"] = [one for one in suite["fixtures"] if one["id"] != "R4-out"]
        edited = next(one for one in suite["fixtures"] if one["id"] == "R4-in")
        edited["expect"]["fee"] = "0.00"
        del edited["seal"]
        self.write(SUITE, suite)
        for options in (["--check"], []):
            said = self.cobeq("generate", *options, status=1).stdout
            self.assertIn('R4-in: fee was "0.00", and is now "18.00"', said)
            self.assertIn("R4-out: it was taken out of the suite by hand", said)

    def test_a_fixture_taken_out_of_both_files_is_detected(self):
        suite = self.read_json(SUITE)
        suite["fixtures"] = [one for one in suite["fixtures"] if one["id"] != "R4-out"]
        self.write(SUITE, suite)
        inventory = self.read_json(INVENTORY)
        for rule in inventory["rules"]:
            rule["fixtures"] = [name for name in rule["fixtures"] if name != "R4-out"]
        self.write(INVENTORY, inventory)
        self.assertIn("inventory", self.cobeq("generate", "--check", status=1).stdout)

    def test_own_inputs_get_the_models_answer_and_stay(self):
        given = '{"tier": "P", "avgBalance": 1234.5, "directDeposits": 0, "age": 30}'
        self.write("own.jsonl", f'\ufeff{{"id": "complaint", "given": {given}}}\r\n\r\n'
                                '{"tier": "R", "age": 40}\r\n')
        self.cobeq("generate", "--add", "own.jsonl")
        self.assertIn("up to date", self.cobeq("generate", "--add", "own.jsonl").stdout)
        self.cobeq("generate", "--fresh", status=1)
        self.cobeq("generate", "--fresh", "--update")
        now = self.fixtures()
        self.assertEqual((now["complaint"]["rule"], now["complaint"]["expect"]),
                         ("R4", {"fee": "18.00"}))
        self.assertEqual(now["own-1"]["expect"], {"fee": "30.00"})
        self.cobeq("confirm", ".")

    def test_own_inputs_take_the_free_numbers_and_are_known_however_spelled(self):
        self.write("own.jsonl", '{"id": "own-2", "given": {"age": 41}}\n{"age": 42}\n{"age": 43}\n')
        self.cobeq("generate", "--add", "own.jsonl")
        self.write("own.jsonl", '{"age": "42", "avgBalance": 0}\n{"age": 44}\n'
                                '{"id": "again", "given": {"age": 43}}\n')
        self.cobeq("generate", "--add", "own.jsonl")
        self.assertEqual({name: one["given"]["age"] for name, one in self.fixtures().items()
                          if one.get("own")},
                         {"own-1": 42, "own-2": 41, "own-3": 43, "own-4": 44, "again": 43})

    def test_a_bad_own_input_names_its_line(self):
        self.write("own.jsonl", '{"tier": "P"}\n{"teir": "P"}\n')
        said = self.cobeq("generate", "--add", "own.jsonl", status=2).stderr
        self.assertIn("own.jsonl:2", said)
        self.assertEqual(self.fixtures(), self.first)
