"""CREATE and ALTER for stages, file formats and storage integrations."""

from __future__ import annotations

from dataclasses import replace

from snowemu.engine.base import errors
from snowemu.engine.base.names import display
from snowemu.engine.base.registry import by_type
from snowemu.engine.catalog.edit import Edit
from snowemu.engine.catalog.objects import KINDS, CatalogObject
from snowemu.engine.catalog.stages import FileFormat, Stage, StorageIntegration
from snowemu.engine.features.stages import copy_options, formats, options
from snowemu.engine.features.stages.integrations import check_integration
from snowemu.engine.features.stages.locations import checked_url
from snowemu.engine.features.stages.options import OFF, ON, TEXT, Option
from snowemu.engine.parser import syntax
from snowemu.engine.parser.grammar import parse_name
from snowemu.engine.parser.statements.clauses import Properties
from snowemu.engine.parser.statements.stages import Configure, CreateConfigured
from snowemu.engine.runtime import settings
from snowemu.engine.runtime.cloning import Cloning, cloned
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.creation import Creation
from snowemu.engine.runtime.dispatch import handles
from snowemu.engine.runtime.lookup import FINDERS, find_object
from snowemu.engine.runtime.properties import one_of, text
from snowemu.engine.runtime.results import Result, status

Given = dict[str, syntax.Expression]

_OF_STAGE = {
    "URL": Option(lambda value: checked_url(text(value))),
    "USE_PRIVATELINK_ENDPOINT": OFF,
    **dict.fromkeys(("STORAGE_INTEGRATION", "ENDPOINT", "AWS_ACCESS_POINT_ARN"), TEXT),
}
_OF_DIRECTORY = {
    "ENABLE": OFF,
    "AUTO_REFRESH": OFF,
    "REFRESH_ON_CREATE": ON,
    "NOTIFICATION_INTEGRATION": TEXT,
}
_OF_INTEGRATION = {
    "TYPE": Option(one_of("EXTERNAL_STAGE")),
    "STORAGE_PROVIDER": Option(one_of("S3", "S3CHINA", "S3GOV", "GCS", "AZURE")),
    **dict.fromkeys(("ENABLED", "USE_PRIVATELINK_ENDPOINT"), OFF),
    **dict.fromkeys(("STORAGE_ALLOWED_LOCATIONS", "STORAGE_BLOCKED_LOCATIONS"), Option(options.strings)),
    **dict.fromkeys(("STORAGE_AWS_ROLE_ARN", "STORAGE_AWS_EXTERNAL_ID", "STORAGE_AWS_OBJECT_ACL"), TEXT),
    "AZURE_TENANT_ID": TEXT,
}
_REQUIRED_OF_INTEGRATION = ("TYPE", "STORAGE_PROVIDER", "STORAGE_ALLOWED_LOCATIONS")

FINDERS["INTEGRATION"] = lambda context, target: context.resolver.occupant(
    StorageIntegration, context.name(target.name)
)


@handles(CreateConfigured)
def create_configured(context: Context, statement: CreateConfigured) -> Result:
    kind = KINDS[statement.kind]
    creation = Creation(
        context, kind, statement.head, alters=kind is not StorageIntegration, governs=bool(statement.tags)
    )
    if creation.skipped:
        return creation.skipped
    tags = settings.with_tags({}, settings.tag_values(context, statement.tags))
    item = _with_options(context, kind(**creation.fields, tags=tags), statement.options)
    _start_ddl(context, item)
    if statement.head.or_alter and (existing := creation.existing):
        kept = {
            name: getattr(existing, name)
            for name in ("id", "owner", "created_on", "session_id", "grants", "tags")
        }
        _check_same_sort(existing, item)
        context.edit(lambda edit: edit.put(replace(item, **kept)))
        return status()
    context.edit(lambda edit: creation.publish(edit, item))
    if published := context.catalog.get(item.id):
        after_creation(published, context)
    return creation.created({Stage: "Stage area", StorageIntegration: "Integration"}.get(kind))


def _start_ddl(context: Context, item: CatalogObject) -> None:
    if item.alter_commits:
        context.start_ddl()
    else:
        context.start_separate_ddl()


@by_type()
def after_creation(item: CatalogObject, context: Context) -> None:
    """Start what comes with a new object, such as the directory table of a stage."""


@handles(Configure)
def configure(context: Context, statement: Configure) -> Result:
    if item := find_object(context, statement.target):
        changed = _with_options(context, item, statement.options)
        _check_same_sort(item, changed)
        fields = {name: value for name, value in vars(changed).items() if value != getattr(item, name)}
        _start_ddl(context, item)
        context.edit(lambda edit: edit.alter(item, **fields))
    return status()


def _check_same_sort(old: CatalogObject, new: CatalogObject) -> None:
    if isinstance(old, Stage) and isinstance(new, Stage) and bool(old.url) != bool(new.url):
        raise options.conflict("A stage cannot be changed between internal and external.")
    if (
        isinstance(old, FileFormat)
        and isinstance(new, FileFormat)
        and old.options["TYPE"] != new.options["TYPE"]
    ):
        raise options.conflict("The type of a file format cannot be changed.")


def _with_options(context: Context, item: CatalogObject, written: Properties) -> CatalogObject:
    given = options.by_name(written)
    if comment := given.pop("COMMENT", None):
        item = settings.property_set(item).assignments(context, [("COMMENT", comment)]).applied_to(item)
    return _configured(item, context, given)


@by_type()
def _configured(item: CatalogObject, context: Context, given: Given) -> CatalogObject:
    raise AssertionError(f"a {item.kind} has no options")


@_configured.register
def _file_format(item: FileFormat, context: Context, given: Given) -> CatalogObject:
    return replace(item, options=item.options | formats.format_options(context, given, item.options))


@_configured.register
def _integration(item: StorageIntegration, context: Context, given: Given) -> CatalogObject:
    values = item.properties | options.read_options(context, given, _OF_INTEGRATION)
    if missing := [name for name in _REQUIRED_OF_INTEGRATION if name not in values]:
        raise errors.compilation_error(2029, "42601", f"Missing option(s): [{', '.join(missing)}]")
    return replace(item, properties=values)


@_configured.register
def _stage(item: Stage, context: Context, given: Given) -> CatalogObject:
    if node := given.pop("FILE_FORMAT", None):
        chosen = formats.stage_format(context, node, context.resolver.inside(item))
        name = parse_name(str(chosen.get("FORMAT_NAME", "NONE")))
        if name[:-1] == context.catalog.path(item)[:-1]:  # so that a clone of the schema uses its own
            chosen["FORMAT_NAME"] = display(name[-1])
        item = replace(item, file_format=chosen)
    if node := given.pop("COPY_OPTIONS", None):
        defaults = options.read_options(context, options.group(node, "COPY_OPTIONS"), copy_options.OF_STAGE)
        item = replace(item, copy_options=item.copy_options | defaults)
    if node := given.pop("DIRECTORY", None):
        directory = options.read_options(context, options.group(node, "DIRECTORY"), _OF_DIRECTORY)
        item = replace(
            item,
            directory_enabled=bool(directory.get("ENABLE", item.directory_enabled)),
            directory_auto_refresh=bool(directory.get("AUTO_REFRESH", item.directory_auto_refresh)),
            directory_refresh_on_create=bool(directory.get("REFRESH_ON_CREATE", True)),
        )
    if node := given.pop("CREDENTIALS", None):
        item = replace(item, has_credentials=bool(options.group(node, "CREDENTIALS")))
    if node := given.pop("ENCRYPTION", None):
        encryption = options.group(node, "ENCRYPTION")
        method = context.property_value(encryption["TYPE"]) if "TYPE" in encryption else None
        item = replace(
            item,
            has_encryption_key="MASTER_KEY" in encryption,
            is_server_encrypted=str(method).upper() == "SNOWFLAKE_SSE",
        )
    values = options.read_options(context, given, _OF_STAGE)
    if "URL" in values:
        item = replace(item, url=str(values["URL"]))
    if "STORAGE_INTEGRATION" in values:
        item = replace(item, storage_integration=str(values["STORAGE_INTEGRATION"]))
    if item.url and item.storage_integration and values.keys() & {"URL", "STORAGE_INTEGRATION"}:
        check_integration(context, item.storage_integration, item.url)
    return item


@cloned.register
def _cloned_stage(copy: Stage, source: CatalogObject, cloning: Cloning, edit: Edit) -> CatalogObject | None:
    """An internal stage is left out of the clone of a schema or database."""
    if not copy.url and source.parent_id not in cloning.ids:
        raise errors.compilation_error(
            2, "0A000", "Unsupported feature 'Cloning internal and temporary stages'."
        )
    return copy if copy.url else None
