"""How far a student's numbers may be off through rounding, judged by the digits that they wrote."""

from collections.abc import Mapping

from bpsim.lab.blackboard.quantity import Quantity

FOUR_PLACES, _THREE_PLACES, _TWO_PLACES, _ONE_PLACE = 5e-5, 5e-4, 5e-3, 5e-2


def _has_places(value: float, places: int) -> bool:
    return round(value, places) == round(value, 9)


def _has_figures(value: float, figures: int) -> bool:
    return float(f"{value:.{figures}g}") == round(value, 9)


class Precision:
    """Each measure is half a unit of a last digit. Spreadsheets drop trailing zeros, so 0.43 is taken for 0.430."""

    def __init__(self, numbers: Mapping[Quantity, float], is_coarse: bool) -> None:
        """With `is_coarse`, 0.43 is taken for a number rounded to two places."""
        self._numbers, self._is_coarse = numbers, is_coarse
        self._places, self._figures = (
            next((count for count in (2, 3) if numbers and all(has(each, count) for each in numbers.values())), 4)
            for has in (_has_places, _has_figures)
        )
        weights = [value for each, value in numbers.items() if each.kind == "weight"]
        self.has_short_weights = all(_has_places(each, 3) or _has_figures(each, 3) for each in weights)
        self._counts_figures = all(_has_figures(each, 4) for each in numbers.values()) and not all(
            _has_places(each, 4) for each in numbers.values()
        )

    def of_result(self, quantity: Quantity) -> float:
        value, least = self._numbers.get(quantity), _THREE_PLACES if self._places < 4 else FOUR_PLACES
        if value is None or not _has_places(value, 3):
            return least
        if self._is_coarse and self._figures == 2 and abs(value) >= 1 and quantity.kind not in ("output", "error"):
            return _ONE_PLACE
        if _has_places(value, 2) and (self._is_coarse or abs(value) >= 1):
            return _TWO_PLACES
        return _THREE_PLACES if self._is_coarse or abs(value) >= 0.1 else least

    def of_intermediate(self, quantity: Quantity, shows_work: bool) -> float:
        """Of a product or a φ′ that is not written down. Only a whole row can show that these were rounded too."""
        if self._is_coarse and shows_work and 2 in (self._places, self._figures):
            return _TWO_PLACES if quantity.kind == "sum" else min(self.of_result(quantity), _TWO_PLACES) / 2
        if self._figures < 4 <= self._places and quantity.kind == "delta":
            return max(self.of_result(quantity), 2 * FOUR_PLACES)
        if self._counts_figures and quantity.kind == "sum":  # a product above 1 keeps only three places
            return _THREE_PLACES
        return _THREE_PLACES if min(self._places, self._figures) < 4 else FOUR_PLACES
