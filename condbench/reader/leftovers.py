"""Step 4: text that is shaped like data is refused. This never changes what a line means."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from condbench.design import limits
from condbench.design.channels import LETTER
from condbench.design.errors import InputError, Problem, Problems
from condbench.design.settings import NUMBER, General
from condbench.design.table import Source, Table
from condbench.design.text import fold, is_one_slip, nearest
from condbench.reader.blocks import Layout
from condbench.reader.broken_rows import fault_in_row, is_shaped_like_a_row
from condbench.reader.cues import Cues
from condbench.reader.grammar import Classified, Grammar, Kind, is_simple
from condbench.reader.lines import Line
from condbench.reader.remarks import CLAIM, compares_readings, read_claim
from condbench.reader.settings import WrittenSetting, resolve, split
from condbench.reader.trials import SIGN, read_trials

KEEP = 'If the line is only text, start it with # or put it in "quotes".'

_PART = rf"(?:[\w()'^>/+-]*{SIGN}|\d*rest|\d*[A-Z]+|[x×]?\d+)"
_NAME_AND_TRIALS = re.compile(
    rf"(?:\S+\s+){{0,6}}\S*\d(?:{LETTER}|\()\S*{SIGN}"  # a few words, and last a counted trial
    rf"|(?:\S*[^\s+-]\s+){{0,3}}\S*(?:[A-Z)'][-−–]|\w\+)(?:[\s,;/]+{_PART})*+"  # or any trials
    rf"|.*[,;\t](?:\d+[A-Z(]|\d[^\s,;]*{SIGN}(?:[,;\t]|$)).*"  # a sheet's cell with one
)
_LONGEST = 200  # characters of a line in which a shape is looked for


def refusals(
    lines: Sequence[Classified], layout: Layout, grammar: Grammar, table: Table
) -> Iterator[Problem]:
    """A title directly above its rows may say anything but a row or a slip in a statement."""
    body = [each for each in lines if each.kind in (Kind.ROW, Kind.TEXT, Kind.TRIALS, Kind.RULE)]
    for at, (line, kind, row) in enumerate(body):
        is_dotted = kind == Kind.RULE and re.search("[.·•]", line.text)  # a row without its name
        if line.is_quoted or not (kind == Kind.TEXT or is_dotted):
            continue
        beside = [e.row for e in body[max(at - 1, 0) : at + 2] if e.row and e.kind == Kind.ROW]
        problem = None if line in layout.headers else _slip(line, grammar, table)
        if not row and is_shaped_like_a_row(line, beside):
            problem = problem or fault_in_row(line.place)
        if line in layout.prose or (line in layout.titles and body[at + 1].line.after_blank):
            problem = problem or _trials(line) or _setting(line, grammar) or _claim(line, table)
        if row and row.written and line in layout.prose and not row.name.istitle():
            problem = problem or Problem("this row is not as wide as the others", line.place)
        if problem:
            yield problem._replace(mend=f"{problem.mend}\n{KEEP}".strip())


def _trials(line: Line) -> Problem | None:
    """A bar with more after it, other than that of P(F|A); or a name and then only trials."""
    if re.sub(r"\([^()|]*\|[^()]*\)", "", line.text).partition("|")[2].strip():
        problems = Problems()
        read_trials(line, 0, Cues("F"), limits.COLUMNS.most, problems)
        return next(iter(problems.found), Problem("this is no trial list", line.place))
    if len(line.text) > _LONGEST or not _NAME_AND_TRIALS.fullmatch(line.text):
        return None
    mend = "A trial list is one line: NAME | 10A+ | 10AB+/10C-."
    where = line.place.of(next(iter(re.findall(rf"(?<!\S)\S*{SIGN}", line.text)), ""))
    return Problem("the group's name and a | belong before this trial", where, mend)


def _setting(line: Line, grammar: Grammar) -> Problem | None:
    """A name and a simple value. After an unknown name and =, a number must be a fraction."""
    text = line.statement[:_LONGEST]
    name, value = split(text) or re.findall(r"(?s)([^,;\t]*?)[\s,;]+([^\s;]+)$|$", text)[0]
    if not (is_simple(value) and re.match(LETTER, name)):
        return None
    if not split(text):
        cause, mend = "a setting needs a colon before its value", f"Write {name}: {value}"
        return Problem(cause, line.place, mend) if grammar.vocabulary.key(name) else None
    is_fact = ":" not in text and re.fullmatch(NUMBER, value) and not re.match(r"-?0?[.,]\d", value)
    return None if is_fact else grammar.vocabulary.unknown(name, line.place).problems[0]


def _names_a_setting(name: str, grammar: Grammar) -> bool:
    words = re.findall(f"{LETTER}+", fold(name))[:4]
    return any(nearest(word, grammar.vocabulary.settings, 0.8) for word in words)


def _claim(line: Line, table: Table) -> Problem | None:
    text = line.statement[:_LONGEST]
    for body in (text, text.partition(":")[2].strip(), text.partition(" ")[2]):
        if compares_readings(table, body):
            return Problem("a claim starts with expect:", line.place, f"Write expect: {body}")
    return None


def _slip(line: Line, grammar: Grammar, table: Table) -> Problem | None:
    """A setting's name with a simple value, or one slip from a statement that would be sound."""
    text = line.statement[:_LONGEST]
    if text[:1].isupper() and not split(text):
        return None  # a title, such as Context X
    if (
        (problem := _setting(line, grammar))
        and text[0].islower()
        and _names_a_setting(text, grammar)
    ):
        return problem
    for mended in (
        _mended(text, [*grammar.vocabulary.settings, "expect", "model"]) if table.groups else ()
    ):
        with suppress(InputError):
            if setting := grammar.setting_in(mended):
                entry = resolve(table, WrittenSetting(*setting, line.place), Source.FILE)
                if entry.name == General.stages.name and len(entry.value) == 1:
                    continue  # any words would name a lone stage
                mend = f"Did you mean {entry.name}? Write {mended}"
                return Problem("this is nearly a setting", line.place, mend)
            if CLAIM.match(mended) and read_claim(table, mended, line.place):
                return Problem("a claim starts with expect:", line.place, f"Write {mended}")
    return None


def _mended(text: str, keywords: list[str]) -> Iterator[str]:
    """What a line could have been: with a keyword put right, or else a character after one."""
    start = set(text[:2].lower())
    for keyword in (each for each in keywords if start & set(each[:2])):
        for cut in range(len(keyword) - 1, len(keyword) + 2):
            if is_one_slip(text[:cut].lower(), keyword):
                yield keyword + text[cut:]
        for at in range(len(keyword), len(text)) if text.lower().startswith(keyword) else ():
            for put in ("", ":", " ", "i", "n"):
                yield from (text[:at] + put + text[at + cut :] for cut in (0, 1))
