"""Any text gives a table or a located error, and any table reads back from its rows."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import condbench
from condbench.design.columns import lay_out
from condbench.engine.traces import traces_by_group
from condbench.formats import paths
from condbench.formats.writer import as_rows
from condbench.machines import MACHINES
from condbench.results.json_export import settings_used

WORDS = [
    *"XABF1·.0?|:,;#+-/()'=<\"\t \n\n",
    *["tone", "noise", "Group", "rest", "mix/", "rand/", "expect:", "note ", " in ", " after "],
    *["alpha", "stages", "idle", "lambda", " during ", " is on", "0.5", "11", "…", "漢", "\x1b"],
    *["X 1111\n", "A 1.1.\n", "F 1.1?\n", "G | 2XA+ | XB-\n"],
    *["amounts: F\n", "F 2 -1 0 1\n", "reinforcer: F, B\n", "+(F)", "(A=2)", "+(2)", "50%"],
    *["observed A", "observed XA: 1, NA\n", "falling: on\n"],
]


def meaning(table):
    """All that a result depends on, but for what `rows` has spent in writing the columns out."""
    groups = {}
    for name in table.groups:
        columns = lay_out(table, name)
        trials = [columns.event(at + 1) for at in range(len(columns))]
        sets = [(columns.channels.members(event.cues), *event[1:]) for event in trials]
        groups[name] = columns.channels.own, sets, columns.ends.tolist()
    used = [
        settings_used(run) for run in traces_by_group(table, MACHINES["rescorla-wagner"]).values()
    ]
    kept = [
        {
            k: v
            for k, v in each.items()
            if k not in ("idle", "duration", "seed", "orders", "amounts")
        }
        for each in used
    ]
    notes = {
        (n.text, n.machine, g, at)
        for n in table.notes
        for g, stages in n.stages.items()
        for at in stages
    }
    observed = [repr(each[1:5]) for each in table.observed]
    return groups, kept, notes, [claim[1:4] for claim in table.claims], observed, table.machine


def assert_reads_back(table):
    assert meaning(condbench.parse(as_rows(table))) == meaning(table)


def assert_table_or_located_error(text):
    try:
        table = condbench.parse(text)
    except condbench.InputError as error:
        assert all(
            problem.place.line > 0 and problem.place.column > 0 for problem in error.problems
        )
        assert "\x1b" not in str(error)
    else:
        assert_reads_back(table)


@settings(max_examples=400)
@given(st.text() | st.lists(st.sampled_from(WORDS), max_size=30).map("".join))
@example(")0)0|A?|")
@example("a`,A`| 1A  +| ")
@example("010 10…01B0| XB-\n010\n")
@example("!R```rest````  $conBo|A  +| ")
@example('A·1· 11·1·1· 1·1·1·1Slow  "`| 25A+ | 25AB?')
@example("idle: **a** **b**")
@example('A|50AB+\n"D 1| 50AB+')
@example("stages: a, b: 11\nOne | A+\nTwo | A+ | A-")
@example("alpha B: 0.2\nOne | A+\nTwo | AB+")
@example("alpha=0.1 | 5A+\nSlow = | 5B+\nalpha B: 0.2")
@example("stages= ··\nG | X+")
@example("Compo????????un| 50AB+")
@example('"Group","One","Two"\n"Exp","A+","B-"4"Control","",\'"2B-"')
@example("Rats;one;two|\nExp;A+;B?")
@example("Bi.,A+(2),B?")
def test_any_text(text):
    assert_table_or_located_error(text)


@pytest.mark.parametrize("name", paths.bundled_names())
def test_a_bundled_table_reads_back(name):
    assert_reads_back(condbench.load(name))


TITLES = ["Group 1", "Rat 101", "100%", "Exp: a", "Exp: b", "Shock during tone", "A", "=x", "tone"]
CUES = ["X", "XA", "A'", "(tone)", "X(noise)", "(seed)B", "(A=.5)X", ""]
SIGNS = ["+", "-", "?", "+(-2)", "+50%"]
parts = st.builds("{}{}{}".format, st.integers(1, 3), st.sampled_from(CUES), st.sampled_from(SIGNS))
stages = st.builds(
    lambda ordering, parts: "/".join(ordering + parts) if parts else "",
    st.sampled_from([[], ["mix"], ["rand"]]),
    st.lists(parts | st.just("rest"), max_size=3),
)


@given(
    groups=st.dictionaries(st.sampled_from(TITLES), st.lists(stages, max_size=3), min_size=1),
    more=st.sets(st.sampled_from(["idle: 2", "seed: 5", "alpha X: 0.5", "lambda during 1: 2"])),
)
def test_any_design_reads_back(groups, more):
    lines = [" | ".join([title, *stages, "X+"]) for title, stages in groups.items()]
    assert_reads_back(condbench.parse("\n".join(["Some words.", *lines, *sorted(more)])))


def test_of_several_orders_rows_writes_the_first_and_says_so():
    table = condbench.parse("orders: 7\nG | rand/5A+/5B-")
    assert "first of 7 orders" in as_rows(table)
    written = condbench.run(condbench.parse(as_rows(table)))["G"]
    assert np.allclose(written.v, condbench.run(table)["G"].each("v")[0])
