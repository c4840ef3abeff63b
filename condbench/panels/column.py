"""The account of one column: what came, where the prediction came from, and the surprise's fate."""

import math
from collections.abc import Iterator

from condbench.design.channels import bits
from condbench.design.columns import Columns
from condbench.design.table import Event, Outcome
from condbench.design.text import counted, listed
from condbench.machines.machine import ROUNDING
from condbench.panels.meanings import meaning_panel
from condbench.panels.notation import (
    against,
    amount,
    format_number,
    fraction,
    level_of,
    style_of,
    unit_name,
)
from condbench.panels.text import (
    BOLD,
    DIM,
    Box,
    Line,
    clickable,
    ends,
    first_that_fits,
    fit,
    joined,
    line,
    width_of,
    wrap,
)
from condbench.panels.working import filled, learner_level, lit_count, name_of
from condbench.scenes.scene import Scene

_LABEL = 10
_EXPECTED = "expected "
_MOST_TERMS = 8
_NARROW = 30  # cells in which only the surprise's own sum is given
_HOW_TO_STEP = (
    "Press → to step, or i to learn what a figure means.",
    "Press → to step. i explains each figure.",
    "Press → to step. i explains.",
)


def column_panel(scene: Scene, box: Box, with_question: bool = True) -> list[Line]:
    """What came, as the title; the figures from before it; and the note or the question."""
    if scene.view.explained:
        return meaning_panel(scene, scene.view.explained, box)
    width, height = box.inside
    sums = [
        wrap(text, width, fit((label, DIM), _LABEL))
        for label, text in _account(scene, width - _LABEL, height)
    ]
    figures = [row for rows in sums for row in rows]
    if scene.column > 1:
        prose = _prose(_remark(scene, with_question), width, height - len(figures))
    else:
        opening = (scene.question, BOLD) if with_question and scene.question else scene.note
        prose = _prose(opening, width, max(height - len(figures) - 1, min(height - 2, 3)))
        prose.append(first_that_fits(_HOW_TO_STEP, width))
        while sums and len(figures) + len(prose) > height:  # no sum is cut short
            del figures[-len(sums.pop()) :]
    space: list[Line] = [[]] * (len(figures) + len(prose) < height)
    return box.around(_happened(scene), figures + space + prose)


def _remark(scene: Scene, with_question: bool) -> str:
    """The stage's note or, failing that, what the experiment asks or what the machine does."""
    about = f"The machine {scene.machine.name}: {scene.machine.about}."
    return scene.note or (scene.question if with_question else "") or about


def _prose(text: str | tuple[str, str], width: int, rows: int) -> list[Line]:
    """A paragraph in at most some rows. One that is cut says where the rest is."""
    words, style = (text, "") if isinstance(text, str) else text
    lines = wrap((words[: 2 * width * rows], style), width) if words and rows > 0 else []
    if len(lines) > rows > 0:
        more = clickable(("(in about)", DIM), "turn_to('about')")
        lines[rows - 1 :] = [ends(line(lines[rows - 1], " ", lines[rows]), more, width)]
    return lines


def _happened(scene: Scene) -> str:
    """The column, as a sentence. It gives any level or size that is not 1."""
    if not (event := scene.frame.event):
        return "Nothing has happened yet."
    if event.is_rest:
        return "Rest: time passes, and nothing is there."
    reinforcer = scene.reinforcer_label
    size = f" of size {amount(event.size)}" if event.size != 1 else ""
    if not event.cues:
        alone = (
            (reinforcer[0].upper() + reinforcer[1:])
            if scene.reinforcer in scene.labels
            else reinforcer
        )
        is_test = event.outcome == Outcome.PROBE
        return (
            "A test of nothing."
            if is_test
            else f"{alone}{size} alone, with no cue to learn from it."
        )
    cues, count = _cues_in_words(scene, event)
    if event.outcome == Outcome.PROBE:
        return f"{cues}, as a test. Nothing is learned."
    has_cue = event.cues & ~scene.columns.context
    cues += "" if has_cue else " alone"
    if event.outcome:
        return f"{cues}, then {reinforcer}{size}."
    if has_cue and (verb := _moment(scene.columns, scene.frame.column)):
        return f"{cues} {verb}{'s' * (count == 1)} on."
    return f"{cues}, and no {reinforcer}."


def _cues_in_words(scene: Scene, event: Event) -> tuple[str, int]:
    """The start of a sentence on a column's cues, and how many it names."""
    columns, labels = scene.columns, scene.labels
    levels = {place: level_of(event, place) for place in bits(event.cues)}
    own = event.cues & ~columns.context or event.cues
    named = {columns.channels.names[p]: x for p, x in levels.items() if own >> p & 1 or x != 1}
    words = [labels.get(n, n) + (f" at {amount(x)}" if x != 1 else "") for n, x in named.items()]
    text = listed(words, most=5)
    return text[0].upper() + text[1:] if next(iter(named)) in labels else text, len(named)


def _moment(columns: Columns, column: int) -> str:
    """The verb for a cue that its trial goes on with: come at its onset, and stay after it."""
    ends, cues = columns.trial_ends, columns.event(column).cues
    if (
        ends is None
        or column >= ends[columns.trial(column)]
        or columns.event(column + 1).cues != cues
    ):
        return ""
    is_first = column == 1 or columns.trial(column - 1) != columns.trial(column)
    return "come" if is_first or columns.event(column - 1).cues != cues else "stay"


def _account(scene: Scene, width: int, height: int) -> Iterator[tuple[str, Line]]:
    frame, event, machine = scene.frame, scene.frame.event, scene.frame.machine
    if not event:
        return
    if event.is_rest and machine.working_at_rest and len(machine.sets):
        yield "at rest", line(filled(machine.working_at_rest, scene, brief=True))
    if not event.is_rest or not math.isnan(frame.v):
        yield "before", line(_EXPECTED, _expected(scene, event, width - len(_EXPECTED)))
    if machine.keeps_w and not math.isnan(frame.delta):
        fate = f", {machine.fate}" if machine.fate and event.cues else ""
        error, aside = filled(machine.error + fate, scene, brief=True), machine.aside(frame.terms)
        if width < _NARROW:
            error, aside = filled(machine.error, scene, brief=True), ""
        yield "surprise", line(error, f"; {aside}" if aside else "")
    elif frame.learns:
        came, units = frame.terms.get("came", 0), counted(lit_count(scene), "lit unit")
        how = f"{'with' if came else 'without'} {scene.reinforcer_label}"
        why = ", as it was inferred" if came > event.outcome else ""
        yield "counted", line(f"by {units}, {how}{why}")
    if event.cues and (height > 5 or not machine.keeps_w):
        yield "lamp", _inference(scene, event)


def _expected(scene: Scene, event: Event, width: int) -> Line:
    """v and, as far as there is room, where it came from."""
    frame, machine, channels = scene.frame, scene.frame.previous.machine, scene.columns.channels
    v = line((format_number(frame.v), BOLD))
    if width < _NARROW - len(_EXPECTED) and not math.isnan(frame.v):
        return v
    if not machine.keeps_w:
        if math.isnan(frame.v):
            return line(f"nothing: {unit_name(channels, event.cues)} has no count yet")
        (unit,) = frame.previous.units_of([event.cues])
        p = f"p({scene.reinforcer}/{channels.name(event.cues)})"
        return line(v, f" = {p} = {fraction(unit.count_f, unit.count)}")
    if machine.expectation and (event.outcome != Outcome.PROBE or not machine.sees_time):
        return line(v, " = ", filled(machine.expectation, scene, brief=True))
    reach = frame.column_reach()
    shares = zip(
        reach, frame.previous.trace("w", list(reach)).tolist(), reach.values(), strict=True
    )
    terms = {members: w * share for members, w, share in shares if abs(w * share) >= ROUNDING}
    if not terms:
        return first_that_fits([line(v, ": no strength here yet"), v], width)
    if abs(sum(terms.values()) - frame.v) > 1e-9:  # the machine's prediction is no plain sum
        return v
    if len(terms) == 1:
        (members,) = terms
        name = _term_name(scene, members)
        return first_that_fits([line(v, ", all from ", name), v], width)
    largest = sorted(terms, key=lambda members: -abs(terms[members]))
    for count in range(min(len(terms), _MOST_TERMS), 0, -1):
        shown = line(v, " = ", _sum(scene, terms, set(largest[:count])))
        if width_of(shown) <= width:
            return shown
    return v


def _sum(scene: Scene, terms: dict[int, float], named: set[int]) -> Line:
    parts = []
    for members, value in terms.items():
        if members in named:
            name = _term_name(scene, members)
            parts.append(line(name, f" {format_number(value)}"))
    if rest := [value for members, value in terms.items() if members not in named]:
        parts.append(line(f"{len(rest):,} more {format_number(sum(rest))}"))
    return joined(parts, " + ")


def _term_name(scene: Scene, learner: int) -> tuple[str, str]:
    """A learner's name in a sum, with its level if that is not 1."""
    name, level = name_of(scene, learner), learner_level(scene, learner)
    style = style_of(scene, scene.columns.channels.members(learner))
    return name if level == 1 else f"({name}={amount(level)})", style


def _inference(scene: Scene, event: Event) -> Line:
    """Whether the reinforcer was inferred, by the lamp as it stood before the column."""
    (unit,) = scene.frame.previous.units_of([event.cues])
    threshold = float(scene.frame.previous.machine.threshold)
    name = unit_name(scene.columns.channels, event.cues)
    if math.isnan(unit.credit):
        return line(f"was off: {name} had no credit yet")
    state, sign = ("on", "≥") if unit.lamp else ("off", "<")
    return line(
        f"was {state}: {name} had credit {against(unit.credit, threshold)} {sign} {threshold:g}"
    )
