"""What a failure tells someone who knows no COBOL, for each of a rewrite's usual mistakes."""
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from generated import PROGRAMS
from support import COBEQ, CobeqTest, python

CONFIGURATION = """[[decision]]
name = "Orders"
source = "ORDERS.cbl"
aliases = {PRICE = "price", MEMBER = "member", REBATE = "rebate", POSTAGE = "postage"}
"""
SERVICE = """import json, sys
from decimal import *
cent = Decimal("0.01")
for line in sys.stdin:
    given = json.loads(line)
    price = Decimal(given["price"])
    tax = (price * Decimal("0.075")).quantize(cent, ROUND_HALF_UP)
    rebate = (price * Decimal("0.035")).quantize(cent, ROUND_DOWN)
    rebate = rebate if given["member"] in ("G", "P") else 0
    postage = 12 if price < 250 else 0
    is_north = given["ZONE"].ljust(1).encode("cp037") > "M".encode("cp037")
    print(f'{{"TAX": {tax}, "rebate": {rebate}, "postage": {postage}, '
          f'"DEPOT": "{"NORTH" if is_north else "SOUTH"}"}}', flush=True)
"""


class HintTest(CobeqTest):
    @classmethod
    def setUpClass(cls):
        cls.made = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        shutil.copy(PROGRAMS / "ORDERS.cbl", cls.made)
        (cls.made / "cobeq.toml").write_text(CONFIGURATION)
        subprocess.run([COBEQ, "generate"], cwd=cls.made, check=True, capture_output=True)

    def setUp(self):
        super().setUp()
        shutil.copytree(self.made, self.folder, dirs_exist_ok=True)

    def output(self, right, wrong, *options, status=1):
        """Of a run against the service with one mistake, with its lines joined."""
        self.assertIn(right, SERVICE)
        service = python(self.write("service.py", SERVICE.replace(right, wrong)))
        text = self.cobeq("run", ".", "--command", service, *options, status=status).stdout
        return re.sub(r"\n {7,}(?=[^\s\d])", " ", text)

    def assert_hints(self, text, words):
        hints = re.findall("hint: (.*)", text)
        self.assertTrue(hints, text)
        for hint in hints:
            self.assertIn(words, hint, text)

    def assert_one_cause(self, text):
        self.assertEqual(re.findall(r"^Orders C\d+", text, re.M), ["Orders C1"], text)

    def test_12_passes_for_12_00_and_11_999999_fails_with_the_rule_and_the_arithmetic(self):
        self.output("12 if", "12 if", status=0)
        text = self.output("12 if", "11.999999 if")
        self.assert_one_cause(text)
        for part in ("when price < 250.00 (WS-FREE-FROM)", "given price = ",
                     'postage: expected "12.00", got 11.999999', "ORDERS.cbl:24",
                     "COMPUTE POSTAGE = 4 * 3, gives 12.00"):
            self.assertIn(part, text)
        self.assert_hints(text, "the answer has 6 decimals, and the COBOL's field holds 2")

    def test_half_up_for_truncation_is_never_called_half_even(self):
        text = self.output("ROUND_DOWN", "ROUND_HALF_UP")
        self.assert_one_cause(text)
        self.assertRegex(text, 'given .*member = "[GP]"')
        self.assert_hints(
            text, "drops the further digits at ORDERS.cbl:21. A copy that rounds half up there")
        self.assertNotIn("half-even", text)

    def test_truncation_for_rounding(self):
        self.assert_hints(self.output("ROUND_HALF_UP", "ROUND_DOWN"),
                          "at ORDERS.cbl:18. A copy that drops the further digits there")

    def test_half_even_for_half_up(self):
        self.assert_hints(self.output("ROUND_HALF_UP", "ROUND_HALF_EVEN"),
                          "at ORDERS.cbl:18. A copy that rounds half-even")

    def test_half_down_for_half_up(self):
        self.assert_hints(self.output("ROUND_HALF_UP", "ROUND_HALF_DOWN"), "rounds half down there")

    def test_no_rounding_is_named_without_experiments(self):
        self.assertNotIn("hint:", self.output("ROUND_DOWN", "ROUND_HALF_UP", "--no-causes"))

    def test_no_rounding_at_all(self):
        self.assert_hints(self.output(".quantize(cent, ROUND_DOWN)", ""),
                          "decimals, and the COBOL's field holds 2")

    def test_an_inclusive_boundary(self):
        text = self.output("price < 250", "price <= 250")
        self.assertIn("price is 250.00\n", text)
        self.assert_hints(text, "as if price < 250.00 (WS-FREE-FROM) at ORDERS.cbl:23")

    def test_another_threshold_is_found_to_the_cent(self):
        text = self.output("< 250", "< 300")
        self.assertRegex(text, r"when price >= 250.00.*\n  and +price is 299.99 or less")
        self.assert_hints(text, "as if price < 250.00 (WS-FREE-FROM) at ORDERS.cbl:23")

    def test_ascii_order(self):
        self.assert_hints(self.output("cp037", "latin1"), "ASCII order")

    def test_a_mistake_of_no_known_kind_gets_no_hint(self):
        for right, wrong in (("12 if", "15 if"), ("0.035", "0.045")):
            self.assertNotIn("hint:", self.output(right, wrong))

    def test_a_misnamed_output_is_told_once(self):
        text = self.output('"rebate": {', '"Rebate": {')
        self.assert_one_cause(text)
        self.assertIn("the answer lacks rebate", text)
        self.assertIn('the answer has "Rebate"', text)
