"""Compiles the fuzzer for one subprogram, and runs it."""

import json
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from fuzzing.instrument import ENTRY, Instrumenter, restored
from fuzzing.layout import Layout
from measuring import COBC_DIALECT, include_options, require

HERE = Path(__file__).resolve().parent
# The probes see whole operands, so libFuzzer's own tracing of bytes would only take time.
COVERAGE = ["-fsanitize=fuzzer-no-link",
            "-fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth"]
# execute.c watches the time and the signals.
LIBFUZZER = ["-verbosity=0", "-len_control=0", "-reduce_inputs=0", "-cross_over=0", "-timeout=0",
             "-rss_limit_mb=0", "-detect_leaks=0", "-purge_allocator_interval=-1", "-handle_segv=0",
             "-handle_bus=0", "-handle_fpe=0", "-entropic=0"]


class Found(NamedTuple):
    seconds: float
    given: dict[str, Any]


def subject_of(layout: Layout, literals: tuple[set[Decimal], set[str]], entry: str,
               starters: list[str], site_count: int) -> str:
    """The C that defines what fuzzer.h declares of the subject."""
    rows, at = [], 0
    for one in layout.inputs:
        rows.append(f"{{{at}, {one.offset}, {one.size}, "
                    f"{{{one.type}, {one.digits}, 0, {one.flags}}}, {one.scale}}}")
        at += one.size
    numbers = [f"{number:e}L" for number in sorted(literals[0])]
    texts = [json.dumps(text) for text in sorted(literals[1])
             if text.isascii() and text.isprintable()]
    return f"""#include "fuzzer.h"
const Input inputs[] = {{{", ".join(rows)}}};
const Real numberLiterals[] = {{{", ".join(numbers)}}};
const char* const textLiterals[] = {{{", ".join(texts)}}};
const size_t inputCount = {len(rows)}, numberLiteralCount = {len(numbers)};
const size_t textLiteralCount = {len(texts)}, siteCount = {site_count};
const size_t tapeSize = {at}, recordsSize = {layout.size};
_Alignas(16) unsigned char records[{layout.size}];
{" ".join(f"void {starter}(void);" for starter in starters)}
void startPrograms(void) {{ {" ".join(f"{starter}();" for starter in starters)} }}
int {entry}({", ".join("unsigned char*" for _ in layout.starts)});
int callProgram(void) {{
  cob_get_global_ptr()->cob_call_params = {len(layout.starts)};
  return {entry}({", ".join(f"records + {start}" for start in layout.starts)});
}}
"""


def compile_runtime(folder: Path) -> list[str]:
    """The part that is the same for every program."""
    objects = []
    for source in sorted(HERE.glob("*.c")):
        objects.append(str(folder / f"{source.stem}.o"))
        require(["clang", "-c", "-O2", "-o", objects[-1], str(source)])
    return objects


class Fuzzer:
    def __init__(self, folder: Path, layout: Layout) -> None:
        self.folder, self.layout = folder, layout
        self.binary = str(folder / "fuzzer")

    def build(self, sources: list[Path], includes: list[str],
              literals: tuple[set[Decimal], set[str]], runtime: list[str]) -> float:
        """The first source is the subject, which calls the others. Returns the compilers' time."""
        instrumenter, seconds = Instrumenter(), 0.0
        programs = [self.folder / f"program{number}.c" for number in range(len(sources))]
        starters = [f"start_{program.stem}" for program in programs]
        for source, program, starter in zip(sources, programs, starters):
            seconds += require(["cobc", "-C", "-debug", "-fstatic-call", *COBC_DIALECT,
                                *include_options([str(source.parent), *includes]),
                                "-o", str(program), str(source)]).processor_seconds
            program.write_text(instrumenter.program(program.read_text("latin-1"), starter),
                               "latin-1")
            for header in self.folder.glob(f"{program.name}*.h"):
                header.write_text(restored(header.read_text("latin-1")), "latin-1")
        entry = ENTRY.findall(programs[0].read_text("latin-1"))[0]
        subject = self.folder / "subject.c"
        subject.write_text(subject_of(self.layout, literals, entry, starters,
                                      instrumenter.site_count))
        return seconds + require(["clang", "-w", "-O1", "-fsanitize=fuzzer", *COVERAGE,
                                  "-I", str(HERE), "-o", self.binary, *map(str, programs),
                                  str(subject), *runtime, "-lcob", "-lgmp"]).processor_seconds

    def run(self, seconds: float, seed: int) -> tuple[list[Found], int]:
        """The inputs that it keeps, in the order of their finding, and the number of its runs."""
        corpus = self.folder / "corpus"
        size = sum(one.size for one in self.layout.inputs) + 1
        done = subprocess.run(
            ["env", f"FUZZ_SECONDS={seconds}", f"FUZZ_SEED={seed}", f"FUZZ_CORPUS={corpus}",
             self.binary, *LIBFUZZER, f"-seed={seed}", f"-max_len={size}"], cwd=self.folder,
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
            encoding="utf-8", errors="replace", check=False)
        if done.returncode != 0 or not corpus.exists():
            sys.exit(f"{done.stderr[-2000:]}the fuzzer ended with status {done.returncode}")
        runs, *lines = corpus.read_text().splitlines()
        return [Found(float(time), {one.key: one.value_of(word)
                                    for one, word in zip(self.layout.inputs, words, strict=True)})
                for time, *words in map(str.split, lines)], int(runs)
