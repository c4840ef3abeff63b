"""Opening, changing, exporting and following a table and its rule."""

import json
import re
from pathlib import Path

import pytest
from textual import events

import condbench
from condbench.design.table import Source
from tests.app.driving import Bench, piloted
from tests.app.test_keys import TWO

RULE = """\
import condbench

class Mine(condbench.Machine):
    speed = condbench.Number(0.5, "how fast")

    def step(self, state, column):
        v = self.predict(state, column)
        return {"w": state["w"] + self.speed * column.lit}, {"v": v, "delta": column.f - v}
"""


def row_of(name, text):
    return re.search(rf"(?m)^[› ] ({name} .*)", text)[1].split()


@piloted
async def test_open_by_part_of_a_name_or_by_path(write, tmp_path):
    write(TWO, "my design.txt"), write("G | 4A", "broken.txt")
    async with Bench() as bench:
        assert (await bench.type("oDESI<enter>")).startswith("my design")
        assert (await bench.type("oblocking<enter>")).startswith("blocking")
        assert (await bench.type("o./my design.txt<enter>")).startswith("my design")
        assert (await bench.type("obroken<enter>")).startswith("my design")
        assert "broken.txt:1: a trial ends in" in bench.text


@piloted
async def test_settings_show_their_source_and_the_bench_beats_the_rest(write):
    async with Bench(write("alpha A: 0.4\nbeta: 0.5\n" + TWO), size=(80, 40), lambda_=2) as bench:
        text = await bench.type("s")
        assert row_of("beta", text)[1:4] == ["0.5", "line", "2"]
        assert row_of("lambda", text)[1:3] == ["2", "--set"]
        assert "0.4 × 0.5 × 2.00 = 0.40" in text
        assert "0.1 × 0.5 × 2.00 = 0.10" in await bench.type("alpha=0.1<enter>")
        assert "lambda = 2; alpha = 0.1" in bench.text
        assert "0.4 × 0.5 × 2.00 = 0.40" in await bench.type("alpha=<enter>")


@piloted
async def test_a_default_that_depends_on_the_group_is_listed_as_it_is_used(write):
    async with Bench(write("machine: td\nduration: 30\nG | 2A+")) as bench:
        assert row_of("horizon", await bench.type("shorizon"))[1:3] == ["30", "default"]
        assert "horizon = 31" in await bench.type(">")


@piloted
async def test_each_reinforcer_is_a_group_and_a_setting_can_be_for_one_or_for_all(write):
    table = write("machine: rescorla-wagner\nreinforcer: food, shock\nG | A+(food)(shock=2)")
    async with Bench(table, size=(80, 40)) as bench:
        assert "0.5 × 1 × 1.00 = 0.50" in await bench.type("salpha in G=0.5<enter>")
        assert "0.5 × 1 × 2.00 = 1.00" in await bench.type("<escape><ctrl+g>shock<enter>")
        assert "0.1 × 1 × 2.00 = 0.20" in await bench.type("salpha in G for shock=0.1<enter>")
        assert "0.5 × 1 × 1.00 = 0.50" in await bench.type("<escape>g")


@piloted
async def test_a_fit_owes_nothing_to_an_earlier_one_and_keeps_the_users_own_changes(write):
    """Both machines have `attention`, which only the first fits."""
    table = write("G | 8A+\nobserved A: 1, 3, 6, 8, 9, 9.5, 9.7, 9.8")

    async def changes_after(*machines):
        async with Bench(table) as bench:
            assert "f fit" in await bench.type("slambda=2<enter><escape>")
            for machine in machines:
                await bench.type(f"<ctrl+n>{machine}<enter>f")
                await bench.until(f"{machine} fits at")
            fitted = in_force(bench)
            await bench.type("m")
            assert in_force(bench) == {"lambda": 2}
            await bench.type("M")
            assert in_force(bench) == fitted
            return fitted

    def in_force(bench):
        entries = bench.dashboard.selection.table.entries
        return {each.name: each.value for each in entries if each.source == Source.BENCH}

    alone = await changes_after("associability")
    assert set(alone) == {"lambda", "beta", "gamma"}
    assert await changes_after("pearce-hall", "associability") == alone


@piloted
async def test_an_arrow_mends_a_digit_and_nudging_has_its_own_keys():
    async with Bench() as bench:
        await bench.type("srate=0.5<left>")
        assert not bench.dashboard.document.changes
        assert "rate = 0.25" in await bench.type("2<enter>")
        assert "rate = 0.35" in await bench.type("><less_than_sign>>>")
        assert "strength" in bench.text  # the list has made way for the plots
        assert [given.value for given in bench.dashboard.document.changes.values()] == [0.35]


@pytest.mark.parametrize("own", ["", "running-mean: on\nbeta: 0.5\n"])
@piloted
async def test_a_setting_that_is_switched_or_nudged_back_is_no_longer_a_change(write, own):
    async with Bench(write(own + TWO)) as bench:
        before = bench.text
        assert await bench.type("a") != before
        assert await bench.type("a") == before
        assert not bench.dashboard.document.changes
        assert "beta = " in await bench.type("sbeta<less_than_sign><escape>")
        assert await bench.type("sbeta><escape>") == before


@piloted
async def test_a_change_is_found_again_however_it_is_written(write):
    async with Bench(write("stages: a, b\n" + TWO)) as bench:
        await bench.type("sbeta_off=0.3<enter>lambda during a=2<enter>alpha in One=0.5<enter>")
        await bench.type("beta-off=<enter>lambda during 1=<enter>alpha>")
        assert bench.dashboard.selection.warnings == ["alpha in One = 0.55"]


@piloted
async def test_a_bad_setting_changes_nothing():
    async with Bench() as bench:
        before = bench.text
        assert "rate lies between 0 and 1" in await bench.type("srate=7<enter>")
        assert (await bench.type("<escape>")).splitlines()[:-1] == before.splitlines()[:-1]


@piloted
async def test_a_diverging_machine_says_so_and_the_bench_goes_on():
    async with Bench(alpha=1) as bench:
        assert "surprise has no alpha" in bench.text
        assert "diverges at column 9" in await bench.type("mm")
        assert "◊[XB]" in await bench.type("jl]m")


@piloted
async def test_exports_take_a_name_and_never_overwrite():
    async with Bench() as bench:
        for kind in ("text", "text", "svg", "csv", "json", "figure"):
            await bench.type(f"x{kind}<enter><enter>")
            await bench.until("Saved")
        assert "is already there" in await bench.type(
            "xcsv<enter><ctrl+u>kamin-surprise.json<enter>"
        )
    assert [path.read_text() for path in Path().glob("*.txt")] == [condbench.render("kamin")] * 2
    assert json.loads(Path("kamin-surprise.json").read_text())["machine"] == "surprise"
    assert Path("kamin-surprise-figure.png").read_bytes().startswith(b"\x89PNG")


@piloted
async def test_the_worksheet_and_a_slide_are_those_of_the_commands(cli):
    exports = {
        "xworksheet": "steps.txt",
        "g:9<enter>kxslide": "plots.svg",
        "cxslide": "groups.svg",
    }
    async with Bench() as bench:
        for keys, name in exports.items():
            await bench.type(f"{keys}<enter><ctrl+u>{name}<enter>")
            await bench.until(f"Saved {name}")
    assert Path("steps.txt").read_text() == cli("run", "kamin", "--format", "steps").out
    plot = ("plot", "kamin", "--column", 9, "--unit", "XA")
    cli(*plot, "--group", "Control", "-o", "a.svg"), cli(*plot, "--view", "groups", "-o", "b.svg")
    assert Path("plots.svg").read_text() == Path("a.svg").read_text()
    assert Path("groups.svg").read_text() == Path("b.svg").read_text()


@piloted
async def test_a_slide_of_the_tests_has_every_group_in_view(write):
    async with Bench(write("".join(f"G{n} | A+ | A?\n" for n in range(10))), view="tests") as bench:
        await bench.type("xslide<enter><ctrl+u>tests.svg<enter>")
        await bench.until("Saved tests.svg")
    assert len(re.findall(r">G\d<", Path("tests.svg").read_text())) == 10


@pytest.mark.parametrize(
    ("given", "typed"),
    [({"alpha X": 0.01}, ""), ({"alpha in Partial": 0.05}, ""), ({}, "alpha in Partial=0.05")],
)
@piloted
async def test_the_bench_shows_a_fit_with_the_settings_that_it_yielded_to(given, typed):
    narrow = given or {"alpha in Partial": 0.05}
    (r2,) = condbench.fit("wagner-1967", "rescorla-wagner", **narrow)["r2"]
    async with Bench("wagner-1967", **given) as bench:
        await bench.type(f"s{typed}<enter><escape>f" if typed else "f")
        await bench.until("fits at")
        assert f"r = {r2**0.5:.2f}" in (await bench.settled()).splitlines()[0]


@piloted
async def test_a_participants_fit_keeps_a_setting_for_one_cue():
    options = {"machine": "rescorla-wagner", "alpha": {"tone": 0.5}}
    async with Bench("simulated-ratings", **options) as bench:
        await bench.type("f")
        await bench.until("fits at")
        run = condbench.run(bench.dashboard.selection.table)["sim1"]
    assert run.w["tone"][0] == 0.5  # its first trial is reinforced


@pytest.mark.parametrize("name", ["no/folder.csv", "x" * 300, "~nobody-at-all/a.csv"], ids=len)
@piloted
async def test_an_export_that_cannot_be_written_says_why(name):
    async with Bench(size=(400, 10)) as bench:
        await bench.type("xcsv<enter><ctrl+u>")
        bench.app.post_message(events.Paste(name))
        await bench.type("<enter>")
        await bench.until("cannot write")


@piloted
async def test_an_export_is_of_the_table_as_it_is_when_it_is_written(write):
    async with Bench(write("Old | A+")) as bench:
        await bench.type("xcsv<enter>")
        write("New | A+")
        await bench.until("New")
        await bench.type("<enter>")
        await bench.until("Saved")
    assert ",New," in Path("table-depth.csv").read_text()


@piloted
async def test_editing_a_bundled_table_makes_a_copy_and_keeps_the_place(write):
    write("mine", "my-kamin.txt")
    async with Bench() as bench:
        assert "my-kamin-2  Control group" in await bench.type("g]e")
        assert "column 8 of" in bench.text
    assert condbench.render("my-kamin-2.txt", "units") == condbench.render("kamin", "units")
    assert Path("my-kamin.txt").read_text() == "mine"


@piloted
async def test_a_save_keeps_the_group_machine_column_and_selection(write):
    async with Bench(write(TWO)) as bench:
        await bench.type("gm]jl")
        write(TWO.replace("One", "Zero | A+\nOne").replace("6XAB", "9XAB"))
        text = await bench.until("Two 3/3   machine: pearce-hall")
    assert "column 7 of 15" in text
    assert "›■ ◊[XB]" in text


@piloted
async def test_a_save_by_rename_behind_a_symlink(write):
    Path("link.txt").symlink_to(write("Old | A+"))
    async with Bench("link.txt") as bench:
        Path("table.txt").unlink()
        assert not any(bench.dashboard.document.is_stale() for _ in range(4))
        Path(write("New | A+", "swap")).rename("table.txt")
        await bench.until("New")


@piloted
async def test_a_file_that_stays_empty_is_an_error_until_the_next_good_save(write):
    async with Bench(write("Old | A+")) as bench:
        write("")
        text = await bench.until("no table here")
        assert "Old" in text
        assert "last good table" in text
        write("New | A+")
        assert "errors" not in await bench.until("New")


@piloted
async def test_a_change_that_no_longer_fits_is_dropped_and_the_rest_kept(write):
    async with Bench(write(TWO)) as bench:
        await bench.type("salpha B=0.5<enter>beta=0.5<enter><escape>")
        write(TWO.replace("XAB", "XAC"))
        await bench.until("alpha B no longer fits")
        assert bench.dashboard.selection.warnings == ["beta = 0.5"]


@piloted
async def test_the_bench_follows_saves_of_a_rule_and_shows_an_error_at_its_line(write):
    async with Bench(write("G | 3A+"), machine=write(RULE, "mine.py")) as bench:
        await bench.type("<tab>")
        assert "p̂ goes 0.00 → 0.25" in await bench.type("sspeed=0.25<enter><escape>")
        write(RULE.replace("self.speed *", "2 * self.speed *"), "mine.py")
        await bench.until("p̂ goes 0.00 → 0.50")
        write(RULE.replace("column.lit", "colum.lit"), "mine.py")
        await bench.until("mine.py:8:48: NameError")
