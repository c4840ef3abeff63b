"""After any one slip in a line of data there is an error, or nothing is missing."""

import random
import re
import string

import pytest

import condbench

# A line that starts with ~ is text, and is left alone.
TABLES = {
    "rows": """\
~Kamin's design, in short.
~
machine: rescorla-wagner
alpha A: 0.3
lambda during second: 2
stages: first, second
context: X
~
~Blocking group
X 1111 1111
A 1·1· 1·1·
B ···· 1·1·
F 1·1· 1·1?
~
beta in Control: 0.5
~Control
B .... 1.1.
X 1111 1111
F .... 1.1.
expect: B in Blocking < B in Control
expect: response B in Control after second is on""",
    "words": """\
warm-up: on
fast = 0.4
tone 1010
light 0011
F 1011
~
~Second
light: 110011
tone: 101010
F: 101110
seed: 12
expect: tone in Second > 0.25""",
    "short": "idle: 1\nA 11.\nB .11\nF 1.1\n~Two\nbell 10\nF 11",
    "commas": "~One,,,,\nlight,1,0,1,0\ntone,0,0,1,1\nF,1,0,1,1\n"
    "~Two,,,,\nB,,,1,1\nA,1,,1,\nF,1,,,1",
    "tabs": "X\t1\t1\t1\t1\nA\t1\t\t1\t\nF\t1\t\t\t1",
    "spaced": "~Spaced\nA 1 0 1 0\nB 1 1 0 0\nF 1 0 0 1",
    "bars": "~Barred\nX: 1111 | 11\nA: 1.1. | 1.\nF: 1.1. | ..",
    "markdown": "| X | 1 | 1 | 1 | 1 |\n| A | 1 |   | 1 |   |\n| F | 1 |   |   | 1 |",
    "lists": """\
orders: 20
stages in Partial: one, two
Alone | A+
Blocking group | 10XA+ | 10XAB+ | XB?
Partial | rand/8A+/12A- | 5rest
Tight|5(tone)+
Last one | 12B-
margin: 0.1
expect: A in Alone = A in Partial""",
    "sheet": "~Group,Phase 1,Phase 2\nExp,5A+,5AB+\nControl,,5AB+\nNaive,4C-,",
    "uncounted": "~Rats;Phase 1;Phase 2;Test\nExp;A+;AB+;B?\nControl;C+/D-;AB+;B?\nLate;;;B?",
    "typed": "Exp, 10 A+, 10 AB+\nControl, 10 C-, B?",
    "quoted": '~"Group","One","Two"\n"Exp","A+","B-"\n"Control","","2B-"',
    "truths": "~cue;t1;t2;t3\nlight;TRUE;FALSE;TRUE\nF;TRUE;FALSE;FALSE",
    "amounts": "Big | 9A+(2)\nOdds | 8(A=.5)+80%\nLone | A+(-1)",
    "amounts in a sheet": "Big,A+(2),B?\nOdds,(A=2)+50%,B?",
    "reinforcers": "reinforcer: food, shock\nG | A+(food)/B+(shock=2)",
    "numbers": "amounts: F, tone\ntone 0.5 0 | 2\nA 1· 1\nF 1 -1 | 2\n"
    "~Two\ntone,2,,3\nA,1,1,1\nF,,4,1",
    "observed": "~G | 4A+ | 2AB-\nfalling: on\nobserved A during 1: 0.2, 35\nobserved AB: 7",
    "pasted": "Exp\t5A+\t5AB+\tB?\nControl\t\t5AB+\tB?",
}
CHARACTERS = string.ascii_letters + string.digits + string.punctuation + " \t·"
SEPARATORS = " \t,;|:=/"
# Slips that give another good table: a count of 0, an empty stage, or two stages run together.
SOUND = re.compile(r'\b0 ?[-+?A-Z(]|["\s]-"|[-+)%] ?[>/]')


def contents(table):
    rows = [len(group.channels) for group in table.groups.values() if not group.context_first]
    settings = [entry for entry in table.entries if entry.source.name != "HEADER"]
    counts = len(table.groups), sum(rows) + len(rows), len(settings), len(table.claims)
    return *counts, len(table.observed), sum(map(size, table.groups.values()))


def size(group):
    """The columns of rows. For a list, whose counts a slip may change, its stages with trials."""
    return len({0, *group.ends}) if group.context_first else len(group.sequence)


def slips(line, rng, tries):
    for at in range(len(line) + 1):
        yield line[:at] + line[at + 1 :]
        for character in rng.sample(CHARACTERS, tries):
            yield from (line[:at] + character + line[at + cut :] for cut in (0, 1))
        for separator in SEPARATORS if line[at : at + 1] in SEPARATORS else ():
            yield line[:at] + separator + line[at + 1 :]


def losses(name, tries):
    rng, lines = random.Random(name), TABLES[name].splitlines()
    clean = [line.removeprefix("~") for line in lines]
    whole = contents(condbench.parse("\n".join(clean)))
    for at, line in enumerate(lines):
        for slip in () if line.startswith("~") else dict.fromkeys(slips(line, rng, tries)):
            try:
                found = contents(condbench.parse("\n".join([*clean[:at], slip, *clean[at + 1 :]])))
            except condbench.InputError:
                continue
            is_comment = slip.lstrip().startswith("#") or " # " in f"{slip} ".replace("\t", " ")
            is_sound = len(SOUND.findall(slip)) > len(SOUND.findall(line))
            if not (is_comment or is_sound) and any(
                has < had for has, had in zip(found, whole, strict=True)
            ):
                yield slip


@pytest.mark.parametrize("name", TABLES)
def test_no_slip_loses_a_line(name):
    assert list(losses(name, tries=2)) == []
