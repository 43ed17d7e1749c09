"""Accounts and services for the tests of a parallel run. Fees follow the COBOL's own words."""
import sys
from decimal import Decimal

from deciding import DecidingTest
from support import EXAMPLE, python

sys.path.append(str(EXAMPLE))
import make_traffic  # noqa: E402

RIGHT = python(EXAMPLE / "fee_service.py")
EVIDENCE = "results/MonthlyMaintenanceFee.replay.parallel.json"
ACCOUNTS = list(make_traffic.accounts(2000))
FEES = {"R2": "12.00", "R4": "18.00"}
HEADER = "tier,avgBalance,directDeposits,age"


def rule_of(one):
    if one.age < 18 or one.age > 64:
        return "R1"
    if one.tier == "B":
        return "R2" if one.cents < 150000 else "R3"
    return "R4" if one.cents < 500000 and one.direct_deposits == 0 else "R5"


def fee_of(one):
    return FEES.get(rule_of(one), "0.00")


def numbers_of(rule):
    return [number for number, one in enumerate(ACCOUNTS, 1) if rule_of(one) == rule]


def cents(count):
    return str(Decimal(count).scaleb(-2))


def groups_of(summary, *keys):
    return [tuple(group.get(key) for key in keys or ("kind", "rule", "field", "count"))
            for group in summary["groups"]]


class TrafficTest(DecidingTest):
    def accounts(self, name="accounts.csv"):
        header, encode = make_traffic.FORMATS[name[name.index("."):]]
        self.write(name, header + b"".join(map(encode, ACCOUNTS)))
        return name

    def service(self, fees):
        """The right service, but with other fees in place of some."""
        return python(self.write("service.py", f"""
import sys
sys.dont_write_bytecode = True
sys.path.append({str(EXAMPLE)!r})
from fee_service import monthly_fee, serve
serve(lambda *given: {fees!r}.get(str(monthly_fee(*given)), monthly_fee(*given)))
"""))

    def replay(self, inputs, *arguments, **options):
        return self.summary("replay", ".", "--inputs", inputs, *arguments, **options)

    def configure(self, line):
        self.edit('paragraph = "2000-MONTHLY-FEE"\n', f'paragraph = "2000-MONTHLY-FEE"\n{line}\n',
                  "cobeq.toml")
