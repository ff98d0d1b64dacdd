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

_mutex = threading.RLock()


@overload
def frozen(cls: type[T], /) -> type[T]: ...
@overload
def frozen(*, eq: bool = True, kw_only: bool = False) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T] | None = None, /, *, eq: bool = True, kw_only: bool = False) -> Any:
    """Make the class a dataclass at its first use. The options are those of `dataclass`."""
    makers: dict[str, Callable[[Any], Any]] = {
        "__dataclass_fields__": lambda cls: _fields(cls, kw_only),
        "__init__": _init,
        "__match_args__": _match_args,
        "__repr__": _repr,
    }
    if eq:
        makers |= {"__eq__": _eq, "__hash__": _hash}

    def decorate(cls: type[T]) -> type[T]:
        for name, make in makers.items():
            if vars(cls).get(name) is None:
                setattr(cls, name, _Unmade(cls, name, make))
        return cls

    return decorate(cls) if cls else decorate


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Frozen:
    """A base whose every subclass is `@frozen`."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __init_subclass__(cls) -> None:
        frozen(cls)


class _Unmade:
    """Holds the place of one of a dataclass's members, until it is first looked up."""

    def __init__(self, cls: type, name: str, make: Callable[[Any], Any]) -> None:
        self._cls, self._name, self._make = cls, name, make

    def __get__(self, instance: object, owner: type) -> Any:
        with _mutex:
            if vars(self._cls)[self._name] is self:
                setattr(self._cls, self._name, self._make(self._cls))
        member = vars(self._cls)[self._name]
        return member.__get__(instance, owner) if callable(member) else member


def _fields(cls: type, kw_only: bool) -> dict[str, Field[Any]]:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would write one, slowly
    made: Any = dataclass(init=False, repr=False, eq=False, match_args=False, kw_only=kw_only)(cls)
    return dict(made.__dataclass_fields__)


def _init(cls: Any) -> Any:
    """That of a plain dataclass with the same fields."""
    same_fields = [(each.name, object, copy.copy(each)) for each in fields(cls)]
    members = {name: getattr(cls, name) for name in ("__doc__", "__post_init__") if hasattr(cls, name)}
    model: Any = make_dataclass(cls.__name__, same_fields, namespace=members, repr=False, eq=False)
    return model.__init__


def _match_args(cls: Any) -> tuple[str, ...]:
    return tuple(each.name for each in fields(cls) if not each.kw_only)


def _repr(cls: Any) -> Callable[[object], str]:
    def shown(self: object) -> str:
        values = ", ".join(f"{each.name}={getattr(self, each.name)!r}" for each in fields(cls) if each.repr)
        return f"{type(self).__qualname__}({values})"

    return shown


def _eq(cls: Any) -> Callable[[object, object], Any]:
    parts = attrgetter("__class__", *(each.name for each in fields(cls) if each.compare))
    return lambda self, other: parts(self) == parts(other) if type(other) is type(self) else NotImplemented


def _hash(cls: Any) -> Callable[[object], int]:
    hashed = [each.name for each in fields(cls) if (each.compare if each.hash is None else each.hash)]
    parts = attrgetter("__class__", *hashed)
    return lambda self: hash(parts(self))
