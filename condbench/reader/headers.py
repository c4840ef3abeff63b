"""Reads the line above a group's rows, when it labels them and is no title."""

import re

from condbench.reader.marks import Row

_COUNT = r"(?:\s*\((\d+)[^()]*\))?"
_WORD = r"[^\s|(),;]+"


def stage_labels(line: str, row: Row) -> tuple[str, ...]:
    """The stages' names, if there is a label for each, with its width or standing over it."""
    text = line.expandtabs()
    if len(row.blocks) < 2:
        return ()
    for label in (_WORD, rf"{_WORD}(?: {_WORD})*"):  # a word each, or words up to a gap
        labels = list(re.finditer(rf"({label}){_COUNT}", text))
        if "|" in text and len(labels) == len(row.blocks) + 1:  # the first is over the names
            return tuple(each[1] for each in labels[1:])
        if len(labels) == len(row.blocks) and (_counts_match(labels, row) or _over(labels, row)):
            return tuple(each[1] for each in labels)
    return ()


def gives_widths(line: str) -> bool:
    """Whether a line is labels, at least two with a number in brackets that is no year."""
    label = rf"{_WORD} ?\(\d{{1,3}}(?: \w+)?\)"
    return bool(re.fullmatch(rf"\s*{label}(?:\s+{label})++(?:\s+{_WORD})*\s*", line))


def names_the_cells(line: str, row: Row) -> bool:
    """A spreadsheet's header, with a cell for each column."""
    cells = [cell.strip(' "') for cell in re.split("[,;\t]", line)]
    return row.from_cells and len(cells) > max(len(row.marks), 2) and sum(map(bool, cells)) > 1


def _counts_match(labels: list[re.Match[str]], row: Row) -> bool:
    pairs = zip(labels, row.blocks, strict=True)
    matches = [label[2] == str(width) for label, width in pairs if label[2]]
    return bool(matches) and all(matches)


def _over(labels: list[re.Match[str]], row: Row) -> bool:
    """A long label may push the later ones to the right, but none stands left of its block."""
    line, text = labels[0].string, row.place.text.expandtabs()
    name, *blocks = (each.start() for each in re.finditer(r"[^\s|:]+", text))
    lefts = blocks if len(blocks) == len(labels) else [0] * len(labels)
    over = (label.end() > left for label, left in zip(labels, lefts, strict=True))
    return len(line) - len(line.lstrip(" |")) > name + 1 and all(over)
