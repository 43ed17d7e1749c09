"""One table for cobeq's comparison and its three ports.

A row has `expect` and the answer as JSON text, then the paths that must differ, in order.
"""
FIELDS = {"fee": "number", "big": "number", "day": "number", "name": "text", "edited": "text",
          "stamp": "text", "ID(1)": "text", "ID(2)": "text", "AMT(1)": "number", "AMT(2)": "number"}
RECORD_FIELDS = {"F.AMT": "number", "F.ID": "text", "CICS LINK P.COMMAREA.CODE": "number",
                 "NUMBERS": "number"}
# Of every row.
GIVEN = {"$files": {"IN": [{"ID": "A"}, {"ID": "B"}]}, "$before": [{"$files": {"OLD": ["line"]}}]}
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

# The normalisations of each suite, and its rows.
SUITES = {
    "Usual": ([SPACES], NUMBERS + TEXT + UNDESCRIBED + WHOLE_ANSWERS + STRUCTURES),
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
        SPACES, loosened("mask", "stamp", "$display", "F.AMT"), loosened("final-state", "*"),
    ], [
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
