"""A run as a GIF: which moments it shows, and the file."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageSequence

from bpsim.engine.trainer import Position
from bpsim.export.animation.film import animation
from bpsim.export.animation.frame import Frame
from bpsim.export.animation.moments import caveat, positions_to_show, snapshots_at
from bpsim.export.animation.options import AnimationOptions
from bpsim.export.pictures import run_steps
from bpsim.lab.runs.run import Run
from tests.export.reports import awkward, trained

pytestmark = pytest.mark.usefixtures("qapp")


def unwatched(_share):
    pass


def moments(record, count=40):
    return snapshots_at(record, positions_to_show(record, count), unwatched)


def frames_of(record, **options):
    content = animation(record, AnimationOptions(**{"seconds": 1, "width": 320} | options)).content()
    return [each.copy() for each in ImageSequence.Iterator(Image.open(io.BytesIO(content)))]


def test_each_moment_is_that_of_a_fresh_run_with_the_same_change():
    session = trained(Position(301), lesson="xor")
    session.change(eta=0.9)
    session.run.run_to(Position(1100))
    record = session.run.record()
    fresh, shown = Run(record.start), moments(record)
    assert len(shown) == 40 and (shown[0].position, shown[-1].position) == (Position(0), Position(1100))
    for snapshot in shown:
        if snapshot.position.epoch > 301 and not fresh.changes:
            fresh.run_to(Position(301))
            fresh.change(record.experiment.training)
        fresh.run_to(snapshot.position)
        assert all(map(np.array_equal, fresh.trainer.network.weights, snapshot.network.weights))


def test_a_large_run_gets_fewer_frames(monkeypatch):
    record = trained(Position(300), lesson="xor").run.record()
    export = animation(record, AnimationOptions())
    assert len(export.prepare(unwatched)) == 60
    monkeypatch.setattr("bpsim.export.animation.moments._MOST_BYTES", 15_000)
    shown = animation(record, AnimationOptions()).prepare(unwatched)
    assert 10 <= len(shown) < 30 and shown[-1].position == Position(300)


def test_the_learning_of_a_very_long_run_is_spread_over_the_frames():
    errors = np.array([each.errors[0] for each in moments(trained(lesson="xor", goal=0, epochs=10**6).run.record())])
    assert (-np.diff(errors)).max() < 0.35 * errors[0]


def test_a_perceptron_is_shown_sample_by_sample():
    record = trained(lesson="perceptron").run.record()
    assert [tuple(each.position) for each in moments(record)] == [divmod(sample, 3) for sample in range(7)]


def test_a_run_from_another_machine_is_shown_at_its_checkpoints():
    record = replace(trained(lesson="xor").run.record(), engine="other")
    saved = {point.state.position for point in (*record.checkpoints, record.end)}
    shown = [each.position for each in moments(record)]
    assert len(set(shown)) == 40 and set(shown) <= saved and "checkpoints" in caveat(record)


def test_the_file_has_its_size_its_length_and_a_pause_at_the_end():
    frames = frames_of(trained(lesson="sine").run.record(), seconds=2, width=480)
    durations = [each.info["duration"] for each in frames]
    assert len(frames) == 20 and frames[0].size == (480, 270) and frames[0].info["loop"] == 0
    assert sum(durations[:-1]) == pytest.approx(2000, abs=400) and durations[-1] >= 2000
    assert frames[-1].convert("RGB").getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize("choice", [{"lesson": "sine", "method": "adaptive"}, {"lesson": "forecast"}])
def test_the_axes_stay_still(choice, qapp):
    export, seen = animation(trained(**choice).run.record(), AnimationOptions(seconds=1, width=320)), []

    def note_ranges(share):
        frame = next(each for each in qapp.allWidgets() if isinstance(each, Frame))
        seen.append([plot.box.viewRange() for _name, plot in frame.plots])

    run_steps(export.draw(export.prepare(unwatched), note_ranges))
    assert len(seen) == 10 and len(seen[0]) >= 2 and all(each == seen[0] for each in seen)


def test_an_untrained_network_is_one_still_frame():
    record = trained(Position(0), lesson="xor").run.record()
    assert len(frames_of(record)) == 1 and "not been trained" in caveat(record)


@pytest.mark.parametrize(
    "make",
    [
        awkward,
        lambda: trained(lesson="sine", eta=50),
        lambda: trained(Position(5), dataset="digits"),
        lambda: trained(Position(5), dataset="xor", init="ga"),
    ],
)
@pytest.mark.parametrize(
    "figures", ["network,error,result,weights", "layers,history,surface,sample-error", "landscape"]
)
def test_any_run_moves(make, figures):
    first, *_between, last = frames_of(make().run.record(), figures=figures)
    assert first.convert("RGB").tobytes() != last.convert("RGB").tobytes()
