"""Writes a table in our own notation, so that it reads back to the same result."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from math import gcd

import numpy as np

from condbench.design.channels import CUE, NAME, writable_names
from condbench.design.columns import Columns, lay_out
from condbench.design.errors import InputError
from condbench.design.settings import Array, General, plainly
from condbench.design.table import Event, Group, Outcome, ResolvedSetting, SettingKey, Table
from condbench.design.text import cell_width, fold
from condbench.machines import MACHINES, machine_of
from condbench.reader.settings import vocabulary_of

_SPENT = ("idle", "duration", "seed", "orders", "amounts")  # the rows stand for these
_WORDS = ("mix", "cs", "us", "ucs")  # cues that would spell one are spaced


def as_rows(table: Table, inactive: str = "·") -> str:
    """The table with every group written out as rows; of several orders, the first."""
    table = _with_writable_names(table)
    groups = [
        _Rows(own[0], {table.reinforcer_of(each.name): lay_out(table, each.name) for each in own})
        for own in _as_written(table)
    ]
    amounts = list(dict.fromkeys(name for group in groups for name in group.with_amounts()))
    settings = [*_settings(table, _SPENT), *([f"amounts: {', '.join(amounts)}"] if amounts else [])]
    return _file(table, settings, (group.lines(amounts, inactive) for group in groups))


def as_trial_lists(table: Table) -> str:
    """The table with every group as a trial list."""
    names = [*table.channel_names, *table.reinforcers]
    words = [fold(name) for name in names if name.isalpha() and len(name) > 1]
    lists = [_trial_list(own, words) for own in _as_written(table)]
    return _file(table, list(_settings(table, [General.amounts.name])), [lists])


def _as_written(table: Table) -> list[list[Group]]:
    """The groups, with those that several reinforcers made of one together again."""
    return [[*own] for _, own in groupby(table.groups.values(), lambda each: each.written_name)]


def _title(group: Group) -> str:
    title = (
        group.title.removesuffix(f" for {group.reinforcer}") if group.reinforcer else group.title
    )
    return " ".join(title.split()) or group.written_name


def _file(table: Table, settings: list[str], groups: Iterable[list[str]]) -> str:
    sections = [
        *([as_text(paragraph)] for paragraph in table.description),
        [f"# {warning}" for warning in table.warnings],
        settings,
        *groups,
        [f"note {note.scope}: {note.text}" for note in table.notes],
        [f"observed {each.scope}: {_figures(each.figures)}" for each in table.observed],
        [f"expect: {claim.text}" for claim in table.claims],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _figures(figures: Iterable[float]) -> str:
    return ", ".join("NA" if np.isnan(figure) else plainly(figure) for figure in figures)


def _trial_list(own: Sequence[Group], words: Sequence[str]) -> str:
    """The line of a group, given as it is for each reinforcer.

    No run of its letters spells one of `words`, the channels' long names.
    """
    group = own[0]
    kinds, sequence = np.unique([each.sequence for each in own], axis=1, return_inverse=True)
    trials = []
    for kind in kinds.T:
        periods = zip(*(each.trials[at] for each, at in zip(own, kind, strict=True)), strict=True)
        texts = (_cues(group, events[0], words) + _sign(own, events) for events in periods)
        trials.append(
            ">".join("rest" if text == "-" else text for text in texts).replace("->", ">")
        )
    shuffles = {start: blocks for start, stop, blocks in group.shuffles if stop > start}
    stages = [
        _stage(sequence.ravel()[start:stop], trials, shuffles.get(start, 0))
        for start, stop in pairwise([0, *group.ends.tolist()])
    ]
    if not any(event.cues for event in group.events):  # a list must name a cue
        at = next(at for at, stage in enumerate(stages) if stage)
        stages[at] += f"/0{_cues(group, Event(1, Outcome.NOTHING), words)}-"
    is_plain = re.fullmatch(r"[^\W\d][\w ]*", title := _title(group).replace("|", "/"))
    line = " | ".join([title if is_plain else _in_quotes(title), *stages])
    return line.rstrip()


def _cues(group: Group, event: Event, words: Sequence[str]) -> str:
    cues = []
    for place, level in event.cue_levels.items():
        name = group.channels[place] + ("" if level == 1 else f"={plainly(level)}")
        cues.append(name if re.fullmatch(CUE, name) else f"({name})")
    letters = fold("".join(cues))
    is_clear = len(cues) < 4 and letters not in _WORDS and not any(w in letters for w in words)
    return ("" if is_clear else " ").join(cues)


def _sign(own: Sequence[Group], events: Sequence[Event]) -> str:
    """What ends a period, given its event for each reinforcer: as in `-`, or `+(food=2)80%`."""
    come = {
        group.reinforcer: event
        for group, event in zip(own, events, strict=True)
        if event.outcome == Outcome.F and event.chance
    }
    if not come:
        return "?" if events[0].outcome == Outcome.PROBE else "-"
    sign = "+"
    for name, event in come.items():
        inside = "=".join(filter(None, [name, "" if event.size == 1 else plainly(event.size)]))
        sign += f"({inside})" if inside else ""
    return sign if event.chance == 1 else f"{sign}{100 * event.chance:.15g}%"


def _stage(sequence: Array, trials: Sequence[str], shuffled_blocks: int) -> str:
    """A stage's text: as blocks, where it repeats itself and that is shorter."""

    def parts(blocks: int) -> list[tuple[int, int]]:
        block = sequence[: len(sequence) // blocks].tolist()
        runs = [(len([*run]), kind) for kind, run in groupby(block)]
        if blocks > 1 and gcd(*(count for count, _ in runs)) > 1:  # it would read as more blocks
            runs = [(1, kind) for kind in block]
        return [(count * blocks, kind) for count, kind in runs]

    if not len(sequence):
        return ""
    blocks = shuffled_blocks or int(np.gcd.reduce(np.bincount(sequence)))
    repeats = (sequence.reshape(blocks, -1) == sequence[: len(sequence) // blocks]).all()
    blocks = blocks if repeats and len(parts(blocks)) > 1 else 1
    ordering = ["blocks"] * (blocks > 1) + ["rand"] * (shuffled_blocks > 0)
    return "/".join([*ordering, *(f"{count}{trials[kind]}" for count, kind in parts(blocks))])


def as_text(words: str) -> str:
    """A line that reads back as just these words: in quotes, unless they are plainly prose."""
    is_prose = re.fullmatch(r"[A-Z][a-z]*(?:(?:[ ,-]+[^\W\d]{2,}| [a2-9])+\.?)?", words)
    is_clear = is_prose and not vocabulary_of().called(words.split()[0])
    return words if is_clear else _in_quotes(words)


def _in_quotes(words: str) -> str:
    return '"' + words.replace('"', '""') + '"'


def _settings(table: Table, spent: Sequence[str]) -> Iterator[str]:
    """Each setting that wins somewhere: once if all groups agree, otherwise by group."""
    by_key: dict[SettingKey, dict[str, str]] = {}
    known = vocabulary_of(machine := machine_of(table)).settings
    left_out = spent if machine in MACHINES.values() else (*spent, "machine")  # it names no code
    for group, settings in table.settings.items():
        for name, scope in settings.given():
            if name not in left_out:
                key = table.key(known[name], scope, group)
                by_key.setdefault(key, {})[group] = plainly(settings.value(key.setting, scope))
    for key, values in by_key.items():
        is_local = key.channel in table.channel_names and key.setting.name != "start"
        channel = key.channel if is_local else None  # a start holds where its cue never comes too
        able = [each for each in table.groups.values() if channel in (None, *each.channels)]
        if len(values) >= len(able) and len(set(values.values())) == 1:
            yield f"{key}: {next(iter(values.values()))}"
        else:
            yield from (f"{key._replace(group=group)}: {value}" for group, value in values.items())


def _with_writable_names(table: Table) -> Table:
    """A log's cue may be called anything, such as CS+."""
    old = [*table.channel_names, *table.reinforcers]
    words = [
        name if re.fullmatch(NAME, name) else name.replace("+", "_plus").replace("-", "_minus")
        for name in old
    ]
    new = dict(zip(old, writable_names(words), strict=True))

    def renamed(entry: ResolvedSetting) -> ResolvedSetting:
        if entry.name == General.context.name:
            return entry._replace(value=tuple(map(new.get, entry.value)))
        return entry._replace(channel=new.get(entry.channel or "", entry.channel))

    groups = {
        name: group._replace(channels=tuple(new[each] for each in group.channels))
        for name, group in table.groups.items()
    }
    return replace(table, groups=groups, entries=tuple(map(renamed, table.entries)))


class _Rows:
    """The rows of one group, given its columns for each reinforcer."""

    def __init__(self, group: Group, by_reinforcer: Mapping[str, Columns]) -> None:
        self._group, self._columns = group, next(iter(by_reinforcer.values()))
        columns = self._columns
        levels = [event.cue_levels for event in columns.events]
        self._rows = {  # each column's amount, or NaN for a probe
            channel: np.array([own.get(bit, 0.0) for own in levels])[columns.order]
            for bit, channel in enumerate(columns.channels.own)
        }
        for reinforcer, own in by_reinforcer.items():
            sizes = [(0.0, event.size, np.nan)[event.outcome] for event in own.events]
            self._rows[reinforcer] = np.array(sizes)[own.order]
            if own is not columns and not np.array_equal(_cue_sets(own), _cue_sets(columns)):
                cause = f"{group.written_name} has other columns for each reinforcer"
                raise InputError(cause, group.place, "Give them one idle, duration and seed.")

    def with_amounts(self) -> list[str]:
        """The names of the rows that marks cannot write."""
        return [name for name, row in self._rows.items() if np.nan_to_num(row * (row - 1)).any()]

    def lines(self, amounts: Sequence[str], inactive: str) -> list[str]:
        """The title and the rows, of which those in `amounts` hold numbers."""
        ends = self._columns.ends.tolist()
        has_numbers = any(name in amounts for name in self._rows)
        blocks = self._numbers(amounts, inactive) if has_numbers else self._marks(inactive)
        # Bars keep empty and one-column stages, and a short row from passing for a title.
        widths = np.diff(ends, prepend=0)
        barred = len(ends) > 1 and (widths.min() == 0 or widths.max() == 1)
        barred |= ends[-1] + len(ends) < 8 and any(len(name) > 1 for name in self._rows)
        pad, lines = max(map(cell_width, self._rows)), []
        for name, own in zip(self._rows, blocks, strict=True):
            text = (" | " if barred or has_numbers else " ").join(own)
            text = f"| {text} |" if barred else text.rstrip()
            lines.append(f"{name}{' ' * (pad - cell_width(name))} {text}")
        return [*self._comments(), as_text(_title(self._group)), *lines]

    def _comments(self) -> list[str]:
        if (orders := self._columns.order_count) > 1:
            return [f"# The first of {orders:,} orders."]
        drawn = "# The chances are written as the seed draws them."
        return [drawn] if self._group.has_draws else []

    def _marks(self, inactive: str) -> Iterator[list[str]]:
        """Each row's stages, as runs of marks."""
        for row in self._rows.values():
            marks = (
                np.array([*".1?"], "S1")[np.nan_to_num(row, nan=2).astype(int)].tobytes().decode()
            )
            yield [marks[stage].replace(".", inactive) for stage in self._stages()]

    def _numbers(self, amounts: Sequence[str], inactive: str) -> Iterator[list[str]]:
        """Each row's stages, as cells that line up with those of the other rows."""
        rows = []
        for name, row in self._rows.items():
            values, which = np.unique(row, return_inverse=True)
            off = "0" if name in amounts else inactive
            texts = ["?" if np.isnan(v) else plainly(v) if v else off for v in values.tolist()]
            rows.append([texts[at] for at in which.tolist()])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for cells in rows:
            padded = [*map(str.ljust, cells, widths)]
            yield [" ".join(padded[stage]) for stage in self._stages()]

    def _stages(self) -> list[slice]:
        return [slice(*stage) for stage in pairwise([0, *self._columns.ends.tolist()])]


def _cue_sets(columns: Columns) -> Array:
    return np.array([event.cues for event in columns.events], object)[columns.order]
