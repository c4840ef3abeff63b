"""Rivals, predictors, trials, intervals, figures and recovery, against plain loops under SciPy."""

import io
import random
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import brentq, minimize, minimize_scalar
from scipy.special import expit
from scipy.stats import chi2

import condbench
from condbench.engine import progress
from condbench.fitting.figure import means_by_trial
from condbench.fitting.fit import solve
from condbench.fitting.regression import logistic
from condbench.fitting.request import Request
from tests import plain
from tests.fitting.test_fit import design, predictions, simulated

RW = "rescorla-wagner"
either_response = pytest.mark.parametrize("as_choices", [False, True], ids=["ratings", "choices"])


def log_of(people):
    """Each person is their columns and their responses."""
    rows = [
        (person, cues, f, y)
        for person, (columns, responses) in enumerate(people)
        for (cues, f), y in zip(columns, responses, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["id", "cue", "outcome", "response"])
    return condbench.from_trials(frame, compounds="letters")


def noisy(line, as_choices, rng, noise=0.1):
    if as_choices:
        return (rng.random(len(line)) < expit(6 * (line - line.mean()))).astype(float)
    return line + rng.normal(0, noise, len(line))


def log_likelihood(predictors, y, as_choices):
    """Of the best line through some predictors."""
    x, y = np.column_stack([np.ones(len(y)), *predictors])[np.isfinite(y)], y[np.isfinite(y)]
    if not as_choices:
        variance = np.mean((y - x @ np.linalg.lstsq(x, y)[0]) ** 2)
        return -len(y) / 2 * (np.log(2 * np.pi * variance) + 1)

    def cost(line):
        return (np.logaddexp(0, x @ line) - y * (x @ line)).sum(), x.T @ (expit(x @ line) - y)

    return -minimize(cost, np.zeros(x.shape[1]), jac=True).fun


def best_along(worth, low, high):
    """The greatest worth between two logs, and where it is."""
    grid = np.linspace(np.log(low), np.log(high), 13)
    at = np.argmax([worth(np.exp(each)) for each in grid])
    bounds = grid[max(at - 1, 0)], grid[min(at + 1, 12)]
    found = minimize_scalar(lambda log: -worth(np.exp(log)), bounds=bounds, options={"xatol": 1e-4})
    return -found.fun, np.exp(found.x)


def pearce_hall(columns, salience=0.2, gamma=0.2, attention=0.8):
    """v, δ and the active cues' summed attention, from before each trial."""
    w, alpha, rows = dict.fromkeys("ABC", 0.0), dict.fromkeys("ABC", attention), []
    for cues, f in columns:
        v = sum(w[cue] for cue in cues)
        rows.append((v, f - v, sum(alpha[cue] for cue in cues)))
        for cue in cues:
            w[cue] += salience * alpha[cue] * (f if f >= v else f - v)
            alpha[cue] += gamma * (abs(f - v) - alpha[cue])
    return np.array(rows).T


@pytest.mark.parametrize(("is_rough", "within"), [(False, 1e-4), (True, 0.03)])
def test_the_logistic_line_is_the_best_even_where_a_few_trials_stand_far_out(is_rough, within):
    n, scored = np.arange(150), np.ones((1, 150))
    y = noisy(0.6 * np.exp(-n / 20), True, np.random.default_rng(1))
    predictors = np.exp(-n[:, np.newaxis] / np.geomspace(3, 3_000, 20))
    expected = [log_likelihood([(x - x.mean()) / x.std()], y, True) for x in predictors.T]
    ours = logistic([predictors[np.newaxis]], y[np.newaxis], scored, is_rough)
    assert ours.log_likelihood[0] == approx(expected, abs=within)


def test_choices_that_the_cues_alone_decide_are_fitted_perfectly():
    log = {"cue": ["tone", "lamp"] * 10, "us": [1, 0] * 10, "choice": [1, 0] * 10}
    rivals = pd.DataFrame(condbench.fit(log, RW).rivals).set_index("machine")
    assert rivals.log_likelihood[["cue-means", "baseline"]].tolist() == approx(
        [0, 20 * np.log(0.5)], abs=1e-5
    )


# Rivals


@either_response
def test_habituation_wins_where_responses_only_habituate(as_choices):
    rng, n = np.random.default_rng(0), np.arange(150)
    people = [
        (design(random.Random(tau), 150), noisy(0.5 * np.exp(-n / tau), as_choices, rng))
        for tau in (20, 40, 80)
    ]
    fits = condbench.fit(log_of(people), [RW, "configural", "kalman"])
    assert (fits.ranking[0].machine, fits.ranking[0].wins) == ("habituation", 3)

    ours, y = pd.DataFrame(fits.rivals).query("machine == 'habituation'").iloc[0], people[0][1]
    worth, tau = best_along(lambda t: log_likelihood([np.exp(-n / t)], y, as_choices), 3, 1e4)
    assert (ours.log_likelihood, ours.tau) == (approx(worth, abs=1e-3), approx(tau, rel=0.01))
    assert ours.bic == approx((3 if as_choices else 4) * np.log(150) - 2 * worth, abs=0.01)


@either_response
def test_cue_means_wins_where_each_set_of_cues_has_its_own_response(as_choices):
    columns, means = (
        design(random.Random(0), 300),
        {"A": 0.6, "B": 0, "AB": 0.1, "BC": 0.5, "": 0.3},
    )
    y = noisy(np.array([means[c] for c, _ in columns]), as_choices, np.random.default_rng(0))
    y[::7] = np.nan
    fits = condbench.fit(log_of([(columns, y)]), RW)
    dummies = [[cues == each for cues, _ in columns] for each in list(means)[1:]]
    worth, free = log_likelihood(dummies, y, as_choices), 5 if as_choices else 6
    assert fits.ranking[0].machine == "cue-means"
    assert fits.ranking[0].bic == approx(free * np.log(np.isfinite(y).sum()) - 2 * worth, abs=1e-4)


def test_python_keeps_the_rivals_apart():
    one, two = (condbench.fit("simulated-ratings", m) for m in (RW, [RW, "surprise"]))
    assert set(one["machine"]) == {RW}
    assert set(two["machine"]) == {RW, "surprise", "baseline"}
    assert set(one.rivals["machine"]) == {"baseline", "habituation", "cue-means"}


# Like with like


def test_machines_that_tie_share_the_win():
    """With one cue to a trial, these are the same rule."""
    ranking = condbench.fit("simulated-ratings", [RW, "surprise"]).ranking
    assert {rank.machine: rank.wins for rank in ranking if rank.wins} == {RW: 3, "surprise": 3}


@pytest.mark.parametrize(
    ("asked", "lack", "left"),
    [
        ({"rate": 0.2}, "no rate to set", {"surprise"}),
        ({"free": "drift"}, "no drift to free", {"kalman"}),
        ({"predictors": "v,variance"}, "no trace variance", {"kalman"}),
    ],
)
def test_a_machine_that_lacks_what_is_asked_is_left_out_or_refused(asked, lack, left):
    with pytest.warns(UserWarning, match=rf"left out \(has {lack}\): {RW}, pearce-hall"):
        assert set(condbench.fit("simulated-ratings", **asked)["machine"]) == left
    with pytest.raises(condbench.InputError, match=f"{RW} has {lack}"):
        condbench.fit("simulated-ratings", [*left, RW], **asked)


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"rate": 0.2, "drift": 0.1}, "none of the usual machines is left"),
        ({"predictors": "atention"}, "Did you mean attention?"),
        ({"predictors": "habituation"}, "as a rival"),
        ({"rate": [0.1, 0.2]}, "one value for a setting"),
    ],
)
def test_a_fit_that_cannot_be_made(asked, said):
    with pytest.raises(condbench.InputError, match=said):
        condbench.fit("simulated-ratings", **asked)


def test_a_fit_past_the_limit_is_refused_before_it_starts():
    log = {"cue": [f"c{n}x" for n in range(1_000)], "us": [1, 0] * 500, "rating": range(1_000)}
    with (
        progress.listening(pytest.fail),
        pytest.raises(condbench.InputError, match="updates in a fit of kalman"),
    ):
        condbench.fit(log, [RW, "kalman"])


def test_a_machine_that_takes_no_negative_sizes_is_left_out():
    rng = np.random.default_rng(0)
    sizes, w, ratings = rng.choice([2, 0, -1], 60).tolist(), 0, []
    for size in sizes:
        ratings.append(w + rng.normal(0, 0.01))
        w += 0.3 * (size - w)
    with pytest.warns(UserWarning) as caught:
        fits = condbench.fit({"reward": sizes, "rating": ratings}, amounts="F")
    assert re.match(r"left out \(takes no .*pearce-hall", str(caught[0].message))
    assert (fits["machine"][0], fits["alpha"][0]) == (RW, approx(0.3, abs=0.01))
    assert fits.trials["outcome"][:60] == sizes


# Predictors and scored trials


def test_a_trace_is_not_summed_over_a_smaller_compounds_unique_cue():
    """AB lights A, B and [AB]. ABC lights A, B, C and [ABC], but not [AB]."""
    columns = [("AB", 1)] * 6 + [("ABC", 1)] * 6
    log = log_of([(columns, np.linspace(0, 1, 12))])
    fits = condbench.fit(log, "associability", unique_cues=True, gamma=0.2, free="beta")
    lit = [([0, 1, 3], 1)] * 6
    vs, _ = plain.associability("ABC12", lit, beta=fits["beta"][0])
    used = new = 0.8
    for v in vs:
        used = 0.2 * abs(1 - v) + 0.8 * used
    assert fits.trials["attention"][6] == approx(2 * used + 2 * new)


@either_response
def test_a_response_can_follow_attention_and_habituation_as_well_as_v(as_choices):
    columns, n = design(random.Random(0), 200), np.arange(200)
    v, _, attention = pearce_hall(columns, gamma=0.4)
    line = 0.3 * v + 0.5 * attention + np.exp(-n / 30)
    y = noisy(line, as_choices, np.random.default_rng(1), 0.02)
    predictors = "v,attention,habituation"
    fits = condbench.fit(log_of([(columns, y)]), "pearce-hall", free="gamma", predictors=predictors)

    def cost(x):
        v, _, attention = pearce_hall(columns, gamma=x[0])
        return -log_likelihood([v, attention, np.exp(-n / x[1])], y, as_choices)

    ours = [fits["gamma"][0], fits["tau"][0]]
    theirs = minimize(cost, [0.4, 30], method="Nelder-Mead", options={"xatol": 0.1, "fatol": 1e-3})
    assert fits["log_likelihood"][0] == approx(-cost(ours), abs=1e-4)
    assert fits["log_likelihood"][0] > -theirs.fun - 0.01
    assert fits["aic"][0] == approx(2 * (6 if as_choices else 7) + 2 * cost(ours), abs=1e-3)
    slopes = [fits[name][0] for name in ("slope", "slope_attention", "slope_habituation")]
    assert as_choices or slopes == approx([0.3, 0.5, 1], abs=0.04)


def test_only_the_scored_trials_count_but_all_teach():
    log, _ = simulated(RW, [{"alpha": 0.25}], noise=0.1)
    fits = condbench.fit(log, RW, compounds="letters", scored="outcome=0")
    y = np.where(log["outcome"], np.nan, np.array(log["response"], float))
    columns = [*zip(log["cue"], log["outcome"], strict=True)]
    worth, alpha = best_along(
        lambda alpha: log_likelihood([predictions(RW, columns, alpha=alpha)], y, False), 1e-3, 1
    )
    assert fits["n"] == [np.isfinite(y).sum()]
    assert (*fits["log_likelihood"], *fits["alpha"]) == approx((worth, alpha), abs=1e-3)


# Trials


@either_response
def test_the_trials_add_up_to_their_fit(cli, as_choices):
    pd.DataFrame(simulated(RW, [{}, {}], 50, 0.1, as_choices)[0]).to_csv("log.csv", index=False)
    options = ("--machine", RW, "--machine", "counting", "--compounds", "letters", "--format")
    fits, trials = (
        pd.read_csv(io.StringIO(cli("fit", "log.csv", *options, each).out))
        for each in ("csv", "trials")
    )
    errors = trials.assign(sse=(trials.response - trials.fitted) ** 2)
    sums = errors.groupby(["machine", "participant"], sort=False).sse.sum()
    assert sums.tolist() == approx(fits.sse[:4].tolist())
    assert trials.trial.tolist() == [*range(1, 51), *range(1, 58)] * 2


@pytest.mark.parametrize("timing", [{}, {"idle": 2}])
def test_a_trials_traces_are_from_before_it(timing):
    log, table = simulated(RW, [{}, {}], 40)
    fits = condbench.fit(table, "pearce-hall", free="salience", **timing)
    trials, last = pd.DataFrame(fits.trials).query("participant == '1'"), slice(40, None)
    assert list(trials) == [
        *("machine", "participant", "trial", "cues", "outcome", "response", "fitted"),
        *("v", "delta", "attention"),
    ]
    columns = [*zip(log["cue"][last], log["outcome"][last], strict=True)]
    assert [*zip(map(sorted, trials.cues), trials.outcome, strict=True)] == [
        ([*cues], f) for cues, f in columns
    ]
    expected = pearce_hall(columns, salience=fits["salience"][1])
    assert approx(expected) == trials[["v", "delta", "attention"]].to_numpy().T


def test_the_error_of_a_long_trial_is_that_at_its_outcome():
    log = {"us": [1, 0, 1] * 4, "rating": range(12)}
    trials = condbench.fit(log, RW, alpha=0.5, duration=2).trials
    assert trials["v"][:2] + trials["delta"][:2] == [0, 0.5, 1, -0.25]


# Intervals


@either_response
def test_an_interval_is_where_the_likelihood_falls_by_half_of_chi_squared(as_choices):
    columns = design(random.Random(0), 200)
    y = noisy(predictions(RW, columns, alpha=0.2), as_choices, np.random.default_rng(0), 0.3)
    fits = condbench.fit(log_of([(columns, y)]), RW, intervals=True)
    least, best = fits["log_likelihood"][0] - chi2.ppf(0.95, 1) / 2, fits["alpha"][0]

    def excess(alpha):
        return log_likelihood([predictions(RW, columns, alpha=alpha)], y, as_choices) - least

    ends = [brentq(excess, 1e-3, best, xtol=1e-5), brentq(excess, best, 0.9, xtol=1e-5)]
    assert fits["alpha_low"] + fits["alpha_high"] == approx(ends, rel=2e-3)


def test_an_interval_lets_the_other_settings_make_up_for_it():
    columns = design(random.Random(0), 150)
    y = noisy(predictions(RW, columns, alpha=0.3, beta_off=0.5), False, np.random.default_rng(0))
    fits = condbench.fit(log_of([(columns, y)]), RW, free="alpha,beta-off", intervals=True)

    def profile(alpha):
        def worth(off):
            return log_likelihood([predictions(RW, columns, alpha=alpha, beta_off=off)], y, False)

        return best_along(worth, 1e-3, 1)[0]

    least = fits["log_likelihood"][0] - chi2.ppf(0.95, 1) / 2
    ends = fits["alpha_low"] + fits["alpha_high"]
    assert [*map(profile, ends)] == approx([least, least], abs=0.1)


def test_about_95_per_cent_of_the_intervals_hold_the_true_value():
    rng, columns = np.random.default_rng(0), design(random.Random(0), 100)
    v = predictions(RW, columns, alpha=0.15)
    fits = condbench.fit(
        log_of((columns, noisy(v, False, rng, 0.2)) for _ in range(400)), RW, intervals=True
    )
    held = (np.array(fits["alpha_low"]) < 0.15) & (np.array(fits["alpha_high"]) > 0.15)
    assert held.mean() == approx(0.95, abs=0.03)  # nearly three standard errors


def test_an_interval_stops_at_the_bounds_and_a_fixed_setting_has_none():
    rng, columns = np.random.default_rng(3), [("A", at % 2) for at in range(20)]
    table = log_of((columns, rng.random(20)) for _ in range(2))
    fits = condbench.fit(table, RW, intervals=True, **{"alpha in 1": 0.3})
    assert fits["alpha_low"] + fits["alpha_high"] == approx([0.001, np.nan, 1, np.nan], nan_ok=True)


def test_pooled_participants_share_a_narrower_interval():
    _, table = simulated(RW, [{}] * 4, 80, noise=0.1)
    apart, pooled = (condbench.fit(table, RW, pooled=p, intervals=True) for p in (False, True))
    (low,), (high,) = set(pooled["alpha_low"]), set(pooled["alpha_high"])
    assert low < 0.2 < high
    assert high - low < min(np.subtract(apart["alpha_high"], apart["alpha_low"]))


# The figure


def test_the_figure_has_the_means_of_the_trials(cli):
    (model, *_), _ = Request([RW]).models(condbench.load("simulated-ratings"))
    trials = pd.DataFrame(condbench.fit("simulated-ratings", RW).trials).dropna(subset="response")
    expected = trials.query("cues == 'tone'").groupby("trial")[["response", "fitted"]].mean()
    assert approx(expected.reset_index().to_numpy()) == means_by_trial(solve(model))["tone"].T

    assert cli("plot", "simulated-ratings", "--fit", "--machine", RW, "-o", "fit.svg").status == 0
    svg = Path("fit.svg").read_text(encoding="utf-8")
    assert all(f">{word}<" in svg for word in ("tone", "light", "response", "fitted"))
    condbench.fit("simulated-ratings", ["counting", RW]).plot("best.svg")
    assert Path("best.svg").read_text(encoding="utf-8") == svg


# Recovery


def test_trials_that_tell_the_machines_apart_give_back_machines_and_settings():
    _, table = simulated(RW, [{"alpha": alpha} for alpha in (0.05, 0.1, 0.2, 0.4)], 100, 0.05)
    recovery = condbench.recover(table, [RW, "configural"])
    assert recovery.participants == {RW: 32, "configural": 32}
    assert recovery.correlations[RW]["alpha"] > 0.95
    assert min(recovery.taken_for[machine][machine] for machine in (RW, "configural")) > 0.9
    assert not recovery.confused


def test_recovery_says_where_the_trials_cannot_tell_two_machines_apart(cli):
    command = ("recover", "simulated-ratings", "--machine", RW, "--machine", "surprise")
    assert f"These trials cannot tell {RW} from surprise." in cli(*command).out
    rows = pd.read_csv(io.StringIO(cli(*command, "--format", "csv").out))
    shares = rows.query("measure == 'taken_for' and value > 0")
    assert shares.value.tolist() == [0.5] * 4


@pytest.mark.filterwarnings("ignore:these trials cannot tell")
def test_recovery_reports_its_progress_steadily():
    reports = []
    with progress.listening(reports.append):
        condbench.recover(simulated(RW, [{}] * 30, 20)[1], [RW, "surprise"])
    assert reports[-1] > 0.9
    assert np.diff([0, *reports]).max() < 0.1


@either_response
def test_simulated_participants_have_the_fitted_noise_and_the_same_gaps(as_choices):
    (model, *_), _ = Request([RW]).models(simulated(RW, [{}], 60, 0.3, as_choices)[1])
    solution, (y,) = solve(model), model.responses.values
    drawn = np.array(
        model.responses.simulated(solution.expected, 2_000, np.random.default_rng(0)).values
    )
    (mean,), (fit,) = solution.expected, solution.fits
    spread = np.sqrt(mean * (1 - mean) if as_choices else np.full(len(y), fit.sse / fit.n))
    assert (np.isnan(drawn) == np.isnan(y)).all()
    assert drawn.mean(axis=0) == approx(mean + 0 * y, abs=0.1 * spread.max(), nan_ok=True)
    assert drawn.std(axis=0) == approx(spread + 0 * y, abs=0.1 * spread.max(), nan_ok=True)


# Settings that only some participants' trials can fit


@pytest.mark.parametrize("controls_first", [False, True])
def test_a_setting_with_no_effect_on_a_participant_has_no_value_and_no_cost(controls_first):
    rng, columns = np.random.default_rng(0), design(random.Random(0), 80)
    learner = columns, noisy(predictions(RW, columns, alpha=0.3), False, rng, 0.01)
    controls = [([("A", 0)] * 20, rng.random(20)) for _ in range(9)]
    fits = condbench.fit(
        log_of([*controls, learner] if controls_first else [learner, *controls]), RW
    )
    rows = pd.DataFrame(fits).sort_values("n", ascending=False)
    assert rows.alpha.tolist() == approx([0.3] + [np.nan] * 9, abs=0.01, nan_ok=True)
    assert (rows.aic + 2 * rows.log_likelihood).tolist() == approx([8] + [6] * 9)
    assert fits.ranking[0].medians == {"alpha": approx(0.3, abs=0.01)}


@pytest.mark.parametrize("pooled", [False, True])
def test_a_cue_that_only_the_last_participant_meets_can_be_fitted(pooled):
    rng, people = np.random.default_rng(0), []
    for cue, alpha in [("A", 0.1)] * 9 + [("B", 0.4)]:
        columns = [(cue, int(f)) for f in rng.random(30) < 0.6]
        people.append((columns, noisy(predictions(RW, columns, alpha=alpha), False, rng, 0.005)))
    fits = condbench.fit(log_of(people), RW, free="alpha A,alpha B", pooled=pooled)
    assert [fits["alpha A"][0], fits["alpha B"][-1]] == approx([0.1, 0.4], abs=0.02)
    assert np.isnan(fits["alpha B"][0]) != pooled
