"""Gathers lines into groups, each with its title, and the rest of the text into a description."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from condbench.design import limits
from condbench.design.channels import spelled
from condbench.design.errors import InputError, Problems
from condbench.design.table import Entry, Group, Source
from condbench.design.text import fold, listed, quoted
from condbench.reader.lines import Kind, Line
from condbench.reader.marks import not_a_row
from condbench.reader.rows import check_rows, group_of, squared, stage_labels
from condbench.reader.trials import read_trials

LONGEST_TITLE = 80


@dataclass
class _Run:
    """The lines of one group, with the text that came before them."""

    above: list[Line] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    twice: Line | None = None  # the repeated name that ended it


class Layout:
    """The groups of a file, the stage names that their headers give, and its description."""

    def __init__(self, lines: list[Line], problems: Problems) -> None:
        self._problems, self._room = problems, limits.COLUMNS.most
        self._spellings: dict[str, str] = {}
        self._prose: list[Line] = []
        self.whole = True  # no group was lost to a mistake
        found: list[tuple[Group, tuple[str, ...]]] = []
        for run in _runs(lines):
            count, before = len(found), len(problems.found)
            with problems.caught():
                found += self._read(run)
            self.whole &= len(found) > count or len(problems.found) == before
        names = _names([group for group, _ in found], problems)
        self.groups = {
            name: group._replace(name=name) for name, (group, _) in zip(names, found, strict=True)
        }
        self.headers = tuple(
            Entry("stages", labels, Source.FILE, group.place, group=name)
            for name, (group, labels) in zip(names, found, strict=True)
            if labels
        )

    @property
    def description(self) -> tuple[str, ...]:
        """Paragraphs: lines that follow one another run on."""
        paragraphs: list[list[str]] = []
        last = -1
        for line in self._prose:
            if line.place.line != last + 1 or not paragraphs:
                paragraphs.append([])
            paragraphs[-1].append(line.text)
            last = line.place.line
        return tuple(" ".join(" ".join(lines).split()) for lines in paragraphs)

    def _spell(self, name: str) -> str:
        return self._spellings.setdefault(fold(spelled(name)), spelled(name))

    def _read(self, run: _Run) -> Iterator[tuple[Group, tuple[str, ...]]]:
        texts, labels = run.above, tuple[str, ...]()
        try:
            if run.lines and run.lines[0].kind == Kind.TRIALS:
                group = read_trials(run.lines[0].place, self._spell, self._room)
            elif run.lines:
                group, labels = self._read_rows(run, texts)
            else:
                return
        finally:
            self._prose += texts
        self._room -= len(group.sequence)
        limits.CHANNELS.check(len(self._spellings) - ("f" in self._spellings), group.place)
        yield group, labels

    def _read_rows(self, run: _Run, texts: list[Line]) -> tuple[Group, tuple[str, ...]]:
        """Takes the header and the title out of `texts`."""
        problems, first = Problems(), run.lines[0]
        broken = [line for line in run.lines if line.kind == Kind.BROKEN_ROW]
        problems.found += (problem for b in broken for problem in not_a_row(b.place).problems)
        rows = [line.row for line in run.lines if line.row and line.kind == Kind.ROW]
        if not rows:
            problems.raise_any()
        rows = squared([row._replace(name=self._spell(row.name)) for row in rows])
        title = first.heading
        if labels := stage_labels(texts[-1].place.text, rows[0]) if texts else ():
            title = texts.pop().heading
        if texts and len(texts[-1].text) <= LONGEST_TITLE:
            title = texts.pop().text
        if not title and first.doubtful and first.could_be_title:
            name, number = first.text.split()[:2]
            mend = f"For a title write {name} #{number}. For a row write {name}: {number}."
            problems.add(f"{first.text} could be a title or a row", first.place, mend)
        check_rows(rows, labels, problems)
        if not broken:
            with problems.caught():
                _check_channels(run, [row.name for row in rows], title)
        if len(rows) < 2 or not any(row.is_f for row in rows):
            problems.raise_any()
        # The group is kept, so that the settings and claims can still be checked against it.
        self._problems.found += problems.found
        self.whole &= not broken
        width = len(rows[0].marks)
        rows = [row._replace(marks=row.marks[:width].ljust(width)) for row in rows]
        return group_of(rows, title, self._room), labels


def _runs(lines: list[Line]) -> Iterator[_Run]:
    run, names = _Run(), set[str]()
    for line in lines:
        if line.kind in (Kind.TEXT, Kind.TRIALS):
            if run.lines:
                yield run
                run, names = _Run(), set()
            if line.kind == Kind.TEXT:
                run.above.append(line)
            else:
                yield _Run(run.above, [line])
                run = _Run()
        elif line.kind in (Kind.ROW, Kind.BROKEN_ROW):
            if _name(line) in names:
                at = _next_group_starts(run.lines, line)
                yield _Run(run.above, run.lines[:at], twice=line)
                run = _Run([], run.lines[at:])
                names = set(map(_name, run.lines))
            run.lines.append(line)
            names.add(_name(line))
    yield run


def _name(line: Line) -> str:
    return fold(line.row.name if line.row else line.text.split()[0].rstrip(":"))


def _next_group_starts(lines: list[Line], repeat: Line) -> int:
    """Where to split rows that run into a repeated name."""
    after_f = next((at + 1 for at, line in enumerate(lines) if _name(line) == "f"), len(lines))
    later = list(enumerate([*lines, repeat]))[after_f:]
    for breaks in (
        [at for at, line in later if line.heading],
        [at for at, line in later if line.blanks],
        [at for at, line in later[:1] if at > 1 and line.doubtful and line.could_be_title],
    ):
        if len(breaks) == 1:
            return breaks[0]
    return len(lines)


def _check_channels(run: _Run, names: list[str], title: str) -> None:
    group = quoted(title) if title else "this group"
    place = run.lines[-1].place
    if "F" not in names and run.twice:
        twice = spelled(run.twice.text.split()[0].rstrip(":"))
        cause = f"{twice} is given twice, and the group above has no F row"
        raise InputError(cause, run.twice.place, "Rename one of them, or end that group with F.")
    if "F" not in names:
        mend = f"The reinforcer is written F; the rows here are {listed(names)}."
        raise InputError(f"{group} has no F row", place, mend)
    if len(names) == 1:
        raise InputError(f"{group} has only an F row", place, "Add a row for a cue, as in A 1·1·.")


def short_name(title: str) -> str:
    return re.split(r"\s[-–—]+\s|:", title)[0].strip() or title


def _names(groups: list[Group], problems: Problems) -> list[str]:
    titles = [" ".join(group.title.split()) for group in groups]
    short = [short_name(title) or f"Group {place}" for place, title in enumerate(titles, 1)]
    uses = Counter(map(fold, short))
    names = [s if uses[fold(s)] == 1 else t or s for s, t in zip(short, titles, strict=True)]
    seen: dict[str, int] = {}
    for name, group in zip(names, groups, strict=True):
        if (line := seen.setdefault(fold(name), group.place.line)) != group.place.line:
            cause = f"the group at line {line} is also called {quoted(name)}"
            problems.add(cause, group.place, "Give each group a title of its own.")
    return names
