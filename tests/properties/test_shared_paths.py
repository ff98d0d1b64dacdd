"""Paths that are extracted together, or ahead of a FLATTEN, give what Python finds in the documents."""

import json
import random
from collections import Counter

import pytest

import snowemu

KEYS = ["a", "b", "*", 'q"]']
PATHS = {
    ":a": ["a"],
    ":b": ["b"],
    ":a.b": ["a", "b"],
    ":a[0]": ["a", 0],
    ":b[1].a": ["b", 1, "a"],
    ':"*"': ["*"],
    ':"q""]"': ['q"]'],
    "[0]": [0],
}
ABSENT = object()


def random_value(draw, depth):
    kind = draw.choice(["object", "object", "array"] * bool(depth) + ["scalar"] * (depth < 3))
    if kind == "object":
        return {key: random_value(draw, depth - 1) for key in draw.sample(KEYS, draw.randrange(5))}
    if kind == "array":
        return [random_value(draw, depth - 1) for _ in range(draw.randrange(4))]
    return draw.choice([None, True, 1, 2.5, "x", ""])


def at(value, steps):
    """What a client receives for the value there."""
    for step in steps:
        if isinstance(step, str):
            value = value.get(step, ABSENT) if isinstance(value, dict) else ABSENT
        else:
            value = value[step] if isinstance(value, list) and step < len(value) else ABSENT
    return None if value is ABSENT else json.dumps(value, sort_keys=True, indent=2)


def all_paths(document):
    return ", ".join(document + path for path in PATHS)


def all_values(document):
    return tuple(at(document, steps) for steps in PATHS.values())


@pytest.fixture(scope="module")
def documents():
    draw = random.Random(0)
    return [random_value(draw, 3) for _ in range(300)]


@pytest.fixture(scope="module")
def cursor(documents):
    with snowemu.connect() as connection:
        cursor = connection.cursor()
        cursor.execute("create table raw (id int, text varchar)")
        cursor.executemany("insert into raw values (%s, %s)", list(enumerate(map(json.dumps, documents))))
        cursor.execute("create table t as select *, parse_json(text) as v from raw")
        yield cursor


@pytest.mark.parametrize("source", ["v", "parse_json(text)"])
def test_many_paths_of_one_document(cursor, documents, source):
    rows = cursor.execute(f"select {all_paths(source)} from t order by id desc limit 100").fetchall()
    assert rows == list(map(all_values, documents))[:-101:-1]


@pytest.mark.parametrize("source", ["v", "parse_json(text)"])
def test_paths_of_a_document_and_of_its_elements(cursor, documents, source):
    rows = cursor.execute(
        f"""select {all_paths(source)}, {all_paths("f.value")}
        from t, lateral flatten({source}:a, mode => 'array') f
        where id % 3 > 0 and f.index <> 1 order by id, f.index"""
    )
    expected = []
    for number, document in enumerate(documents):
        elements = json.loads(at(document, ["a"]) or "null")
        if number % 3 and isinstance(elements, list):
            expected += [all_values(document) + all_values(each) for each in elements[:1] + elements[2:]]
    assert len(expected) > 10
    assert rows.fetchall() == expected


def test_paths_as_keys_and_in_aggregates(cursor, documents):
    rows = cursor.execute("select v:a, count(v:b) from t group by v:a").fetchall()
    expected = Counter()
    for document in documents:
        expected[at(document, ["a"])] += at(document, ["b"]) not in (None, "null")
    assert dict(rows) == dict(expected)


def test_json_extract_path_text_gives_sorted_objects_and_bare_strings(cursor, documents):
    rows = cursor.execute("select json_extract_path_text(text, 'a') from raw order by id").fetchall()
    found = [json.loads(at(document, ["a"]) or "null") for document in documents]
    as_is = (str, type(None))
    assert [text for (text,) in rows] == [
        each if isinstance(each, as_is) else json.dumps(each, separators=(",", ":")) for each in found
    ]


def test_a_path_from_a_column_finds_what_a_constant_one_does(cursor, documents):
    paths = ["a.b", "a[0]", "b[1].a", '"*"', "[0]"]
    listed = ", ".join(f"({number}, '{path}')" for number, path in enumerate(paths))
    rows = cursor.execute(f"select get_path(v, p) from t, (values {listed}) as paths (n, p) order by id, n")
    steps = [PATHS[path if path.startswith("[") else f":{path}"] for path in paths]
    assert [found for (found,) in rows] == [at(document, each) for document in documents for each in steps]
