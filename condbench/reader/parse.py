"""Text to table, in four steps, with every mistake reported at once."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from condbench.design.channels import spelled
from condbench.design.errors import InputError, Place, Problems
from condbench.design.settings import General
from condbench.design.table import Source, Table
from condbench.reader.blocks import Layout
from condbench.reader.doubts import settle_doubts
from condbench.reader.grammar import Classified, Grammar, Kind
from condbench.reader.groups import read_groups
from condbench.reader.leftovers import refusals
from condbench.reader.lines import lines_of
from condbench.reader.names import NotInTableError
from condbench.reader.remarks import read_claim, read_note
from condbench.reader.settings import Vocabulary, WrittenSetting, with_settings

_EXAMPLE = """\
A table is rows of marks, with F for the reinforcer:
  X 1111 1111
  A 1·1· 1·1·
  F 1·1· ····
or a list of trials:
  Extinction | 10XA+ | 10XA-"""


def parse(text: str, file: str, given: Sequence[WrittenSetting], vocabulary: Vocabulary) -> Table:
    """Of the caller's settings, only `reinforcer` bears on how a table is read."""
    grammar, problems = Grammar(lines_of(text, file), vocabulary), Problems()
    every = grammar.classified()
    reinforcer = _reinforcer([*_settings(every, grammar), *given])
    lines = list(settle_doubts(_without_rules(every), vocabulary, reinforcer, problems))
    layout = Layout(lines, grammar, reinforcer, problems)
    table = read_groups(layout, file, reinforcer, problems)

    if table.groups:
        table = _with_statements(table, lines, grammar, problems)
    rules = (each for each in every if each.kind == Kind.RULE)
    in_order = sorted([*lines, *rules], key=lambda each: each.line.place.line)
    if refused := list(refusals(in_order, layout, grammar, table)):
        problems.forget(NotInTableError)  # what is missing may be in those lines
        problems.found += refused
    elif not table.groups:
        raise InputError("there is no table here", Place(file), _EXAMPLE)
    problems.raise_any()
    return table


def _without_rules(lines: list[Classified]) -> list[Classified]:
    for (rule, kind, _), (below, _, _) in pairwise(lines):
        if kind == Kind.RULE:
            below.after_blank |= rule.after_blank
            below.headings = (rule.headings + below.headings)[-9:]
    return [each for each in lines if each.kind != Kind.RULE]


def _settings(lines: list[Classified], grammar: Grammar) -> list[WrittenSetting]:
    written = (line for line, kind, _ in lines if kind == Kind.SETTING)
    return [
        WrittenSetting(*at, line.place)
        for line in written
        if (at := grammar.setting_in(line.statement))
    ]


def _reinforcer(given: list[WrittenSetting]) -> str:
    names = [str(value) for head, value, _ in given if head.setting is General.reinforcer]
    return spelled(next(filter(General.reinforcer.accepts, reversed(names)), "F"))


def _with_statements(
    table: Table, lines: list[Classified], grammar: Grammar, problems: Problems
) -> Table:
    settings = _settings(lines, grammar)
    table, notes, claims = with_settings(table, settings, Source.FILE, problems), [], []
    naming = {place.line for head, _, place in settings if head.setting is General.stages}
    if any(problem.place and problem.place.line in naming for problem in problems.found):
        return table  # every stage that is named below would be reported too
    for line, kind, _ in lines:
        with problems.caught():
            if kind == Kind.NOTE:
                notes.append(read_note(table, line.statement, line.place))
            elif kind == Kind.CLAIM:
                claims.append(read_claim(table, line.statement, line.place))
    return replace(table, notes=tuple(notes), claims=tuple(claims))
