"""What a caller asks of a fit, whether from the command line or from Python."""

from collections.abc import Sequence

from condbench.design.errors import InputError
from condbench.design.table import Table
from condbench.fitting.fit import BASELINE, Fitted, fit_machines
from condbench.formats.checks import unused_by_all
from condbench.formats.opening import MachineSpec, machine_from
from condbench.machines import USUAL_FITS
from condbench.machines.machine import Machine


def machines_to_fit(specs: Sequence[MachineSpec] | None) -> list[type[Machine]]:
    """Those that the caller names, or else the usual ones."""
    machines = dict.fromkeys(map(machine_from, specs or USUAL_FITS))
    if len({machine.name for machine in machines} - {BASELINE}) < len(machines):
        raise InputError("each machine in a fit needs a name of its own")
    return list(machines)


def fit_as_asked(
    table: Table, machines: Sequence[type[Machine]], free: str | Sequence[str] | None, pooled: bool
) -> Fitted:
    """The fits, with every warning. `free` may be one text, with commas between its names."""
    names = free.split(",") if isinstance(free, str) else free
    fitted = fit_machines(table, machines, names, pooled)
    return fitted._replace(
        warnings=[*table.warnings, *unused_by_all(table, machines), *fitted.warnings]
    )
