"""Scores in words and tables, the same in the window, the terminal and the report."""

from collections.abc import Iterator, Mapping

import numpy as np

from bpsim.data.baseline import BASELINE_LABELS
from bpsim.i18n import _, listed
from bpsim.lab.runs.scores import PART_LABELS, ClassScore, QuantityScore, Score

NO_VALUE = "–"


def headline(score: Score) -> str:
    return f"{score.accuracy:.1%}" if isinstance(score, ClassScore) else _r2(score.r2)


def _r2(value: float | None) -> str:
    return NO_VALUE if value is None or np.isnan(value) else f"{value:.4g}"


def baseline_label(score: Score) -> str:
    return _(BASELINE_LABELS[score.baseline_name])


def _percent(share: float | None) -> str:
    return NO_VALUE if share is None or np.isnan(share) else f"{_amount(float(f'{100 * share:.3g}'))}%"


def _amount(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= value < 1e12 else f"{value:.4g}"


def in_brief(score: Score) -> str:
    """Such as "R² 0.93, RMSE 2.1"."""
    if isinstance(score, ClassScore):
        return _("accuracy {accuracy:.1%}").format(accuracy=score.accuracy)
    figures = [f"{name} {value:.4g}" for name, value in (("R²", score.r2), ("RMSE", score.rmse)) if value is not None]
    each = (f"RMSE({name}) {rmse:.4g}" for name, rmse in zip(score.names[:4], score.rmse_by_output, strict=False))
    return listed(figures or list(each))


def rows_right(score: QuantityScore) -> str:
    """For a perceptron, whose answers are right or wrong."""
    right = int(np.isclose(score.outputs, score.targets).all(axis=1).sum())
    return _("{right:,} of {count:,} right").format(right=right, count=score.rows)


def beside_baseline(score: Score) -> str:
    template = (
        _("{score}; baseline ({name}): {baseline}")
        if score.beats_baseline
        else _("{score}; worse than the baseline ({name}): {baseline}")
        if score.trails_baseline
        else _("{score}; not clearly better than the baseline ({name}): {baseline}")
    )
    return template.format(score=in_brief(score), name=baseline_label(score), baseline=in_brief(score.baseline))


def _quantity_rows(part: str, score: QuantityScore) -> Iterator[list[str]]:
    for index, name in enumerate(score.names):
        yield [
            part,
            name,
            f"{score.rows:,}",
            _r2(score.r2_by_output[index]),
            _amount(score.rmse_by_output[index]),
            _amount(score.mae_by_output[index]),
            _percent(score.mape_by_output[index]),
            _percent(score.largest_relative_by_output[index]),
        ]


def score_table(scores: Mapping[str, Score]) -> tuple[list[str], list[list[str]]]:
    """Every figure of every part, and of the last held-out part's baseline."""
    parts = {_(PART_LABELS[part]): score for part, score in scores.items()}
    last = list(scores.values())[-1]
    if len(parts) > 1:
        parts[_("baseline ({name})").format(name=baseline_label(last))] = last.baseline
    if isinstance(last, QuantityScore):
        header = [_("Part"), _("Target"), _("Samples"), "R²", "RMSE", "MAE", "MAPE", _("Worst")]
        own = [(part, score) for part, score in parts.items() if isinstance(score, QuantityScore)]
        return header, [row for part, score in own for row in _quantity_rows(part, score)]
    matrices = [score.confusion for score in parts.values() if isinstance(score, ClassScore)]
    rows = [[_("All classes"), *(_found(each.trace(), each.sum()) for each in matrices)]]
    rows += [[name, *(_found(each[n, n], each[n].sum()) for each in matrices)] for n, name in enumerate(last.names)]
    return [_("Recall"), *parts], rows


def _found(hits: int, rows: int) -> str:
    return f"{hits / rows:.1%} ({hits:,}/{rows:,})" if rows else NO_VALUE
