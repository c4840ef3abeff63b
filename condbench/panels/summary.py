"""Every unit of every group after one column, as `condbench run` prints it."""

from collections.abc import Iterable, Iterator

from condbench.design.text import cell_width, listed
from condbench.engine.frame import Unit
from condbench.panels.glyphs import as_shown
from condbench.panels.notation import lamp, unit_name
from condbench.panels.text import BOLD, DIM, Line, line
from condbench.panels.units import cells_of, headings
from condbench.results.standing import Standing


def summary(standings: Iterable[Standing]) -> Iterator[Line]:
    for at, (history, column, figures, w) in enumerate(standings):
        columns, threshold = history.columns, history.settings.value(history.machine.threshold)
        context = listed(columns.channels.members(columns.context)) or "none"
        where = f"context {context} · after column {column:,} of {len(columns):,}"
        yield from [[]] if at else []
        yield line((history.name, BOLD), f" · {history.machine.name} · {where}")
        if columns.order_count > 1:
            yield line((f"w, p̂ and credit are means of {columns.order_count:,} orders.", DIM))
        units = [*map(Unit._make, zip(*(each.tolist() for each in figures.values()), strict=True))]
        *titles, lamp_title = headings(history.table.reinforcer).items()
        keys = [key for key, _ in titles if key != "w" or history.machine.keeps_w]
        cells = [dict(titles), *map(cells_of, units, w.tolist(), [threshold] * len(units))]
        names = ["unit", *(unit_name(columns.channels, unit) for unit in history.lattice.units)]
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
