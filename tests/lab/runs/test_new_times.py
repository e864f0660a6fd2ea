"""Where new rows fall in a series."""

import numpy as np
import pytest

from bpsim.data.timeline import on_steps
from bpsim.errors import InputError
from bpsim.lab.api.typed_rows import read_typed_rows
from bpsim.lab.runs.asked_rows import steps_ahead
from bpsim.lab.runs.new_times import joined_rows
from bpsim.lab.session.data_commands import give_rows, look_ahead
from tests.export.reports import monthly
from tests.lab.runs.test_new_scores import predicted


def days(text):
    return np.array(text.split(), "datetime64[m]").astype(float) / 1440


@pytest.mark.parametrize(
    ("series", "given", "meant"),
    [
        ("2020-01-01 2020-02-01 2020-03-01", "2020-04-30 2020-05-16", "2020-04-01 2020-05-01"),
        ("2020-01-31 2020-02-29 2020-03-31", "2020-04-01 2021-02-15", "2020-04-30 2021-02-28"),
        ("2020-01-01 2020-04-01 2020-07-01", "2020-12-31 2021-02-01", "2020-10-01 2021-01-01"),
        ("2018-12-31 2019-12-31 2020-12-31", "2021-01-01", "2021-12-31"),
        ("2020-01-01 2020-01-02 2020-01-03", "2020-01-04T18:00", "2020-01-04"),
        ("2020-01-01T06:00 2020-01-01T12:00", "2020-01-01T18:00", "2020-01-01T18:00"),
    ],
)
def test_a_date_belongs_to_the_period_that_it_falls_in(series, given, meant):
    assert on_steps(days(given), days(series)).tolist() == days(meant).tolist()
    assert on_steps(days(series), days(series)).tolist() == days(series).tolist()


def test_the_end_of_a_month_gets_that_months_answer():
    session, _findings = monthly()
    first, last = (
        predicted(session, f"month,sales\n2021-01-{a},400\n2021-02-{b},380\n") for a, b in (("01", "01"), (31, 28))
    )
    assert first.columns[-1] == last.columns[-1] and not last.cautions


def test_a_typed_value_keeps_its_month_and_can_be_corrected():
    session, _findings = monthly()
    table, rows = session.experiment.data.table, predicted(session, "sales\n400\n").outlook.rows
    for text in ("380", "2021-03-01 00:00 450", "2021-01, 410"):
        rows = joined_rows(session.experiment.problem, rows, read_typed_rows(table, text, fills=True))
    assert [each.texts() for each in rows.columns] == [
        ["2021-02-01", "2021-03-01", "2021-01-01"],
        ["380", "450", "410"],
    ]
    with pytest.raises(InputError, match="column 'month'"):
        read_typed_rows(table, "2021-13, 450", fills=True)


def test_values_that_contradict_the_past_are_marked():
    session, _findings = monthly()
    august, september = session.experiment.data.table.columns[1].values[-5:-3]
    text = f"month,sales\n2020-08-01,{august}\n2020-09-01,399\n2021-01-01,400\n2021-01-02,380\n,390\n2023-01-01,\n"
    found = predicted(session, text)
    assert list(found.cautions) == [1, 3] and f"the data has {september:g} for 2020-09," in found.cautions[1]
    assert found.cautions[3].endswith("also for 2021-01") and "missing" in found.problems[4]
    assert found.notes == ("Skipped steps: 23. They are forecast too.",)


def test_a_forecast_keeps_its_length_when_true_values_come_and_go():
    session, _findings = monthly()
    look_ahead(session, 6)
    for rows, last in ((predicted(session, "sales\n400\n380\n").outlook.rows, "2021-08-01"), (None, "2021-06-01")):
        give_rows(session, rows)
        assert (steps_ahead(session.findings.asked), session.findings.asked.columns[0].texts()[-1]) == (6, last)
