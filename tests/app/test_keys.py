"""What the keys and the mouse do."""

import random
import re

import pytest
from textual import events

import condbench
from condbench.app.keys import KEYS
from condbench.app.manual import PAGES
from condbench.machines import MACHINES
from tests.app.driving import Bench, piloted

TWO = "machine: rescorla-wagner\nOne | 4XA+ | 4XAB+\nTwo | 6XA- | 6XAB+\n"
MOVES = {
    "ll<right>h": 3,
    "hhh": 0,
    "]": 10,
    "]]": 14,
    "<end>l": 21,
    "<end>[[": 14,
    "]l[[": 1,
    "<pagedown>": 11,
    ":12<enter>": 12,
    ":1,000<enter>h": 20,
    ":end<enter>": 21,
    ":2<left>1<enter>": 12,
    ":x<enter><escape>l": 2,
    ":<backspace>l": 2,
}


@piloted
async def test_moving():
    async with Bench("pavlov") as bench:
        for typed, column in MOVES.items():
            assert f"column {column} of 21" in await bench.type("<home>" + typed), typed


@pytest.mark.parametrize("size", [(80, 24), (120, 40), (200, 50), (50, 16)])
@piloted
async def test_the_app_shows_just_what_render_gives(size):
    async with Bench(size=size) as bench:
        *rows, footer = (await bench.type("]lg")).splitlines(keepends=True)
    assert "".join(rows) == condbench.render("kamin", group="Control", column=9, size=size)
    assert "step" in footer


@piloted
async def test_the_column_stays_through_a_shorter_group_and_another_machine(write):
    async with Bench(write(TWO)) as bench:
        assert "column 8 of 8" in await bench.type("g<end>g")
        assert "Two 2/2   machine: pearce-hall" in await bench.type("Gm")
        assert "column 12 of 12" in bench.text


@piloted
async def test_play_runs_to_the_end_and_stops():
    async with Bench() as bench:
        await bench.type("+++ ")
        await bench.until("column 16 of 16")
        await bench.type("h")
        await bench.pilot.pause(0.1)
        assert "column 15 of 16" in bench.text


@piloted
async def test_pages_and_plots():
    async with Bench("pavlov") as bench:
        assert "p̂[XC] by store" in await bench.type("p")
        assert "working for ◊[XC]" in await bench.type("<tab>")
        assert "C after test > C after extinction" in await bench.type("<tab>")
        assert "about ─" in (about := await bench.type("<shift+tab><shift+tab><shift+tab>"))
        assert await bench.type("j") != about
        assert "w, own strength" in await bench.type("<escape>")
        assert "◊[XCF]" in await bench.type("u")


@piloted
async def test_a_key_or_a_click_on_a_heading_says_what_a_figure_means():
    async with Bench() as bench:
        before, by_click = bench.text, await bench.click("rarity")
        assert by_click != before
        assert await bench.type("<escape>") == before
        assert await bench.type("i" * 8 + "I") == by_click


@piloted
async def test_clicks():
    async with Bench() as bench:
        assert "column 9 of" in await bench.click("········ 1", after=9)
        assert "›■ ◊[XA]" in await bench.click("◊[XA]")
        assert "›■ ◊[B]" in await bench.click(" B○", after=1)
        assert "column 1 of" in await bench.click("0┤", after=2)
        assert "choose a group" in await bench.click("Blocking group")
        assert "Reversed 3/3" in await bench.click("the compound first")
        await bench.click("surprise")
        assert "Reversed 3/3   machine: depth" in await bench.click("depth")
        assert "it must be less by at least 0.05" in await bench.click("claims")


@piloted
async def test_the_wheel_moves_what_is_under_it():
    async with Bench() as bench:
        for panel, shows in (("table", "column 2 of"), ("units", "›□ ◊[AB]")):
            widget = bench.app.screen.query_one(f"#{panel}")
            x, y = widget.region.offset
            bench.app.post_message(events.MouseScrollDown(None, x, y, 0, 0, 0, False, False, False))
            await bench.until(shows)


@piloted
async def test_the_key_bar_fits_any_width_keeps_help_and_quit_and_offers_more_with_room():
    async with Bench() as bench:
        bars = []
        for width in (3, 14, 30, 60, 73, 80, 120, 200):
            await bench.pilot.resize_terminal(width, 6)
            bars.append((await bench.settled()).splitlines()[-1])
            assert re.search(r"\?( help )? q( quit)?$", bars[-1]), width
    assert "…" not in "".join(bars)
    counts = [len(bar.split()) for bar in bars]
    assert counts == sorted(set(counts))


@piloted
async def test_the_key_bar_follows_the_view_and_a_click_on_it_presses_the_key(write):
    async def bar(typed):
        return (await bench.type(typed)).splitlines()[-1]

    async with Bench() as bench:
        assert "c machines" in await bench.click("c compare")
        assert "↑↓ scroll" in await bar("<escape><tab><tab>")
        assert "space pause" in await bar("<escape>-- l")
        assert "space pause" not in await bar(" ")
        assert (await bar("m")).endswith("? help  q quit")
        assert (await bar(":")).split() == ["enter", "ok", "esc", "back"]
        assert "go to a column" not in await bench.click("esc back")
        assert "g group" not in await bar(f"o./{write('G | A+')}<enter>")


@piloted
async def test_the_pickers_list_the_papers_machines_first():
    async with Bench() as bench:
        rows = (await bench.type("<ctrl+n>")).split("choose a machine")[1].splitlines()[1:5]
        assert [row[2:].split()[0] for row in rows] == ["counting", "contrast", "surprise", "depth"]
        assert "1/3   machine: kalman" in await bench.type("kal<enter>")
        assert "Control group 2/3" in await bench.type("<ctrl+g><down><enter>")


@piloted
async def test_ctrl_p_finds_anything_by_a_loose_name(write):
    async with Bench(write("[/b] one | 3A+\n[red]two | 4A+")) as bench:
        assert "mackintosh" in await bench.type("<ctrl+p>mcknt<enter>")
        assert "[red]two 2/2" in await bench.type("<ctrl+p>redtwo<enter>")
        assert "column 3 of" in await bench.type("<ctrl+p>lastcol<enter>h")
        assert "column 2 of" in await bench.type("<ctrl+p>go to a col<enter>2<enter>")
        assert "threshold=0.1" in await bench.type("<ctrl+p>thrshld<enter>")


@piloted
async def test_the_scoreboard_fills_in_names_a_failed_claim_and_opens_a_cell(write, few_tables):
    async with Bench(write(TWO + "expect: B in One > B in Two\nexpect: A in One is on")) as bench:
        await bench.type("b")
        assert "1/2" in await bench.until("rescorla-wagner fails: B in One > B in Two")
        await bench.click("✗")
        opened = await bench.click("✗")
        assert "scoreboard" not in opened.splitlines()[0]
        assert "✗" in opened.splitlines()[0]


@piloted
async def test_a_score_that_arrives_as_the_scoreboard_closes_does_no_harm(few_tables):
    async with Bench() as bench:
        await bench.type("b")
        scoreboard = bench.app.screen
        await bench.type("b")
        scoreboard.draw()
        assert "column 1 of 16" in await bench.settled()


@piloted
async def test_the_scoreboard_says_what_is_out_of_view_and_reaches_all_of_it():
    async with Bench() as bench:
        text, seen = await bench.type("b"), []
        assert re.search(r"↓ \d+ more", text)
        while more := re.search(r"(\d+) more ›", text):
            seen += text.splitlines()[2].split()
            assert len(seen) + int(more[1]) == len(MACHINES)
            text = await bench.click("more ›")
        seen += text.splitlines()[2].split()
        assert seen == [name.split("-")[-1] for name in MACHINES]
        assert not re.search(r"↓ \d+ more", await bench.type("<end>"))
        assert (await bench.type("<home>j<enter>")).startswith("rescorla")


@piloted
async def test_the_scoreboard_gives_r_for_observed_figures_as_it_is_on_the_bench(write, few_tables):
    """At these rates v is 0, 0.5 and 0.75, which the figures follow exactly."""
    async with Bench(write("machine: rescorla-wagner\nG | 3A+\nobserved A: 10, 30, 40")) as bench:
        await bench.type("salpha=0.5<enter><escape>b")
        assert "mean r" in await bench.until("rescorla-wagner has r = 1.00")
        await bench.type("bsfalling><escape>b")
        await bench.until("rescorla-wagner has r = −1.00")


@piloted
async def test_a_bundled_file_that_is_not_on_the_scoreboard_is_scored_as_the_users_own(few_tables):
    async with Bench("simulated-ratings") as bench:
        assert "Yours" in await bench.type("b")


@piloted
async def test_the_manual_scrolls_to_its_end_and_back():
    async with Bench() as bench:
        top = await bench.type("?")
        assert "more lines" in top
        assert await bench.type(" <pageup>k") == top
        assert "find anything by name" in await bench.type("<end>j")
        assert "more lines" not in bench.text
        assert "more lines" in await bench.type("k")


@piloted
async def test_every_page_of_the_manual_has_a_tab_in_view():
    async with Bench(size=(60, 20)) as bench:
        assert (await bench.type("?")).split()[: len(PAGES) + 1] == ["keys", *PAGES]
        assert "Changes" in await bench.click("changes")


@piloted
async def test_the_manual_starts_with_the_keys_keeps_its_place_and_can_be_searched():
    async with Bench() as bench:
        assert "a column on" in await bench.type("?")
        assert "The screen" in await bench.type("l")
        assert "A ten-minute tour" in await bench.type("l")
        assert "A ten-minute tour" in await bench.type("??")
        assert "Where the sources are wrong" in await bench.type("/sources are wr<enter>")


@piloted
async def test_pasted_text_is_never_taken_for_keys():
    async with Bench() as bench:
        bench.app.post_message(events.Paste("llq"))
        assert "column 1 of" in await bench.settled()
        await bench.type(":")
        bench.app.post_message(events.Paste("12"))
        await bench.settled()
        assert "column 12 of" in await bench.type("<enter>")


AWKWARD = {
    "rest only": "A ..\nF ..",
    "f only": "A ..\nF 1?",
    "names": "[/b] 漢 \x1b[1m | (Töne)(漢字)A'+ | | rand/3A'-/2rest/+\norders: 3\n"
    "expect: A' is on\n"
    "stages: [/x], [b], c\nlabel A': [/i]\nnote 1: [/]",
    "wide": "machine: depth\nalpha: 0.9\nspan: 3\nOne | 3XABCDEGH+ | X-\nTwo | 300Y+\n"
    "expect: A in One > A in Two",
}


@pytest.mark.parametrize("table", ["kamin", *AWKWARD])
@piloted
async def test_random_keys_and_clicks_at_random_sizes(write, table, few_tables):
    rng = random.Random(table)
    keys = [key.key.split(",")[0] for key in KEYS if key.key not in ("q", "e")]
    keys += ["escape", "escape", "enter", "backspace", "1", "é", "f1"]
    async with Bench(write(AWKWARD[table]) if table in AWKWARD else table) as bench:
        bench.app.action_quit = lambda: None  # a click or ctrl+p may come upon it
        for _ in range(70):
            width, height = bench.app.size
            if (roll := rng.random()) < 0.08:
                await bench.pilot.resize_terminal(
                    rng.choice([1, 20, 45, 80, 130]), rng.choice([1, 5, 12, 24, 50])
                )
            elif roll < 0.3:
                bench.send_click(rng.randrange(width), rng.randrange(height))
            else:
                key = rng.choice(keys)
                bench.app.post_message(events.Key(key, key if len(key) == 1 else None))
            await bench.pilot.pause(0)
        assert bench.app.is_running
    assert not bench.app.return_code


@piloted
async def test_a_page_is_a_whole_trial_where_trials_have_moments():
    async with Bench("dopamine") as bench:
        assert "column 41 of" in await bench.type("<pagedown><pagedown>")
        assert "trial 2" in await bench.type("<pageup>")


@piloted
async def test_a_search_that_finds_nothing_says_so():
    async with Bench() as bench:
        assert "Nothing matches" in await bench.type("?/zzz<enter>")


@pytest.mark.parametrize(("keys", "second"), [("s", "threshold"), ("<ctrl+n>", "depth")])
@piloted
async def test_the_chosen_row_of_a_list_stands_out(keys, second):
    async with Bench() as bench:
        await bench.type(f"{keys}<down>")
        choices = bench.app.screen.query_one("#choices")
        rows = (choices.render_line(y) for y in range(choices.size.height))
        marked = [row.text for row in rows if all(part.style.reverse for part in row)]
        assert [text.split()[:2] for text in marked] == [["›", second]]


@piloted
async def test_the_list_of_tables_starts_at_the_open_one_and_gives_its_question():
    async with Bench() as bench:
        text = await bench.type("o<down>")
        assert "› pavlov" in text
        assert condbench.load("pavlov").description[0][:40] in text
        assert "› pavlov" not in await bench.type("<pagedown>")
        assert "› pavlov" in await bench.type("<pageup>")
