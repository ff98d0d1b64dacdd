"""The expressions that dbt models are made of, each against the nearest query in plain DuckDB.

Both sides run CREATE TABLE AS over the same orders. DuckDB's side is what one would write for it, so it
often does less: it divides as doubles, leaves keys unsorted and accepts any spelling of a date.
"""

import functools
import statistics

import duckdb
import harness

import snowemu
from snowemu.files.load import load

MEAN_TARGET, WORST_TARGET = 2.5, 15


def event(reading):
    """SQL for a JSON document of about 170 bytes, with a number that is spelled as given."""
    return f"""'{{"order":' || id || ',"buyer":{{"login":"b' || id % 811 || '","region":"EU"}},"at":"'
        || strftime(placed, '%Y-%m-%dT%H:%M:%SZ') || '","reading":' || {reading} || ',"lines":[{{"part":"p'
        || id % 40 || '","units":' || units || ',"cost":4.75}},{{"part":"q","units":1,"cost":12.5}}]}}'"""


RAW = f"""SELECT id, id % 4000 AS shop, 1 + id % 83 AS units,
    (id * 6007 % 900000 / 100)::DECIMAL(18, 2) AS total,
    id * 37 % 88883 / 11 AS weight, TIMESTAMP '2024-02-01' + to_seconds(id * 41) AS placed,
    placed::VARCHAR AS iso_text, strftime(placed, '%Y-%m-%dT%H:%M:%S-05:00') AS offset_text,
    strftime(placed, '%d%m%Y') AS digits_text, strftime(placed, '%d/%m/%Y %I:%M %p') AS clock_text,
    total::VARCHAR AS total_text, format('${{:,.2f}}', total::DOUBLE) AS price_text,
    'buyer' || id || '@mail' || id % 17 || '.example' AS address, 'red;size' || id % 7 || ';new' AS tags,
    'https://store.example/item/' || id || '?campaign=c' || id % 11 || '&page=2' AS link,
    ['Europe/Lisbon', 'America/Chicago', 'Asia/Seoul'][1 + id % 3] AS zone_name,
    {event("id % 90 || '.5'")} AS body, {event("1 + id % 9 || '.25e-06'")} AS exponent_body,
    {event("'48.8566' || 20000000000 + id * 6007 || '3'")} AS long_body
    FROM range($rows) AS _(id)"""
TYPED = """CREATE TABLE typed AS SELECT id, shop, units, total, total::DECIMAL(38, 9) AS wide, placed,
    zone_name, offset_text::{0} AS zoned, {1}(body) AS doc, {1}(long_body) AS long_doc FROM raw"""

FLATTENED = """SELECT doc:order::INT AS a, doc:at::TIMESTAMP AS b, value:part::VARCHAR AS c,
    value:cost::NUMBER(9, 2) AS d FROM {}, LATERAL FLATTEN(doc:lines)"""
UNNESTED = """SELECT (doc ->> 'order')::BIGINT, (doc ->> 'at')::TIMESTAMP, line ->> 'part',
    (line ->> 'cost')::DECIMAL(9, 2) FROM (SELECT doc, unnest(doc -> '$.lines[*]') AS line FROM {})"""


def over(table, ours, theirs=None, rest=""):
    """The two queries for one expression."""
    return tuple(f"SELECT {each} AS result FROM {table} {rest}" for each in (ours, theirs or ours))


raw, typed = functools.partial(over, "raw"), functools.partial(over, "typed")
by_shop = functools.partial(over, rest="GROUP BY shop")

WORKLOADS = {
    "PARSE_JSON": raw("PARSE_JSON(body)", "json(body)"),
    "PARSE_JSON, an exponent": raw("PARSE_JSON(exponent_body)", "json(exponent_body)"),
    "PARSE_JSON, a long decimal": raw("PARSE_JSON(long_body)", "json(long_body)"),
    "JSON_EXTRACT_PATH_TEXT": raw("JSON_EXTRACT_PATH_TEXT(body, 'buyer.login')", "body ->> '$.buyer.login'"),
    "FLATTEN and casts": (FLATTENED.format("typed"), UNNESTED.format("typed")),
    "FLATTEN of 1%, parsed first": (
        FLATTENED.format("(SELECT shop, PARSE_JSON(body) AS doc FROM raw)") + " WHERE shop < 40",
        UNNESTED.format("(SELECT body::JSON AS doc FROM raw WHERE shop < 40)"),
    ),
    "FLATTEN of SPLIT": (
        "SELECT value::VARCHAR AS tag FROM raw, LATERAL FLATTEN(SPLIT(tags, ';'))",
        "SELECT unnest(string_split(tags, ';')) FROM raw",
    ),
    "FLATTEN, recursive": (
        "SELECT path, value FROM typed, LATERAL FLATTEN(doc, RECURSIVE => TRUE) WHERE shop < 400",
        "SELECT fullkey, value FROM (FROM typed WHERE shop < 400), json_tree(doc) WHERE parent IS NOT NULL",
    ),
    "four paths of one document": typed(
        "doc:order::INT AS a, doc:buyer.login::VARCHAR AS b, doc:reading::FLOAT AS c, doc:at::DATE",
        "(doc ->> 'order')::BIGINT, doc ->> '$.buyer.login', "
        "(doc ->> 'reading')::DOUBLE, (doc ->> 'at')::DATE",
    ),
    "path as a group key": typed("doc:buyer.login", "doc -> '$.buyer.login'", "GROUP BY 1"),
    "path to TIMESTAMP_TZ": typed("doc:at::TIMESTAMP_TZ", "(doc ->> 'at')::TIMESTAMPTZ"),
    "path to text, a long decimal": typed("long_doc:reading::VARCHAR", "long_doc ->> 'reading'"),
    "path in a comparison": typed("doc:buyer.login = 'b7'", "(doc ->> '$.buyer.login') = 'b7'"),
    "path as a sort key": typed(
        "RANK() OVER (PARTITION BY shop ORDER BY doc:at)",
        "rank() OVER (PARTITION BY shop ORDER BY doc ->> 'at')",
    ),
    "OBJECT_CONSTRUCT": typed("{'total': total, 'at': placed}", "json_object('total', total, 'at', placed)"),
    "TO_JSON, a timestamp": typed("TO_JSON({'id': id, 'at': placed})", "json_object('id', id, 'at', placed)"),
    "ARRAY_AGG of objects": by_shop(
        "typed",
        "ARRAY_AGG({'id': id}) WITHIN GROUP (ORDER BY id)",
        "to_json(list(json_object('id', id) ORDER BY id))",
    ),
    "text to TIMESTAMP": raw("iso_text::TIMESTAMP"),
    "text to TIMESTAMP_TZ": raw("offset_text::TIMESTAMP_TZ", "offset_text::TIMESTAMPTZ"),
    "TO_DATE, a format": raw("TO_DATE(digits_text, 'DDMMYYYY')", "strptime(digits_text, '%d%m%Y')::DATE"),
    "TO_TIMESTAMP, AM and PM": raw(
        "TO_TIMESTAMP(clock_text, 'DD/MM/YYYY HH12:MI AM')", "strptime(clock_text, '%d/%m/%Y %I:%M %p')"
    ),
    "TRY_TO_TIMESTAMP, no match": raw("TRY_TO_TIMESTAMP(clock_text)", "TRY_CAST(clock_text AS TIMESTAMP)"),
    "CONVERT_TIMEZONE": typed(
        "CONVERT_TIMEZONE('UTC', 'Asia/Seoul', placed)", "timezone('Asia/Seoul', timezone('UTC', placed))"
    ),
    "CONVERT_TIMEZONE, by row": typed("CONVERT_TIMEZONE(zone_name, zoned)", "timezone(zone_name, zoned)"),
    "DATE_TRUNC of TIMESTAMP_TZ": typed("DATE_TRUNC('month', zoned)"),
    "TO_CHAR, a timestamp": raw(
        "TO_CHAR(placed, 'DD.MM.YYYY HH24:MI')", "strftime(placed, '%d.%m.%Y %H:%M')"
    ),
    "TO_CHAR, a number": raw("TO_CHAR(total, '$99,990.00')", "format('${:,.2f}', total::DOUBLE)"),
    "TO_CHAR, a FLOAT": raw("TO_CHAR(weight, 'FM99,990.00')", "format('{:,.2f}', weight)"),
    "FLOAT to text": raw("weight::VARCHAR"),
    "text to NUMBER": raw("TRY_CAST(total_text AS DECIMAL(18, 2))"),
    "TO_NUMBER, a format": raw(
        "TO_NUMBER(price_text, '$99,999.99', 18, 2)", "translate(price_text, '$,', '')::DECIMAL(18, 2)"
    ),
    "division": typed("total / units"),
    "division, NUMBER(38,9)": typed("wide / (wide + 3)"),
    "division of quotients": typed("(total / units) / ((total + 2) / (units + 2))"),
    "product, NUMBER(38,9)": typed("wide * wide"),
    "AVG, STDDEV and MEDIAN": by_shop("typed", "AVG(total) AS a, STDDEV(total) AS b, MEDIAN(total)"),
    "LISTAGG DISTINCT": by_shop(
        "raw",
        "LISTAGG(DISTINCT tags, ' ') WITHIN GROUP (ORDER BY tags)",
        "string_agg(DISTINCT tags, ' ' ORDER BY tags)",
    ),
    "REGEXP_LIKE, parameters": raw(
        "REGEXP_LIKE(link, '.*STORE.*', 'i')", "regexp_full_match(link, '.*STORE.*', 'i')"
    ),
    "REGEXP_SUBSTR, a group": raw(
        "REGEXP_SUBSTR(link, 'campaign=([^&]+)', 1, 1, 'e')", "regexp_extract(link, 'campaign=([^&]+)', 1)"
    ),
    "REGEXP_REPLACE": raw("REGEXP_REPLACE(address, '[0-9]+')", "regexp_replace(address, '[0-9]+', '', 'g')"),
    "PARSE_URL": raw(
        "PARSE_URL(link):parameters:campaign::VARCHAR", "regexp_extract(link, 'campaign=([^&]+)', 1)"
    ),
    "PARSE_URL, the host": raw("PARSE_URL(link):host::VARCHAR", "regexp_extract(link, '//([^/:]+)', 1)"),
    "INITCAP": raw("INITCAP(address)", "upper(address[1]) || lower(address[2:])"),
    "LOWER of TRIM": raw("LOWER(TRIM(address))"),
    "surrogate key": typed("MD5(id::VARCHAR || '-' || total::VARCHAR || '-' || zoned::VARCHAR)"),
    "HASH": raw("HASH(id, total, placed, address)"),
    "SHA2 of 512 bits": raw("SHA2(address, 512)", "sha256(address)"),
}


def engines(rows):
    """snowemu and DuckDB, with the same tables."""
    ours, plain = snowemu.connect().cursor(), duckdb.connect(config={"autoinstall_known_extensions": False})
    plain.execute("SET TimeZone = 'America/Los_Angeles'")
    plain.execute(f"CREATE TABLE raw AS {RAW}", {"rows": rows})
    with harness.scratch_folder() as folder:
        path = str(folder / "raw.parquet")
        plain.table("raw").write_parquet(path)
        load(ours.connection, "db.public.raw", [path])
    ours.execute(TYPED.format("TIMESTAMP_TZ", "PARSE_JSON"))
    plain.execute(TYPED.format("TIMESTAMPTZ", "json"))
    return ours, plain


def main():
    parser = harness.options(__doc__, rounds=3)
    parser.add_argument("--rows", type=int, default=300_000)
    parser.add_argument("--only", default="", help="run the workloads that have this in their names")
    parser.set_defaults(timer=harness.cpu_time)  # so that the ratios do not depend on the number of cores
    arguments = parser.parse_args()
    both = engines(arguments.rows)
    ratios = []
    for name, queries in WORKLOADS.items():
        if arguments.only not in name:
            continue
        runs = [
            functools.partial(engine.execute, f"CREATE OR REPLACE TABLE result AS {query}")
            for engine, query in zip(both, queries, strict=True)
        ]
        ours, theirs = harness.in_turns(arguments, *runs)
        counts = (harness.rows(engine, "SELECT COUNT(*) FROM result") for engine in both)
        harness.require_same(name, *counts)
        harness.report(name, ours, theirs, "DuckDB", target=WORST_TARGET)
        ratios.append(ours / theirs)
    harness.report(
        "geometric mean", statistics.geometric_mean(ratios), 1, "DuckDB", target=MEAN_TARGET, unit=""
    )


if __name__ == "__main__":
    main()
