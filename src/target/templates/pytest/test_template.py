"""A test for each fixture of the suite beside this file.

Written by `cobeq export`, which replaces this file. Your code goes in template_adapter.py.
"""
import importlib
import sys
from pathlib import Path
from typing import Any

import pytest

HERE = Path(__file__).resolve().parent
# This finds the files beside it under each of pytest's import modes, in a package or not.
sys.path.insert(0, str(HERE))
SUITE = importlib.import_module("cobeq_suite").Suite(
    HERE, "Template",
    "SUITE_HASH")


def decide(given: dict[str, Any]) -> Any:
    return importlib.import_module("template_adapter").decide(given)


def pytest_generate_tests(metafunc: Any) -> None:
    """`pytest -m ordinary` runs one class. The fixtures of an earlier cobeq have none."""
    marks = {}
    for name in ("ordinary", "extreme", "invalid", "failure"):
        metafunc.config.addinivalue_line("markers", f"{name}: a cobeq fixture of this class")
        marks[name] = [getattr(pytest.mark, name)]
    metafunc.parametrize("fixture", [
        pytest.param(one, id=one["id"], marks=marks.get(one.get("class"), []))
        for one in SUITE.fixtures])


def test_fixture(fixture: dict[str, Any]) -> None:
    failure = SUITE.check(fixture, decide)
    if failure:
        pytest.fail(failure, pytrace=False)
