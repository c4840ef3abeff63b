"""The units, with their counts, rarities, probabilities and lamps."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import dropwhile

from condbench.design.settings import General
from condbench.design.text import cell_width, listed
from condbench.engine.frame import Unit
from condbench.panels.boxes import Box, block
from condbench.panels.notation import (
    against,
    bar,
    bar_scale,
    brief,
    format_number,
    fraction,
    is_lit,
    lamp,
    lit,
    styled_unit,
    tally,
    unit_name,
)
from condbench.panels.terminal import BOLD, CURSOR, DIM, GOOD, TITLE, as_shown
from condbench.panels.text import (
    Line,
    Part,
    clickable,
    first_that_fits,
    fit,
    line,
    plain,
    restyled,
    width_of,
)
from condbench.panels.working import credit_line, update_line
from condbench.scenes.labels import in_words
from condbench.scenes.scene import Scene
from condbench.scenes.view import page_holding

CAPTION_ROWS = 3  # at most; the last may be left out

_LEFT = ("unit", "label", "bar")  # the columns that are no figures
_MEASURED = 40  # units whose names decide the panel's width
_MOST_PADDING = 5
_NO_UNITS = "No channel is ever active, so there are no units."
_BAR_SCALE, _LEAST_BAR, _MOST_BAR = (-0.5, 1.0), 20, 46


def headings(reinforcer: str) -> dict[str, str]:
    names = ("count", "rarity", f"p({reinforcer}/·)", "w", "p̂", "credit", "lamp")
    return dict(zip(("count", "rarity", "p", "w", "p_hat", "credit", "lamp"), names, strict=True))


def cells_of(
    unit: Unit, w: float, threshold: float, written: Callable[[float], str] = format_number
) -> dict[str, str]:
    """A unit's figures as they are written, on the screen and by `condbench run`."""
    is_seen = unit.rarity < math.inf
    return {
        "count": tally(unit.count) if unit.count or not is_seen else "≈0",
        "rarity": format_number(unit.rarity),
        "p": f"{fraction(unit.count_f, unit.count) if unit.count else ''} {format_number(unit.p)}",
        "w": "" if w != w else written(w),
        "p_hat": written(unit.p_hat),
        "credit": against(unit.credit, threshold, written),
    }


def rows_without_units(box: Box) -> int:
    """The rows of the box and the headings. Without a frame, the words share the title's row."""
    return box.edge_rows + 1 + box.is_framed


def rows_needed(scene: Scene) -> int:
    return 2 * len(scene.listed) + 1 if scene.view.every_unit else max(len(scene.listed), 1)


def natural_widths(scene: Scene) -> tuple[int, int]:
    """The width that shows every figure, and the one that also has the units' labels."""
    widths = _natural_widths(scene, scene.listed[:_MEASURED], with_words=True)
    return sum(widths.values()) - widths["label"], sum(widths.values())


def units_panel(scene: Scene, box: Box, caption_rows: int = CAPTION_ROWS) -> list[Line]:
    """A row for each unit in view; on request, a row for its set with the reinforcer too."""
    foot = _caption(scene, box.inside.width)[:caption_rows] if caption_rows and scene.unit else []
    rows = box.height - rows_without_units(box) - len(foot) - (bool(foot) and box.is_framed)
    units = page_holding(
        scene.listed, scene.unit, (rows - 1) // 2 if scene.view.every_unit else rows
    )
    widths = _widths(scene, units, box.inside.width)

    words, symbols = _headings(scene, widths, len(scene.listed) - len(units))
    body = [words, symbols] if box.is_framed else [symbols]
    body += [*_rows(scene, units, widths)] or [line((_NO_UNITS, DIM))]
    body = block(body, box.inside.height - len(foot)) + foot
    if box.is_framed:
        return box.around(_title(scene, box.title_width), body)
    words = fit(words, box.width) if plain(words) else []  # so that each ends over its heading
    words = list(dropwhile(lambda span: span.text.isspace(), words))
    title = _title(scene, box.width - width_of(words) - 1)
    return box.around(title, body, words)


def _title(scene: Scene, width: int) -> Line:
    order = ", first order" if scene.columns.order_count > 1 else ""
    whens = (f" after column {scene.frame.column:,}{order}", order or ", after it", "")
    name = clickable(
        ("units", CURSOR if scene.view.explained == "unit" else TITLE), "explain('unit')"
    )
    return first_that_fits([line(name, when) for when in whens], max(width, len("units")))


def _caption(scene: Scene, width: int) -> list[Line]:
    """What the selected unit stands for, how its credit comes about, and what it has learned."""
    channels, context = scene.columns.channels, scene.context_names
    labels = {name: "the context" for name in context if len(context) == 1} | dict(scene.labels)
    name = styled_unit(scene, scene.unit)
    parts = listed([labels.get(each, each) for each in scene.unit_names], most=4)
    credit = f"credit is {scene.how_far_learned}:"
    wordings = [f" is {parts}. Its {credit}"] if parts != channels.name(scene.unit) else []
    choices = [line(name, each) for each in (*wordings, f"'s {credit}", "'s credit:")]
    sums = credit_line(scene, width), update_line(scene, width)
    return [first_that_fits(choices, width), *(restyled(each, DIM) for each in sums)]


def _columns(scene: Scene) -> dict[str, tuple[str, str]]:
    """Each figure's heading, and a plain word to stand over it."""
    machine, reinforcer = scene.machine, scene.reinforcer
    came = scene.reinforcer_label if len(scene.reinforcer_label) <= 5 else reinforcer[:5]
    words = {"p": f"had {came}", "w": "own", "p_hat": "expects", "credit": "learned"}
    usual = [(key, (text, words.get(key, ""))) for key, text in headings(reinforcer).items()]
    own = []
    for name in filter(machine.is_by_learner, machine.traces):
        symbol, _, meaning = machine.traces[name].partition(", ")
        unsaid = "store" if machine.learners.is_by_unit else ""
        own.append((name, (symbol, meaning.partition(" ")[0] or unsaid)))
    return dict([*usual[: 3 + machine.keeps_w], *own, *usual[4:]])


def _natural_widths(scene: Scene, units: Sequence[int], with_words: bool) -> dict[str, int]:
    """Each column's width. It depends on the table and not the cursor, so figures hold still."""
    channels = scene.columns.channels
    more = [scene.reinforcer] if scene.view.every_unit else []
    names = max([5, *(cell_width(as_shown(unit_name(channels, unit, *more))) for unit in units)])
    labels = max([0, *(cell_width(_label(scene, unit)) for unit in units)])
    is_weighted = scene.table.settings[scene.group].value(General.recency) != 1
    digits = len(str(len(scene.columns))) + 3 * is_weighted
    figures = {"count": digits, "p": 2 * digits + 6, "lamp": 1}
    widths = {"unit": 3 + min(names, 24), "label": labels and labels + 2}
    for key, (symbol, word) in _columns(scene).items():
        texts = symbol, f" {word}" if with_words else ""
        widths[key] = 1 + max(figures.get(key, 6), *(cell_width(as_shown(text)) for text in texts))
    return widths


def _widths(scene: Scene, units: Sequence[int], room: int) -> dict[str, int]:
    """The columns that fit, spread over the room."""
    widths = _natural_widths(scene, units, with_words=True)
    if sum(widths.values()) > room:
        widths["label"] = 0
    if sum(widths.values()) > room:
        widths = _natural_widths(scene, units, with_words=False) | {"label": 0}
        widths["unit"] = min(widths["unit"], 3 + max(room // 3, 8))
    own = [key for key in widths if key in scene.machine.traces]
    for key in ("w", *reversed(own), "credit", "rarity", "p", "count", "p_hat"):
        if sum(widths.values()) > room:
            widths[key] = 0
    widths = {key: width for key, width in widths.items() if width}
    figures, spare = [key for key in widths if key not in _LEFT], room - sum(widths.values())
    bars = min(spare - len(figures), _MOST_BAR) if spare - len(figures) >= _LEAST_BAR else 0
    padding = max(min((spare - bars) // len(figures), _MOST_PADDING), 0)
    widths |= {key: widths[key] + padding for key in figures}
    return widths | {"bar": bars} if bars else widths


def _row(cells: Mapping[str, Part], widths: Mapping[str, int]) -> Line:
    return line(
        *(fit(cells.get(key, ""), width, key not in _LEFT) for key, width in widths.items())
    )


def _headings(scene: Scene, widths: Mapping[str, int], hidden: int) -> tuple[Line, Line]:
    """The plain words, and under them the headings. A click on either explains its figure."""
    words: dict[str, Part] = {}
    symbols: dict[str, Part] = {}
    for key, (symbol, word) in _columns(scene).items():
        action, style = f"explain({key!r})", CURSOR if key == scene.view.explained else ""
        symbols[key] = clickable((symbol, style), action)
        words[key] = clickable((word, DIM), action)
    if any(width_of(line(words[key])) >= widths[key] for key in words if key in widths):
        words = {}
    more = [(f"{hidden:,} more", DIM), (f"{hidden}…", DIM)] if hidden else [""]
    symbols["unit"] = first_that_fits(more, widths["unit"])
    symbols["bar"] = line("  ", bar_scale(_BAR_SCALE, widths.get("bar", 0) - 2))
    return _row(words, widths), _row(symbols, widths)


def _rows(scene: Scene, units: Sequence[int], widths: Mapping[str, int]) -> Iterator[Line]:
    frame, threshold = scene.frame, float(scene.frame.machine.threshold)
    names = ["w", *(name for name in scene.machine.traces if name in widths)]
    own = {name: frame.trace(name, units).tolist() for name in names}
    *figures, whole = frame.units_of([*units, 0])
    for at, (members, unit) in enumerate(zip(units, figures, strict=True)):
        cells: dict[str, Part] = {
            name: "" if math.isnan(each[at]) else brief(each[at]) for name, each in own.items()
        }
        cells |= cells_of(unit, own["w"][at], threshold, brief)
        cells |= _name_and_lamp(scene, members, unit)
        if "bar" in widths:
            style = GOOD if unit.lamp else DIM
            cells["bar"] = line("  ", bar(unit.credit, _BAR_SCALE, widths["bar"] - 2, style))
        if unit.rarity == math.inf and members != scene.unit:  # it has never been lit
            cells |= {key: restyled(line(cells[key]), DIM) for key in cells if key != "lamp"}
        yield clickable(_row(cells, widths), f"select({members})")
        if scene.view.every_unit:
            yield _row(_with_f(scene, members, unit), widths)
    if scene.view.every_unit:
        yield _row(_with_f(scene, 0, whole), widths)


def _label(scene: Scene, members: int) -> str:
    return in_words(scene.labels, scene.names(members))


def _name_and_lamp(scene: Scene, members: int, unit: Unit) -> dict[str, Part]:
    name, is_selected = styled_unit(scene, members), members == scene.unit
    marks = line(("›" if is_selected else " ", BOLD), lit(is_lit(scene, members)), " ")
    label = f"  {_label(scene, members)}"
    return {"unit": line(marks, name), "label": label, "lamp": line(lamp(unit.lamp), " ")}


def _with_f(scene: Scene, members: int, unit: Unit) -> dict[str, Part]:
    event, style = scene.frame.event, "" if unit.rarity_f < math.inf else DIM
    came = bool(scene.frame.learns and event and event.outcome and is_lit(scene, members))
    name = unit_name(scene.columns.channels, members, scene.reinforcer)
    return {
        "unit": line(" ", lit(came), " ", (name, style)),
        "count": (tally(unit.count_f), style),
        "rarity": (format_number(unit.rarity_f), style),
    }
