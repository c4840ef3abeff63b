"""The plots as a figure for a slide or a paper: real lines on white, by matplotlib."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from io import BytesIO
from itertools import cycle, pairwise
from textwrap import fill
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from condbench.design.errors import InputError
from condbench.design.settings import Array
from condbench.design.table import Table
from condbench.design.text import listed
from condbench.machines.machine import ROUNDING
from condbench.panels.notation import format_number
from condbench.scenes import plots
from condbench.scenes.handouts import Slide, common_title, slide_of
from condbench.scenes.scene import Plot, Series
from condbench.scenes.view import View

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = (".svg", ".pdf", ".png")

_INSTALL = "In a clone of condbench: pip install '.[figures]'. Or else: pip install matplotlib"
MOST_GROUPS, _ACROSS = 24, 4
_PANEL_INCHES, _LEAST_INCHES, _LEGEND_INCHES = (3.3, 2.4), (6, 3.6), 1.6
_BARS_A_PANEL = 3
_MOST_DOTS = 24  # on a line
_MOST_MARKS = 400  # columns along which each reinforcer can be marked
# Okabe and Ito's colours, which most colour-blind readers can tell apart.
COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")
_FAINT = "#aaaaaa"
_DASHES = ("-", "--", "-.", ":")
_STYLE = {
    "text.parse_math": False,  # a $ in a name is a dollar
    "svg.fonttype": "none",
    "svg.hashsalt": "condbench",
    "pdf.fonttype": 42,
    "font.size": 10,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_UNDATED = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def figure_file(
    table: Table, view: View, groups: Sequence[str], names: Sequence[str], suffix: str
) -> Iterator[bytes]:
    """The bytes of a figure of a view. Nothing is drawn until they are asked for."""
    if len(groups) > MOST_GROUPS:
        raise InputError(
            f"a figure holds up to {MOST_GROUPS} groups", mend="Choose one with --group."
        )
    return saved(partial(slide, table, view, groups, names), suffix)


def saved(draw: Callable[[], "Figure"], suffix: str) -> Iterator[bytes]:
    """The bytes of a figure in our style, in the format that a file's suffix names."""
    if suffix.lower() not in FORMATS:
        raise InputError(f"a figure's file ends in {listed(FORMATS, word='or')}")
    try:
        import matplotlib.style
    except ImportError:
        raise InputError(
            "figures need matplotlib, which is an optional extra", mend=_INSTALL
        ) from None

    def drawn() -> Iterator[bytes]:
        # The caller's own style is set aside, and a glyph that the font lacks is no error.
        with (
            matplotlib.style.context(["default", _STYLE]),
            warnings.catch_warnings(action="ignore"),
        ):
            figure, data = draw(), BytesIO()
            figure.savefig(
                data, format=suffix[1:].lower(), dpi=200, metadata=_UNDATED.get(suffix.lower())
            )
        yield data.getvalue()

    return drawn()


class _Pen(NamedTuple):
    colour: str
    dashes: str
    width: float
    layer: int  # a higher one is drawn over a lower


def slide(table: Table, view: View, groups: Sequence[str], names: Sequence[str]) -> "Figure":
    """The figure of a view: its plots in some groups, their tests, or a comparison."""
    content = slide_of(table, view, groups, names)
    return _bars(content) if content.tests else _charts(content)


def _blank(content: Slide, across: float, down: int) -> "Figure":
    """A figure with room for some panels, under the table's question."""
    from matplotlib.figure import Figure

    width = max(_PANEL_INCHES[0] * across, _LEAST_INCHES[0]) + _LEGEND_INCHES
    figure = Figure(
        (width, max(_PANEL_INCHES[1] * down, _LEAST_INCHES[1]) + 1), layout="constrained"
    )
    figure.suptitle(content.heading, fontweight="bold", wrap=True)
    figure.supxlabel(content.caption, x=0.99, ha="right", color="dimgrey", fontsize="small")
    return figure


def _charts(content: Slide) -> "Figure":
    """A row for each plot and a panel for each group, with a row's legend at its right."""
    rows, across = content.rows, min(len(content.titles), _ACROSS)
    down = -(-len(content.titles) // across) * len(rows)
    figure = _blank(content, across, down)
    pens = _pens([series for row in rows for plot in row for series in plot.series], content)
    for level, row in enumerate(rows):
        panels, key = list["Axes"](), dict[str, "Artist"]()
        for at, (plot, group) in enumerate(zip(row, content.titles, strict=True)):
            place = (at // across * len(rows) + level) * across + at % across + 1
            first = next(iter(panels), None)
            axes = figure.add_subplot(down, across, place, sharex=first, sharey=first)
            panels.append(axes)
            key |= _lines(axes, plot, pens, content.column)
            _axes(axes, plot, with_stages=level == 0, is_last=at % across == across - 1)
            axes.set_title(group if level == 0 else "", pad=18)
            mean = f"\nmean of {plot.orders:,} orders" if plot.orders > 1 else ""
            axes.set_ylabel(
                common_title(each.title for each in row) + mean if at % across == 0 else ""
            )
            is_timed = plot.name in plots.IN_A_TRIAL
            axes.set_xlabel(plot.x_label if row is rows[-1] and not is_timed else "")
        beside_scale = 5 if row[across - 1].observed else 0.5
        panels[across - 1].legend(
            key.values(), key, loc="upper left", bbox_to_anchor=(1, 1), borderaxespad=beside_scale
        )
    return figure


def _bars(content: Slide) -> "Figure":
    """A bar for each kind of probe in each group, all on one axis, with a gap between groups."""
    tests = content.tests
    groups = [*dict.fromkeys(test.group for test in tests)]
    x = np.array([at + groups.index(test.group) / 2 for at, test in enumerate(tests)])
    figure = _blank(content, min(len(tests) / _BARS_A_PANEL, 2 * _ACROSS), 1)
    axes = figure.add_subplot()
    colours = dict(zip(dict.fromkeys(test.name for test in tests), cycle(COLOURS), strict=False))
    has_stages = len({test.stage for test in tests}) > 1
    has_spread = any(test.spread > ROUNDING for test in tests)
    names = [f"{fill(t.label or t.name, 12)}\n{t.stage if has_stages else ''}" for t in tests]
    bars = axes.bar(
        x,
        [test.v for test in tests],
        0.7,
        yerr=[test.spread for test in tests] if has_spread else None,
        color=[colours[test.name] for test in tests],
        tick_label=[name.strip() for name in names],
    )
    axes.bar_label(bars, [format_number(test.v) for test in tests], padding=2)
    axes.axhline(0, color="black", linewidth=0.8)
    axes.set_ylabel(content.titles[0] + "\nmean of the orders ± sd" * has_spread)
    axes.set_xlim(x[0] - 1, x[-1] + 1)
    axes.margins(y=0.1)
    above = axes.secondary_xaxis("top")
    middles = [x[[test.group == group for test in tests]].mean() for group in groups]
    above.set_xticks(middles, [fill(group, 14) for group in groups], fontweight="bold")
    above.tick_params(length=0)
    above.spines["top"].set_visible(False)
    return figure


def _pens(every: list[Series], content: Slide) -> dict[Series, _Pen]:
    """A colour for each set of cues in all plots, and dashes for each context that it comes in.

    The selected cues stand out, and the context alone is faint.
    """

    def colour_key(series: Series) -> object:
        return frozenset(series.unit) - set(content.context) if series.unit else series.name

    selected = frozenset(content.selected) - set(content.context)
    strong = sorted((s for s in every if not s.is_faint), key=lambda s: colour_key(s) != selected)
    colours = dict(zip(dict.fromkeys(map(colour_key, strong)), cycle(COLOURS), strict=False))
    contexts, pens = [*dict.fromkeys(content.context)], {}
    for series in every:
        key = colour_key(series)
        place = next((at for at, name in enumerate(contexts) if name in series.unit), 0)
        if not (series.unit or series.is_faint):  # as groups are, whose lines often coincide
            place = [*colours].index(key)
        dashes = _DASHES[place % len(_DASHES)]
        if series.is_faint:
            pens[series] = _Pen(_FAINT, dashes, 1.2, 2)
        else:
            pens[series] = _Pen(colours[key], dashes, *((3, 4) if key == selected else (1.6, 3)))
    return pens


def _lines(axes: "Axes", plot: Plot, pens: dict[Series, _Pen], column: int) -> dict[str, "Artist"]:
    """Draws a plot up to a column, and returns the legend's entries."""
    key: dict[str, Artist] = {}
    for series in plot.series:
        pen, (x, y, spread) = pens[series], _points(series, column)
        if not series.name:
            (key["observed"],) = axes.plot(x, y, "s", color=pen.colour, fillstyle="none", zorder=5)
            continue
        # Rings show round a line that lies over theirs.
        is_twin = any(s is not series and np.array_equal(s.y, series.y) for s in plot.series)
        is_ringed = is_twin and pen.layer < 4
        has_dots = series.is_points or is_ringed or np.isfinite(y).sum() <= _MOST_DOTS
        (drawn,) = axes.plot(
            x,
            y,
            color=pen.colour,
            linestyle="none" if series.is_points else pen.dashes,
            linewidth=pen.width,
            zorder=pen.layer,
            marker="o" if has_dots else "",
            markersize=8 if is_ringed else 4 if series.is_points else pen.width + 2,
            markerfacecolor="none" if is_ringed else pen.colour,
            markevery=len(x) // _MOST_DOTS + 1 if is_ringed else None,
        )
        name = series.label or series.name
        key[name if series.spread is None else f"{name} ± sd"] = drawn
        if series.spread is not None:
            axes.fill_between(x, y - spread, y + spread, color=pen.colour, alpha=0.18, linewidth=0)
    if plot.level is not None:
        key["threshold"] = axes.axhline(plot.level, color="grey", linestyle=":", linewidth=1)
    if plot.marks is not None and plot.length <= _MOST_MARKS and not plot.labels:
        x = np.flatnonzero(plot.came[:column]) + 1
        along = axes.get_xaxis_transform()
        (key[plot.marks_label],) = axes.plot(x, np.full(len(x), 0.02), "k|", transform=along)
    return key


def _axes(axes: "Axes", plot: Plot, with_stages: bool, is_last: bool) -> None:
    """The stages, the ticks, and limits that hold the whole run wherever its lines stop."""
    from matplotlib.ticker import MaxNLocator

    for (start, _), (end, name) in pairwise([(0, ""), *plot.stages]):
        if start:
            axes.axvline(start + 0.5, color="lightgrey", linewidth=0.8, zorder=0)
        if with_stages and end > start:
            middle, along = (start + end + 1) / 2, axes.get_xaxis_transform()
            axes.text(middle, 1.02, name, transform=along, ha="center", color="dimgrey", size=8)
    axes.update_datalim([(1, plot.limits[0]), (plot.length, plot.limits[1])])
    axes.margins(y=0.1)
    axes.autoscale_view()
    if (line := plot.observed) and is_last:
        there_and_back: tuple[Any, Any] = lambda v: line.intercept + line.slope * v, line.as_v
        scale = axes.secondary_yaxis("right", there_and_back)
        scale.set_ylabel(plot.observed_label)
    if plot.labels:
        axes.set_xticks([column for column, _ in plot.labels], [text for _, text in plot.labels])
    else:
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def _points(series: Series, column: int) -> list[Array]:
    """x, y and the spread up to a column, with NaN between the pieces."""
    spread = np.zeros(len(series.x)) if series.spread is None else series.spread
    pieces = [at if series.is_whole else at[series.x[at] <= column] for at in series.pieces]
    return [
        np.concatenate([[], *(np.r_[each[piece], np.nan] for piece in pieces)])
        for each in (series.x, series.y, spread)
    ]
