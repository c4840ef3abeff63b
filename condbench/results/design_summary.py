"""A design as it was read, in a few lines, so that a misreading shows at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from condbench.design.channels import Channels
from condbench.design.columns import context_of
from condbench.design.settings import General, plainly
from condbench.design.table import Group, Outcome, Table, Trial
from condbench.design.text import counted, listed

_MOST_GROUPS, _MOST_KINDS, _MOST_SETTINGS = 24, 12, 12
_NO_CUE = "no cue"
_NOT_OF_THE_DESIGN = (General.machine.name, General.label.name, General.stages.name)

Period = tuple[int, tuple[float, ...]]  # its cues, and any levels of them
Kind = tuple[tuple[Period, ...], bool]  # and whether the trial is a probe


@dataclass
class _Tally:
    """The trials of one kind."""

    count: int = 0
    reinforced: int = 0
    responses: int = 0
    response_sum: float = 0
    sizes: set[float] = field(default_factory=set)
    chances: set[float] = field(default_factory=set)

    @property
    def amounts(self) -> str:
        """Whatever is unusual in how F comes, as in " at size 2"."""
        chances, sizes = _span(100 * each for each in self.chances), _span(self.sizes)
        chance = "" if chances in ("", "100") else f" with a chance of {chances}%"
        return chance + ("" if sizes in ("", "1") else f" at size {sizes}")


def _span(values: Iterable[float]) -> str:
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(f"{each:g}" for each in ordered[:1] + ordered[-1:]))


def design_summary(table: Table) -> list[tuple[str, str]]:
    """Headings with their texts: the trials of each group or of a whole log, and the settings."""
    is_log = any(group.responses is not None for group in table.groups.values())
    return [*(_participants if is_log else _groups)(table), ("settings", _settings(table))]


def _groups(table: Table) -> Iterator[tuple[str, str]]:
    groups = list(table.groups.values())
    for group in groups[:_MOST_GROUPS]:
        kinds, more = _kinds(table, [group])
        parts: list[str] = []
        for name, tally in kinds.items():
            reinforced = f"{tally.reinforced:,}{'' if parts else ' reinforced'}{tally.amounts}"
            parts.append(
                f"{tally.count:,} {name}" + ("" if name[-1] == "?" else f" ({reinforced})")
            )
        parts += [f"and {counted(more, 'more kind')}"] if more else []
        yield group.name, f"{', '.join(parts)}; context {_context(table, group)}"
    if (more := len(groups) - _MOST_GROUPS) > 0:
        yield "…", f"and {counted(more, 'more group')}"


def _participants(table: Table) -> Iterator[tuple[str, str]]:
    groups = list(table.groups.values())
    lengths = sorted({len(group.sequence) for group in groups})
    each = f"{lengths[0]:,} to " * (len(lengths) > 1) + counted(lengths[-1], "trial")
    each += " each" if len(groups) > 1 else ""
    responses = np.concatenate([g.responses for g in groups if g.responses is not None])
    given = responses[np.isfinite(responses)]
    said = counted(len(given), "response")
    said += f" from {given.min():.4g} to {given.max():.4g}" if len(given) else ""
    said += f", {len(responses) - len(given):,} with none" if len(given) < len(responses) else ""
    contexts = listed([*dict.fromkeys(_context(table, group) for group in groups)], 3, "or")
    yield counted(len(groups), "participant"), f"{each}; {said}; context {contexts}"

    kinds, more = _kinds(table, groups)
    for name, tally in kinds.items():
        mean = f"{tally.response_sum / tally.responses:.4g}" if tally.responses else "none"
        trials = f"{counted(tally.count, 'trial')}, {tally.reinforced:,} reinforced{tally.amounts}"
        yield name, f"{trials}, mean response {mean}"
    if more:
        yield "…", f"and {counted(more, 'more kind')} of trial"


def _kinds(table: Table, groups: list[Group]) -> tuple[dict[str, _Tally], int]:
    """The first kinds of trial by name, with probes last, and how many more there are."""
    tallies = defaultdict[Kind, _Tally](_Tally)
    for group in groups:
        for trial, count, responses, total in _counts(group):
            is_probe = any(event.is_probe for event in trial)
            tally = tallies[tuple((event.cues, event.levels) for event in trial), is_probe]
            tally.count += count
            reinforced = [event for event in trial if event.outcome == Outcome.F]
            tally.reinforced += count * bool(reinforced)
            tally.sizes.update(event.size for event in reinforced)
            tally.chances.update(event.chance for event in reinforced)
            tally.responses += responses
            tally.response_sum += total
    channels = Channels(groups[0].channels, table.channels)  # a log's participants share theirs
    named = {}
    for periods, is_probe in sorted(tallies, key=lambda kind: kind[1])[:_MOST_KINDS]:
        runs = groupby(_name(channels, *period) for period in periods)
        counts = ((name, len(list(alike))) for name, alike in runs)
        name = ">".join(name + f"×{count}" * (count > 1) for name, count in counts)
        name = name.replace(_NO_CUE, "rest") if len(periods) > 1 else name
        named[name + "?" * is_probe] = tallies[periods, is_probe]
    return named, len(tallies) - len(named)


def _name(channels: Channels, cues: int, levels: tuple[float, ...]) -> str:
    if not levels:
        return channels.name(cues) or _NO_CUE
    pairs = zip(channels.members(cues), levels, strict=True)
    return "".join(f"({name}={level:g})" for name, level in pairs)


def _counts(group: Group) -> Iterable[tuple[Trial, int, int, float]]:
    """Each of a group's trials, as it is first met: its count, its responses and their sum."""
    kinds, sequence = len(group.trials), group.sequence
    responses = np.full(len(sequence), np.nan) if group.responses is None else group.responses
    is_given = np.isfinite(responses)
    counts = np.bincount(sequence, minlength=kinds)
    given = np.bincount(sequence[is_given], minlength=kinds)
    sums = np.bincount(sequence[is_given], responses[is_given], kinds)
    used, firsts = np.unique(sequence, return_index=True)
    return (
        (group.trials[at], int(counts[at]), int(given[at]), float(sums[at]))
        for at in used[firsts.argsort()].tolist()
    )


def _context(table: Table, group: Group) -> str:
    return listed(context_of(table, group)) or "none"


def _settings(table: Table) -> str:
    """Those that the file or the caller gives, and that nothing later has overruled."""
    in_force = {
        id(settings.entry(*key)) for settings in table.settings.values() for key in settings.given()
    }
    given = [
        f"{table.key_of(entry)} = {plainly(entry.value)}"
        for entry in table.entries
        if id(entry) in in_force and entry.name not in _NOT_OF_THE_DESIGN
    ]
    return f"{listed(given, _MOST_SETTINGS)}; otherwise the defaults" if given else "the defaults"
