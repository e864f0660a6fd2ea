"""Matrices as text, the way MATLAB, NumPy and spreadsheets write them."""

import math
import re

import numpy as np

from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.typed_text import plain_signs

_LONGEST_TEXT = 60_000_000
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_ASSIGNMENT = re.compile(r"\A\s*[^\W\d][\w.]*(\{[\d, ]*\})?\s*=( *\d+×\d+ *\n)?")  # a live script adds the size
_PROMPT_LINE = re.compile(r"^>>(?:[^\[\n]*$)?", re.MULTILINE)
_NUMPY_CALL = re.compile(r"\A\s*(?:np\.)?array\((.*?)(?:,\s*dtype=[\w.]+)?\)\s*\Z", re.DOTALL)
_RAISED_DIGIT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]")
_COMMON_FACTOR = re.compile(r"\A\s*(1\.0e[-+]\d+)\s*\*")
_COLUMN_BLOCK = re.compile(r"^[ \t]*(?:Columns? \d+.*|\d+ ?(?:至 ?\d+ ?)?列|列 ?\d+.*)$", re.MULTILINE)


def format_matrix(matrix: np.ndarray) -> str:
    """Tab-separated and exact, for a spreadsheet or for `parse_matrix`."""
    return "".join("\t".join(map(repr, row)) + "\n" for row in matrix.tolist())


def parse_matrix(text: str) -> np.ndarray:
    if len(text) > _LONGEST_TEXT:
        raise InputError(_("That is too much text for any layer's matrix."))
    text = _RAISED_DIGIT.sub("^\\g<0>", text)  # normalising alone would turn 10² into 102
    text = plain_signs(text).replace("\r\n", "\n").replace("\r", "\n")
    text = _PROMPT_LINE.sub("", text)
    if "[" in text:  # only source has comments; in a spreadsheet, % is a unit
        text = re.sub(r"%.*", "", text)
    text = _NUMPY_CALL.sub(r"\1", _ASSIGNMENT.sub("", re.sub(r"\.\.\.[ ]*\n", " ", text)))
    factor = 1.0
    if common := _COMMON_FACTOR.match(text):
        factor, text = float(common[1]), text[common.end() :]
    # MATLAB prints a wide matrix as blocks of columns.
    blocks = [_parse_block(block) for block in _COLUMN_BLOCK.split(text) if block.strip()]
    if not blocks or len({len(block) for block in blocks}) > 1:
        raise InputError(_("There is no matrix in that text."))
    matrix = np.hstack(blocks)
    if not math.isfinite(factor * float(np.abs(matrix).max())):
        raise InputError(_("The numbers in that matrix are too large."))
    return factor * matrix


def _parse_block(text: str) -> np.ndarray:
    if text.count("[") > 1:
        text = text.replace("\n", " ").replace("]", "\n")  # a row in each pair of brackets, however it is wrapped
    bracketed = "[" in text
    # A spreadsheet puts tabs between its cells, so a comma between two digits there is a decimal comma.
    if "\t" in text.strip() and not bracketed and "." not in text:
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    if not bracketed and re.search(r"\d,\d+;[-+]?\d+,\d", text) and "." not in text:
        raise InputError(_("Those commas could be decimal commas or separators. Use points for decimals."))
    lines = [line for line in re.split(r"[;\n]", re.sub(r"[\[\]]", " ", text)) if line.strip(" ,\t")]
    # Tabs before every row only indent it. Before some rows, they stand for empty cells.
    indents = [len(line) - len(line.lstrip("\t")) if not bracketed and "\t" in line.strip() else 0 for line in lines]
    least_indent = min(indents, default=0)
    for number, (line, indent) in enumerate(zip(lines, indents, strict=True), 1):
        if indent > least_indent or re.search(r"\d *(\t *\t|, *,)\s*[-+.\d]", line):
            raise InputError(_("Row {row} has an empty cell.").format(row=number))
    rows = [line.replace(",", " ").split() for line in lines]
    for number, row in enumerate(rows, 1):
        for column, word in enumerate(row, 1):
            if not _NUMBER.fullmatch(word) or not math.isfinite(float(word)):
                message = _("{word!r} in row {row}, column {column} is not a number.")
                raise InputError(message.format(word=word[:30], row=number, column=column))
        if len(row) != len(rows[0]):
            message = _("Row {row} has {found} numbers, but row 1 has {expected}.")
            raise InputError(message.format(row=number, found=len(row), expected=len(rows[0])))
    if not rows:
        raise InputError(_("There is no matrix in that text."))
    return np.array(rows, float)
