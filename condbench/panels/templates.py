"""Fills a machine's templates in with the figures of a frame."""

import math
import re

import numpy as np

from condbench.design.text import counted
from condbench.machines.column import Learners, learner_name
from condbench.machines.machine import FIELD
from condbench.panels.notation import format_number, precise, tally, term
from condbench.scenes.scene import Scene

_NOUNS = {Learners.CHANNELS: "active channel", Learners.PATTERNS: "pattern"}


def filled(template: str, scene: Scene, learner: int = 0, brief: bool = False) -> str:
    """`learner` is a set of channels. A `brief` line has two decimals throughout."""
    frame, machine = scene.frame, scene.frame.machine
    row = machine.sets.index.get(learner, 0)

    def fill(field: re.Match[str]) -> str:
        name, primed, as_given = field.groups()
        if name == "learner":
            name = name_of(scene, learner)
            return f"◊[{name}]" if machine.learners.is_by_unit else name
        if name == "lit":
            return counted(lit_count(scene), _NOUNS.get(machine.learners, "lit unit"))
        if name == "target":
            found = round(frame.v + frame.delta, 9)
        elif primed or (name in machine.state and name not in frame.terms):
            found = (frame if primed else frame.previous).state[name]
        else:
            found = frame.terms[name] if name in frame.terms else getattr(machine, name)
        value = float(found[row] if np.ndim(found) else found)
        if as_given:
            return tally(value) if math.isfinite(value) and value == int(value) else f"{value:.3g}"
        text = format_number(value) if brief else precise(value)
        text = "≈0" if brief and "e-" in text else text
        follows_operator = template[: field.start()].endswith(("× ", "+ ", "− "))
        return f"({text})" if follows_operator and term(value).startswith("(") else text

    return FIELD.sub(fill, template)


def name_of(scene: Scene, learner: int) -> str:
    return learner_name(scene.columns.channels, scene.machine.learners, learner)


def lit_count(scene: Scene) -> int:
    event = scene.frame.event
    return sum(map(bool, scene.frame.previous.reach(event.cues))) if event else 0
