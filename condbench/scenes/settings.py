"""The settings of a run as a user sees them: each one's value, its source, and its next value."""

from contextlib import suppress
from typing import Any, NamedTuple

from condbench.design.columns import context_of
from condbench.design.errors import InputError
from condbench.design.settings import General, Number, Setting, Switch, Whole
from condbench.design.table import ResolvedSetting, SettingKey, Source, Table
from condbench.engine.lattice import lattice_of
from condbench.machines import settings_of
from condbench.machines.machine import Machine

_NUDGE_STOPS = (0, 0.01, 0.02, *(n / 20 for n in range(1, 21)), 1.5, 2, 3, 5, 10, 20, 50, 100)


class SettingInForce(NamedTuple):
    key: SettingKey
    value: Any
    source: str


def settings_in_force(
    table: Table, group: str, machine: type[Machine]
) -> dict[str, SettingInForce]:
    """The settings of a group under a machine, by their keys as they are written."""
    settings, found = table.settings[group], {}
    for name, setting in settings_of(machine).items():
        if setting.is_for_whole_table and not (setting is General.falling and table.observed):
            continue
        scopes = settings.scopes(name)
        for scope in scopes if setting is General.label else [None, *scopes]:
            key, value = table.key(setting, scope, group), settings.value(setting, scope)
            resolved = settings.entry(name, scope)
            if resolved and resolved.source == Source.BENCH:
                key = key._replace(group=resolved.group)
            if setting is General.context:
                value = context_of(table, table.groups[group])
            elif setting is General.stages:
                value = value or ()
            elif not resolved and name in machine.settings:
                with suppress(InputError):  # a default that depends on the group may pass a limit
                    value = lattice_of(table, group).value(machine, setting)
            found[str(key)] = SettingInForce(key, value, _source(resolved))
    return found


def _source(resolved: ResolvedSetting | None) -> str:
    if not resolved:
        return "default"
    names = {Source.CALLER: "--set", Source.BENCH: "bench"}
    name = names.get(resolved.source, f"line {resolved.place.line}")
    return f"{name}, group" if resolved.group else name


def nudged(setting: Setting[Any], value: Any, direction: int) -> object:
    """The next value up or down, or None if there is none."""
    if isinstance(setting, Switch):
        return not value
    if isinstance(setting, Whole):
        steps = [(value or 0) + direction]
    elif isinstance(setting, Number):
        stops = _NUDGE_STOPS[::direction]
        steps = [float(stop) for stop in stops if (stop - value) * direction > 1e-12]
    else:
        return None
    return next((step for step in steps if setting.within[0] <= step <= setting.within[1]), None)
