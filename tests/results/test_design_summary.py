"""The design as it was read."""

import condbench
from condbench.results.design_summary import design_summary


def test_a_group_has_each_kind_of_trial_and_its_context():
    table = condbench.parse("G | XB? | mix/6XA+/2XA-/3X- | rest\nH | 2A>B+ | 4B-")
    assert design_summary(table) == [
        ("G", "8 XA (6 reinforced), 3 X (0), 1 no cue (0), 1 XB?; context X"),
        ("H", "2 A>B (2 reinforced), 4 B (0); context none"),
        ("settings", "the defaults"),
    ]


def test_the_settings_are_those_in_force():
    text = "machine: rescorla-wagner\nalpha A: 0.3\nbeta in G: 0.5\nlabel A: tone\nG | A+"
    assert design_summary(condbench.parse(text, alpha=0.1))[-1] == (
        "settings",
        "beta in G = 0.5 and alpha = 0.1; otherwise the defaults",
    )


def test_a_log_is_summed_over_its_participants():
    log = "id,cue,us,rating\na,tone,1,10\na,lamp,0,\nb,tone,0,30\nb,tone,1,50\nb,lamp,0,5"
    assert design_summary(condbench.parse(log))[:-1] == [
        (
            "2 participants",
            "2 to 3 trials each; 4 responses from 5 to 50, 1 with none; context none",
        ),
        ("tone", "3 trials, 2 reinforced, mean response 30"),
        ("lamp", "2 trials, 0 reinforced, mean response 5"),
    ]


def test_it_stays_short_on_a_large_table():
    design = "/".join(f"(cue{at})+" for at in range(100))
    summary = design_summary(condbench.parse("\n".join(f"G{at} | {design}" for at in range(30))))
    assert summary[0][1].endswith("and 88 more kinds; context none")
    assert summary[-2] == ("…", "and 6 more groups")


def test_amounts_are_shown():
    table = condbench.parse("G | 10A+80% | 2B+(2)/B+(-1)/B- | 3(A=0.5)B+")
    assert design_summary(table)[0][1] == (
        "10 A (10 reinforced with a chance of 80%), 4 B (3 at size -1 to 2), 3 (A=0.5)(B=1) (3); "
        "context none"
    )


def test_a_run_of_alike_periods_is_counted():
    table = condbench.parse("G | 3A>rest>rest>B+")
    assert design_summary(table)[0][1] == "3 A>rest×2>B (3 reinforced); context none"
