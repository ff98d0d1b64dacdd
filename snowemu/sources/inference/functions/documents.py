"""Paths into JSON and XML, which show the members and arrays that a value has."""

from __future__ import annotations

from decimal import Decimal

import sqlglot.jsonpath
from sqlglot import exp
from sqlglot.errors import SqlglotError

from snowemu.engine import types
from snowemu.sources.inference import uses
from snowemu.sources.inference.expressions import operands, reads, term_of
from snowemu.sources.inference.functions.text import concatenated, split_into
from snowemu.sources.inference.scopes import Scope
from snowemu.sources.inference.terms import (
    NULL,
    Document,
    Literal,
    Parsed,
    Piece,
    Term,
    Through,
)


@reads(exp.ParseJSON)
def _parse_json(node: exp.ParseJSON, scope: Scope) -> Term:
    value = term_of(node.this, scope)
    uses.read_as(value, types.OBJECT)
    for part in concatenated(value):
        uses.read_as(part, types.INTEGER)  # digits are valid nearly anywhere in JSON
    return Parsed(value)


def follow_path(document: Term, path: str | exp.Expr) -> Term:
    try:
        steps = sqlglot.jsonpath.parse(path) if isinstance(path, str) else path
    except SqlglotError:
        return Term()
    for step in steps.expressions:
        if not isinstance(step, exp.JSONPathRoot):
            document = uses.member(document, step.this if isinstance(step.this, str) else None)
    return document


@reads(exp.JSONExtract, exp.JSONExtractScalar)
def _path(node: exp.Expr, scope: Scope) -> Term:
    document = term_of(node.this, scope)
    if not isinstance(node.expression, exp.JSONPath):
        uses.as_document(document)
        return Term(parts=(document, term_of(node.expression, scope)))
    if isinstance(node, exp.JSONExtractScalar):
        return Through(follow_path(Parsed(document), node.expression), types.TEXT)
    return follow_path(document, node.expression)


@reads(exp.Bracket, exp.GetExtract, exp.Dot)
def _subscript(node: exp.Expr, scope: Scope) -> Term:
    if isinstance(node, exp.Dot):
        if isinstance(node.expression, exp.Identifier):
            return uses.member(term_of(node.this, scope), node.expression.name)
        return term_of(node.expression, scope)  # a function in a schema
    document, key, *_ = operands(node, scope)
    if isinstance(key, Literal) and isinstance(key.value, str):
        return uses.member(document, key.value)
    element = document.children.get(None)
    if isinstance(element, Piece) and isinstance(key, Literal) and isinstance(key.value, Decimal):
        return split_into(element.operand, Literal(element.delimiter), int(key.value) + 1)
    if key.type is not None and key.type.is_numeric:
        return uses.member(document, None)
    uses.as_document(document)
    return Term()


@reads(exp.Struct)
def _object(node: exp.Struct, scope: Scope) -> Term:
    members: dict[str | None, Term] = {}
    for pair in node.expressions:
        if isinstance(pair, exp.PropertyEQ):
            term_of(pair.this, scope)
            members[pair.this.name] = term_of(pair.expression, scope)
    return Document(types.OBJECT, members)


@reads(exp.Array, exp.ArrayAgg, exp.ArrayUniqueAgg)
def _array(node: exp.Expr, scope: Scope) -> Term:
    return Document(types.ARRAY, {None: next(iter(operands(node, scope)), NULL)})


@reads(exp.ArraySize, exp.ArrayToString, exp.ArrayContains, exp.ArrayFilter, exp.Transform, exp.ArraySlice)
def _array_function(node: exp.Expr, scope: Scope) -> Term:
    array, *others = operands(node, scope)
    element = uses.member(array, None)
    if isinstance(node, exp.ArrayContains) and isinstance(others[0], Literal):
        uses.compared("=", element, Literal(others[0].value))
    return Term(types.INTEGER if isinstance(node, exp.ArraySize) else None, (array,))


@reads(exp.JSONKeys, exp.JSONFormat, exp.ObjectInsert, exp.Typeof, exp.IsNullValue, exp.IsArray)
def _document_function(node: exp.Expr, scope: Scope) -> Term:
    document, *_ = operands(node, scope)
    uses.as_document(document)
    if isinstance(node, exp.JSONKeys):
        uses.as_object(document)
    return Term(parts=(document,))


@reads(exp.ObjectAgg)
def _object_of_rows(node: exp.ObjectAgg, scope: Scope) -> Term:
    key, *_ = operands(node, scope)
    uses.required(key, unique=True)
    return Term(types.OBJECT)


@reads(exp.XMLGet)
def _xml_child(node: exp.XMLGet, scope: Scope) -> Term:
    """An element is an object with its tag under `@` and its content under `$`."""
    element, tag, *_ = operands(node, scope)
    children = uses.member(element, "$")
    uses.member(element, "@")
    if not (isinstance(tag, Literal) and isinstance(tag.value, str)):
        return uses.member(children, None)
    child = uses.member(children, tag.value)
    for slot in children.carried:
        slot.is_list = True
    for slot in uses.member(child, "@").carried:
        slot.accepted, slot.is_required = [tag.value], True
    return child
