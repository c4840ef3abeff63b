"""The units, with their counts, rarities, probabilities and lamps."""

import math
from collections.abc import Sequence

from condbench.design.settings import General
from condbench.engine.frame import Unit
from condbench.panels.notation import (
    against,
    format_number,
    fraction,
    is_lit,
    lamp,
    lit,
    style_of,
    tally,
    unit_name,
)
from condbench.panels.text import (
    BOLD,
    DIM,
    GOOD,
    TITLE,
    Line,
    Part,
    Size,
    block,
    clickable,
    ends,
    fit,
    line,
    restyled,
    titled,
    width_of,
)
from condbench.panels.working import headline
from condbench.scenes.scene import Scene
from condbench.scenes.view import window

# What gives way as the screen narrows, first to last.
_EXPENDABLE = ("w", "credit", "rarity", "p", "count", "p_hat")
_BAR_SCALE, _LEAST_BAR, _MOST_BAR = (-0.5, 1.0), 16, 46


def headings(reinforcer: str) -> dict[str, str]:
    names = ("count", "rarity", f"p({reinforcer}/·)", "w", "p̂", "credit", "lamp")
    return dict(zip(("count", "rarity", "p", "w", "p_hat", "credit", "lamp"), names, strict=True))


def cells_of(unit: Unit, w: float, threshold: float) -> dict[str, str]:
    """A unit's figures as they are written, on the screen and by `condbench run`."""
    is_seen = unit.rarity < math.inf
    return {
        "count": tally(unit.count) if unit.count or not is_seen else "≈0",
        "rarity": format_number(unit.rarity),
        "p": f"{fraction(unit.count_f, unit.count) if unit.count else ''} {format_number(unit.p)}",
        "w": "" if w != w else format_number(w),
        "p_hat": format_number(unit.p_hat),
        "credit": against(unit.credit, threshold),
    }


def rows_needed(scene: Scene) -> int:
    return 2 * len(scene.listed) + 1 if scene.view.every_unit else max(len(scene.listed), 1)


def least_width(scene: Scene) -> int:
    return sum(_widths(scene, scene.listed[-4:], None).values())


def units_panel(scene: Scene, size: Size, with_headline: bool = True) -> list[Line]:
    """A row for each unit in view; on request, a row for its set with the reinforcer too."""
    frame, with_f = scene.frame, scene.view.every_unit
    foot = headline(scene, size.width) if with_headline and scene.unit else []
    foot = foot[: 2 if size.height > min(rows_needed(scene) + 2, 5) else size.height > 2]
    rows, at = size.height - 1 - len(foot), scene.listed.index(scene.unit) if scene.unit else 0
    page = window(len(scene.listed), (rows - 1) // 2 if with_f else rows, at)
    units = scene.listed[page.start : page.stop]
    widths = _widths(scene, units, size.width)
    bar = min(size.width - sum(widths.values()) - 2, _MOST_BAR)

    def row(cells: dict[str, Part]) -> Line:
        return line(
            *(fit(cells.get(key, ""), width, key != "unit") for key, width in widths.items())
        )

    threshold = float(frame.machine.threshold)
    lines = [_heading(scene, widths, len(units), size.width, _scale(threshold, bar))]
    own = {name: frame.trace(name, units).tolist() for name in ("w", *_stores(scene))}
    *figures, whole = frame.units_of([*units, 0])
    for at, (members, unit) in enumerate(zip(units, figures, strict=True)):
        cells: dict[str, Part] = {
            name: "" if math.isnan(each[at]) else format_number(each[at])
            for name, each in own.items()
        }
        cells |= cells_of(unit, own["w"][at], threshold)
        spans = row(cells | _name_and_lamp(scene, members, unit))
        if unit.rarity == math.inf and members != scene.unit:
            spans = restyled(spans, DIM)
        lines.append(clickable(line(spans, "  ", _bar(unit, threshold, bar)), f"select({members})"))
        lines += [row(_with_f(scene, members, unit))] if with_f else []
    lines += [row(_with_f(scene, 0, whole))] if with_f else []
    if not units:
        lines.append(line(("No channel is ever active, so there are no units.", DIM)))
    return (block(lines, size.height - len(foot)) + foot)[-size.height :]


def _stores(scene: Scene) -> list[str]:
    return [name for name in scene.machine.traces if scene.machine.is_by_learner(name)]


def _widths(scene: Scene, units: Sequence[int], room: int | None) -> dict[str, int]:
    """They depend on the table and not on the column, so the figures hold still."""
    channels = scene.columns.channels
    more = [scene.table.reinforcer] if scene.view.every_unit else []
    names = max([6, *(width_of(line(unit_name(channels, unit, *more))) for unit in units)])
    is_weighted = scene.table.settings[scene.group].value(General.recency) != 1
    digits = len(str(len(scene.columns))) + 3 * is_weighted
    widths = {
        "unit": 3 + min(names, max((room or 60) // 3, 8)),
        "count": max(digits + 1, 6),
        "rarity": 7,
    }
    widths |= {
        "p": max(2 * digits + 7, 6 + len(scene.table.reinforcer)),
        "w": 7 * scene.machine.keeps_w,
    }
    last = {"p_hat": 7, "credit": 7, "lamp": 5}
    stores = dict.fromkeys(_stores(scene), 7)
    if room and sum(sum(each.values()) for each in (widths, stores, last)) <= room:
        widths |= stores
    widths |= last
    for key in _EXPENDABLE if room else ():
        if sum(widths.values()) > (room or 0):
            widths[key] = 0
    return {key: width for key, width in widths.items() if width}


def _heading(scene: Scene, widths: dict[str, int], shown: int, width: int, scale: Line) -> Line:
    labels = {name: label.split(",")[0] for name, label in scene.machine.traces.items()}
    titles, count = labels | headings(scene.table.reinforcer), len(scene.lattice.units)
    first, *rest = widths
    more = f" +{count - shown}" if len(str(count)) + len("units +") <= widths[first] else " +"
    title = line(("units", TITLE), (more if shown < count else "", DIM))
    names = line(*(fit((titles[key], DIM), widths[key], right=True) for key in rest))
    lead = len(names[0].text) - len(names[0].text.lstrip()) - 1 if names else 0
    names[:1] = line(" ") if lead > 0 else names[:1]
    spans = line(titled(title, widths[first] + max(lead, 0)), names, "  " if scale else "", scale)
    rule = "─" * (width - width_of(spans) - 1)
    return ends(spans, line((rule, DIM)), width) if len(rule) > 1 else fit(spans, width)


def _name_and_lamp(scene: Scene, members: int, unit: Unit) -> dict[str, Part]:
    channels, is_selected = scene.columns.channels, members == scene.unit
    name = (unit_name(channels, members), style_of(scene, channels.members(members)))
    marks = line(("›" if is_selected else " ", BOLD), lit(is_lit(scene, members)), " ")
    return {"unit": line(marks, name), "lamp": line(lamp(unit.lamp), " ")}


def _with_f(scene: Scene, members: int, unit: Unit) -> dict[str, Part]:
    event, style = scene.frame.event, "" if unit.rarity_f < math.inf else DIM
    came = bool(scene.frame.learns and event and event.outcome and is_lit(scene, members))
    name = unit_name(scene.columns.channels, members, scene.table.reinforcer)
    return {
        "unit": line(" ", lit(came), " ", (name, style)),
        "count": (tally(unit.count_f), style),
        "rarity": (format_number(unit.rarity_f), style),
    }


def _cell(credit: float, width: int) -> int:
    low, high = _BAR_SCALE
    return round((min(max(credit, low), high) - low) / (high - low) * (width - 1))


def _scale(threshold: float, width: int) -> Line:
    if width < _LEAST_BAR:
        return []
    cells = [" "] * width
    for value, label in ((threshold, f"┊{threshold:g}"), (0, "0"), (_BAR_SCALE[1], "1")):
        at = _cell(value, width)
        cells[at : at + len(label)] = label
    return line(("".join(cells[:width]), DIM))


def _bar(unit: Unit, threshold: float, width: int) -> Line:
    """The credit, from 0. It reaches the threshold's tick just when the lamp is on."""
    if width < _LEAST_BAR or math.isnan(unit.credit):
        return []
    zero, end, tick = (_cell(value, width) for value in (0, unit.credit, threshold))
    end = max(end, tick) if unit.lamp else min(end, tick - 1)
    low, high = sorted((zero, end))
    cells = [
        " " if not low <= at <= high or low == high else "━" for at in range(max(high, tick) + 1)
    ]
    cells[zero], cells[tick] = "│" if low == high else "━", "┊" if cells[tick] == " " else "┿"
    cells[end] = (
        "▸" if unit.credit > _BAR_SCALE[1] else "◂" if unit.credit < _BAR_SCALE[0] else cells[end]
    )
    return line(("".join(cells), GOOD if unit.lamp else DIM))
