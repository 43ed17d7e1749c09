"""Joins the suite to your service. This file is yours: `cobeq export` never replaces it."""
from typing import Any


# EXAMPLE
def decide(given: dict[str, Any]) -> Any:
    """Returns the outputs as a dict, or as JSON text. It may be async.

    A number with decimals comes as a string, for Decimal(). Return a Decimal, an int or a string.
    """
    raise NotImplementedError("call your service in template_adapter.py")
