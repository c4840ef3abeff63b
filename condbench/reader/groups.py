"""Step 3 ends: each block becomes a group, with a name of its own."""

import re
from collections import Counter
from collections.abc import Sequence

from condbench.design import limits
from condbench.design.channels import NAME
from condbench.design.errors import Problems
from condbench.design.settings import General
from condbench.design.table import Group, ResolvedSetting, Source, Table
from condbench.design.text import fold, quoted
from condbench.reader.blocks import Layout
from condbench.reader.cues import Cues
from condbench.reader.lines import Line
from condbench.reader.rows import read_rows
from condbench.reader.trials import read_trials


def read_groups(layout: Layout, file: str, reinforcer: str, problems: Problems) -> Table:
    """A group with mistakes is kept, so that the names in settings and claims can be checked."""
    cues, groups, room = Cues(reinforcer), list[Group](), limits.COLUMNS.most
    for block in layout.blocks:
        block.rows = [row._replace(name=cues.spell(row.name, row.place)) for row in block.rows]
        for word in re.findall(
            rf"\(({NAME})\)", "" if block.rows else "|".join(block.line.cells[1:])
        ):
            cues.spell(word, block.line.place)
    for block in layout.blocks:
        if block.rows:
            group = read_rows(block, reinforcer, problems)
        else:
            group = read_trials(block.line, len(block.labels), cues, room, problems)
        room -= len(group.sequence)
        limits.COLUMNS.check(limits.COLUMNS.most - room, group.place)
        groups.append(group)
    cues.check_words(problems)

    named, entries = {}, []
    for block, group, name in zip(layout.blocks, groups, _names(groups, problems), strict=True):
        named[name] = group._replace(name=name)
        if labels := block.labels[: len(group.ends)]:
            source = Source.FILE if block.rows else Source.HEADER
            entries.append(
                ResolvedSetting(General.stages.name, labels, source, group.place, group=name)
            )
    return Table(
        file, named, _paragraphs(list(layout.prose)), tuple(entries), reinforcer=reinforcer
    )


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


def _paragraphs(prose: Sequence[Line]) -> tuple[str, ...]:
    """Lines that follow one another run on."""
    paragraphs: list[list[str]] = []
    for last, line in zip([None, *prose], prose, strict=False):
        if not last or line.place.line != last.place.line + 1:
            paragraphs.append([])
        paragraphs[-1] += line.text.split()
    return tuple(map(" ".join, paragraphs))
