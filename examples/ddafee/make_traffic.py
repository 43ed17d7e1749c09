"""Writes made-up accounts as a bank would have them: all Basic or Plus, and none Premier.

FILE's ending chooses the format: .jsonl, .csv, or .dat for the 80-byte EBCDIC records of DDAACCT.
The same COUNT always gives the same accounts.
"""
import argparse
import struct
from collections.abc import Callable, Iterator
from hashlib import blake2s
from pathlib import Path
from typing import NamedTuple


class Account(NamedTuple):
    number: str
    tier: str
    cents: int
    direct_deposits: int
    age: int

    @property
    def balance(self) -> str:
        return f"{self.cents // 100}.{self.cents % 100:02}"


def accounts(count: int) -> Iterator[Account]:
    for number in range(1, count + 1):
        name = f"A{number:09}"
        tier, balance, deposits, age = struct.unpack_from("<4I", blake2s(name.encode()).digest())
        # Powers of a draw below 2 ** 32 make small balances and few deposits the common ones.
        yield Account(name, "B" if tier % 10 < 7 else "P", balance ** 3 * 4_000_000 >> 96,
                      deposits ** 2 * 4 >> 64, 14 + age % 76)


def as_json(one: Account) -> bytes:
    return (f'{{"account": "{one.number}", "tier": "{one.tier}", "avgBalance": "{one.balance}", '
            f'"directDeposits": {one.direct_deposits}, "age": {one.age}}}\n').encode()


def as_csv(one: Account) -> bytes:
    return f"{one.number},{one.tier},{one.balance},{one.direct_deposits},{one.age}\n".encode()


def as_record(one: Account) -> bytes:
    packed = bytes.fromhex(f"{one.cents:011}C")
    rest = f"{one.direct_deposits:03}{one.age:03}{'':57}"
    return (one.number + one.tier).encode("cp037") + packed + rest.encode("cp037")


FORMATS: dict[str, tuple[bytes, Callable[[Account], bytes]]] = {
    ".jsonl": (b"", as_json),
    ".csv": (b"account,tier,avgBalance,directDeposits,age\n", as_csv),
    ".dat": (b"", as_record)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, metavar="COUNT")
    parser.add_argument("file", type=Path, metavar="FILE")
    args = parser.parse_args()
    if args.file.suffix not in FORMATS:
        parser.error("FILE must end in " + ", ".join(FORMATS))
    header, encode = FORMATS[args.file.suffix]
    with args.file.open("wb") as file:
        file.write(header)
        file.writelines(map(encode, accounts(args.count)))


if __name__ == "__main__":
    main()
