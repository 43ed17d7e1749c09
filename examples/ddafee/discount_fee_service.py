"""fee_service.py with a rule that the COBOL lacks: a Basic account is cheaper from 21 to 24."""
from decimal import Decimal

import fee_service


def monthly_fee(tier: str, balance: Decimal, direct_deposits: int, age: int) -> Decimal:
    fee = fee_service.monthly_fee(tier, balance, direct_deposits, age)
    return Decimal("6.00") if fee == 12 and 21 <= age <= 24 else fee


if __name__ == "__main__":
    fee_service.serve(monthly_fee)
