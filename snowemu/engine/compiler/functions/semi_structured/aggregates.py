"""The aggregate and window functions that build an array or an object."""

from __future__ import annotations

from snowemu.engine.compiler import variant_sql as stored
from snowemu.engine.compiler.binder import windows
from snowemu.engine.compiler.conversions.comparisons import equality_key, ordering_key
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.compiler.functions.aggregate_forms import require_order_by
from snowemu.engine.compiler.functions.semi_structured import arguments, multisets
from snowemu.engine.compiler.invocation import Invocation
from snowemu.engine.compiler.registry import AGGREGATE, Form, function
from snowemu.engine.values import types


def _gathered(call: Invocation, value: Expr) -> Expr:
    """A DuckDB list of the values that are not NULL. The caller must still apply DISTINCT."""
    if call.node.distinct and call.within_group and not call.window and _has_one_spelling(call.args[0]):
        values = _sorted_without_copies(call, value)
    else:
        order = call.within_group
        values = call.aggregate("list", value, returns=types.OPAQUE, distinct=False, order_by=order)
    return sql("list_filter(coalesce({0}, []), lambda e: e IS NOT NULL)", values, returns=types.OPAQUE)


def _has_one_spelling(value: Expr) -> bool:
    """Otherwise it shows which of several equal values is kept, and that must be the first."""
    return equality_key(value) is value and value.type.kind is not types.Kind.FLOAT


def _sorted_without_copies(call: Invocation, value: Expr) -> Expr:
    """Copies go before the list is made, since DuckDB cannot move a list to disk."""
    order = call.within_group[0]
    pair = sql("struct_pack(sort_key := {0}, item := {1})", order.value, value, returns=types.OPAQUE)
    direction = "DESC" if order.descending else "ASC"
    template = f"list_transform(list_sort({{0}}, '{direction}'), lambda pair: pair.item)"
    return sql(template, call.aggregate("list", pair, returns=types.OPAQUE), returns=types.OPAQUE)


def _only_argument(call: Invocation) -> Expr:
    """It may be written as `*`."""
    if len(call.args) != 1:
        raise call.invalid_types()
    return call.args[0]


def _require_whole_partition(call: Invocation) -> None:
    if call.window and call.window.order_by:
        raise windows.unsupported_frame(call.name, call.window)


def _distinct_values(call: Invocation) -> Expr:
    _require_whole_partition(call)
    value = _only_argument(call)
    element, keyed = arguments.content(call, value), multisets.keyed("{0}")
    if value.type.collation:  # a VARIANT has no collation, so the key comes from the text
        pair = "if({0} IS NULL, NULL, struct_pack(k := {0}, e := {1}))"
        element, keyed = sql(pair, equality_key(value), element, returns=types.OPAQUE), "{0}"
    return arguments.array_of(multisets.first_of_each(keyed), _gathered(call, element))


@function("ARRAY_AGG", "ARRAYAGG", args=1, form=AGGREGATE | Form.WITHIN_GROUP)
def _array_agg(call: Invocation) -> Expr:
    if call.within_group:
        _require_whole_partition(call)
    if not call.node.distinct:
        return arguments.array_of("{0}", _gathered(call, arguments.content(call, _only_argument(call))))
    require_order_by(call, ordering_key(_only_argument(call)))
    return _distinct_values(call)


@function("ARRAY_UNIQUE_AGG", args=1, form=AGGREGATE)
def _array_unique_agg(call: Invocation) -> Expr:
    return _distinct_values(call)


@function("ARRAY_UNION_AGG", args=1, form=AGGREGATE)
def _array_union_agg(call: Invocation) -> Expr:
    """An element comes as often as it does in the one array that has most copies of it."""
    _require_whole_partition(call)
    copies = sql(multisets.counted(multisets.defined("{0}")), arguments.elements(call), returns=types.OPAQUE)
    return arguments.array_of(multisets.first_of_each("flatten({0})"), _gathered(call, copies))


@function("OBJECT_AGG", "OBJECTAGG", args=2, form=AGGREGATE)
def _object_agg(call: Invocation) -> Expr:
    _require_whole_partition(call)
    key, value = call.arg_as(0, types.TEXT), arguments.variant(call, 1)
    pair = sql("struct_pack(k := {0}, v := {1})", key, value, returns=types.OPAQUE)
    pairs = call.aggregate("list", pair, returns=types.OPAQUE)
    return sql(stored.object_of("coalesce({0}, [])"), pairs, returns=types.OBJECT)
