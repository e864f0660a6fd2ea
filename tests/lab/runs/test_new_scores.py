"""The scores of new rows, against sums done here."""

from dataclasses import replace

import numpy as np
import pytest

from bpsim.data.column import Column
from bpsim.data.reading import ReadOptions, read_text
from bpsim.data.table import Table
from bpsim.errors import InputError
from bpsim.lab.api.predict import predict_ahead, predict_rows
from bpsim.lab.api.typed_rows import read_typed_rows
from bpsim.lab.runs.asked_rows import fitted, steps_ahead
from bpsim.lab.session.data_commands import look_ahead
from tests.export.reports import described, grid, measured, monthly, trained

NEXT = np.array([400.0, 380, 450, 470])


def rmse(one, other):
    return np.sqrt(np.mean((np.ravel(one) - np.ravel(other)) ** 2))


def told(session, first_month=1):
    text = "month,sales\n" + "".join(f"2021-{first_month + n:02}-01,{value}\n" for n, value in enumerate(NEXT))
    return predict_rows(session.experiment, session.network, read_text(text, "next", ReadOptions()))


@pytest.mark.parametrize("first_month", [1, 6])
def test_true_values_are_scored_by_steps_and_as_a_forecast(first_month):
    session, _findings = monthly()
    found, last = told(session, first_month), session.experiment.data.table.columns[1].values[-1]
    ahead = predict_ahead(session.experiment, session.network, first_month + 3).outlook.outputs[-4:]
    assert found.scores.others.baseline.rmse == pytest.approx(rmse([last, *NEXT[:-1]], NEXT))
    assert found.scores.forecast.rmse == pytest.approx(rmse(ahead, NEXT))
    last_year = session.experiment.data.table.columns[1].values[-12:][first_month - 1 :][:4]
    assert found.scores.forecast.baseline.rmse == pytest.approx(min(rmse([last] * 4, NEXT), rmse(last_year, NEXT)))
    assert "one step ahead" in found.verdict and "As a forecast" in found.verdict


def test_a_forecast_goes_on_from_the_true_values_and_keeps_them():
    session, _findings = monthly()
    session.ask_about(told(session).outlook.rows)
    for steps in (5, 2):
        look_ahead(session, steps)
    month, sales = session.findings.asked.columns
    assert (month.texts()[-1], sales.texts()) == ("2021-06-01", ["400", "380", "450", "470", "", ""])
    assert steps_ahead(session.findings.asked) == 2 and session.snapshot().outlook.inputs[4, :4].tolist() == [
        *NEXT[::-1]
    ]
    look_ahead(session, 0)
    assert session.findings.asked.rows == 4


def test_the_report_scores_new_rows_and_shows_their_mistakes():
    session = measured(classes=True)
    table = session.experiment.data.table.take(np.arange(2, 80))
    table.columns[-1].values[-1] = (table.columns[-1].values[-1] + 1) % 3
    session.ask_about(table)
    blocks = described(session)
    assert any("68 of the 78 rows that have their targets are training" in getattr(b, "text", "") for b in blocks)
    header, *rows = grid(blocks, "mistakes first, then rows from throughout")
    by_number = {row[0]: dict(zip(header, row, strict=True)) for row in rows}
    assert by_number["78"]["True class"] != by_number["78"]["Predicted class"]
    assert (by_number["1"]["Trained on"], by_number["78"]["Trained on"]) == ("yes", "")


@pytest.mark.parametrize(
    ("text", "cause"), [("25,343", "two numbers"), ("much", "not a usable number"), ("", "one value")]
)
def test_a_typed_value_that_cannot_be_used_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_typed_rows(monthly()[0].experiment.data.table, text, fills=True)


def predicted(session, text):
    return predict_rows(session.experiment, session.network, read_text(text, "new", ReadOptions()))


def yearly():
    years = Column("year", "number", "input", np.arange(1990.0, 2021))
    return trained(table=Table("power", (years, Column("use", "number", "target", 1.05 ** np.arange(31))), time=0))


def test_a_year_written_as_a_date_is_that_year():
    session = yearly()
    plain, written = (predicted(session, f"year\n2021{end}\n2022{end}\n") for end in ("", "年"))
    assert written.columns[1] == plain.columns[1] and all(plain.columns[1])
    assert "not a usable number" in predicted(session, "year\n2021-03-05\n").problems[0]


@pytest.mark.parametrize("text", ["2022,4534", "2022，4534", "2022, 4534", "2022 4534", "2022年;4534"])
def test_a_year_and_its_value_can_be_typed(text):
    rows = read_typed_rows(yearly().experiment.data.table, text, fills=True)
    assert [each.values.tolist() for each in rows.columns] == [[2022], [4534]]


def test_a_class_that_was_never_learnt_counts_as_wrong():
    session = measured(classes=True)
    found = predicted(session, "长度,width,noise,grade\n1.5,5,5,low\n8.5,5,5,high\n8.6,5,5,top\n5,5,5,\n")
    assert found.scores.others.accuracy == 1 and "such as 'top': 1. With them: accuracy 66.7%" in found.verdict
    session.ask_about(found.outlook.rows)
    header, *rows = grid(described(session), "the new rows")
    assert [row[header.index("True class")] for row in rows] == ["low", "high", "top", "–"]


def test_rows_that_cannot_be_scored_are_named():
    found = predicted(measured(), "长度,width,noise,load,cost\n2,5,5,95,\n3,5,5,much,8500\n4,5,5,115,8500\n")
    assert "targets: 1;" in found.verdict and "load, in 2 rows" in found.verdict and "not scored" in found.cautions[1]


def test_new_rows_follow_a_table_that_gains_a_category():
    soil = Column("soil", "category", "input", np.array([0.0, 1, 1]), ("clay", "sand"))
    table = Table("crops", (soil, Column("yield", "number", "target", np.array([1.0, 2, 3]))))
    rows = read_typed_rows(table, "sand", fills=True)
    grown, shrunk = (
        replace(table, columns=(replace(soil, categories=names), table.columns[1]))
        for names in (("clay", "loam", "sand"), ("clay", "loam"))
    )
    assert fitted(table, rows) is rows and fitted(grown, rows).columns[0].values.tolist() == [2]
    assert fitted(shrunk, rows) is None


def test_ids_stay_as_written_whatever_they_follow():
    ids = Column("id", "number", "ignore", np.array([7.0, np.nan]))
    assert ids.followed_by(ids.as_written(["0206", "", "7"])).texts() == ["7", "", "0206", "", "7"]


def test_the_command_forecasts_from_the_same_place_as_the_window():
    session, _findings = monthly()
    rows = told(session).outlook.rows
    session.ask_about(rows)
    look_ahead(session, 3)
    found = predict_ahead(session.experiment, session.network, 3, rows)
    assert found.columns[0] == ["2021-05", "2021-06", "2021-07"] and "goes on from the true values" in found.notes[0]
    assert np.array(found.columns[1], float) == pytest.approx(session.snapshot().outlook.outputs[-3:, 0])


def by_year_and_month(role="ignore", with_price=False):
    months, noise = np.arange(72.0), np.random.default_rng(0).normal(size=(2, 72))
    times = Column("year", "number", role, 2015 + months // 12), Column("month", "number", role, 1 + months % 12)
    price = (Column("price", "number", "input", noise[0]),) * with_price
    columns = (*times, *price, Column("sales", "number", "target", months + noise[1]))
    return trained(table=Table("sales", columns, time=0), lags=2, epochs=5)


@pytest.mark.parametrize("role", ["ignore", "input"])
def test_a_time_that_does_not_exist_gets_no_answer(role):
    found = predicted(by_year_and_month(role), "year,month,sales\n2021,1,72\n2021,13,73\n2021,0,74\nsoon,2,75\n")
    assert list(found.problems) == [1, 2, 3] and found.columns[-1][0] and found.scores.others.rows == 1
    assert "line 3" in found.problems[1] and "no such month" in found.problems[1] and "'soon'" in found.problems[3]


def test_skipped_steps_whose_inputs_are_guessed_are_counted():
    session = by_year_and_month(with_price=True)
    assert predicted(session, "year,month,price\n2021,1,0\n2021,2,1\n").notes == ()
    found = predicted(session, "year,month,price\n2021,2,0\n2021,5,1\n")
    session.ask_about(found.outlook.rows)
    assert found.notes[0].startswith("Skipped steps: 3.")
    assert any("Skipped steps: 3." in getattr(each, "text", "") for each in described(session))


def test_each_target_is_scored_by_itself():
    found = predicted(measured(), "长度,width,noise,load,cost\n2,3,5,79,9000\n5,5,5,125,8000\n8,7,5,179,7000\n")
    missed = rmse(found.outlook.outputs[:, 1], [9000, 8000, 7000])
    _mean, best, worst = found.scores.lines
    assert worst.startswith("cost, in 3 rows: R² -") and worst.endswith(f"RMSE {missed:.4g}")
    assert best.startswith("load, in 3 rows: R² 0.9")


def seasonal():
    months = np.arange(72)
    days = (np.datetime64("2015-01") + months).astype("datetime64[D]").astype(float)
    sales = np.tile(np.random.default_rng(1).uniform(100, 200, 12), 6) + np.random.default_rng(2).normal(0, 3, 72)
    columns = (Column("month", "date", "ignore", days), Column("sales", "number", "target", sales))
    return trained(table=Table("sales", columns, time=0), test=12, epochs=5), sales


def test_a_season_is_judged_against_the_last_one():
    session, sales = seasonal()
    test = session.snapshot().scores["test"]
    assert test.baseline_name == "last season" and test.baseline.rmse == pytest.approx(
        rmse(sales[-24:-12], sales[-12:])
    )
    later = np.append(sales[:12], sales[:2]).round() + 2
    text = "".join(f"{np.datetime64('2021-01') + n},{value}\n" for n, value in enumerate(later))
    scores = predicted(session, "month,sales\n" + text).scores
    assert scores.others.baseline.rmse == pytest.approx(rmse([*sales[-12:], *later[:2]], later))
    assert scores.forecast.baseline.rmse == pytest.approx(rmse([*sales[-12:], *sales[-12:-10]], later))


def test_true_values_beside_other_inputs_are_scored_as_a_forecast_too():
    session = by_year_and_month(with_price=True)
    ahead = predicted(session, "year,month,price\n2021,1,0\n2021,2,1\n").outlook.outputs
    found = predicted(session, "year,month,price,sales\n2021,1,0,90\n2021,2,1,60\n")
    assert found.scores.forecast.rmse == pytest.approx(rmse(ahead, [90, 60]))


@pytest.mark.parametrize(
    ("text", "cells"),
    [("2,3", ["", "2", "3", ""]), ("2,3,4", ["", "2", "3", "4"]), ("9,2,3,4", ["9", "2", "3", "4"])],
)
def test_answers_can_be_typed_after_the_inputs_without_the_row_number(text, cells):
    roles = {"no": "ignore", "a": "input", "b": "input", "y": "target"}
    table = Table("mixes", tuple(Column(name, "number", role, np.arange(5.0)) for name, role in roles.items()))
    assert [each.texts()[0] for each in read_typed_rows(table, text, fills=True).columns] == cells


def test_the_input_that_is_furthest_out_is_named():
    found = predicted(measured(), "长度,width,noise\n10,500,5\n")
    assert "width is 500" in found.cautions[0]
    assert not predicted(by_year_and_month("input"), "year,month\n2021,1\n").cautions


def test_a_long_forecast_meets_the_last_season_where_single_steps_meet_no_change():
    hours = np.arange(500)
    warmth = 8 * np.sin(hours * np.pi / 12) + np.random.default_rng(0).normal(0, 0.5, 500).cumsum()
    columns = (Column("hour", "number", "ignore", hours + 1.0), Column("warmth", "number", "target", warmth))
    session = trained(table=Table("days", columns, time=0).take(hours[:480]), epochs=2)
    scores = predicted(session, "warmth\n" + "".join(f"{value}\n" for value in warmth[480:])).scores
    assert (scores.others.baseline_name, scores.forecast.baseline_name) == ("no change", "last season")
    assert scores.forecast.baseline.rmse == pytest.approx(rmse(warmth[456:476], warmth[480:]))
