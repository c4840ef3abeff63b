"""The account of one column: what came, where the prediction came from, and the surprise's fate."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from condbench.design.channels import bits
from condbench.design.columns import Columns
from condbench.design.table import Event
from condbench.design.text import counted, listed
from condbench.machines.column import Learners
from condbench.machines.machine import ROUNDING
from condbench.panels.boxes import Box, Size, block
from condbench.panels.meanings import meaning_panel
from condbench.panels.notation import (
    adds_up,
    against,
    amount,
    brief,
    fraction,
    style_of,
    styled_unit,
    unit_name,
    with_rounding_shown,
)
from condbench.panels.terminal import BOLD, DIM
from condbench.panels.text import (
    Line,
    Part,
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
from condbench.scenes.labels import cue_words
from condbench.scenes.scene import Scene

_LABEL = 10
_EXPECTED = "expected "
_MOST_TERMS = 8
_NARROW = 30  # cells in which only the surprise's own sum is given


def column_panel(scene: Scene, box: Box, with_question: bool = True) -> list[Line]:
    """What came, as the title; the figures before and after it; and a remark.

    The first column asks the experiment's question, and says how to step.
    """
    if scene.view.explained:
        return meaning_panel(scene, scene.view.explained, box)
    width, height = box.inside
    if scene.column > 1:
        return box.around(_happened(scene), _body(scene, box.inside, _remark(scene, with_question)))
    question = _prose(scene.question, BOLD, width, min(height - 2, 3)) if with_question else []
    size = Size(width, height - len(question) - 1)
    body = block(_body(scene, size, "" if question else scene.note), size.height)
    body.append(_how_to_step(scene, width))
    if box.is_framed:
        return box.around(_happened(scene), question + body)
    return question + box.of_height(box.height - len(question)).around(_happened(scene), body)


def _how_to_step(scene: Scene, width: int) -> Line:
    """Which key to press, and which figure answers the question."""
    name = styled_unit(scene, scene.unit)
    step = "Press → to step"
    watch = line(f"{step}, and watch the credit of ", name, ".") if scene.unit else line(step)
    lights = np.array([not scene.unit & ~event.cues for event in scene.columns.events])
    if first := int(lights[scene.columns.order].argmax()):
        watch = line(f"{step}, and watch ", name, f" from column {first + 1:,}.")
    longest = line(watch, " i explains the screen.")
    return first_that_fits([longest, watch, f"{step}. i explains."], width)


def _body(scene: Scene, size: Size, remark: str) -> list[Line]:
    """The figures that matter most, the remark, and between them any others that have room."""
    width, height = size
    figures = list[Line]()

    def add(sums: Iterator[tuple[str, Line]], room: int) -> None:
        for label, text in sums:
            rows = wrap(text, width, fit((label, DIM), _LABEL))
            figures.extend(rows if len(figures) + len(rows) <= room else [])

    add(_account(scene, width - _LABEL), height)
    prose = _prose(remark, "", width, height - len(figures))
    add(_extras(scene, width - _LABEL), height - len(prose))
    space: list[Line] = [[]] * (len(figures) + len(prose) < height)
    return figures + space + prose


def _remark(scene: Scene, with_question: bool) -> str:
    """The stage's note or, failing that, what the experiment asks or what the machine does."""
    about = f"The machine {scene.machine.name}: {scene.machine.about}."
    return scene.note or (scene.question if with_question else "") or about


def _prose(words: str, style: str, width: int, rows: int) -> list[Line]:
    """A paragraph in at most some rows. One that is cut says where the rest is."""
    lines = wrap((words[: 2 * width * rows], style), width) if words and rows > 0 else []
    if len(lines) > rows > 0:
        more = clickable(("(see about)", DIM), "turn_to('about')")
        lines[rows - 1 :] = [ends(line(lines[rows - 1], " ", lines[rows]), more, width)]
    return lines


def _happened(scene: Scene) -> str:
    """The column, as a sentence. It gives any level or size that is not 1."""
    if not (event := scene.frame.event):
        return "Nothing has happened yet."
    if event.is_rest:
        return "Rest: time passes, and nothing is there."
    outcome = scene.reinforcer_label + (f" of size {amount(event.size)}" * (event.size != 1))
    words = cue_words(scene.labels, scene.columns, event) or {scene.reinforcer: outcome}
    cues = listed([*words.values()], most=5)
    cues = cues[0].upper() + cues[1:] if next(iter(words)) in scene.labels else cues
    if event.is_probe:
        return f"{cues}, as a test." if event.cues else "A test of nothing."
    if not event.cues:
        return f"{cues} alone, with no cue to learn from it."
    has_cue = event.cues & ~scene.columns.context
    cues += "" if has_cue else " alone"
    if event.outcome:
        return f"{cues}, then {outcome}."
    if has_cue and (verb := _moment(scene.columns, scene.frame.column)):
        return f"{cues} {verb}{'s' * (len(words) == 1)} on."
    return f"{cues}, and no {outcome}."


def _moment(columns: Columns, column: int) -> str:
    """The verb for cues that their trial goes on with: come at their onset, and stay after it."""

    def is_alike(other: int) -> bool:
        is_same_trial = 0 < other <= len(columns) and columns.trial(other) == columns.trial(column)
        return is_same_trial and columns.event(other).cues == columns.event(column).cues

    if columns.trial_ends is None or not is_alike(column + 1):
        return ""
    return "stay" if is_alike(column - 1) else "come"


def _account(scene: Scene, width: int) -> Iterator[tuple[str, Line]]:
    """What the machine turns on, each with its label."""
    frame, event, machine = scene.frame, scene.frame.event, scene.frame.machine
    if not event:
        return
    if event.is_rest and machine.working_at_rest and len(machine.sets):
        yield "at rest", line(filled(machine.working_at_rest, scene, is_brief=True))
    if not event.is_rest or not math.isnan(frame.v):
        yield "before", line(_EXPECTED, _expected(scene, event, width - len(_EXPECTED)))
    if machine.keeps_w and not math.isnan(frame.delta):
        yield "surprise", _surprise(scene, event, width)
    elif frame.learns:
        came, units = frame.terms.get("came", 0), counted(lit_count(scene), "lit unit")
        how = f"{'with' if came else 'without'} {scene.reinforcer_label}"
        why = ", as it was inferred" if came > event.outcome else ""
        yield "counted", line(f"by {units}, {how}{why}")
    if event.cues and not machine.keeps_w:
        yield "lamp", _inference(scene, event)
    if frame.learns and machine.learners == Learners.CHANNELS:
        yield from islice(_own_changes(scene, event, width), 1)


def _extras(scene: Scene, width: int) -> Iterator[tuple[str, Line]]:
    """What is expected after the column, and the lamp before it, each with its label."""
    frame, event, machine = scene.frame, scene.frame.event, scene.frame.machine
    if not (event and event.cues and machine.keeps_w) or event.levels:  # a unit is at level 1
        return
    if frame.learns and not machine.sees_time:
        (unit,) = frame.units_of([event.cues])
        now = line("expects ", (brief(unit.p_hat), BOLD))
        share = (unit.p_hat - frame.v) / frame.delta if abs(frame.delta) >= 0.005 else math.nan
        learned = [line(now, f": {share:.0%} of the surprise learned")] * (0 <= share <= 1)
        yield "after", first_that_fits([*learned, line(now, " next time"), now], width)
    yield "lamp", _inference(scene, event)


def _surprise(scene: Scene, event: Event, width: int) -> Line:
    """The error's sum and, if they fit on its line, what became of it."""
    machine = scene.frame.machine
    error = with_rounding_shown(filled(machine.error, scene, is_brief=True))
    if width >= _NARROW and (aside := machine.aside(scene.frame.terms)):
        return line(f"{error}; {aside}")
    whole = line(f"{error}, {filled(machine.fate, scene, is_brief=True)}")
    return whole if machine.fate and event.cues and width_of(whole) <= width else line(error)


def _own_changes(scene: Scene, event: Event, width: int) -> Iterator[tuple[str, Line]]:
    """How the column moved each of the machine's own traces, such as attention, for its cues."""
    frame, channels = scene.frame, scene.columns.channels
    cues = [1 << place for place in bits(event.cues & ~scene.columns.context or event.cues)][:4]
    for name in filter(frame.machine.is_by_learner, frame.machine.traces) if cues else ():
        was, now = (each.trace(name, cues).tolist() for each in (frame.previous, frame))
        names = (scene.label(each) for each in map(channels.name, cues))
        changes = [f"{n} {brief(a)} → {brief(b)}" for n, a, b in zip(names, was, now, strict=True)]
        wordings = [", ".join(changes[:count]) for count in range(len(cues), 0, -1)]
        yield name[: _LABEL - 1], first_that_fits(wordings, width)


def _expected(scene: Scene, event: Event, width: int) -> Line:
    """v and, as far as there is room, where it came from."""
    frame, machine, channels = scene.frame, scene.frame.previous.machine, scene.columns.channels
    v = line((brief(frame.v), BOLD))
    if width < _NARROW - len(_EXPECTED) and not math.isnan(frame.v):
        return v
    if not machine.keeps_w:
        if math.isnan(frame.v):
            return line(f"nothing: {unit_name(channels, event.cues)} has no count yet")
        (unit,) = frame.previous.units_of([event.cues])
        p = f"p({scene.reinforcer}/{channels.name(event.cues)})"
        return line(v, f" = {p} = {fraction(unit.count_f, unit.count)}")
    if machine.expectation and (not event.is_probe or not machine.sees_time):
        return line(v, " = ", filled(machine.expectation, scene, is_brief=True))
    return _as_a_sum(scene, v, width)


def _as_a_sum(scene: Scene, v: Line, width: int) -> Line:
    """v as the sum of the lit learners' strengths, with as many of the largest named as fit."""
    frame, reach = scene.frame, scene.frame.column_reach()
    shares = zip(reach, frame.previous.trace("w", list(reach)) * [*reach.values()], strict=True)
    terms = {members: float(share) for members, share in shares if abs(share) >= ROUNDING}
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
        parts = _parts(scene, terms, set(largest[:count]))
        is_exact = adds_up([brief(value) for _, value in parts], brief(frame.v))
        written = joined((line(name, f" {brief(value)}") for name, value in parts), " + ")
        shown = line(v, " = " if is_exact else " ≈ ", written)
        if width_of(shown) <= width:
            return shown
    return v


def _parts(scene: Scene, terms: dict[int, float], named: set[int]) -> list[tuple[Part, float]]:
    """The terms of a sum by name, with those that are not named as one."""
    rest = [value for members, value in terms.items() if members not in named]
    parts = [(_term_name(scene, each), value) for each, value in terms.items() if each in named]
    return [*parts, (f"{len(rest):,} more", sum(rest))] if rest else [*parts]


def _term_name(scene: Scene, learner: int) -> tuple[str, str]:
    """A learner's name in a sum, with its level if that is not 1."""
    name, level = name_of(scene, learner), learner_level(scene, learner)
    style = style_of(scene, scene.names(learner))
    return name if level == 1 else f"({name}={amount(level)})", style


def _inference(scene: Scene, event: Event) -> Line:
    """Whether the reinforcer was inferred, by the lamp as it stood before the column."""
    (unit,) = scene.frame.previous.units_of([event.cues])
    threshold = float(scene.frame.previous.machine.threshold)
    name = unit_name(scene.columns.channels, event.cues)
    if math.isnan(unit.credit):
        return line(f"was off: {name} had no credit yet")
    state, sign = ("on", "≥") if unit.lamp else ("off", "<")
    credit = against(unit.credit, threshold, brief)
    return line(f"was {state}: {name} had credit {credit} {sign} {threshold:g}")
