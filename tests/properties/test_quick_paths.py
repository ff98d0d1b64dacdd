"""Where SQL converts the usual values and Python the rest, each agrees with a computation of its own."""

import hashlib
import json
import random
import re
import zoneinfo
from datetime import datetime, timedelta
from decimal import Decimal

import pytest

import snowemu


@pytest.fixture
def cursor():
    with snowemu.connect() as connection:
        yield connection.cursor()


def store(cursor, texts):
    cursor.execute("create or replace table t (id int, text varchar)")
    cursor.executemany("insert into t values (%s, %s)", list(enumerate(texts)))


def column(cursor, item):
    return [value for (value,) in cursor.execute(f"select {item} from t order by id").fetchall()]


def mangled(draw, text):
    at = draw.randrange(len(text))
    return text[:at] + draw.choice(["", *"0139 -/:.T\t"]) + text[at + draw.randrange(2) :]


def random_json_number(draw):
    whole = draw.choice([0, draw.randrange(10 ** draw.randint(1, 17))])
    fraction = (
        "0" * draw.randrange(8) + str(draw.randrange(10 ** draw.randint(0, 14))) + "0" * draw.randrange(3)
    )
    exponent = (
        draw.choice("eE") + draw.choice(["", "+", "-", "-0"]) + str(draw.choice([0, 5, 15, 16, 22, 199, 290]))
    )
    return (
        draw.choice(["", "-"])
        + str(whole)
        + draw.choice(["", f".{fraction}", f".{fraction}{exponent}", exponent])
    )


def printed_number(text):
    if "e" in text.lower():
        return f"{float(text):.15e}"
    digits = text.rstrip("0").rstrip(".") if "." in text else text
    return "0" if digits == "-0" else digits


def test_json_numbers_keep_their_type_and_digits_and_strings_that_look_like_them_stay(cursor):
    draw = random.Random(0)
    pairs = [(random_json_number(draw), random_json_number(draw)) for _ in range(600)]
    store(cursor, [f'{{"s": "\\":{a},", "n":[{a},{b} ], "m":{b}}}' for a, b in pairs])
    expected = [
        f'{{"m":{printed_number(b)},"n":[{printed_number(a)},{printed_number(b)}],"s":"\\":{a},"}}'
        for a, b in pairs
    ]
    assert column(cursor, "to_json(parse_json(text))") == expected
    # The trailing comma sends a document to Python's reader. Both readers must store it alike.
    lenient = "parse_json(left(text, length(text) - 1) || ',}')"
    assert set(column(cursor, f"hash(parse_json(text)) = hash({lenient})")) == {True}
    as_text = "iff(is_decimal(parse_json(text):m), parse_json(text):m::varchar, null)"
    assert column(cursor, as_text) == [None if "e" in b.lower() else printed_number(b) for _, b in pairs]


def test_numbers_become_the_variants_that_their_text_parses_to(cursor):
    draw = random.Random(0)
    numbers = [
        Decimal(draw.randint(-(10**size), 10**size)).scaleb(-draw.randrange(13)) for size in [*range(20)] * 20
    ]
    store(cursor, [f"{each:f}" for each in numbers])
    built = "{'n': text::number(38, 12)}"
    assert column(cursor, f"to_json({built}:n)") == [printed_number(f"{each:f}") for each in numbers]


@pytest.mark.parametrize(
    "settings",
    [
        "timezone = 'America/New_York'",
        """binary_output_format = 'BASE64', timestamp_output_format = 'DY MON YY "\\\\" HH12:MI AM FF TZH'""",
    ],
)
def test_to_json_prints_what_a_client_receives(cursor, settings):
    draw = random.Random(0)
    moments = [datetime(1960, 1, 1) + timedelta(seconds=draw.uniform(0, 3e9)) for _ in range(100)]
    moments += [datetime(2, 1, 1), datetime(999, 1, 1), datetime(1850, 1, 1), datetime(9999, 12, 31)]
    store(cursor, [*map(str, moments), "2024-03-10 01:59:59.123456789", "2024-01-01 00:00:00.5", None])
    cursor.execute(f"alter session set {settings}")
    kinds = ("date", "timestamp_ntz", "timestamp_ltz", "timestamp_tz", "timestamp_ntz::time")
    odd = "decode(id, 1, '\ufdd0D', 2, '\"\ufdd0N1', 3, '\ufdd0N1\"', 'plain')"
    members = [f"text::{kind}" for kind in kinds]
    members += ["to_binary(text, 'utf-8')", "id / 7e0::float", "id / 3.0000000000 + 99999", "null"]
    members += ["iff(id = 5, '-inf'::float, 0)", f"iff(id < 50, {odd}, '')", f"object_construct({odd}, 1)"]
    cursor.execute(f"create table docs as select id, [{', '.join(members)}] as v from t")
    for received, *printed in cursor.execute("select v, to_json(v), v::varchar from docs").fetchall():
        assert printed == [re.sub(r'\n *|(?<=":) ', "", received)] * 2
    for row in cursor.execute("select v[0], v[0]::varchar, v[1], v[1]::varchar from docs").fetchall():
        assert [each and json.loads(each) for each in row[::2]] == list(row[1::2])


def test_a_client_receives_documents_indented_as_python_would(cursor):
    documents = [{"a": [], "b": {}, "c": [{"d": '\x1e\n":{é'}, [[10**37]]], "": None}, [], "[", 1.5]
    store(cursor, map(json.dumps, documents))
    expected = [json.dumps(each, indent=2, sort_keys=True, ensure_ascii=False) for each in documents]
    assert column(cursor, "parse_json(text)") == [each.replace("u001e", "u001E") for each in expected]


@pytest.mark.parametrize(
    ("model", "specifiers"),
    [
        ("YYYYMMDD", ["%Y%m%d"]),
        ("MM/DD/YYYY HH12:MI AM", ["%m/%d/%Y %I:%M %p"]),
        ("DD-MON-YY HH12MISS", ["%d-%b-%y %H%M%S"]),
        ("MMMM DD, YYYY", ["%B %d, %Y", "%b %d, %Y"]),
        ('YYYY-MM-DD"T"HH24:MI:SS.FF', ["%Y-%m-%dT%H:%M:%S.%f"]),
        ('YYYY-MM-DD"T"HH24:MI:SS.FFTZH:TZM', ["%Y-%m-%dT%H:%M:%S.%f-00:30", "%Y-%m-%dT%H:%M:%S.%fZ"]),
        ("YYYY-MM-DD HH24:MI TZHTZM", ["%Y-%m-%d %H:%M +1345", "%Y-%m-%d %H:%M -08:00", "%Y-%m-%d %H:%M Z"]),
        ("HH24:MI:SS", ["%H:%M:%S", "%I:%M %p"]),
        ("AUTO", ["%Y-%m-%d %H:%M:%S -0330", "%Y-%m-%dT%H:%M Z", "%m/%d/%Y %H:%M:%S", "%d-%B-%Y", "%y%m%d"]),
        ("AUTO", ["%a, %d %b %Y %I:%M:%S %p +0100", "%a %b %d %H:%M:%S +0000 %Y", "%I:%M %p", "%Y-%m-%d"]),
    ],
)
def test_a_constant_model_reads_times_as_one_from_a_column_does(cursor, model, specifiers):
    draw = random.Random(model)
    moments = [datetime(1971, 1, 1) + timedelta(seconds=draw.uniform(0, 2e9)) for _ in range(400)]
    texts = [each.strftime(draw.choice(specifiers)) for each in moments]
    texts = [*texts[:40], *(mangled(draw, text) for text in texts)]
    store(cursor, [text for text in texts if not text.startswith("0000")])  # Python has no year 0
    for function in ("try_to_timestamp_ntz", "try_to_timestamp_tz", "try_to_time"):
        both = f"{function}(text, '{model}')::varchar, {function}(text, model)::varchar"
        rows = cursor.execute(f"select text, {both} from t, (select '{model}' as model)").fetchall()
        assert [row for row in rows if row[1] != row[2]] == []


def test_the_parameters_of_a_url_are_its_last_pairs(cursor):
    draw = random.Random(0)
    names, values = (
        ["a", "b", "B", "é", "a%20", 'q"'],
        ["=1", "=x+y", "=", "=null", "", "=a=b", "=\\", "=\ufdd0N1"],
    )
    queries = [
        [(draw.choice(names), draw.choice(values)) for _ in range(draw.randint(1, 3))] for _ in range(200)
    ]
    store(cursor, ["http://h/?" + "&".join(map("".join, pairs)) for pairs in queries])
    expected = [{name: value[1:] if value else None for name, value in pairs} for pairs in queries]
    assert column(cursor, "to_json(parse_url(text):parameters)") == [
        json.dumps(each, sort_keys=True, separators=(",", ":"), ensure_ascii=False) for each in expected
    ]


def test_the_first_match_and_the_parts_of_a_text_are_those_that_python_finds(cursor):
    draw = random.Random(0)
    texts = [
        "".join(draw.choices(["a", "B", "=", ",", "null", '"', "\ufdd0"], k=draw.randrange(6)))
        for _ in range(200)
    ]
    store(cursor, texts)
    found = [re.search("b=(a*)", text, re.IGNORECASE) for text in texts]
    assert column(cursor, "regexp_substr(text, 'b=' || '(a*)', 1, 1, 'ie')") == [
        each and each[1] for each in found
    ]
    assert list(map(json.loads, column(cursor, "split(text, ',')"))) == [text.split(",") for text in texts]
    assert column(cursor, "split(text, ',')[0]::varchar") == [text.split(",")[0] for text in texts]


def test_initcap_starts_each_word_anew(cursor):
    draw = random.Random(0)
    texts = ["".join(draw.choices("aBéÉ1' -.\n", k=draw.randrange(8))) for _ in range(200)]
    store(cursor, texts)
    expected = [re.sub(r"[^ .\n-]+", lambda word: word[0].capitalize(), text) for text in texts]
    assert column(cursor, "initcap(text)") == expected


def test_every_zone_is_known_in_a_column(cursor):
    names = sorted(name for name in zoneinfo.available_timezones() if name.startswith(("Europe/", "Etc/GMT")))
    store(cursor, [*names, None])
    noon = datetime(2015, 1, 1, 12, tzinfo=zoneinfo.ZoneInfo("UTC"))
    expected = [noon.astimezone(zoneinfo.ZoneInfo(name)).replace(tzinfo=None) for name in names]
    assert column(cursor, "convert_timezone('UTC', text, '2015-01-01 12:00'::timestamp_ntz)") == [
        *expected,
        None,
    ]


def test_hash_keeps_the_values_that_accounts_have_stored(cursor):
    parts = [
        "NUMBER100",
        "NUMBER-0.5",
        "NUMBER0",
        "NUMBER2.5",
        "TEXTé",
        "BOOLEANtrue",
        "DATE2024-01-02",
        "JSON[1]",
    ]
    digest = hashlib.md5(
        "".join(f"{len(part.encode())}:{part}" for part in parts).encode() + b"-"
    ).hexdigest()
    bits = int(digest[:16], 16)
    values = "100::number(9, 2), -.5::number(3, 3), 0, 2.5::float, 'é', true, '2024-01-02'::date, [1], null"
    assert cursor.execute(f"select hash({values})").fetchall() == [((bits >> 1) ^ -(bits & 1),)]


def test_an_object_is_printed_alike_whether_it_is_stored_or_made_in_the_call(cursor):
    draw = random.Random(0)
    moments = [datetime(1960, 1, 1) + timedelta(seconds=draw.uniform(0, 3e9)) for _ in range(60)]
    moments += [datetime(2, 1, 1), datetime(1850, 1, 1), datetime(9999, 12, 31)]
    store(cursor, [*map(str, moments), None])
    kinds = ("date", "timestamp_ntz", "timestamp_ltz", "timestamp_tz(2)", "timestamp_ntz::time")
    members = [f"text::{kind}" for kind in kinds]
    members += ["(id - 5) / 8000000.0000", "id / 3.0000000000 + 99999", "id > 3", "1.50", "nullif(id, 2)"]
    members += ["decode(id, 1, 'nan', 2, 'inf', 3, '-inf', 4, '-0', 5, null, (id / 7)::varchar)::float"]
    members += ["decode(id, 1, '\ufdd0D', 2, '\"\ufdd0N1\\n', 3, null, 'é')", "{'\ufdd0S': text::date}"]
    arguments = ", ".join(f"'k\"{number}', {member}" for number, member in enumerate(members))
    cursor.execute("alter session set timezone = 'Asia/Kolkata', date_output_format = 'DD \"\\\\\" MON YY'")
    for built in (f"object_construct({arguments})", f"object_construct_keep_null({arguments})"):
        cursor.execute(f"create or replace table docs as select id, {built} as v from t")
        expected = cursor.execute("select to_json(v), v::varchar from docs order by id").fetchall()
        printed = cursor.execute(f"select to_json({built}), {built}::varchar from t order by id").fetchall()
        assert printed == expected


def parts_of_url(url):
    scheme, _, rest = url.partition(":")
    rest, _, fragment = rest.partition("#")
    path, _, query = rest.partition("?")
    host = port = ""
    if path.startswith("//"):
        host, _, path = path[2:].partition("/")
        if ":" in host and not host.rpartition(":")[2].strip("0123456789"):
            host, _, port = host.rpartition(":")
    pairs = [pair.lstrip("=").partition("=") for pair in query.split("&") if pair.lstrip("=")]
    parameters = {name: value if equals else None for name, equals, value in pairs} if query else None
    optional = {"scheme": scheme, "host": host, "port": port, "query": query, "fragment": fragment}
    return {name: part or None for name, part in optional.items()} | {"path": path, "parameters": parameters}


def test_a_member_of_a_url_is_the_same_alone_as_in_the_whole_object(cursor):
    draw = random.Random(0)
    pieces = [*"aa.é//::??#&&==8\n", "a=", "a.=", "\ufdd0"]
    starts = ["http://h", "s3://u:p@h:80/?", "mailto:", "x://", "x:?"]
    urls = [draw.choice(starts) + "".join(draw.choices(pieces, k=draw.randrange(9))) for _ in range(400)]
    store(cursor, [*urls, "1:?a=b", None])
    expected = [*map(parts_of_url, urls), {"error": "scheme not specified"}, None]

    def parsed(path):
        texts = column(cursor, f"parse_url(text, 1){path}")
        return ["absent" if text is None else json.loads(text) for text in texts]

    assert parsed("") == [each or "absent" for each in expected]
    for name in [*expected[0], "error"]:
        assert parsed(f":{name}") == [(each or {}).get(name, "absent") for each in expected]
    for name in ("a", "a.", "é", "a=a"):
        found = [((each or {}).get("parameters") or {}).get(name, "absent") for each in expected]
        assert parsed(f':parameters."{name}"') == found


def test_a_float_has_nine_decimal_places_or_fifteen_digits(cursor):
    draw = random.Random(0)
    near_ties = [float(f"{draw.randrange(10 ** draw.randint(1, 16))}5e-10") for _ in range(300)]
    others = [draw.uniform(-1, 1) * 10 ** draw.randint(0, 8) for _ in range(300)]
    numbers = [*near_ties, *others, *(round(each, 2) for each in others), 1 + 2**-10, 10 - 1e-10, 100.0]
    store(cursor, map(repr, numbers))
    expected = [f"{each:.{min(len(str(int(abs(each)))) + 9, 15)}g}" for each in numbers]
    assert column(cursor, "text::float::varchar") == expected


@pytest.mark.parametrize("bits", [224, 384, 512])
def test_sha2_of_a_column_is_that_of_hashlib(cursor, bits):
    texts = ["", "é", None, "x" * 200, *map(str, range(9))]
    store(cursor, texts)
    algorithm = getattr(hashlib, f"sha{bits}")
    digests = [None if text is None else algorithm(text.encode()).hexdigest() for text in texts]
    assert column(cursor, f"sha2(text, {bits})") == digests
    assert column(cursor, f"lower(hex_encode(sha2_binary(to_binary(text, 'utf-8'), {bits})))") == digests


def test_a_repeated_key_is_found_in_an_object_of_any_size_and_depth(cursor):
    draw = random.Random(0)
    key_lists = [draw.choices(range(size * size), k=size) for size in (2, 3, 9, 64, 65, 80) for _ in range(8)]
    wrappers = ["%s", "[%s]", '{"a":[1,{"b":%s}]}']
    objects = ["{" + ",".join(f'"{key}":1' for key in keys) + "}" for keys in key_lists]
    store(cursor, [draw.choice(wrappers) % each for each in objects])
    has_repeat = [len(set(keys)) < len(keys) for keys in key_lists]
    assert column(cursor, "try_parse_json(text) is null") == has_repeat


def test_a_float_has_the_hash_of_the_number_with_its_shortest_digits(cursor):
    draw = random.Random(0)
    numbers = [
        round(draw.uniform(-1, 1) * 10 ** draw.randint(-6, 17), draw.randrange(18)) for _ in range(300)
    ]
    store(cursor, [f"{Decimal(repr(each)):f}" for each in [*numbers, 1e-4, 1e15, 100.0]])
    assert column(cursor, "hash(text::float)") == column(cursor, "hash(text::number(38, 18))")


def test_try_parse_json_takes_all_that_parse_json_does(cursor):
    texts = [
        "\u00a0TRUE",
        "+.5",
        "-Infinity",
        "NaN",
        "'a'",
        "\n{a: 1}",
        "[1,]",
        "Null",
        "fAlse",
        "undefined",
        "",
    ]
    store(cursor, texts)
    assert column(cursor, "try_parse_json(text)") == column(cursor, "parse_json(text)")
