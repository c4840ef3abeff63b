"""Final strengths against those that other simulators printed for the same designs."""

import pytest
from pytest import approx

import condbench

PRINTED = [
    (
        "PALMS 1.0.2",
        "rescorla-wagner",
        "10A+ | 10AB+",
        "alpha A: 0.3; alpha B: 0.3; beta: 0.5; beta-off: 0.5",
        [0.89878219051, 0.095656594851],
    ),
    (
        "PALMS 1.0.2",
        "rescorla-wagner",
        "20AB+",
        "alpha A: 0.4; alpha B: 0.1; beta: 0.5; beta-off: 0.5",
        [0.797463030449, 0.199365757612],
    ),
    (
        "PALMS 1.0.2",
        "rescorla-wagner",
        "15A+ | 15A-",
        "alpha A: 0.3; beta: 0.5; beta-off: 0.2",
        [0.360761392362],
    ),
    (
        "PALMS 1.0.2",
        "pearce-hall",
        "10A+ | 10AB+",
        "attention A: 0.3; attention B: 0.3; beta: 0.5; beta-off: 0.5; gamma: 0.2; salience: 0.5",
        [1.017737060717, -0.006289894256],
    ),
    (
        "PALMS 1.0.2",
        "pearce-hall",
        "20AB+",
        "attention A: 0.4; attention B: 0.1; beta: 0.5; beta-off: 0.5; gamma: 0.2; salience: 0.5",
        [0.634220070714, 0.38896529782],
    ),
    (
        "PALMS 1.0.2",
        "pearce-hall",
        "15A+ | 15A-",
        "attention A: 0.3; beta: 0.5; beta-off: 0.2; gamma: 0.2; salience: 0.5",
        [0.414648740487],
    ),
    (
        "calmr 0.8.0",
        "mackintosh",
        "10A+ | 10AB+",
        "attention: 0.5; beta: 0.3; theta: 0.2",
        [0.997798245046, 0.407429172713],
    ),
    (
        "calmr 0.8.0",
        "mackintosh",
        "20AB+",
        "attention: 0.5; beta: 0.3; theta: 0.2",
        [0.961240468915, 0.961240468915],
    ),
    (
        "calmr 0.8.0",
        "mackintosh",
        "15A+ | 15A-",
        "attention: 0.5; beta: 0.3; theta: 0.2",
        [0.156275673548],
    ),
    (
        "statsrat 0.0.14",
        "kalman",
        "10A+ | 10AB+",
        "drift: 0; noise: 0.1; prior: 1",
        [0.990195126687, 0.00970779536],
    ),
    (
        "statsrat 0.0.14",
        "kalman",
        "20AB+",
        "drift: 0; noise: 0.1; prior: 1",
        [0.498753117207, 0.498753117207],
    ),
    (
        "statsrat 0.0.14",
        "kalman",
        "15A+ | 15A-",
        "drift: 0; noise: 0.1; prior: 1",
        [0.498338870432],
    ),
]


@pytest.mark.parametrize(("peer", "machine", "trials", "settings", "strengths"), PRINTED)
def test_final_strengths(peer, machine, trials, settings, strengths):
    table = condbench.parse("\n".join([*settings.split("; "), f"G | {trials}"]))
    run = condbench.run(table, machine)["G"]
    assert [w[-1] for w in run.w.values()] == approx(strengths, abs=1e-9), peer


def test_kalman_blocks_backwards():
    w = condbench.run(condbench.parse("G | 10AB+ | 10A+"), "kalman")["G"].w
    assert (w["A"][-1], w["B"][-1]) == approx((0.93908, 0.11632), abs=5e-6)


def test_configural_by_hand():
    # A+ gives w[A] = 0.3. AB is like A by 1² / (2 × 1), so v = 0.15 and w[AB] = 0.3 × 0.85.
    run = condbench.run(condbench.parse("G | A+ | AB+ | B?"), "configural")["G"]
    assert run.v == approx([0, 0.15, 0.255 / 2])
    assert run.w["AB"][-1] == approx(0.255)
