"""Every unit of every group after one column, as `condbench run` prints it."""

from collections.abc import Iterable, Iterator

from condbench.design.text import listed
from condbench.engine.run import Run
from condbench.panels.figures import figure, fraction, lamp, tally, unit_name
from condbench.panels.text import BOLD, DIM, Line, fit, line, width_of

_HEAD = ("unit", "count", "rarity", "p(F/·)", "", "w", "p̂", "credit", "lamp")


def summary(runs: Iterable[Run], column: int | None) -> Iterator[Line]:
    for place, run in enumerate(runs):
        length = len(run.columns)
        frame = run.at(length if column is None else min(column, length))
        first = f", in the first of {run.orders:,} orders" * (run.orders > 1)
        context = listed(run.columns.channels.members(run.columns.context)) or "none"
        where = f" · {run.machine.name} · context {context}"
        where += f" · after column {frame.column:,} of {length:,}{first}"
        yield from [[]] * bool(place)
        yield line((run.name, BOLD), where)
        has_w = run.machine.keeps_w
        rows = [[line((title, DIM)) if has_w or title != "w" else [] for title in _HEAD]]
        for members, unit in zip(run.lattice.units, frame.read(run.lattice.units), strict=True):
            learner = run.learners.index.get(members)
            cells = (
                unit_name(run.columns.channels, members),
                tally(unit.count),
                figure(unit.rarity),
                fraction(unit.count_f, unit.count),
                figure(unit.p),
                "" if learner is None or not has_w else figure(frame.w[learner]),
                figure(unit.p_hat),
                figure(unit.credit),
                lamp(unit.lamp),
            )
            rows.append([line(cell) for cell in cells])
        widths = [max(map(width_of, cells)) for cells in zip(*rows, strict=True)]
        for row in rows:
            yield line(*(line("  ", fit(cell, widths[at], at > 0)) for at, cell in enumerate(row)))
