"""A compound's own cue is a channel like any other, which only that very compound lights."""

import pytest
from numpy.testing import assert_allclose
from pytest import approx

import condbench
from condbench.machines import MACHINES

WITH_THEM = [name for name, machine in MACHINES.items() if "unique-cues" in machine.settings]


@pytest.mark.parametrize("machine", WITH_THEM)
def test_it_is_the_same_as_a_channel_written_out(machine):
    short = condbench.parse(
        "G | 3A+/2AB-/3ABC+/AB?/BC? | rand/2AB+/2C-", unique_cues=True, orders=3
    )
    long = condbench.parse("G | 3A+/2ABP-/3ABCQ+/ABP?/BC? | rand/2ABP+/2C-", orders=3)
    ours, written = (condbench.run(table, machine)["G"] for table in (short, long))
    assert list(ours.w) == ["A", "B", "C", "[AB]", "[ABC]"]
    assert_allclose([ours.v, ours.w["[AB]"]], [written.v, written.w["P"]], atol=1e-12)


def test_it_has_its_own_settings_and_is_set_by_group():
    text = "machine: rescorla-wagner\nunique-cues in On: on\nalpha [BA]: 0.5\nOn | AB+\nOff | AB+"
    runs = condbench.run(condbench.parse(text))
    assert [run.at(1).units["AB"].p_hat for run in runs.values()] == approx([0.9, 0.4])


def test_it_lets_rescorla_wagner_learn_a_pattern():
    verdicts = (
        condbench.check("negative-patterning", "rescorla-wagner", unique_cues=on)
        for on in (False, True)
    )
    assert [*map(all, verdicts)] == [False, True]


def test_a_setting_for_it_is_never_silently_unused(cli, write):
    text = "machine: rescorla-wagner\nG | AB+/C+\n"
    assert "unique-cues is off" in cli("run", write(text + "alpha [AB]: 0.1")).err
    assert "no trial holds just A and C" in cli("run", write(text + "alpha [AC]: 0.1")).err
