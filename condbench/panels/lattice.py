"""The lattice: units in ranks by size, each lit ■ by the world and with a lamp ● that infers F."""

from collections.abc import Sequence
from itertools import groupby

from condbench.design.channels import bits
from condbench.panels.boxes import Box, Size, block
from condbench.panels.notation import is_lit, lamp, lit, style_of
from condbench.panels.terminal import CURSOR, DIM
from condbench.panels.text import (
    Line,
    as_many_as_fit,
    centred,
    clickable,
    clipped,
    fit,
    joined,
    line,
    width_of,
)
from condbench.scenes.labels import in_words
from condbench.scenes.scene import Scene

_MOST_WITH_EDGES = 3  # channels
_LEAST_WIDTH, _LABEL = 14, 6
_WIDTH_WITH_SQUARES = 20
_MOST_IN_RANKS = 64  # units
# Where each unit of three channels stands in its rank, so that few edges cross.
_SLOTS = {1: 0, 2: 1, 4: 2, 3: 0, 5: 1, 6: 2, 7: 1}


def natural_size(scene: Scene) -> Size:
    """The least room that the drawing needs, inside its box."""
    units, channels = scene.lattice.units, scene.columns.channels
    ranks = units[-1].bit_count() if units else 1
    if len(channels.own) > _MOST_WITH_EDGES:
        return Size(26, 3)
    beside_others = [unit for unit in units if unit.bit_count() < len(channels.own)]
    node = max([0, *(width_of(line(channels.name(unit))) for unit in beside_others)]) + 1
    return Size(max(len(channels.own) * (min(node, 12) + 2) - 2, _LEAST_WIDTH), 2 * ranks - 1)


def lattice_panel(scene: Scene, box: Box) -> list[Line]:
    """The drawing and, in the rows that it leaves, what its marks mean."""
    (width, height), units = box.inside, scene.lattice.units
    key = _key(scene, width)[: max(height - natural_size(scene).height, 0)]
    size = Size(width, height - len(key))
    has_edges = len(scene.columns.channels.own) <= _MOST_WITH_EDGES
    body, count = _with_edges(scene, size) if units and has_edges else None, ""
    if units and not body:
        body, count = (
            _in_ranks(scene, size) or _neighbourhood(scene, width),
            f"{len(units):,} units",
        )
    above: list[Line] = [[]] * ((size.height - len(body or [])) // 2)
    return box.around("lattice", block(above + (body or []), size.height) + key, (count, DIM))


def _key(scene: Scene, width: int) -> list[Line]:
    present = line(lit(True), (" lit: present", DIM))
    is_on = line(lamp(True), (f" credit ≥ {float(scene.frame.machine.threshold):g}", DIM))
    if width_of(both := line(lit(True), (" present  ", DIM), is_on)) <= width:
        return [centred(both, width)]
    words = in_words(scene.labels, scene.unit_names) if len(scene.unit_names) > 1 else ""
    example = line((f"{scene.columns.channels.name(scene.unit)}: {words}", DIM))
    has_example = words and width_of(example) <= width
    return [present, clipped(is_on, width), *([example] if has_example else [])]


def _nodes(scene: Scene, units: Sequence[int], most: int, with_squares: bool = True) -> list[Line]:
    """Each unit with its lamp. Where there is no room for ■ and □, one that is not lit is dim."""
    channels, nodes = scene.columns.channels, []
    for members, unit in zip(units, scene.frame.units_of(units), strict=True):
        style = style_of(scene, scene.names(members))
        square = line(lit(is_lit(scene, members))) if with_squares else []
        style = style if square or is_lit(scene, members) or members == scene.unit else DIM
        name = clipped(
            (channels.name(members), f"{CURSOR} {style}" if members == scene.unit else style),
            most - 1 - len(square),
        )
        nodes.append(clickable(line(square, name, lamp(unit.lamp)), f"select({members})"))
    return nodes


def _ranks(units: Sequence[int]) -> list[list[int]]:
    return [list(rank) for _, rank in groupby(units, int.bit_count)][::-1]


def _with_edges(scene: Scene, size: Size) -> list[Line] | None:
    ranks, count = _ranks(scene.lattice.units), len(scene.columns.channels.own)
    between = min((size.height - len(ranks)) // max(len(ranks) - 1, 1), 3)
    between -= between == 2  # edges cross in a middle row
    pitch = min((size.width + 2) // count, 12)
    pitch -= pitch % 2 * (pitch > 6)  # so that edges cross in the middle of a cell
    if (between < 1 and len(ranks) > 1) or pitch < 4:
        return None
    left = (size.width - pitch * (count - 1)) // 2

    def middle(unit: int) -> int:
        return left + (pitch // 2 if count == 2 and unit == 3 else pitch * _SLOTS[unit])

    lines: list[Line] = []
    for rank, below in zip(ranks, [*ranks[1:], []], strict=True):
        rank.sort(key=middle)
        room = pitch - 1 if len(rank) > 1 else size.width
        nodes = _nodes(scene, rank, room, with_squares=size.width >= _WIDTH_WITH_SQUARES)
        lines.append(_placed([*map(middle, rank)], nodes))
        edges = [(middle(a), middle(b)) for a in rank for b in below if a & b == b]
        for row in range(between if below else 0):
            lines.append(_edge_row(edges, (row + 1) / (between + 1), size.width))
    return lines


def _placed(middles: list[int], nodes: list[Line]) -> Line:
    spans: Line = []
    for middle, node in zip(middles, nodes, strict=True):
        spans += line(" " * (middle - width_of(node) // 2 - width_of(spans)), node)
    return spans


def _edge_row(edges: list[tuple[int, int]], down: float, width: int) -> Line:
    cells = [" "] * width
    for top, bottom in edges:
        at = round(top + (bottom - top) * down)
        glyph = "│" if top == bottom else "╲" if top < bottom else "╱"
        cells[at] = glyph if cells[at] in (" ", glyph) else "╳"
    return line(("".join(cells), DIM))


def _in_ranks(scene: Scene, size: Size) -> list[Line] | None:
    """Every unit, with no edges, or None if they do not fit."""
    units = scene.lattice.units
    if len(units) > _MOST_IN_RANKS or units[-1].bit_count() > size.height:
        return None
    rows = [joined(_nodes(scene, rank, size.width), "  ") for rank in _ranks(units)]
    if max(map(width_of, rows)) > size.width:
        return None
    return [centred(row, size.width) for row in rows]


def _neighbourhood(scene: Scene, width: int) -> list[Line]:
    """The selected unit, with those just over it and just under it."""
    chosen, every = scene.unit, (1 << len(scene.columns.channels.own)) - 1
    over = [chosen | 1 << at for at in bits(every & ~chosen) if chosen | 1 << at in scene.lattice]
    under = [chosen ^ 1 << at for at in bits(chosen) if chosen != 1 << at][::-1]

    def row(label: str, units: list[int]) -> Line:
        nodes = _nodes(scene, units[: width // 4], width - _LABEL)
        shown = as_many_as_fit(nodes, width - _LABEL, len(units)) if units else ("none", DIM)
        return line(fit((label, DIM), _LABEL), shown)

    return [row("over", over), row("", [chosen]), row("under", under)]
