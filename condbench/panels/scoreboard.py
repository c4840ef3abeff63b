"""Every machine against every table."""

from collections.abc import Mapping

from condbench.design.text import counted
from condbench.panels.figures import tick
from condbench.panels.text import (
    ACCENT,
    BAD,
    BOLD,
    CURSOR,
    DIM,
    GOOD,
    Line,
    Span,
    fit,
    line,
    restyled,
    width_of,
)
from condbench.results.score import Score, Scores

Board = Mapping[str, Mapping[str, Scores]]  # by theme, then by table


class Scoreboard:
    def __init__(self, board: Board, width: int) -> None:
        self.board = board
        self.rows = {name: row for tables in board.values() for name, row in tables.items()}
        self.machines = list(next(iter(self.rows.values())))
        names = max(width_of(line(name)) for name in [*self.rows, "tables that hold"]) + 1
        self.cell = max(2, min((width - names) // len(self.machines), 17), min(width // 16, 5))
        self.names = max(4, min(names, width - self.cell * len(self.machines)))

    def head(self, chosen: str | None = None) -> list[Line]:
        """The machines' names over their columns, on alternate lines if they need it."""
        tiers = 1 if max(map(len, self.machines)) < self.cell else 2
        lines: list[Line] = [[] for _ in range(tiers)]
        for at, machine in enumerate(self.machines):
            name, room = machine, tiers * self.cell
            if len(name) > room and "-" in name:
                name = "–".join(word[0].upper() for word in name.split("-"))
            name = name[: room - (room < 10)]
            start = self.names + at * self.cell + self.cell // 2 - len(name) // 2
            style = ACCENT if machine == chosen else BOLD
            lines[at % tiers] += line(
                " " * max(start - width_of(lines[at % tiers]), 1), (name, style)
            )
        return lines

    def body(self, chosen: tuple[str, str] | None = None) -> list[tuple[str | None, Line]]:
        """Each line, with the table that it is for."""
        lines: list[tuple[str | None, Line]] = []
        for theme, tables in self.board.items():
            lines += [(None, line((theme, DIM)))] * (len(self.board) > 1)
            for name, row in tables.items():
                spans = fit(
                    (f" {name}", ACCENT if chosen and name == chosen[0] else ""), self.names
                )
                for machine, score in row.items():
                    cell = self._centred(_mark(score))
                    spans += restyled(cell, CURSOR) if chosen == (name, machine) else cell
                lines.append((name, spans))
        return lines

    def totals(self) -> Line:
        """How many tables hold; with a grid, how many hold anywhere on it."""
        held = (sum(row[each].held > 0 for row in self.rows.values()) for each in self.machines)
        label = fit(("of " + counted(len(self.rows), "table"), BOLD), self.names)
        return line(label, *(self._centred((str(count), BOLD)) for count in held))

    def _centred(self, span: Span) -> Line:
        left = max(self.cell // 2 - len(span[0]) // 2, 0)
        return fit(line(" " * left, span), self.cell)


def _mark(score: Score) -> Span:
    if score.holds is None:
        return ("!", BAD) if score.diverged else ("·", DIM)
    if score.tried == 1:
        return tick(score.holds)
    percent = round(100 * score.held / score.tried)
    if 0 < score.held < score.tried:
        percent = min(max(percent, 1), 99)
    return f"{percent}{'!' * bool(score.diverged)}", GOOD if score.held else DIM
