"""Checksums, cryptographic digests and HASH."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Sequence

from snowemu.engine.base import errors
from snowemu.engine.compiler.conversions.comparisons import equality_key
from snowemu.engine.compiler.conversions.text import shortest_text, without_last_zeros
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.compiler.functions.arguments import is_binary, strings
from snowemu.engine.compiler.invocation import Invocation
from snowemu.engine.compiler.python_calls import OfColumns, in_batches
from snowemu.engine.compiler.registry import ANY_NUMBER, function
from snowemu.engine.compiler.temporal import resolution
from snowemu.engine.compiler.variant_sql import let
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType, Kind

_SHA2_SIZES = (224, 256, 384, 512)


@function("MD5", "MD5_HEX", "MD5_BINARY", args=1)
def md5(call: Invocation) -> Expr:
    return _digest(call, "md5({0})", strings(call, 0)[0], 128)


@function("SHA1", "SHA1_HEX", "SHA1_BINARY", args=1)
def sha1(call: Invocation) -> Expr:
    return _digest(call, "sha1({0})", strings(call, 0)[0], 160)


@function("SHA2", "SHA2_HEX", "SHA2_BINARY", args=(1, 2))
def sha2(call: Invocation) -> Expr:
    [value] = strings(call, 0)
    bits = call.constant(1, types.INTEGER) if call.count == 2 else 256
    if bits not in _SHA2_SIZES:
        raise errors.invalid_value(bits, "digest_size")
    if bits == 256:
        return _digest(call, "sha256({0})", value, max(_SHA2_SIZES))
    message = value if is_binary(value) else sql("encode({0})", value, returns=types.BINARY)
    digest = in_batches(call.env, _sha2_of_size(bits), message, returns=types.TEXT)
    return _digest(call, "{0}", digest, max(_SHA2_SIZES))


@functools.cache
def _sha2_of_size(bits: int) -> OfColumns:
    """DuckDB has only SHA-256."""
    algorithm = getattr(hashlib, f"sha{bits}")
    return lambda messages: [algorithm(message).hexdigest() for message in messages]


def _digest(call: Invocation, hex_template: str, value: Expr, bits: int) -> Expr:
    if call.name.endswith("_BINARY"):
        return sql(f"unhex({hex_template})", value, returns=types.binary(bits // 8))
    return sql(hex_template, value, returns=types.text(bits // 4))


@function("MD5_NUMBER_LOWER64", "MD5_NUMBER_UPPER64", args=1)
def md5_number(call: Invocation) -> Expr:
    half = "right" if "LOWER" in call.name else "left"
    return sql(
        f"CAST('0x' || {half}(md5({{0}}), 16) AS UBIGINT)", *strings(call, 0), returns=types.number(20)
    )


@function("HASH", args=(1, ANY_NUMBER))
def hash_(call: Invocation) -> Expr:
    return hash_of(call.args)


def hash_of(values: Sequence[Expr]) -> Expr:
    """A signed 64-bit hash that is never NULL, and is the same for equal values of any numeric type."""
    texts = {f"text{index}": f"CAST({{{index}}} AS VARCHAR)" for index in range(len(values))}
    parts = ", ".join(_labelled(name, value.type) for name, value in zip(texts, values, strict=True))
    # In a lambda, since DuckDB takes quadratic time over many expressions that each read a column twice.
    digest = f"CAST('0x' || left(md5({let(f'concat({parts})', **texts)}), 16) AS UBIGINT)"
    return signed_64_bits(sql(digest, *map(_canonical, values), returns=types.OPAQUE, strict=True))


def signed_64_bits(unsigned: Expr) -> Expr:
    template = let("xor(CAST(bits >> 1 AS BIGINT), -CAST(bits & 1 AS BIGINT))", bits="{0}")
    return sql(template, unsigned, returns=types.number(19))


def _labelled(text: str, data_type: DataType) -> str:
    """Arguments for `concat`: a value's length, which keeps neighbours apart, its family and its text."""
    family = "NUMBER" if data_type.is_numeric else "JSON" if data_type.is_document else data_type.kind.name
    return f"strlen({text}) + {len(family)}, CASE WHEN {text} IS NULL THEN '-' ELSE ':{family}' END, {text}"


def _canonical(value: Expr) -> Expr:
    """What has the same text for equal values."""
    if value.type.kind is Kind.NUMBER:
        return shortest_text(value)
    if value.type.kind is Kind.FLOAT:
        decimal = "CAST(TRY_CAST(CAST({0} AS VARCHAR) AS DECIMAL(38,18)) AS VARCHAR)"
        text = f"CASE WHEN CAST({decimal} AS DOUBLE) = {{0}} THEN {decimal} ELSE CAST({{0}} AS VARCHAR) END"
        of_any = rf"regexp_replace({text}, '\.0*$|(\.\d*[1-9])0+$', '\1')"
        # In this range DuckDB writes no exponent, so its text already has the decimal's digits.
        of_usual = let(without_last_zeros("digits"), digits="CAST({0} AS VARCHAR)")
        template = f"CASE WHEN abs({{0}}) BETWEEN 1e-4 AND 1e15 THEN {of_usual} ELSE {of_any} END"
        return sql(template, value, returns=types.TEXT)
    key = equality_key(value)
    return resolution.stored_text(key) if key.type.has_clock else key
