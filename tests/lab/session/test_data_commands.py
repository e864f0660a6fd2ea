"""What an edit to the table does to the settings and the weights."""

from dataclasses import replace

import numpy as np
import pytest

from bpsim.data.dataset import Dataset
from bpsim.data.table import Table
from bpsim.lab.experiments.experiment import Experiment
from bpsim.lab.experiments.weight_edits import Weight
from bpsim.lab.session.data_commands import table_of, use_edited_table
from tests.lab.session.sessions import started, train_to, weights


def edit(session, role, values_of):
    table = table_of(session.experiment)
    columns = tuple(
        replace(each, values=values_of(each.values.astype(float))) if each.role == role else each
        for each in table.columns
    )
    use_edited_table(session, replace(table, columns=columns))
    return session.experiment


def test_xor_with_large_inputs_is_scaled_like_a_typed_table_and_learnt():
    session = started(dataset="xor")
    before, drawn = session.experiment, weights(session)
    train_to(session, 50)
    large = edit(session, "input", lambda values: 500 * values)
    assert large.data.scale_inputs == Experiment.create(table=large.data.table).data.scale_inputs == "range"
    assert (large.design, large.training, weights(session)) == (before.design, before.training, drawn)
    while not session.run.stop_reason:
        session.run.advance()
    assert session.run.stop_reason == "goal"
    assert edit(session, "input", lambda values: values / 500).data.scale_inputs == "none"


def test_large_targets_get_the_settings_of_a_typed_table():
    session = started(dataset="sine", samples=12, scale_targets="none")
    large = edit(session, "target", lambda values: np.where(values > 0.5, 900, values))
    assert large == Experiment.create(table=large.data.table) and large.data.scale_targets != "none"


@pytest.mark.parametrize("own", ["scaling", "weights"])
def test_large_inputs_stay_unscaled_for_the_users_own(own):
    session = started(dataset="xor")
    if own == "scaling":
        session.change(scale_inputs="range")
        session.change(scale_inputs="none")
    else:
        session.edit({Weight(0, 0, 1): 0.002})
    before = weights(session)
    assert edit(session, "input", lambda values: 500 * values).data.scale_inputs == "none"
    assert weights(session) == before


def noisy_table():
    x = np.random.default_rng(0).normal(size=(90, 3))
    return Table.from_dataset("t", Dataset(x, np.abs(x[:, :1]) + x[:, 1:2] + x[::-1, 2:] / 2))


def test_settings_for_a_retyped_table_are_not_tuned_on_the_users_test_rows():
    session = started(dataset="moons")
    session.change(test=50)
    use_edited_table(session, noisy_table())
    table = session.experiment.data.table
    fair, flattering = Experiment.create(table=table, test=50), Experiment.create(table=table).with_settings(test=50)
    assert session.experiment == fair != flattering


def test_a_method_comes_back_with_the_rates_that_were_tuned_for_the_present_test_rows():
    session = started(table=noisy_table())
    first = session.experiment
    session.change(test=40)
    assert session.experiment.training.eta != first.training.eta
    session.forget_choices()
    session.change(method="gd")
    session.change(method="adam")
    assert (session.experiment.training.eta, session.experiment.training.l2) == (first.training.eta, first.training.l2)
