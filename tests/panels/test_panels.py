"""Each panel as text. After a deliberate change: pytest --snapshot-update, and read the diff."""

import numpy as np
import pytest
from condbench.panels.scene import Scene, Study, View
from condbench.panels.strip import story, strip
from condbench.panels.traces import plots
from hypothesis import given
from hypothesis import strategies as st

import condbench
from condbench.machines import MACHINES
from condbench.panels.figures import figure, precise
from condbench.panels.lattice import lattice
from condbench.panels.plot import Outline, Plot, chart, limits_of
from condbench.panels.text import Size, fit, line, plain, width_of, wrap
from condbench.panels.working import working


def scene(table, column, **view):
    table = condbench.parse(table) if "|" in table else condbench.load(table)
    return Scene(Study(table), View(column=column, **view))


def text(lines):
    return "".join(plain(spans) + "\n" for spans in lines)


PANELS = {
    "strip": lambda s: strip(s.run.columns, s.column, Size(40, 6)),
    "story": lambda s: story(s, Size(54, 5)),
    "lattice": lambda s: lattice(s, s.run.lattice.units, Size(78, 9)),
    "working": lambda s: working(s, 100),
    "plots": lambda s: plots(s, s.run.lattice.units, Size(100, 14)),
}


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize(("table", "column"), [("rescorla", 20), ("kamin", 9), ("pavlov", 17)])
def test_panel(text_snapshot, table, column, panel):
    assert text(PANELS[panel](scene(table, column))) == text_snapshot


def test_the_working_of_every_machine(text_snapshot):
    blocks = (f"{m}\n" + text(working(scene("kamin", 11, machine=m), 100)[:-4]) for m in MACHINES)
    assert "\n".join(blocks) == text_snapshot


def test_the_running_mean(text_snapshot):
    assert text(PANELS["plots"](scene("notebook-partial", 2_000))) == text_snapshot


@pytest.mark.parametrize("column", range(1, 141))
def test_the_strip_keeps_the_cursor_under_its_column(column):
    columns = scene(f"G | {column - 1}A-/A+ | | 3A- | {140 - column}A-", column).run.columns
    _, f, cursor = map(plain, strip(columns, column, Size(30, 3)))
    assert f.index("1") == cursor.index("▲") < 30


def test_a_strip_with_too_many_rows_keeps_those_that_are_active():
    columns = scene("G | " + "/".join(f"(c{n})+" for n in range(50)), 40).run.columns
    rows = text(strip(columns, 40, Size(30, 5)))
    assert "c39" in rows
    assert "+47 rows" in rows


def test_plots_show_nothing_past_the_cursor():
    early, late = (PANELS["plots"](scene(f"G | 9A+ | A{sign}/A+", 9)) for sign in "+-")
    assert text(early) == text(late)


def test_axes_are_the_same_for_every_group_and_column():
    def axes(**view):
        rows = text(PANELS["plots"](scene("One | 9A+\nTwo | A+", **view))).splitlines()[2:]
        return [(row[:6], row[50:56]) for row in rows]

    assert axes(column=1, group="Two") == axes(column=9, group="One")


@given(
    st.lists(st.floats(-1e15, 1e15) | st.sampled_from([np.nan, np.inf, -np.inf])),
    st.integers(0, 30),
)
def test_no_figures_can_break_a_plot(values, height):
    outline = Outline(np.array(values, dtype=float))
    plot = Plot("", [("y", outline)], limits_of([outline], 0.1), len(values), [])
    lines = chart(plot, len(values), Size(30, height))
    assert len(lines) == (height if height > 1 else 0)
    assert all(width_of(spans) <= 30 for spans in lines)


def test_no_line_is_drawn_across_a_rest():
    v = (row[:32] for row in text(PANELS["plots"](scene("G | 9A+ | 30rest | A?", 40))).splitlines())
    assert not any("⠀" < glyph <= "⣿" for row in v for glyph in row[15:29])


def test_the_story_says_when_one_lamp_counts_an_inference():
    one_lamp = scene("machine: counting\none-lamp: on\nG | 3A+ | A-", 4)
    assert "F was inferred, so it counts" in text(PANELS["story"](one_lamp))


def test_a_long_trace_keeps_its_spikes():
    y = np.zeros(1_000_000)
    y[[123_456, 700_001]] = 5, -3
    outline = Outline(y)
    assert (outline.y.min(), outline.y.max()) == (-3, 5)
    assert len(outline.y) < 3_000


def test_figures():
    assert [figure(x) for x in (-0.0, -0.001, np.nan, -np.inf)] == ["0.00", "0.00", "–", "−∞"]
    assert [precise(x) for x in (0, 0.004, -0.0123, 0.5)] == ["0.00", "0.0040", "−0.012", "0.50"]


@given(st.text("ab p̂漢\t\x1b"), st.integers(2, 20))
def test_text_is_measured_in_cells(words, width):
    assert width_of(fit(line(words), width)) == width
    assert all(width_of(spans) <= width for spans in wrap(words, width))
