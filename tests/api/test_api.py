"""The Python interface, as the manual shows it."""

import pickle

import pytest

import condbench


def test_a_verdict_is_true_only_if_it_holds():
    assert all(condbench.check("kamin"))
    assert not any(condbench.check("kamin", "counting"))


def test_a_keyword_of_another_machine_gives_a_warning():
    with pytest.warns(UserWarning, match="alpha has no effect"):
        condbench.run("kamin", alpha=0.3)


def test_a_run_and_an_error_survive_pickling():
    run = condbench.run("kamin", rate=0.6)["Reversed"]
    assert pickle.loads(pickle.dumps(run)).v.tolist() == run.v.tolist()
    with pytest.raises(condbench.InputError) as caught:
        condbench.parse("rate: 3\nG | A")
    assert pickle.loads(pickle.dumps(caught.value)).problems == caught.value.problems


@pytest.mark.parametrize(
    "call",
    [
        lambda: condbench.load(None),
        lambda: condbench.load("no such table"),
        lambda: condbench.parse(b"G | A+"),
        lambda: condbench.run("kamin")["Reversed"].at(17),
        lambda: condbench.run("kamin")["Reversed"].at(1.5),
    ],
)
def test_bad_input_raises_one_type(call):
    with pytest.raises(condbench.InputError):
        call()
