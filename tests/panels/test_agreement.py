"""Nothing on the screen contradicts anything else, at any column, under any machine."""

import re
from functools import cache
from itertools import product

import pytest
from pytest import approx

import condbench
from condbench.engine.lattice import lattice_of
from condbench.formats import paths
from condbench.machines import MACHINES
from condbench.panels.boxes import Box
from condbench.panels.chart import plot_panel
from condbench.panels.column import column_panel
from condbench.panels.text import as_text
from condbench.panels.units import units_panel
from condbench.scenes.builder import SceneBuilder
from condbench.scenes.view import Capacity, View

NUMBER = r"(?:≈0|−?[\d.]+(?:e-\d+)?)"
# What words alone could get wrong, and the figures beside them already say.
JUDGEMENTS = re.compile("as expected|was expected|does not change|no surprise", re.IGNORECASE)


def value(text):
    return 0 if text == "≈0" else float(text.replace("−", "-"))


def columns_to_try(length):
    """Every one, but for the long stretches of a table of hundreds."""
    later = range(7, length, max(37, length // 24 | 1))
    return range(1, length + 1) if length <= 24 else [*range(1, 7), *later, length]


def check_account(text, frame):
    account = "\n".join(row for row in text.splitlines()[1:] if re.match("[a-z ]{10}\\S", row))
    assert not JUDGEMENTS.search(account)
    if frame.event.is_rest:
        assert "lamp" not in account
        return
    assert (", then " in text.splitlines()[0]) == (
        frame.event.outcome == 1 and frame.event.cues > 0
    )
    if said := re.search(f"lamp +was (on|off): .* had credit ({NUMBER}) [≥<] ({NUMBER})", text):
        assert (said[1] == "on") == (value(said[2]) >= value(said[3])) == frame.inferred
    expected = re.search(f"before    expected (nothing|{NUMBER})(.*)", text)
    assert expected[1] == "nothing" or value(expected[1]) == approx(frame.v, abs=0.005001)
    if re.fullmatch(rf" [=≈] (\S+( more)? {NUMBER}( \+ )?)+", expected[2]):
        parts = [value(part.split()[-1]) for part in expected[2].split(" + ")]
        assert sum(parts) == approx(frame.v, abs=0.005001 * len(parts))
        assert " ≈ " in expected[2] or sum(parts) == approx(value(expected[1]), abs=0.00501)
    if error := re.search(rf"surprise  ({NUMBER}) − \(?({NUMBER})\)? = ({NUMBER})", text):
        assert value(error[1]) - value(error[2]) == approx(value(error[3]), abs=0.00501)
    if after := re.search(f"after     expects ({NUMBER})", text):
        assert value(after[1]) == approx(frame.units_of([frame.event.cues])[0].p_hat, abs=0.00501)


def check_units(text, frame, threshold, selected):
    *rows, _, credit_line, update = text.splitlines()[2:]
    assert credit_line.endswith("lamp on" if frame.units[selected].lamp else "lamp off")
    if parts := re.search(rf"= ({NUMBER}) − \(?({NUMBER})\)? = ({NUMBER})", credit_line):
        assert value(parts[1]) - value(parts[2]) == approx(value(parts[3]), abs=0.00501)
    for row in filter(None, rows):
        name, p_hat, credit, lamp = re.search(r"◊\[(\S+)\].* (\S+) +(\S+) +([●○])", row).groups()
        unit = frame.units[name]
        assert (lamp == "●") == unit.lamp
        if re.fullmatch(NUMBER, credit):
            assert (value(credit) >= threshold) == unit.lamp
            assert (credit == "0.00") == (abs(unit.credit) < 1e-12)
        if name != selected:
            continue
        if re.fullmatch(r"◊\S+ (is not lit|learns nothing)", update):
            assert unit.p_hat == approx(frame.previous.units[name].p_hat, abs=0.01, nan_ok=True)
        if change := re.search("p̂ (?:goes|follows its parts,) \\S+ → (\\S+)", update):
            assert change[1] == p_hat
        if update.startswith(f"◊[{name}] is") and frame.learns:
            assert ("is not lit" in update) == ("□" in row)


load = cache(condbench.load)


def check(table, machine, columns_of):
    builder = SceneBuilder(table)
    if any(
        lattice_of(table, g).columns.amounts not in MACHINES[machine].takes for g in table.groups
    ):
        return
    for group, length in builder.lengths.items():
        for column in columns_of(length):
            scene = builder.scene(View(machine, group, column), Capacity(4, 0, 0))
            frame, selected = scene.frame, scene.columns.channels.name(scene.unit)
            check_account(as_text(column_panel(scene, Box(150, 9), with_question=False)), frame)
            units = as_text(units_panel(scene, Box(90, 9)))
            check_units(units, frame, frame.machine.threshold, selected)


def check_labels(scene, plot, box):
    """Each line is named once, with its last value: at its end, in its row, or in the legend."""
    rows = as_text(plot_panel(scene, plot, box)).splitlines()
    canvas = [row for row in rows if re.match(r" *\S*[┤│]", row)]
    key = "\n".join(rows[: rows.index(canvas[0])])
    ticks = [(at, value(t[1])) for at, r in enumerate(canvas) if (t := re.match(r" *(\S+)┤", r))]
    (top, high), (bottom, low) = ticks[0], ticks[-1]
    per_row, labels = (high - low) / (bottom - top), {}
    for at, row in enumerate(canvas):
        for before, names, number in re.findall(rf"(.) ([A-Za-zδ][^⠀-⣿┊]*?) ({NUMBER})(?!\w)", row):
            assert names == "threshold" or "⠀" < before <= "⣿"
            assert value(number) == approx(high - (at - top) * per_row, abs=per_row / 2 + 0.0051)
            labels |= dict.fromkeys(names.split(", "), value(number))
    for name, number in re.findall(rf"━ (.*?) ({NUMBER})(?!\w)", key):
        assert name not in labels
        labels[name] = value(number)
    for series in plot.series:
        if len(past := series.y[series.x <= scene.column]):
            shown = labels.get(series.label, labels.get(series.name))
            is_counted = shown is None and " more" in key
            assert is_counted or shown == approx(past[-1], abs=0.0051), "\n".join(rows)


@pytest.mark.parametrize("machine", MACHINES)
def test_every_bundled_table(machine, request):
    """A different fifth for each machine, in samples. `--every-column` takes all, in minutes."""
    is_whole = request.config.getoption("--every-column")
    some = slice(None) if is_whole else slice([*MACHINES].index(machine) % 5, None, 5)
    for name in [*paths.bundled_names()[some], "kamin", "pavlov", "dopamine"]:
        check(
            load(name),
            machine,
            (lambda length: range(1, length + 1)) if is_whole else columns_to_try,
        )


@pytest.mark.parametrize("box", [Box(29, 5), Box(39, 7), Box(59, 14)], ids=str)
@pytest.mark.parametrize("table", ["kamin", "rescorla", "pavlov", "overexpectation", "summation"])
def test_no_label_sits_on_the_wrong_line(table, box):
    builder = SceneBuilder(load(table))
    for machine, (group, length) in product(["surprise", "mackintosh"], builder.lengths.items()):
        for column in {1, 9, length // 2, length - 1, length}:
            scene = builder.scene(View(machine, group, column), Capacity(9, 4, 0))
            for plot in scene.plots:
                check_labels(scene, plot, box)


def test_a_plot_of_many_learners_shows_the_strongest():
    idle = "/".join(f"5(c{number})-" for number in range(20))
    table = condbench.parse(f"machine: rescorla-wagner\nG | {idle} | 3A+ | 2B+")
    plot = condbench.render(table, "w", column="end")
    assert {"A 0.49", "B 0.36"} <= set(re.findall(r"[A-Z] [\d.]+", plot))  # 1 − 0.8ⁿ
    assert "3 of 22 shown" in plot


def test_a_group_s_credit_is_one_figure_in_its_heading_and_in_the_plot(cli, write):
    table = write("machine: rescorla-wagner\nalpha: 0.5\norders: 50\nG | rand/4A+/4A-\nH | A-")
    text = cli("show", table, "--view", "groups", "--column", "end").out
    heading, label = re.search(rf"credit ({NUMBER}) ", text), re.search(f"[⠀-⣿] G ({NUMBER})", text)
    assert heading[1] == label[1]
    assert f" {heading[1]} " not in condbench.render(table, "units", column="end")
    assert "first order" in condbench.render(table, "units", column="end")


@pytest.mark.parametrize("size", [(80, 23), (80, 24), (100, 33), (120, 40)], ids=str)
@pytest.mark.parametrize("settings", [{}, {"running_mean": False}, {"rate": 0.2}], ids=str)
def test_every_unit_of_kamin_s_table_is_in_view_with_the_lattice_and_the_plots(size, settings):
    text = condbench.render("kamin", size=size, **settings)
    assert re.findall(r"[■□] ◊\[(\w+)\]", text) == ["X", "A", "B", "XA", "XB", "AB", "XAB"]
    assert all(part in text for part in ("╳", "v, shock expected", "w, own strength"))
    assert "running-mean" not in text


def test_units_that_do_not_fit_are_counted_and_those_with_strengths_come_first():
    text = condbench.render("kamin", size=(60, 20), machine="rescorla-wagner", unit="B")
    shown = re.findall(r"[■□] ◊\[(\w+)\]", text)
    assert shown[:3] == ["X", "A", "B"]
    assert f"{7 - len(shown)} more" in text


def test_attention_is_a_column_of_the_units():
    table = condbench.parse("machine: pearce-hall\nG | 3XA-")
    for size in ((60, 20), (80, 24)):
        rows = condbench.render(table, column=3, size=size).splitlines()
        heading = next(row for row in rows if "count" in row)
        own = next(row for row in rows if "◊[A]" in row)
        assert own[: heading.index("α") + 1].endswith("0.41")  # 0.8 × (1 − 0.2)³


def test_a_note_is_shown_only_where_it_is_true():
    assert "The reflex is back" in condbench.render("pavlov", "column", column=21)
    for change in ({"machine": "surprise"}, {"slow": 0.5}):
        assert "is back" not in condbench.render("pavlov", "column", column=21, **change)


def test_a_note_under_a_machine_is_shown_under_that_machine_alone():
    notes = "note 1: Usual.\nnote 1 under counting: It only counts.\n"
    table = condbench.parse(f"machine: surprise\nG | 3A+\n{notes}")
    for machine, shown in {"surprise": ["Usual."], "counting": ["only counts."], "td": []}.items():
        for panel in ({"panel": "column"}, {"view": "about", "size": (80, 40)}):
            text = condbench.render(table, machine=machine, column=2, **panel)
            assert [each for each in ("Usual.", "only counts.") if each in text] == shown


def test_warm_up_is_named_while_it_acts():
    assert "warm-up: slow's rate is 1" in condbench.render("pavlov", "column")
    assert "warm-up" not in condbench.render("pavlov", "column", column=11)


def test_a_small_figure_is_not_written_as_zero(cli):
    text = cli(
        "run", "kamin", "--machine", "rescorla-wagner", "--set", "alpha=0.001", "--column", 1
    ).out
    assert re.search(r"◊\[A\].* 0\.001 +0\.001 +0\.001 ", text)


def test_run_and_check_give_the_same_mean_of_the_orders(cli, write):
    table = write("orders: 200\nG | rand/6XA+/6XAB-\nexpect: A is on")
    reading = re.search(r"(\S+)  credit of", cli("check", table).out)[1]
    assert re.search(rf"◊\[XA\].* {reading} +●", cli("run", table).out)


def test_the_marks_under_v_are_those_of_the_table():
    axis = condbench.render("pavlov", "v", column="end", size=(39, 9)).splitlines()[-2]
    assert axis.split("└")[1].replace(" ", "") == "1111·11·11··········?"


def test_marks_that_share_a_cell_show_their_share():
    axis = condbench.render(
        condbench.parse("G | mix/500A+/1500A-"), "v", column="end"
    ).splitlines()[-2]
    assert set(axis.split("└")[1]) <= set("▁▂▲")


def test_the_account_says_when_one_lamp_counts_an_inference():
    table = condbench.parse("machine: counting\none-lamp: on\nG | 3A+ | A-")
    assert "with F, as it was inferred" in condbench.render(table, "column", column=4)
