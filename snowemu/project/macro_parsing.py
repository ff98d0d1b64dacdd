"""Has dbt parse each macro once, where it would parse it again to find the macros that it calls.

With the adapter's own macros, the second time is half a second of each run that has no saved parse.
"""

from __future__ import annotations

from typing import Any

from dbt_common.clients.jinja import MacroFuzzEnvironment
from jinja2.nodes import Template


def install() -> None:
    """Only dbt's analyses call `parse`, and they leave the tree as it is. Compiling goes another way."""
    parse = MacroFuzzEnvironment.parse
    parsed_once: dict[str, Template] = {}

    def parse_or_reuse(environment: MacroFuzzEnvironment, source: str, *args: Any, **kwargs: Any) -> Template:
        tree = parsed_once.pop(source, None)
        if tree is None:
            tree = parse(environment, source, *args, **kwargs)
            if "endmacro" in source:
                parsed_once[source] = tree
        return tree

    MacroFuzzEnvironment.parse = parse_or_reuse  # type: ignore[method-assign, assignment]
