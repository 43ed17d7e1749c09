"""A COBOL program under GnuCOBOL, as a job for `--batch`.

GnuCOBOL keeps an indexed file in a database of its own. So the job loads each such file from its
plain records, runs the program, and unloads the files again.
"""

import shlex
import subprocess
from pathlib import Path
from typing import NamedTuple

from measuring import COBC_DIALECT

ABEND_STATUS = 99
ABEND = f"""IDENTIFICATION DIVISION. PROGRAM-ID. CEE3ABD.
PROCEDURE DIVISION. STOP RUN RETURNING {ABEND_STATUS}.
"""


class Indexed(NamedTuple):
    name: str
    size: int
    key_size: int
    """The key starts the record."""
    is_read: bool = True
    is_changed: bool = True
    alternate: tuple[int, int] | None = None
    """The offset and size of a unique alternate key."""


class Steps(NamedTuple):
    """Shell commands, which take the files from the DD_ variables."""
    load: str
    run: str
    unload: str


def copier(file: Indexed, source: str, target: str) -> str:
    offset, size = file.alternate or (file.key_size, 1)
    return f"""IDENTIFICATION DIVISION. PROGRAM-ID. COPIER.
ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION. FILE-CONTROL.
SELECT PLAIN ASSIGN TO {file.name}.
SELECT KEYED ASSIGN TO DATABASE ORGANIZATION INDEXED RECORD KEY PRIMARY-KEY
    {"ALTERNATE RECORD KEY OTHER-KEY" if file.alternate else ""}.
DATA DIVISION. FILE SECTION.
FD PLAIN. 01 PLAIN-RECORD PIC X({file.size}).
FD KEYED. 01 KEYED-RECORD PIC X({file.size}).
01 WITH-PRIMARY. 05 PRIMARY-KEY PIC X({file.key_size}). 05 PIC X({file.size - file.key_size}).
01 WITH-OTHER. 05 PIC X({offset}). 05 OTHER-KEY PIC X({size}).
PROCEDURE DIVISION.
    OPEN INPUT {source} OUTPUT {target}.
AGAIN.
    READ {source} AT END CLOSE PLAIN KEYED STOP RUN.
    WRITE {target}-RECORD FROM {source}-RECORD.
    GO TO AGAIN.
"""


def compile_steps(folder: Path, sources: list[Path], includes: list[Path],
                  files: list[Indexed]) -> Steps:
    """The first of the sources is the main program."""
    def cobc(*words: object) -> None:
        subprocess.run(["cobc", "-O2", *map(str, words)], cwd=folder, check=True)

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "abend.cbl").write_text(ABEND)
    cobc("-c", "-free", "abend.cbl")
    cobc("-x", "-w", "-fstatic-call", *COBC_DIALECT, "-o", "program", *sources, "abend.o",
         *(f"-I{one}" for one in includes))
    here = shlex.quote(str(folder.resolve()))
    load: list[str] = []
    unload: list[str] = []
    variables = []
    for file in files:
        database = f'"$DD_{file.name}.db"'
        variables.append(f"DD_{file.name}={database}")
        for is_wanted, name, ends, commands in ((file.is_read, "load", ("PLAIN", "KEYED"), load),
                                                (file.is_changed, "unload", ("KEYED", "PLAIN"),
                                                 unload)):
            if is_wanted:
                (folder / "copier.cbl").write_text(copier(file, *ends))
                cobc("-x", "-free", "-o", f"{name}-{file.name}", "copier.cbl")
                commands.append(f"DD_DATABASE={database} {here}/{name}-{file.name}")
    clock = 'COB_CURRENT_DATE=$(echo "$COBEQ_CLOCK" | tr T- " /")'
    return Steps("\n".join(load), " ".join([clock, *variables, f"{here}/program"]),
                 "\n".join(unload))


def write_job(path: Path, steps: Steps) -> Path:
    path.write_text(f"#!/bin/sh\n{steps.load}\n{steps.run}\nstatus=$?\n{steps.unload}\n"
                    "exit $status\n")
    path.chmod(0o755)
    return path
