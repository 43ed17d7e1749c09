"""One table for cobeq's comparison and its three ports.

A row has `expect` and the answer as JSON text, then the paths that must differ, in order.
"""
import json

FIELDS = {"fee": "number", "big": "number", "day": "number", "name": "text", "edited": "text",
          "stamp": "text", "ID(1)": "text", "ID(2)": "text", "AMT(1)": "number", "AMT(2)": "number",
          "CC": "number", "YY": "number", "MM": "number", "DD": "text", "flag": "text",
          "plan": "text", "status": "number", "count": "number", "kind": "text"}
INPUTS = {"CC", "YY", "MM", "DD", "count", "kind"}
RECORD_FIELDS = {"F.AMT": "number", "F.ID": "text", "CICS LINK P.COMMAREA.CODE": "number",
                 "NUMBERS": "number", "F.Y(1)": "number", "F.MD(1)": "text",
                 "T.ID": "text", "T.AMT": "number", "T.NOTE": "text", "T.AT": "text",
                 "T.HOUR": "text", "LOG.AMT": "number", "K.ID": "text", "K.AMT": "number"}
DETAILS = {"T.ID": {"isKey": True}, "K.ID": {"isKey": True}, "T.AT": {"usage": "TIMESTAMP"},
           "T.HOUR": {"usage": "TIME"}}
# Of every row.
GIVEN = {"$files": {"IN": [{"ID": "A"}, {"ID": "B"}]}, "$before": [{"$files": {"OLD": ["line"]}}],
         "$tables": {"RATES": [{"PLAN": "A", "CAP": None}, {"PLAN": "B", "CAP": 5}]}}
SPACES = {"kind": "trailing-spaces", "fields": ["*"]}
FEE = '{"fee": "12.00"}'
BIG = '{"big": "123456789012345678901"}'
RECORDS = '{"$written": {"F": [{"ID": "A", "AMT": "1.00"}, {"ID": "B", "AMT": "2.00"}]}}'
SWAPPED = '{"$written": {"F": [{"ID": "B", "AMT": 2}, {"ID": "A", "AMT": 1}]}}'
CALLS = ('{"$calls": [{"call": "CICS LINK P", "COMMAREA": {"CODE": "1.0"}}, '
         '{"call": "CICS READ F", "options": ["EQUAL", "UPDATE"]}]}')
TABLE = '{"ID(1)": "A", "AMT(1)": "1.00", "ID(2)": "B", "AMT(2)": "2.00"}'
UPDATED = '{"$written": {"F": [{"ID": "A"}]}, "$files": {"F": [{"ID": "A"}]}}'


def loosened(kind, *fields, **more):
    return {"kind": kind, "fields": list(fields), "reason": "for the test", **more}


def answers(expect, key, passing, failing):
    return ([(expect, f'{{"{key}": {value}}}') for value in passing]
            + [(expect, f'{{"{key}": {value}}}', key) for value in failing])


NUMBERS = [
    *answers(FEE, "fee",
             ["12", "12.0", "1.2e1", "1200E-2", '"12.00"', '"12"', '"+012."', '".12e+02"'],
             ["11.999999", "12.001", "12.000000000000000000001", "11.999999999999999999999", "-12",
              "null", "true", '""', '" 12"', '"12\\n"', '"12,00"', '"1_2"', '"0xC"', '"NaN"', '"."',
              '"\\u0661\\u0662"', '"12e"', "[12]", '{"fee": 12}', '"12e99999999999"',
              "12." + "0" * 400]),
    *answers('{"fee": "0.00"}', "fee", ["-0", "-0.0", '"-0"', "0e400"],
             ["1e-400", "0e401", "null", "false", '""', '"-"']),
    *answers(BIG, "big", ["123456789012345678901", "1.23456789012345678901e20"],
             ["123456789012345678900", "123456789012345680000"]),
    *answers('{"big": 9007199254740993}', "big", ["9007199254740993"], ["9007199254740992"]),
]
TEXT = [
    *answers('{"name": "AB"}', "name", ['"AB"', '"AB  "', '"\\u0041B"'],
             ['"ab"', '" AB"', '"AB\\t"', '"AB\\u00a0"', '"AB\\u0000"', "null"]),
    *answers('{"name": ""}', "name", ['""', '"  "'], ["null", "0"]),
    *answers(r'{"name": "\u00e9\ud83d\ude00\"\\/\u0000\u2028"}', "name",
             ['"é😀\\"\\\\\\/\\u0000\u2028"'], ['"e\u0301😀\\"\\\\/\\u0000\u2028"']),
    *answers('{"edited": "12.00"}', "edited", ['"12.00"'], ["12.00", '"12.0"']),
    *answers('{"fee": {"hex": "40af"}}', "fee", ['{"hex": "40AF"}'],
             ['{"hex": "40a"}', '{"hex": "40ae"}', '"40af"', '{"hex": "40af", "more": 1}', "0"]),
]
UNDESCRIBED = [
    *answers('{"other": "12.00"}', "other", ["12", '"12.00"'], ['"12.0"']),
    *answers('{"other": "007"}', "other", ['"007"'], ["7"]),
    *answers('{"other": "-0.0"}', "other", [], ["0"]),
    *answers('{"other": "1234567890123456"}', "other", ["1234567890123456"], []),
    *answers('{"other": "123456789012345"}', "other", [], ["123456789012345"]),
    *answers('{"other": 7}', "other", ['"7.0"'], ["8", "true"]),
    *answers('{"other": null}', "other", ["null"], ['""', "0"]),
    *answers('{"other": true}', "other", ["true"], ["1", '"true"']),
]
WHOLE_ANSWERS = [
    (FEE, '{"more": 1, "fee": 12}'),
    (FEE, "{}", "fee"),
    (FEE, '{"Fee": 12}', "fee"),
    ('{"constructor": 1, "__proto__": 2}', "{}", "constructor", "__proto__"),
    ('{"constructor": 1, "__proto__": 2}', '{"__proto__": 2, "constructor": 1}'),
    *[(FEE, text, "$error") for text in (
        "", "null", "12", "[]", '"{}"', "{fee: 12}", '{"fee": 12,}', '{"fee": 12} x',
        '{"fee": 012}', '{"fee": 12', '{"fee" 12}', '{"fee": 12, "x": [1 2]}',
        '{"fee": NaN}', '{"fee": 1e999}', '{"fee": 11, "fee": 12}', '{"fee": 12, "x": "\\ud800"}',
        '{"fee": 12, "x": "a\tb"}', '{"fee": 12, "x": ' + "[" * 70 + "]" * 70 + "}",
        '{"fee": 12, "$error": "down"}')],
    (FEE, '{"fee": 12, "$abend": null, "$returnCode": "0", "$display": [], "$calls": [], '
          '"$written": {"F": []}, "$files": {"F": []}, "$clock": "now", "$replies": {}}'),
    (FEE, '{"fee": 12, "$returnCode": null, "$display": null, "$written": []}'),
    *[(FEE, f'{{"fee": 12, "{key}": {value}}}', key) for key, value in (
        ("$returnCode", '"bad"'), ("$returnCode", "true"), ("$returnCode", "[]"),
        ("$display", '"line"'), ("$display", "0"), ("$calls", '{"call": "X"}'),
        ("$written", '{"F": {"ID": "A"}}'), ("$written", '{"F": "line"}'), ("$files", '"F"'),
        ("$abnd", '"U0001"'), ("$Written", "{}"), ("$returncode", "0"), ("$", "null"))],
    (FEE, '{"fee": 12, "$abend": "S0C7", "$returnCode": 8, "$display": [""], "$calls": [{}], '
          '"$written": {"F": [{}]}}', "$abend", "$returnCode", "$display", "$calls", "$written"),
]
STRUCTURES = [
    (RECORDS, '{"$written": {"G": [], "F": [{"AMT": "1", "ID": "A ", "X": 1}, '
              '{"ID": "B", "AMT": 2}]}}'),
    (RECORDS, SWAPPED, *(f"$written.F[{at}].{key}" for at in (0, 1) for key in ("ID", "AMT"))),
    (RECORDS, '{"$written": {"F": [{"ID": "A"}]}}', "$written.F[0].AMT", "$written.F[1]"),
    (RECORDS, RECORDS.replace("]", ", {}]"), "$written.F[2]"),
    (RECORDS, RECORDS.replace("]", '], "G": ["line"]'), "$written.G"),
    (RECORDS, '{"$written": {}}', "$written.F"),
    ('{"$written": {"F": []}}', '{"$written": {"F": {}}}', "$written.F"),
    (RECORDS, RECORDS.replace("]", '], "G": {"ID": "A"}'), "$written.G"),
    (RECORDS, RECORDS.replace('{"ID"', '{"$verb": "WRITE", "$key": 1, "FILLER(3:2)": " ", "ID"')),
    *[(RECORDS, RECORDS.replace('"ID": "A"', f'"ID": "A", "{key}": {value}'),
       f"$written.F[0].{key}") for key, value in (
           ("$verb", '"DELETE"'), ("$length", "1"), ("$vreb", '"WRITE"'), ("FILLER(3:2)", '"X"'))],
    ('{"$files": {"F": []}}', '{"$files": {"F": [], "G": ["line"]}}', "$files.G"),
    (FEE, '{"fee": 12, "$files": {"IN": [{"ID": "B"}, {"ID": "A "}], "OLD": ["line"]}}'),
    *[(FEE, f'{{"fee": 12, "$files": {files}}}', "$files") for files in (
        '{"IN": []}', '{"IN": [{"ID": "A"}]}', '{"IN": [{"ID": "A"}, {"ID": "C"}]}', '{"OLD": []}',
        '{"IN": [{"ID": "A"}, {"ID": "B"}, {"ID": "B"}]}', '{"IN": {}}', '{"NEW": ["line"]}')],
    ('{"$written": {"G": ["x"]}}', '{"$written": {"G": ["x"]}, "$files": {"G": ["x"]}}'),
    ('{"$written": {"G": ["x"]}}', '{"$written": {"G": ["x"]}, "$files": {"G": ["y"]}}', "$files"),
    ('{"$abend": "U0001"}', '{"$abend": "U0001", "$files": {"IN": []}}'),
    ('{"$written": {"NUMBERS": ["1.50"]}}', '{"$written": {"NUMBERS": [1.5]}}'),
    ('{"$display": ["12.00"]}', '{"$display": [12.00]}', "$display[0]"),
    ('{"$display": ["A", "B"]}', '{"$display": ["A  ", "B"]}'),
    (CALLS, CALLS.replace('"1.0"', '"1"').replace('"EQUAL", "UPDATE"', '"UPDATE", "EQUAL"')),
    (CALLS, CALLS.replace('"1.0"', "2"), "$calls[0].COMMAREA.CODE"),
    (CALLS, CALLS.replace('"EQUAL", ', ""), "$calls[1].options"),
    (CALLS, CALLS.replace('["EQUAL", "UPDATE"]', '"UPDATE"'), "$calls[1].options"),
    (CALLS, CALLS.replace('"COMMAREA"', '"options": ["X"], "COMMAREA"'), "$calls[0].options"),
    (CALLS, '{"$calls": [{"call": "CICS READ F"}]}', "$calls[0].call"),
    (CALLS, CALLS.replace('"call": "CICS LINK P", ', ""), "$calls[0].call"),
]


def stored(key, name, columns, *rows):
    """A row that is short lacks its last columns."""
    return json.dumps({key: {name: [dict(zip(columns.split(), row)) for row in rows]}})


def keyed(*rows):
    return stored("$tables", "T", "ID AMT NOTE", *rows)


def log(*rows):
    return stored("$tables", "LOG", "WHO AMT NOTE", *rows)


def times(column, expect, passing, failing):
    def row(value):
        return stored("$tables", "T", f"ID {column}", ("A", value))

    return ([(row(expect), row(value)) for value in passing]
            + [(row(expect), row(value), f"$tables.T[0].{column}") for value in failing])


A, B, C = ("A", "1.00", "x"), ("B", "2.00", None), ("C", "3.00", "z")
STORED = [
    (keyed(A, B), keyed(("B", 2, None), ("A ", "1", "x"))),
    (keyed(A, B), keyed(("B", 2, ""), A), "$tables.T[1].NOTE"),
    (keyed(A, B), keyed(B, ("A", None, None)), "$tables.T[0].AMT", "$tables.T[0].NOTE"),
    (keyed(A, B), keyed(("B", 1, "x"), ("A", 2, None)),
     *(f"$tables.T[{at}].{key}" for at in (0, 1) for key in ("AMT", "NOTE"))),
    (keyed(A, B), keyed(B[:2], A), "$tables.T[1].NOTE"),
    (keyed(A, B), keyed(B), "$tables.T[0]"),
    (keyed(A, B), keyed(C, B, A, A), "$tables.T[2]", "$tables.T[3]"),
    (keyed(A, B), keyed(C, B), "$tables.T[0]", "$tables.T[2]"),
    (keyed(A, B), keyed(B, ("D", 1, "x")), "$tables.T[0].ID"),
    (keyed(), keyed(A), "$tables.T[0]"),
    (keyed(), '{"$tables": {}}', "$tables.T"),
    (keyed(), "{}", "$tables"),
    (keyed(A), '{"$tables": {"T": ["A"]}}', "$tables.T[0]", "$tables.T[1]"),
    (log(A, A, B), log(A, B, A)),
    (log(A, A, B), log(A, B, B), "$tables.LOG[1]", "$tables.LOG[3]"),
    (log(A, B), log(("B", 9, None), ("A", 9, "x")), "$tables.LOG[0].AMT", "$tables.LOG[1].AMT"),
    (log(A[:1], A[:2], A), log(A, ("A", 1, "y"), ("A", 7, "y"))),
    (log(A[:2], A), log(("A", 1, "y"), ("A", 1, "z")), "$tables.LOG[1].NOTE"),
    *times("AT", "2024-02-29T10:20:00.000000",
           ["2024-02-29 10:20:00", "2024-02-29T10:20", "2024-02-29T10:20:00.0"],
           ["2024-02-29T10:20:00.000001", "2024-02-29T10:2", "2024-02-29", "10:20:00", None,
            "2024-02-29T10:20:00.", "2024-02-29T10:20:00+01", "2024-02-29T10:20.0"]),
    *times("AT", "2024-02-29T10:20:30.120000", ["2024-02-29 10:20:30.12"],
           ["2024-02-29 10:20:30.012", "2024-02-29 10:20:30"]),
    *times("HOUR", "10:20:30", ["10:20:30.000"], ["10:20:3", "10:20", "10.20.30"]),
    *times("NOTE", "10:20:00", [], ["10:20"]),
    (FEE, '{"fee": 12, "$tables": {"NEW": [], '
          '"RATES": [{"PLAN": "B", "CAP": 5}, {"PLAN": "A", "CAP": null}]}}'),
    *[(FEE, f'{{"fee": 12, "$tables": {tables}}}', "$tables") for tables in (
        '{"RATES": []}', '{"NEW": [{"A": 1}]}', '"T"',
        '{"RATES": [{"PLAN": "B", "CAP": 5}, {"PLAN": "A", "CAP": 0}]}')],
    (keyed(), '{"$tables": {"T": [], "RATES": []}}', "$tables.RATES"),
    (stored("$files", "K", "ID AMT", A, B), stored("$files", "K", "ID AMT", B, A)),
    (stored("$files", "K", "ID AMT", A, B), stored("$files", "K", "ID AMT", ("B", 1), A),
     "$files.K[1].AMT"),
    (stored("$files", "K", "ID AMT", A, B), stored("$files", "K", "ID AMT", B), "$files.K[0]"),
    (stored("$files", "F", "$key ID", (1, "A"), (4, "B")),
     stored("$files", "F", "$key ID", (4, "B"), (1, "C")), "$files.F[0].ID"),
    *[(stored(key, name, "ID", A, B), stored(key, name, "ID", B, A),
       f"{key}.{name}[0].ID", f"{key}.{name}[1].ID")
      for key, name in (("$files", "F"), ("$written", "K"))],
]

MAPPINGS = [
    SPACES,
    {"kind": "iso-date", "fields": ["CC", "YY", "MM", "DD"], "parts": ["CC", "YY", "MM", "DD"],
     "key": ["due"]},
    {"kind": "iso-date", "fields": ["F.Y(1)", "F.MD(1)"], "parts": ["YYYY", "MM-DD"],
     "key": ["F.paid(1)"]},
    {"kind": "iso-date", "fields": ["day"], "parts": ["YYYYDDD"]},
    {"kind": "iso-date", "fields": ["stamp"], "parts": ["DD/MM/YY"], "firstYear": 1950},
    {"kind": "boolean", "fields": ["flag"], "values": {"Y": True, "N": False}},
    {"kind": "enum", "fields": ["plan", "F.ID", "T.NOTE"],
     "values": {"Q": "QUARTERLY", "A": "B", "": "NO"}},
    {"kind": "enum", "fields": ["status", "CICS LINK P.COMMAREA.CODE"],
     "values": {"0": "RATED", "04": "REVIEW"}},
    {"kind": "enum", "fields": ["kind"], "values": {"X": "OUT", "M": "OUT"}, "other": "IN"},
    {"kind": "default", "fields": ["CC", "YY", "MM", "DD", "fee", "name", "F.AMT"]},
    {"kind": "default", "fields": ["flag"], "value": "N"},
    {"kind": "default", "fields": ["count"], "value": "1"},
]
PARTS = ("CC", "YY", "MM", "DD")
LEAP_DAY = '{"CC": 20, "YY": 24, "MM": 2, "DD": "29"}'
NO_DATE = '{"CC": 0, "YY": 0, "MM": 0, "DD": ""}'
PAID = '{"$written": {"F": [{"ID": "Q", "AMT": "0.00", "Y(1)": 1999, "MD(1)": "12-31"}]}}'
MAPPED = [
    (LEAP_DAY, '{"due": "2024-02-29"}'),
    (LEAP_DAY, '{"due": "1924-02-29"}', "CC"),
    (LEAP_DAY, '{"due": "2024-29-02"}', "MM", "DD"),
    *[(LEAP_DAY, answer, *PARTS) for answer in (
        LEAP_DAY, "{}", '{"due": null}', '{"due": 20240229}', '{"due": "2024-02-29T00:00"}',
        '{"due": "2024-2-29"}', '{"due": [20, 24, 2, "29"]}', '{"due": ["20", 24.0, 2, "29 "]}')],
    ('{"CC": 20, "YY": 24, "MM": 13, "DD": "00"}', '{"due": "2024-13-00"}'),
    ('{"CC": 20, "YY": 24, "MM": 2, "DD": "??"}', '{"due": [20, 24, 2, "??"]}'),
    (NO_DATE, "{}"),
    (NO_DATE, '{"due": null}'),
    (NO_DATE, '{"due": "0000-00-00"}', "DD"),
    (NO_DATE, '{"YY": 24}', *PARTS),
    *answers('{"day": 2024366}', "day", ['"2024-12-31"'], ["2024366", '"2024366"', "null"]),
    *answers('{"day": 2023366}', "day", ["2023366"], ['"2024-01-01"', '"2023-12-32"']),
    *answers('{"day": 2023000}', "day", ["2023000"], ['"2023-02-29"', '"2022-12-31"']),
    *answers('{"stamp": "01/02/49"}', "stamp", ['"2049-02-01"'], ['"1949-02-01"', '"01/02/49"']),
    *answers('{"stamp": "01/02/50"}', "stamp", ['"1950-02-01"'], ['"2050-02-01"']),
    *answers('{"flag": "Y"}', "flag", ["true"], ["false", '"Y"', '"Y "', '"true"', "1", "null"]),
    *answers('{"flag": "N"}', "flag", ["false", "null"], ["true", '"N"', "0"]),
    *answers('{"flag": ""}', "flag", ['""'], ["false", "null"]),
    *answers('{"plan": "Q"}', "plan", ['"QUARTERLY"'], ['"Q"', '"quarterly"', '"NO"', "null"]),
    *answers('{"plan": "Z"}', "plan", ['"Z"'], ['"NO"']),
    *answers('{"plan": "A"}', "plan", ['"B"'], ['"A"']),
    *answers('{"plan": "B"}', "plan", [], ['"B"', '{"unmapped": "B"}']),
    *answers('{"status": 4}', "status", ['"REVIEW"'], ["4", '"4.0"', '"RATED"']),
    *answers('{"status": 8}', "status", ["8"], ['"REVIEW"']),
    ('{"status": 0}', "{}", "status"),
    ('{"fee": "0.00", "name": "", "flag": "N", "count": 1}', "{}"),
    ('{"fee": "0.00", "name": "", "count": 1}', '{"fee": 0, "name": null, "count": null}'),
    ('{"fee": "0.01", "name": "A", "count": 0}', "{}", "fee", "name", "count"),
    (PAID, '{"$written": {"F": [{"ID": "QUARTERLY", "paid(1)": "1999-12-31"}]}}'),
    (PAID, '{"$written": {"F": [{"ID": "Q", "AMT": 1, "paid(1)": "1999-12-30"}]}}',
     "$written.F[0].ID", "$written.F[0].AMT", "$written.F[0].MD(1)"),
    (keyed(("A", 1, "Q"), B), keyed(B, ("A", 1, "QUARTERLY"))),
    (keyed(("A", 1, "Q")), keyed(("A", 1, "Q")), "$tables.T[0].NOTE"),
    (PAID, '{"$written": {"F": []}}', "$written.F[0]"),
    ('{"$written": {"F": [{"hex": "00"}]}}', '{"$written": {"F": [{"hex": "00"}]}}'),
    (CALLS.replace('"1.0"', "4"), CALLS.replace('"1.0"', '"REVIEW"')),
    (CALLS.replace('"1.0"', "4"), CALLS.replace('"1.0"', "4"), "$calls[0].COMMAREA.CODE"),
]
# Under MAPPINGS: a fixture's `given`, and what the service gets. Without `count` it is 0.
REQUESTS = [
    ({"CC": 20, "YY": 4, "MM": 2, "DD": "09", "flag": "Y", "plan": "Q", "status": 4, "count": 1},
     {"due": "2004-02-09", "flag": True, "plan": "QUARTERLY", "status": "REVIEW"}),
    ({"CC": 0, "YY": 0, "MM": 0, "DD": "", "flag": "N", "fee": "0.00", "name": "", "count": 2},
     {"count": 2}),
    ({"CC": 20, "MM": 13, "DD": "00", "fee": "0.01", "plan": ""},
     {"due": "2000-13-00", "fee": "0.01", "plan": "NO", "count": 0}),
    ({"CC": 20, "YY": 100, "MM": -1, "DD": {"hex": "0000"}, "flag": "?", "plan": "Z", "status": 8},
     {"due": [20, 100, -1, {"hex": "0000"}], "flag": "?", "plan": "Z", "status": 8, "count": 0}),
    ({"plan": "B", "stamp": "2024-02-29", "day": 2023366, "kind": "M"},
     {"plan": {"unmapped": "B"}, "stamp": {"unmapped": "2024-02-29"}, "day": 2023366,
      "kind": "OUT", "count": 0}),
    ({"stamp": "29/02/00", "day": 2024060, "kind": "?"},
     {"stamp": "2000-02-29", "day": "2024-02-29", "kind": "IN", "count": 0}),
    ({"count": 1, "$tables": {"T": [{"NOTE": "Q"}, {"NOTE": None}]}},
     {"$tables": {"T": [{"NOTE": "QUARTERLY"}, {"NOTE": None}]}}),
    ({"count": 1, "$before": [{"flag": "Y", "count": 1}],
      "$files": {"F": [{"ID": "Q", "AMT": "0.00", "Y(1)": 1999, "MD(1)": "12-31"}, "line"]},
      "$replies": {"CICS LINK P": [{"COMMAREA": {"CODE": 0}}, {"COMMAREA": {"CODE": None}}]}},
     {"$before": [{"flag": True}],
      "$files": {"F": [{"ID": "QUARTERLY", "paid(1)": "1999-12-31"}, "line"]},
      "$replies": {"CICS LINK P": [{"COMMAREA": {"CODE": "RATED"}},
                                   {"COMMAREA": {"CODE": None}}]}}),
]

# The normalisations of each suite, and its rows.
SUITES = {
    "Usual": ([SPACES], NUMBERS + TEXT + UNDESCRIBED + WHOLE_ANSWERS + STRUCTURES + STORED),
    "Mapped": (MAPPINGS, MAPPED),
    "Values": ([
        loosened("trailing-spaces", "edited"),
        loosened("null-is-blank", "name", "fee"),
        loosened("tolerance", "fee", "F.AMT", within="0.005"),
        loosened("date", "day", format="YYYYDDD"),
        loosened("date", "stamp", format="DD/MM/YY"),
    ], [
        *answers('{"name": "A"}', "name", ['"A"'], ['"A "', "null"]),
        *answers('{"edited": "A"}', "edited", ['"A "'], []),
        *answers('{"name": ""}', "name", ["null", '" "'], ["0", '"\\t"']),
        *answers('{"name": null}', "name", ['""'], ['"A"']),
        *answers('{"edited": ""}', "edited", [], ["null"]),
        *answers('{"fee": "0.00"}', "fee", [], ["null"]),
        ('{"name": ""}', "{}", "name"),
        *answers(FEE, "fee", ["12.005", "11.995"], ["12.00500000000000000001", "11.9949"]),
        *answers(BIG, "big", [], ["123456789012345678901.001"]),
        (RECORDS, RECORDS.replace('"2.00"', "2.004")),
        *answers('{"day": 2024366}', "day", ['"2024-12-31"', "2024366"],
                 ['"2024-12-30"', '"2024-12-31T00:00"', '"20241231"']),
        *answers('{"day": 1600001}', "day", [], ['"1600-01-01"']),
        *answers('{"stamp": "29/02/24"}', "stamp", ['"2024-02-29"', '"29/02/24"'], ['"2024-2-29"']),
        *answers('{"stamp": "29/02/23"}', "stamp", [], ['"2023-02-29"']),
        *answers('{"stamp": "01/13/23"}', "stamp", [], ['"2023-13-01"']),
    ]),
    "LeftOut": ([
        SPACES, loosened("mask", "stamp", "$display", "F.AMT", "T.ID", "LOG"),
        loosened("final-state", "*"),
    ], [
        (keyed(A, B), keyed(("1", *B[1:]), ("2", *A[1:]))),
        (keyed(A, B), keyed(("A", 9, None), ("B", *A[1:])), "$tables.T[1].AMT"),
        (log(A), log(B), "nothing"),
        ('{"fee": "12.00", "stamp": "A"}', '{"fee": 12, "stamp": "B", "$display": ["A"]}'),
        ('{"fee": "12.00", "stamp": "A", "$display": ["A"]}', '{"fee": 12}'),
        ('{"fee": "12.00", "stamp": "A"}', '{"stamp": "A"}', "fee"),
        ('{"stamp": "A"}', '{"stamp": "A"}', "nothing"),
        (RECORDS, '{"$written": {"F": [{"ID": "A"}, {"ID": "B", "AMT": 9}]}}'),
        (RECORDS, "{}", "$written"),
        (UPDATED, '{"$files": {"F": [{"ID": "A"}]}}'),
        (UPDATED, '{"$written": {"F": [{}, {}]}, "$files": {"F": [{"ID": "A"}]}}'),
        (UPDATED, '{"$written": {"G": [{}]}, "$files": {"F": [{"ID": "B"}]}}',
         "$written.G", "$files.F[0].ID"),
    ]),
    "Unordered": ([
        SPACES, loosened("unordered", "F", key=["ID"]), loosened("unordered", "$display", "$calls"),
        loosened("unordered", "ID(1)", "AMT(1)", "ID(2)", "AMT(2)", key=["ID(1)"],
                 rows=[["ID(1)", "AMT(1)"], ["ID(2)", "AMT(2)"]]),
    ], [
        (RECORDS, SWAPPED),
        (RECORDS, SWAPPED.replace("2", "3"), "$written.F[1].AMT"),
        (RECORDS, SWAPPED.replace('"A"', '"C"'), "$written.F[0].ID"),
        (RECORDS, SWAPPED.replace("[", '[{"ID": "B", "AMT": 2}, '), "$written.F[2]"),
        (RECORDS, '{"$written": {"F": [{"ID": "A", "AMT": 1}]}}', "$written.F[1]"),
        ('{"$display": ["A", "A", "B"]}', '{"$display": ["B", "A ", "A"]}'),
        ('{"$display": ["A", "A", "B"]}', '{"$display": ["B", "A", "B"]}', "$display[1]"),
        (CALLS, '{"$calls": [{"call": "CICS READ F", "options": ["UPDATE", "EQUAL"]}, '
                '{"call": "CICS LINK P", "COMMAREA": {"CODE": 1}}]}'),
        (TABLE, '{"ID(1)": "B", "AMT(1)": 2, "ID(2)": "A", "AMT(2)": 1}'),
        (TABLE, '{"ID(1)": "B", "AMT(1)": 1, "ID(2)": "A", "AMT(2)": 2}', "AMT(1)", "AMT(2)"),
        (TABLE, '{"ID(1)": "B", "AMT(1)": 2}', "ID(1)", "AMT(1)"),
    ]),
}
