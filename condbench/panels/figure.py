"""The plots as a figure for a slide or a paper: real lines on white, by matplotlib."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from condbench.design.errors import InputError
from condbench.design.settings import Array
from condbench.design.table import Outcome, Table
from condbench.design.text import listed, quoted
from condbench.engine import progress
from condbench.engine.traces import Traces
from condbench.scenes import plots
from condbench.scenes.builder import SceneBuilder
from condbench.scenes.plots import Plot, Series
from condbench.scenes.view import Capacity, View

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = (".svg", ".pdf", ".png")

_INSTALL = "In a clone of condbench: pip install '.[figures]'. Or else: pip install matplotlib"
_MOST_GROUPS, _ACROSS, _PANEL_INCHES = 24, 4, (3.6, 2.5)
_MOST_MARKS = 400  # columns along which each reinforcer can be marked
# Okabe and Ito's colours, which most colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_DASHES = ("-", "--", "-.", ":")
_STYLE = {
    "text.parse_math": False,  # a $ in a name is a dollar
    "svg.fonttype": "none",
    "svg.hashsalt": "condbench",
    "pdf.fonttype": 42,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def figure_file(
    table: Table, view: View, groups: Sequence[str], names: Sequence[str], suffix: str
) -> Iterator[bytes]:
    """A row for each plot and a panel for each group. Nothing is drawn until it is asked for."""
    if suffix.lower() not in FORMATS:
        raise InputError(f"a figure's file ends in {listed(FORMATS, word='or')}")
    if len(groups) > _MOST_GROUPS:
        raise InputError(
            f"a figure holds up to {_MOST_GROUPS} groups", mend="Choose one with --group."
        )
    try:
        import matplotlib.style
    except ImportError:
        raise InputError(
            "figures need matplotlib, which is an optional extra", mend=_INSTALL
        ) from None

    def drawn() -> Iterator[bytes]:
        rows = _plots(SceneBuilder(table), view, groups, names)
        # The caller's own style is set aside, and a glyph that the font lacks is no error.
        with (
            matplotlib.style.context(["default", _STYLE]),
            warnings.catch_warnings(action="ignore"),
        ):
            yield _drawn(
                rows, groups, f"{table.name} under {view.machine or table.machine}", suffix
            )

    return drawn()


def _plots(
    builder: SceneBuilder, view: View, groups: Sequence[str], names: Sequence[str]
) -> list[list[Plot]]:
    runs: list[Traces] = []
    for group in groups:
        if isinstance(
            found := builder.traces(group, builder.select(view).machine.name), InputError
        ):
            raise found
        runs.append(found)
    known = plots.plot_names(runs[0].machine, runs[0].columns)
    known = [n for n in known if all(n in plots.plot_names(h.machine, h.columns) for h in runs)]
    for name in set(names) - set(known):
        raise InputError(f"no plot {quoted(name)}; this run has {listed(known)}")
    selections = (builder.select(replace(view, group=group)) for group in groups)
    units = {
        h: builder.selectable_units(each, Capacity(0, 0, 0))[0]
        for h, each in zip(runs, selections, strict=True)
    }
    return [
        [
            plots.plot_of(h, name, plots.followed_units(h, name, units[h]), spread=True)
            for h in progress.track(runs)
        ]
        for name in progress.track(names or known[:2])
    ]


def _drawn(rows: list[list[Plot]], groups: Sequence[str], title: str, suffix: str) -> bytes:
    from matplotlib.figure import Figure

    across = min(len(groups), _ACROSS)
    down = -(-len(groups) // across) * len(rows)
    figure = Figure(
        figsize=(max(_PANEL_INCHES[0] * across, 5), _PANEL_INCHES[1] * down + 0.4),
        layout="constrained",
    )
    figure.suptitle(title)
    names = dict.fromkeys(series.name for row in rows for plot in row for series in plot.series)
    pens = dict(zip(names, zip(cycle(_COLOURS), cycle(_DASHES)), strict=False))
    for level, row in enumerate(rows):
        leftmost: Axes | None = None
        for at, (plot, group) in enumerate(zip(row, groups, strict=True)):
            place = (at // across * len(rows) + level) * across + at % across + 1
            axes = figure.add_subplot(down, across, place, sharex=leftmost, sharey=leftmost)
            leftmost = leftmost or axes
            _panel(axes, plot, pens, with_stages=level == 0)
            axes.set_title(group if level == 0 else "", fontweight="bold", pad=16)
            axes.set(
                ylabel=plot.title if at % across == 0 else "",
                xlabel="column" if row is rows[-1] else "",
            )
    undated = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}.get(suffix.lower())
    figure.savefig(data := BytesIO(), format=suffix[1:].lower(), dpi=200, metadata=undated)
    return data.getvalue()


def _panel(axes: "Axes", plot: Plot, pens: dict[str, tuple[str, str]], with_stages: bool) -> None:
    from matplotlib.ticker import MaxNLocator

    handles = []
    # Each line is thinner than the last, so that one that lies under another still shows.
    for series, width in zip(plot.series, np.linspace(2.4, 1, len(plot.series)), strict=True):
        colour, dashes = pens[series.name]
        x, y, spread = _points(series)
        marker = "o" if series.is_points or plot.length <= 40 else ""
        style = "none" if series.is_points else dashes
        handles += axes.plot(
            x,
            y,
            color=colour,
            linestyle=style,
            marker=marker,
            markersize=2 * width,
            linewidth=width,
        )
        if series.spread is not None:
            axes.fill_between(x, y - spread, y + spread, color=colour, alpha=0.18, linewidth=0)
    labels = [each.name if each.spread is None else f"{each.name} ± sd" for each in plot.series]
    if plot.level is not None:
        handles.append(axes.axhline(plot.level, color="grey", linestyle=":", linewidth=1))
        labels.append("threshold")
    along = axes.get_xaxis_transform()
    if plot.marks is not None and plot.length <= _MOST_MARKS:
        x = np.flatnonzero(plot.marks == Outcome.F) + 1
        handles += axes.plot(
            x, np.full(len(x), 0.015), "|", color="black", markersize=5, transform=along
        )
        labels.append(plot.marks_name)
    for (start, _), (end, name) in zip([(0, ""), *plot.stages], plot.stages, strict=False):
        if start:
            axes.axvline(start + 0.5, color="lightgrey", linewidth=0.8, zorder=0)
        if with_stages and end > start:
            axes.text(
                (start + end + 1) / 2,
                1.02,
                name,
                transform=along,
                ha="center",
                color="dimgrey",
                fontsize=7,
            )
    axes.update_datalim([(1, limit) for limit in plot.limits])
    axes.margins(y=0.12)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.legend(handles, labels, fontsize=7, framealpha=0.7, edgecolor="none")


def _points(series: Series) -> list[Array]:
    """x, y and the spread, with NaN between the pieces."""
    spread = np.zeros(len(series.x)) if series.spread is None else series.spread
    return [
        np.concatenate([[], *(np.append(each[piece], np.nan) for piece in series.pieces)])
        for each in (series.x, series.y, spread)
    ]
