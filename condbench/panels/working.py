"""The selected unit's arithmetic at this column, with the numbers put in."""

import math
import re
from collections.abc import Iterator

import numpy as np

from condbench.design.channels import bits
from condbench.design.text import counted, with_minus
from condbench.engine.frame import Unit
from condbench.machines import is_local
from condbench.machines.column import Learners, learner_name
from condbench.machines.machine import FIELD, ROUNDING
from condbench.panels.notation import (
    against,
    amount,
    brief,
    fraction,
    is_lit,
    precise,
    tally,
    term,
    unit_name,
    with_rounding_shown,
)
from condbench.panels.terminal import DIM
from condbench.panels.text import Line, first_that_fits, fit, wrap
from condbench.scenes.scene import Scene

_LABEL = 10
_MOST_TERMS = 8
_NOUNS = {Learners.CHANNELS: "active channel", Learners.PATTERNS: "pattern"}


def credit_line(scene: Scene, width: int) -> Line:
    """The selected unit's credit and lamp, with as much of the arithmetic as fits."""
    steps = _credit(scene).split(" = ")
    return first_that_fits(
        [with_rounding_shown(" = ".join(steps[at:])) for at in range(len(steps))], width
    )


def update_line(scene: Scene, width: int) -> Line:
    """What this column did to the selected unit."""
    return fit(next(_updates(scene), ""), width)


def usual_rows(scene: Scene) -> int:
    """The rows that the working takes at a column that teaches, with one for a line that wraps."""
    machine, channels = scene.machine, min(scene.unit.bit_count(), _MOST_TERMS)
    learners = channels if machine.learners == Learners.CHANNELS else 1
    updates = max(len(machine.working) * learners, 1)
    return updates + 4 + machine.keeps_w + channels * machine.weighs_subunits


def working(scene: Scene, width: int) -> list[Line]:
    lines, last = [], ""
    for label, text in _steps(scene) if scene.unit else ():
        lines += wrap(
            with_rounding_shown(text), width, fit((label if label != last else "", DIM), _LABEL)
        )
        last = label
    return lines


def _steps(scene: Scene) -> Iterator[tuple[str, str]]:
    """Each step of the working, as a label and a text. What this machine uses comes first."""
    members, machine = scene.unit, scene.frame.machine
    name, f = scene.columns.channels.name, scene.reinforcer
    u, uf = name(members), name(members, f)
    unit, whole = scene.frame.units_of([members, 0])
    counts = f"p({f}/{u}) = N({uf}) / N({u}) = {_ratio(unit)} = {precise(unit.p)}"

    yield from (("update", text) for text in _updates(scene))
    yield "p̂", f"p̂[{u}] = {_p_hat(scene) + precise(unit.p_hat) if machine.keeps_w else counts}"
    yield "credit", _credit(scene)
    yield from (("against", text) for text in _comparisons(scene) if machine.weighs_subunits)
    if machine.keeps_w:
        yield "counts", counts
    own, with_f, gap = map(precise, (unit.rarity, unit.rarity_f, unit.rarity_f - unit.rarity))
    rarity = f"R({u}) = ln({fraction(whole.count, unit.count)}) = {own}"
    yield "rarity", f"{rarity};  −ln p = R({uf}) − R({u}) = {with_f} − {own} = {gap}"


def _ratio(unit: Unit) -> str:
    return fraction(unit.count_f, unit.count)


def _comparisons(scene: Scene) -> Iterator[str]:
    beneath = [scene.unit ^ 1 << place for place in reversed(list(bits(scene.unit)))][:_MOST_TERMS]
    unit, *parts = scene.frame.units_of([scene.unit, *beneath])
    for members, under in zip(beneath, parts, strict=True):
        label = unit_name(scene.columns.channels, members) if members else "all columns"
        with np.errstate(all="ignore"):
            value = precise(float(np.log(np.divide(unit.p, under.p))))
        counts = f"its count is {tally(under.count)} to this unit's {tally(unit.count)}"
        yield f"{label}: ln(({_ratio(unit)}) / ({_ratio(under)})) = {value}; {counts}"


def _credit(scene: Scene) -> str:
    columns, members = scene.columns, scene.unit
    unit, base = scene.frame.units_of([members, columns.base(members)])
    steps = scene.machine.credit_working.format(
        unit=f"[{columns.channels.name(members)}]",
        base=f"[{columns.channels.name(columns.base(members)) or '∅'}]",
        p_hat=brief(unit.p_hat),
        base_p_hat=f"({brief(base.p_hat)})" if base.p_hat < -ROUNDING else brief(base.p_hat),
    )
    threshold = float(scene.frame.machine.threshold)
    if math.isnan(unit.credit):
        return f"{steps} is undefined: lamp off"
    verdict = f"≥ {threshold:g}: lamp on" if unit.lamp else f"< {threshold:g}: lamp off"
    return f"{steps} = {against(unit.credit, threshold, brief)} {verdict}"


def _p_hat(scene: Scene) -> str:
    """The steps that lead up to p̂'s value."""
    after = scene.frame
    reach = after.reach(scene.unit)
    strengths = after.trace("w", list(reach))
    names, values = [], []
    for (learner, share), w in zip(
        list(reach.items())[:_MOST_TERMS], strengths.tolist(), strict=False
    ):
        scale = "" if share == 1 else f"{precise(share)} × "
        names.append(f"{scale}w[{name_of(scene, learner)}]")
        values.append(scale + term(w))
    more = [f"{len(reach) - _MOST_TERMS:,} more"] if len(reach) > _MOST_TERMS else []
    steps = [names + more, values + more] if len(reach) > 1 else [names] * len(reach)
    text = "".join(" + ".join(step) + " = " for step in steps)
    if how := _beyond_the_sum(scene):
        text += f"{precise(float(strengths @ list(reach.values())))}, {how}: "
    return text


def _beyond_the_sum(scene: Scene) -> str:
    after, (unit,) = scene.frame, scene.frame.units_of([scene.unit])
    reach = after.reach(scene.unit)
    if abs(after.trace("w", list(reach)) @ list(reach.values()) - unit.p_hat) <= 1e-9:
        return ""
    with np.errstate(all="ignore"):
        return after.machine.beyond_the_sum(after.state, after.machine.sets.index.get(scene.unit))


def _updates(scene: Scene) -> Iterator[str]:
    """The machine's own templates, for each learner that bears on the unit."""
    frame, members = scene.frame, scene.unit
    machine, event = frame.machine, frame.event
    if not event:
        return
    channels = [1 << place for place in reversed(list(bits(members)))][:_MOST_TERMS]
    unique_cue = [members] if channels[1:] and members == event.cues else []
    learners = {Learners.CHANNELS: channels + unique_cue, Learners.PATTERNS: [event.cues]}.get(
        machine.learners, [members]
    )
    if not (frame.learns and machine.keeps_w) or not machine.working:
        yield _outcome(scene)
        learners = learners if machine.sees_time and not math.isnan(frame.delta) else []
    before, after = (moment.trace("w", learners) for moment in (frame.previous, frame))
    has_moved = (abs(after - before) >= ROUNDING) & (not is_local(machine))
    moving = [
        each
        for each, moved in zip(learners, has_moved, strict=True)
        if each in machine.sets.index and (moved or is_lit(scene, each))
    ]
    if learners and learners[0] not in moving and frame.learns:
        yield _outcome(scene)
    for learner in moving:
        yield from (filled(template, scene, learner) for template in machine.working)


def _outcome(scene: Scene) -> str:
    """What became of the selected unit, where the machine's templates have nothing to say."""
    frame, name = scene.frame, unit_name(scene.columns.channels, scene.unit)
    (was,), (now,) = frame.previous.units_of([scene.unit]), frame.units_of([scene.unit])
    moves = brief(was.p_hat) != brief(now.p_hat)
    change = f"{brief(was.p_hat)} → {brief(now.p_hat)}"
    if frame.learns and is_lit(scene, scene.unit):
        if scene.machine.keeps_w:
            return f"{name} is lit: its p̂ goes {change}"
        return f"{name} is lit, and counts: {_ratio(was)} → {_ratio(now)}"
    is_idle = not frame.learns and math.isnan(frame.delta)
    said = f"{name} learns nothing" if is_idle else f"{name} is not lit"
    if scene.machine.keeps_w and (how := _beyond_the_sum(scene)):
        return f"{said}; {how}"
    if not moves:
        return said
    if frame.learns and not scene.machine.sees_time:
        return f"{said}; its p̂ follows its parts, {change}"
    return f"{said}, but its p̂ goes {change}"


def filled(template: str, scene: Scene, learner: int = 0, is_brief: bool = False) -> str:
    """A machine's template with its figures put in. A brief one has two decimals throughout."""
    frame, machine = scene.frame, scene.frame.machine
    row = machine.sets.index.get(learner, 0)

    def fill(field: re.Match[str]) -> str:
        name, primed, as_given = field.groups()
        if name == "learner":
            name = name_of(scene, learner)
            return f"◊[{name}]" if machine.learners.is_by_unit else name
        if name == "lit":
            return counted(lit_count(scene), _NOUNS.get(machine.learners, "lit unit"))
        if name in ("by_level", "times_level"):
            level = learner_level(scene, learner)
            return "" if level == 1 else "·level" if name == "by_level" else f" × {amount(level)}"
        if name == "target":
            found = round(frame.v + frame.delta, 9)
        elif primed or (name in machine.state and name not in frame.terms):
            found = (frame if primed else frame.previous).state[name]
        else:
            found = frame.terms[name] if name in frame.terms else getattr(machine, name)
        value = float(found[row] if np.ndim(found) else found)
        if as_given:
            is_whole = math.isfinite(value) and value == int(value)
            return tally(value) if is_whole else with_minus(f"{value:.3g}")
        text = brief(value) if is_brief else precise(value)
        follows_operator = template[: field.start()].endswith(("× ", "+ ", "− "))
        return f"({text})" if follows_operator and term(value).startswith("(") else text

    return FIELD.sub(fill, template)


def name_of(scene: Scene, learner: int) -> str:
    return learner_name(scene.columns.channels, scene.machine.learners, learner)


def learner_level(scene: Scene, learner: int) -> float:
    """The level at which this column holds a learner. Only a lone channel's can differ from 1."""
    event = scene.frame.event
    is_channel = learner.bit_count() == 1
    return event.cue_levels.get(learner.bit_length() - 1, 1) if event and is_channel else 1


def lit_count(scene: Scene) -> int:
    event = scene.frame.event
    return sum(map(bool, scene.frame.previous.reach(event.cues))) if event else 0
