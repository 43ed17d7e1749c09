"""Made-up nights for the posting program of tests/cases, in GnuCOBOL's bytes."""

import random
from pathlib import Path

from cobol_job import Indexed, Steps, compile_steps
from measuring import ROOT

FOLDER = ROOT / "tests/cases/posting"
SOURCE = FOLDER / "DDAPST01.cbl"
CLOCK = "2024-02-29T23:00:00.00"
MASTER = Indexed("ACCTMST", 50, 10)


def packed(units: int, digits: int) -> bytes:
    return bytes.fromhex(f"{abs(units):0{digits}}{'D' if units < 0 else 'C'}")


def account(number: int, status: str, cents: int) -> bytes:
    return (f"{number:010}{status}".encode() + packed(cents, 11) + packed(50_000, 7)
            + packed(0, 7) + packed(0, 3) + b"20240131".ljust(23))


def item(number: int, code: str, date: int, cents: int, reference: int) -> bytes:
    return (f"D{number:010}{code}{date}".encode() + packed(cents, 9)
            + f"REF-{reference:08}".ljust(34).encode())


def write_night(folder: Path, count: int, accounts: int) -> None:
    """The items are spread evenly over the accounts. About one in ten is rejected."""
    chance = random.Random(1)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ACCTMST").write_bytes(b"".join(
        account(number, chance.choice("A" * 47 + "CDF"), chance.randrange(500_000))
        for number in range(1, accounts + 1) if number % 97 != 0))
    total = 0
    with (folder / "TRANIN").open("wb") as file:
        file.write(b"H20240229".ljust(60))
        for at in range(count):
            cents = chance.randrange(1, 60_000)
            total += cents
            date = 20240201 + chance.randrange(29) if chance.randrange(50) else 20231201
            code = chance.choice(("DP", "DP", "DP", "IN", "CK", "AT", "DD"))
            file.write(item(1 + at * accounts // count, code, date, cents, at + 1))
        file.write((f"T{count:07}".encode() + packed(total, 13)).ljust(60))


def compile_posting(folder: Path, source: Path = SOURCE) -> Steps:
    return compile_steps(folder, [source, FOLDER / "DATEDAYS.cbl"], [FOLDER], [MASTER])
