"""Finds the designs that are pasted from a sheet: a group to a line, and a stage to a cell.

Prose has commas too, so this is decided once for each run of text, and never for a line alone.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest

from condbench.design.channels import LETTER
from condbench.design.errors import InputError, Problems
from condbench.design.text import fold, quoted
from condbench.reader.grammar import Classified, Kind
from condbench.reader.lines import LONGEST_TITLE, Line, as_stage_names
from condbench.reader.trials import ARROW, NOTATION, SIGN, STAGE, TRIAL_END, stage_in_name

_CORNERS = ("group", "groups", "condition")  # what stands over the groups' names
CONDITIONAL = re.compile(r"\([^()|]*\|[^()]*\)")  # as in P(F|A)

_TRIAL = rf"(?:\d\s*{LETTER}+|[A-Z)']|\^\d+){TRIAL_END}\s*(?:/|$)"
_UNSIGNED_TRIAL = (
    rf"\d*\s*[A-Z]{{1,4}}|\d+\s*(?:[A-Z(].*|rest|{SIGN})|(?i:none|nothing)|.*(?:{ARROW}).*"
)
_STAGE_LABEL = r"phase|stage|train(?!ed)|test|acqui|extinc|^(?:\d+|i+|one|first)$"
_RESULTS = r"(?i)\b(?:results?|outcomes?|responses?|predictions?|findings?)\b"


def with_sheets(lines: Sequence[Classified]) -> list[Classified]:
    """The same lines, with the groups of each design sheet made trial lists.

    Only in a file with no other group does less than a saved line of trials start a sheet.
    """
    signs_of_a_sheet: list[Callable[[Line], bool]] = [is_saved_design_line]
    if not any(each.kind in (Kind.ROW, Kind.TRIALS) for each in lines):
        signs_of_a_sheet += [is_design_line, lambda line: _has_cells(line) and _has_a_trial(line)]
        if any(_is_header(each.line) for each in lines):
            signs_of_a_sheet.append(_has_cells)
    for starts_sheet in signs_of_a_sheet:
        groups = {
            line: Classified(in_sheet, Kind.TRIALS, None)
            for text, over_rows in _runs_of_text(lines)
            for line, in_sheet in _groups_in(text, over_rows, starts_sheet)
        }
        if groups:
            break
    return [groups.get(each.line, each) for each in lines]


def is_design_line(line: Line) -> bool:
    """Whether a line's cells are a name and then trials, with no prose among them."""
    stages = [] if line.has_bars else _stages(line)
    return any(re.search(_TRIAL, cell) for cell in stages) and not any(map(_has_words, stages))


def is_saved_design_line(line: Line) -> bool:
    return is_design_line(line) and _is_as_saved(line)


def _is_as_saved(line: Line) -> bool:
    """Whether a line is split as a spreadsheet splits one. People type a space after a comma."""
    return line.split_by == "\t" or bool(re.search(rf"{line.split_by}(?! )", line.place.text))


def _has_cells(line: Line) -> bool:
    is_split = line.has_bars or _is_as_saved(line) or len(line.cells) > 2
    return is_split and any(_stages(line))


def _has_a_trial(line: Line) -> bool:
    """Whether some stage is a trial, be it in another notation or without its sign."""
    return any(
        re.fullmatch(_UNSIGNED_TRIAL, cell) or (re.search(_TRIAL, cell) and not _has_words(cell))
        for cell in _stages(line)
    )


def _stages(line: Line) -> list[str]:
    return [] if line.is_quoted else line.name_and_stages[1:]


def _has_words(cell: str) -> bool:
    notation = re.sub(r"(?i)\([^()]*\)|mix|rand|blocks|rest", "", cell)
    return bool(re.search(r"(?<![\da-z])[a-z]{2}[a-z ]", notation))


def _runs_of_text(lines: Sequence[Classified]) -> Iterator[tuple[list[Line], set[Line]]]:
    """Each run of text between groups, and those of its lines that stand directly over rows."""
    body = [each for each in lines if each.kind in (Kind.TEXT, Kind.ROW, Kind.TRIALS)]
    runs = [list(run) for _, run in groupby(body, lambda each: each.kind == Kind.TEXT)]
    for run, following in zip_longest(runs, runs[1:]):
        if run[0].kind == Kind.TEXT:
            text = [each.line for each in run]
            is_over_rows = following and following[0].kind == Kind.ROW
            if is_over_rows and not following[0].line.after_blank:
                last_break = max(at for at, line in enumerate(text) if line.after_blank or not at)
                yield text, set(text[last_break:])
            else:
                yield text, set()


def _groups_in(
    text: list[Line], over_rows: set[Line], starts_sheet: Callable[[Line], bool]
) -> Iterator[tuple[Line, Line]]:
    """Each line of a run that is a group, and the same line as the sheet's separator splits it."""
    starts = [at for at, line in enumerate(text) if starts_sheet(line) and not _is_header(line)]
    if not starts or (len(starts) == 1 and text[starts[0]] in over_rows):  # the rows' title
        return
    split_by = Counter(text[at].split_by for at in starts).most_common(1)[0][0]
    sheet = [_split_by(split_by, line) for line in text]
    first = sheet[starts[0]]
    top, follows_group = _first_group(sheet, starts[0]), False
    for at, (written, line) in enumerate(zip(text[top:], sheet[top:], strict=True), top):
        is_adjacent = follows_group and not line.after_blank
        if written in over_rows and at > starts[0]:
            follows_group = is_design_line(line)
        else:
            follows_group = at <= starts[0] or _is_later_group(line, first, is_adjacent)
        if follows_group:
            yield written, line


def _split_by(separator: str, line: Line) -> Line:
    """The line as the sheet's separator splits it, unless it is plainly split by another."""
    in_sheet = replace(line, sheet_separator=separator)
    has_more_cells = len(line.cells) > len(in_sheet.cells)
    return line if has_more_cells and is_design_line(line) else in_sheet


def _first_group(sheet: list[Line], sure: int) -> int:
    """Where the groups start: at a sure one, or above it at those whose trials are broken."""
    top = sure
    for at in reversed(range(sure)):
        line = sheet[at]
        if fold(line.name_and_stages[0]) in _CORNERS and _is_header(line):
            between = (each.place.text for each in sheet[at + 1 : top])
            is_more_header = any(text.startswith(line.split_by) for text in between)
            return top if is_more_header else at + 1
        if not (
            _is_a_lone_name(line) or (_is_split_alike(line, sheet[sure]) and any(_stages(line)))
        ):
            break
        if _has_a_trial(line) and top == at + 1:
            top = at
    return top


def _is_later_group(line: Line, first: Line, is_adjacent: bool) -> bool:
    """Whether a line below the first group is one too. A sentence or a legend is not."""
    if is_design_line(line):
        return is_adjacent or _is_as_saved(line) or _is_split_alike(line, first)
    if _is_a_lone_name(line):
        return is_adjacent
    if _is_header(line) or line.text.endswith(".") or not _is_split_alike(line, first):
        return False
    return _has_a_trial(line) or (is_adjacent and any(_stages(line)))


def _is_a_lone_name(line: Line) -> bool:
    return not line.is_quoted and bool(re.fullmatch(r"[\w-]+(?: [\w-]+)?", line.text))


def _is_split_alike(line: Line, first: Line) -> bool:
    if first.has_bars:
        return line.has_bars
    return first.split_by in line.place.text and (_is_as_saved(line) or not _is_as_saved(first))


def _is_header(line: Line) -> bool:
    """Whether a line is Group, and then labels that are not trials."""
    corner, *labels = line.name_and_stages
    has_trials = any(re.match(r"\d+\s*[A-Z(]", each) or re.search(_TRIAL, each) for each in labels)
    return fold(corner) in _CORNERS and any(labels) and not has_trials


# A design's header and its columns, whether bars or a sheet's separators split them


def check_design(
    lines: Sequence[Line], header: Line | None, labels: Sequence[str], problems: Problems
) -> set[Line]:
    """Refuse a design of the wrong shape. Returns the lines whose cells that already explains."""
    corner, count = fold(header.name_and_stages[0]) if header else "", len(problems.found)
    with problems.caught():
        _check_direction(lines, corner, [*map(fold, labels)])
        _check_names(lines, corner)
        _check_short_lines(lines, len(labels))
    return set(lines) if len(problems.found) > count else _check_columns(lines, labels, problems)


def stage_labels_in(line: Line, first: Line) -> tuple[str, ...]:
    """The labels of a design table. Under an unusual corner, none may look like a trial."""
    is_prose = line.is_quoted or CONDITIONAL.search(line.text)
    if is_prose or (first.has_bars and not line.has_bars):
        return ()
    named = next(at for at, cell in enumerate([*first.cells, "?"]) if cell)
    corner, *labels = line.cells[named:] or [""]
    while labels and not labels[-1]:
        labels.pop()
    is_alike = line.has_bars or (
        len(line.cells) == len(first.cells) and line.split_by == first.split_by
    )
    like_trials = (re.search(r"^(\d*\s*[A-Z]+|\d+[a-z]?|-)$|[A-Z)][-+]", label) for label in labels)
    if fold(corner) in ("", *_CORNERS) or (
        is_alike and sum(map(bool, labels)) > 1 and not any(like_trials)
    ):
        return as_stage_names(labels)
    return ()


def _check_direction(lines: Sequence[Line], corner: str, labels: Sequence[str]) -> None:
    """Refuse a design that has a stage to a line, and a group to a column."""
    names = (fold(line.name_and_stages[0]) for line in lines)
    is_turned = (
        corner in ("phase", "stage")
        or any(label.startswith(("control", "group")) for label in labels)
        or (len(lines) > 1 and all(re.fullmatch(r"(?:phase|stage) ?\w", name) for name in names))
    )
    if is_turned and not any(re.search(_STAGE_LABEL, label) for label in labels):
        mend = "Give each group a line, under a header such as Group | Phase 1 | Phase 2."
        raise InputError("these lines seem to be stages, and not groups", lines[0].place, mend)


def _check_names(lines: Sequence[Line], corner: str) -> None:
    """Refuse a first column of trials that are headed as a stage, or written as the rest are."""
    names = [line.name_and_stages[0] for line in lines]
    stages = [name for name in names if name == "-" or re.fullmatch(STAGE, name[:LONGEST_TITLE])]
    if not stages or corner in _CORNERS:
        return
    first, later = " ".join(stages), " ".join(" ".join(line.name_and_stages[1:]) for line in lines)
    counts_alike = any(map(str.isdigit, first)) or not any(map(str.isdigit, later))
    is_named_for_its_trials = all(
        line.name_and_stages[1:2] == line.name_and_stages[:1] for line in lines
    )
    is_like_the_rest = stages == names and counts_alike
    if re.search(_STAGE_LABEL, corner) or (is_like_the_rest and not is_named_for_its_trials):
        mend = "Start each line with a name: Blocking | A+ | AB+. Or head the names with Group."
        place = lines[names.index(stages[0])].place
        raise InputError(f"{stages[0]} could be a group's name or its first stage", place, mend)


def _check_columns(lines: Sequence[Line], labels: Sequence[str], problems: Problems) -> set[Line]:
    """Refuse columns of results, or of another notation. Returns the lines with such a cell."""
    rows, refused = [line.name_and_stages[1:] for line in lines], set[Line]()
    after_trials = False
    for at, column in enumerate(zip_longest(*rows, fillvalue="")):
        label = labels[at] if at < len(labels) else ""
        cells = [(cell, line) for cell, line in zip(column, lines, strict=True) if cell.strip("-–")]
        odd = [each for each in cells if _is_no_notation(each[0]) or re.search(_RESULTS, label)]
        if any(
            re.search(rf"(?:{LETTER}|[\d)']){TRIAL_END}\s*(?:/|$)|\drest|\+\(", cell)
            for cell in column
        ):
            after_trials = True
        elif odd and (label or len(cells) > 1 or re.match(r"\D+ ", odd[0][0])):
            cell, line = odd[0]
            if (after_trials or not _has_words(cell)) and not re.search(ARROW, cell):
                name = f"the column {quoted(label)}" if label else f"column {at + 2}"
                cause = f"{name} holds {quoted(cell)}, and no trials"
                mend = "Delete the column. A result can be written as a claim, after expect:."
                problems.add(cause, line.place.at(max(line.place.text.rfind(cell), 0)), mend)
            elif not refused:
                cause = f"these cells are in another notation, such as {quoted(cell)}"
                problems.add(cause, line.place.of(cell), NOTATION)
            refused.update(line for _, line in cells)
    return refused


def _check_short_lines(lines: Sequence[Line], label_count: int) -> None:
    """Refuse a sheet's line that lacks a cell, and has a trial in its group's name."""
    stage_count = max(label_count, *(len(line.name_and_stages) - 1 for line in lines))
    for line in lines if any(each.sheet_separator for each in lines) else ():
        name, *stages = line.name_and_stages
        trial = re.search(
            rf"(?<=.)\d*(?:[A-Z]+|\([\w=.]+\)){TRIAL_END}(?!\w)", name[:LONGEST_TITLE]
        )
        if trial and len(stages) < stage_count and not stage_in_name(name):
            cause = "this line is a cell short, and has a trial in its group's name"
            raise InputError(cause, line.place.of(trial[0]), "Give the trial a cell of its own.")


def _is_no_notation(cell: str) -> bool:
    """Whether a cell is words, an arrow or a figure, and so more than a slip from a trial."""
    return _has_words(cell) or bool(re.search(rf"{ARROW}|^[\d.,%\s]+$", cell))
