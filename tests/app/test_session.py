"""What the keys do, and how the bench follows its file."""

import contextvars
import json
import random
from pathlib import Path

import pytest

from condbench.app.keys import BY_KEY
from condbench.panels.glyphs import ascii_only
from condbench.panels.text import Size, plain, width_of
from condbench.reader import files

TWO = "machine: rescorla-wagner\nOne | 4XA+ | 4XAB+\nTwo | 6XA- | 6XAB+\n"


@pytest.mark.parametrize(
    ("typed", "column"),
    [
        ("", 1),
        ("ll<right>h", 3),
        ("hhh", 0),
        ("]", 10),
        ("]]", 14),
        ("<end>l", 21),
        ("<end>[[", 14),
        ("]l[[", 1),
        ("<end><home>", 1),
        ("<pagedown>", 11),
        (":12<enter>", 12),
        (":1,000<enter>h", 20),
        (":x<enter><escape>l", 2),
        (":<backspace>l", 2),
    ],
)
def test_moving(bench, typed, column):
    assert f"column {column}/21" in bench("pavlov").type(typed)


def test_the_column_stays_through_a_shorter_group_and_another_machine(bench, write):
    session = bench(write(TWO))
    assert "column 8/8" in session.type("g<end>g")
    assert "Two 2/2 · pearce-hall" in session.type("Gm")
    assert "column 12/12" in session.text


def test_a_prompt_with_no_list_does_not_offer_to_choose(bench):
    assert bench().type(":").splitlines()[-1].split() == ["enter", "take", "esc", "back"]


def test_play_runs_to_the_end_and_stops(bench):
    session = bench()
    session.type(" +")
    assert session.pace == 8
    for _ in range(20):
        session.tick()
    assert (session.view.column, session.pace) == (16, 0)


def test_stepping_back_and_on_gives_the_same_screen(bench):
    session = bench("pavlov")
    assert session.type("]l") == session.type("hhhlllll<left><left>")


def test_enter_on_the_scoreboard_opens_that_cell(bench):
    assert bench().type("bjl<enter>").startswith(" pavlov · Pavlov · depth")


def test_the_scoreboard_includes_the_users_own_table(bench, write):
    text = bench(write(TWO + "expect: B in One < B in Two")).type("b")
    assert text.splitlines()[3].split()[0] == "table.txt"


def test_open_by_part_of_a_name_or_by_path(bench, write, tmp_path):
    session, _ = bench(), write(TWO, "my design.txt")
    assert session.type("oDESI<enter>").startswith(" my design")
    assert session.type("oblocking<enter>").startswith(" blocking")
    assert session.type(f"o{tmp_path}/my design.txt<enter>").startswith(" my design")


def test_a_table_that_will_not_open_leaves_the_bench_as_it_was(bench, write):
    write("G | 4A", "broken.txt")
    text = bench().type("obroken<enter>")
    assert text.startswith(" kamin")
    assert "broken.txt:1: a trial ends in" in text


def row_of(name, text):
    return next(row for row in text.splitlines() if row[3:].startswith(f"{name} ")).split()


def test_settings_show_their_source_and_the_bench_beats_the_rest(bench, write):
    session = bench(write("alpha A: 0.4\nbeta: 0.5\n" + TWO), sets=["lambda=2"])
    text = session.type("s")
    assert row_of("beta", text)[1:4] == ["0.5", "line", "2"]
    assert row_of("lambda", text)[1:3] == ["2", "--set"]
    assert "0.4 × 0.5 × 2.00 = 0.40" in text
    assert "0.1 × 0.5 × 2.00 = 0.10" in session.type("alpha=0.1<enter>")
    assert "0.4 × 0.5 × 2.00 = 0.40" in session.type("alpha=<enter>")


def test_a_change_is_found_again_however_it_is_written(bench, write):
    session = bench(write("stages: a, b\n" + TWO))
    session.type("sbeta_off=0.3<enter>lambda during a=2<enter>alpha in One=0.5<enter>")
    session.type("beta-off=<enter>lambda during 1=<enter>alpha<right>")
    assert session.document.changes == {"alpha in One": "0.55"}


def test_a_set_holds_whenever_its_table_is_open(bench):
    assert "0.9 × 1.00 / 3" in bench(sets=["rate=0.9"]).type("bj<enter>bk<enter><escape>k")


def test_compared_groups_step_on_to_the_end_of_the_longest(bench, write):
    session = bench(write(TWO))
    session.type("c]]]]")
    assert session.column == 12


def test_a_bad_setting_changes_nothing(bench):
    session = bench()
    assert "rate lies between 0 and 1" in session.type("srate=7<enter>")
    assert session.type("<escape>") == bench().text


def test_a_diverging_machine_says_so_and_the_bench_goes_on(bench):
    session = bench(sets=["alpha=1"])
    assert "diverges at column 9" in session.type("mm")
    assert "◊[XB]" in session.type("jl]m")


def test_exports_never_overwrite(bench):
    session = bench()
    screen = session.text
    for kind in ("text", "text", "svg", "csv", "json"):
        assert "Saved" in session.type(f"x{kind}<enter>")
    first, second = (path.read_text() for path in Path().glob("*.txt"))
    assert first == second == screen[: screen.rindex(" ←→")]
    assert json.loads(Path("kamin-surprise.json").read_text())["machine"] == "surprise"
    assert len(list(Path().iterdir())) == 5


def test_pasted_text_is_never_taken_for_keys(bench):
    session = bench()
    session.paste("llq")
    assert (session.view.column, session.request) == (1, None)


def test_editing_a_bundled_table_makes_a_copy_and_keeps_the_place(bench, write):
    write("mine", "my-kamin.txt")
    session = bench()
    assert "my-kamin-2 · Control group" in session.type("g]e")
    assert (session.request, session.view.column) == ("edit", 8)
    assert Path("my-kamin-2.txt").read_bytes() == files.bundled_path("kamin").read_bytes()
    assert Path("my-kamin.txt").read_text() == "mine"


def follow(session, polls=2):
    for _ in range(polls):
        if session.document.is_stale():
            session.reload()
    return session.text


def test_a_save_keeps_the_group_machine_column_and_selection(bench, write):
    session = bench(write(TWO))
    session.type("gm]jl")
    write(TWO.replace("One", "Zero | A+\nOne").replace("6XAB", "9XAB"))
    text = follow(session)
    assert "Two 3/3 · pearce-hall" in text
    assert "column 7/15" in text
    assert "› ■ ◊[XB]" in text


def test_a_save_by_rename_behind_a_symlink(bench, write):
    Path("link.txt").symlink_to(write("Old | A+"))
    session = bench("link.txt")
    Path("table.txt").unlink()
    assert "errors" not in follow(session, 4)
    Path(write("New | A+", "swap")).rename("table.txt")
    assert "New" in follow(session)


def test_a_file_that_stays_empty_is_an_error_until_the_next_good_save(bench, write):
    session = bench(write("Old | A+"))
    write("")
    assert "errors" not in follow(session, 4)
    text = follow(session, 20)
    assert all(words in text for words in ("Old", "last good table", "no table here"))
    write("New | A+")
    assert "errors" not in follow(session)


def test_a_change_that_no_longer_fits_is_dropped_and_the_rest_kept(bench, write):
    session = bench(write(TWO))
    session.type("salpha B=0.5<enter>beta=0.5<enter><escape>")
    write(TWO.replace("XAB", "XAC"))
    assert "alpha B no longer fits" in follow(session)
    assert session.document.changes == {"beta": "0.5"}


AWKWARD = {
    "rest only": "A ..\nF ..",
    "f only": "A ..\nF 1?",
    "names": "[/b] 漢 \x1b[1m | (Töne)(漢字)A'+ | | rand/3A'-/2rest/+\norders: 3\nexpect: A' is on",
    "wide": "machine: depth\nalpha: 0.9\nspan: 3\n"
    "One | 3XABCDEGH+ | X-\nTwo | 300Y+\nexpect: A in One > A in Two",
}


@pytest.mark.parametrize("table", ["kamin", "pavlov", "renewal-abc", *AWKWARD])
@pytest.mark.parametrize("ascii_", [False, True])
def test_random_keys_at_random_sizes_always_fill_the_screen(bench, write, table, ascii_):
    def monkey():
        ascii_only.set(ascii_)
        rng = random.Random(f"{table} {ascii_}")
        keys = [*BY_KEY, "escape", "escape", "enter", "backspace", "1", "é", "f1"]
        session = bench(write(AWKWARD[table]) if table in AWKWARD else table)
        for _ in range(300):
            if rng.random() < 0.1:
                session.size = Size(
                    rng.choice([1, 20, 45, 80, 130]), rng.choice([1, 5, 12, 24, 50])
                )
            session.press(rng.choice(keys))
            session.request = None
            lines = session.lines()
            assert [width_of(spans) for spans in lines] == [
                session.size.width
            ] * session.size.height
            assert not ascii_ or all(plain(spans).isascii() for spans in lines)

    contextvars.copy_context().run(monkey)
