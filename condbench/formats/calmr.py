"""Reads a design table in calmr's notation, as R's write.csv saves it, to calmr's RW1972."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from condbench.design.channels import spelled, writable_names
from condbench.design.errors import InputError, Place
from condbench.design.settings import General
from condbench.design.table import Event, Outcome, Table, Trial
from condbench.design.text import fold, harmless, listed, quoted
from condbench.formats.experiment import Experiment
from condbench.formats.sheet import Sheet
from condbench.reader.builder import GroupBuilder, count_of, event_for
from condbench.reader.lines import as_stage_names, split_at

_DEFAULTS = {"machine": "rescorla-wagner", "alpha": 0.4, "beta": 0.4, "beta-off": 0.4, "lambda": 1}
_STIMULUS = re.compile(r"\(([^()]+)\)|([^()])")
_SHUFFLES = {"TRUE": True, "FALSE": False}  # after each phase, before calmr 0.7.0
_EXAMPLE = "In calmr a trial is a count and then its stimuli, as in 10AB>(US) or 1#A."


class _CalmrTrial(NamedTuple):
    times: int
    periods: list[list[str]]
    is_probe: bool
    place: Place


def read_calmr(sheet: Sheet, reinforcer: str | None) -> Table:
    experiment, columns = Experiment(sheet.file), [*zip(*sheet.rows, strict=True)]
    for name, value in _DEFAULTS.items():
        experiment.set(name, value)
    named = 1 if not sheet.header[0] and all(map(str.isdecimal, columns[0])) else 0  # R's numbers
    flags = {at for at, cells in enumerate(columns) if set(cells) <= _SHUFFLES.keys()}
    phases = [at for at in range(named + 1, len(columns)) if at not in flags]
    phases = [at for at in phases if sheet.header[at] or any(columns[at])]
    places = list(sheet.row_places())
    cells = [
        [list(_trials(row[at], place.of(row[at]), experiment)) for at in phases]
        for row, place in zip(sheet.rows, places, strict=True)
    ]
    experiment.problems.raise_any()

    written = (trial for row in cells for cell in row for trial in cell)
    stimuli = list(dict.fromkeys(s for t in written for period in t.periods for s in period))
    wanted = General.reinforcer.names(reinforcer) if reinforcer else [None]
    outcomes, names = (
        [_reinforcer(stimuli, each, sheet) for each in wanted],
        _names(stimuli, experiment),
    )
    for (row, place, own), us in product(zip(sheet.rows, places, cells, strict=True), outcomes):
        with experiment.problems.caught():
            builder = experiment.builder()
            for at, trials in zip(phases, own, strict=True):
                is_shuffled = "!" in row[at] or (at + 1 in flags and _SHUFFLES[row[at + 1]])
                parts = (
                    (t.times, _columns(t, us, outcomes, names, builder), t.place) for t in trials
                )
                builder.add_stage(parts, "blocks/rand" if is_shuffled else "blocks")
            name = " ".join(harmless(row[named]).split())
            experiment.add_group(name, builder, place, names[us] if len(outcomes) > 1 else "")
    experiment.set("stages", as_stage_names(sheet.header[at] for at in phases))
    return experiment.table("From a calmr design, under RW1972.", *(names[us] for us in outcomes))


def _trials(cell: str, place: Place, experiment: Experiment) -> Iterator[_CalmrTrial]:
    for text, here in split_at("/", cell, place) if cell not in ("", "NA", "!") else ():
        with experiment.problems.caught():
            trial = re.fullmatch(r"([0-9]+)(.+)", text.replace("!", ""))
            periods = trial[2].replace("#", "").split(">") if trial else []
            if not (trial and all(each and not _STIMULUS.sub("", each) for each in periods)):
                raise InputError(f"cannot read {quoted(text)}", here, _EXAMPLE)
            stimuli = [[a or b for a, b in _STIMULUS.findall(each)] for each in periods]
            if variant := re.search(r"\([^()_]+_[^()]+\)", text):
                cause = f"{variant[0]} is a variant of a stimulus, which only calmr's HeiDI takes"
                raise InputError(cause, here.of(variant[0]))
            yield _CalmrTrial(count_of(trial[1]), stimuli, "#" in text, here)


def _reinforcer(stimuli: Sequence[str], wanted: str | None, sheet: Sheet) -> str:
    alike = [each for each in stimuli if fold(each) == fold(wanted or "US")]
    if not alike:
        cause = f"there is no {quoted(wanted or '(US)')}, so which stimulus is the reinforcer?"
        example = max(stimuli, key=len, default="US")
        mend = f"The stimuli are {listed(stimuli)}. Name one or more: --set reinforcer={example}"
        ours = "If this is no design of calmr's, end each trial in +, - or ?."
        raise InputError(cause, sheet.place(), f"{mend}\n{ours}")
    return (wanted or "US") if (wanted or "US") in alike else alike[0]


def _names(stimuli: Sequence[str], experiment: Experiment) -> dict[str, str]:
    """Our name for each stimulus. In calmr any character is one, and a is not A."""
    names = dict(zip(stimuli, writable_names(stimuli), strict=True))
    for stimulus, name in names.items():
        if name != stimulus:
            experiment.warn(f"calmr's stimulus {quoted(stimulus)} is called {name} here")
    return {stimulus: spelled(name) for stimulus, name in names.items()}


def _columns(
    trial: _CalmrTrial,
    us: str,
    outcomes: Sequence[str],
    names: dict[str, str],
    builder: GroupBuilder,
) -> Trial:
    """The trial for `us`, one of the `outcomes`: a column for each period that has a cue.

    It has F if `us` is in that period or in the next.
    """
    events = []
    for period, following in zip(trial.periods, [*trial.periods[1:], []], strict=True):
        cues = [names[each] for each in period if each not in outcomes]
        if members := builder.set_of(cues, trial.place):
            came = Outcome(us in period or us in following)
            events.append(Event(members, Outcome.PROBE if trial.is_probe else came))
    comes = any(us in period for period in trial.periods)
    alone = Event(0, Outcome.PROBE) if trial.is_probe else event_for(0, (), float(comes), 1.0, True)
    return tuple(events) or (alone,)
