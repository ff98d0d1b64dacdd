"""Objects that only point outside the account. They are recorded, so that set-up scripts go through."""

from __future__ import annotations

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.objects import CatalogObject


@frozen(kw_only=True)
class Secret(CatalogObject):
    """All of a secret but its value, which is never kept."""

    kind = namespace = "SECRET"

    type: str = ""
    username: str | None = None
    api_authentication: str | None = None
    oauth_scopes: tuple[str, ...] = ()
    oauth_refresh_token_expiry_time: str | None = None
    algorithm: str | None = None
    enabled: bool = True


@frozen(kw_only=True)
class NetworkRule(CatalogObject):
    kind = namespace = "NETWORK RULE"

    type: str = ""
    mode: str = "INGRESS"
    value_list: tuple[str, ...] = ()


@frozen(kw_only=True)
class OutboundIntegration(CatalogObject):
    namespace = "INTEGRATION"
    depth = 1

    enabled: bool = True
    allowed_authentication_secrets: tuple[str, ...] = ()
    """Qualified names, or only ALL."""


@frozen(kw_only=True)
class ApiIntegration(OutboundIntegration):
    kind = "API INTEGRATION"

    api_provider: str = ""
    api_allowed_prefixes: tuple[str, ...] = ()
    api_blocked_prefixes: tuple[str, ...] = ()
    api_aws_role_arn: str | None = None
    azure_tenant_id: str | None = None
    azure_ad_application_id: str | None = None
    google_audience: str | None = None
    api_user_authentication: str | None = None
    """Only its TYPE, since the rest may hold a client's secret."""
    use_privatelink_endpoint: bool = False
    tls_trusted_certificates: tuple[str, ...] = ()


@frozen(kw_only=True)
class ExternalAccessIntegration(OutboundIntegration):
    kind = "EXTERNAL ACCESS INTEGRATION"

    allowed_network_rules: tuple[str, ...] = ()
    allowed_api_authentication_integrations: tuple[str, ...] = ()
