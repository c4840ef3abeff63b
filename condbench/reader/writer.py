"""Writes a table in the paper's rows, so that it reads back to the same result."""

import re
from collections.abc import Iterator

import numpy as np

from condbench.design.columns import Columns, lay_out
from condbench.design.settings import plainly
from condbench.design.table import Outcome, Reading, Table
from condbench.design.text import cell_width
from condbench.reader.headers import stage_labels
from condbench.reader.line import LONGEST_TITLE, Kind
from condbench.reader.scan import read_lines

_SPENT = ("idle", "seed", "orders", "stages")  # the rows and their headers stand for these


def as_rows(table: Table, inactive: str = "·") -> str:
    """Trial lists are written out; of several orders, the first."""
    laid = {name: lay_out(table, name) for name in table.groups}
    sections = [
        *([_as_text(paragraph) or f"# {paragraph}"] for paragraph in table.description),
        list(_settings(table, laid)),
        *(_group(table, name, columns, inactive) for name, columns in laid.items()),
        list(_remarks(table)),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _as_text(words: str, below: str = "") -> str | None:
    """A line that reads back as just these words, above another: plain, or else in quotes."""
    for text in (words, '"' + words.replace('"', '""') + '"'):
        lines = read_lines(f"{text}\n{below}", "")
        is_header = any(line.row and stage_labels(text, line.row) for line in lines[1:])
        if lines and (lines[0].kind, lines[0].text) == (Kind.TEXT, words) and not is_header:
            return text
    return None


def _settings(table: Table, laid: dict[str, Columns]) -> Iterator[str]:
    """Each setting that wins somewhere: once if all groups agree, otherwise by group."""
    by_group = {name: dict(_resolved(table, name, columns)) for name, columns in laid.items()}
    for head in dict.fromkeys(head for values in by_group.values() for head in values):
        values = {name: values[head] for name, values in by_group.items() if head in values}
        if len(values) == len(laid) and len(set(values.values())) == 1:
            yield f"{head}: {next(iter(values.values()))}"
        else:
            yield from (f"{head} in {_called(g)}: {value}" for g, value in values.items())


def _resolved(table: Table, group: str, columns: Columns) -> Iterator[tuple[str, str]]:
    settings = table.settings[group]
    if columns.stage_names:
        yield "stages", plainly(columns.stage_names)
    for name in dict.fromkeys(entry.name for entry in table.entries if entry.name not in _SPENT):
        for scope in (None, *settings.scopes(name)):
            if entry := settings.entry(name, scope):
                which = f"during {_stage(table, group, scope)}" if isinstance(scope, int) else scope
                yield f"{name} {which or ''}".strip(), plainly(entry.value)


def _group(table: Table, name: str, columns: Columns, inactive: str) -> list[str]:
    rows, orders = list(_rows(columns, inactive)), columns.orders.shape[1]
    titles = (" ".join(table.groups[name].title.split()), name, f"{name} - as rows")
    written = (_as_text(title, rows[0]) for title in titles if 0 < len(title) <= LONGEST_TITLE)
    title = next(filter(None, written), name)
    return [f"# The first of {orders:,} orders."] * (orders > 1) + [title, *rows]


def _rows(columns: Columns, inactive: str) -> Iterator[str]:
    rows = {
        channel: [".1"[trial.cues >> bit & 1] for trial in columns.trials]
        for bit, channel in enumerate(columns.channels.own)
    }
    rows["F"] = [{Outcome.F: "1", Outcome.PROBE: "?"}.get(t.outcome, ".") for t in columns.trials]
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


def _remarks(table: Table) -> Iterator[str]:
    for note in table.notes:
        names = {_stage(table, group, at) for group, ats in note.stages.items() for at in ats}
        if len(note.stages) == len(table.groups) and len(names) == 1:
            yield f"note {names.pop()}: {note.text}"
            continue
        for group, stages in note.stages.items():
            for stage in stages:
                yield f"note {_stage(table, group, stage)} in {_called(group)}: {note.text}"
    for claim in table.claims:
        sides = [_reading(table, reading) for reading in claim.readings]
        said = f" {claim.relation} ".join(sides) if sides[1:] else f"{sides[0]} is {claim.relation}"
        yield f"expect: {said}"


def _reading(table: Table, reading: Reading) -> str:
    text = f"{'response ' * reading.response}{'+'.join(reading.channels)} in {reading.group}"
    if reading.stage is None:
        return text
    return f"{text} after {_stage(table, reading.group, reading.stage)}"


def _stage(table: Table, group: str, stage: int) -> str:
    names = table.stage_names(group)
    plain = names and names.count(names[stage]) == 1 and re.fullmatch(r"[-\w]+", names[stage])
    return names[stage] if plain else f"stage {stage + 1}"


def _called(group: str) -> str:
    """A group's name in the head of a setting or a note, where a colon would end the head."""
    return group.replace(":", " ")
