"""The account of one column: what came, where the prediction came from, and the surprise's fate."""

import math
from collections.abc import Iterator

from condbench.design.table import Event, Outcome
from condbench.design.text import counted, listed
from condbench.machines.machine import ROUNDING
from condbench.panels.notation import (
    against,
    format_number,
    fraction,
    lamp,
    lit,
    style_of,
    unit_name,
)
from condbench.panels.text import (
    BOLD,
    DIM,
    REINFORCER,
    TITLE,
    Line,
    Size,
    block,
    ends,
    fit,
    line,
    titled,
    width_of,
    wrap,
)
from condbench.panels.working import filled, lit_count, name_of
from condbench.scenes.scene import Scene

_LABEL = 10
_MOST_TERMS = 8


def column_panel(scene: Scene, size: Size) -> list[Line]:
    width = size.width
    lines = [
        titled(line(("this column", TITLE), _lamps(scene)), width),
        fit((_happened(scene), BOLD), width),
    ]
    for label, text in _account(scene, width - _LABEL, size.height):
        lines += wrap(text, width, fit((label, DIM), _LABEL))
    room = size.height - len(lines)
    note = wrap(scene.note[: 2 * width * max(room, 1)], width) if scene.note else []
    if len(note) > room > 0:
        last = line(note[room - 1], " ", note[room])
        note[room - 1] = ends(last, line(("tab: about", DIM)), width)
    return block(lines + note, size.height)


def _lamps(scene: Scene) -> Line:
    """The paper's two: the one that the world lights, and the one that the machine does."""
    event, name, is_inferred = scene.frame.event, scene.table.reinforcer, scene.frame.inferred
    if not event or event.is_rest:
        return []
    came = {
        Outcome.F: line(f"{name} came ", lit(True, REINFORCER)),
        Outcome.NOTHING: line(f"no {name} ", lit(False)),
        Outcome.PROBE: line("test ", ("?", REINFORCER)),
    }[event.outcome]
    return line("  ", came, "  inferred " if is_inferred else "  not inferred ", lamp(is_inferred))


def _happened(scene: Scene) -> str:
    if not (event := scene.frame.event):
        return "Nothing has happened yet. Press → to step."
    if event.is_rest:
        return "Rest: time passes, and nothing is there."
    columns, labels = scene.columns, scene.labels
    reinforcer = labels.get(scene.table.reinforcer, scene.table.reinforcer)
    names = columns.channels.members(event.cues & ~columns.context or event.cues)
    names = names or (scene.table.reinforcer,)
    cues = listed([labels.get(name, name) for name in names], most=5)
    cues = cues[0].upper() + cues[1:] if names[0] in labels else cues
    if event.outcome == Outcome.PROBE:
        return f"{cues}, as a test. Nothing is learned." if event.cues else "A test of nothing."
    if not event.cues:
        return f"{cues} alone, with no cue to learn from it."
    cues += "" if event.cues & ~columns.context else " alone"
    return f"{cues}, then {reinforcer}." if event.outcome else f"{cues}, and no {reinforcer}."


def _account(scene: Scene, width: int, height: int) -> Iterator[tuple[str, Line]]:
    frame, event, machine = scene.frame, scene.frame.event, scene.frame.machine
    if not event:
        return
    if event.is_rest and machine.working_at_rest and len(machine.sets):
        yield "at rest", line(filled(machine.working_at_rest, scene, brief=True))
    if not event.is_rest:
        yield from zip(("expected", ""), _expected(scene, event, width), strict=False)
    if machine.keeps_w and not math.isnan(frame.delta):
        fate = f", {machine.fate}" if machine.fate and event.cues else ""
        error, aside = filled(machine.error + fate, scene, brief=True), machine.aside(frame.terms)
        yield "surprise", line(error, f"; {aside}" if aside else "")
    elif frame.learns:
        came, units = frame.terms.get("came", 0), counted(lit_count(scene), "lit unit")
        how = f"{'with' if came else 'without'} {scene.table.reinforcer}"
        why = ", as it was inferred" if came > event.outcome else ""
        yield "counted", line(f"by {units}, {how}{why}")
    if event.cues and (height > 7 or not machine.keeps_w):
        yield "inferred", _inference(scene, event)


def _expected(scene: Scene, event: Event, width: int) -> list[Line]:
    frame, machine, channels = scene.frame, scene.frame.previous.machine, scene.columns.channels
    v = line((format_number(frame.v), BOLD))
    if not machine.keeps_w:
        if math.isnan(frame.v):
            return [line(f"nothing: {unit_name(channels, event.cues)} has no count yet")]
        (unit,) = frame.previous.units_of([event.cues])
        p = f"p({scene.table.reinforcer}/{channels.name(event.cues)})"
        return [line(f"{p} = {fraction(unit.count_f, unit.count)} = ", v)]
    if machine.expectation and (frame.learns or not machine.sees_time):
        first, plus, rest = filled(machine.expectation, scene, brief=True).partition(" + ")
        if width_of(whole := line(first, plus, rest, " = ", v)) <= width or not plus:
            return [whole]
        return [line(first, " +"), line(rest, " = ", v)]
    reach = frame.previous.reach(event.cues)
    shares = zip(
        reach, frame.previous.trace("w", list(reach)).tolist(), reach.values(), strict=True
    )
    terms = {members: w * share for members, w, share in shares if abs(w * share) >= ROUNDING}
    if not terms:
        return [line(v, ": nothing lit has strength yet")]
    if abs(sum(terms.values()) - frame.v) > 1e-9:  # the machine's prediction is no plain sum
        return [v]
    largest = sorted(terms, key=lambda members: -abs(terms[members]))
    for count in range(min(len(terms), _MOST_TERMS), 0, -1):
        shown = line(_sum(scene, terms, set(largest[:count])), " = ", v)
        if width_of(shown) <= width:
            break
    return [shown]


def _sum(scene: Scene, terms: dict[int, float], named: set[int]) -> Line:
    channels, parts = scene.columns.channels, []
    for members, value in terms.items():
        if members in named:
            name = name_of(scene, members), style_of(scene, channels.members(members))
            parts.append(line(name, f" {format_number(value)}"))
    if rest := [value for members, value in terms.items() if members not in named]:
        parts.append(line(f"{len(rest):,} more {format_number(sum(rest))}"))
    return line(*(line(" + " if at else "", part) for at, part in enumerate(parts)))


def _inference(scene: Scene, event: Event) -> Line:
    """By the lamp as it stood before the column."""
    (unit,) = scene.frame.previous.units_of([event.cues])
    threshold = float(scene.frame.previous.machine.threshold)
    name = scene.columns.channels.name(event.cues)
    if math.isnan(unit.credit):
        return line(f"no: {name} had no credit yet")
    verdict, sign = ("yes", "≥") if unit.lamp else ("no", "<")
    return line(
        f"{verdict}: {name}'s credit was {against(unit.credit, threshold)} {sign} {threshold:g}"
    )
