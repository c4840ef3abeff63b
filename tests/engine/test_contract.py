"""A rule of the user's own, with a matrix of state, and rules that break the contract."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import condbench
from condbench import LEARNER
from condbench.engine.contract import check_contract
from condbench.machines import MACHINES
from condbench.machines.rescorla_wagner import RescorlaWagner


class Chained(condbench.ChannelMachine):
    """A cue also predicts F through the cues that it has been seen with."""

    state = {"w": (LEARNER,), "links": (LEARNER, LEARNER)}
    rate = condbench.Number(0.3, "how fast it learns", scope="channel", grid=(0.1, 0.5))

    def predict(self, state, column):
        evoked = column.total(state["links"]) * (1 - column.lit)
        return ((column.lit + evoked) * state["w"]).sum(axis=0)

    def step(self, state, column):
        v, lit = self.predict(state, column), column.lit
        links = state["links"] + 0.2 * lit[:, None] * (lit[None] - state["links"])
        w = state["w"] + self.rate * (column.f - v) * lit
        return {"w": w, "links": links}, {"v": v, "delta": column.f - v}


def by_hand(trials, asked, rate=0.3):
    w, links = dict.fromkeys("AB", 0.0), {(i, j): 0.0 for i in "AB" for j in "AB"}

    def predict(cues):
        return sum(w[j] * (1 if j in cues else sum(links[i, j] for i in cues)) for j in "AB")

    for cues, f in trials:
        delta = f - predict(cues)
        for i in cues:
            w[i] += rate * delta
            for j in "AB":
                links[i, j] += 0.2 * ((j in cues) - links[i, j])
    return predict(asked)


TEXT = "G | 4AB- | rand/5A+/0B+ | B?\nOther | 2AB+\nexpect: response B in G > 0"
TRIALS = [("AB", 0)] * 4 + [("A", 1)] * 5


def test_a_matrix_of_state_gives_the_same_figures_by_every_road():
    table, wanted = condbench.parse(TEXT), by_hand(TRIALS, "B")
    run = condbench.run(table, Chained)["G"]
    tidy = condbench.tidy(run)
    roads = {
        "probe": run.v[-1],
        "frame": run.at(9).units["B"].p_hat,
        "trace": run.trace("p_hat", "B")[8],
        "claim": condbench.check(table, Chained)[0].readings[0].value,
        "orders": condbench.run(table, Chained, orders=2)["G"].v[-1],
        "claim of orders": condbench.check(table, Chained, orders=2)[0].readings[0].value,
        "sweep": condbench.sweep(table, Chained, rate=[0.1, 0.3])["G"].at(9).units["B"].p_hat[1],
        "export": tidy["value"][tidy["measure"] == "v"][-1],
    }
    assert roads == approx(dict.fromkeys(roads, wanted))
    assert wanted > 0.4


def test_a_long_run_of_it_and_its_settings_by_channel():
    trials = [("AB", 0), ("A", 1), ("B", 0), ("A", 1)] * 400
    table = condbench.parse("G | " + "/".join(cues + "-+"[f] for cues, f in trials))
    run = condbench.run(table, Chained, rate={"A": 0.1, "B": 0.1})["G"]
    assert run.trace("p_hat", "B")[-1] == approx(by_hand(trials, "B", 0.1))


@pytest.mark.parametrize("machine", MACHINES)
def test_every_built_in_machine_keeps_the_contract(machine):
    class Flattened(MACHINES[machine]):
        def step(self, state, column):
            after, terms = super().step(state, column)
            return after, terms | {"v": np.sum(terms["v"])}

    check_contract(MACHINES[machine])
    with pytest.raises(condbench.InputError, match="among other runs"):
        check_contract(Flattened)


@pytest.mark.parametrize("leak", [condbench.Number(0.0, "a"), condbench.Switch(False, "a")])
def test_a_mistake_that_a_default_would_hide_is_found(leak):
    def step(self, state, column):
        after, terms = RescorlaWagner.step(self, state, column)
        return {"w": after["w"] + 0.1 * self.leak * after["w"].mean()}, terms

    with pytest.raises(condbench.InputError, match="among other runs"):
        check_contract(type("Leaky", (RescorlaWagner,), {"leak": leak, "step": step}))


RULE = """\
import numpy as np
from condbench import LEARNER, Machine, Number

class MyRule(Machine):
    kappa = Number(0.5, "the rate", grid=(0.1, 0.5))
    terms = {"gain": (LEARNER,)}
    working = ("{learner} gains {gain}",)

    def step(self, state, column):
        v = column.total(state["w"])
        gain = self.kappa * (column.f - v) * column.lit
        return {"w": state["w"] + gain}, {"v": v, "delta": column.f - v, "gain": gain}
"""


def test_a_file_of_code_works_with_every_command(cli, write):
    mine = write("kappa: 0.25\nG | 2A+\nexpect: A > 0.3"), "--machine", write(RULE, "rule.py")
    assert json.loads(cli("run", *mine, "--format", "json").out)["groups"][0]["v"] == [0, 0.25]
    assert "A gains 0.25" in cli("show", *mine, "--view", "working").out
    assert cli("check", *mine, "--set", "kappa=0.1").status == 1
    assert json.loads(cli("score", *mine, "--grid", "--format", "json").out) == {
        "table": {"my-rule": 0.5}
    }
    swept = csv.DictReader(io.StringIO(cli("sweep", *mine, "kappa=0:1:3", "--format", "csv").out))
    assert [row["value"] for row in swept] == ["0.0", "0.75", "1.0"]
    assert "kappa" in cli("list", *mine[1:]).out
    assert "machine" not in cli("rows", *mine).out


def test_a_table_never_runs_code(cli, write):
    write("open('ran', 'w')", "rule.py")
    assert "no machine" in cli("run", write("machine: rule.py\nG | A+")).err
    assert "no machine" in cli("run", "kamin", "--set", "machine=rule.py").err
    assert not Path("ran").exists()
    cli("run", "kamin", "--machine", "rule.py")
    assert Path("ran").exists()


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("column.f - v) *", "column.f - v *", 11, "SyntaxError"),
        ("self.kappa *", "self.kapa *", 11, "AttributeError"),
        ("import numpy as np", "raise SystemExit(3)", 1, "SystemExit"),
        ("(column.f - v) *", "(1 - v if column.f else -v) *", 11, "np.where"),
        ("        v = c", '        state["w"] += 1\n        v = c', 10, "read-only"),
        ("        v = c", "        column.lit *= 2\n        v = c", 10, "read-only"),
        ("        v = c", "        self.kappa = self.kappa / 2\n        v = c", 9, "called again"),
        ('column.total(state["w"])', '(column.lit * state["w"]).sum()', 4, "among other runs"),
        ('column.total(state["w"])', 'column.lit * state["w"]', 9, "gives v the shape (3,)"),
        ('state["w"] + gain}', "gain[:2]}", 9, "gives w the shape (2,), where (3,) is wanted"),
        (', "gain": gain}', "}", 9, "where v, delta and gain are declared"),
        ('{"w": state["w"] + gain}, ', "", 9, "must return its state and its terms"),
        ("gains {gain}", "gains {loss}", 4, "names loss, which is not declared"),
        ("    terms =", '    traces = {"a": "a"}\n    terms =', 4, "no part of its state"),
        ("class MyRule(Machine)", "class MyRule", 1, "defines one Machine, and this has none"),
    ],
)
def test_a_mistake_in_a_rule_is_shown_at_its_line(cli, write, old, new, line, cause):
    status, _, err = cli("run", "kamin", "--machine", write(RULE.replace(old, new), "rule.py"))
    assert (status, err.split(":")[:2]) == (2, ["rule.py", str(line)])
    assert cause in err


def last_w(text, machine, **settings):
    return condbench.run(condbench.parse(text), machine, **settings)["G"].w["A"][-1]


def test_a_rule_may_return_the_dict_that_it_was_given():
    class Rebinding(condbench.Machine):
        def step(self, state, column):
            v = column.total(state["w"])
            state["w"] = state["w"] + 0.2 * (column.f - v) * column.lit
            return state, {"v": v, "delta": column.f - v}

    run = condbench.run(condbench.parse("G | 3A+ | A?"), Rebinding)["G"]
    assert (run.w["A"][-1], run.at(1).v) == approx((1 - 0.8**3, 0))


def test_a_setting_by_channel_always_has_a_value_for_each():
    class Sharing(condbench.Machine):
        salience = condbench.Number(0.2, "its share of the error", scope="channel")

        def step(self, state, column):
            v, share = column.total(state["w"]), self.salience / self.salience.sum(axis=0)
            after = {"w": state["w"] + 0.5 * share * (column.f - v) * column.lit}
            return after, {"v": v, "delta": column.f - v}

    swept = condbench.sweep(condbench.parse("G | 3AB+"), Sharing, salience=[0.2, 0.3, 0.4])["G"]
    assert [last_w("G | 3AB+", Sharing), *swept.w["A"][:, -1]] == approx([0.4375] * 4)


def test_a_subclass_can_change_a_default():
    class Quick(RescorlaWagner):
        alpha = 0.5

    class Gentle(RescorlaWagner):
        beta = condbench.Number(0.5, "the rate when F comes", scope="stage")

    assert (last_w("G | A+", Quick), last_w("G | A+", Quick, alpha=0.1)) == (0.5, 0.1)
    assert last_w("G | A+ | A-", Gentle) == approx(0.1 * 0.9)
    assert last_w("G | A+ | A-", RescorlaWagner) == approx(0.2 * 0.8)


def test_a_frame_is_frozen():
    frame = condbench.run("kamin")["Reversed"].at(3)
    with pytest.raises(AttributeError):
        frame.v = 0
    with pytest.raises(ValueError, match="read-only"):
        np.add(frame.state["w"], 1, out=frame.state["w"])
