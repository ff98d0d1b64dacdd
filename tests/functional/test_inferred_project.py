"""A project that declares next to nothing of its sources goes green after `snowemu init`, with rows."""

import json

import pytest
import yaml
from click.testing import CliRunner
from dbt.adapters.factory import reset_adapters
from dbt.cli.main import dbtRunner

from snowemu.cli.main import main

PROJECT = {
    "dbt_project.yml": "name: shop\nprofile: shop\n",
    "selectors.yml": "selectors: [{name: nightly, default: true, definition: orders}]",
    "macros/jinja.sql": """
{% macro listed(relation) %}
  {% for column in adapter.get_columns_in_relation(relation) if execute %}
    cast({{ column.quoted }} as {{ column.data_type }}) as {{ column.quoted }}{{ "," if not loop.last }}
  {% endfor %}
{% endmacro %}
{% macro filled(relation, wanted) %}
  {% set present = adapter.get_columns_in_relation(relation) | map(attribute="name") | list %}
  {% for name, type in wanted.items() %}
    {{ name if name in present else "cast(null as " ~ type ~ ")" }} as {{ name }}{{ "," if not loop.last }}
  {% endfor %}
{% endmacro %}
{% macro counts(relation, column) %}
  {% if execute %}
    {% for row in run_query("select distinct " ~ column ~ " from " ~ relation ~ " order by 1") if row[0] %}
      , sum(iff({{ column }} = '{{ row[0] }}', 1, 0)) as n_{{ row[0] }}
    {% endfor %}
  {% endif %}
{% endmacro %}""",
    "models/schema.yml": """
sources:
  - name: raw
    tables:
      - name: orders
        config: {loaded_at_field: synced, freshness: {error_after: {count: 1, period: hour}}}
      - name: customers
        columns: [{name: SignUp}, {name: zip, data_type: varchar(5)}]
      - name: clicks
      - name: taps
      - name: lists
        config: {loaded_at_query: "select max(pulled) from {{ this }}"}
      - name: stock
      - name: shops
        columns: [{name: code, data_tests: [not_null: {config: {where: is_open}}]}]
models:
  - name: orders
    columns:
      - {name: id, data_tests: [unique, not_null]}
      - {name: name, data_tests: [not_null]}
      - {name: channel, data_tests: [accepted_values: {arguments: {values: [web, shop]}}]}
      - {name: currency, data_tests: [relationships: {arguments: {to: ref('rates'), field: currency}}]}
      - {name: customer_id, data_tests: [relationships: {arguments: {to: ref('customers'), field: id}}]}
      - {name: shop, data_tests: [relationships: {arguments: {to: ref('shops'), field: code}}]}
unit_tests:
  - name: shops_keep_their_values
    model: shops
    given:
      - input: source('raw', 'shops')
        rows: [{code: a, owner_id: x-1, area: 1.5, is_deleted: false, unread: 1}]
    expect: {rows: [{code: a, owner_id: x-1, area: 1.5}]}
""",
    "seeds/rates.csv": "currency,rate\nEUR,1.1\nJPY,0.01\n",
    "models/staged.sql": "{{ config(materialized='ephemeral') }} select * from {{ source('raw', 'orders') }}",
    "models/customers.sql": """select *, year("SignUp") as cohort from {{ source('raw', 'customers') }}""",
    "models/shops.sql": """
select code, owner_id, area * 1 as area from {{ source('raw', 'shops') }} where not is_deleted""",
    "tests/sales_are_positive.sql": "select * from {{ ref('orders') }} where quantity <= 0",
    "models/orders.sql": """
{{ config(materialized='incremental', unique_key='id',
    post_hook="copy into @exports/orders from {{ this }} overwrite = true") }}
select o.id, o.customer_id, o.channel, o.currency, o.shop, o.quantity, c.name, o.amount * r.rate as amount
from {{ ref('staged') }} o
left join {{ ref('customers') }} c on c.id = o.customer_id
left join {{ ref('rates') }} r on r.currency = o.currency
{% if is_incremental() %} where o.changed > current_date - 3 {% endif %}""",
    "models/events.sql": """
select {{ listed(source('raw', 'clicks')) }} from {{ source('raw', 'clicks') }}
union all select {{ listed(source('raw', 'taps')) }} from {{ source('raw', 'taps') }}""",
    "models/visits.sql": """
select date_trunc(week, happened) as week, context:page::text as page, role from {{ ref('events') }}
where context:campaign = 'spring'""",
    "models/amounts.sql": """
{% do adapter.get_columns_in_relation(source('raw', 'clicks')) if execute %}
select weight::float as weight from {{ source('raw', 'clicks') }}""",
    "models/roles.sql": "select 1 as one {{ counts(ref('visits'), 'role') }} from {{ ref('visits') }}",
    "models/admins.sql": "select n_admin + n_guest as people from {{ ref('roles') }}",
    "models/unnamed.sql": "{{ config(post_hook='call ops.tools.notify(1, current_date)') }} "
    "select note from legacy.public.notes where kind = 'memo'",
    "models/lists.sql": """
select {{ filled(source('raw', 'lists'), {'LIST_ID': 'text', 'RATING': 'float'}) }}
from {{ source('raw', 'lists') }}""",
    "models/stocked.sql": "select sku, on_hand from {{ source('raw', 'stock') }} where on_hand > 1000",
    "snapshots/history.sql": """
{% snapshot history %}
{{ config(unique_key='id', strategy='timestamp', updated_at='edited') }}
select * from {{ source('raw', 'customers') }}
{% endsnapshot %}""",
    "models/current_tiers.sql": "select id from {{ ref('history') }} where dbt_valid_to is null and tier",
}
CATALOG = {
    "sources": {
        "source.shop.raw.stock": {
            "columns": {
                "ON_HAND": {"name": "ON_HAND", "type": "FLOAT", "index": 2},
                "SKU": {"name": "SKU", "type": "TEXT", "index": 1},
                "Bin": {"name": "Bin", "type": "NUMBER", "index": 3},
            }
        }
    }
}


def snowemu(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    reset_adapters()
    assert result.exit_code == 0, result.output
    return result.stdout


def dbt(*arguments):
    outcome = dbtRunner().invoke([*arguments, "--select", "fqn:* source:*"])
    reset_adapters()
    return {result.node.name: str(result.status) for result in outcome.result.results}


def enter(folder, monkeypatch, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("DBT_PROFILES_DIR", str(folder))


@pytest.fixture
def project(tmp_path, monkeypatch):
    enter(tmp_path, monkeypatch, {**PROJECT, "production.json": json.dumps(CATALOG)})
    return tmp_path


def test_init_and_two_builds(project):
    report = snowemu("init", "--catalog", "production.json")
    assert "12 of the 12 that depend on generated sources got rows" in report, report
    assert "LEGACY.PUBLIC.NOTES is a source table, although no source() names it" in report
    assert "OPS.TOOLS.NOTIFY is a procedure that does nothing" in report
    assert "dbt build --target snowemu --select 'fqn:*'" in report
    assert "EXPORTS is an empty internal stage" in report

    written = yaml.safe_load((project / "snowemu_sources.yml").read_text())["tables"]
    tables = {name.rpartition(".")[2]: table["columns"] for name, table in written.items()}
    assert list(tables["stock"]) == ["sku", "on_hand", '"Bin"']
    assert set(tables["orders"]) == {
        "id",
        "customer_id",
        "channel",
        "currency",
        "shop",
        "quantity",
        "amount",
        "changed",
        "synced",
    }
    assert set(tables["customers"]) == {'"SignUp"', "zip", "id", "name", "edited", "tier"}
    assert tables["lists"] == {"list_id": "varchar", "rating": "float", "pulled": "timestamp_ntz"}
    assert list(tables["clicks"]) == list(tables["taps"])

    assert set(dbt("build").values()) == {"success", "pass"}
    assert dbt("source", "freshness")["orders"] == "pass"
    for model in ("orders", "visits", "admins", "unnamed", "stocked", "current_tiers"):
        assert (
            snowemu("sql", "-c", f"select count(*) > 0 as ok from {model}", "--format", "csv") == "OK\ntrue\n"
        )

    (project / "models/misspelt.sql").write_text("select amuont from {{ ref('staged') }}")
    second = dbt("build")
    assert second.pop("misspelt") == "error"
    assert set(second.values()) == {"success", "pass"}


AWKWARD = {
    "dbt_project.yml": "name: league\nprofile: league\nvars: {grades: [A, B]}\n"
    "on-run-start: insert into ops.audit.runs (started, note) values (current_timestamp, 'start')\n"
    "on-run-end: insert into ops.audit.ends values (1, current_date)\n",
    "models/schema.yml": """
sources:
  - name: raw
    tables: [{name: tickets}, {name: prices}, {name: passes}, {name: games}, {name: teams}, {name: fans}]
  - name: kept
    tables: [{name: team_history}]
  - name: lake
    tables: [{name: logs, external: {location: "@logs", partitions: [{name: day, data_type: date}]}}]
models:
  - name: priced
    columns: [{name: price, data_tests: [not_null]}]
  - name: retired
    columns: [{name: id, data_tests: [unique]}]
  - name: sides
    columns:
      - {name: "game_id || '-' || team_id", data_tests: [unique]}
      - {name: grade, data_tests: [accepted_values: {arguments: {values: "{{ var('grades') }}"}}]}
""",
    "models/priced.sql": """
select t.seat, p.price from {{ source('raw', 'tickets') }} t
left join {{ source('raw', 'prices') }} p on p.stand = t.stand and p.since::date <= t.sold::date""",
    "models/sides.sql": """
with sides as (
  select game_id, home as team_id from {{ source('raw', 'games') }}
  union all select game_id, away from {{ source('raw', 'games') }}
)
select s.game_id, s.team_id, t.grade from sides s join {{ source('raw', 'teams') }} t on t.id = s.team_id""",
    "models/passes.sql": """{{ config(materialized='table') }}
select 1 / regexp_count(code, '^PASS') as share from {{ source('raw', 'passes') }}""",
    "snapshots/team_history.sql": """
{% snapshot team_history %}
{{ config(unique_key='id', strategy='timestamp', updated_at='edited', target_schema='kept') }}
select * from {{ source('raw', 'teams') }}
{% endsnapshot %}""",
    "models/teams.sql": """
select edited::timestamp_tz as e, loaded::int as l, loaded::timestamp as t, pro:yes as p
from {{ source('raw', 'teams') }}""",
    "models/past_teams.sql": """
select loaded::timestamp as t, pro::boolean as p from {{ source('kept', 'team_history') }}""",
    "models/retired.sql": "{{ config(enabled=false) }} select 1 as id",
    "models/fans.sql": """{{ config(materialized='table', post_hook='delete from {{ this }} where banned') }}
select * from {{ source('raw', 'fans') }}""",
    "models/fan_club.sql": "select name from {{ ref('fans') }}",
    "tests/a_full_house.sql": "select count(*) as fans from {{ ref('fans') }} having count(*) < 50000",
}


def test_rows_that_fail_a_model_or_a_test_are_mended_or_reported(tmp_path, monkeypatch, capsys):
    enter(tmp_path, monkeypatch, AWKWARD)
    report = snowemu("init")
    assert "7 of 7 models built" in report, report
    assert "3 of 4 data tests passed" in report, report
    assert "RAW.PASSES is left empty, so what reads it is not tested. passes fails" in report
    assert "Division by zero" in report
    assert "a_full_house (got 1) blocks 1 node" in report
    assert "dbt build --target snowemu --exclude a_full_house" in report

    written = yaml.safe_load((tmp_path / "snowemu_sources.yml").read_text())["tables"]
    tables = {name.rpartition(".")[2]: table for name, table in written.items()}
    assert tables["tickets"]["tidy"] and tables["passes"]["rows"] == 0
    assert list(tables["runs"]["columns"]) == ["started", "note"]
    assert tables["fans"]["columns"]["banned"] == "boolean"
    assert tables["fans"].keys() == {"columns"}  # no change helped

    results = dbt("build")
    assert "is not tested: ANALYTICS.RAW.PASSES" in capsys.readouterr().out
    assert (results.pop("a_full_house"), results.pop("fan_club")) == ("fail", "skipped")
    assert set(results.values()) == {"success", "pass"}
    overlaps = """select count(*) n from kept.team_history a join kept.team_history b on a.id = b.id
        and a.dbt_scd_id != b.dbt_scd_id and a.dbt_valid_from <= b.dbt_valid_from
        and b.dbt_valid_from < coalesce(a.dbt_valid_to, '9999-01-01')"""
    assert snowemu("sql", "-c", overlaps, "--format", "csv") == "N\n0\n"


def test_no_table_is_emptied_to_hide_a_fault_that_any_rows_would_show(tmp_path, monkeypatch):
    files = {
        "dbt_project.yml": "name: shop\nprofile: shop\n",
        "models/schema.yml": "sources: [{name: raw, tables: [{name: users}]}]",
        "models/hashed.sql": """{{ config(materialized='table') }}
select sha2(email || to_binary('{{ env_var("SALT") }}', 'hex')::text) as id
from {{ source('raw', 'users') }}""",
    }
    enter(tmp_path, monkeypatch, files)
    monkeypatch.setenv("SALT", "pepper")
    report = snowemu("init")
    assert "0 of 1 model built" in report and "pepper" in report, report
    assert "left empty" not in report
    assert "rows: 0" not in (tmp_path / "snowemu_sources.yml").read_text()
