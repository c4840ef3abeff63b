"""Gathers lines into groups, each with its title, and the rest of the text into a description."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from condbench.design import limits
from condbench.design.errors import Problems
from condbench.design.settings import General
from condbench.design.table import Entry, Group, Source, Table
from condbench.design.text import fold, listed, quoted
from condbench.reader.headers import gives_widths, names_the_cells, stage_labels
from condbench.reader.line import LONGEST_TITLE, Kind, Line
from condbench.reader.marks import Row, name_in, not_a_row
from condbench.reader.rows import check_rows, group_of, squared
from condbench.reader.spelling import Spelling
from condbench.reader.trials import read_trials


@dataclass
class _Block:
    """The lines of one group, with the text that came before them."""

    above: list[Line] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    repeat: Line | None = None  # the row whose repeated name ended it


def read_groups(lines: list[Line], file: str, problems: Problems) -> Table:
    """A group with mistakes is kept, so that the names in settings and claims can be checked."""
    spell = Spelling(lines)
    groups, headers, prose, room = list[Group](), [], [], limits.COLUMNS.most
    for block in _blocks(lines, spell):
        if block.lines and block.lines[0].kind == Kind.TRIALS:
            group, labels = read_trials(block.lines[0].place, spell, room, problems), tuple[str]()
        elif block.lines:
            rows = [row._replace(name=spell(row.name)) for row in _rows(block, problems)]
            labels = _take_header(block, rows[0], problems)
            title = _take_title(block, problems)
            _check_channels(block, [row.name for row in rows], title, problems)
            check_rows(rows, labels, problems)
            group = group_of(rows, title, room)
        if block.lines:
            limits.CHANNELS.check(len(spell), group.place)
            room -= len(group.sequence)
            groups.append(group)
            headers.append(labels)
        prose += block.above

    names = _names(groups, problems)
    named = [group._replace(name=name) for group, name in zip(groups, names, strict=True)]
    entries = tuple(
        Entry(General.stages.name, labels, Source.FILE, group.place, group=group.name)
        for group, labels in zip(named, headers, strict=True)
        if labels
    )
    return Table(file, {group.name: group for group in named}, _paragraphs(prose), entries)


def _blocks(lines: list[Line], channels: Spelling) -> Iterator[_Block]:
    block, names = _Block(), set[str]()
    for line in lines:
        # A sheet's empty row is no title if it names a channel, or stands in half a group.
        unfinished = names and ("f" not in names or len(names) == 1)
        if line.row and not line.value and (unfinished or line.row.name in channels):
            line.kind = Kind.ROW
        if line.kind in (Kind.TEXT, Kind.TRIALS):
            if block.lines:
                yield block
                block, names = _Block(), set()
            if line.kind == Kind.TEXT:
                block.above.append(line)
            else:
                yield _Block(block.above, [line])
                block = _Block()
        elif line.kind in (Kind.ROW, Kind.BROKEN_ROW):
            if _key(line) in names:
                at = _next_group_starts(block.lines, line)
                yield _Block(block.above, block.lines[:at], repeat=line)
                block = _Block([], block.lines[at:])
                names = set(map(_key, block.lines))
            block.lines.append(line)
            names.add(_key(line))
    yield block


def _key(line: Line) -> str:
    return fold(name_in(line.place.text)) or str(line.place.line)


def _next_group_starts(lines: list[Line], repeat: Line) -> int:
    """Where to split rows that run into a repeated name: at the one break since F, if any."""
    after_f = next((at + 1 for at, line in enumerate(lines) if _key(line) == "f"), len(lines))
    later = list(enumerate([*lines, repeat]))[after_f:]
    for breaks in (
        [at for at, line in later if line.heading],
        [at for at, line in later if line.blanks],
        [at for at, line in later[:1] if at > 1 and line.is_numbered_title],
    ):
        if len(breaks) == 1:
            return breaks[0]
    return len(lines)


def _rows(block: _Block, problems: Problems) -> list[Row]:
    """A broken row is reported, and stands as an empty one of the right shape."""
    sound = squared([line.row for line in block.lines if line.row])
    shape, remaining = next(iter(sound), None), iter(sound)
    rows = []
    for line in block.lines:
        if line.row:
            rows.append(next(remaining))
            continue
        problems.found += not_a_row(line.place).problems
        blocks = shape.blocks if shape else (1,)
        name = name_in(line.place.text) or "?"
        rows.append(Row(line.place, name, "." * sum(blocks), blocks, start=0))
    return rows


def _take_header(block: _Block, first: Row, problems: Problems) -> tuple[str, ...]:
    text = block.above[-1].place.text if block.above else ""
    labels = stage_labels(text, first)
    if not labels and gives_widths(text):
        widths = listed([f"{width:,}" for width in first.blocks])
        mend = f"The first row's blocks are {widths} wide. Split stages by spaces."
        problems.add("these widths are not those of the rows", block.above[-1].place, mend)
    if labels or names_the_cells(text, first):
        block.lines[0].heading = block.above.pop().heading
    return labels


def _take_title(block: _Block, problems: Problems) -> str:
    first = block.lines[0]
    if block.above and len(block.above[-1].text) <= LONGEST_TITLE:
        return block.above.pop().text
    if not first.heading and first.is_numbered_title:
        name, number = first.text.split()[:2]
        mend = f"For a title write {name} #{number}. For a row write {name}: {number}."
        problems.add(f"{first.text} could be a title or a row", first.place, mend)
    return first.heading


def _check_channels(block: _Block, names: list[str], title: str, problems: Problems) -> None:
    group, place = quoted(title) if title else "this group", block.lines[-1].place
    if "?" in names or not any(line.row for line in block.lines):
        return  # too little of it could be read to tell
    if "F" not in names and block.repeat:
        cause = (
            f"{name_in(block.repeat.place.text)} is given twice, and the group above has no F row"
        )
        problems.add(cause, block.repeat.place, "Rename one of them, or end that group with F.")
    elif "F" not in names:
        mend = f"The reinforcer is written F; the rows here are {listed(names)}."
        problems.add(f"{group} has no F row", place, mend)
    elif len(names) == 1:
        problems.add(f"{group} has only an F row", place, "Add a row for a cue, as in A 1·1·.")


def _names(groups: list[Group], problems: Problems) -> list[str]:
    """A title up to its dash or colon, or all of it where two would clash."""
    titles = [" ".join(group.title.split()) for group in groups]
    short = [
        re.split(r"\s[-–—]+(?:\s|$)|:", title)[0].strip() or title or f"Group {place}"
        for place, title in enumerate(titles, 1)
    ]
    uses = Counter(map(fold, short))
    names = [s if uses[fold(s)] == 1 else t or s for s, t in zip(short, titles, strict=True)]
    seen: dict[str, int] = {}
    for name, group in zip(names, groups, strict=True):
        if (line := seen.setdefault(fold(name), group.place.line)) != group.place.line:
            cause = f"the group at line {line} is also called {quoted(name)}"
            problems.add(cause, group.place, "Give each group a title of its own.")
    return names


def _paragraphs(prose: list[Line]) -> tuple[str, ...]:
    """Lines that follow one another run on."""
    paragraphs: list[list[str]] = []
    for last, line in zip([None, *prose], prose, strict=False):
        if not last or line.place.line != last.place.line + 1:
            paragraphs.append([])
        paragraphs[-1] += line.text.split()
    return tuple(map(" ".join, paragraphs))
