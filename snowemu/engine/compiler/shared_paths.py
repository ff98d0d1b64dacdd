"""Takes all the paths that a select list reads from a document in one extraction.

DuckDB parses a document anew for each path, and again for each row that FLATTEN makes of it. A staging model
may read a hundred paths of one column.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from snowemu.engine.compiler import expr, plan, variant_sql
from snowemu.engine.compiler.expr import Column, Expr, Path
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.values import types

_MOST_STEPS = 16


class _Use(NamedTuple):
    path: Path
    step: int
    """The position of the operator that reads it, from the bottom."""
    is_guarded: bool
    """Whether a condition decides if it is computed."""


def extracted_once(top: Plan) -> Plan:
    """The same rows and columns as the operator's."""
    if not isinstance(top, (plan.Project, plan.Group)) or not any(map(_has_path, top.expressions)):
        return top
    steps = _steps_up_to(top)
    if isinstance(steps[0].input, (plan.Sort, plan.Limit)):  # a query around it could lose its order
        return top
    extractions: dict[int, list[tuple[Column, Expr]]] = defaultdict(list)
    found: dict[Expr, Expr] = {}
    for document, uses in _uses_by_document(steps).items():
        position = _position(document, uses, steps)
        if position is None:
            continue
        paths = list(dict.fromkeys(use.path for use in uses))
        listed = Column("", types.OPAQUE)
        extractions[position].append((listed, _extraction(document, paths)))
        found |= {path: _picked(listed, number, path) for number, path in enumerate(paths, 1)}
    if not found:
        return top
    source = steps[0].input
    for position, step in enumerate(steps):
        source = _rewritten(step, plan.extend(source, extractions[position]), found)
    return plan.select(source, top.columns)


def _has_path(value: Expr) -> bool:
    return not isinstance(value, Column) and value.shape.has_path


def _steps_up_to(top: plan.Unary) -> list[plan.Unary]:
    """The operator and those before it that only add columns or rows, or that filter after a FLATTEN."""
    steps = [top]
    while len(steps) < _MOST_STEPS:
        below = steps[-1].input
        is_extension = isinstance(below, plan.Project) and below.keep
        if not (is_extension or type(below) in (plan.Unnest, plan.Filter)):
            break
        assert isinstance(below, plan.Unary)
        steps.append(below)
    steps.reverse()
    first_unnest = next((n for n, step in enumerate(steps) if isinstance(step, plan.Unnest)), len(steps))
    filters = [n for n, step in enumerate(steps[:first_unnest]) if isinstance(step, plan.Filter)]
    return steps[filters[-1] + 1 :] if filters else steps


def _uses_by_document(steps: Sequence[plan.Unary]) -> dict[Expr, list[_Use]]:
    uses = defaultdict(list)
    for position, step in enumerate(steps):
        if isinstance(step, (plan.Project, plan.Group)):
            for path, is_guarded in _paths_in(step.expressions):
                uses[path.args[0]].append(_Use(path, position, is_guarded))
    return uses


def _paths_in(values: Iterable[Expr]) -> Iterator[tuple[Path, bool]]:
    """The outermost paths, each with whether it is guarded."""
    seen = set()
    pending = [(value, False) for value in values]
    while pending:
        node, is_guarded = pending.pop()
        if not _is_entered(node) or (id(node), is_guarded) in seen:
            continue
        seen.add((id(node), is_guarded))
        if isinstance(node, Path):
            yield node, is_guarded
        else:
            is_strict = isinstance(node, expr.Operation) and node.is_strict
            pending += [(child, is_guarded or not is_strict) for child in node.children]


def _is_entered(node: Expr) -> bool:
    if isinstance(node, (expr.Lambda, expr.Subquery)) or (isinstance(node, expr.Call) and node.shortcut):
        return False
    return _has_path(node)


def _position(document: Expr, uses: Sequence[_Use], steps: Sequence[plan.Unary]) -> int | None:
    """The step before which to extract the paths, or None if that gains nothing or might raise an error."""
    first = position = uses[0].step
    if isinstance(document, Column):
        for earlier, step in enumerate(steps[:first]):
            if isinstance(step, plan.Unnest) and document in step.input.columns:
                position = min(position, earlier)
    elif document.shape.is_volatile or document.shape.has_subquery or any(use.is_guarded for use in uses):
        return None
    extractions = {(use.path, use.step) for use in uses}
    return position if len(extractions) > 1 or position < first else None


def _extraction(document: Expr, paths: Sequence[Path]) -> Expr:
    template = f"json_extract({{0}}, [{expr.placeholders(len(paths), start=1)}])"
    return variant_sql.extracted(template, document, *(path.args[1] for path in paths), returns=types.OPAQUE)


def _picked(listed: Column, number: int, path: Path) -> Expr:
    """Only an element of an array can be undefined."""
    picked = f"{{0}}[{number}]"
    match path.args[1]:
        case expr.Literal(value=written) if written.endswith("]"):
            picked = variant_sql.as_value(picked)
    return expr.sql(picked, listed, returns=path.type)


def _rewritten(step: plan.Unary, source: Plan, found: Mapping[Expr, Expr]) -> Plan:
    def replacement(node: Expr) -> Expr | None:
        if not _is_entered(node):
            return node
        return found.get(node, node) if isinstance(node, Path) else None

    rewrite = expr.rewriter(replacement)

    def over_extracted(items: Iterable[tuple[Column, Expr]]) -> Any:
        return tuple((column, rewrite(value)) for column, value in items)

    if isinstance(step, plan.Project):
        return plan.Project(source, over_extracted(step.items), step.keep)
    if isinstance(step, plan.Group):
        return replace(step, input=source, aggregates=over_extracted(step.aggregates))
    return replace(step, input=source)
