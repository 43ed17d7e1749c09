"""The rewrite of PAYPOST: a job that posts the day's payments, on files of CSV."""
import csv
import os
import sys
from collections.abc import Iterable
from decimal import Decimal


def read(variable: str) -> list[dict[str, str]]:
    with open(os.environ[variable], newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write(variable: str, header: list[str], rows: Iterable[Iterable[str]]) -> None:
    with open(os.environ[variable], "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])


def main() -> int:
    loans = {loan["LN-NUMBER"]: loan for loan in read("DD_LOANMST")}
    payments = read("DD_PAYIN")
    returned = []
    for payment in payments:
        loan, amount = loans.get(payment["PY-LOAN"]), Decimal(payment["PY-AMOUNT"])
        if loan is not None and 0 < amount <= Decimal(loan["LN-BALANCE"]):
            loan["LN-BALANCE"] = str(Decimal(loan["LN-BALANCE"]) - amount)
            loan["LN-LAST-PAID"] = os.environ["COBEQ_PARM"]
        else:
            returned.append([*payment.values(), "NO LOAN" if loan is None else "AMOUNT"])
    write("DD_LOANMST", ["LN-NUMBER", "LN-BALANCE", "LN-LAST-PAID"],
          (loan.values() for loan in loans.values()))
    write("DD_RETOUT", ["RT-LOAN", "RT-AMOUNT", "RT-REASON"], returned)
    print(f"POSTED {len(payments) - len(returned):05}")
    return 4 if returned else 0


if __name__ == "__main__":
    sys.exit(main())
