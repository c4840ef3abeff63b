"""The selected unit's arithmetic at this column, with the numbers put in."""

import math
import re
from collections.abc import Iterator

import numpy as np

from condbench.design.channels import bits
from condbench.engine.frame import Frame
from condbench.machines.machine import Learners
from condbench.panels.figures import fraction, precise, tally, term, unit_name
from condbench.panels.scene import Scene
from condbench.panels.text import DIM, Line, fit, line, width_of, wrap

_LABEL = 9
_MOST_TERMS = 8


def headline(scene: Scene, width: int) -> Line:
    """The one line that is always in view: the update and, room allowing, the credit."""
    frame, unit = scene.frame, scene.unit
    update, credit = next(_updates(frame, unit), ""), _credit(frame, unit)
    value = precise(frame.read([unit])[0].credit)
    for text in (f"{update};  credit = {credit}", f"{update};  credit {value}"):
        if width_of(line(text)) <= width:
            return line(text)
    return fit(update, width)


def working(scene: Scene, width: int) -> list[Line]:
    lines, last = [], ""
    for label, text in _steps(scene.frame, scene.unit):
        lines += wrap(line(fit((label * (label != last), DIM), _LABEL), text), width, _LABEL + 2)
        last = label
    return lines


def _steps(frame: Frame, members: int) -> Iterator[tuple[str, str]]:
    name = frame.run.columns.channels.name
    u, uf = name(members), name(members, "F")
    beneath = [members ^ 1 << place for place in reversed(list(bits(members)))][:_MOST_TERMS]
    unit, whole, *parts = frame.read([members, 0, *beneath])
    yield from (("update", text) for text in _updates(frame, members))
    yield "p̂", f"p̂[{u}] = {_p_hat(frame, members)}{precise(unit.p_hat)}"
    threshold = precise(float(frame.machine.threshold))
    verdict = f"reaches {threshold}: lamp on" if unit.lamp else f"is short of {threshold}: lamp off"
    if precise(unit.credit) == threshold:
        verdict = verdict.replace("short", "just short")
    yield "credit", f"{_credit(frame, members)}, which {verdict}"
    counts = fraction(unit.count_f, unit.count)
    yield "fraction", f"p(F/{u}) = N({uf}) / N({u}) = {counts} = {precise(unit.p)}"
    rarity = f"R({u}) = ln({fraction(whole.count, unit.count)}) = {precise(unit.rarity)}"
    gap = f"{precise(unit.rarity_f)} − {precise(unit.rarity)}"
    gap += f" = {precise(unit.rarity_f - unit.rarity)}"
    yield "rarity", f"{rarity};  −ln p = R({uf}) − R({u}) = {gap}"
    for part, under in zip(beneath, parts, strict=True):
        label = unit_name(frame.run.columns.channels, part) if part else "all columns"
        ratio = f"ln(({counts}) / ({fraction(under.count_f, under.count)}))"
        data = f"it has a count of {tally(under.count)} to this unit's {tally(unit.count)}"
        yield "against", f"{label}: {ratio} = {precise(_log_ratio(unit.p, under.p))}; {data}"


def _log_ratio(top: float, bottom: float) -> float:
    with np.errstate(all="ignore"):
        return float(np.log(np.divide(top, bottom)))


def _credit(frame: Frame, members: int) -> str:
    columns = frame.run.columns
    unit, base = frame.read([members, columns.base(members)])
    steps = frame.machine.credit_working.format(
        unit=f"[{columns.channels.name(members)}]",
        base=f"[{columns.channels.name(columns.base(members)) or '∅'}]",
        p_hat=precise(unit.p_hat),
        base_p_hat=term(base.p_hat),
    )
    return f"{steps} = {precise(unit.credit)}"


def _p_hat(frame: Frame, members: int) -> str:
    """The steps that lead up to p̂'s value."""
    run = frame.run
    if not run.machine.keeps_w:
        return f"p(F/{run.columns.channels.name(members)}) = "
    shares = frame.shares(members)
    names, values = [], []
    for learner, share in list(shares.items())[:_MOST_TERMS]:
        scale = "" if share == 1 else f"{precise(share)} × "
        names.append(f"{scale}w[{run.columns.channels.name(run.learners.sets[learner])}]")
        values.append(scale + term(frame.w[learner]))
    more = [f"{len(shares) - _MOST_TERMS:,} more"] * (len(shares) > _MOST_TERMS)
    steps = [names + more, values + more] if len(shares) > 1 else [names] * len(shares)
    return "".join(" + ".join(step) + " = " for step in steps)


def _updates(frame: Frame, members: int) -> Iterator[str]:
    """The machine's own templates, for each learner that bears on the unit."""
    run, trial = frame.run, frame.trial
    if not trial or not frame.learns:
        what = "Nothing has happened yet" if not trial else "No strength or count changes"
        fading = trial and trial.is_rest and run.machine.working_at_rest
        yield _filled(run.machine.working_at_rest, frame, 0) if fading and run.w else what
        return
    learners = {
        Learners.CHANNELS: [1 << place for place in reversed(list(bits(members)))][:_MOST_TERMS],
        Learners.PATTERNS: [trial.cues],
    }.get(run.machine.learners, [members])
    gain = frame.terms.get("gain", 0)
    for learner in learners:
        index = run.learners.index.get(learner)
        moved = index is not None and np.ndim(gain) and frame.terms["gain"][index]
        if index is not None and (moved or not learner & ~trial.cues):
            yield from (_filled(template, frame, index) for template in run.machine.working)
        else:
            yield f"{_learner_name(frame, learner)} is not lit, so it does not change"


def _learner_name(frame: Frame, members: int) -> str:
    channels = frame.run.columns.channels
    if frame.run.machine.learners in (Learners.CHANNELS, Learners.PATTERNS):
        return channels.name(members) or "No pattern"
    return unit_name(channels, members)


def _filled(template: str, frame: Frame, learner: int) -> str:
    def fill(field: re.Match[str]) -> str:
        name, primed, form = field.groups()
        if name == "learner":
            return _learner_name(frame, frame.run.learners.sets[learner])
        sources = frame.after if primed else vars(frame.machine) | frame.before | frame.terms
        value = float(sources[name][learner] if np.ndim(sources[name]) else sources[name])
        if form:
            return tally(value) if value == math.floor(value) else format(value, ".3g")
        follows_operator = template[: field.start()].endswith(("× ", "+ ", "− "))
        return term(value) if follows_operator else precise(value)

    return re.sub(r"\{(\w+)('?)(:g)?\}", fill, template)
