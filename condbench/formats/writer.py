"""Writes a table in our own notation, so that it reads back to the same result."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from math import gcd

import numpy as np

from condbench.design.channels import CUE, NAME, bits
from condbench.design.columns import Columns, lay_out
from condbench.design.settings import Array, plainly
from condbench.design.table import Event, Group, Outcome, SettingKey, Table
from condbench.design.text import cell_width, fold
from condbench.machines import MACHINES, machine_of
from condbench.reader.settings import vocabulary_of

_SPENT = ("idle", "duration", "seed", "orders")  # the rows stand for these
_WORDS = ("", "mix", "cs", "us", "ucs")  # cues that would spell one are spaced


def as_rows(table: Table, inactive: str = "·") -> str:
    """The table with every group written out as rows; of several orders, the first."""
    groups = (_group(table, name, lay_out(table, name), inactive) for name in table.groups)
    return _file(table, _SPENT, groups)


def as_trial_lists(table: Table) -> str:
    """The table with every group as a trial list."""
    names = [*table.channel_names, table.reinforcer]
    words = [fold(name) for name in names if name.isalpha() and len(name) > 1]
    return _file(table, (), [[trial_list(group, words) for group in table.groups.values()]])


def _file(table: Table, spent: Sequence[str], groups: Iterable[list[str]]) -> str:
    sections = [
        *([as_text(paragraph)] for paragraph in table.description),
        [f"# {warning}" for warning in table.warnings],
        list(_settings(table, spent)),
        *groups,
        [f"note {note.scope}: {note.text}" for note in table.notes],
        [f"expect: {claim.text}" for claim in table.claims],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def trial_list(group: Group, words: Sequence[str]) -> str:
    """A group's line. No run of its letters spells one of `words`, the channels' long names."""
    periods = ([_period(group, event, words) for event in trial] for trial in group.trials)
    trials = [">".join(each).replace("->", ">") for each in periods]
    shuffles = {start: blocks for start, stop, blocks in group.shuffles if stop > start}
    stages = [
        _stage(group.sequence[start:stop], trials, shuffles.get(start, 0))
        for start, stop in pairwise([0, *group.ends.tolist()])
    ]
    if not any(event.cues for trial in group.trials for event in trial):  # a list must name a cue
        at = next(at for at, stage in enumerate(stages) if stage)
        stages[at] += "/0" + _period(group, Event(1, Outcome.NOTHING), words)
    is_plain = re.fullmatch(r"[^\W\d][\w ]*", title := group.title.replace("|", "/"))
    line = " | ".join([title if is_plain else _in_quotes(title), *stages])
    return line.rstrip()


def _period(group: Group, event: Event, words: Sequence[str]) -> str:
    names = [group.channels[place] for place in bits(event.cues)]
    cues = [name if re.fullmatch(CUE, name) else f"({name})" for name in names]
    letters = fold("".join(cues))
    is_clear = len(cues) < 4 and letters not in _WORDS and not any(w in letters for w in words)
    return "rest" if event.is_rest else ("" if is_clear else " ").join(cues) + "-+?"[event.outcome]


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
    is_prose = re.fullmatch(r"[A-Z][a-z]*(?:[ ,-]+[^\W\d]{2,}| [a2-9])*\.?", words)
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
        channel = key.channel if key.channel in table.channel_names else None
        able = [each for each in table.groups.values() if channel in (None, *each.channels)]
        if len(values) >= len(able) and len(set(values.values())) == 1:
            yield f"{key}: {next(iter(values.values()))}"
        else:
            yield from (f"{key._replace(group=group)}: {value}" for group, value in values.items())


def _group(table: Table, name: str, columns: Columns, inactive: str) -> list[str]:
    rows, orders = list(_rows(columns, table.reinforcer, inactive)), columns.order_count
    title = " ".join(table.groups[name].title.split()) or name
    heading = [f"# The first of {orders:,} orders."] if orders > 1 else []
    return [*heading, as_text(title), *rows]


def _as_a_name(channel: str) -> str:
    """A name that a row can have. A log's cue may be called anything, such as CS+."""
    if re.fullmatch(NAME, channel):
        return channel
    name = re.sub(r"\W", "_", channel.replace("+", "_plus").replace("-", "_minus"))
    return name if re.fullmatch(NAME, name) else f"cue_{name}"


def _rows(columns: Columns, reinforcer: str, inactive: str) -> Iterator[str]:
    rows = {
        _as_a_name(channel): [".1"[event.cues >> bit & 1] for event in columns.events]
        for bit, channel in enumerate(columns.channels.own)
    }
    rows[reinforcer] = [".1?"[event.outcome] for event in columns.events]
    ends = columns.ends.tolist()
    widths = np.diff(ends, prepend=0)
    # Bars keep empty and one-column stages, and a short row from passing for a title or a setting.
    barred = len(ends) > 1 and (widths.min() == 0 or widths.max() == 1)
    barred |= ends[-1] + len(ends) < 8 and any(len(channel) > 1 for channel in rows)
    pad = max(map(cell_width, rows))
    for channel, by_kind in rows.items():
        marks = np.array(by_kind, dtype="S1")[columns.order].tobytes().decode()
        blocks = [marks[start:stop] for start, stop in zip([0, *ends], ends, strict=False)]
        text = f"| {' | '.join(blocks)} |" if barred else " ".join(blocks)
        yield f"{channel}{' ' * (pad - cell_width(channel))} {text.replace('.', inactive)}"
