"""CREATE, ALTER and DROP of masking and row access policies, and setting them on tags."""

from __future__ import annotations

from dataclasses import replace

from snowemu.engine.base import errors
from snowemu.engine.base.names import display
from snowemu.engine.catalog import policies
from snowemu.engine.catalog.edit import Edit
from snowemu.engine.catalog.governance import Tag
from snowemu.engine.catalog.objects import CatalogObject, Container
from snowemu.engine.catalog.policies import MaskingPolicy, Policy, RowAccessPolicy
from snowemu.engine.catalog.routines import Argument
from snowemu.engine.compiler.binder.data_types import data_type
from snowemu.engine.compiler.binder.policy_bodies import bind_body, policy_scope
from snowemu.engine.compiler.expr import Column
from snowemu.engine.parser import syntax
from snowemu.engine.parser.statements.governance import ChangeTagPolicies
from snowemu.engine.parser.statements.policies import CreatePolicy, SetPolicyBody
from snowemu.engine.runtime.cloning import Cloning, cloned
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.creation import Creation, drop_object
from snowemu.engine.runtime.dispatch import handles
from snowemu.engine.runtime.lookup import find_object
from snowemu.engine.runtime.properties import Property, PropertySet, boolean, text
from snowemu.engine.runtime.results import Result, status
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType, Kind

_AT_CREATION = {
    "COMMENT": Property("comment", lambda value: text(value) or None),
    "EXEMPT_OTHER_POLICIES": Property("exempts_other_policies", boolean),
}
_LONGEST = {Kind.TEXT: types.MAX_TEXT_LENGTH, Kind.BINARY: types.MAX_BINARY_LENGTH}
_DEFAULT_LENGTHS = (types.DEFAULT_TEXT_LENGTH, types.DEFAULT_BINARY_LENGTH)


@handles(CreatePolicy)
def create_policy(context: Context, statement: CreatePolicy) -> Result:
    kind: type[Policy] = MaskingPolicy if statement.kind == MaskingPolicy.kind else RowAccessPolicy
    creation = Creation(context, kind, statement.head, alters=True)
    if creation.skipped:
        return creation.skipped
    policy = kind(
        **creation.fields,
        arguments=tuple(Argument(name, _declared(context, written)) for name, written in statement.arguments),
        returns=_declared(context, statement.returns),
        body=statement.body.span.text,
    )
    policy = PropertySet(kind, _AT_CREATION).assignments(context, statement.properties).applied_to(policy)
    _check_signature(policy)
    _check_body(context, policy)
    if creation.existing and statement.head.or_alter:
        context.start_ddl()
        _redefine(context, creation.existing, policy)
        return status()
    context.edit(lambda edit: creation.publish(edit, policy))
    if kind is RowAccessPolicy:
        return status(f"Row access policy '{policy.name}' is successfully created.")
    return creation.created()


def _declared(context: Context, written: syntax.TypeName) -> DataType:
    """In a signature, text with no length is as long as text can be."""
    declared = data_type(context, written)
    if declared.length in _DEFAULT_LENGTHS and "(" not in written.span.text:
        return replace(declared, length=_LONGEST[declared.kind])
    return declared


def _check_signature(policy: Policy) -> None:
    names = [argument.name for argument in policy.arguments]
    for name in names:
        if names.count(name) > 1:
            raise errors.compilation_error(None, "42601", f"Duplicate argument name '{display(name)}'.")
    if isinstance(policy, RowAccessPolicy):
        if policy.returns.kind is not Kind.BOOLEAN:
            message = f"Row access policy return type '{policy.returns}' is not BOOLEAN."
            raise errors.compilation_error(3551, "42601", message)
    elif policy.returns.kind is not policy.arguments[0].type.kind:
        message = "Masking policy function argument and return type mismatch."
        raise errors.compilation_error(None, "42601", message)


def _check_body(context: Context, policy: Policy) -> None:
    context.binds = {}  # a policy outlives the values bound to the statement that creates it
    values = [Column(argument.name, argument.type) for argument in policy.arguments]
    bind_body(policy_scope(policy, values, context.scope().aside()))


def _redefine(context: Context, old: Policy, new: Policy) -> None:
    for name, is_same in (
        ("FUNCTION_RETURN_TYPE", old.returns == new.returns),
        ("FUNCTION_SIGNATURE", old.arguments == new.arguments),
    ):
        if not is_same:
            message = f"Property '{name}' cannot be changed in CREATE OR ALTER."
            raise errors.compilation_error(None, "0A000", message)
    context.edit(
        lambda edit: edit.alter(
            old, body=new.body, comment=new.comment, exempts_other_policies=new.exempts_other_policies
        )
    )


@handles(SetPolicyBody)
def set_body(context: Context, statement: SetPolicyBody) -> Result:
    policy, body = find_object(context, statement.target), statement.body.span.text
    if isinstance(policy, Policy):
        _check_body(context, replace(policy, body=body))
    context.start_ddl()
    if policy:
        context.edit(lambda edit: edit.alter(policy, body=body))
    return status()


@handles(ChangeTagPolicies)
def change_tag_policies(context: Context, statement: ChangeTagPolicies) -> Result:
    tag = find_object(context, statement.target)
    named = [context.resolver.require(MaskingPolicy, context.name(name)) for name in statement.policies]
    context.start_ddl()

    def change(edit: Edit) -> None:
        assert isinstance(tag, Tag)
        by_type = {each.returns.kind: each for each in policies.policies_on(edit.catalog, edit.current(tag))}
        for policy in map(edit.current, named):
            present = by_type.get(policy.returns.kind)
            is_present = present is not None and present.id == policy.id
            if statement.unset and not is_present:
                message = f"Policy {display(policy.name)} is not attached to TAG {display(tag.name)}."
                raise errors.sql_error(None, "42601", message)
            if statement.unset:
                del by_type[policy.returns.kind]
            elif present is None or is_present or statement.force:
                by_type[policy.returns.kind] = policy
            else:
                message = (
                    f"Tag {display(tag.name)} already has a masking policy for the data type "
                    f"{policy.returns.kind.value}. Unset {display(present.name)} first, or use FORCE."
                )
                raise errors.compilation_error(None, "42601", message)
        edit.alter(tag, policy_ids=tuple(policy.id for policy in by_type.values()))

    if tag:
        context.edit(change)
    return status()


@drop_object.register
def _drop_policy(item: Policy, edit: Edit) -> None:
    if any(policies.holders_of(edit.catalog, item)):
        message = (
            f"Policy {display(item.name)} cannot be dropped/replaced as it is associated with one or more "
            "entities."
        )
        raise errors.compilation_error(3531, "23001", message)
    edit.remove(item)


@drop_object.register
def _drop_container(item: Container, edit: Edit) -> None:
    """Dropping it must leave nothing outside unprotected."""
    below = {each.id: each for each in edit.catalog.descendants(item.id)}
    if any(isinstance(each, (Policy, Tag)) for each in below.values()):
        for holder, source in _protections(edit):
            if source.id in below and holder.id not in below:
                message = (
                    f"Cannot drop or replace {item.kind.lower()} {display(item.name)}: its "
                    f"{source.kind.lower()} {display(source.name)} is used by "
                    f"{edit.catalog.qualified_name(holder)}, which is outside it."
                )
                raise errors.compilation_error(None, "23001", message)
    drop_object.default(item, edit)


def _protections(edit: Edit) -> list[tuple[CatalogObject, CatalogObject]]:
    """Pairs of an object and a policy that is set on it, or a tag that brings it one."""
    catalog = edit.catalog
    pairs: list[tuple[CatalogObject, CatalogObject]] = []
    for tag in catalog.all(Tag):
        pairs += [(tag, policy) for policy in policies.policies_on(catalog, tag)]
    for item in policies.protectable_objects(catalog):
        for reference in policies.references_of(catalog, item):
            pairs += [(item, source) for source in (reference.policy, reference.tag) if source]
    return pairs


@cloned.register
def _cloned_tag(copy: Tag, source: CatalogObject, cloning: Cloning, edit: Edit) -> CatalogObject:
    return replace(copy, policy_ids=tuple(map(cloning.counterpart, copy.policy_ids)))
