"""Rewrites the C of `cobc -C -debug` to call the functions of probes.h.

The linker could not wrap the comparisons, since several are inline, and none knows its site.
"""

import re
import sys
from collections.abc import Iterator

OPAQUE = r'"(?:\\.|[^"\\])*"|/\*.*?\*/'
# Each of libcob's functions, and the probe that takes its place, with its first arguments.
COMPARISONS = {"memcmp": "fuzzCompareBytes", "cob_cmp_numdisp": "fuzzCompareZoned",
               "cob_decimal_cmp": "fuzzCompareDecimals",
               **dict.fromkeys(["cob_cmp", "cob_cmp_float", "cob_numeric_cmp"],
                               "fuzzCompareFields"),
               **dict.fromkeys([f"cob_cmp_{kind}" for kind in
                                ("int", "uint", "llint", "packed", "packed_int")],
                               "fuzzCompareToInteger")}
OTHERS = {"cob_is_numeric": ["fuzzIsNumeric"], "cob_decimal_get_field": ["fuzzStore"],
          "cob_add": ["fuzzCombine", "'+'"], "cob_sub": ["fuzzCombine", "'-'"],
          "cob_mul": ["fuzzCombine", "'*'"], "cob_div": ["fuzzCombine", "'/'"],
          "cob_add_int": ["fuzzAddInteger", "1"], "cob_sub_int": ["fuzzAddInteger", "-1"],
          "cob_div_quotient": ["fuzzQuotient"], "cob_move": ["fuzzMove"]}
BINARY = re.compile(r"cob_cmp(swp)?_(?:align_)?([su])(\d+)")
CALL = re.compile(rf"{OPAQUE}|\n *P_initialize:.*?goto P_ret_initialize;"
                  r"|\b(?P<name>memcmp|cob_\w+) \(|(?P<cast>\(int\))\((?!int\))", re.S)
MARK = re.compile(rf"{OPAQUE}|[(),]| - ", re.S)
RELATION = re.compile(r"\)? *([<>]=?|[=!]=) 0\b")
HOLDS = {"<": 1, "==": 2, "<=": 3, ">": 4, "!=": 5, ">=": 6}
LITERAL = ("(cob_field *)&c_", "&cob_all_")
BODY = re.compile(r"^static int\n(\w+) \(const int entry([^)]*)\)$", re.M)
ENTRY = re.compile(r"^/\* ENTRY '.*' \*/\s+int\n(\w+) \(", re.M)

Edit = tuple[int, int, str]


def outer_marks(text: str, start: int) -> list[re.Match[str]]:
    """The commas and minus signs in the parentheses that open before `start`, and their end."""
    marks, depth = [], 0
    for mark in MARK.finditer(text, start):
        if depth == 0 and mark[0] in (",", " - ", ")"):
            marks.append(mark)
        depth += (mark[0] == "(") - (mark[0] == ")")
        if depth < 0:
            break
    return marks


def subtraction_edits(text: str, start: int, site: int) -> list[Edit]:
    """cobc compares two bytes or two indexes by subtracting them."""
    *inner, end = outer_marks(text, start)
    relation = RELATION.match(text, end.end())
    if not relation or [mark[0] for mark in inner] != [" - "]:
        return []
    minus, first = inner[0], f"({site}, {HOLDS[relation[1]]}, "
    operands = [text[start:minus.start()].strip(), text[minus.end():end.start()].strip()]
    if all(one.startswith("*(") or one.isdigit() for one in operands) and not re.match(
            r"\*\((?!cob_u8_ptr)[\w ]+\*\)", operands[0]):
        left, right = ("&(cob_u8_t){" if one.isdigit() else "&" for one in operands)
        return [(start - 1, start, f"fuzzCompareBytes {first}{left}"),
                (*minus.span(), "}" * operands[0].isdigit() + f", {right}"),
                (*end.span(), "}" * operands[1].isdigit() + ", 1)")]
    return [(start - 1, start, f"fuzzCompareIntegers {first}(cob_s64_t)("),
            (*minus.span(), "), (cob_s64_t)("), (*end.span(), "))")]


def call_edits(text: str, call: re.Match[str], site: int) -> list[Edit]:
    name, binary = call["name"], BINARY.fullmatch(call["name"])
    if name in OTHERS and not (name == "cob_move" and text.startswith(LITERAL, call.end())):
        probe, *arguments = OTHERS[name]
    elif binary or name in COMPARISONS:
        # SEARCH ALL keeps the order, and tests it later.
        relation = RELATION.match(text, outer_marks(text, call.end())[-1].end())
        probe = COMPARISONS.get(name, "fuzzCompareBinary")
        arguments = [str(HOLDS[relation[1] if relation else "=="])]
        if binary:
            flags = ["COB_FLAG_BINARY_SWAP" if binary[1] else "0",
                     "COB_FLAG_HAVE_SIGN" if binary[2] == "s" else "0"]
            arguments += [str(int(binary[3]) // 8), " | ".join(flags)]
    else:
        return []
    return [(*call.span(), f"{probe} ({', '.join([str(site), *arguments])}, ")]


class Instrumenter:
    """Numbers the sites of all the programs that are linked together."""

    def __init__(self) -> None:
        self.site_count = 0

    def edits(self, text: str) -> Iterator[Edit]:
        for call in CALL.finditer(text):
            if call["name"]:
                edits = call_edits(text, call, self.site_count)
            else:
                edits = subtraction_edits(text, call.end(), self.site_count) if call["cast"] else []
            self.site_count += bool(edits)
            yield from edits

    def program(self, text: str, starter: str) -> str:
        """`starter` is a new function, which sets up the storage of the file's programs."""
        pieces, done = [], 0
        for start, end, new in sorted(self.edits(text)):
            pieces += [text[done:start], new]
            done = end
        text = "".join(pieces) + text[done:]
        text = text.replace("#include <libcob.h>", '#define FUZZ_PROGRAM\n#include "probes.h"', 1)
        text = re.sub(r"cob_decimal_set_field \((dc_\d+), .*;", r"\g<0> fuzzRestoreConstant (&\1);",
                      text)
        text = text.replace(" initialized = 1;", " initialized = 1;\n"
                            "  if (fuzzIsStarting) { cob_module_leave (module); return 0; }")
        calls = [f"{name} (0{', 0' * parameters.count(',')});"
                 for name, parameters in BODY.findall(text)]
        if len(calls) != text.count("if (fuzzIsStarting)") or not calls:
            sys.exit("the fuzzer does not know the C that this cobc writes; it needs GnuCOBOL 3.1")
        return f"{text}\nvoid {starter} (void) {{ {' '.join(calls)} }}\n"


def restored(header: str) -> str:
    """Marks the storage, and the state of ALTER, in one of the headers that cobc writes."""
    return re.sub(r"^static (?=(?:cob_u8_t|int)\s+(?:b|label_l)_\d+)", "static FUZZ_RESTORED ",
                  header, flags=re.M)
