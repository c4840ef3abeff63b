"""Nothing on the screen contradicts anything else, at any column, under any machine."""

import re
from functools import cache

import pytest
from pytest import approx

import condbench
from condbench.formats import paths
from condbench.machines import MACHINES
from condbench.panels.column import column_panel
from condbench.panels.text import Size, as_text
from condbench.panels.units import units_panel
from condbench.scenes.builder import SceneBuilder
from condbench.scenes.view import Capacity, View

NUMBER = r"−?[\d.]+(?:e-\d+)?"
# What words alone could get wrong, and the figures beside them already say.
JUDGEMENTS = re.compile("as expected|was expected|does not change|no surprise", re.IGNORECASE)


def value(text):
    return float(text.replace("−", "-"))


def columns_to_try(length):
    """Every one, but for the long stretches of a table of hundreds."""
    return range(1, length + 1) if length <= 24 else [*range(1, 7), *range(7, length, 37), length]


def check_account(text, frame):
    account = "\n".join(row for row in text.splitlines() if re.match("this|[a-z ]{10}\\S", row))
    assert not JUDGEMENTS.search(account)
    if frame.event.is_rest:
        assert "inferred" not in account
        return
    assert ("  inferred ●" in text) == frame.inferred != ("not inferred ○" in text)
    assert ("came ■" in text) == (frame.event.outcome == 1)
    if said := re.search(f"inferred  (yes|no): .* was ({NUMBER}) [≥<] ({NUMBER})", text):
        assert (said[1] == "yes") == (value(said[2]) >= value(said[3])) == frame.inferred
    if terms := re.search(rf"expected  ((?:\S+(?: more)? {NUMBER}(?: \+ )?)+) = ({NUMBER})", text):
        parts = [value(part.split()[-1]) for part in terms[1].split(" + ")]
        assert sum(parts) == approx(value(terms[2]), abs=0.005 * (len(parts) + 1))
        assert value(terms[2]) == approx(frame.v, abs=0.005001)
    if error := re.search(rf"surprise  ({NUMBER}) − \(?({NUMBER})\)? = ({NUMBER})", text):
        assert value(error[1]) - value(error[2]) == approx(value(error[3]), abs=0.0101)


def check_units(text, frame, threshold, selected):
    *rows, headline, credit_line = text.splitlines()[1:]
    assert credit_line.endswith("lamp on" if frame.units[selected].lamp else "lamp off")
    for row in filter(None, rows):
        name, p_hat, credit, lamp = re.search(r"◊\[(\S+)\].* (\S+) +(\S+) +([●○])", row).groups()
        unit = frame.units[name]
        assert (lamp == "●") == unit.lamp
        if re.fullmatch(NUMBER, credit):
            assert (value(credit) >= threshold) == unit.lamp
            assert (value(credit) == 0) == (abs(unit.credit) < 1e-12)
        if name == selected and re.fullmatch(r"◊\S+ (is not lit|learns nothing)", headline):
            assert unit.p_hat == approx(frame.previous.units[name].p_hat, abs=0.01, nan_ok=True)
        if name == selected and (
            change := re.search("p̂ (?:goes|follows its parts,) \\S+ → (\\S+)", headline)
        ):
            assert change[1] == p_hat
        if name == selected and headline.startswith(f"◊[{name}] is") and frame.learns:
            assert ("is not lit" in headline) == ("□" in row)


load = cache(condbench.load)


def check(name, machine, columns_of):
    builder = SceneBuilder(load(name))
    for group, length in builder.lengths.items():
        for column in columns_of(length):
            scene = builder.scene(View(machine, group, column), Capacity(4, 0, 0))
            threshold, selected = (
                scene.frame.machine.threshold,
                scene.columns.channels.name(scene.unit),
            )
            check_account(as_text(column_panel(scene, Size(150, 9))), scene.frame)
            check_units(as_text(units_panel(scene, Size(84, 7))), scene.frame, threshold, selected)


@pytest.mark.parametrize("machine", MACHINES)
def test_every_bundled_table(machine, request):
    """A third of them, in samples. `--every-column` takes all of them whole, in minutes."""
    is_whole = request.config.getoption("--every-column")
    for name in [*paths.bundled_names()[:: 1 if is_whole else 3], "kamin", "pavlov", "dopamine"]:
        check(name, machine, (lambda length: range(1, length + 1)) if is_whole else columns_to_try)


def test_a_note_is_shown_only_where_it_is_true():
    assert "The reflex is back" in condbench.render("pavlov", "column", column=21)
    for change in ({"machine": "surprise"}, {"slow": 0.5}):
        assert "is back" not in condbench.render("pavlov", "column", column=21, **change)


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
    assert set(axis.split("└")[1]) <= set("▂▃")


def test_the_account_says_when_one_lamp_counts_an_inference():
    table = condbench.parse("machine: counting\none-lamp: on\nG | 3A+ | A-")
    assert "with F, as it was inferred" in condbench.render(table, "column", column=4)
