"""Splits a file into lines, and decides what each is as far as it can tell alone."""

import re
import unicodedata
from collections.abc import Iterator

from condbench.design import limits
from condbench.design.errors import Place
from condbench.design.settings import NUMBER, General
from condbench.design.text import fold, harmless
from condbench.reader import files
from condbench.reader.heads import looks_like_setting, setting_called
from condbench.reader.line import LONGEST_TITLE, Kind, Line
from condbench.reader.marks import Row, read_row
from condbench.reader.neighbours import settle
from condbench.reader.remarks import looks_like_claim, looks_like_note
from condbench.reader.trials import has_counted_trial, looks_like_trials

_ODD_SPACE = re.compile("[\v\f\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff]")
_PASSED_OVER = re.compile(r'[-\s,;|:=_*~+."–—─-╿·•]*|\s*(```|~~~).*')


def read_lines(text: str, file: str) -> list[Line]:
    lines, names = [], set()
    for line in _lines(text, file):
        lines.append(_classified(line))
        if line.row and line.kind == Kind.ROW:
            limits.COLUMNS.check(len(line.row.marks.rstrip()), line.place)
            names.add(fold(line.row.name))
            limits.CHANNELS.check(len(names) - ("f" in names), line.place)
    settle(lines)
    return lines


def _lines(text: str, file: str) -> Iterator[Line]:
    if "\0" in text:
        raise files.not_utf8(Place(file))
    for end in ("\r\r\n", "\r\n", "\r", "\u2028", "\u2029"):
        text = text.replace(end, "\n")
    limits.LINES.check(text.count("\n"), Place(file))
    blanks, heading = 0, ""
    for number, raw in enumerate(text.split("\n"), 1):
        if not raw.isprintable():
            raw = harmless(_INVISIBLE.sub("", _ODD_SPACE.sub(" ", raw)))
        raw = unicodedata.normalize("NFC", raw)
        if raw.lstrip().startswith("#"):
            heading = _heading(raw) or heading
            continue
        if "#" in raw:
            raw = re.split(r"(?<=\s)#(?!\S)", raw, maxsplit=1)[0]
        if _PASSED_OVER.fullmatch(raw) or _numbers_the_columns(raw):
            blanks += not raw.strip(" \t,;")
            continue
        yield Line(Place(file, number, len(raw) - len(raw.lstrip()) + 1, raw), blanks, heading)
        blanks, heading = 0, ""


def _heading(comment: str) -> str:
    """The words of a Markdown heading. A row or a setting that is commented out is none."""
    words = re.fullmatch(rf"\s*#+\s+(\S.{{0,{LONGEST_TITLE - 1}}}?)[\s#,;]*", comment[:200])
    line = _classified(Line(Place("", text=words[1] if words else "")))
    return line.text if line.kind == Kind.TEXT else ""


def _numbers_the_columns(text: str) -> bool:
    """A header of 1, 2, 3 and so on, perhaps after a word."""
    if not (start := re.match(r'[\s,;|"]*(?:[^\W\d_]+[\s,;|:"]+)?(?=1[\s,;|"]+2\b)', text)):
        return False
    numbers = re.findall(r'[^\s,;|"]+', text[start.end() :])
    return numbers == list(map(str, range(1, len(numbers) + 1)))


def _classified(line: Line) -> Line:
    if line.is_quoted and not has_counted_trial(line.text.partition("|")[2]):
        return line
    row = read_row(line.place)
    row = line.row = None if row and setting_called(row.name) is General.stages else row
    if row and not _could_be_words(line, row):
        line.kind = Kind.ROW
    elif looks_like_claim(text := line.statement):
        line.kind = Kind.CLAIM
    elif looks_like_note(text):
        line.kind = Kind.NOTE
    elif looks_like_setting(text) and not has_counted_trial(text.partition("|")[2]):
        line.kind = Kind.SETTING
    elif not row and looks_like_trials(text):
        line.kind = Kind.TRIALS
    return line


def _could_be_words(line: Line, row: Row) -> bool:
    """Whether a name and marks could be a setting, a title or words that trail off."""
    if not re.match(r"[^\W\d_]{2}", row.name):
        return False
    if (row.colon or setting_called(row.name)) and re.fullmatch(NUMBER, line.value):
        return True
    short = len(line.value) <= 6 and re.fullmatch(r"1[01]?([-–.][01]{1,2})+", line.value)
    return line.is_numbered_title or bool(short or re.fullmatch(r"[-–—.…]{0,3}", line.value))
