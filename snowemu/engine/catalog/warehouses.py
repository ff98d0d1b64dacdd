"""Warehouses."""

from __future__ import annotations

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.objects import CatalogObject


@frozen(kw_only=True)
class Warehouse(CatalogObject):
    """`implicit` marks one that has only been mentioned, whose name CREATE WAREHOUSE may still take."""

    kind = namespace = "WAREHOUSE"
    depth = 1

    implicit: bool = False
    size: str = "X-Small"
    auto_suspend: int | None = 600
    min_cluster_count: int = 1
    max_cluster_count: int = 1
    max_concurrency_level: int = 8
    scaling_policy: str = "STANDARD"
    generation: str = "1"
    enable_query_acceleration: bool = False
    query_acceleration_max_scale_factor: int = 8
