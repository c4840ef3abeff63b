"""Finds each group among the lines, with its title and the labels of its stages."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from condbench.design.errors import Problems
from condbench.design.settings import NUMBER
from condbench.design.text import fold, listed
from condbench.reader.grammar import Classified, Grammar, Kind
from condbench.reader.lines import LONGEST_TITLE, Line
from condbench.reader.names import FIELD_WORDS
from condbench.reader.rows import MARKS, Row, RowGroup
from condbench.reader.sheets import check_design, stage_labels_in

NUMBERED_TITLE = re.compile(r"[A-Z][a-z]+\.?\s+(?:\d{1,3}|\d[a-z]|\d\d?[-–.]\d\d?)|[A-Z][a-z]*\d")


_WORD = r"[^\s|(),;]+"
_COUNT = r"(?:\s*\((\d+)[^()]*\))?"
_WIDTHS = rf"(?:\s*{_WORD} ?\(\d{{1,3}}(?: \w+)?\)){{2,}}+(?:\s+{_WORD})*\s*"
HEADS_COLUMNS = r"\b(?:time|second|minute|day|session|block|trial|step|column|phase|stage)s?\b"
HEADS_CUES = r"\b(?:cues?|stimul(?:us|i)|channels?)\b"
_VALUE = rf"(?i){NUMBER}|[{re.escape(MARKS)}x✓✗]+|yes|no|on|off|true|false|nan|#?n/?a"


class TrialList(NamedTuple):
    line: Line
    stage_labels: tuple[str, ...]


class Layout:
    """The groups as they are written. Text that is no title and no header is `prose`."""

    def __init__(
        self,
        lines: Sequence[Classified],
        grammar: Grammar,
        reinforcers: Sequence[str],
        problems: Problems,
    ) -> None:
        self.groups: list[RowGroup | TrialList] = []
        self.titles, self.headers = set[Line](), set[Line]()
        self.refused = set[Line]()  # trial lists whose design has the wrong shape
        self._grammar, self._problems, text = grammar, problems, list[Line]()
        body = (each for each in lines if each.kind in (Kind.TEXT, Kind.ROW, Kind.TRIALS))
        for kind, run in groupby(body, lambda each: each.kind):
            if kind == Kind.TEXT:
                text = [each.line for each in run]
            elif kind == Kind.TRIALS:
                self._add_trial_lists([each.line for each in run], text)
            else:
                rows = [(line, row) for line, _, row in run if row]
                for first, group in _split_at_repeats(rows, reinforcers):
                    self._add_rows(first, group, text)
        used = self.titles | self.headers
        self.prose = dict.fromkeys(
            each.line for each in lines if each.kind == Kind.TEXT and each.line not in used
        )

    @cached_property
    def paragraphs(self) -> list[list[Line]]:
        """The prose, in which lines that follow one another run on."""
        paragraphs: list[list[Line]] = []
        for line in self.prose:
            if not paragraphs or line.place.line != paragraphs[-1][-1].place.line + 1:
                paragraphs.append([])
            paragraphs[-1].append(line)
        return paragraphs

    @property
    def description(self) -> tuple[str, ...]:
        texts = (" ".join(line.text for line in lines) for lines in self.paragraphs)
        return tuple(" ".join(text.split()) for text in texts)

    def _add_trial_lists(self, lines: list[Line], above: list[Line]) -> None:
        labels = stage_labels_in(above[-1], lines[0]) if above else ()
        if header := above[-1] if labels else None:
            self.headers.add(header)
        self.refused |= check_design(lines, header, labels, self._problems)
        self.groups += (TrialList(line, labels) for line in lines)
        above.clear()

    def _add_rows(self, first: Line, group: RowGroup, above: list[Line]) -> None:
        top, row = first, group.rows[0]
        labels = _stage_labels_over_rows(above[-1], row, self._problems) if above else ()
        if labels or (above and names_columns(above[-1], row)):
            self.headers.add(top := above.pop())
        if above and len(above[-1].text) <= LONGEST_TITLE:
            self.titles.add(above[-1])
            title = above[-1].text
        else:
            title = self._grammar.heading(top)
        if not title and 0 < len(row.written) < 8 and NUMBERED_TITLE.fullmatch(first.text):
            name, number = row.name, row.written
            mend = f'For a title write "{name} {number}". For a row write {name}: {number}.'
            self._problems.add(f"{first.text} could be a title or a row", top.place, mend)
        self.groups.append(group._replace(title=title, stage_labels=labels))
        above.clear()


def _split_at_repeats(
    rows: list[tuple[Line, Row]], reinforcers: Sequence[str]
) -> Iterator[tuple[Line, RowGroup]]:
    """Each group in a run of rows, with its first line. A name that repeats shows a new one."""
    start, names = 0, dict[str, int]()
    for at, (_, row) in enumerate(rows):
        if fold(row.name) in names:
            after_f = max(names.get(fold(name), at - 1) for name in reinforcers) + 1
            lines = [line for line, _ in rows[after_f : at + 1]]
            stop = after_f + _first_of_next(lines, has_cues=after_f - start > len(reinforcers))
            yield rows[start][0], RowGroup([each for _, each in rows[start:stop]], repeat=row)
            start, names = stop, {name: place for name, place in names.items() if place >= stop}
        names[fold(row.name)] = at
    yield rows[start][0], RowGroup([each for _, each in rows[start:]])


def _first_of_next(lines: list[Line], has_cues: bool) -> int:
    """Which of the rows from an F to a repeat starts a group: that after a break, or the last.

    A rule is a break only if the group `has_cues` above it.
    """
    for breaks in (
        [at for at, line in enumerate(lines) if line.headings],
        [at for at, line in enumerate(lines) if line.after_blank],
        [0] if NUMBERED_TITLE.fullmatch(lines[0].text) else [],
        [at for at, line in enumerate(lines) if line.after_rule and has_cues],
    ):
        if len(breaks) == 1:
            return breaks[0]
    return len(lines) - 1


def is_value(cell: str) -> bool:
    """Whether a cell is what people put in a row, be it a mark or not."""
    return bool(re.fullmatch(_VALUE, cell))


def _stage_labels_over_rows(line: Line, row: Row, problems: Problems) -> tuple[str, ...]:
    """A label for each of the row's stages, or none if the line does not label them."""
    if line.is_quoted:
        return ()
    text = line.place.text.expandtabs()
    for label in (_WORD, rf"{_WORD}(?: {_WORD})*") if len(row.blocks) > 1 else ():
        labels = list(re.finditer(rf"({label}){_COUNT}", text))  # a word each, or words to a gap
        if "|" in text and len(labels) == len(row.blocks) + 1:  # the first is over the names
            return tuple(each[1] for each in labels[1:])
        if len(labels) == len(row.blocks) and (
            _counts_match(labels, row) or _stand_over(labels, row)
        ):
            return tuple(each[1] for each in labels)
    if "(" in text and re.fullmatch(_WIDTHS, text):
        widths = listed([f"{width:,}" for width in row.blocks])
        mend = f"The first row's blocks are {widths} wide. Split stages by spaces."
        problems.add("these widths are not those of the rows", line.place, mend)
    return ()


def names_columns(line: Line, row: Row) -> bool:
    """Whether a line has a cell for each column, and could not be a cue's row of other marks.

    Rising numbers and labels that repeat need a corner such as `time` to show that.
    """
    if not row.from_cells:
        return False
    empty_columns = row.place.text.count(line.split_by, 0, row.place.column - 1)
    corner, *cells = line.cells[empty_columns:] or [""]
    if len(cells) < max(len(row.marks), 2):
        return False
    filled = [cell for cell in cells if cell]
    labels = [cell for cell in filled if not is_value(cell)]
    are_labels = 2 * len(labels) > len(filled)
    if corner and not re.search(HEADS_COLUMNS, corner.lower()):
        is_cue = re.fullmatch(rf".\W?|{FIELD_WORDS}", corner.lower())
        may_repeat = bool(re.fullmatch(HEADS_CUES, fold(corner)))
        return are_labels and not is_cue and (may_repeat or len(set(filled)) == len(filled))
    numbers = [float(cell) for cell in filled if re.fullmatch(r"\d+(?:\.\d+)?", cell)]
    count_up = len(numbers) == len(filled) > 2 and all(a < b for a, b in pairwise(numbers))
    return are_labels or count_up


def _counts_match(labels: list[re.Match[str]], row: Row) -> bool:
    pairs = zip(labels, row.blocks, strict=True)
    matches = [label[2] == str(width) for label, width in pairs if label[2]]
    return bool(matches) and all(matches)


def _stand_over(labels: list[re.Match[str]], row: Row) -> bool:
    """Whether each label stands over its block, or is pushed to the right of it."""
    line, text = labels[0].string, row.place.text.expandtabs()
    name, *blocks = (each.start() for each in re.finditer(r"[^\s|:]+", text))
    lefts = blocks if len(blocks) == len(labels) else [0] * len(labels)
    over = (label.end() > left for label, left in zip(labels, lefts, strict=True))
    return len(line) - len(line.lstrip(" |")) > name + 1 and all(over)
