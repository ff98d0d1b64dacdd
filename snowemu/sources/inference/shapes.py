"""The columns of a table or a query, some of which a star may still stand for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from snowemu import stack
from snowemu.sources.inference import uses
from snowemu.sources.inference.slots import Draft
from snowemu.sources.inference.terms import TRUE, Either, Option, Optional, Read, Term


class OpenColumns:
    """Columns that nobody has listed. This base class stands for those of which nothing can be learnt."""

    is_written = True
    """Whether a star in the SQL stands for them."""
    tables: frozenset[Draft] = frozenset()
    """The sources that they come from."""

    def may_have(self, name: str) -> bool:
        return True

    def names(self) -> list[str]:
        return []

    def find(self, name: str) -> Term | None:
        return None

    def add(self, name: str) -> Term:
        return Term()

    def arrange(self, names: Sequence[str]) -> None:
        """Put the columns in this order."""


class SourceColumns(OpenColumns):
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.tables = frozenset([draft])
        self._terms: dict[str, Term] = {}

    def names(self) -> list[str]:
        return list(self._draft.columns)

    def find(self, name: str) -> Term | None:
        if name not in self._draft.columns and not self._respell(name):
            return None
        return self.add(name)

    def add(self, name: str) -> Term:
        if name not in self._terms:
            slot = self._draft.column(name)
            slot.spelling = None
            self._terms[name] = Read(slot)
        return self._terms[name]

    def _respell(self, name: str) -> bool:
        """Projects declare `OrderId` without `quote: true`, and read it as `"OrderId"`."""
        slot = self._draft.columns.get(name.upper())
        if slot is None or slot.spelling is None or slot.fields:
            return False
        slot.path = (name,)
        self._draft.columns = {each.name: each for each in self._draft.columns.values()}
        return True

    def arrange(self, names: Sequence[str]) -> None:
        self._draft.order = names
        self._draft.arrange(names)


class MergedColumns(OpenColumns):
    """Those of a set operation whose branches have stars, which must all have the same columns."""

    def __init__(self, branches: Sequence[Shape]) -> None:
        self._branches = branches
        self.tables = tables_of(branches)
        self._terms: dict[str, Term] = {}

    @stack.recursive
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for branch in self._branches for name in branch.names()))

    @stack.recursive
    def find(self, name: str) -> Term | None:
        if name in self._terms or any(branch.find(name) for branch in self._branches):
            return self.add(name)
        return None

    @stack.recursive
    def add(self, name: str) -> Term:
        if name not in self._terms:
            self._terms[name] = merged(self._branches, [branch.column(name) for branch in self._branches])
        return self._terms[name]

    @stack.recursive
    def arrange(self, names: Sequence[str]) -> None:
        for branch in self._branches:
            branch.arrange(names)


@dataclass(frozen=True)
class Star:
    origin: OpenColumns
    excluded: frozenset[str] = frozenset()
    outer_joins: tuple[Term, ...] = ()
    """The condition of each outer join that it has come through."""

    def find(self, name: str) -> Term | None:
        term = None if name in self.excluded else self.origin.find(name)
        return term and self._joined(term)

    def add(self, name: str) -> Term:
        return self._joined(self.origin.add(name))

    def _joined(self, term: Term) -> Term:
        for matches in self.outer_joins:
            term = Optional(matches, term)
        return term


Item = tuple[str, Term] | Star


@dataclass(eq=False)
class Shape:
    items: list[Item] = field(default_factory=list)
    exists: Term = TRUE
    """What must hold of the sources for it to have a row."""
    inputs: Sequence[Shape] = ()
    """Those whose repeated rows it would repeat."""
    joins: Sequence[Term] = ()
    filter: Term | None = None
    """The last of its own WHERE, HAVING and QUALIFY."""
    groups: Sequence[Term] = ()
    """What it groups by."""

    def __post_init__(self) -> None:
        self.stars = [item for item in self.items if isinstance(item, Star)]
        self.listed = [item for item in self.items if not isinstance(item, Star)]
        self._by_name = dict(reversed(self.listed))

    @classmethod
    def unknown(cls) -> Shape:
        return cls([Star(OpenColumns())])

    def names(self) -> list[str]:
        """Those found so far."""
        found = []
        for item in self.items:
            if isinstance(item, Star):
                found += [name for name in item.origin.names() if name not in item.excluded]
            else:
                found.append(item[0])
        return found

    def find(self, name: str) -> Term | None:
        if name in self._by_name:
            return self._by_name[name]
        return next(filter(None, (star.find(name) for star in self.stars)), None)

    def column(self, name: str) -> Term:
        """If it has no such column yet, the source that most likely has it is given one."""
        found = self.find(name)
        if found is None and (candidates := open_stars([self], name)):
            return likeliest(candidates, name).add(name)
        return found or Term()

    def arrange(self, names: Sequence[str]) -> None:
        for star in self.stars:
            star.origin.arrange(names)

    def without(self, names: Iterable[str]) -> list[Item]:
        dropped = frozenset(names)
        if not dropped:
            return list(self.items)
        items: list[Item] = []
        for item in self.items:
            if isinstance(item, Star):
                items.append(replace(item, excluded=item.excluded | dropped))
            elif item[0] not in dropped:
                items.append(item)
        return items

    def outer_joined(self, matches: Term) -> Shape:
        items: list[Item] = []
        for item in self.items:
            if isinstance(item, Star):
                items.append(replace(item, outer_joins=(*item.outer_joins, matches)))
            else:
                items.append((item[0], Optional(matches, item[1])))
        return replace(self, items=items)

    def renamed(self, names: Sequence[str]) -> Shape:
        """By position, as a list of names after an alias does."""
        is_open = any(star.origin.is_written for star in self.stars)
        terms = [] if is_open else [term for _, term in self.listed]
        terms += [Term() for _ in names[len(terms) :]]
        kept = [] if is_open else self.items[len(names) :]
        return replace(self, items=[*zip(names, terms, strict=False), *kept])


def merged(branches: Sequence[Shape], terms: Sequence[Term]) -> Term:
    """A column of a set operation."""
    uses.meet(terms)
    options = [Option(branch.exists, term) for branch, term in zip(branches, terms, strict=True)]
    return Either(options, ranked=False)


def tables_of(shapes: Iterable[Shape]) -> frozenset[Draft]:
    return frozenset[Draft]().union(*(star.origin.tables for shape in shapes for star in shape.stars))


def open_stars(shapes: Iterable[Shape], name: str) -> list[Star]:
    """The stars that could stand for a column, one for each origin."""
    stars = {}
    for shape in shapes:
        for star in shape.stars:
            if name not in star.excluded and star.origin.may_have(name):
                stars[star.origin] = star
    if unknown := [star for star in stars.values() if type(star.origin) is OpenColumns]:
        return unknown[:1]  # nothing shows that the column is a source's
    written = [star for star in stars.values() if star.origin.is_written]
    return written or list(stars.values())


def likeliest(candidates: Sequence[Star], name: str) -> Star:
    """The first, unless the name of another's table has more in common with the column's."""

    def shared_words(star: Star) -> int:
        words = {word.removesuffix("S") for draft in star.origin.tables for word in draft.name[-1].split("_")}
        return len(words.intersection(name.upper().split("_")))

    return max(candidates, key=shared_words) if len(candidates) > 1 else candidates[0]
