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
from condbench.reader.layout import CONDITIONAL, NUMBERED_TITLE, Layout, is_value, names_columns
from condbench.reader.lines import Line, truth_of
from condbench.reader.rows import MARK, MARKS, ROW_NAME, Row, as_numbers, mark_in
from condbench.reader.settings import WrittenSetting, resolve, split, usually_called
from condbench.reader.sheets import is_design_line, is_saved_design_line
from condbench.reader.statements import CLAIM, compares_readings, read_claim, starts_with_a_figure
from condbench.reader.trials import FIELD_WORDS, SIGN, TRIAL_END, CueNames, read_trials

_KEEP_AS_TEXT = 'If the line is only text, start it with # or put it in "quotes".'
_ONE_LINE = "A trial list is one line: NAME | 10A+ | 10AB+/10C-."

_QUANTITY = rf"[^:]*:\s*{NUMBER}(?:\s+{LETTER}+|m?s|h)"  # as in Duration: 10 s
_PART = rf"(?:[\w()'^>/+=.-]*{TRIAL_END}|\d*rest|\d*[A-Z]+|[x×]?\d+)"
_NAME_AND_TRIALS = (
    rf"(?:\S+\s+){{0,6}}\S*\d(?:{LETTER}|\()\S*{TRIAL_END}"  # a few words, and last a counted trial
    rf"|(?:\S*[^\s+-]\s+){{0,3}}\S*(?:[A-Z)'][-−–]|[\w)](?=\+){TRIAL_END})"  # or any trials
    rf"(?:[\s,;/]+{_PART})*+"
    rf"|.*[,;\t](?:\d+[A-Z(]|\d[^\s,;]*{TRIAL_END}(?:[,;\t]|$)).*"  # a sheet's cell with one
)
_LONGEST = 200  # characters of a line in which a shape is looked for
_WORD = re.compile(r'[^\s|,;:"]+')
_MANY_MARKS = 8  # more than a title's numbers and dashes come to


def refusals(
    lines: Sequence[Classified], layout: Layout, grammar: Grammar, table: Table
) -> Iterator[Problem]:
    """A problem for each such line. A title directly above its rows is held to fewer shapes."""
    body = [each for each in lines if each.kind in (Kind.ROW, Kind.TEXT, Kind.TRIALS, Kind.RULE)]
    in_no_sentence = {
        line
        for paragraph in layout.paragraphs
        if not _ends_a_sentence(paragraph[-1].text)
        for line in paragraph
    }
    introduction = _introduction(body, layout)
    broken = {problem.place.line: problem for problem in _broken_figures(lines) if problem.place}
    yield from broken.values()
    for at, (line, kind, row) in enumerate(body):
        if kind == Kind.TRIALS and _could_label_rows(line, body[at + 1 : at + 2]):
            mend = "Put a blank line under a group, or a space before a label's width: A+ (4)."
            yield Problem("this could be a header or a group", line.place, mend)
        if kind == Kind.RULE and re.match(rf"\W*(?:{FIELD_WORDS})\b", line.text.lower()):
            yield _broken_row(line.place)  # a cue's levels, which count up as a ruler does
        is_dotted = kind == Kind.RULE and re.search("[.·•]", line.text)  # a row without its name
        if line.is_quoted or line.place.line in broken or not (kind == Kind.TEXT or is_dotted):
            continue
        beside = [e.row for e in body[max(at - 1, 0) : at + 2] if e.row and e.kind == Kind.ROW]
        is_prose, is_title = line in layout.prose, line in layout.titles
        quotes_design = _quotes_a_design(line) and (
            is_title or (line in introduction and not _has_a_count(line))
        )
        under_list = at > 0 and body[at - 1].kind == Kind.TRIALS and not line.after_blank

        problem = None if line in layout.headers else _near_statement(line, grammar, table)
        has_amounts = bool(grammar.amounts) and _has_a_number_each(line, beside)
        if not row and not quotes_design and (has_amounts or _is_shaped_like_a_row(line, beside)):
            problem = problem or _broken_row(line.place)
        if not quotes_design and (is_prose or (is_title and body[at + 1].line.after_blank)):
            problem = problem or _stray_design_line(line, under_list)
            problem = problem or _broken_trial_list(line, under_list)
            problem = problem or _broken_setting(line, grammar) or _unmarked_claim(line, table)
        elif is_title and not quotes_design and is_saved_design_line(line):
            problem = problem or Problem("this could be a title or a group", line.place, _ONE_LINE)
        if line in in_no_sentence:
            problem = problem or _setting_in_prose(line, grammar, table)
        if row and row.written and is_prose and not row.name.istitle():
            problem = problem or Problem("this row is not as wide as the others", line.place)
        if problem:
            yield problem._replace(mend=f"{problem.mend}\n{_KEEP_AS_TEXT}".strip())


def _broken_figures(lines: Sequence[Classified]) -> Iterator[Problem]:
    """A problem for each line that is nearly one of observed figures, or that carries one on."""
    for above, (line, kind, _) in zip([None, *lines], lines, strict=False):
        if kind not in (Kind.TEXT, Kind.RULE) or line.is_quoted:
            continue
        is_under_figures = above and above.kind == Kind.OBSERVED and not line.after_blank
        words = re.findall(r"[^\s,;:=]+", line.text) or [""]
        figures = len([*takewhile(starts_with_a_figure, reversed(words))])
        has_a_figure = figures or re.search(r":.?\s*\S?\d|[A-Z]:$", line.text)
        start = line.statement[:9].lower()
        is_near = any(
            start[:cut] == OBSERVED or is_one_slip(start[:cut], OBSERVED) for cut in (7, 8, 9)
        )
        if is_under_figures and figures == len(words):
            yield Problem("the figures go on one line", line.place, "Join this to the line above.")
        elif is_near and (figures > 2 or (line.statement[0] != "O" and has_a_figure)):
            mend = f"Write observed A in GROUP: 0.21, 0.36\n{_KEEP_AS_TEXT}"
            yield Problem("this is nearly a line of observed figures", line.place, mend)


def _could_label_rows(line: Line, below: Sequence[Classified]) -> bool:
    """Whether a trial list is like `Cue | A+(4) | AB+(4)`, directly over rows."""
    is_over_rows = any(each.kind == Kind.ROW and not each.line.after_blank for each in below)
    return is_over_rows and all(re.fullmatch(r"\D+\(\d+\)", cell) for cell in line.cells[1:])


def _ends_a_sentence(text: str) -> bool:
    return text.rstrip(""")]"'”’*_""").endswith((".", "!", "?", "…"))


def _introduction(body: Sequence[Classified], layout: Layout) -> set[Line]:
    """The text that opens the file, if a blank line or a heading parts it from the first group."""
    text = [each.line for each in takewhile(lambda each: each.kind == Kind.TEXT, body)]
    is_parted = len(text) < len(body) and body[len(text)].line.after_blank
    has_heading = (layout.headers | layout.titles).intersection(text)
    return set(text) if is_parted or has_heading else set()


def _quotes_a_design(line: Line) -> bool:
    """Whether a line is like `Blocking: A+, AB+`, whose first trial stands before any comma."""
    return is_design_line(line) and bool(re.search(f"{TRIAL_END}$", line.cells[0]))


def _has_a_count(line: Line) -> bool:
    return bool(re.search(rf"\d\s*[A-Z(]\S*{SIGN}", line.text[:_LONGEST]))


def _stray_design_line(line: Line, under_list: bool) -> Problem | None:
    """The fault in a name and trials between commas, where they are no part of a sheet."""
    is_meant = under_list or _has_a_count(line) or _quotes_a_design(line)
    if not (is_meant and is_design_line(line)):
        return None
    cause = "outside a sheet, only bars split a group's stages"
    return Problem(cause, line.place.of(line.split_by), _ONE_LINE)


def _broken_trial_list(line: Line, under_list: bool) -> Problem | None:
    """The fault in a line with a bar, other than that of P(F|A), or a name and only trials."""
    if CONDITIONAL.sub("", line.text).partition("|")[2].strip():
        problems = Problems()
        read_trials(line, 0, CueNames(["F"]), "F", limits.COLUMNS.most, problems)
        return next(iter(problems.found), Problem("this is no trial list", line.place))
    text = re.sub('["|]', "", line.text).strip()
    if under_list:  # a bar may have become a sign
        text = re.sub(r" [-+] ", " ", text)
    if len(text) > _LONGEST or not re.fullmatch(_NAME_AND_TRIALS, text):
        return None
    where = line.place.of(next(iter(re.findall(rf"(?<!\S)\S*{SIGN}", line.text)), ""))
    return Problem("the group's name and a | belong before this trial", where, _ONE_LINE)


def _broken_setting(line: Line, grammar: Grammar) -> Problem | None:
    """The fault in a name and a simple value. After an unknown name and =, it is a fraction."""
    text = line.statement[:_LONGEST]
    name, value = split(text) or re.findall(r"(?s)([^,;\t]*?)[\s,;]+([^\s;]+)$|$", text)[0]
    if not (is_simple_value(value) and re.match(LETTER, name)):
        return None
    if not split(text):
        cause, mend = "a setting needs a colon before its value", f"Write {name}: {value}"
        return Problem(cause, line.place, mend) if grammar.vocabulary.key(name) else None
    if ":" in text:
        is_fact = name[0].isupper() and re.fullmatch(r"\d+(?:,\d{3})*", value)  # as in Year: 1969
        is_fact = is_fact and not _could_mean_a_setting(name, value, grammar)
    else:
        is_fact = re.fullmatch(NUMBER, value) and not re.match(r"-?0?[.,]\d", value)
        is_fact = is_fact and not usually_called(name)
    return None if is_fact else grammar.vocabulary.unknown(name, line.place).problems[0]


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
    """The fault in a description that holds a setting's name, = and a number."""
    for sign in re.finditer(rf"=\s*({NUMBER})", line.text):
        before = line.text[max(sign.start() - 40, 0) : sign.start()]
        words = re.findall(r"[α-ω]|[^\W_α-ω]+", before)
        is_narrowed = len(words) > 1 and fold(words[-1]) in table.channels
        for names in (words[-2:], words[-1:], words[-2:-1] if is_narrowed else []):
            if setting := grammar.vocabulary.called(" ".join(names)):
                cause = f"this is in the description, so it would not set {setting.name}"
                mend = f"Give each setting a line of its own, as in {setting.name}: {sign[1]}"
                return Problem(cause, line.place.of(before[before.rfind(names[0]) :]), mend)
    return None


def _names_a_setting(name: str, grammar: Grammar) -> bool:
    words = re.findall(f"{LETTER}+", fold(name))[:4]
    return any(nearest(word, grammar.vocabulary.settings, 0.8) for word in words)


def _unmarked_claim(line: Line, table: Table) -> Problem | None:
    text = line.statement[:_LONGEST]
    for body in (text, text.partition(":")[2].strip(), text.partition(" ")[2]):
        if compares_readings(table, body):
            return Problem("a claim starts with expect:", line.place, f"Write expect: {body}")
    return None


def _near_statement(line: Line, grammar: Grammar, table: Table) -> Problem | None:
    """The fault in a line that is one slip from a setting or a claim that would be sound."""
    text = line.statement[:_LONGEST]
    if text[:1].isupper() and (not split(text) or re.fullmatch(_QUANTITY, text)):
        return None  # a title such as Context X, or a fact
    if (
        (problem := _broken_setting(line, grammar))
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
            for put in ("", ":", " ", "i", "n", "o", "f"):
                yield from (text[:at] + put + text[at + cut :] for cut in (0, 1))


def _is_shaped_like_a_row(line: Line, beside: Sequence[Row]) -> bool:
    """Whether a line is a name and then marks or cells, by itself or by the rows beside it."""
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
