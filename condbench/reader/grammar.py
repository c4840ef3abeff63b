"""Step 2: each line gets the kind of the first rule that it fits. The manual prints the rules."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from condbench.design import limits
from condbench.design.channels import CUE, LETTER, NAME
from condbench.design.settings import NUMBER, General, Names
from condbench.design.table import SettingKey
from condbench.design.text import fold
from condbench.reader.lines import Line
from condbench.reader.marks import Row, read_row
from condbench.reader.names import machine_called, machine_near
from condbench.reader.remarks import CLAIM, NOTE
from condbench.reader.settings import GREEK, Vocabulary, split
from condbench.reader.trials import has_counted_trial, is_trial_list


class Kind(Enum):
    RULE = auto()  # or a ruler; it is passed over
    ROW = auto()
    CLAIM = auto()
    NOTE = auto()
    SETTING = auto()
    TRIALS = auto()
    TEXT = auto()


class Classified(NamedTuple):
    line: Line
    kind: Kind
    row: Row | None  # beside another kind, what the line is if the rows round it are as wide


# These claim a line whatever its value. The list is closed, so that a new setting cannot turn
# the prose of an old file into an error.
FIRST_SETTINGS = frozenset(
    "machine context stages idle seed orders span recency margin running-mean threshold one-lamp "  # noqa: SIM905
    "rate fast slow warm-up alpha beta beta-off lambda attention salience gamma theta prior noise "
    "drift".split()
)

_RULE = re.compile(r'[-\s,;|:=_*~+."–—─-╿·•]*')
_FEW_MARKS = re.compile(r"[01]{1,4}|1[01]?(?:[-–.][01]{1,2}){1,2}|[-–—.…]{0,3}")  # as in a title
_RULER = re.compile(r"\s*(?:1(?:2(?:3(?:4(?:5(?:6(?:7(?:8(?:90?)?)?)?)?)?)?)?)?)++")


class Grammar:
    """The rules for one file. They ask nothing of it but the names of its channels."""

    def __init__(self, lines: Iterable[Line], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._rows: dict[Line, Row | None] = {}
        self._row_names, self._names = set[str](), set[str]()
        for line in lines:
            if row := self._rows.setdefault(line, None if line.is_quoted else read_row(line)):
                limits.COLUMNS.check(len(row.marks.rstrip()), line.place)
                self._row_names.add(fold(row.name))
            else:
                self._names.update(map(fold, re.findall(rf"\(({NAME})\)", line.text)))
        self._names |= self._row_names

    def classified(self) -> list[Classified]:
        return [Classified(line, self.kind(line, row), row) for line, row in self._rows.items()]

    def kind(self, line: Line, row: Row | None) -> Kind:
        if row and not self._could_be_words(row):
            return Kind.ROW
        text = line.statement
        if line.is_quoted and not has_counted_trial(text.partition("|")[2]):
            return Kind.TEXT
        if CLAIM.match(text):
            return Kind.CLAIM
        if NOTE.match(text):
            return Kind.NOTE
        if self.setting_in(text):
            return Kind.SETTING
        if _RULE.fullmatch(line.place.text) or _numbers_the_columns(line):
            return Kind.RULE
        return Kind.TRIALS if is_trial_list(line) else Kind.TEXT

    def setting_in(self, text: str) -> tuple[SettingKey, str] | None:
        """The head and the value of a line that is a setting."""
        if not (parts := split(text)) or has_counted_trial(text.partition("|")[2]):
            return None
        name, value = parts
        if fold(name) == "model":
            return (SettingKey(General.machine), value) if machine_near(value) else None
        head = self.vocabulary.key(name)
        return (head, value) if head and self._claims(head, value, text[0]) else None

    def heading(self, line: Line) -> str:
        """The Markdown heading above a line. Data that is commented out is none."""
        for words in reversed(line.headings):
            comment = Line(line.place._replace(text=words))
            is_data = "|" in words or is_simple(words.partition(":")[2].strip())
            if self.kind(comment, read_row(comment)) == Kind.TEXT and not is_data:
                return comment.text
        return ""

    def _claims(self, head: SettingKey, value: str, initial: str) -> bool:
        """Prose starts with a capital, which is what tells `Noise group: 80 dB` from a slip."""
        setting, lower, numeric = head.setting, initial.islower(), re.match(NUMBER, value)
        if head.channel and setting.scope != "channel":
            return lower and is_simple(value)
        if setting.name in FIRST_SETTINGS and (initial not in GREEK or numeric):
            any_value = head == SettingKey(setting) or isinstance(setting, Names)
            is_slip = lower and (" " not in value or ":" in value)
            return bool(any_value or numeric or is_simple(value) or is_slip)
        if head.channel and not self._is_channel(head.channel):
            return False
        return is_simple(value) or (lower and self._accepts(head, value))

    def _accepts(self, head: SettingKey, value: str) -> bool:
        if head.setting is General.reinforcer and "f" in self._row_names:
            return fold(value) in self._row_names
        is_whole = head.channel is not None or head.setting is not General.label
        return is_whole and bool(head.setting.accepts(value))

    def _is_channel(self, name: str) -> bool:
        return bool(re.fullmatch(rf"{CUE}|\[.+\]", name)) or fold(name) in self._names

    def _could_be_words(self, row: Row) -> bool:
        """As `Group 1`, `Trials 1-10` and `rate: 0.1` could."""
        if self.vocabulary.called(row.name) and (row.colon or re.fullmatch(NUMBER, row.written)):
            return True
        return bool(re.match(f"{LETTER}{{2}}", row.name) and _FEW_MARKS.fullmatch(row.written))


def is_simple(value: str) -> bool:
    """A number, on, off or a machine."""
    return bool(re.fullmatch(rf"(?i){NUMBER}|on|off", value) or machine_called(value))


def _numbers_the_columns(line: Line) -> bool:
    """1 2 3 and so on, perhaps after a word, or 123 as a ruler."""
    text = line.place.text
    if start := re.match(r'[\s,;|"]*(?:[^\W\d_]{2,}[\s,;|:"]+)?(?=1[\s,;|"]+2\b)', text):
        numbers = re.findall(r'[^\s,;|"]+', text[start.end() :])
        return numbers == [*map(str, range(1, len(numbers) + 1))]
    return bool(re.match(r"\s+12|123", text) and _RULER.fullmatch(re.sub(r"[\s|]", "", text)))
