"""A copy of a fixed-format program with other names and another order of paragraphs.

The copy is made from the text alone, so it owes nothing to the analysis that it is to test. A new
name is as long as the old one, so every line keeps its columns.
"""

import codecs
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

WORD = re.compile(r"""'[^']*'?|"[^"]*"?|\*>.*|[A-Za-z0-9][\w-]*|\.(?=\s|$)|[():]""")
PLACE = re.compile(r"\*> (.+):\d+$")
NO_NAMES = {"FILLER", "PIC", "PICTURE", "REDEFINES", "VALUE", "OCCURS", "USAGE", "COMP", "COMP-3"}
NO_HEADERS = {"EXIT", "GOBACK", "CONTINUE", "ELSE", "DECLARATIVES"}
# Compilers and services know these items by their names.
RESERVED = re.compile(r"SQL|DFH|EIB|DIB|MQ")
LEAVING = re.compile(r"\b(GOBACK|STOP RUN|GO TO \S+|CICS RETURN ((?!END-EXEC).)*END-EXEC)$")
CONDITIONAL = {"AT", "END", "INVALID", "ERROR", "OVERFLOW", "EXCEPTION", "SEARCH", "SENTENCE",
               "DEPENDING", "RESP", "NOHANDLE"}


@dataclass
class Paragraph:
    name: str
    is_section: bool = False
    is_own: bool = True  # Its header is in the program's file, and not in a copybook.
    words: list[str] = field(default_factory=list)

    def ends_run(self) -> bool:
        """Whether its last statement leaves it in any case."""
        last = " ".join(self.words[:-1]).rpartition(" . ")[2].split()
        if CONDITIONAL & set(last) or any(last.count(verb) != last.count(f"END-{verb}")
                                          for verb in ("IF", "EVALUATE")):
            return False
        return bool(LEAVING.search(" ".join(last)))


class Program:
    """From the output of `cobeq dump --source`."""

    def __init__(self, expanded: str, source: Path) -> None:
        self.words: list[str] = []
        self.is_own: list[bool] = []
        own = True
        for line in expanded.splitlines():
            if place := PLACE.match(line):
                own = Path(place[1]).name == source.name
            words = [word if word[0] in "'\"" else word.upper() for word in WORD.findall(line)
                     if not word.startswith("*>")]
            self.words += words
            self.is_own += [own] * len(words)
        self.paragraphs = list(self._paragraphs())

    def _paragraphs(self) -> Iterator[Paragraph]:
        words = [*self.words, "", ""]
        starts = [at for at, word in enumerate(words) if word == "PROCEDURE"
                  and words[at + 1] == "DIVISION"]
        at = words.index(".", starts[0]) + 1 if starts else len(self.words)
        paragraph = Paragraph("")
        while at < len(self.words):
            name, after = words[at], words[at + 1]
            if (words[at - 1] == "." and after in (".", "SECTION") and name[0].isalnum()
                    and name not in NO_HEADERS and not name.startswith("END-EXEC")):
                if paragraph.name or paragraph.words:
                    yield paragraph
                paragraph = Paragraph(name, after == "SECTION", self.is_own[at])
            else:
                paragraph.words.append(name)
            at += 1
        yield paragraph

    def _work_items(self) -> tuple[set[str], set[str]]:
        """The items of WORKING-STORAGE and LOCAL-STORAGE, and the other items."""
        work: set[str] = set()
        others: set[str] = set()
        declared = None
        for before, word, after in zip(self.words, self.words[1:], self.words[2:], strict=False):
            if after in ("SECTION", "DIVISION"):
                declared = {"WORKING-STORAGE": work, "LOCAL-STORAGE": work, "FILE": others,
                            "LINKAGE": others}.get(word)
            elif declared is not None and before in (".", "END-EXEC") and word.isdigit():
                declared.add(after)
        return work - NO_NAMES, others

    def _words_of_services(self) -> set[str]:
        """Those in EXEC blocks that name no item or paragraph."""
        found: set[str] = set()
        for block in re.findall(r"\bEXEC (.*?) END-EXEC", " ".join(self.words)):
            operand = r": \S+|\bTO \S+" if block.startswith("SQL") else r"\([^()]*\)"
            found.update(re.sub(operand, "", block).split())
        return found

    def new_names(self) -> dict[str, str]:
        """For each work item and paragraph that no copybook names."""
        work, others = self._work_items()
        kept = others | self._words_of_services()
        kept |= {word for word, own in zip(self.words, self.is_own, strict=True) if not own}
        kept |= {after for word, after in zip(self.words, self.words[1:], strict=False)
                 if word in ("PROGRAM-ID", "ASSIGN")}
        # SEND MAP('M') means the record MO, and RECEIVE MAP means MI.
        kept |= {word[1:-1] + end for word in self.words if word[0] in "'\"" for end in "IO"}
        taken = set(self.words)
        names = {name: codecs.encode(name, "rot13")
                 for name in (work | {one.name for one in self.paragraphs}) - kept
                 if not RESERVED.match(name)}
        # A short word could become a reserved one.
        return {old: new for old, new in names.items()
                if new not in taken and (len(new) > 3 or len(new) == 1)}

    def chunks(self) -> list[list[Paragraph]]:
        """Runs of paragraphs that must stay together. The first and the last must stay in place."""
        all_ = self.paragraphs
        places = {one.name: at for at, one in enumerate(all_)}
        if (len(places) < len(all_) or self.words.count("PROGRAM-ID") > 1
                or {"DECLARATIVES", "ALTER", "ENTRY", "REPLACE"} & set(self.words)):
            return [all_]
        ranges: set[tuple[int, int]] = {(0, -1)}
        jumps: list[set[int]] = [set() for _ in all_]
        for at, one in enumerate(all_):
            words = ["", *one.words, "", ""]
            for index, word in enumerate(words):
                if not word or word not in places or words[index - 1] in ("THRU", "THROUGH"):
                    continue
                if words[index - 1] in ("PERFORM", "PROCEDURE", "IS"):
                    is_range = words[index + 1] in ("THRU", "THROUGH")
                    last = places.get(words[index + 2], -1) if is_range else places[word]
                    ranges.add((places[word], self._end_of(last)))
                elif words[index - 1] == "(" or "WHENEVER" in words:
                    ranges.add((places[word], -1))
                else:
                    jumps[at].add(places[word])
        tied = {at for first, last in ranges for at in self._falling(first, last, jumps)}
        tied |= {at for first, last in ranges for at in range(first, last)}
        has_sections = any(all_[first].is_section for first, last in ranges if last >= 0)
        chunks: list[list[Paragraph]] = [[]]
        for at, one in enumerate(all_):
            if at > 0 and at - 1 not in tied and one.is_own and one.is_section >= has_sections:
                chunks.append([])
            chunks[-1].append(one)
        return chunks if len(all_) - 1 in tied else [*chunks, []]

    def _end_of(self, at: int) -> int:
        if at >= 0 and self.paragraphs[at].is_section:
            while at + 1 < len(self.paragraphs) and not self.paragraphs[at + 1].is_section:
                at += 1
        return at

    def _falling(self, first: int, last: int, jumps: list[set[int]]) -> Iterator[int]:
        """The paragraphs out of which control can fall while this range is performed."""
        seen, waiting = set(), [first]
        while waiting:
            at = waiting.pop()
            if at in seen or at == len(self.paragraphs):
                continue
            seen.add(at)
            waiting += jumps[at]
            if at != last and not self.paragraphs[at].ends_run():
                waiting.append(at + 1)
                yield at


def code_of(line: str) -> str:
    return "" if line[6:7] in ("*", "/") else line[7:72]


def renamed(lines: list[str], names: dict[str, str]) -> list[str]:
    def rename(line: str) -> str:
        code = WORD.sub(lambda word: names.get(word[0].upper(), word[0]), code_of(line))
        return line[:7] + code + line[7 + len(code):]

    return [rename(line) for line in lines]


def reordered(lines: list[str], chunks: list[list[Paragraph]]) -> list[str]:
    """As it was, if there is no other safe order, or if a header does not start a line."""
    firsts = [" ".join(WORD.findall(code_of(line).upper())[:2]) for line in lines]
    starts: list[int] = []
    at = firsts.index("PROCEDURE DIVISION") if "PROCEDURE DIVISION" in firsts else len(lines)
    for chunk in chunks[1:]:
        header = chunk and f"{chunk[0].name} {'SECTION' if chunk[0].is_section else '.'}"
        found = [index for index in range(at, len(lines))
                 if firsts[index] == (header or "END PROGRAM")
                 and not code_of(lines[index]).startswith("    ")]
        if header and not found:
            return lines
        starts.append(at := found[0] if found else len(lines))
    if len(starts) < 3:
        return lines
    parts = [lines[start:end] for start, end in zip(starts, starts[1:], strict=False)]
    order = parts[:]
    shuffler = random.Random(1)
    while order == parts:
        shuffler.shuffle(order)
    return [*lines[:starts[0]], *(line for part in order for line in part), *lines[starts[-1]:]]
