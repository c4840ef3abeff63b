"""What is fitted: each participant's responses by trial, or a table's observed figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from condbench.design.channels import Channels
from condbench.design.columns import length
from condbench.design.errors import InputError, Place
from condbench.design.settings import Array, General
from condbench.design.table import Event, Outcome, SettingKey, Table
from condbench.design.text import counted, listed
from condbench.fitting import regression
from condbench.results.observed import direction_of, figures_of

_LEAST_RESPONSES = 8


@dataclass(frozen=True, eq=False)
class Responses:
    """A row for each participant, and the one way in which their responses follow a line.

    A rating is the line plus Gaussian noise. For a choice, the line is the log odds of a 1.
    """

    table: Table
    names: Sequence[str]  # of the table's groups; in a simulation one may come several times
    values: Sequence[Array]  # by trial, with NaN where there is none
    is_choice: bool = False
    warnings: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def counts(self) -> Array:
        return np.array([np.isfinite(y).sum() for y in self.values])

    @cached_property
    def sums_of_squares(self) -> list[float]:
        """Of each participant's responses, about their mean."""
        return [self.sse(row, np.nanmean(y)) for row, y in enumerate(self.values)]

    def sse(self, row: int, expected: Array | np.floating[Any]) -> float:
        errors = self.values[row] - expected
        errors = errors[np.isfinite(self.values[row])]
        return float(errors @ errors)

    @property
    def seed(self) -> int:
        seed: int = self.table.value(General.seed)
        return seed

    @property
    def direction(self) -> int:
        """The sign that the slope on v should have."""
        return 1

    @property
    def about(self) -> str:
        return f"{counted(self.counts.sum(), 'response')} of {counted(len(self), 'participant')}"

    def key_for(self, row: int, key: SettingKey) -> SettingKey:
        """A setting, as it would be given for this row alone."""
        return key._replace(group=self.names[row])

    # The response model

    def best_line(
        self, predictors: Sequence[Array], y: Array, scored: Array, is_rough: bool
    ) -> regression.Line:
        if self.is_choice:
            return regression.logistic(predictors, y, scored, is_rough)
        return regression.least_squares(predictors, y, scored)

    def expected(self, line: Array) -> Array:
        """The mean response where the line has these values."""
        return 0.5 + 0.5 * np.tanh(line / 2) if self.is_choice else line

    def simulated(self, expected: Sequence[Array], repeats: int, rng: np.random.Generator) -> Self:
        """New responses about their means, on the same trials and with the same noise and gaps."""
        values = []
        for y, mean in [*zip(self.values, expected, strict=True)] * repeats:
            if self.is_choice:
                drawn = (rng.random(len(y)) < mean).astype(float)
            else:
                drawn = rng.normal(mean, np.sqrt(np.nanmean((y - mean) ** 2)))
            values.append(np.where(np.isfinite(y), drawn, np.nan))
        return replace(self, names=[*self.names] * repeats, values=values)

    def only(self, rows: Sequence[int]) -> Self:
        names, values = [self.names[row] for row in rows], [self.values[row] for row in rows]
        return replace(self, names=names, values=values)

    def padded(self, rows: Array) -> tuple[Array, Array]:
        """Participants × trials: the responses, and 1 where there is one."""
        y = side_by_side([self.values[row] for row in rows], np.nan)
        is_given = np.isfinite(y)
        return np.where(is_given, y, 0), is_given.astype(float)

    # The trials

    def cue_sets(self, row: int) -> Array:
        """For each trial, a number that is the same where the cues are."""
        group, numbers = self.table.groups[self.names[row]], dict[object, int]()
        kinds = [numbers.setdefault(trial[0].cues, len(numbers)) for trial in group.trials]
        return np.array(kinds)[group.sequence]

    def at_trials(self, rows: Array, by_column: Array, at_outcome: bool) -> Array:
        """From participants × columns × candidates: each trial's first column, or its outcome's."""
        if self._is_a_column_a_trial:
            return by_column
        columns = side_by_side([self._columns(row, at_outcome) for row in rows], 0)
        return np.take_along_axis(by_column, columns[..., np.newaxis], axis=1)

    @cached_property
    def _is_a_column_a_trial(self) -> bool:
        groups = self.table.groups.values()
        return all(length(self.table, group) == len(group.sequence) for group in groups)

    def _columns(self, row: int, at_outcome: bool) -> Array:
        group = self.table.groups[self.names[row]]
        alone = (group._replace(sequence=np.array([kind])) for kind in range(len(group.trials)))
        widths = np.array([length(self.table, each) for each in alone])[group.sequence]
        duration = self.table.settings[group.name].value(General.duration) if at_outcome else 1
        columns: Array = widths.cumsum() - widths + np.minimum(widths, duration) - 1
        return columns

    def trials(self, row: int) -> dict[str, list[Any]]:
        """The columns that say what each of a participant's trials was."""
        group = self.table.groups[self.names[row]]
        channels = Channels(group.channels, self.table.channels)
        events, sequence = [trial[0] for trial in group.trials], group.sequence.tolist()
        cues, outcomes = [channels.name(event.cues) for event in events], [*map(_size, events)]
        return {
            "participant": [group.name] * len(sequence),
            "trial": [*range(1, len(sequence) + 1)],
            "cues": [cues[kind] for kind in sequence],
            "outcome": [outcomes[kind] for kind in sequence],
            "response": self.values[row].tolist(),
        }


def _size(event: Event) -> float:
    """Of the outcome: 0 if none came, and NaN at a probe."""
    if event.is_probe:
        return np.nan
    return event.size if event.outcome == Outcome.F and event.size != 1 else int(event.outcome)


class ObservedFigures(Responses):
    """All of a table's figures as one row, in which each stands where a trial would."""

    @property
    def direction(self) -> int:
        return direction_of(self.table)

    @property
    def about(self) -> str:
        return counted(self.counts[0], "observed figure")

    def key_for(self, row: int, key: SettingKey) -> SettingKey:
        return key

    def trials(self, row: int) -> dict[str, list[Any]]:
        blocks = [(line, at) for line in self.table.observed for at in range(len(line.figures))]
        channels = Channels((), self.table.channels)
        return {
            "participant": [line.group for line, _ in blocks],
            "trial": [at + 1 for _, at in blocks],
            "cues": [
                "/".join(channels.name(channels.set_of(each)) for each in line.cue_sets)
                for line, _ in blocks
            ],
            "outcome": [np.nan] * len(blocks),
            "response": self.values[row].tolist(),
        }


def _of_one_shuffle(table: Table) -> list[str]:
    """A warning, if the fit would rest on the luck of a single order."""
    for name in {line.group for line in table.observed}:
        if table.groups[name].is_random and table.settings[name].value(General.orders) == 1:
            return ["this fit rests on one order of the trials; to average many, set orders=50"]
    return []


def responses_of(table: Table, names: Sequence[str] = ()) -> Responses:
    """A table's figures; or those of a log's participants, by default all, who have enough."""
    if table.observed:
        figures = figures_of(table)
        if len(np.unique(figures[np.isfinite(figures)])) < 2:
            raise InputError("there is nothing to fit: the figures do not vary", Place(table.file))
        return ObservedFigures(table, [table.name], [figures], warnings=_of_one_shuffle(table))
    every = {name: y for name, group in table.groups.items() if (y := group.responses) is not None}
    if not every:
        mend = (
            "A fit needs a trial log with a column of responses, which --response COL names;\n"
            "or a table with figures, as in observed A: 0.1, 0.5, 0.7"
        )
        raise InputError("there are no responses here", Place(table.file), mend)
    levels = np.unique(np.concatenate([y[np.isfinite(y)] for y in every.values()]))
    if is_choice := len(levels) == 2:
        every = {name: (y - levels[0]) / (levels[1] - levels[0]) for name, y in every.items()}
    can_be_fitted = {name: is_enough(every[name]) for name in names or every}
    why = f"fewer than {_LEAST_RESPONSES} responses, or the same one throughout"
    if not (kept := [name for name, can in can_be_fitted.items() if can]):
        raise InputError(f"there is nothing to fit: {why}", Place(table.file))
    warnings = []
    if others := [name for name, can in can_be_fitted.items() if not can]:
        warnings = [f"{counted(len(others), 'participant')} left out, with {why}: {listed(others)}"]
    return Responses(table, kept, [every[name] for name in kept], is_choice, warnings)


def is_enough(responses: Array) -> bool:
    given = responses[np.isfinite(responses)]
    return len(given) >= _LEAST_RESPONSES and bool(np.ptp(given))


def side_by_side(rows: Sequence[Array], filler: float) -> Array:
    """Rows of any lengths as one array."""
    whole = np.full((len(rows), max(map(len, rows))), filler)
    for own, row in zip(whole, rows, strict=True):
        own[: len(row)] = row
    return whole
