"""Checked access to YAML's nodes, which know their lines and keep each value as it was typed."""

from __future__ import annotations

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeVar

import yaml

from snowemu.exceptions import Error
from snowemu.files.decoding import decode
from snowemu.scenario.definition import suggestion

T = TypeVar("T")

NULL_TAG = "tag:yaml.org,2002:null"
_MERGE_TAG = "tag:yaml.org,2002:merge"
_MOST_REPEATED_NODES = 200_000


class Mistake(Exception):
    """What is wrong at a line of the file that is being read."""

    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause


class _Loader(yaml.SafeLoader):
    """Limits aliases, with which a short file could stand for more than can ever be read."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._sizes: dict[yaml.Node, int] = {}
        self._count = 0
        self._repeated = 0

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        event, count_before = self.peek_event(), self._count  # type: ignore[no-untyped-call]
        node = super().compose_node(parent, index)
        if not isinstance(event, yaml.AliasEvent):
            self._count += 1
            self._sizes[node] = self._count - count_before
            return node
        size = self._sizes.get(node, 1)  # an alias may stand within its own anchor
        self._count += size
        self._repeated += size
        if self._repeated > _MOST_REPEATED_NODES:
            raise Mistake(self.line + 1, f"aliases repeat more than {_MOST_REPEATED_NODES:,} values.")
        return node


def document(content: bytes) -> yaml.Node:
    try:
        text = decode(content).text
        root: yaml.Node | None = yaml.compose(text, Loader=_Loader)
    except UnicodeError as error:
        raise Mistake(1, f"{error}. Save the file as UTF-8.") from None
    except yaml.reader.ReaderError as error:
        raise Mistake(text.count("\n", 0, error.position) + 1, "YAML allows no control characters.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = ", ".join(filter(None, (error.context, error.problem)))
        has_odd_space = "\xa0" in "".join(text.splitlines()[:line])
        advice = (
            " Up to here it has a no-break space, which YAML does not count as a space."
            if has_odd_space
            else ""
        )
        raise Mistake(line, f"this is not valid YAML: {cause}.{advice}") from None
    except (ValueError, OverflowError):
        raise Mistake(1, "a \\U escape in the file stands for no character.") from None
    except RecursionError:
        raise Mistake(1, "the file is nested too deeply.") from None
    if root is None:
        raise Mistake(1, "the file is empty.")
    return root


class Fields:
    """A mapping whose keys have been checked. With no `allowed` keys, any will do."""

    def __init__(self, node: yaml.Node, what: str, allowed: Collection[str] = ()) -> None:
        self.line = line_of(node)
        self.nodes: dict[str, yaml.Node] = {}
        if not isinstance(node, yaml.MappingNode):
            raise Mistake(self.line, f"{what} must be a mapping of `key: value` lines.")
        inherited: dict[str, yaml.Node] = {}
        for key_node, value in node.value:
            if key_node.tag == _MERGE_TAG and value is not node:
                inherited |= Fields(value, what, allowed).nodes
                continue
            key = text_of(key_node, "a key")
            if allowed and key not in allowed:
                raise Mistake(line_of(key_node), f"{what} has no key `{key}`. {suggestion(key, allowed)}")
            if key in self.nodes:
                raise Mistake(line_of(key_node), f"`{key}` is given twice.")
            self.nodes[key] = value
        self.nodes = inherited | self.nodes

    def get(self, key: str, read: Callable[[str], T]) -> T | None:
        return self.require(key, read) if key in self.nodes else None

    def require(self, key: str, read: Callable[[str], T]) -> T:
        if key not in self.nodes:
            raise Mistake(self.line, f"`{key}` is missing.")
        return _read(key, self.nodes[key], read)

    def each(self, key: str, read: Callable[[str], T]) -> tuple[T, ...]:
        """The values of a list, or a single one."""
        if key not in self.nodes:
            return ()
        node = self.nodes[key]
        items = node.value if isinstance(node, yaml.SequenceNode) else [node]
        return tuple(_read(key, item, read) for item in items)

    def mistake(self, key: str, cause: str) -> Mistake:
        return Mistake(line_of(self.nodes[key]), f"`{key}`: {cause}")


def _read(key: str, node: yaml.Node, read: Callable[[str], T]) -> T:
    try:
        return read(text_of(node, f"`{key}`"))
    except (Error, ValueError) as error:
        cause = error.msg if isinstance(error, Error) else error
        raise Mistake(line_of(node), f"`{key}`: {cause}") from None


def line_of(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def text_of(node: yaml.Node, what: str) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise Mistake(line_of(node), f"{what} must be a single value, not a list or a mapping.")
    if node.tag == NULL_TAG or not node.value.strip():
        raise Mistake(line_of(node), f"{what} has no value.")
    return typed_text(node).rstrip()


def typed_text(node: yaml.ScalarNode) -> str:
    """JSON writes an emoji as two escapes, which YAML leaves as halves."""
    try:
        return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        raise Mistake(line_of(node), "a \\u escape here stands for half a character.") from None


def boolean(text: str) -> bool:
    if text.lower() not in yaml.SafeLoader.bool_values:
        raise ValueError(f"it must be true or false, not `{text}`.")
    return bool(yaml.SafeLoader.bool_values[text.lower()])


def one_of(*choices: str) -> Callable[[str], str]:
    """A reader for one of these words, in any case."""

    def read(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"it cannot be `{text}`. {suggestion(text, choices)}")
        return text.lower()

    return read


def file_in(folder: Path, name: str) -> Path:
    try:
        path = (folder / Path(name).expanduser()).resolve()
        if path.is_file():
            return path
    except (OSError, RuntimeError):
        pass
    raise ValueError(f"there is no file {name}. Paths are relative to the scenario.")
