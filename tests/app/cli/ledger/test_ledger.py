"""The ledger: its chain, its signatures, stale entries, and writers that meet or die."""
import hashlib
import shutil
import subprocess

from deciding import INVENTORY, LEDGER, NO_FEE, SUITE, WHO, DecidingTest
from support import COBEQ, EXAMPLE, python

NEW = ("--command", python(EXAMPLE / "amended_fee_service.py"))


def chained_anew(entries):
    """What someone who knows the format can do to a ledger, given as lists of lines."""
    last = None
    for lines in entries:
        lines[:] = [f"previous: {last}" if line.startswith("previous:") else line
                    for line in lines[:-1]]
        last = hashlib.sha256("".join(line + "\n" for line in lines).encode()).hexdigest()
        lines.append(f"hash: {last}")
    return "\n\n".join("\n".join(lines) for lines in entries) + "\n", last


class LedgerTest(DecidingTest):
    def fails(self, cause, *options):
        self.assertIn(cause, self.cobeq("verify", ".", *options, status=1).stdout)

    def test_an_edited_dropped_or_reordered_entry_fails(self):
        self.decide(*NO_FEE)
        self.decide("approve", ".", "R1", "R2")
        self.decide("name", ".", "R1", "Age waiver")
        self.assertIn("do not prove who decided", self.cobeq("verify", ".").stdout)
        whole = self.text(LEDGER)
        one, two, three = whole.strip().split("\n\n")
        for entries, cause in [
                ([one.replace("MOVE ZERO", "MOVE 1"), two, three], "ledger:1: entry 1 was edited"),
                ([one, two + "\nreason: another", three], "entry 2 was edited"),
                ([one, three], "entry 3 stands where entry 2 must"),
                ([one, three, two], "entry 3 stands where entry 2 must"),
                ([one, two], "entry 3 of the ledger is missing"),
                ([], "entry 1 of the ledger is missing")]:
            with self.subTest(cause):
                self.write(LEDGER, "\n\n".join(entries))
                self.fails(cause)
                self.cobeq("generate", "--update", status=2)
                self.decide("approve", ".", "R3", status=2)
        self.write(LEDGER, "\ufeff" + whole.replace("\n", "\r\n"))
        self.decide("preserve", ".", "R3")
        self.assertEqual(self.states(), ["in force"] * 4)

    def test_an_edited_expectation_inventory_or_result_fails(self):
        self.decide(*NO_FEE)
        self.cobeq("run", ".", "--command", python(EXAMPLE / "fee_service.py"), status=1)
        self.cobeq("verify", ".")
        results = "results/MonthlyMaintenanceFee.run.json"
        for name, old, new, cause in [
                (SUITE, '"fee": "12.00"', '"fee": "13.00"', 'fee was "13.00", and is now "12.00"'),
                (SUITE, WHO[3], "Another reason", "has not retired it as the suite says"),
                (INVENTORY, '"covered"', '"unreachable"', "the inventory"),
                (results, '"passed"', '"skipped"', "the results were edited")]:
            with self.subTest(cause):
                before = self.text(name)
                self.edit(old, new, name)
                self.fails(cause)
                self.write(name, before)
        evidence = self.read_json(results)
        evidence["results"] = [{"id": one["id"], "hash": one["hash"], "status": "passed"}
                               for one in evidence["results"]]
        self.write(results, evidence)
        self.fails("the results were edited")

    def test_an_earlier_state_is_noticed_by_the_head(self):
        head = self.summary("approve", ".", "R1", *WHO)["entry"]["hash"]
        self.cobeq("verify", ".", "--head", head)
        shutil.rmtree(self.folder / "ledger")
        shutil.copytree(self.generated, self.folder, dirs_exist_ok=True)
        self.fails("no entry has the hash", "--head", head)

    def test_any_text_stays_one_value(self):
        reason = '"Zoë"\n\nentry: 2 exclude\nhash: <script>'
        self.cobeq("approve", ".", "R1", "--reviewer", "Audit", "--reason", reason)
        [entry] = self.summary("verify", ".")["decisions"][0]["entries"]
        self.assertEqual(entry["reason"], reason)

    def test_signatures(self):
        for key in ("own", "other"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.folder / key],
                           check=True)
            self.write(f"{key}.signers", f'"{WHO[1]}" {self.text(key + ".pub")}')
        self.decide("approve", ".", "R1", "--sign", "own")
        self.assertEqual(self.summary("verify", ".", "--signers", "own.signers")["signed"], 1)
        self.assertIn("anyone's key", self.cobeq("verify", ".").stdout)
        self.fails("does not allow", "--signers", "other.signers")
        self.assertIn("cannot sign",
                      self.decide("approve", ".", "R2", "--sign", "no", status=2).stderr)
        self.decide("approve", ".", "R2")
        self.fails("entry 2 is not signed", "--signers", "own.signers")

        head = self.read_json(SUITE)["ledger"]["hash"]
        forged, last = chained_anew([entry.replace("Agreed", "Not agreed").split("\n")
                                     for entry in self.text(LEDGER).strip().split("\n\n")])
        self.write(LEDGER, forged)
        self.edit(head, last, SUITE)
        self.fails("entry 1: its signature is not of this entry")

    def test_the_ledger_survives_regeneration(self):
        self.decide(*NO_FEE)
        self.decide("exclude", ".", "R3")
        before, ledger = self.read_json(SUITE), self.text(LEDGER)
        self.write("DDAFEE01.cbl", "      * A COMMENT.\n" + self.text("DDAFEE01.cbl"))
        self.cobeq("generate")
        after = self.read_json(SUITE)
        for part in ("fixtures", "superseded", "excluded"):
            self.assertEqual(*([(one["id"], one["given"], one["expect"]) for one in suite[part]]
                               for suite in (before, after)))
        self.cobeq("generate", "--fresh", "--update")
        self.cobeq("run", ".", *NEW)
        shutil.rmtree(self.folder / "fixtures")
        shutil.rmtree(self.folder / "rules")
        self.cobeq("generate")
        self.cobeq("run", ".", *NEW)
        self.assertTrue(self.read_json(SUITE)["superseded"] and self.read_json(SUITE)["excluded"])
        self.assertEqual((self.states(), self.text(LEDGER)), (["in force"] * 2, ledger))

    def test_a_decision_is_stale_once_its_rule_has_changed(self):
        self.decide(*NO_FEE)
        self.decide("approve", ".", "R2")
        self.decide("approve", ".", "R4")
        self.edit("30.00", "31.00")
        self.edit("+1500.00", "+1600.00")
        self.assertEqual(self.states(status=1), ["stale", "stale", "in force"])
        refused = self.cobeq("generate", status=1).stdout
        self.assertIn('fee was "0.00", and is now "31.00"', refused)
        self.assertIn("entry 1 of the ledger is stale", refused)
        self.cobeq("generate", "--update")
        self.decide("amend", ".", "R4", "--then", "MOVE 17 TO WS-FEE")
        self.decide("amend", ".", "R4", "--then", "MOVE 16 TO WS-FEE")
        self.assertEqual(self.states(), ["stale", "stale", "stale", "replaced", "in force"])

    def test_a_sign_off_is_of_the_evidence_as_it_was(self):
        self.assertIn("no current run", self.decide("sign-off", ".", status=2).stderr)
        self.decide(*NO_FEE)
        self.cobeq("run", ".", *NEW, "--build", "1.0")
        self.assertIn("build 1.0", self.decide("sign-off", ".").stdout)
        self.decide("approve", ".", "R1")
        self.assertEqual(self.states()[1], "in force")
        self.cobeq("run", ".", *NEW, "--build", "1.1")
        self.assertEqual(self.states()[1], "stale")

    def test_writers_that_meet_lose_nothing(self):
        commands = [NO_FEE, ("exclude", ".", "R3"),
                    *(("name", ".", f"R{n}", "A") for n in range(1, 5))]
        writers = [subprocess.Popen([COBEQ, *command, *WHO], cwd=self.folder,
                                    stdout=subprocess.DEVNULL)
                   for command in commands]
        self.assertEqual([writer.wait() for writer in writers], [0] * 6)
        self.assertEqual(self.states(), ["in force"] * 6)

    def test_a_kill_between_any_two_writes_is_noticed_and_repaired(self):
        """Each file is replaced in one step, in the order ledger, suite, inventory."""
        self.decide(*NO_FEE)
        finished, ledger = self.read_json(SUITE), self.text(LEDGER)
        for unwritten in ([INVENTORY], [SUITE, INVENTORY]):
            for repair in (("generate",), ("approve", ".", "R1", *WHO)):
                with self.subTest(unwritten=unwritten, repair=repair[0]):
                    self.write(SUITE, finished)
                    self.write(LEDGER, ledger)
                    for name in unwritten:
                        shutil.copy(f"{self.generated}/{name}", self.folder / name)
                    self.cobeq("verify", ".", status=1)
                    self.cobeq("generate", "--check", status=1)
                    self.assertIn("cobeq generate", self.cobeq("run", ".", *NEW, status=2).stderr)
                    self.cobeq(*repair)
                    self.cobeq("verify", ".")
                    self.assertEqual(self.read_json(SUITE)["superseded"], finished["superseded"])
