"""Dataclasses that never change, and that cost next to nothing until they are used.

`@dataclass(frozen=True)` compiles six methods for each class, which for the engine's 500 would take most of
a process's start. Its instances are also slow to make. So it is mypy that refuses an assignment to these.
"""

from __future__ import annotations

import copy
import threading
from collections.abc import Callable
from dataclasses import Field, dataclass, field, fields, make_dataclass
from operator import attrgetter
from typing import Any, ClassVar, TypeVar, overload

from typing_extensions import dataclass_transform

T = TypeVar("T")

_ALWAYS_MADE = ("__dataclass_fields__", "__init__", "__match_args__", "__repr__")
_mutex = threading.RLock()


@overload
def frozen(cls: type[T], /) -> type[T]: ...
@overload
def frozen(*, eq: bool = True, kw_only: bool = False) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T] | None = None, /, *, eq: bool = True, kw_only: bool = False) -> Any:
    """Make the class a dataclass at its first use. The options are those of `dataclass`."""

    def decorate(cls: type[T]) -> type[T]:
        for name in (*_ALWAYS_MADE, "__eq__", "__hash__") if eq else _ALWAYS_MADE:
            if vars(cls).get(name) is None:
                setattr(cls, name, _Unmade(cls, name, kw_only))
        return cls

    return decorate(cls) if cls else decorate


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Frozen:
    """A base whose every subclass is `@frozen`."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __init_subclass__(cls) -> None:
        frozen(cls)


class _Unmade:
    """Holds the place of one of a dataclass's members. Looking any of them up makes them all."""

    def __init__(self, cls: type, name: str, kw_only: bool) -> None:
        self._cls, self._name, self._kw_only = cls, name, kw_only

    def __get__(self, instance: object, owner: type) -> Any:
        with _mutex:
            if vars(self._cls)[self._name] is self:
                _make(self._cls, self._kw_only)
        member = vars(self._cls)[self._name]
        return member.__get__(instance, owner) if callable(member) else member


def _make(cls: type, kw_only: bool) -> None:
    """Each member replaces its placeholder in one step, so that no thread can find a base class's instead."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would write one, slowly
    own_fields = fields(dataclass(init=False, repr=False, eq=False, kw_only=kw_only)(cls))
    model: Any = make_dataclass(
        cls.__name__,
        [(each.name, object, copy.copy(each)) for each in own_fields],
        namespace={"__doc__": cls.__doc__},
        repr=False,
        eq=False,
    )
    compared = attrgetter("__class__", *(each.name for each in own_fields if each.compare))

    def equals(self: object, other: object) -> Any:
        return compared(self) == compared(other) if type(other) is type(self) else NotImplemented

    def shown(self: object) -> str:
        values = ", ".join(f"{each.name}={getattr(self, each.name)!r}" for each in own_fields if each.repr)
        return f"{type(self).__qualname__}({values})"

    members = {
        "__init__": model.__init__,
        "__match_args__": model.__match_args__,
        "__repr__": shown,
        "__eq__": equals,
        "__hash__": lambda self: hash(compared(self)),
    }
    for name, member in members.items():
        if isinstance(vars(cls).get(name), _Unmade):
            setattr(cls, name, member)
