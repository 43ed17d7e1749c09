"""The adapter of the exported pytest test. It commits nothing, so it can change no database."""
from typing import Any

import psycopg2  # type: ignore[import]

from transfer_service import Json, answer

DATABASE = psycopg2.connect("")
LOADS = {
    "XFR_PROFILE": "INSERT INTO customers VALUES (%(CUST_ID)s, %(DAILY_LIMIT)s, %(FEE_PLAN)s)",
    "XFR_LOG": """
        INSERT INTO transfers VALUES (DEFAULT, %(XFR_REF)s, %(CUST_ID)s, %(XFR_DATE)s,
            %(FROM_ACCT)s, %(TO_ACCT)s, %(AMOUNT)s, %(FEE)s, %(STATUS)s)""",
    "ACCTONL": """
        INSERT INTO accounts VALUES (%(AC-ACCT-NO)s, %(AC-CUST-ID)s, %(AC-STATUS)s,
            %(AC-BALANCE)s::numeric * 100, %(AC-LAST-REFERENCE)s);
        INSERT INTO holds VALUES (%(AC-ACCT-NO)s, %(AC-HOLD-AMOUNT)s::numeric * 100)""",
}
LOG = """
    SELECT reference "XFR_REF", customer "CUST_ID", made_on "XFR_DATE", source "FROM_ACCT",
        destination "TO_ACCT", amount "AMOUNT", fee "FEE", status "STATUS" FROM transfers"""
ACCOUNTS = """
    SELECT number "AC-ACCT-NO", owner "AC-CUST-ID", state "AC-STATUS",
        balance_cents * 0.01 "AC-BALANCE", cents * 0.01 "AC-HOLD-AMOUNT",
        last_transfer "AC-LAST-REFERENCE" FROM accounts LEFT JOIN holds ON account = number"""


def rows_of(cursor: Any, query: str) -> list[Json]:
    cursor.execute(query)
    return [dict(zip((column.name for column in cursor.description), row)) for row in cursor]


def decide(given: Json) -> Json:
    try:
        with DATABASE.cursor() as cursor:
            for name, rows in {**given["$tables"], **given["$files"]}.items():
                cursor.executemany(LOADS[name], rows)
            outputs = answer(cursor, {**given, "now": given["$clock"]})
            return {**outputs, "$calls": outputs["messages"],
                    "$tables": {"XFR_LOG": rows_of(cursor, LOG)},
                    "$files": {"ACCTONL": rows_of(cursor, ACCOUNTS)}}
    finally:
        DATABASE.rollback()
