"""Writes a table in the paper's rows, so that it reads back to the same result."""

import re
from collections.abc import Iterator

import numpy as np

from condbench.design.channels import NAME
from condbench.design.columns import Columns, lay_out
from condbench.design.settings import plainly
from condbench.design.table import Head, Table
from condbench.design.text import cell_width
from condbench.files.opening import vocabulary_of
from condbench.machines import MACHINES, SETTINGS, machine_of
from condbench.reader.heads import Vocabulary

_SPENT = ("idle", "duration", "seed", "orders")  # the rows stand for these


def as_rows(table: Table, inactive: str = "·") -> str:
    """Trial lists are written out; of several orders, the first."""
    laid = {name: lay_out(table, name) for name in table.groups}
    sections = [
        *([as_text(paragraph)] for paragraph in table.description),
        list(_settings(table)),
        *(_group(table, name, columns, inactive) for name, columns in laid.items()),
        [f"note {note.scope}: {note.text}" for note in table.notes],
        [f"expect: {claim.text}" for claim in table.claims],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def as_text(words: str) -> str:
    """A line that reads back as just these words: in quotes, unless they are plainly prose."""
    is_prose = re.fullmatch(r"[A-Z][a-z]*(?:[ ,-]+[^\W\d]{2,}| [a2-9])*\.?", words)
    return (
        words
        if is_prose and not Vocabulary(SETTINGS).called(words.split()[0])
        else _in_quotes(words)
    )


def _in_quotes(words: str) -> str:
    return '"' + words.replace('"', '""') + '"'


def _settings(table: Table) -> Iterator[str]:
    """Each setting that wins somewhere: once if all groups agree, otherwise by group."""
    by_head: dict[Head, dict[str, str]] = {}
    known = vocabulary_of(machine := machine_of(table)).settings
    left_out = _SPENT if machine in MACHINES.values() else (*_SPENT, "machine")  # it names no code
    for group, settings in table.settings.items():
        for name, scope in settings.given():
            if name not in left_out:
                head = table.head(known[name], scope, group)
                by_head.setdefault(head, {})[group] = plainly(settings.value(head.setting, scope))
    for head, values in by_head.items():
        if len(values) == len(table.groups) and len(set(values.values())) == 1:
            yield f"{head}: {next(iter(values.values()))}"
        else:
            yield from (f"{head._replace(group=group)}: {value}" for group, value in values.items())


def _group(table: Table, name: str, columns: Columns, inactive: str) -> list[str]:
    rows, orders = list(_rows(columns, table.reinforcer, inactive)), columns.order_count
    title = " ".join(table.groups[name].title.split()) or name
    heading = [f"# The first of {orders:,} orders."] if orders > 1 else []
    return [*heading, as_text(title), *rows]


def _as_a_name(channel: str) -> str:
    """A log's cue may be called anything, such as CS+."""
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
