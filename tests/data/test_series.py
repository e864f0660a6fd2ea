"""Lags, and the times that come next."""

import numpy as np
import pytest

from bpsim.data.dataset import Dataset
from bpsim.data.series import suitable_lags, with_lags
from bpsim.data.timeline import next_times, round_dates, time_texts
from bpsim.errors import InputError


def days(*dates):
    return np.array(dates, "datetime64[D]").astype(float)


def test_lags_follow_the_time_and_join_the_other_inputs():
    times = np.array([3.0, 1, 4, 2])
    data = Dataset(-times[:, None], 10 * times[:, None], ("rain",), ("flow",), times=times)
    lagged = with_lags(data, 2)
    assert lagged.input_names == ("rain", "flow[t−1]", "flow[t−2]")
    assert np.hstack([lagged.inputs, lagged.targets]).tolist() == [[-3, 20, 10, 30], [-4, 30, 20, 40]]
    with pytest.raises(InputError, match="nothing to train on"):
        with_lags(data, 3)


@pytest.mark.parametrize("season", [4, 7, 12, 24])
def test_the_usual_lags_reach_past_a_season(season):
    random, steps = np.random.default_rng(season), np.arange(10 * season + 30)
    values = steps / 5 + random.normal(size=season)[steps % season] * 5 + random.normal(0, 0.5, len(steps))
    assert suitable_lags(values) == season + 1
    assert suitable_lags(random.normal(size=300).cumsum()) == 3


@pytest.mark.parametrize(
    ("known", "coming"),
    [
        (["2023-10-01", "2023-11-01", "2023-12-01"], ["2024-01", "2024-02"]),
        (["2023-10-31", "2023-11-30", "2023-12-31"], ["2024-01-31", "2024-02-29"]),
        (["2023-04-15", "2023-07-15", "2023-10-15"], ["2024-01-15", "2024-04-15"]),
        (["2024-02-13", "2024-02-20", "2024-02-27"], ["2024-03-05", "2024-03-12"]),
        ([f"2024-01-{day:02}" for day in range(1, 20) if day % 7 not in (6, 0)], ["2024-01-22", "2024-01-23"]),
    ],
)
def test_next_dates(known, coming):
    assert time_texts(next_times(days(*known), 2, dates=True), dates=True) == coming


def test_an_axis_has_round_dates():
    assert time_texts(round_dates(*days("1949-03-01", "1961-02-01"), 4), True) == ["1950", "1955", "1960"]
    assert time_texts(round_dates(*days("2024-01-20", "2024-04-10"), 4), True) == ["2024-02", "2024-03", "2024-04"]


def test_many_lags_are_the_series_shifted():
    values = np.random.default_rng(0).normal(size=(900, 1))
    lagged = with_lags(Dataset(values[:, :0], values), 300)
    assert np.array_equal(lagged.inputs, np.lib.stride_tricks.sliding_window_view(values[:-1, 0], 300)[:, ::-1])


def test_too_many_lags_say_how_many_fit():
    with pytest.raises(InputError, match="100,000 rows have room for 599 lags"):
        with_lags(Dataset(np.zeros((100_000, 1)), np.zeros((100_000, 1))), 600)


def test_two_seasons_do_not_pass_for_one():
    steps = np.arange(700)
    for seed in range(10):
        values = 8 * np.sin(steps * np.pi / 12) ** 9 + np.random.default_rng(seed).normal(0, 0.4, 700).cumsum()
        assert suitable_lags(values) == 25
