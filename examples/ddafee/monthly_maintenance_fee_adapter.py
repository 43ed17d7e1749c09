"""Joins the test of `cobeq export --to pytest` to the service."""
from decimal import Decimal
from typing import Any

from fee_service import monthly_fee


def decide(given: dict[str, Any]) -> dict[str, Any]:
    balance = Decimal(given["avgBalance"])
    return {"fee": monthly_fee(given["tier"], balance, given["directDeposits"], given["age"])}
