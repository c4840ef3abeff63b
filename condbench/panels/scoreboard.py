"""Every machine against every table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from condbench.formats.paths import Section
from condbench.panels.notation import tick
from condbench.panels.terminal import BAD, BOLD, DIM, GOOD
from condbench.panels.text import Line, fit, line, plain, width_of
from condbench.results.score import Score, mean_r

Scores = Mapping[Path, Score]  # under one machine
_HIGH_R = 0.8


class Row(NamedTuple):
    """A table, a section's total, or else a theme's heading."""

    name: str = ""
    path: Path | None = None
    totalled: Sequence[Path] = ()

    def label(self, board: Iterable[Scores]) -> tuple[str, str]:
        if not self.totalled:
            return (f" {self.name}", "") if self.path else (self.name, DIM)
        return f"{'mean r' if self.is_mean_r(board) else 'held'}, of {len(self.totalled):,}", BOLD

    def cell(self, scores: Scores) -> tuple[str, str]:
        """A total counts the tables that hold or, of observed figures alone, is the mean r."""
        if not self.totalled:
            return _mark(scores[self.path]) if self.path else ("", "")
        own = [scores[path] for path in self.totalled]
        r = mean_r(own) if self.is_mean_r([scores]) else None
        return str(sum(score.held > 0 for score in own)) if r is None else _r(r), BOLD

    def is_mean_r(self, board: Iterable[Scores]) -> bool:
        own = [scores[path] for scores in board for path in self.totalled]
        return any(s.r is not None for s in own) and not any(s.claims for s in own)


def rows_of(sections: Sequence[Section]) -> list[Row]:
    rows: list[Row] = []
    for section in sections:
        for theme, tables in section.items():
            rows += [Row(theme)] * bool(theme) + [Row(*each) for each in tables.items()]
        rows.append(Row(totalled=[path for own in section.values() for path in own.values()]))
    return rows


def _mark(score: Score) -> tuple[str, str]:
    if score.r is not None and not score.claims:
        return _r(score.r), GOOD if score.r >= _HIGH_R else DIM if score.r <= 0 else ""
    if score.holds is None:
        return ("!", BAD) if score.diverged else ("·", DIM)
    if score.tried == 1:
        met = score.claims - len(score.failed)
        return (f"{met}/{score.claims}", "") if met and score.failed else tick(score.holds)
    percent = round(100 * score.held / score.tried)
    if 0 < score.held < score.tried:
        percent = min(max(percent, 1), 99)
    return f"{percent}!" if score.diverged else str(percent), GOOD if score.held else DIM


def _r(r: float) -> str:
    """A correlation in three cells, as in .93, −.4 and 1.0."""
    text = f"{r:z.2f}" if -0.005 < r < 0.995 else f"{r:z.1f}"
    return text.replace("0.", ".").replace("-1.0", "-1").replace("-", "−")


def _shortened(mark: str) -> str:
    """A mark in two cells: ~ for some claims, and r in hundredths."""
    if "/" in mark:
        return "~"
    return "<0" if mark.startswith("−") else "99" if mark == "1.0" else mark.removeprefix(".")


def scoreboard(rows: Sequence[Row], board: Mapping[str, Scores], width: int) -> Iterator[Line]:
    """The lines of a board, by machine. Names that do not fit stand in a staircase."""
    machines, tables = [*board], [row.name for row in rows if row.path]
    names = max(width_of(line(name)) + 1 for name in (*tables, f"mean r, of {len(tables):,}"))
    is_flat = names + sum(len(machine) + 2 for machine in machines) <= width
    narrow = 4 if names // 2 + 4 * len(machines) <= width else 3
    cells = [max(len(machine) + 2, 5) if is_flat else narrow for machine in machines]
    names = max(min(names, width - sum(cells)), 8)

    def written(name: tuple[str, str], marks: Sequence[tuple[str, str]]) -> Line:
        centred = (
            ((_shortened(text) if cell < 4 else text).center(cell - 1).rjust(cell), style)
            for (text, style), cell in zip(marks, cells, strict=False)
        )
        return line(fit(name, names), *centred)

    if is_flat:
        yield written(("", ""), [(machine, BOLD) for machine in machines])
    for at in () if is_flat else reversed(range(len(machines))):
        stairs = written(("", ""), [("", "")] * at + [("┐", DIM)] + [("│", DIM)] * len(machines))
        text = plain(stairs)
        left = len(text) - len(text.lstrip())
        yield line(fit((machines[at], BOLD), left - 1, right=True), " ", (text.lstrip(), DIM))
    for row in rows:
        label = row.label(board.values())
        is_heading = not (row.path or row.totalled)
        yield line(label) if is_heading else written(label, [*map(row.cell, board.values())])
        if min(cells, default=4) < 4 and row.is_mean_r(board.values()):
            yield line(("r is in hundredths here.", DIM))
