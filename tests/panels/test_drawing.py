"""What must hold of any table, plot or line of text, at any size."""

import contextvars
import random
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import condbench
from condbench.panels.bench import bench, capacity_of
from condbench.panels.boxes import Size
from condbench.panels.chart import chart
from condbench.panels.notation import against, format_number, precise, with_rounding_shown
from condbench.panels.terminal import ascii_only
from condbench.panels.text import fit, line, plain, width_of, wrap
from condbench.scenes.builder import SceneBuilder
from condbench.scenes.scene import Plot, series_of
from condbench.scenes.view import Page, View
from tests.app.test_keys import AWKWARD


def render(text, panel, **how):
    return condbench.render(condbench.parse(text), panel, **how)


def drawn(values, size, limits=None):
    series = series_of("y", np.array(values, dtype=float))
    plot = Plot("y", "", [series], len(values), limits or series.limits)
    return [plain(spans) for spans in chart(plot, len(values), size, lambda _: "").lines]


def has_dots(text):
    return any("⠀" < glyph <= "⣿" for glyph in text)


@pytest.mark.parametrize("height", range(3, 30))
@pytest.mark.parametrize("limits", [(0, 1), (-0.02, 0.31), (-1, 1), (0, 0.004), (-3, 700)])
def test_a_value_lies_at_its_tick_and_its_label_at_its_end(height, limits):
    ticks = [re.match(r" *(\S+)┤", row) for row in drawn([0, 0], Size(40, height), limits)]
    assert any(tick and tick[1] == "0" for tick in ticks)
    for at, tick in enumerate(ticks):
        if tick:
            value = float(tick[1].replace("−", "-"))
            rows = drawn([value] * 9, Size(40, height), limits)
            assert [has_dots(row) for row in rows] == [row == at for row in range(len(rows))]
            assert rows[at].endswith(
                f"⠒ y {format_number(value)}"
            )  # the dots nearest the cell's middle


@given(
    st.lists(st.floats(-1e15, 1e15) | st.sampled_from([np.nan, np.inf, -np.inf])),
    st.integers(0, 30),
)
def test_no_figures_can_break_a_plot(values, height):
    rows = drawn(values, Size(40, height))
    assert len(rows) == (height if height > 1 else 0)
    assert all(len(row) <= 40 for row in rows)


def test_plots_show_nothing_past_the_cursor():
    early, late = (render(f"G | 9A+ | A{sign}/A+", "v", column=9) for sign in "+-")
    assert early == late


def test_a_steep_line_stops_at_the_cursor():
    rows = render("machine: rescorla-wagner\nalpha: 1\nG | 9A+", "v", column=1).splitlines()
    assert sum(map(has_dots, rows)) == 1


def test_axes_are_the_same_for_every_group_and_column():
    def axis(**view):
        return re.findall("(?m)^.*[┤│]", render("One | 9A+\nTwo | A+", "w", **view))

    assert axis(column=1, group="Two") == axis(column=9, group="One")


def test_no_line_is_drawn_across_a_rest():
    rows = render("G | 9A+ | 30rest | A?", "v", column=40).splitlines()
    assert not any(has_dots(row[22:68]) for row in rows)


def test_a_long_trace_keeps_its_spikes():
    y = np.zeros(1_000_001)
    y[[123_456, 700_001]] = 5, -3
    (kept,) = series_of("y", y).pieces
    assert {123_456, 700_001, 1_000_000} <= set(kept)
    assert len(kept) < 5_000


def test_the_table_keeps_the_cursor_under_its_column_and_says_that_it_is_scrolled():
    for column in range(1, 141):
        text = f"G | {column - 1}A-/A+ | | 3A- | {140 - column}A-"
        *_, f, cursor = render(text, "table", column=column, size=(30, 9)).splitlines()
        assert f.index("1") == cursor.index("▲") < 30
        assert "‹" in cursor or "›" in cursor


def test_a_table_with_too_many_rows_keeps_those_that_are_active():
    rows = render(
        "G | " + "/".join(f"(c{n})+" for n in range(50)), "table", column=40, size=(30, 6)
    )
    assert "c39" in rows
    assert "47 more" in rows


def test_figures():
    values = (-0.0, -0.001, 4e-5, np.nan, -np.inf)
    assert [*map(format_number, values)] == ["0.00", "−0.001", "4e-5", "–", "−∞"]
    assert [*map(precise, (0, 0.004, -0.0123, 0.5))] == ["0.00", "0.0040", "−0.012", "0.50"]
    assert [against(value, 0.1) for value in (0.0996, 0.1, 0.09)] == ["0.0996", "0.10", "0.09"]


@pytest.mark.parametrize(
    "text",
    [
        "p̂[A] − p̂[X] = 0.05 − 0.02 ≈ 0.04 < 0.1",
        "1 − (−0.25) = 1.25, shared",
        "p̂ = 0.12 + 0.015 + 0.015 = 0.15",
        "p̂ = 0.12 + (−0.03) ≈ 0.10",
        "α = 0.2 × 0.5 + 0.4 = 0.50",
    ],
)
def test_a_sum_that_rounding_spoils_says_so(text):
    assert with_rounding_shown(text.replace("≈", "=")) == text


@given(st.text("ab p̂漢\t\x1b"), st.integers(2, 20))
def test_text_is_measured_in_cells(words, width):
    assert width_of(fit(line(words), width)) == width
    assert all(width_of(spans) <= width for spans in wrap(words, width))


@pytest.mark.parametrize("table", ["kamin", "pavlov", "renewal-abc", *AWKWARD])
@pytest.mark.parametrize("is_ascii", [False, True])
def test_any_view_at_any_size_fits_its_screen(table, is_ascii):
    def monkey():
        ascii_only.set(is_ascii)
        rng = random.Random(f"{table} {is_ascii}")
        builder = SceneBuilder(
            condbench.parse(AWKWARD[table]) if table in AWKWARD else condbench.load(table)
        )
        for _ in range(60):
            size = Size(
                *(rng.choice([rng.randint(1, 30), rng.randint(1, most)]) for most in (220, 60))
            )
            view = View(
                rng.choice([*builder.machines]),
                rng.choice(builder.table.group_names),
                rng.randint(0, 25),
                every_unit=rng.random() < 0.2,
                plot=rng.choice([None, "delta", "credit"]),
                page=rng.choice([Page.PLOTS, *Page]),
                explained=rng.choice([None, None, None, "unit", "credit", "stores", "v-trial"]),
            )
            lines = bench(builder.scene(view, capacity_of(builder.select(view), size)), size)
            assert len(lines) == size.height
            assert all(width_of(spans) <= size.width for spans in lines)
            assert not is_ascii or all(plain(spans).isascii() for spans in lines)

    contextvars.copy_context().run(monkey)


def test_render_is_the_same_in_any_environment(monkeypatch):
    usual = condbench.render("kamin", column=9)
    for name, value in {"COLUMNS": "30", "NO_COLOR": "1", "TERM": "linux", "LC_ALL": "C"}.items():
        monkeypatch.setenv(name, value)

    def in_ascii():
        ascii_only.set(True)
        return condbench.render("kamin", column=9)

    assert contextvars.copy_context().run(in_ascii) == usual


def test_a_narrow_header_drops_its_words_before_the_group_and_r():
    top = condbench.render("brandon-2000", "bench", size=(60, 20)).splitlines()[0]
    assert re.match(r"brandon… +One 1/3 +rescorla-wagner +r = ", top)
