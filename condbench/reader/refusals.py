"""Refuses text that is shaped like data, so that no slip loses a line."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from condbench.design import limits
from condbench.design.channels import LETTER, NAME
from condbench.design.errors import InputError, Place, Problem, Problems
from condbench.design.settings import NUMBER, General
from condbench.design.table import OBSERVED, Source, Table
from condbench.design.text import fold, is_one_slip, nearest, quoted
from condbench.reader.grammar import Classified, Grammar, Kind, is_simple_value
from condbench.reader.layout import (
    HEADS_COLUMNS,
    HEADS_CUES,
    NUMBERED_TITLE,
    Layout,
    is_value,
    names_columns,
)
from condbench.reader.lines import Line, truth_of
from condbench.reader.names import FIELD_WORDS, CueNames
from condbench.reader.rows import MARK, MARKS, ROW_NAME, Row, as_numbers, mark_in
from condbench.reader.settings import GREEK, WrittenSetting, resolve, split, usually_called
from condbench.reader.sheets import CONDITIONAL, is_design_line, is_saved_design_line
from condbench.reader.statements import (
    CLAIM,
    FIGURES,
    compares_readings,
    find_observed,
    read_claim,
    read_observed,
    starts_with_a_figure,
)
from condbench.reader.trials import SIGN, TRIAL_END, read_trials

_ONE_LINE = "A trial list is one line: NAME | 10A+ | 10AB+/10C-."
_NEARLY_FIGURES = "this is nearly a line of observed figures"

_QUANTITY = rf"[^:]*:\s*{NUMBER}(?:\s+{LETTER}+|m?s|h)"  # as in Duration: 10 s
_VALUE_IN_PROSE = (  # a number after =, a fraction with no unit, or the first number of a list
    rf"(?:=\s*|(?<=\w):?[ ,;\t](?=0?\.\d++(?! ?\w)|\d++, [a-z-]++ \d))({NUMBER})"
)
_PART = rf"(?:[\w()'^>/+=.-]*{TRIAL_END}|\d*rest|\d*[A-Z]+|[x×]?\d+)"
_NAME_AND_TRIALS = (
    rf"(?:\S+\s+){{0,6}}\S*\d(?:{LETTER}|\()\S*{TRIAL_END}"  # a few words, and last a counted trial
    rf"|(?:\S*[^\s+-]\s+){{0,3}}\S*(?:[A-Z)'][-−–]|[\w)](?=\+){TRIAL_END})"  # or any trials
    rf"(?:[\s,;/]+{_PART})*+"
    rf"|.*[,;\t](?:\d+[A-Z(]|\d[^\s,;]*{TRIAL_END}(?:[,;\t]|$)).*"  # a sheet's cell with one
)
_WORD = re.compile(r'[^\s|,;:"]+')
_MANY_MARKS = 8  # more than a title's numbers and dashes come to
_LONGEST = 200  # characters of a line in which a shape is looked for


def refusals(
    lines: Sequence[Classified], layout: Layout, grammar: Grammar, table: Table
) -> Iterator[Problem]:
    """A problem for each line of text that may have been meant as something else."""
    checker = _Checker(lines, layout, grammar, table)
    for at, each in enumerate(checker.body):
        if not each.line.is_quoted and (problem := next(filter(None, checker.faults(at)), None)):
            yield or_text(problem)


def or_text(problem: Problem) -> Problem:
    """The problem, with a last mend that says how to keep its line as text."""
    mend = 'If the line is only text, start it with # or put it in "quotes".'
    return problem._replace(mend=f"{problem.mend}\n{mend}".strip())


class _Checker:
    """Knows what stands round each line, which decides the shapes that it may not have."""

    def __init__(
        self, lines: Sequence[Classified], layout: Layout, grammar: Grammar, table: Table
    ) -> None:
        self._layout, self._grammar, self._table = layout, grammar, table
        self.body = [e for e in lines if e.kind not in (Kind.SETTING, Kind.NOTE, Kind.CLAIM)]
        self._in_no_sentence = {
            line
            for paragraph in layout.paragraphs
            if not paragraph[-1].text.rstrip(""")]"'”’*_""").endswith((".", "!", "?", "…"))
            for line in paragraph
        }
        # The text that opens the file, if a blank line or a heading parts it from the groups.
        opening = {e.line for e in takewhile(lambda e: e.kind == Kind.TEXT, self.body)}
        is_parted = any(each.line.after_blank for each in self.body[len(opening) :][:1])
        has_heading = opening & (layout.headers | layout.titles)
        self._introduction = opening if is_parted or has_heading else set()

    def faults(self, at: int) -> Iterator[Problem | None]:
        """The result of each check on one line of the body, the most telling first."""
        line, kind, _ = self.body[at]
        is_over_rows = kind == Kind.TRIALS and self._is_next_to(at, at + 1, Kind.ROW)
        if is_over_rows and all(re.fullmatch(r"\D+\(\d+\)", cell) for cell in line.cells[1:]):
            mend = "Put a blank line under a group, or a space before a label's width: A+ (4)."
            yield Problem("this could be a header or a group", line.place, mend)
        is_under_figures = self._is_next_to(at, at - 1, Kind.OBSERVED)
        if is_under_figures and all(map(starts_with_a_figure, line.text.split())):
            yield Problem("the figures go on one line", line.place, "Join the two lines.")
        is_by_rows = any(self._is_next_to(at, at + step, Kind.ROW) for step in (-1, 1))
        if kind == Kind.RULE and (name := _name_before_a_count(line, is_by_rows)):
            mend = f"For a header, start it with trial.\n{as_numbers(name)}"
            yield Problem("this could be a header or a row", line.place, mend)
        if kind == Kind.TEXT or (kind == Kind.RULE and re.search("[.·•]", line.text)):
            yield from self._faults_in_text(at)

    def _is_next_to(self, at: int, other: int, kind: Kind) -> bool:
        """Whether a neighbour is of some kind, with no blank line between the two."""
        is_there = 0 <= other < len(self.body) and self.body[other].kind == kind
        return is_there and not self.body[max(at, other)].line.after_blank

    def _faults_in_text(self, at: int) -> Iterator[Problem | None]:
        """A title directly above its rows is held to fewer shapes than prose is."""
        (line, _, row), grammar, table = self.body[at], self._grammar, self._table
        is_prose, is_title = line in self._layout.prose, line in self._layout.titles
        may_quote = is_title or (line in self._introduction and not _has_a_count(line))
        if may_quote and _quotes_a_design(line):
            return
        if line not in self._layout.headers:
            yield _near_statement(line, grammar, table)
            yield _unread_figures(line, table)
        near = self.body[max(at - 1, 0) : at + 2]
        beside = [each.row for each in near if each.row and each.kind == Kind.ROW]
        if not row and _is_shaped_like_a_row(line, beside, bool(grammar.amounts)):
            yield _broken_row(line.place)
        if is_prose or (is_title and self.body[at + 1].line.after_blank):
            under_list = self._is_next_to(at, at - 1, Kind.TRIALS)
            yield _broken_trial_list(line, under_list)
            yield _broken_setting(line, grammar)
            yield _unmarked_claim(line, table)
            if under_list and is_prose:
                yield _trial_in_text(line, is_sentence=line not in self._in_no_sentence)
        elif is_title and is_saved_design_line(line):
            yield Problem("this could be a title or a group", line.place, _ONE_LINE)
        if line in self._in_no_sentence:
            yield _setting_in_prose(line, grammar, table)
        if row and row.written and is_prose and not row.name.istitle():
            yield Problem("this row is not as wide as the others", line.place)


# Text that is shaped like a trial list


def _quotes_a_design(line: Line) -> bool:
    """Whether a line is like `Blocking: A+, AB+`, whose first trial stands before any comma."""
    return is_design_line(line) and bool(re.search(f"{TRIAL_END}$", line.cells[0]))


def _has_a_count(line: Line) -> bool:
    return bool(re.search(rf"\d\s*[A-Z(]\S*{SIGN}", line.text[:_LONGEST]))


def _broken_trial_list(line: Line, under_list: bool) -> Problem | None:
    """The fault in a line with a bar, other than that of P(F|A), or a name and only trials."""
    if is_design_line(line) and (under_list or _has_a_count(line)):
        cause = "outside a sheet, only bars split a group's stages"
        return Problem(cause, line.place.of(line.split_by), _ONE_LINE)
    if CONDITIONAL.sub("", line.text).partition("|")[2].strip():
        problems = Problems()
        read_trials(line, 0, CueNames(["F"]), "F", limits.COLUMNS.most, problems)
        return next(iter(problems.found), Problem("this is no trial list", line.place))
    text = re.sub('["|]', "", line.text).strip()
    is_question = not under_list and re.search(r" .*(?:[a-z]{2}|[-+])\?$", text[:_LONGEST])
    if len(text) > _LONGEST or is_question or not re.search(rf"{SIGN}|[,;\t]\d", text):
        return None
    if not re.fullmatch(_NAME_AND_TRIALS, text):
        return None
    where = line.place.of(next(iter(re.findall(rf"(?<!\S)\S*{SIGN}", line.text)), ""))
    return Problem("the group's name and a | belong before this trial", where, _ONE_LINE)


def _trial_in_text(line: Line, is_sentence: bool) -> Problem | None:
    """The fault in text that may be one more group. A sentence is one only as `Name: 5A+ …`."""
    before = r"^[\w ]*(?::|\(| [-–—])\s*" if is_sentence else r"(?<!\w)"
    pattern = rf"{before}(?!CS|US)((?:\d+[a-z]+|(?:\d+ ?)?(?:[A-Z]|\(\w+\))+){SIGN})(?!\w)"
    if not (trial := re.search(pattern, line.text[:_LONGEST])):
        return None
    mend = f"{_ONE_LINE}\nPut a blank line between the groups and a description."
    return Problem("this holds a trial, and is no trial list", line.place.of(trial[1]), mend)


# Text that is shaped like a setting, a claim or observed figures


def _broken_setting(line: Line, grammar: Grammar) -> Problem | None:
    """The fault in a name and a simple value. A number from 1 up may be a mere fact."""
    text = line.statement[:_LONGEST]
    if not (parts := split(text)):
        return _setting_without_colon(text, line, grammar)
    name, value = parts
    if not (is_simple_value(value) and re.match(LETTER, name)):
        return None
    is_fact = re.fullmatch(NUMBER, value) and not re.match(r"-?0?[.,]\d", value)
    if ":" in text:  # as in Year: 1969
        is_fact = is_fact and name[0].isupper() and not _could_mean_a_setting(name, value, grammar)
    else:
        is_fact = is_fact and not usually_called(name)
    return None if is_fact else grammar.vocabulary.unknown(name, line.place).problems[0]


def _setting_without_colon(text: str, line: Line, grammar: Grammar) -> Problem | None:
    parts = re.fullmatch(r"([^,;\t]*?)[\s,;]+(\d+,\d+|[^\s,;]+)", text)
    key = parts and grammar.vocabulary.key(parts[1].rstrip("+-‐‑–−⁺⁻"))  # as in beta-
    if not (parts and key and is_simple_value(parts[2], key.setting)):
        return None
    mend = f"Write {parts[1]}: {parts[2]}"
    return Problem("a setting needs a colon before its value", line.place, mend)


def _could_mean_a_setting(name: str, value: str, grammar: Grammar) -> bool:
    """Whether some words hold a setting's name, a usual name for one, or one slip from one.

    Many words are one slip from a short name, so its value must fit too: `Rats: 24` is no rate.
    """
    words = [fold(name), *re.findall(f"{LETTER}+", fold(name))]
    near = (
        setting
        for known, setting in grammar.vocabulary.settings.items()
        if any(is_one_slip(word, known) for word in words[:2])
    )
    return (
        any(len(setting.name) > 4 or setting.accepts(value) for setting in near)
        or any(map(grammar.vocabulary.called, words))
        or usually_called(name) is not None
    )


def _setting_in_prose(line: Line, grammar: Grammar, table: Table) -> Problem | None:
    """The fault in a description that holds a setting's name, and then a value."""
    for sign in re.finditer(_VALUE_IN_PROSE, line.text):
        before = line.text[max(sign.start() - 40, 0) : sign.start()]
        words = re.findall(r"[α-ω]|[^\W_α-ω]+", before)
        is_narrowed = len(words) > 1 and fold(words[-1]) in table.channels
        for names in (words[-2:], words[-1:], words[-2:-1] if is_narrowed else []):
            if setting := grammar.vocabulary.called(" ".join(names)):
                cause = f"this is in the description, so it would not set {setting.name}"
                example = f"{setting.name}: {sign[1].rstrip(',')}"
                mend = f"Give each setting a line of its own, as in {example}"
                return Problem(cause, line.place.of(before[before.rfind(names[0]) :]), mend)
    return None


def _unmarked_claim(line: Line, table: Table) -> Problem | None:
    text = line.statement[:_LONGEST]
    for body in (text, text.partition(":")[2].strip(), re.sub(r"^\S+?\b\W+(?:that )?", "", text)):
        if compares_readings(table, body):
            return Problem("a claim starts with expect:", line.place, f"Write expect: {body}")
    return None


def _unread_figures(line: Line, table: Table) -> Problem | None:
    """The fault in text that names cues of this table as observed figures do, and has numbers."""
    statement = line.statement[:_LONGEST]
    if statement.lower().startswith(OBSERVED):
        text = re.sub(r"^\w+\W*", "", statement)
        scope_end = rf"[:,;=|\t](?=.*\d|$)| (?={NUMBER},? {NUMBER})"
    elif table.observed:  # it may go on from another line of figures
        text, scope_end = statement, rf":(?=\s*{NUMBER},?\s+{NUMBER})"
    else:
        return None
    for end in re.finditer(scope_end, text):
        with suppress(InputError):
            scope = find_observed(table, " ".join(text[: end.start()].split()), line.place).scope
            mend = f"Start it with observed {scope}:\n{FIGURES}"
            return Problem(_NEARLY_FIGURES, line.place, mend)
    return None


def _near_statement(line: Line, grammar: Grammar, table: Table) -> Problem | None:
    """The fault in a line that is one slip from a statement that would be sound."""
    text = line.statement[:_LONGEST]
    is_title = not split(text) and not fold(text).startswith(OBSERVED)  # such as Context X
    if text[:1].isupper() and (is_title or re.fullmatch(_QUANTITY, text)):
        return None
    if text[:1].islower() and (problem := _broken_setting(line, grammar)):
        words = [GREEK.get(word, word) for word in re.findall(f"{LETTER}+", fold(text))[:4]]
        if any(nearest(word, grammar.vocabulary.settings, 0.8) for word in words):
            return problem
    keywords = [*grammar.vocabulary.settings, "expect", "model", OBSERVED]
    for mended in _mended(text, keywords) if table.groups else ():
        with suppress(InputError):
            if setting := grammar.setting_in(mended):
                entry = resolve(table, WrittenSetting(*setting, line.place), Source.FILE)
                if entry.name == General.stages.name and len(entry.value) == 1:
                    continue  # any words would name a lone stage
                mend = f"Did you mean {entry.name}? Write {mended}"
                return Problem("this is nearly a setting", line.place, mend)
            if CLAIM.match(mended) and read_claim(table, mended, line.place):
                return Problem("a claim starts with expect:", line.place, f"Write {mended}")
            if grammar.is_observed(mended) and read_observed(table, mended, line.place):
                return Problem(_NEARLY_FIGURES, line.place, f"Write {mended}")
    return None


def _mended(text: str, keywords: list[str]) -> Iterator[str]:
    """What a line could have been: with a keyword put right, or else a character after one."""
    start = set(text[:2].lower())
    characters = ("", ":", " ", "i", "n", "o", "f") if split(text) else (":",)  # it needs a sign
    for keyword in (each for each in keywords if start & set(each[:2])):
        for cut in range(len(keyword) - 1, len(keyword) + 2):
            if is_one_slip(text[:cut].lower(), keyword):
                yield keyword + text[cut:]
        for at in range(len(keyword), len(text)) if text.lower().startswith(keyword) else ():
            for put in characters:
                yield from (text[:at] + put + text[at + cut :] for cut in (0, 1))


# Text that is shaped like a row


def _is_shaped_like_a_row(line: Line, beside: Sequence[Row], has_amounts: bool) -> bool:
    """Whether a line is a name and then marks or cells, by itself or by the rows beside it."""
    if has_amounts and _has_a_number_each(line, beside):
        return True
    if NUMBERED_TITLE.fullmatch(line.text) or re.search(r"\b(19|20)\d\d\b", line.text):  # a date
        return False
    if any(names_columns(line, row) for row in beside):
        return False
    words = _WORD.findall(re.sub(r"^[\s|]*[^\W\d_]*", "", line.place.text))
    body = "".join(words)
    marks = sum(map(body.count, MARKS))
    if 2 * marks > len(body) and (marks >= _MANY_MARKS or "·" in body):
        return True
    starts_with_marks = sum(truth_of(cell) is not None for cell in line.sheet_cells[1:5]) == 4
    if starts_with_marks or any(_is_as_wide(line, words, row) for row in beside):
        return True
    mostly_marks = 2 * sum(bool(mark_in(word)) for word in words) > len(words) > 2
    return mostly_marks and all(map(is_value, words)) and line.text[0].isalpha()


def _name_before_a_count(line: Line, is_by_rows: bool) -> str:
    """The word before 1 2 3, if those could be a cue's levels as well as the columns' numbers."""
    word = "".join(re.findall(f"{LETTER}+", line.text[:_LONGEST])[:1])
    could_be_a_cue = is_by_rows and not re.search(f"{HEADS_COLUMNS}|{HEADS_CUES}", word.lower())
    return word if could_be_a_cue or re.fullmatch(FIELD_WORDS, word.lower()) else ""


def _has_a_number_each(line: Line, beside: Sequence[Row]) -> bool:
    """Whether a line ends as a row of numbers beside it would, whatever befell its name."""
    words = line.text.replace("|", " ").split()
    count = len([*takewhile(is_value, reversed(words))])
    return any(1 < len(row.marks) - 1 <= count <= len(row.marks) for row in beside)


def _is_as_wide(line: Line, words: list[str], row: Row) -> bool:
    """Whether the words after a line's name could be a row of this one's width."""
    width, body = len(row.marks), "".join(words)
    cells = re.split("[;\t|]|,(?! [a-z]{2})", line.place.text.replace('"', ""))  # no comma of prose
    marks, slips = sum(map(body.count, MARKS)), 1 + width // _MANY_MARKS
    fills_cells = row.from_cells and len(cells) >= width and any(map(str.strip, cells[1:]))
    has_a_value_each = len(words) == width > 1 and all(map(is_value, words))
    has_few_slips = max(len(body) - marks, abs(len(body) - width)) <= slips
    has_other_marks = len(body) == width > 3 and (len(set(body)) <= 2 or 4 * marks > width)
    has_a_remark = _marks_first(words) == width > 2
    has_a_long_name = _marks_first(words[::-1]) == width and (
        width > 2 or " " not in line.text[:-3]
    )
    return (
        (fills_cells and bool(words))
        or has_a_value_each
        or (has_few_slips and marks >= min(width - 1, 2) > 0)
        or has_other_marks
        or has_a_remark
        or has_a_long_name
    )


def _marks_first(words: list[str]) -> int:
    """How many marks stand before the first word that is not all marks."""
    return sum(map(len, takewhile(lambda word: not word.strip(MARKS), words)))


def _broken_row(place: Place) -> Problem:
    """What keeps a line from being a row."""
    text, mend = place.text, "Write 1 for active, and · or a full stop for inactive."
    if not (row_name := ROW_NAME.match(text)):
        if name := re.match(rf"\s*[^\W\d_]+(?={MARK}{{2}})", text):
            return Problem("a space belongs between the name and its marks", place.at(name.end()))
        return Problem("this row needs a name of letters and digits", place)
    word = re.compile(rf"\s+({NAME}):?[\s,;]+(?={MARK})").match(text, row_name.end())
    if word and not re.search(MARK, word[1]) and len(set(word[1])) > 1:
        mend = f"Write {row_name[1]}_{word[1]}."
        return Problem("a channel's name is one word", place.at(word.start(1)), mend)
    for cell in _WORD.finditer(text, row_name.end()):
        if (stray := cell[0].lstrip(MARKS)) and not mark_in(cell[0]):
            what = f"the letter {stray[0]}" if stray[0].isalpha() else quoted(stray[0])
            if stray[0] == "#" or (stray == cell[0] and len(set(stray)) > 2):
                what = quoted(cell[0])
                mend = f"{mend}\nA remark after a row starts with #, with a space on each side."
            if re.fullmatch(NUMBER, cell[0]):
                what, mend = quoted(cell[0]), f"{mend}\n{as_numbers(row_name[1])}"
            return Problem(f"{what} is no mark", place.at(cell.end() - len(stray)), mend)
    return Problem("this is not split as the other rows are", place)
