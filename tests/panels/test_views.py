"""The first screen, the meanings, the steps and the tests say what a derivation does."""

import re
from itertools import pairwise

import pytest

import condbench
from condbench.machines import MACHINES
from condbench.panels.bench import bench, capacity_of
from condbench.panels.boxes import Size
from condbench.panels.notation import style_of, with_rounding_shown
from condbench.panels.text import action_at, as_text
from condbench.scenes import moves
from condbench.scenes.builder import SceneBuilder
from condbench.scenes.view import Capacity, Page, View

RENEWAL = """machine: rescorla-wagner
alpha: 0.25
context: X Y
ABA | XA+ | YA- | XA?
ABB | XA+ | YA- | 2YA?
"""


def screen(builder, view, size=Size(80, 23)):  # noqa: B008
    return bench(builder.scene(view, capacity_of(builder.select(view), size)), size)


def prose(text, start):
    """The words to the right of the table, as one line."""
    return " ".join(" ".join(row[start:] for row in text.splitlines()).split())


@pytest.mark.parametrize("size", [(60, 20), (80, 23), (80, 24), (120, 40), (200, 55)], ids=str)
def test_the_first_screen_asks_the_question_and_says_how_to_step(size):
    text = condbench.render("kamin", size=size)
    assert condbench.load("kamin").description[0] in prose(text, 27 if size[0] < 100 else 0)
    assert all(each in text for each in ("Press → to step", "machine: surprise", "before", "after"))


@pytest.mark.parametrize(
    "view", ["plots", "working", "claims", "steps", "about", "groups", "machines"]
)
@pytest.mark.parametrize("size", [(100, 33), (120, 40), (163, 47), (200, 55)], ids=str)
def test_frames_fill_a_large_screen(view, size):
    rows = condbench.render("rescorla", view=view, size=size).replace("\u0302", "").splitlines()
    framed = rows[next(at for at, row in enumerate(rows) if row.startswith("╭")) :]
    assert len(rows) == size[1] - 1
    assert len(rows) - len(framed) <= 3
    assert all(len(row) == size[0] and row[0] in "╭│╰" and row[-1] in "╮│╯" for row in framed)
    assert not re.search("╮\n╰", "\n".join(framed))


@pytest.mark.parametrize("machine", MACHINES)
def test_each_figure_has_a_whole_sentence_by_a_key(machine):
    builder, view, titles = SceneBuilder(condbench.load("kamin")), View(machine), set()
    while (view := moves.explain(builder.select(view), 1)).explained:
        title, *rows = (row[27:] for row in as_text(screen(builder, view)).splitlines()[1:7])
        assert re.search(r"\. i: next", " ".join(" ".join(rows).split()))
        assert "keeps besides" not in "".join(rows)
        titles.add(title)
    assert len(titles) >= 9


@pytest.mark.parametrize("machine", ["surprise", "depth", "pearce-hall", "counting"])
@pytest.mark.parametrize("width", [80, 90, 120])
def test_each_plain_word_stands_over_its_heading(machine, width):
    rows = (
        condbench.render("pavlov", machine=machine, size=(width, 40))
        .replace("\u0302", "")
        .splitlines()
    )
    words, headings = next(pair for pair in pairwise(rows) if "rarity" in pair[1])
    for word, heading in {"had food": "p(F/·)", "learned": "credit"}.items():
        assert words.index(word) + len(word) == headings.index(heading) + len(heading)


def test_the_account_gives_the_figures_before_and_after():
    """Three lit units each gain 0.3 / 3; and α goes a fifth of the way to the surprise."""
    text = condbench.render("kamin", "column", column=3)
    assert "expects 0.49: 30% of the surprise learned" in text  # 0.27 + 0.3 × 0.73
    table = condbench.parse("machine: pearce-hall\nG | 3A- | A+")
    assert "attention A 0.41 → 0.53" in condbench.render(table, "column", column=4)


def test_a_click_on_a_heading_asks_what_it_means():
    lines = screen(SceneBuilder(condbench.load("kamin")), View())
    row = next(each for each in lines if "rarity" in as_text([each]))
    assert action_at(row, as_text([row]).index("rarity")) == "explain('rarity')"


def test_a_page_on_lands_on_the_cue_with_the_burst_over_its_name():
    builder, view = SceneBuilder(condbench.load("dopamine")), View()
    for _ in range(39):
        view = moves.page(builder.select(view), 1)
    rows = as_text(screen(builder, view)).splitlines()
    assert view.column == 39 * 20 + 1
    assert "Light comes on." in "".join(rows)
    scene = builder.scene(view, capacity_of(builder.select(view), Size(80, 23)))
    (now, first), places = scene.plots[1].series, {name: x for x, name in scene.plots[1].labels}
    assert now.x[now.y.argmax()] == places["light on"] == 2
    assert first.x[first.y.argmax()] == places["juice"]


def test_the_worksheet_is_that_of_rescorla_and_wagner_by_hand(cli, write):
    table = write("machine: rescorla-wagner\nalpha: 0.5\nlambda: 2\nG | A+ | AB+ | B- | A?")
    rows = [row.split() for row in cli("run", table, "--format", "steps").out.splitlines()]
    assert rows[-6:] == [
        ["A", "─" * 11, "B", "─" * 11],
        ["trial", "v", "came", "δ", "gain", "w", "gain", "w"],
        ["1", "A+", "0.000", "2", "2.000", "+1.000", "1.000"],
        ["2", "AB+", "1.000", "2", "1.000", "+0.500", "1.500", "+0.500", "0.500"],
        ["3", "B-", "0.500", "0", "−0.500", "−0.250", "0.250"],
        ["4", "A?", "1.500"],
    ]


def test_a_worksheet_gives_what_it_takes_to_fill_it_in(cli, write):
    """δ at the third trial is 0.75², and A gains a fifth of that: 0.5625 and 0.1125."""
    settings = "machine: rescorla-wagner\nalpha A: 0.4\nalpha B: 0.1\nbeta: 0.5\nlabel A: noise\n"
    table = write(f"Is B overshadowed?\n\n{settings}G | 4AB+\nH | B+ | A+")
    text = cli("run", table, "--format", "steps", "--column", 3).out
    givens = "overshadowed?", "α·β·δ", "alpha A=0.4", "beta=0.5", "lambda=1", "A = noise"
    assert all(each in " ".join(text.split()) for each in givens)
    assert re.search(r"0\.563 +\+0\.113 +0\.463 .*\n 4 AB\+\n", text)
    assert re.findall("([AB]) ─", text) == ["A", "B", "A", "B"]


def test_the_steps_hold_the_cursor_s_line_and_leave_later_ones_blank():
    table = condbench.parse("machine: rescorla-wagner\nalpha: 0.01\nG | 70A+")
    builder = SceneBuilder(table)
    for column in range(1, 71):
        text = as_text(screen(builder, View(column=column, page=Page.STEPS)))
        filled = re.findall(r"(?m)^(.) ?(\d+) A\+ .* (\S+)$", text)
        assert filled[-1] == ("›", str(column), f"{1 - 0.99**column:.3f}")


def test_the_tests_give_each_group_s_v_at_its_probes(cli, write):
    """X and A gain 1/4, and then Y and A lose 1/16."""
    text = condbench.render(condbench.parse(RENEWAL), view="tests")
    found = re.findall(r"(AB.) +3 +(\S+)(?: ×2)? +(\S+) +│(▇*)", text)
    assert [row[:3] for row in found] == [("ABA", "XA?", "0.44"), ("ABB", "YA?", "0.12")]
    assert len(found[0][3]) / len(found[1][3]) == pytest.approx(3.5, rel=0.15)
    assert cli("plot", write(RENEWAL), "--view", "tests", "-o", "f.svg").status == 0
    assert "no tests to draw" in cli("plot", "kamin", "--view", "tests", "-o", "g.svg").err


def test_a_failed_claim_shows_the_probes_and_the_claim_that_reads_them():
    text = condbench.render(condbench.parse(RENEWAL + "expect: A in ABA > A in ABB"), "claims")
    failed, offered = text.split("✓")
    assert "they are equal" in failed
    assert re.search(
        r"(?s) expect: XA\? in ABA > YA\? in ABB.*0\.44  v at XA.*0\.12  v at YA", offered
    )


@pytest.mark.parametrize("machine", ["surprise", "contrast", "pearce-hall", "depth"])
def test_the_units_make_room_for_the_whole_working(machine):
    text = condbench.render("kamin", view="working", machine=machine, column=9, size=(80, 23))
    assert "›■ ◊[XB]" in text
    assert "R(XB) = ln(9/1)" in text


@pytest.mark.parametrize(
    ("control", "is_named"), [("4C+ | 4AB+", True), (" | 4AB+", False), ("2C+ | 6AB+", False)]
)
def test_groups_share_the_names_of_stages_only_if_they_share_the_stages(control, is_named):
    table = condbench.parse(f"stages: early, late\nBlocking | 4A+ | 4AB+\nControl | {control}")
    plot = condbench.render(table, view="groups", column="end").split("credit of")[1]
    assert ("early" in plot, "┊" in plot) == (is_named, is_named)


def test_a_minute_figure_in_a_sum_is_rounded_and_the_sum_says_so():
    assert with_rounding_shown("1.00 − ≈0 = 1.00") == "1.00 − 0.00 ≈ 1.00"
    assert with_rounding_shown("0 − ≈0 = ≈0, shared") == "0 − 0.00 ≈ 0, shared"


def test_probes_have_colours_of_their_own():
    builder = SceneBuilder(condbench.parse("G | 2XABC+/X- | XAB?/XABC?"))
    spans = [span for row in screen(builder, View(page=Page.TESTS)) for span in row]
    assert len({span.style for span in spans if span.text in ("XAB?", "XABC?")}) == 2


@pytest.mark.parametrize("width", range(36, 44))
def test_a_run_of_reinforcers_is_not_parted_into_groups(width):
    axis = condbench.render(condbench.parse("G | 24A+"), "v", column="end", size=(width, 9))
    assert "└" + "1" * 24 in axis


def test_three_kinds_of_trial_have_three_colours():
    table = condbench.parse("G | XA+ | XAB+ | XABC+")
    scene = SceneBuilder(table).scene(View(), Capacity(9, 1, 0))
    assert len({style_of(scene, line.unit).split()[-1] for line in scene.plots[0].series}) == 3


def test_the_units_give_way_to_tests_that_would_have_to_scroll():
    text = condbench.render("brandon-2000", view="tests", size=(120, 40))
    assert (text.count("XABC?"), "more lines" in text) == (3, False)
    assert "rarity" in condbench.render("kamin", view="claims", size=(120, 40))
