"""The state of an import: where the data came from, how it was read, and the table that it gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from bpsim.data.reading import (
    Files,
    Grid,
    Guess,
    ReadOptions,
    build_table,
    guess_columns,
    open_questions,
    role_notes,
    sort_out,
)
from bpsim.data.reading.images.pixel_tables import clear_of
from bpsim.data.table import Table
from bpsim.errors import InputError
from bpsim.i18n import _
from bpsim.lab.experiments.experiment import Experiment
from bpsim.progress import Progress

Source = Callable[[ReadOptions, Progress], Grid]


class DroppedFiles(Files):
    """Files that came together, before it is known what each is for."""


@dataclass(frozen=True, eq=False)
class ImportState:
    """Made off the window's thread. It has either a `table` or a `problem`."""

    source: Source
    options: ReadOptions
    """What the user chose. The grid's own options say what was guessed."""
    grid: Grid | None = None
    guesses: tuple[Guess, ...] = ()
    table: Table | None = None
    problem: str = ""
    edited: frozenset[str] = frozenset()
    """The roles and kinds that the user has given to columns, and "name" if any was renamed."""
    questions: tuple[str, ...] = ()
    """Signs that the table is nonsense. The user must see them before it is used."""
    advice: tuple[str, ...] = ()

    @property
    def notes(self) -> tuple[str, ...]:
        """Those on stray words come first here, since the strip may have room for only one."""
        return (*self.advice, *self.grid.notes[::-1]) if self.grid else ()

    @classmethod
    def read(cls, source: Source, options: ReadOptions, progress: Progress) -> Self:
        try:
            if isinstance(source, DroppedFiles):
                source = sort_out(source.data, lambda _share: progress(0))
            grid = source(options, lambda share: progress(0.85 * share))
            guesses = tuple(guess_columns(grid))
        except InputError as error:
            return cls(source, options, problem=str(error))
        progress(0.92)
        return cls(source, options, grid).with_guesses(guesses)

    def reread(self, options: ReadOptions, progress: Progress) -> Self:
        """The roles and kinds that the user set stay, if the columns do."""
        new = self.read(self.source, options, progress)
        if (
            self.edited
            and self.grid
            and new.grid
            and (new.grid.names, new.grid.pixels) == (self.grid.names, self.grid.pixels)
        ):
            grid = new.grid
            kept = (
                replace(guess, labels=())
                if guess.labels and grid.categories(index)[1] != self.grid.categories(index)[1]
                else guess
                for index, guess in enumerate(self.guesses)
            )
            return replace(new, edited=self.edited).with_guesses(tuple(kept))
        return new

    def with_role(self, columns: Sequence[int], role: str) -> Self:
        """New targets take over from a category, which must be the only one."""
        assert self.grid is not None
        if role == "target" and (moved := clear_of(self.grid, columns)) is not self.grid:
            state = replace(self, grid=moved, edited=self.edited | {role})
            return state.with_guesses(tuple(guess_columns(moved, columns)))
        guesses = list(self.guesses)
        if role == "target":
            others = [index for index, guess in enumerate(guesses) if guess.role == "target" and index not in columns]
            alone = guess_columns(self.grid, columns)
            # Several columns picked at once are the whole choice, as is the answer to a question.
            if (
                len(columns) > 1
                or self.questions
                or "category" in (alone[columns[0]].kind, *(guesses[each].kind for each in others))
            ):
                for index in (*others, *columns):
                    guesses[index] = replace(alone[index], name=guesses[index].name)
        for index in columns:
            guesses[index] = replace(guesses[index], role=role, reason=_("your choice"))
        return replace(self, edited=self.edited | {role}).with_guesses(tuple(guesses))

    def with_kind(self, columns: Sequence[int], kind: str) -> Self:
        guesses = list(self.guesses)
        for index in columns:
            guesses[index] = replace(guesses[index], kind=kind, reason=_("your choice"))
        return replace(self, edited=self.edited | {kind}).with_guesses(tuple(guesses))

    def name(self, column: int) -> str:
        assert self.grid is not None
        return self.guesses[column].name or self.grid.names[column]

    def renamed(self, names: Mapping[int, str], labels: Mapping[int, tuple[str, ...]]) -> Self:
        """Both are by column."""
        guesses = tuple(
            replace(guess, name=names.get(index, guess.name), labels=labels.get(index, guess.labels))
            for index, guess in enumerate(self.guesses)
        )
        return replace(self, edited=self.edited | {"name"}).with_guesses(guesses)

    def with_guesses(self, guesses: tuple[Guess, ...]) -> Self:
        assert self.grid is not None
        given = self.edited | {name for name, value in vars(self.options).items() if value is not None}
        questions = tuple(each.cause for each in open_questions(self.grid, guesses, given))
        state = replace(self, guesses=guesses, questions=questions, advice=tuple(role_notes(self.grid, guesses)))
        try:
            table = build_table(self.grid, list(guesses))
            Experiment.create(table=table)  # finds what cannot be trained, and prepares the data for the worker
        except InputError as error:
            return replace(state, table=None, problem=str(error))
        return replace(state, table=table, problem="")
