"""The tables behind decorators such as `@function` and `@handles`. They load rules as `loading.py` says.

`places` are where a table's rules may be registered, and so all that a lookup in vain has to load.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, MutableMapping
from typing import Any, Generic, TypeVar, get_type_hints, overload

from snowemu.engine.base import loading
from snowemu.engine.base.loading import ANYWHERE, Places

K = TypeVar("K")
V = TypeVar("V")
F = TypeVar("F", bound=Callable[..., Any])


class Registry(MutableMapping[K, V]):
    """A dictionary that takes each key once, so that the order of imports cannot decide which rule wins."""

    def __init__(self, what: str, places: Places = ANYWHERE) -> None:
        self.places = places
        self._what = what
        self._rules: dict[K, V] = {}
        self._is_complete = False

    def __setitem__(self, key: K, value: V) -> None:
        if key in self._rules:
            raise ValueError(f"the {self._what} {key} is registered twice")
        self._rules[key] = value

    def __delitem__(self, key: K) -> None:
        del self._rules[key]

    def __contains__(self, key: object) -> bool:
        if not self._is_complete and (key not in self._rules or loading.is_in_progress()):
            is_found = loading.load_until(lambda: key in self._rules, self.places)
            self._is_complete |= not is_found
        return key in self._rules

    def __getitem__(self, key: K) -> V:
        if key not in self:
            raise KeyError(key)
        return self._rules[key]

    def __iter__(self) -> Iterator[K]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def _all(self) -> dict[K, V]:
        if not self._is_complete:
            loading.load_all(self.places)
            self._is_complete = True
        return self._rules


class ByType(Generic[V]):
    """A function with a rule for each type of its first argument, as in `functools.singledispatch`."""

    def __init__(self, default: Callable[..., V], places: Places) -> None:
        self.places = places
        self.default = default
        self._generic = functools.singledispatch(default)  # noqa: TID251
        self._chosen: dict[type, Callable[..., V]] = {}

    @overload
    def register(self, subject: type, /) -> Callable[[F], F]: ...
    @overload
    def register(self, subject: F, /) -> F: ...
    def register(self, subject: Any, /) -> Any:
        """Takes a type, or else a rule whose first parameter is annotated with one."""
        if isinstance(subject, type):
            return lambda rule: self._add(subject, rule)
        return self._add(next(iter(get_type_hints(subject).values())), subject)

    def keep_default(self, *classes: type) -> None:
        """Say that some common types have no rule, which spares loading every module to look for one."""
        for cls in classes:
            self._add(cls, self.default)

    def _add(self, cls: type, rule: F) -> F:
        if cls in self._generic.registry:
            raise ValueError(f"the rule of {self.default.__name__} for {cls.__name__} is registered twice")
        self._generic.register(cls, rule)
        self._chosen = {}
        return rule

    def __call__(self, subject: Any, /, *args: Any, **kwargs: Any) -> V:
        cls = type(subject)
        rule = self._chosen.get(cls)
        if rule is None:
            loading.load_until(lambda: cls in self._generic.registry, self.places)
            rule = self._chosen[cls] = self._generic.dispatch(cls)
        return rule(subject, *args, **kwargs)


def by_type(places: Places = ANYWHERE) -> Callable[[Callable[..., V]], ByType[V]]:
    """The function that is decorated is the rule for types that have no other."""
    return lambda default: ByType(default, places)
