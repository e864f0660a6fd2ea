"""Settings that might suit a user's own data, worked out from its size and kind alone."""

import math
from dataclasses import replace

import numpy as np

from bpsim.data.choice import DataChoice
from bpsim.data.dataset import Dataset
from bpsim.data.series import suitable_lags
from bpsim.data.splitting import copies
from bpsim.data.table import Table
from bpsim.settings import SettingValue, to_one_figure

Values = dict[str, SettingValue]

USUAL_SHARE = 0.15

_LEAST_ROWS_TO_SPLIT, _LEAST_STEPS_TO_SPLIT = 40, 20
_MANY_ROWS = 2000
_FEW_ROWS, _LARGEST_UNSCALED = 10, 10.0
_UPDATES, _UPDATES_FOR_A_CURVE = 20_000, 60_000
_MANY_IMAGES, _VERY_MANY_IMAGES = 500, 20_000
_UPDATES_FOR_IMAGES, _SINGLE_FROM_WEIGHTS = 10_000, 20_000
_RARE = 0.2  # of the rows that the average class has
_SKEWED = 1.5


def has_rare_class(labels: np.ndarray) -> bool:
    counts = np.unique(labels, return_counts=True)[1]
    return bool(counts.min() < _RARE * counts.mean())


def _is_truth_table(data: Dataset) -> bool:
    """A table with every combination of its bits defines its task, so no row of it can be spared."""
    inputs = data.inputs
    whole = inputs.shape[1] <= 12 and len(data) == 2 ** inputs.shape[1]
    return whole and bool(np.isin(inputs, (-1, 0, 1)).all()) and len(np.unique(inputs, axis=0)) == len(data)


def _is_one_series(table: Table) -> bool:
    data = table.dataset
    if not table.has_only_time or data.classes or data.times is None:
        return False
    return len(np.unique(data.times)) > max(_FEW_ROWS, len(data) / 2)


def usual_data(table: Table, given: Values) -> DataChoice:
    """Which rows are trained on. `given` are the user's own settings for that."""
    whole = table.dataset
    lags = suitable_lags(whole.targets[whole.chronological, 0]) if _is_one_series(table) else 0
    lags = given.get("lags", lags)
    ordered = whole.times is not None or lags > 0
    choice = DataChoice(None, table=table, missing=given.get("missing", "fill"), lags=lags)
    data = choice.load()
    distinct = (len(whole) if ordered else len(np.unique(copies(data)))) - table.test_rows
    # Lags fit a short series so easily that its training score says little.
    share = (
        USUAL_SHARE
        if distinct >= (_LEAST_STEPS_TO_SPLIT if lags else _LEAST_ROWS_TO_SPLIT) and not _is_truth_table(data)
        else 0.0
    )
    usual: Values = {"split": "ordered" if ordered else "random", "test": table.test_rows or share}
    # Few rows cannot spare any for early stopping. Cross-validation finds their number of epochs instead.
    usual["validation"] = share if distinct >= _MANY_ROWS else 0.0
    return replace(choice, **usual | given)


def usual_scaling(table: Table, data: Dataset) -> Values:
    """Small numbers in a worked example must reach the network as they stand, or nobody could check it by hand."""
    if data.image_shape:
        return {"scale_inputs": "pixels", "scale_targets": "none" if data.classes else "standard"}
    by_hand, inputs = table.handmade or len(data) <= _FEW_ROWS, np.nan_to_num(data.inputs)
    to_range = inputs.shape[1] <= 2 or bool(np.isin(inputs, (-1, 0, 1)).all())
    plain_inputs, plain_targets = (
        by_hand and np.abs(each).max() <= _LARGEST_UNSCALED for each in (inputs, data.targets)
    )
    return {
        "scale_inputs": "none" if plain_inputs else "range" if to_range else "standard",
        "scale_targets": "none" if plain_targets or data.classes else "standard",
    }


def _network(data: Dataset, hidden: list[int], activation: str) -> Values:
    output = "purelin" if not data.classes else "logsig" if data.targets.shape[1] == 1 else "softmax"
    return {"hidden": hidden, "activations": [activation] * len(hidden) + [output]}


def _schedule(choice: DataChoice, rows: int, updates: int, waiting: float) -> Values:
    """Early stopping waits for that share of the epochs."""
    batch = min(128, max(16, 2 ** int(math.log2(rows / 16 + 1))))
    epochs = int(to_one_figure(min(5000, max(50, updates * batch / rows))))
    patience = max(10, round(waiting * epochs)) if choice.validation else None
    return {"batch_size": batch, "epochs": epochs, "patience": patience}


def _for_images(choice: DataChoice, data: Dataset) -> Values:
    """One wide layer suits most pictures, and a search among networks of this size would take many seconds."""
    rows, inputs = data.inputs.shape
    hidden = 128 if rows >= _MANY_IMAGES else 64 if rows >= _LEAST_ROWS_TO_SPLIT else 16
    batch = 128 if rows >= _VERY_MANY_IMAGES else 32 if rows >= _MANY_IMAGES else 16
    epochs = int(to_one_figure(min(300, max(30, _UPDATES_FOR_IMAGES * batch / rows))))
    return _network(data, [hidden], "relu") | {
        "direct": False,
        "init": "he",
        "eta": 0.002,
        "batch_size": batch,
        # Measuring all rows after each epoch would hold up the window for as long as a click may take.
        "running_error": rows >= _VERY_MANY_IMAGES,
        "epochs": epochs,
        "patience": 10 if choice.validation else None,
        "precision": "single" if hidden * inputs >= _SINGLE_FROM_WEIGHTS else "double",
    }


def _is_skewed(targets: np.ndarray) -> bool:
    """Positive, with a long tail of large values. One or two strays are no tail."""
    targets = np.sort(targets, axis=0)[: -min(2, len(targets) - 1) or None]
    tails = np.mean(((targets - targets.mean(axis=0)) / np.maximum(targets.std(axis=0), 1e-100)) ** 3, axis=0)
    return bool(
        targets.min() > 0 and tails.min() > _SKEWED and (np.median(targets, axis=0) > 2 * targets.min(axis=0)).all()
    )


def candidates(choice: DataChoice) -> list[Values]:
    """The smallest network first. A worked example, a truth table or a set of images has only one."""
    table, data = choice.table, choice.load()
    assert table is not None
    (rows, inputs), outputs, labels = data.inputs.shape, data.targets.shape[1], data.labels
    scaling, holds_out = usual_scaling(table, data), bool(choice.validation or choice.test)
    by_hand = scaling["scale_inputs"] == "none" and rows < _LEAST_ROWS_TO_SPLIT
    truth_table, direct = _is_truth_table(data), not data.classes and not by_hand
    common: Values = {name: getattr(choice, name) for name in ("missing", "lags", "split", "validation", "test")}
    common |= {**scaling, "method": "adam", "shuffle": True, "direct": direct, "init": "line" if direct else "glorot"}
    common |= {"loss": "cross_entropy", "goal": 0.005} if data.classes else {"goal": 1e-5}
    common |= {"balance": labels is not None and has_rare_class(labels) and not truth_table}

    if data.image_shape and not truth_table:
        return [common | _for_images(choice, data)]

    # Few inputs leave room for a winding curve or boundary, which takes long to learn and no penalty.
    winding = common | _schedule(choice, rows, _UPDATES_FOR_A_CURVE, 0.2) | {"eta": 0.01, "l2": 0.0}
    winding |= {"init": "nguyen-widrow"} if inputs <= 2 and rows > 2 else {}
    small = min(64, max(8, 2 * outputs, 4 * inputs if truth_table else 0))
    if truth_table or by_hand or (data.classes and not holds_out):
        return [winding | _network(data, [small], "tansig")]
    winding |= _network(data, [12, 12] if inputs == 2 and holds_out else [10], "tansig")
    winding |= {"l2": 1e-4} if data.classes and rows < _MANY_ROWS else {}

    def penalised(hidden: list[int], activation: str, penalty: float, eta: float) -> Values:
        rates = {"eta": eta, "l2": to_one_figure(penalty / rows)}
        return common | _schedule(choice, rows, _UPDATES, 0.05) | _network(data, hidden, activation) | rates

    found = [penalised([small], "tansig", 7, 0.002), penalised([small], "tansig", 1, 0.005)]
    # Where a line is all there is to find, it is better to watch it being learnt than to start from it.
    found[:0] = [penalised([small], "tansig", 7, 0.005) | {"init": "glorot"}] if direct else []
    found += [penalised([small], "tansig", 0.1, 0.005)] if not holds_out else []
    found += [winding] if inputs <= 2 else []
    if holds_out:
        found.append(penalised([max(16, small)], "relu", 1, 0.003))
        found.append(penalised([100 if data.classes else 64], "relu", 0.3, 0.002))
    found += [penalised([64, 32], "relu", 0.5, 0.002)] if rows >= _MANY_ROWS else []
    if not data.classes and _is_skewed(data.targets):
        found = [each | {"scale_targets": "log"} for each in found[:4]] + found
    return found
