"""A design sheet and a sheet of rows mean the same however a spreadsheet saves them."""

import csv
from io import StringIO
from itertools import product

import pytest

import condbench
from tests.reader.as_read import trials

DESIGN = [["Group", "One", "Two"], ["Exp; late", "2A+", "AB+/B?"], ["Con, 2", "", "2 AB-"]]
ROWS = [["X", "1", "1", "1"], ["tone", "1", "0", "1"], ["F", "1", "0", "0"]]
SHEETS = {
    "design": (DESIGN, {"Exp; late": "A+ A+ AB+ B?", "Con, 2": "AB- AB-"}),
    "design with no header": (DESIGN[:0:-1], {"Con, 2": "AB- AB-", "Exp; late": "A+ A+ AB+ B?"}),
    "rows": ([["Paired"], *ROWS], {"Paired": "X+tone+ X- X+tone-"}),
    "rows with a header": (
        [["Paired"], ["cue", "a", "b", "c"], *ROWS],
        {"Paired": "X+tone+ X- X+tone-"},
    ),
}
LAYOUTS = {
    "plain": lambda rows: rows,
    "a title": lambda rows: [["Blocking, as Kamin ran it"], [], *rows],
    "empty rows": lambda rows: [each for row in rows for each in (row, [])],
    "an empty first column": lambda rows: [["", *row] for row in rows],
    "empty last columns": lambda rows: [[*row, "", ""] for row in rows],
    "a footnote": lambda rows: [*rows, [], ["The rats, all male, were hungry."]],
}


def saved(rows, separator, line_end, quoting):
    text, width = StringIO(), max(map(len, rows))
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows(row + [""] * (width - len(row)) for row in rows)
    return text.getvalue()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("sheet", SHEETS)
def test_a_sheet_saved_again(write, sheet, layout):
    rows, expected = SHEETS[sheet]
    ways = product(",;\t", ("\n", "\r\n", "\r"), (csv.QUOTE_MINIMAL, csv.QUOTE_ALL), (False, True))
    for separator, line_end, quoting, by_excel in ways:
        start = f"\ufeffsep={separator}{line_end}" if by_excel else ""
        text = start + saved(LAYOUTS[layout](rows), separator, line_end, quoting)
        table = condbench.load(write(text, "sheet.csv"))
        assert {name: trials(table, name) for name in table.groups} == expected, text
