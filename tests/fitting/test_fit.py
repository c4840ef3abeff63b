"""Responses made by the plain loops give back their settings and their machine."""

import csv
import io
import random

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

import condbench
from condbench.machines import MACHINES
from tests import plain
from tests.app.driving import Bench, piloted

CUES = ("A", "B", "AB", "BC", "")


def design(rng, length):
    """Each set's chance of F changes every 40 trials. Rests are left out."""
    columns = []
    while len(columns) < length:
        chance = {cues: rng.choice([0.1, 0.5, 0.9]) for cues in CUES}
        drawn = [(cues, int(rng.random() < chance[cues])) for cues in rng.choices(CUES, k=40)]
        columns += [column for column in drawn if column != ("", 0)]
    return columns[:length]


def predictions(machine, columns, **settings):
    loop, lit = plain.LOOPS[machine]
    return np.array(loop(*plain.indexed(columns, lit), **settings)[0])


def simulated(machine, people, length=160, noise=0.02, as_choices=False):
    """A tenth of the responses are missing, and no two people have equally many trials."""
    rng, rows = random.Random(0), []
    for person, settings in enumerate(people):
        columns = design(rng, length + 7 * person)
        for (cues, f), v in zip(columns, predictions(machine, columns, **settings), strict=True):
            rating, choice = 1 + 3 * (v + rng.gauss(0, noise)), int(rng.random() < expit(8 * v - 4))
            response = None if rng.random() < 0.1 else choice if as_choices else rating
            rows.append((person, cues, f, response))
    log = dict(zip(("id", "cue", "outcome", "response"), zip(*rows, strict=True), strict=True))
    return log, condbench.from_trials(log, compounds="letters")


@pytest.mark.parametrize(
    ("machine", "people"),
    [
        ("rescorla-wagner", [{"alpha": 0.05}, {"alpha": 0.2}, {"alpha": 0.45}]),
        ("kalman", [{"noise": 2, "drift": 0.05}, {"noise": 0.5, "drift": 0.2}]),
        ("surprise", [{"rate": 0.6}]),
    ],
)
def test_ratings_give_back_their_settings(machine, people):
    fits = condbench.fit(simulated(machine, people, noise=0.002)[1], machine)
    for name in people[0]:
        assert fits[name] == approx([each[name] for each in people], rel=0.1)
    assert fits["intercept"] == approx([1] * len(people), abs=0.02)
    assert fits["slope"] == approx([3] * len(people), abs=0.05)


def test_choices_give_back_their_rate():
    _, table = simulated("rescorla-wagner", [{"alpha": 0.1}, {"alpha": 0.4}], 1_500, 0, True)
    fits = condbench.fit(table, "rescorla-wagner")
    assert fits["alpha"] == approx([0.1, 0.4], rel=0.2)
    assert fits["slope"] == approx([8, 8], rel=0.15)


@pytest.mark.parametrize(
    ("machine", "as_choices"),
    [("rescorla-wagner", False), ("kalman", False), ("configural", False), ("configural", True)],
)
def test_responses_give_back_their_machine(machine, as_choices):
    _, table = simulated(machine, [{}] * 3, 500 if as_choices else 160, as_choices=as_choices)
    fits = condbench.fit(table, ["rescorla-wagner", "kalman", "configural"])
    assert (fits.ranking[0].machine, fits.ranking[0].wins) == (machine, 3)


@pytest.mark.parametrize("as_choices", [False, True])
def test_scipy_finds_the_same_likelihood(as_choices):
    from scipy.optimize import minimize  # here, so that only one worker waits for it

    log, table = simulated("rescorla-wagner", [{"alpha": 0.25}], noise=0.2, as_choices=as_choices)
    y, columns = np.array(log["response"], float), [*zip(log["cue"], log["outcome"], strict=True)]
    scored = np.isfinite(y)

    def cost(x):
        line = (x[1] + x[2] * predictions("rescorla-wagner", columns, alpha=x[0]))[scored]
        if as_choices:
            return (np.logaddexp(0, line) - y[scored] * line).sum()
        return scored.sum() / 2 * (np.log(2 * np.pi * np.mean((y[scored] - line) ** 2)) + 1)

    theirs, ours = minimize(cost, [0.3, 0, 1]), condbench.fit(table, "rescorla-wagner")
    assert ours["log_likelihood"] == approx([-theirs.fun], abs=0.01)
    assert [ours[name][0] for name in ("alpha", "intercept", "slope")] == approx(theirs.x, rel=0.02)
    free = 3 if as_choices else 4  # the rate, the line, and any variance
    assert ours["bic"] == approx([free * np.log(scored.sum()) + 2 * theirs.fun], abs=0.02)


def test_pooled_participants_share_their_rate():
    _, table = simulated("rescorla-wagner", [{"alpha": 0.15}, {"alpha": 0.25}])
    first, second = condbench.fit(table, "rescorla-wagner", pooled=True)["alpha"]
    assert 0.15 < first == second < 0.25


def test_other_settings_can_be_freed():
    _, table = simulated("rescorla-wagner", [{"alpha": 0.3, "beta_off": 0.4}], noise=0.002)
    fits = condbench.fit(table, "rescorla-wagner", free="alpha,beta-off")
    assert (fits["alpha"], fits["beta-off"]) == (approx([0.3], rel=0.05), approx([0.4], rel=0.05))


@pytest.mark.parametrize(
    ("free", "said"),
    [
        ("alpha,beta", "cannot tell beta apart from alpha"),
        ("lambda", "cannot tell lambda apart from the intercept and the slope"),
        ("gamma", "rescorla-wagner has no gamma to free"),
        ("seed", "a free setting is a number"),
    ],
)
def test_what_cannot_be_fitted_is_refused(free, said):
    with pytest.raises(condbench.InputError, match=said):
        condbench.fit("simulated-ratings", "rescorla-wagner", free=free)


@pytest.mark.filterwarnings("ignore:these trials cannot fit")
@pytest.mark.parametrize("machine", MACHINES)
def test_a_fit_is_the_run_at_its_settings(machine):
    log, table = simulated("rescorla-wagner", [{}], 60)
    fits = condbench.fit(table, machine)
    settings = {name: values[0] for name, values in fits.items() if name in MACHINES[machine].free}
    v = np.nan_to_num(condbench.run(table, machine, **settings)["0"].v)
    errors = np.array(log["response"], float) - fits["intercept"][0] - fits["slope"][0] * v
    assert settings
    assert fits["sse"] == approx([np.nansum(errors**2)])


def test_doubtful_fits_are_marked(cli, write):
    rng, lines = random.Random(1), ["id,shock,scr"]
    shocks = [rng.randrange(2) for _ in range(60)]
    for last, shock in zip([0, *shocks], shocks, strict=False):
        lines += [f"noise,{shock},{rng.random()}", f"contrary,{shock},{rng.gauss(-last, 0.001)}"]
    out = cli("fit", write("\n".join(lines)), "--machine", "rescorla-wagner").out
    rows = {row.split()[0]: row for row in out.splitlines() if row}
    assert rows["noise"].endswith("no better than the baseline")
    assert rows["contrary"].endswith("alpha at bound; negative slope")


def test_the_command_gives_the_bundled_logs_rates(cli):
    out = cli("fit", "simulated-ratings", "--machine", "rescorla-wagner", "--format", "csv").out
    rows = list(csv.DictReader(io.StringIO(out)))
    machines = ["rescorla-wagner", "baseline", "habituation", "cue-means"]
    assert [row["machine"] for row in rows] == [name for name in machines for _ in range(6)]
    alphas = [float(row["alpha"]) for row in rows[:6]]
    assert alphas == approx([0.05, 0.1, 0.15, 0.2, 0.3, 0.4], abs=0.04)


def test_a_participant_who_cannot_be_fitted_is_left_out_and_named():
    log = {"id": [1] * 9 + [2] * 9, "us": [1, 0, 1] * 6, "rating": [*range(9)] + [5] * 9}
    with pytest.warns(UserWarning, match="1 participant left out.*: 2"):
        assert condbench.fit(log, "rescorla-wagner")["participant"] == ["1"]


@piloted
async def test_the_bench_fits_the_participant_in_view():
    async with Bench("simulated-ratings", machine="rescorla-wagner", group="sim4") as bench:
        await bench.type("f")
        await bench.until("rescorla-wagner fits at alpha")
        settings = bench.dashboard.selection.table.settings
        assert settings["sim4"].entry("alpha").value == approx(0.2, abs=0.04)
        assert not settings["sim5"].entry("alpha")


def test_one_participants_setting_is_theirs_alone():
    usual = condbench.fit("simulated-ratings", "configural")
    changed = condbench.fit("simulated-ratings", "configural", **{"beta-off in sim1": 0.02})
    assert changed["beta"][1:] == approx(usual["beta"][1:], abs=2e-3)
    assert changed["sse"][0] > 1.1 * usual["sse"][0]


def test_a_setting_that_is_fixed_for_one_participant_is_fitted_for_the_rest():
    usual = condbench.fit("simulated-ratings", "rescorla-wagner")
    changed = condbench.fit("simulated-ratings", "rescorla-wagner", **{"alpha in sim1": 0.05})
    assert changed["alpha"] == approx([0.05, *usual["alpha"][1:]], abs=2e-3)
    # AIC charges 2 for each of the intercept, the slope, the variance and any alpha.
    charges = np.add(changed["aic"], np.multiply(2, changed["log_likelihood"]))
    assert charges[:2] == approx([6, 8])


def test_a_setting_cannot_be_both_set_and_free():
    with pytest.raises(condbench.InputError, match="both set and free"):
        condbench.fit("simulated-ratings", "rescorla-wagner", free="alpha", alpha=0.1)
