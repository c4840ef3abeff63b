"""A table's channels and trials in its own words, and their marks."""

from collections.abc import Mapping
from functools import lru_cache

from condbench.design.channels import Names
from condbench.design.columns import Columns
from condbench.design.settings import General
from condbench.design.table import Event, Settings
from condbench.engine.traces import Traces


@lru_cache(32)
def labels_of(settings: Settings) -> Mapping[str, str]:
    """What the table calls its channels and its reinforcer."""
    return {str(name): settings.value(General.label, name) for name in settings.scopes("label")}


def in_words(labels: Mapping[str, str], names: Names) -> str:
    """Channels by their labels, as in "box+light", or "" if none of them has a label."""
    is_labelled = any(name in labels for name in names)
    return "+".join(labels.get(name, name) for name in names) if is_labelled else ""


def reinforcer_label(traces: Traces) -> str:
    name = traces.table.reinforcer_of(traces.name)
    return labels_of(traces.settings).get(name, name)


def cue_words(labels: Mapping[str, str], columns: Columns, event: Event) -> dict[str, str]:
    """A column's cues by name, each as its label and any level. A lone context goes unsaid."""
    names, context = columns.channels.members(event.cues), columns.context
    is_unsaid = context.bit_count() == 1 and event.cues != context
    unsaid = columns.channels.members(context) if is_unsaid else ()
    return {
        name: labels.get(name, name) + (f" at {level:g}" if level != 1 else "")
        for name, level in zip(names, event.cue_levels.values(), strict=True)
        if level != 1 or name not in unsaid
    }


def trial_in_words(traces: Traces, event: Event) -> str:
    """A column's cues, as in "noise+light" or "box alone", or "" if none of them has a label."""
    labels = labels_of(traces.settings)
    words = cue_words(labels, traces.columns, event)
    alone = " alone" if event.cues == traces.columns.context and len(words) == 1 else ""
    return "+".join(words.values()) + alone if words.keys() & labels.keys() else ""


def mark_of(amount: float) -> str:
    """A channel's mark in the table: · for 0, 1, and ◆ ◇ ▼ for more, less and below 0."""
    if amount in (0, 1):
        return "1" if amount else "·"
    return "◆" if amount > 1 else "◇" if amount > 0 else "▼"


def outcome_mark(event: Event) -> str:
    return "?" if event.is_probe else mark_of(event.outcome * event.size)
