"""Reads a class list, and knows a student's id however a spreadsheet has saved it."""

import os
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from bpsim.data.reading import ReadOptions, read_file
from bpsim.data.reading.number_syntax import is_missing, plain
from bpsim.errors import InputError
from bpsim.i18n import _

MOST_STUDENTS = 2000
_MOST_ROWS = 10 * MOST_STUDENTS  # a form can be sent several times
_LONGEST_ID = 80

# Titles are compared as `title_key` gives them. The earlier pattern wins.
_ID_TITLES = (
    r"(?:学生)?学号|學號|学籍号|student(?:id|number|no|num)|matri\w+|sid|sisuserid",
    r"idnumber|(?:学生|准)?考证?号|roll(?:no|number)?|reg(?:istration)?(?:no|number)",
    r"id|userid|(?:学生)?编号",
    r"username|login|netid|用户名|账号",
    r"email(?:address)?|(?:电子)?邮箱",
)
_NAME_TITLES = r"(?:学生)?姓名|名字|(?:full|student)?name|student|学生"
_NAME_PARTS = (r"(?:first|given|fore)name|姓氏?", r"(?:last|family|sur)name|名")
_PLAIN_ID = re.compile(r"[\w.@/-]*\d[\w.@/-]*", re.ASCII)
_WITH_EXPONENT = re.compile(r"\d(?:[.,]\d+)?e\+\d\d|\d[.,]\d+e\d\d?")


class Student(NamedTuple):
    id: str
    name: str = ""

    def __str__(self) -> str:
        return f"{self.id} {self.name}".strip()


class TextRow(NamedTuple):
    line: int
    cells: tuple[str, ...]
    is_aside: bool = False
    """It looks like a title, a note or a total."""


def text_rows(path: str | os.PathLike[str]) -> tuple[str, list[TextRow]]:
    """The file's name, and its cells as they were written. The header is among the rows."""
    grid = read_file(path, ReadOptions(header=False, decimal=".", samples_in="rows", target_sheet="", test_sheet=""))
    if grid.rows > _MOST_ROWS + 1:
        message = _("{file} has more than {most:,} rows, the limit for a class list or a table of answers.")
        raise InputError(message.format(file=grid.name, most=_MOST_ROWS))
    lines = range(1, grid.rows + 1) if grid.lines is None else grid.lines.tolist()
    cells = zip(*(grid.cells(column) for column in range(len(grid.columns))), strict=True)
    rows = [*map(TextRow, lines, cells), *(TextRow(*each, is_aside=True) for each in grid.left_out.items())]
    return grid.name, [TextRow(0, grid.names)] * grid.named + sorted(rows)


def title_key(title: str) -> str:
    """Without case, spaces, punctuation, or a remark in brackets."""
    return re.sub(r"\(.*\)|[\W_]", "", plain(title))


def written_id(cell: str) -> str:
    """Without what a spreadsheet adds: the marks that keep a number as text, or a number's .0."""
    text = " ".join(cell.split())
    text = re.sub(r'^="(.*)"$|^\'(?=.)', lambda match: match[1] or "", text)
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)


def id_key(cell: str) -> str:
    """The same for 007, 7, 7.0 and ７, and for S12 and s12."""
    text = plain(written_id(cell))
    if rounded := rounded_id(text):
        return str(rounded[0])
    if re.fullmatch(r"\d{1,3}(?:([,.' ])\d{3})(?:\1\d{3})+|\d{1,3},\d{3}", text):
        text = re.sub(r"\D", "", text)
    return (text.lstrip("0") or "0") if text.isdecimal() else text


def rounded_id(cell: str) -> tuple[int, int] | None:
    """For a long id that was saved as 2.02301E+11: the number, and the unit of its last digit that is known."""
    if not _WITH_EXPONENT.fullmatch(text := plain(cell)):
        return None
    number = Decimal(text.replace(",", "."))
    return int(number), 10 ** max(0, int(number.as_tuple().exponent))


def id_column(header: Sequence[str], rows: Sequence[TextRow]) -> int | None:
    """By its title. An empty one, as Moodle's "ID number" often is, is passed over."""
    titled = [place for pattern in _ID_TITLES for place in _titled(header, pattern)]
    return next((place for place in titled if any(row.cells[place] for row in rows)), next(iter(titled), None))


def _titled(header: Sequence[str], pattern: str) -> list[int]:
    """A title may be in two languages, as 学号 Student ID is."""
    parts = [re.findall(r"[a-z0-9]+|[^a-z0-9]+", title_key(title)) for title in header]
    return [place for place, each in enumerate(parts) if 0 < len(each) <= 2 and _is_title(each, pattern)]


def _is_title(parts: list[str], pattern: str) -> bool:
    return any(re.fullmatch(pattern, part) for part in parts) and not re.search(r"\d", "".join(parts))


def _untitled_id_column(rows: Sequence[TextRow]) -> int:
    """The first with digits in nearly every row, unless it only counts the rows."""
    columns = list(zip(*(row.cells for row in rows), strict=True))
    counting = [str(number) for number in range(1, len(rows) + 1)]

    def merit(place: int) -> tuple[bool, bool]:
        cells = columns[place]
        is_id = len({cell for cell in cells if re.search(r"\d", cell)}) >= 0.7 * len(cells)
        return is_id, is_id and list(cells) != counting

    return max(range(len(columns)), key=merit)


def _layout(rows: list[TextRow]) -> tuple[int, int, list[int]]:
    """The first row of students, the column of ids, and those of the name."""
    for top, (_line, header, _is_aside) in enumerate(rows):
        if (ids := id_column(header, rows[top + 1 :])) is not None:
            parts = [place for pattern in _NAME_PARTS for place in _titled(header, pattern)[:1]]
            return top + 1, ids, parts if len(parts) == 2 else _titled(header, _NAME_TITLES)[:1] or parts
    table = [row for row in rows if not row.is_aside]
    ids = _untitled_id_column(table[len(table) > 1 :] if _has_header(table) else table)
    has_digit = [bool(re.search(r"\d", row.cells[ids])) for row in table]
    start = has_digit.index(True) if 2 * sum(has_digit) >= len(table) else int(_has_header(table))
    words = [place for place, cell in enumerate(table[-1].cells) if place != ids and re.fullmatch(r"\D+", cell)]
    names = (_titled(table[start - 1].cells, _NAME_TITLES) if start else [])[:1] or words[:1]
    return rows.index(table[start - 1]) + 1 if start else 0, ids, names


def _has_header(rows: list[TextRow]) -> bool:
    first, last = (bool(re.search(r"\d", "".join(row.cells))) for row in (rows[0], rows[-1]))
    return (last and not first) or bool(_titled(rows[0].cells, _NAME_TITLES))


def read_class_list(path: str | os.PathLike[str]) -> tuple[list[Student], list[str]]:
    """The students, and notes on what was passed over."""
    file, rows = text_rows(path)
    start, ids, names = _layout(rows)
    students: dict[str, tuple[int, Student]] = {}
    notes = []
    for line, cells, is_aside in rows[start:]:
        if start and cells == rows[start - 1].cells:
            continue
        name = " ".join(" ".join(cells[place] for place in names).split())
        student = Student(written_id(cells[ids]), re.sub(r"^'(?=[=+\-@])", "", name))
        place = {"file": file, "line": line, "id": student.id[:_LONGEST_ID]}
        is_first = bool(start and not students and re.fullmatch(r"[\w.@-]+", student.id, re.ASCII))
        # A student without a name looks like a note too.
        is_note = is_aside and not (_PLAIN_ID.fullmatch(student.id) or is_first)
        if is_note or is_missing(student.id, among_numbers=True):
            notes.append(_("{file}, line {line}: there is no id, so it gets no sheet.").format(**place))
            continue
        student = _checked(student, place)
        first, earlier = students.setdefault(id_key(student.id), (line, student))
        if plain(earlier.name) != plain(student.name):
            message = _("{file}: lines {first} and {line} give the id {id} to two students, {one} and {other}.")
            raise InputError(message.format(first=first, one=earlier.name, other=student.name, **place))
        if first != line:
            notes.append(_("{file}, line {line}: {id} is listed again, and gets one sheet.").format(**place))
    if not 0 < len(students) <= MOST_STUDENTS:
        message = _("{file} lists {count:,} students. A class list needs from 1 to {most:,}, each with an id.")
        raise InputError(message.format(file=file, count=len(students), most=MOST_STUDENTS))
    return [student for _line, student in students.values()], notes


def _checked(student: Student, place: dict[str, object]) -> Student:
    if len(student.id) > _LONGEST_ID:
        raise InputError(_("{file}, line {line}: {id!r}… is too long for an id.").format(**place))
    if not (rounded := rounded_id(student.id)):
        return student
    if rounded[1] > 100:  # a full id can end in a zero or two
        message = _(
            "{file}, line {line}: a spreadsheet has rounded the id to {id}. Export the list again, with the ids as "
            "text, or save it as xlsx."
        )
        raise InputError(message.format(**place))
    return student._replace(id=str(rounded[0]))
