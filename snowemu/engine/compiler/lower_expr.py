"""Writes bound expressions as DuckDB SQL."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Sequence

from snowemu import stack
from snowemu.engine.base import limits
from snowemu.engine.compiler import expr, failing, planner_workarounds, templates, values, variant_sql
from snowemu.engine.compiler.effects import PendingValue
from snowemu.engine.compiler.expr import Expr
from snowemu.engine.compiler.functions import sizes
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.compiler.temporal import resolution
from snowemu.engine.storage import fine_sql
from snowemu.engine.storage.layout import NARROW_INTEGER_DIGITS, physical_type
from snowemu.engine.storage.sql_text import string_sql
from snowemu.engine.values.types import DataType, Kind

_LONGEST_REPEATED_SQL = 160
_LARGEST_SHORT_SCALE = 6


def name_of(column: expr.Column) -> str:
    return f"c{column.id}"


class ExprLowering:
    """Writes the expressions of one statement. The SQL of each can be an operand without more brackets."""

    def __init__(self, query_sql: Callable[[Plan], str], *, wide: bool, fine: bool = False) -> None:
        self._query_sql = query_sql
        self._wide = wide
        self._fine = fine
        self._failure_slots = failing.USUAL
        self._outer: dict[expr.Column, str] = {}
        self._variables = itertools.count()
        self._lists = planner_workarounds.ConstantLists()
        self._depth = 0
        self._computed: dict[int, str] = {}

    def sql(self, node: Expr) -> str:
        match node:
            case expr.Column():
                return self._outer.get(node) or name_of(node)
            case expr.Literal():
                return values.literal_sql(node.value, node.type, wide=self._wide, fine=self._fine)
            case expr.Operation():
                return self._computed.get(id(node)) or self._operation(node)
            case PendingValue():
                return self.sql(node.literal)
            case expr.Now():
                return values.literal_sql(node.instant, node.type, wide=self._wide, fine=self._fine)
            case expr.Aggregate():
                return self.typed(self._aggregate(node), node.type)
            case expr.Subquery():
                return self._subquery(node)
            case expr.Lambda():
                return f"lambda {', '.join(map(name_of, node.parameters))}: {self.sql(node.body)}"
            case expr.WithErrorPrefix():
                slots = self._failure_slots._replace(error_prefix=string_sql(node.prefix))
                return self._failing_with(slots, node.value)
            case expr.Named():
                while isinstance(node, expr.Named):
                    node = node.value
                return self.sql(node)
        raise TypeError(f"cannot lower a {type(node).__name__}")

    @stack.recursive
    def _operation(self, node: expr.Operation) -> str:
        self._depth += 1
        limits.EXPRESSION_DEPTH.check(self._depth)
        limits.EXPRESSION_SIZE.check(node.shape.operations)
        lower_part = None if self._computed else planner_workarounds.segment_below(node)
        text = self._in_two_parts(node, lower_part) if lower_part else self._applied(node)
        self._depth -= 1
        return text if self._depth else planner_workarounds.hidden_if_tall(node, text)

    def _in_two_parts(self, node: expr.Operation, lower_part: expr.Operation) -> str:
        """The operation as a function of its lower part, applied to that part."""
        argument = self._operation(lower_part)
        variable = self._computed[id(lower_part)] = self._new_variable()
        body = self._applied(node)
        self._computed.clear()
        return f"invoke(lambda {variable}: {body}, {argument})"

    def _applied(self, node: expr.Operation) -> str:
        match node:
            case expr.Call(shortcut=Expr() as shortcut):
                return self.sql(shortcut)
            case expr.Path():
                return self._applied(variant_sql.extracted(node.template, *node.args, returns=node.type))
            case expr.CallByWidth():
                template = node.template.replace("(", "_wide(" if self._wide else "_narrow(", 1)
                return self._applied(expr.Call(template, node.args, node.type, node.volatile))
            case expr.CallByForm():
                return self._by_form(node)
            case expr.Call():
                uses = templates.uses(node.template)
                texts = [self.sql(arg) if uses[index] else "" for index, arg in enumerate(node.args)]
                return self.typed(self._filled(node.template, node.args, texts, uses), node.type)
            case expr.Cast():
                return self._cast(node)
            case expr.Comparison():
                return f"({self._compared(node.left)} {node.operator} {self._compared(node.right)})"
            case expr.And():
                return f"({' AND '.join(map(self.sql, node.terms))})"
            case expr.Or():
                text = " OR ".join(map(self.sql, node.terms))
                return f"({planner_workarounds.unfactored_if_long(node, text)})"
            case expr.Not():
                not_like = planner_workarounds.as_not_like(node)
                return self._applied(not_like) if not_like else f"(NOT {self.sql(node.operand)})"
            case expr.IsNull():
                return f"({self.sql(node.operand)} IS NULL)"
            case expr.InList():
                return self._in_list(node)
            case expr.Case():
                return self._case(node)
            case expr.Coalesce():
                return self._typed_as(f"coalesce({', '.join(map(self.sql, node.terms))})", node, node.terms)
            case expr.BoundedConcat():
                return self._bounded_concat(node)
            case expr.Concat():
                text = planner_workarounds.balanced("||", list(map(self.sql, node.terms)))
                return self._typed_as(text, node, node.terms)
            case expr.Product():
                if self._is_short_product(node):
                    return self.typed(self._in_64_bits(node), node.type)
                return self.typed(" * ".join(map(self.sql, node.terms)), node.type)
            case expr.Fails():
                slots = self._failure_slots._replace(raising=failing.CATCHABLE)
                # The hash of NULL is not NULL, so only an error makes it so.
                return f"(TRY(hash({self._failing_with(slots, node.operand)})) IS NULL)"
            case expr.NullOnError():
                slots = self._failure_slots._replace(raising=failing.CATCHABLE)
                return f"TRY({self._failing_with(slots, node.operand)})"
        raise TypeError(f"cannot lower a {type(node).__name__}")

    def _bounded_concat(self, node: expr.BoundedConcat) -> str:
        """The check reads each term, so any that takes work is computed first."""
        texts = list(map(self.sql, node.terms))
        computed: dict[str, str] = {}
        for index, term in enumerate(node.terms):
            if not isinstance(term, (expr.Column, expr.Literal)):
                variable = self._new_variable()
                computed[variable], texts[index] = texts[index], variable
        text = self._failure_slots.fill(sizes.concatenation(len(texts), node.type.kind), *texts)
        if computed:
            text = f"invoke(lambda {', '.join(computed)}: {text}, {', '.join(computed.values())})"
        return self._typed_as(text, node, node.terms)

    def _by_form(self, node: expr.CallByForm) -> str:
        template = node.fine_template if self._fine else node.template
        if template == resolution.ONLY_FINE:
            raise fine_sql.FineFormNeeded
        if template == "{0}" and (
            node.type.kind is Kind.OPAQUE or self._is_stored_alike(node.args[0], node.type)
        ):
            return self.sql(node.args[0])
        return self._applied(expr.Call(template, node.args, node.type))

    def _cast(self, node: expr.Cast) -> str:
        source = node.operand.type
        if self._fine and (source.has_clock or node.type.has_clock):
            template = resolution.fine_cast(source.kind, node.type.kind)
            return self._applied(expr.Call(template, (node.operand,), node.type))
        if node.type.kind is Kind.TEXT and (written := variant_sql.text_behind(node.operand)):
            return self.sql(written)
        text = self.sql(node.operand)
        is_constant = isinstance(node.operand, expr.Literal)  # DuckDB refuses a bare one in some places
        if not is_constant and self._is_stored_alike(node.operand, node.type):
            return text
        return self.typed(text, node.type)

    def _case(self, node: expr.Case) -> str:
        text = "CASE"
        for condition, result in node.branches:
            text += f" WHEN {self.sql(condition)} THEN {self.sql(result)}"
        text += f" ELSE {self.sql(node.default)} END"
        return self._typed_as(text, node, (*node.results, node.default))

    def _in_list(self, node: expr.InList) -> str:
        is_one_too_many = self._lists.is_one_too_many(node)
        operand, *members = texts = list(map(self._compared, node.children))
        if is_one_too_many:
            return self._lists.unjoined(operand, members)
        if node.has_constant_members:
            return f"({operand} IN ({', '.join(members)}))"
        template = f"{{0}} IN ({expr.placeholders(len(members), start=1)})"
        uses = Counter(range(len(texts)))
        uses[0] += len(members)  # DuckDB copies the operand into a comparison with each member
        return f"({self._filled(template, node.children, texts, uses)})"

    def _compared(self, value: Expr) -> str:
        """An operand of a comparison. A small whole number compares alike in any type, so needs no cast."""
        number = value.value if isinstance(value, expr.Literal) and value.type.is_integer else None
        if number is not None and abs(number) < 2**31:
            return str(int(number))
        return self.sql(value)

    def _filled(self, template: str, args: Sequence[Expr], texts: list[str], uses: Counter[int]) -> str:
        """The template over its arguments. A long or volatile one that it repeats is computed first."""
        repeated, with_subquery = [], []
        for index, arg in enumerate(args):
            if isinstance(arg, (expr.Literal, expr.Lambda)):
                continue
            is_costly = len(texts[index]) > _LONGEST_REPEATED_SQL or arg.shape.is_volatile
            if uses[index] > 1 and is_costly:
                repeated.append(index)
            elif uses[index] and arg.shape.has_subquery:
                with_subquery.append(index)
        if not repeated and not (with_subquery and templates.has_lambda(template)):
            return self._failure_slots.fill(template, *texts)
        # DuckDB allows no subquery in the body of a lambda, so those become parameters too.
        parameters = {index: self._new_variable() for index in repeated + with_subquery}
        in_body = [parameters.get(index, text) for index, text in enumerate(texts)]
        body = self._failure_slots.fill(template, *in_body)
        arguments = ", ".join(texts[index] for index in parameters)
        return f"invoke(lambda {', '.join(parameters.values())}: {body}, {arguments})"

    def _new_variable(self) -> str:
        return f"v{next(self._variables)}"

    def _failing_with(self, slots: failing.Slots, value: Expr) -> str:
        enclosing, self._failure_slots = self._failure_slots, slots
        text = self.sql(value)
        self._failure_slots = enclosing
        return text

    def typed(self, text: str, data_type: DataType) -> str:
        if data_type.kind is Kind.OPAQUE:
            return f"({text})"
        return f"CAST({text} AS {physical_type(data_type, wide=self._wide, fine=self._fine)})"

    def _typed_as(self, text: str, node: Expr, deciding: Sequence[Expr]) -> str:
        """The node's SQL under its type, where DuckDB takes the type from the `deciding` values.

        A cast that changes nothing is left out, as DuckDB spends much of a small query reading them.
        """
        if all(self._is_stored_alike(value, node.type) for value in deciding):
            return f"({text})"
        return self.typed(text, node.type)

    def _is_stored_alike(self, value: Expr, data_type: DataType) -> bool:
        if Kind.OPAQUE in (value.type.kind, data_type.kind):
            return False
        return physical_type(value.type, wide=self._wide) == physical_type(data_type, wide=self._wide)

    def _is_short_product(self, node: Expr) -> bool:
        """Whether it is a product of decimals that needs 128 bits by type, but very likely fits in 64."""
        return (
            isinstance(node, expr.Product)
            and not self._wide
            and node.type.precision > NARROW_INTEGER_DIGITS
            and 0 < node.type.scale <= _LARGEST_SHORT_SCALE
            and all(factor.type.kind is Kind.NUMBER for factor in node.terms)
            and node.type.scale == sum(factor.type.scale for factor in node.terms)
            and node.shape.height < planner_workarounds.SEGMENT_HEIGHT
        )

    @stack.recursive
    def _in_64_bits(self, value: Expr) -> str:
        """A number as a short decimal. One that does not fit raises, and the statement is redone wide."""
        limits.EXPRESSION_SIZE.check(value.shape.operations)
        if self._is_short_product(value):
            return f"({' * '.join(map(self._in_64_bits, value.children))})"
        if isinstance(value, expr.Cast):
            source = value.operand
            if source.type.kind is Kind.NUMBER and source.type.scale == value.type.scale:
                return self._in_64_bits(source)
        if value.type.scale and value.type.precision <= NARROW_INTEGER_DIGITS:
            return self.sql(value)
        return f"CAST({self.sql(value)} AS DECIMAL({NARROW_INTEGER_DIGITS},{value.type.scale}))"

    def sort_keys(self, keys: Sequence[expr.SortKey]) -> str:
        return ", ".join(map(self._sort_key, keys))

    def _sort_key(self, key: expr.SortKey) -> str:
        text = self.sql(key.value)
        if isinstance(key.value, expr.Literal):  # DuckDB refuses a bare constant in ORDER BY
            text = self.typed(text, key.value.type)
        direction = "DESC" if key.descending else "ASC"
        return f"{text} {direction} NULLS {'FIRST' if key.nulls_first else 'LAST'}"

    @stack.recursive
    def _subquery(self, node: expr.Subquery) -> str:
        args = [self.sql(arg) for arg in node.args]
        enclosing = self._outer
        self._outer = enclosing | {column: self.sql(value) for column, value in node.outer}
        query, self._outer = self._query_sql(node.plan), enclosing
        return self.typed(node.template.format(*args, query=query), node.type)

    @stack.recursive
    def _aggregate(self, node: expr.Aggregate) -> str:
        sums_products = node.function == "sum" and self._is_short_product(node.args[0])
        args = map(self._in_64_bits if sums_products else self.sql, node.args)
        inside = ", ".join(args)
        if node.distinct:
            inside = f"DISTINCT {inside}"
        elif node.function == "count" and node.args == (expr.TRUE,):
            inside = "*"
        if node.order_by:
            inside += f" ORDER BY {self.sort_keys(node.order_by)}"
        if node.ignore_nulls:
            inside += " IGNORE NULLS"
        text = f"{node.function}({inside})"
        if node.filter:
            text += f" FILTER (WHERE {self.sql(node.filter)})"
        return f"{text} OVER ({self._window(node.window)})" if node.window else text

    def _partition_key(self, key: Expr) -> str:
        """DuckDB would move a filter on a bare column below the window, and it may tell 0 from -0."""
        return f"({self.sql(key)}) + 0" if key.type.kind is Kind.FLOAT else self.sql(key)

    def _window(self, window: expr.Window) -> str:
        clauses = []
        if window.partition_by:
            clauses.append("PARTITION BY " + ", ".join(map(self._partition_key, window.partition_by)))
        if window.order_by:
            clauses.append("ORDER BY " + self.sort_keys(window.order_by))
        if frame := window.frame:
            clauses.append(f"{frame.unit} BETWEEN {self._bound(frame.start)} AND {self._bound(frame.end)}")
        return " ".join(clauses)

    def _bound(self, bound: expr.Bound) -> str:
        if bound.side == "CURRENT ROW":
            return bound.side
        return f"{self.sql(bound.offset) if bound.offset else 'UNBOUNDED'} {bound.side}"
