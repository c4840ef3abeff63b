"""A machine that the caller names: a built-in one, a class, or a file of Python with one."""

import os
from collections.abc import Sequence
from pathlib import Path

from condbench.design.errors import InputError
from condbench.machines import MACHINES, USUAL_FITS
from condbench.machines.machine import Machine
from condbench.reader.names import find_machine

MachineSpec = str | os.PathLike[str] | type[Machine]


def rule_file(spec: object) -> Path | None:
    is_file = isinstance(spec, os.PathLike) or (isinstance(spec, str) and spec.endswith(".py"))
    return Path(spec) if is_file else None  # type: ignore[arg-type]


def machine_from(spec: MachineSpec) -> type[Machine]:
    if isinstance(spec, str) and not rule_file(spec):
        return MACHINES[find_machine(spec)]
    from condbench.engine.contract import check_contract  # only a user's own rule needs these
    from condbench.formats.rule import load_rule

    if path := rule_file(spec):
        return load_rule(path)
    if not (isinstance(spec, type) and issubclass(spec, Machine)):
        raise InputError("a machine is a name, a .py file, or a subclass of condbench.Machine")
    check_contract(spec)
    return spec


def machines_to_fit(specs: Sequence[MachineSpec] | None) -> list[type[Machine]]:
    kinds = dict.fromkeys(map(machine_from, specs or USUAL_FITS))
    if len({kind.name for kind in kinds} - {"baseline"}) < len(kinds):
        raise InputError("each machine in a fit needs a name of its own")
    return list(kinds)
