"""fee_service.py with one mistake: a Plus account with exactly 5000.00 is charged."""
from decimal import Decimal

import fee_service


def monthly_fee(tier: str, balance: Decimal, direct_deposits: int, age: int) -> Decimal:
    if tier == "P" and 18 <= age <= 64 and balance <= 5000 and direct_deposits == 0:
        return Decimal("18.00")
    return fee_service.monthly_fee(tier, balance, direct_deposits, age)


if __name__ == "__main__":
    fee_service.serve(monthly_fee)
