"""Notification integrations."""

from __future__ import annotations

from dataclasses import field

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.objects import CatalogObject


@frozen(kw_only=True)
class NotificationIntegration(CatalogObject):
    """`type` is EMAIL, WEBHOOK or QUEUE. With no `allowed_recipients`, mail may go to any address."""

    kind = namespace = "INTEGRATION"
    depth = 1

    type: str = "EMAIL"
    enabled: bool = True
    allowed_recipients: tuple[str, ...] = ()
    default_recipients: tuple[str, ...] = ()
    default_subject: str | None = None
    endpoint: dict[str, str] = field(default_factory=dict)
    """The properties of a webhook or queue, such as WEBHOOK_URL."""
    webhook_headers: tuple[tuple[str, str], ...] = ()
