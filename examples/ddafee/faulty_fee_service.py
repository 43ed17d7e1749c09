"""fee_service.py with one mistake: a Plus account with exactly 5000.00 is charged."""
import json
import sys
from decimal import Decimal

NO_FEE = Decimal("0.00")


def monthly_fee(tier: str, balance: Decimal, direct_deposits: int, age: int) -> Decimal:
    if not 18 <= age <= 64:
        return NO_FEE
    if tier == "B":
        return Decimal("12.00") if balance < 1500 else NO_FEE
    if tier == "P":
        return Decimal("18.00") if balance <= 5000 and direct_deposits == 0 else NO_FEE
    return Decimal("30.00")


def main() -> None:
    for line in sys.stdin:
        given = json.loads(line)
        fee = monthly_fee(
            given["tier"], Decimal(given["avgBalance"]), given["directDeposits"], given["age"]
        )
        print(json.dumps({"fee": str(fee)}), flush=True)


if __name__ == "__main__":
    main()
