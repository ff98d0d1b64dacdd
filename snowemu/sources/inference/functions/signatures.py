"""Functions that show nothing but the types of their arguments."""

from __future__ import annotations

from sqlglot import exp

from snowemu.engine import DataType, types
from snowemu.sources.inference import uses
from snowemu.sources.inference.expressions import coincide, operands, reads
from snowemu.sources.inference.scopes import Scope
from snowemu.sources.inference.terms import Term

_NUMBER, _ARRAY, _OBJECT = types.INTEGER, types.ARRAY, types.OBJECT
_OVERLAPS = "ST_CONTAINS ST_COVEREDBY ST_COVERS ST_INTERSECTS ST_WITHIN"

# By sqlglot's name for a function, or else Snowflake's. None is any type, and the last is that of the rest.
_SIGNATURES: dict[tuple[DataType | None, ...], str] = {
    (_NUMBER,): """
        CBRT TRUNC TRUNCATE SIN COS TAN COT ATAN ATAN2 SINH COSH TANH RADIANS DEGREES HAVERSINE WIDTH_BUCKET
        BITWISE_AND_AGG BITWISE_OR_AGG BITWISE_XOR_AGG CHR SPACE
        VARIANCE_POP COVAR_POP COVAR_SAMP SKEWNESS KURTOSIS REGR_R2 REGR_AVGX REGR_AVGY RATIO_TO_REPORT""",
    (None, _NUMBER): "REPEAT",
    (types.DATE, None): "NEXT_DAY PREVIOUS_DAY",
    (_ARRAY,): """
        ARRAY_CONCAT ARRAY_DISTINCT ARRAY_COMPACT ARRAY_INTERSECT ARRAY_EXCEPT ARRAY_OVERLAPS ARRAYS_OVERLAP
        ARRAY_MIN ARRAY_MAX ARRAY_UNION_AGG""",
    (_ARRAY, None): "ARRAY_APPEND ARRAY_PREPEND ARRAY_REMOVE ARRAY_POSITION SORT_ARRAY",
    (_OBJECT, None): "OBJECT_DELETE OBJECT_PICK",
    (types.GEOGRAPHY,): "ST_DISTANCE ST_X ST_Y ST_AREA ST_CENTROID " + _OVERLAPS,
    (types.GEOGRAPHY, types.GEOGRAPHY, _NUMBER): "ST_DWITHIN",
}
_BY_NAME = {name: signature for signature, names in _SIGNATURES.items() for name in names.split()}


def known_call(name: str, values: list[Term]) -> Term | None:
    """None unless it is one of these functions."""
    signature = _BY_NAME.get(name)
    if signature is None:
        return None
    for position, value in enumerate(values):
        data_type = signature[min(position, len(signature) - 1)]
        if data_type is _ARRAY:
            uses.member(value, None)
        elif data_type is _OBJECT:
            uses.as_object(value)
        elif data_type:
            uses.read_as(value, data_type)
    return coincide(values) if name in (*_OVERLAPS.split(), "ST_DWITHIN") else Term(parts=values)


@reads(*(node for node in exp.ALL_FUNCTIONS if node.sql_name() in _BY_NAME))
def _call(node: exp.Func, scope: Scope) -> Term:
    return known_call(node.sql_name(), operands(node, scope)) or Term()
