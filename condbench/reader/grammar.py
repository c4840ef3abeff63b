"""Gives each line the kind of the first rule that it fits. The manual prints the rules."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import Any, NamedTuple

from condbench.design import limits
from condbench.design.channels import CUE, LETTER, NAME
from condbench.design.errors import Problems
from condbench.design.settings import NUMBER, General, Names, Setting, Switch, Whole
from condbench.design.table import OBSERVED, SettingKey
from condbench.design.text import fold
from condbench.reader.lines import LONGEST_TITLE, Line
from condbench.reader.names import machine_called, machine_near
from condbench.reader.rows import Row, read_row
from condbench.reader.settings import GREEK, Vocabulary, WrittenSetting, split
from condbench.reader.statements import CLAIM, NOTE, OBSERVED_LINE, starts_with_a_figure
from condbench.reader.trials import has_counted_trial, is_trial_list, names_in_brackets


class Kind(Enum):
    RULE = auto()  # or a ruler; it is passed over
    ROW = auto()
    CLAIM = auto()
    NOTE = auto()
    OBSERVED = auto()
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
_STIMULI = ("noise", "context")  # names of settings that are as often names of rows

_RULE = re.compile(r'[-\s,;|:=_*~+."–—─-╿·•]*')
_FEW_MARKS = re.compile(r"[01]{1,4}|1[01]?(?:[-–.][01]{1,2}){1,2}|[-–—.…]{0,3}")  # as in a title
_RULER = r"(?:1(?:2(?:3(?:4(?:5(?:6(?:7(?:8(?:90?)?)?)?)?)?)?)?)?)++"


class Grammar:
    """The rules for one file. They ask nothing of it but the names of its channels."""

    def __init__(
        self, lines: Iterable[Line], vocabulary: Vocabulary, amounts: Sequence[str] | None = None
    ) -> None:
        """`amounts` names the rows that hold numbers, if the caller has."""
        self.vocabulary, lines = vocabulary, list(lines)
        self._rows: dict[Line, Row | None] = {}
        self.settings: dict[Line, WrittenSetting] = {}  # of the lines that are classified so
        self._row_names, self._names = set[str](), set[str]()
        self._after_plus = set[str]()  # the reinforcers that trials name
        named = [*(amounts or ()), *(name for line in lines for name in _amounts_in(line))]
        with_numbers = set(map(fold, named))
        for line in lines:
            row = self._rows[line] = None if line.is_quoted else read_row(line, with_numbers)
            if row:
                limits.COLUMNS.check(len(row.marks.rstrip()), line.place)
                self._row_names.add(fold(row.name))
            elif "(" in line.text:
                self._names.update(map(fold, names_in_brackets(line.text)))
                for brackets in re.findall(r"\+((?:\([^()]*\))++)", line.text):
                    self._after_plus.update(map(fold, names_in_brackets(brackets)))
        self._names |= self._row_names
        self.amounts = tuple(name for name in named if fold(name) in self._row_names)

    def classified(self) -> list[Classified]:
        return [Classified(line, self.kind(line, row), row) for line, row in self._rows.items()]

    def kind(self, line: Line, row: Row | None) -> Kind:
        if row and not self._could_be_words(row):
            return Kind.ROW
        text = line.statement
        if line.is_quoted and not _lists_trials(text):
            return Kind.TEXT
        if CLAIM.match(text):
            return Kind.CLAIM
        if NOTE.match(text):
            return Kind.NOTE
        if self.is_observed(text):
            return Kind.OBSERVED
        if setting := self.setting_in(text):
            self.settings[line] = WrittenSetting(*setting, line.place)
            return Kind.SETTING
        if _RULE.fullmatch(line.place.text) or _numbers_the_columns(line):
            return Kind.RULE
        return Kind.TRIALS if is_trial_list(line) else Kind.TEXT

    def is_observed(self, text: str) -> bool:
        """Whether a line gives figures. `Observed rats: 24` and `observed A: freezing` do not."""
        if not (line := OBSERVED_LINE.fullmatch(text)):
            return False
        cue, value = "".join(re.findall(NAME, line[1])[:1]), line[2].strip()
        is_cue, is_lower = cue.isupper() or self._is_channel(cue), text[0].islower()
        if starts_with_a_figure(value):
            return is_cue or is_lower
        return is_cue and is_lower and not re.search(f"{LETTER}{{3}}", value)  # a slip, no prose

    def setting_in(self, text: str) -> tuple[SettingKey, str] | None:
        """The key and the value of a line that is a setting, or None."""
        if not (parts := split(text)) or _lists_trials(text):
            return None
        name, value = parts
        if fold(name) == "model":
            return (SettingKey(General.machine), value) if machine_near(value) else None
        key = self.vocabulary.key(name)
        return (key, value) if key and self._is_setting(key, value, text[0]) else None

    def heading(self, line: Line) -> str:
        """The Markdown heading above a line. Data that is commented out is none."""
        for words in reversed(line.headings):
            comment = Line(line.place._replace(text=words))
            is_data = "|" in words or is_simple_value(words.partition(":")[2].strip())
            if self.kind(comment, read_row(comment)) == Kind.TEXT and not is_data:
                return comment.text
        return ""

    def _is_setting(self, key: SettingKey, value: str, initial: str) -> bool:
        """Whether `key: value` is meant as a setting. Prose starts with a capital `initial`."""
        setting, lower, numeric = key.setting, initial.islower(), re.match(NUMBER, value)
        is_simple = is_simple_value(value, setting)
        if key.channel and setting.scope != "channel":
            return lower and is_simple
        if setting.name in FIRST_SETTINGS and (initial not in GREEK or numeric):
            any_value = key == SettingKey(setting) or isinstance(setting, Names)
            is_slip = lower and (" " not in value or ":" in value)
            return bool(any_value or numeric or is_simple or is_slip)
        if key.channel and not (self._is_channel(key.channel) or key.channel == OBSERVED):
            return False
        if setting is General.amounts or (setting is General.reinforcer and "," in value):
            names = map(fold, re.split(r"[\s,;]+", value))
            is_named = not (self._row_names | self._after_plus).isdisjoint(names)
            return is_named and (lower or setting.accepts(value))
        return is_simple or (lower and self._accepts(key, value))

    def _accepts(self, key: SettingKey, value: str) -> bool:
        if key.setting is General.reinforcer and "f" in self._row_names:
            return fold(value) in self._row_names
        is_whole = key.channel is not None or key.setting is not General.label
        return is_whole and bool(key.setting.accepts(value))

    def _is_channel(self, name: str) -> bool:
        return fold(name) in self._names or bool(re.fullmatch(rf"{CUE}|\[.+\]", name))

    def _could_be_words(self, row: Row) -> bool:
        """Whether a row could be a title or a setting, as `Group 1` and `rate: 0.1` could."""
        if self.vocabulary.called(row.name) and (row.colon or re.fullmatch(NUMBER, row.written)):
            return True
        return bool(re.match(f"{LETTER}{{2}}", row.name) and _FEW_MARKS.fullmatch(row.written))


def _amounts_in(line: Line) -> Sequence[str]:
    """The rows that a line such as `amounts: F, tone` names. Any other line names none."""
    if General.amounts.name not in line.place.text[:LONGEST_TITLE].lower() or line.is_quoted:
        return ()
    name, value = split(line.statement) or ("", "")
    return re.split(r"[\s,;]+", value) if fold(name) == General.amounts.name else ()


def _lists_trials(text: str) -> bool:
    """Whether a counted trial follows a bar, which outweighs quotes or a setting's name."""
    return "|" in text and has_counted_trial(text.partition("|")[2])


def is_simple_value(value: str, setting: Setting[Any] | None = None) -> bool:
    """Whether a value is a number, on, off or a machine, or a word of its setting's, as yes is."""
    if isinstance(setting, Switch | Whole) and setting.accepts(value.partition(" (")[0]):
        return True
    return bool(re.fullmatch(rf"(?i){NUMBER}|on|off", value) or machine_called(value))


def _numbers_the_columns(line: Line) -> bool:
    """Whether a line is 1 2 3 and so on, perhaps after a word, or a ruler such as 123."""
    text = line.place.text
    if start := re.match(r'[\s,;|"]*(?:[^\W\d_]{2,}[\s,;|:"]+)?(?=1[\s,;|"]+2\b)', text):
        numbers = re.findall(r'[^\s,;|"]+', text[start.end() :])
        return numbers == [*map(str, range(1, len(numbers) + 1))]
    return bool(re.match(r"\s+12|123", text) and re.fullmatch(_RULER, re.sub(r"[\s|]", "", text)))


class _RowForm(NamedTuple):
    """How a row is written."""

    width: int
    colon: bool
    from_cells: bool


def settle_ambiguous_rows(
    lines: Sequence[Classified],
    vocabulary: Vocabulary,
    reinforcers: Container[str],
    problems: Problems,
) -> Iterator[Classified]:
    """The same lines, with one such as `tone 10` made a row if the rows beside it are as wide.

    The reinforcers' names are folded.
    """
    channels = {fold(row.name) for _, _, row in lines if row and row.written}
    parts_above: set[str] = set()  # a whole group has both "cue" and "reinforcer"
    for each, forms in _with_forms_beside(lines, reinforcers):
        row = each.row
        if row is None or each.kind == Kind.ROW:
            is_row = row is not None
        elif each.kind == Kind.SETTING:
            is_row = _outweighs_setting(row, forms, vocabulary, problems)
        elif row.written:
            is_row = _fits(row, forms) or _is_sparse(row, forms, vocabulary)
        else:  # empty cells, which may only pad a title
            is_awaited = len(parts_above) == 1 and not row.name.istitle()
            is_row = fold(row.name) in channels or is_awaited
        if row and is_row:
            parts_above.add("reinforcer" if fold(row.name) in reinforcers else "cue")
        elif each.kind in (Kind.TEXT, Kind.TRIALS):
            parts_above.clear()
        yield each._replace(kind=Kind.ROW) if is_row else each


def _with_forms_beside(
    lines: Sequence[Classified], reinforcers: Container[str]
) -> Iterator[tuple[Classified, set[_RowForm]]]:
    """Each line, with the forms of the sure rows in its paragraph or else in its run of rows."""
    for _, run in groupby(lines, lambda each: each.row is None):
        paragraphs: list[tuple[list[Classified], set[_RowForm]]] = []
        for each in run:
            if each.line.after_blank or not paragraphs:
                paragraphs.append(([], set()))
            paragraphs[-1][0].append(each)
            if (row := each.row) and (each.kind == Kind.ROW or fold(row.name) in reinforcers):
                paragraphs[-1][1].add(_RowForm(len(row.marks), row.colon, row.from_cells))
        in_run = set[_RowForm]().union(*(forms for _, forms in paragraphs))
        for paragraph, forms in paragraphs:
            yield from ((each, forms or in_run) for each in paragraph)


def _fits(row: Row, forms: set[_RowForm]) -> bool:
    """Whether a row is as wide as some form. One mark out is a slip, unless it is a title."""
    is_title = (
        row.name.istitle() and not row.colon and re.fullmatch(r"1(\d{0,2}|\d?\D.*)", row.written)
    )
    slip = 0 if is_title else 1
    return any(abs(len(row.marks.rstrip()) - form.width) <= slip for form in forms)


def _is_sparse(row: Row, forms: set[_RowForm], vocabulary: Vocabulary) -> bool:
    """Whether it is a sheet's row whose later cells are empty. `idle,1` is a broken setting."""
    is_setting = vocabulary.called(row.name) and fold(row.name) not in _STIMULI
    in_own_cell = row.place.text[row.start] in ",;\t"
    return in_own_cell and not is_setting and any(form.from_cells for form in forms)


def _outweighs_setting(
    row: Row, forms: set[_RowForm], vocabulary: Vocabulary, problems: Problems
) -> bool:
    """Whether a setting is a row after all. Two of three clues decide it, and one is refused."""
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
