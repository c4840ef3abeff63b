"""Step 3 begins: a word and a few marks, such as `tone 10`, is a row if it is as wide as one."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from condbench.design.errors import Problems
from condbench.design.text import fold
from condbench.reader.grammar import Classified, Kind
from condbench.reader.marks import Row
from condbench.reader.settings import Vocabulary

_STIMULI = ("noise", "context")  # names of settings that are as often names of rows


class _Form(NamedTuple):
    """How a row is written."""

    width: int
    colon: bool
    from_cells: bool


def settle_doubts(
    lines: Sequence[Classified], vocabulary: Vocabulary, reinforcer: str, problems: Problems
) -> Iterator[Classified]:
    channels = {fold(row.name) for _, _, row in lines if row and row.written}
    halves: set[bool] = set()  # of a group, in the rows above: its cues, and its reinforcer
    for each, forms in _with_forms_beside(lines, reinforcer):
        row = each.row
        if row is None or each.kind == Kind.ROW:
            is_row = row is not None
        elif each.kind == Kind.SETTING:
            is_row = _outweighs_setting(row, forms, vocabulary, problems)
        elif row.written:
            is_row = _fits(row, forms) or _is_sparse(row, forms, vocabulary)
        else:  # empty cells, which may only pad a title
            is_row = fold(row.name) in channels or (len(halves) == 1 and not row.name.istitle())
        if row and is_row:
            halves.add(fold(row.name) == fold(reinforcer))
        elif each.kind in (Kind.TEXT, Kind.TRIALS):
            halves.clear()
        yield each._replace(kind=Kind.ROW) if is_row else each


def _with_forms_beside(
    lines: Sequence[Classified], reinforcer: str
) -> Iterator[tuple[Classified, set[_Form]]]:
    """The sure rows between the same blank lines or, failing those, in the same run of rows."""
    for _, run in groupby(lines, lambda each: each.row is None):
        paragraphs: list[tuple[list[Classified], set[_Form]]] = []
        for each in run:
            if each.line.after_blank or not paragraphs:
                paragraphs.append(([], set()))
            paragraphs[-1][0].append(each)
            if (row := each.row) and (each.kind == Kind.ROW or fold(row.name) == fold(reinforcer)):
                paragraphs[-1][1].add(_Form(len(row.marks), row.colon, row.from_cells))
        in_run = set[_Form]().union(*(forms for _, forms in paragraphs))
        for paragraph, forms in paragraphs:
            yield from ((each, forms or in_run) for each in paragraph)


def _fits(row: Row, forms: set[_Form]) -> bool:
    """One mark out is a slip, unless the line is written as titles are."""
    is_title = (
        row.name.istitle() and not row.colon and re.fullmatch(r"1(\d{0,2}|\d?\D.*)", row.written)
    )
    slip = 0 if is_title else 1
    return any(abs(len(row.marks.rstrip()) - form.width) <= slip for form in forms)


def _is_sparse(row: Row, forms: set[_Form], vocabulary: Vocabulary) -> bool:
    """A sheet's row whose later cells are empty. `idle,1` is a setting without its colon."""
    is_setting = vocabulary.called(row.name) and fold(row.name) not in _STIMULI
    in_own_cell = row.place.text[row.start] in ",;\t"
    return in_own_cell and not is_setting and any(form.from_cells for form in forms)


def _outweighs_setting(
    row: Row, forms: set[_Form], vocabulary: Vocabulary, problems: Problems
) -> bool:
    """Three things speak for a row. Two decide it, and one leaves it in doubt."""
    setting, width = vocabulary.called(row.name), len(row.marks.rstrip())
    if not setting or re.fullmatch(r"0[.,]\d+|\d*[.,]\d*0\d*", row.written):
        return False  # no row has both 0 and a full stop
    colons = any(form.colon for form in forms)
    clues = sum((colons, fold(row.name) in _STIMULI, not setting.accepts(row.written)))
    is_as_wide = any(form.width == width for form in forms)
    if clues > 1:
        return is_as_wide or (width > 2 and _fits(row, forms))
    if clues and is_as_wide:
        mend = f"For the setting write {row.name} = {row.written}. For a row, drop the colon."
        problems.add(f"{row.name}: {row.written} could be a setting or a row", row.place, mend)
    return bool(clues) and is_as_wide
