"""Sequences."""

from __future__ import annotations

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.objects import CatalogObject


@frozen(kw_only=True)
class Sequence(CatalogObject):
    """Its position is the stored sequence with the same id. That of an identity column is a table's child."""

    kind = namespace = "SEQUENCE"

    start: int = 1
    increment: int = 1
    ordered: bool = False
