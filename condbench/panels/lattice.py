"""The units, with their counts, rarities, probabilities and lamps."""

from collections.abc import Sequence
from math import isnan

from condbench.design.settings import General
from condbench.engine.frame import Frame, Unit
from condbench.engine.run import Run
from condbench.panels.figures import bar, figure, fraction, lamp, tally, unit_name
from condbench.panels.scene import Scene, Study, remembered
from condbench.panels.text import (
    ACCENT,
    BOLD,
    DIM,
    Line,
    Part,
    Size,
    ends,
    fit,
    line,
    restyled,
    width_of,
    window,
)

_TITLES = {"mark": "lit ", "p": "p(F/·)", "p_hat": "p̂"}
# What gives way as the screen narrows, first to last.
_EXPENDABLE = ("w", "rarity", "p", "count", "p_hat", "credit")


def listed_units(scene: Scene, room: int) -> Sequence[int]:
    """All the units or, with one context and little room, those that hold it."""
    units, context = scene.run.lattice.units, scene.run.columns.context
    if scene.view.every_unit or len(units) <= room or context.bit_count() != 1:
        return units
    return _holding(scene.study, scene.run, context) if scene.unit & context else units


@remembered
def _holding(study: Study, run: Run, context: int) -> list[int]:
    return [unit for unit in run.lattice.units if unit & context]


def rows_needed(scene: Scene, units: Sequence[int]) -> int:
    return 2 * len(units) + 1 if scene.view.every_unit else len(units)


def in_view(scene: Scene, units: Sequence[int], rows: int) -> Sequence[int]:
    room = (rows - 1) // 2 if scene.view.every_unit else rows
    page = window(len(units), room, units.index(scene.unit) if units else 0)
    return units[page.start : page.stop]


def lattice(scene: Scene, units: Sequence[int], size: Size) -> list[Line]:
    """A heading and a row for each of `units`; on request, a row for its set with F too."""
    frame, channels = scene.frame, scene.run.columns.channels
    with_f = scene.view.every_unit
    names = [line(unit_name(channels, unit, *["F"] * with_f)) for unit in units]
    widths = _widths(scene, max([8, *map(width_of, names)]), size.width)

    def row(cells: dict[str, Part]) -> Line:
        parts = [fit(cells.get(key, ""), width, key != "unit") for key, width in widths.items()]
        return line(*parts)

    threshold = figure(float(frame.machine.threshold))
    titles: dict[str, Part] = {key: _TITLES.get(key, key) for key in widths}
    head = row(titles) + line(f" ≥ {threshold}")
    lines = [restyled(head if width_of(head) <= size.width else head[:-1], DIM)]
    spare = size.width - sum(widths.values()) - 2
    *figures, whole = frame.read([*units, 0])
    for members, unit in zip(units, figures, strict=True):
        cells = row(_cells(scene, members, unit, widths.get("p_hat", 0) > 7))
        if not unit.count and members != scene.unit:
            cells = restyled(cells, DIM)
        elif spare > 20 and unit.count:
            cells += line("  ", bar(abs(unit.credit), min(spare - 14, 30), _tint(unit)))
        lines.append(cells)
        lines += [row(_cells_with_f(frame, members, unit))] * with_f
    lines += [row(_cells_with_f(frame, 0, whole))] * with_f
    if not units:
        lines.append(line(("    No channel is ever active, so there are no units.", DIM)))
    if hidden := len(scene.run.lattice.units) - len(units):
        hint = line((f"{'↑↓' if with_f else 'u:'} {hidden:,} more", DIM))
        if width_of(lines[-1]) + width_of(hint) < size.width:
            lines[-1] = ends(lines[-1], hint, size.width)
        else:
            lines[0] = restyled(row(titles | {"unit": f"+{hidden:,} more"}), DIM)
    return lines[-size.height :] if size.height == 1 else lines[: size.height]


def _widths(scene: Scene, name_width: int, room: int) -> dict[str, int]:
    """They depend on the table's length and not the column, so the figures hold still."""
    weighted = scene.run.settings.value(General.recency) != 1
    digits = len(str(len(scene.run.columns))) + 3 * weighted
    widths = {
        "mark": 4,
        "unit": min(name_width, max(room // 3, 8)),
        "count": max(digits + 1, 6),
        "rarity": 7,
        "p": 2 * digits + 8,
        "w": 7 * scene.run.machine.keeps_w,
        "p_hat": 11,
        "credit": 8,
        "lamp": 5,
    }
    if sum(widths.values()) > room:
        widths["p_hat"] = 7
    for key in _EXPENDABLE:
        if sum(widths.values()) > room:
            widths[key] = 0
    return {key: width for key, width in widths.items() if width}


def _cells(scene: Scene, members: int, unit: Unit, show_change: bool) -> dict[str, Part]:
    frame, selected = scene.frame, members == scene.unit
    name = unit_name(frame.run.columns.channels, members)
    learner = frame.run.learners.index.get(members)
    p_hat = line(figure(unit.p_hat))
    its_column = frame.learns and frame.trial and frame.trial.cues == members
    if show_change and its_column and not isnan(frame.v):
        p_hat = line((f"{figure(frame.v)}→", DIM), p_hat)
    return {
        "mark": line(("›" if selected else " ", ACCENT), " ", _lit(frame, members), " "),
        "unit": (name, ACCENT if selected else ""),
        "count": tally(unit.count),
        "rarity": figure(unit.rarity),
        "p": f"{fraction(unit.count_f, unit.count)} {figure(unit.p)}" if unit.count else "–",
        "w": "" if learner is None else figure(frame.w[learner]),
        "p_hat": p_hat,
        "credit": (figure(unit.credit), BOLD if selected else ""),
        "lamp": line(lamp(unit.lamp), " ") if unit.count else "",
    }


def _cells_with_f(frame: Frame, members: int, unit: Unit) -> dict[str, Part]:
    came = bool(frame.learns and frame.trial and frame.trial.outcome)
    style = "" if unit.count_f else DIM
    return {
        "mark": line(_lit(frame, members) if came else ("□", DIM), " "),
        "unit": (unit_name(frame.run.columns.channels, members, "F"), style),
        "count": (tally(unit.count_f), style),
        "rarity": (figure(unit.rarity_f), style),
    }


def _lit(frame: Frame, members: int) -> Part:
    return ("■", "blue") if frame.trial and not members & ~frame.trial.cues else ("□", DIM)


def _tint(unit: Unit) -> str:
    return "red" if unit.credit < 0 else "green" if unit.lamp else DIM
