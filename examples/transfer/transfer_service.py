"""The rewrite of XFRFND01: moves money between two accounts, over HTTP and on PostgreSQL.

It connects as libpq's variables say, listens on a free port of 127.0.0.1, and prints its URL.
"""
import json
from decimal import ROUND_HALF_UP, Decimal
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

import psycopg2  # type: ignore[import]

Json = dict[str, Any]

USUAL_DAILY_LIMIT = Decimal(2500)
REPORTED_FROM = Decimal(10000)
FREE_EACH_DAY = 2
FEE_RATE, LEAST_FEE, CENT = Decimal("0.0025"), Decimal(1), Decimal("0.01")


class Refusal(Exception):
    """Its argument is the outcome. Nothing of a refused transfer is stored."""


def fee_within_limit(cursor: Any, order: Json) -> Decimal:
    # The lock keeps two channels from spending the same daily limit.
    cursor.execute("SELECT coalesce(daily_limit, %s), fee_plan FROM customers WHERE id = %s "
                   "FOR UPDATE", (USUAL_DAILY_LIMIT, order["customer"]))
    if cursor.rowcount == 0:
        raise Refusal("NOT_ENROLLED")
    limit, plan = cursor.fetchone()
    cursor.execute("SELECT count(*), coalesce(sum(amount), 0) FROM transfers "
                   "WHERE customer = %(customer)s AND made_on = %(day)s AND status <> 'R'", order)
    count, spent = cursor.fetchone()
    amount: Decimal = order["amount"]
    if order["channel"] != "B" and spent + amount > limit:
        raise Refusal("OVER_LIMIT")
    if plan == "W" or count < FREE_EACH_DAY:
        return Decimal(0)
    return max((amount * FEE_RATE).quantize(CENT, ROUND_HALF_UP), LEAST_FEE)


def book(cursor: Any, order: Json, number: str, change: Decimal) -> Decimal:
    """Changes one account, and returns its new balance."""
    cursor.execute("UPDATE accounts SET balance_cents = balance_cents + %s, last_transfer = %s "
                   "WHERE number = %s RETURNING owner, state, balance_cents, "
                   "(SELECT coalesce(sum(cents), 0) FROM holds WHERE account = number)",
                   (int(change / CENT), order["reference"], number))
    if cursor.rowcount == 0:
        raise Refusal("NO_ACCOUNT")
    owner, state, cents, held = cursor.fetchone()
    if change > 0:
        is_allowed = state in ("O", "K")
    else:
        is_allowed = state == "O" and owner == order["customer"]
    if not is_allowed:
        raise Refusal("BARRED")
    if change < 0 and cents < held:
        raise Refusal("NO_FUNDS")
    return Decimal(cents) * CENT


def in_ebcdic(number: str) -> bytes:
    return number.ljust(10).encode("cp037", "replace")


def transfer(cursor: Any, order: Json) -> Json:
    amount, source, destination = order["amount"], order["source"], order["destination"]
    if amount <= 0 or source == destination or order["channel"] not in ("B", "T", "W"):
        raise Refusal("BAD_REQUEST")
    fee = fee_within_limit(cursor, order)
    changes = {source: -amount - fee, destination: amount}
    # In the order of their numbers, so that two transfers cannot wait for each other.
    # The order is EBCDIC's, as in the COBOL, since it decides which refusal comes first.
    numbers = sorted(changes, key=in_ebcdic)
    balances = {number: book(cursor, order, number, changes[number]) for number in numbers}
    cursor.execute("INSERT INTO transfers (reference, customer, made_on, source, destination, "
                   "amount, fee, status) VALUES (%(reference)s, %(customer)s, %(day)s, %(source)s, "
                   "%(destination)s, %(amount)s, %(fee)s, 'P') ON CONFLICT DO NOTHING",
                   {**order, "fee": fee})
    if cursor.rowcount == 0:
        raise Refusal("DUPLICATE")
    report = {"call": "CICS LINK AMLRPT01", "COMMAREA": {
        "AML-CUST-ID": order["customer"], "AML-ACCT-NO": destination, "AML-AMOUNT": amount}}
    return {"outcome": "DONE", "fee": fee, "balance": balances[source],
            "messages": [report] if amount >= REPORTED_FROM else []}


def answer(cursor: Any, request: Json) -> Json:
    cursor.execute("SAVEPOINT transfer")
    try:
        return transfer(cursor, {**request, "amount": Decimal(request["amount"]),
                                 "day": request["now"][:10]})
    except Refusal as refusal:
        cursor.execute("ROLLBACK TO transfer")
        return {"outcome": str(refusal), "fee": 0, "balance": 0, "messages": []}


def main() -> None:
    database = psycopg2.connect("")

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with database, database.cursor() as cursor:
                body = json.dumps(answer(cursor, request), default=str).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_request(self, code: int | str = "", size: int | str = "") -> None:
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    print(f"http://127.0.0.1:{server.server_port}/transfers", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
