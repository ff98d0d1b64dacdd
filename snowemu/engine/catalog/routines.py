"""Stored procedures and user-defined functions."""

from __future__ import annotations

from collections.abc import Iterable

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.values.types import DataType


@frozen
class Argument:
    """`default` is Snowflake SQL."""

    name: str
    type: DataType
    default: str | None = None
    output: bool = False


@frozen
class Signature:
    """With no `returns` the result is a table, and with no `columns` either, a table of any shape."""

    arguments: tuple[Argument, ...]
    returns: DataType | None
    columns: tuple[tuple[str, DataType], ...] = ()
    not_null: bool = False

    @property
    def required(self) -> tuple[Argument, ...]:
        return tuple(each for each in self.arguments if each.default is None)

    @property
    def result_text(self) -> str:
        if self.returns:
            return str(self.returns)
        return f"TABLE ({', '.join(f'{name} {each.signature_name}' for name, each in self.columns)})"


def routine_key(name: str, argument_types: Iterable[DataType]) -> str:
    """Overloads differ in the kinds of their arguments: precision, scale and length do not count."""
    return f"{name}({', '.join(each.signature_name for each in argument_types)})"


@frozen
class Runtime:
    """What a routine in another language than SQL declares about its code, as it was written."""

    version: str | None = None
    handler: str | None = None
    packages: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()
    external_access_integrations: tuple[str, ...] = ()
    secrets: tuple[tuple[str, str], ...] = ()
    """Each is the name that the code uses, and the secret's."""
    artifact_repository: str | None = None


@frozen(kw_only=True)
class Routine(CatalogObject):
    signature: Signature
    body: str
    """It is empty if the code is in one of the imports."""
    language: str = "SQL"
    runtime: Runtime = Runtime()
    strict: bool = False
    immutable: bool = False
    secure: bool = False

    @property
    def key(self) -> str:
        return routine_key(self.name, (each.type for each in self.signature.arguments))


@frozen(kw_only=True)
class Procedure(Routine):
    kind = namespace = "PROCEDURE"

    execute_as: str = "OWNER"


@frozen(kw_only=True)
class Function(Routine):
    kind = namespace = "FUNCTION"

    memoizable: bool = False
    aggregate: bool = False
