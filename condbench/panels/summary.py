"""Every unit of every group after one column, as `condbench run` prints it."""

from collections.abc import Iterable, Iterator

from condbench.design.text import cell_width, listed
from condbench.engine.frame import Unit
from condbench.engine.traces import Traces
from condbench.panels.notation import lamp, unit_name
from condbench.panels.terminal import BOLD, DIM, as_shown
from condbench.panels.text import Line, line
from condbench.panels.units import cells_of, headings


def summary(runs: Iterable[Traces], last: int | None) -> Iterator[Line]:
    """Each run's units after the column `last`, or at its end."""
    for at, traces in enumerate(runs):
        column = len(traces.columns) if last is None else min(last, len(traces.columns))
        figures = traces.unit_figures(column)
        w = figures.pop("w")
        columns, threshold = traces.columns, traces.settings.value(traces.machine.threshold)
        context = listed(columns.channels.members(columns.context)) or "none"
        where = f"context {context} · after column {column:,} of {len(columns):,}"
        yield from [[]] if at else []
        yield line((traces.name, BOLD), f" · {traces.machine.name} · {where}")
        if columns.order_count > 1:
            yield line((f"w, p̂ and credit are means of {columns.order_count:,} orders.", DIM))
        units = [*map(Unit._make, zip(*(each.tolist() for each in figures.values()), strict=True))]
        *titles, lamp_title = headings(traces.table.reinforcer_of(traces.name)).items()
        keys = [key for key, _ in titles if key != "w" or traces.machine.keeps_w]
        cells = [dict(titles), *map(cells_of, units, w.tolist(), [threshold] * len(units))]
        names = ["unit", *(unit_name(columns.channels, unit) for unit in traces.lattice.units)]
        head, *rows = aligned(names, [[row[key] for row in cells] for key in keys])
        yield line((f"{head}  {lamp_title[1]}", DIM))
        yield from (line(f"{row}    ", lamp(u.lamp)) for row, u in zip(rows, units, strict=True))


def aligned(names: list[str], figures: list[list[str]]) -> list[str]:
    """Rich's table would take a minute over the widest lattice."""
    columns: list[list[str]] = []
    for cells in (names, *figures):
        cells = [*map(as_shown, cells)]
        widths = [*map(cell_width, cells)]
        widest, pad = max(widths), str.ljust if not columns else str.rjust
        columns.append([pad(c, widest + len(c) - w) for c, w in zip(cells, widths, strict=True)])
    return ["  " + "  ".join(row) for row in zip(*columns, strict=True)]
