"""Reads text as a table, with every mistake reported at once."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from condbench.design import limits
from condbench.design.channels import spelled
from condbench.design.errors import InputError, Place, Problem, Problems
from condbench.design.settings import General
from condbench.design.table import Group, ResolvedSetting, Source, Table
from condbench.design.text import fold, quoted
from condbench.reader.grammar import Classified, Grammar, Kind, settle_ambiguous_rows
from condbench.reader.layout import Layout, TrialList
from condbench.reader.lines import lines_of
from condbench.reader.names import CueNames, NotInTableError
from condbench.reader.refusals import or_text, refusals
from condbench.reader.rows import RowGroup, read_rows
from condbench.reader.settings import Vocabulary, WrittenSetting, last_value, with_settings
from condbench.reader.sheets import with_sheets
from condbench.reader.statements import read_claim, read_note, read_observed
from condbench.reader.trials import names_in_brackets, read_trials

_EXAMPLE = """\
A table is rows of marks, with F for the reinforcer:
  X 1111 1111
  A 1·1· 1·1·
  F 1·1· ····
or a list of trials:
  Extinction | 10XA+ | 10XA-"""


def parse(text: str, file: str, given: Sequence[WrittenSetting], vocabulary: Vocabulary) -> Table:
    """The table in some text. Of the caller's settings, `reinforcer` and `amounts` bear on it."""
    problems, amounts = Problems(), last_value(given, General.amounts)
    grammar = Grammar(lines_of(text, file, problems), vocabulary, amounts)
    every = grammar.classified()
    named = last_value([*grammar.settings.values(), *given], General.reinforcer)
    reinforcers = tuple(map(spelled, General.reinforcer.names(named))) if named else ("F",)
    folded = set(map(fold, reinforcers))
    lines = with_sheets(
        [*settle_ambiguous_rows(_without_rules(every), vocabulary, folded, problems)]
    )
    layout = Layout(lines, grammar, reinforcers, problems)
    table = replace(_table_of(layout, file, reinforcers, problems), amounts=grammar.amounts)

    if table.groups:
        table = _with_statements(table, lines, grammar, problems)
    if problems.found:
        problems.found = _with_hints(problems.found, lines)
    rules = (each for each in every if each.kind == Kind.RULE)
    in_order = sorted([*lines, *rules], key=lambda each: each.line.place.line)
    if (refused := list(refusals(in_order, layout, grammar, table))) or layout.refused:
        problems.forget(NotInTableError)  # what is missing may be in those lines
        problems.found += refused
    elif not (table.groups or problems.found):
        raise InputError("there is no table here", Place(file), _EXAMPLE)
    problems.raise_any()
    return table


def _with_hints(found: list[Problem], lines: list[Classified]) -> list[Problem]:
    """The same problems. One in a statement with a capital, like prose, says how to quote it."""
    statements = (Kind.SETTING, Kind.NOTE, Kind.CLAIM, Kind.OBSERVED)
    like_prose = {
        line.place.line
        for line, kind, _ in lines
        if kind in statements and line.statement[0].isupper()
    }
    return [
        or_text(each) if each.place and each.place.line in like_prose else each for each in found
    ]


def _without_rules(lines: list[Classified]) -> list[Classified]:
    """The other lines, each of which takes over the break above a rule that it follows."""
    for (rule, kind, _), (below, _, _) in pairwise(lines):
        if kind == Kind.RULE:
            below.after_rule = True
            below.after_blank |= rule.after_blank
            below.headings = (rule.headings + below.headings)[-9:]
    return [each for each in lines if each.kind != Kind.RULE]


def _with_statements(
    table: Table, lines: list[Classified], grammar: Grammar, problems: Problems
) -> Table:
    settings = [grammar.settings[line] for line, kind, _ in lines if kind == Kind.SETTING]
    table = with_settings(table, settings, Source.FILE, problems)
    notes, claims, observed = [], [], []
    naming = {place.line for key, _, place in settings if key.setting is General.stages}
    if any(problem.place and problem.place.line in naming for problem in problems.found):
        return table  # every stage that is named below would be reported too
    for line, kind, _ in lines:
        with problems.caught():
            if kind == Kind.NOTE:
                notes.append(read_note(table, line.statement, line.place))
            elif kind == Kind.CLAIM:
                claims.append(read_claim(table, line.statement, line.place))
            elif kind == Kind.OBSERVED:
                observed.append(read_observed(table, line.statement, line.place))
    return replace(table, notes=tuple(notes), claims=tuple(claims), observed=tuple(observed))


def _read_groups(
    layout: Layout, reinforcers: Sequence[str], problems: Problems
) -> list[list[Group]]:
    """Each written group, under each reinforcer. A faulty one is kept: lines may name it."""
    cues, room = CueNames(reinforcers), limits.COLUMNS.most
    read: list[list[Group]] = []
    for written in [_spelled(each, cues) for each in layout.groups]:
        read.append([])
        for reinforcer in reinforcers:
            if isinstance(written, TrialList):
                least = len(written.stage_labels)
                own = Problems() if written.line in layout.refused else problems
                group = read_trials(written.line, least, cues, reinforcer, room, own)
            else:
                group = read_rows(written, reinforcers, reinforcer, room, problems)
            room -= len(group.sequence)
            read[-1].append(group)
    if not layout.refused:  # such a design's words were read as cues
        cues.check_words(problems)
    return read


def _table_of(layout: Layout, file: str, reinforcers: Sequence[str], problems: Problems) -> Table:
    """The table of the groups alone, each with its name and any labels of its stages."""
    read = _read_groups(layout, reinforcers, problems)
    groups, entries = {}, []
    names = _names([own[0] for own in read], problems)
    for written, own, name in zip(layout.groups, read, names, strict=True):
        for reinforcer, group in zip(reinforcers, own, strict=True):
            group = group._replace(name=name)
            group = group.for_reinforcer(reinforcer) if len(reinforcers) > 1 else group
            groups[group.name] = group
        if labels := written.stage_labels[: len(group.ends)]:
            source = Source.HEADER if isinstance(written, TrialList) else Source.FILE
            entries.append(
                ResolvedSetting(General.stages.name, labels, source, group.place, group=name)
            )
    return Table(file, groups, layout.description, tuple(entries), reinforcer=reinforcers[0])


def _spelled(written: RowGroup | TrialList, cues: CueNames) -> RowGroup | TrialList:
    """The group with its rows' names as they are first spelled. A list's words are noted too."""
    if isinstance(written, RowGroup):
        rows = [row._replace(name=cues.spell(row.name, row.place)) for row in written.rows]
        return written._replace(rows=rows)
    for word in names_in_brackets("|".join(written.line.cells[1:])):
        cues.spell(word, written.line.place)
    return written


def _names(groups: list[Group], problems: Problems) -> list[str]:
    """Each group's name: its title up to a dash or a colon, or all of it where two would clash."""
    titles = [" ".join(group.title.split()) for group in groups]
    short = [
        re.split(r"\s[-–—]+(?:\s|$)|:", title)[0].strip() or title or f"Group {place}"
        for place, title in enumerate(titles, 1)
    ]
    uses = Counter(map(fold, short))
    names = [s if uses[fold(s)] == 1 else t or s for s, t in zip(short, titles, strict=True)]
    seen: dict[str, int] = {}
    for name, group in zip(names, groups, strict=True):
        if (line := seen.setdefault(fold(name), group.place.line)) != group.place.line:
            cause = f"the group at line {line} is also called {quoted(name)}"
            problems.add(cause, group.place, "Give each group a title of its own.")
    return names
