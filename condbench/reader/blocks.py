"""Step 3: the lines fall into blocks, one for each group, with their titles and headers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from condbench.design.errors import Problems
from condbench.design.text import fold
from condbench.reader import headers
from condbench.reader.grammar import Classified, Grammar, Kind
from condbench.reader.lines import LONGEST_TITLE, Line
from condbench.reader.marks import Row

NUMBERED_TITLE = re.compile(r"[A-Z][a-z]+\.?\s+(?:\d{1,3}|\d[a-z]|\d\d?[-–.]\d\d?)|[A-Z][a-z]*\d")


@dataclass
class Block:
    line: Line  # a trial list, or the first row
    rows: list[Row] = field(default_factory=list)
    title: str = ""
    labels: tuple[str, ...] = ()  # the stages' names, from a header
    repeat: Row | None = None  # the row whose repeated name ended it


class Layout:
    """Text that is no title and no header is the description."""

    def __init__(
        self, lines: Sequence[Classified], grammar: Grammar, reinforcer: str, problems: Problems
    ) -> None:
        self.blocks: list[Block] = []
        self.titles, self.headers = set[Line](), set[Line]()
        self._grammar, self._problems, text = grammar, problems, list[Line]()
        body = (each for each in lines if each.kind in (Kind.TEXT, Kind.ROW, Kind.TRIALS))
        for kind, run in groupby(body, lambda each: each.kind):
            if kind == Kind.TEXT:
                text = [each.line for each in run]
            elif kind == Kind.TRIALS:
                self._add_trial_lists([each.line for each in run], text)
            else:
                rows = [(line, row) for line, _, row in run if row]
                for block in _split_at_repeats(rows, reinforcer):
                    self._add_rows(block, text)
        used = self.titles | self.headers
        self.prose = dict.fromkeys(
            e.line for e in lines if e.kind == Kind.TEXT and e.line not in used
        )

    def _add_trial_lists(self, lines: list[Line], above: list[Line]) -> None:
        if labels := headers.over_trials(above[-1], lines[0]) if above else ():
            self.headers.add(above.pop())
        self.blocks += (Block(line, labels=labels) for line in lines)
        above.clear()

    def _add_rows(self, block: Block, above: list[Line]) -> None:
        top = block.line
        if above and (labels := headers.over_rows(above[-1], block.rows[0], self._problems)):
            self.headers.add(top := above.pop())
            block.labels = labels if all(labels) else ()
        if above and len(above[-1].text) <= LONGEST_TITLE:
            self.titles.add(above[-1])
            block.title = above[-1].text
        else:
            block.title = self._grammar.heading(top)
        if (
            not block.title
            and 0 < len(block.rows[0].written) < 8
            and NUMBERED_TITLE.fullmatch(block.line.text)
        ):
            name, number = block.rows[0].name, block.rows[0].written
            mend = f'For a title write "{name} {number}". For a row write {name}: {number}.'
            self._problems.add(f"{block.line.text} could be a title or a row", top.place, mend)
        self.blocks.append(block)
        above.clear()


def _split_at_repeats(rows: list[tuple[Line, Row]], reinforcer: str) -> Iterator[Block]:
    """Where no title stands between two groups, a name that repeats shows the second."""
    start, names = 0, dict[str, int]()
    for at, (_, row) in enumerate(rows):
        if fold(row.name) in names:
            after_f = names.get(fold(reinforcer), at - 1) + 1
            stop = after_f + _first_of_next([line for line, _ in rows[after_f : at + 1]])
            yield Block(rows[start][0], [each for _, each in rows[start:stop]], repeat=row)
            start, names = stop, {name: place for name, place in names.items() if place >= stop}
        names[fold(row.name)] = at
    yield Block(rows[start][0], [each for _, each in rows[start:]])


def _first_of_next(lines: list[Line]) -> int:
    """Of the rows from one group's F to the repeat: at the one break among them, if any."""
    for breaks in (
        [at for at, line in enumerate(lines) if line.headings],
        [at for at, line in enumerate(lines) if line.after_blank],
        [0] if NUMBERED_TITLE.fullmatch(lines[0].text) else [],
    ):
        if len(breaks) == 1:
            return breaks[0]
    return len(lines) - 1
