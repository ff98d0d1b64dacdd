"""Turns SET and UNSET of properties into changes to an object's fields and parameters."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from snowemu.engine.base import errors, parameters
from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.catalog.retention import RETENTION, is_transient
from snowemu.engine.parser import syntax
from snowemu.engine.runtime.context import Context

T = TypeVar("T", bound=CatalogObject)

Written = Iterable[tuple[str, syntax.Expression | None]]
"""A property with no value is unset."""
Reading = Callable[[Any], Any]
"""Gives the value to store, and raises ValueError for one that is invalid."""


class Property(NamedTuple):
    """With no `field`, the value is not stored, and is left in `Assignments.others`."""

    field: str | None
    read: Reading
    resets: tuple[str, ...] = ()
    """Fields that go back to their defaults whenever it is set or unset."""


@dataclass
class Assignments:
    """None in `parameters` and `others` unsets one."""

    fields: dict[str, Any] = field(default_factory=dict)
    parameters: dict[str, parameters.Value | None] = field(default_factory=dict)
    others: dict[str, Any] = field(default_factory=dict)

    def applied_to(self, item: T) -> T:
        days = self.parameters.get(RETENTION)
        if int(days or 0) > 1 and (item.temporary or is_transient(item)):
            raise errors.invalid_value(days, RETENTION)
        kept = {
            name: value for name, value in (item.parameters | self.parameters).items() if value is not None
        }
        return replace(item, parameters=kept, **self.fields)


@frozen
class PropertySet:
    """What one kind of object accepts."""

    kind: type[CatalogObject]
    properties: Mapping[str, Property]
    parameters: Collection[str] = ()
    not_emulated: Collection[str] = ()

    def assignments(self, context: Context, given: Written, unset: Iterable[str] = ()) -> Assignments:
        found = Assignments()
        seen = set()
        for name, node in (*given, *((name, None) for name in unset)):
            if node and name in seen:
                raise errors.compilation_error(None, "42601", f"duplicate property '{name}'")
            seen.add(name)
            known = self._property(name)
            if known is None:
                found.parameters[name] = (
                    _read(context, name, node, partial(_parameter, name)) if node else None
                )
            elif known.field is None:
                found.others[name] = _read(context, name, node, known.read) if node else None
            else:
                found.fields |= {each: getattr(self.kind, each) for each in known.resets}
                found.fields[known.field] = (
                    _read(context, name, node, known.read) if node else getattr(self.kind, known.field)
                )
        return found

    def _property(self, name: str) -> Property | None:
        if name not in self.properties and name not in self.parameters:
            if name in self.not_emulated:
                raise errors.not_supported(f"{name} on a {self.kind.kind.lower()}")
            raise errors.invalid_property(name, self.kind.kind.replace(" ", "_"))
        return self.properties.get(name)


def _read(context: Context, name: str, node: syntax.Expression, read: Reading) -> Any:
    value = context.property_value(node)
    try:
        return read(value)
    except ValueError:
        raise errors.invalid_value("NULL" if value is None else value, name) from None


def _parameter(name: str, value: Any) -> parameters.Value:
    """NULL is no value: taking one away is what UNSET is for."""
    if value is None:
        raise ValueError(value)
    return parameters.checked(name, value)


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(value)
    return value


def boolean(value: Any) -> bool:
    return one_of("TRUE", "FALSE")(value) == "TRUE"


def one_of(*choices: str) -> Callable[[Any], str]:
    return lambda value: choices[choices.index(str(value).upper())]


def integer(lowest: int, highest: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        if not lowest <= (number := int(str(value))) <= highest:
            raise ValueError(value)
        return number

    return read
