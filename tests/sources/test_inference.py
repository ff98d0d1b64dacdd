"""Sources inferred from queries alone. The check is that the engine then runs each query, and finds rows."""

from pathlib import Path

import pytest

import snowemu
from snowemu.engine import split_script
from snowemu.init.emptiness import what_empties
from snowemu.init.trial_account import TrialAccount
from snowemu.sources import file
from snowemu.sources.inference.assertions import Assertions
from snowemu.sources.inference.settling import Settlement
from snowemu.sources.inference.survey import Jinja, Survey, parsed_query
from snowemu.sources.inference.witnesses import add_examples
from snowemu.sources.tables import Sources

TEST = "/* test */"
CASES = Path(__file__).with_name("inferred_queries.sql").read_text().split("\n-- case: ")[1:]


@pytest.fixture
def account():
    with snowemu.connect(database="DB", schema="PUBLIC") as connection:
        yield TrialAccount(connection, Sources())


def infer(account, queries, known=None):
    """The nth query is the model `m<n>`, which later ones may read."""
    known, survey = known or Sources(), None
    for may_guess in (False, True):
        earlier, survey = survey, Survey(account, Sources(), {}, may_guess=may_guess)
        survey.start_from(known)
        if earlier:
            survey.take_names(earlier)
        conditions, models, assertions = [], set(), Assertions()
        for number, query in enumerate(queries, 1):
            shape, _ = survey.read(parsed_query(query), Jinja())
            if TEST in query:
                assertions.no_rows(shape, models)
                continue
            models.add(shape.exists)
            survey.define(("DB", "PUBLIC", f"M{number}"), shape)
            conditions.append(shape.exists)
        assertions.finish()
        survey.finish()
    settlement = Settlement(survey.drafts.values(), known, account.now)
    add_examples(settlement, reversed(conditions), account.now)
    return settlement.sources


def columns_of(sources):
    return {name[-1]: list(table.columns) for name, table in sources.tables.items()}


@pytest.mark.parametrize("case", CASES, ids=[case.partition("\n")[0] for case in CASES])
def test_each_query_runs_and_has_rows(account, tmp_path, case):
    statements = [span.text for span in split_script(case.partition("\n")[2])]
    queries = [text for text in statements if not text.startswith("create")]
    for text in statements[: -len(queries)]:
        account.rows(text)
    file.write(tmp_path / "sources.yml", infer(account, queries))
    account.generate(file.read(tmp_path / "sources.yml"))
    for number, query in enumerate(queries, 1):
        assert bool(account.rows(query)) != (TEST in query), query
        if f" m{number}" in case:
            account.create(("DB", "PUBLIC", f"M{number}"), query)


def test_a_name_goes_to_the_table_that_another_query_shows_to_have_it(account):
    sources = infer(
        account,
        [
            "select colour, customer_name, total from raw.orders o join raw.customers c on o.buyer = c.id",
            "select colour from raw.customers",
        ],
    )
    assert columns_of(sources) == {
        "ORDERS": ["BUYER", "TOTAL"],
        "CUSTOMERS": ["ID", "COLOUR", "CUSTOMER_NAME"],
    }
    guesses = {name: each.guess for table in sources.tables.values() for name, each in table.columns.items()}
    assert "another table" in guesses["TOTAL"]
    assert guesses["COLOUR"] == "type"


def test_aliases_date_parts_and_lambdas_are_no_columns(account):
    query = """
        select a + 1 as b, b * 2 as c, dateadd(day, 1, d) as e, transform(f, x -> x + 1) as g
        from raw.t join raw.u on u.k = c where e > '2020-01-01' group by all order by g"""
    assert columns_of(infer(account, ["select a, d, f from raw.t", query])) == {
        "T": ["A", "D", "F"],
        "U": ["K"],
    }


def test_a_second_inference_adds_nothing_and_a_later_one_only_what_is_new(account, tmp_path):
    path = tmp_path / "sources.yml"
    queries = [
        "select * from raw.orders where status = 'paid' and placed_at < '2020-01-01' and not is_test",
        "select id from m1 join raw.lines l on l.order_id = m1.id where l.kind in ('a', 'b') and id = 777",
    ]
    file.write(path, infer(account, queries))
    assert not file.write(path, infer(account, queries, file.read(path)))
    queries.append("select note from raw.orders where status = 'void'")
    added = file.write(path, infer(account, queries, file.read(path)))
    assert added.columns == {("DB", "RAW", "ORDERS"): ["note"]}
    account.generate(file.read(path))
    assert account.rows(queries[2])


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("select * from t where a > 0 and b = 'z' and a < 9", "WHERE b = 'z'"),
        ("with x as (select * from t where a = 3), y as (select * from x) select * from y", "WHERE a = 3"),
        ("select * from t join t u on t.a = u.a join t v on v.a = t.a + 5", "JOIN t AS v ON v.a = t.a + 5"),
        ("select * from t join (select * from t where a < 0) u using (a)", "WHERE a < 0"),
        ("select b from t where a > 0 group by b having count(*) > 2", "HAVING COUNT(*) > 2"),
        ("select * from nothing", "nothing, which has no rows"),
    ],
)
def test_the_cause_of_an_empty_result_is_found(account, query, cause):
    account.rows("create table t as select * from values (1, 'x'), (2, 'y') v (a, b)")
    account.rows("create table nothing (a int)")
    assert what_empties(account, parsed_query(query)) == cause
