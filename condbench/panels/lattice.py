"""The lattice: units in ranks by size, each lit ■ by the world and with a lamp ● that infers F."""

from collections.abc import Sequence
from itertools import groupby

from condbench.design.channels import bits
from condbench.panels.notation import against, brief, is_lit, lamp, lit, style_of
from condbench.panels.text import (
    CURSOR,
    DIM,
    Box,
    Line,
    Size,
    block,
    clickable,
    clipped,
    fit,
    joined,
    line,
    width_of,
)
from condbench.scenes.plots import in_words
from condbench.scenes.scene import Scene

_MOST_WITH_EDGES = 3  # channels
_LEAST_WIDTH = 14
_WIDTH_WITH_SQUARES = 20
_MOST_IN_RANKS = 64  # units
# Where each unit of three channels stands in its rank, so that few edges cross.
_SLOTS = {1: 0, 2: 1, 4: 2, 3: 0, 5: 1, 6: 2, 7: 1}


def natural_size(scene: Scene) -> Size:
    """The least room that the drawing needs, inside its box."""
    units, channels = scene.lattice.units, scene.columns.channels
    ranks = units[-1].bit_count() if units else 1
    if len(channels.own) > _MOST_WITH_EDGES:
        return Size(26, min(ranks, 5))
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
        body, count = _in_ranks(scene, size) or _neighbourhood(scene, size), f"{len(units):,} units"
    above: list[Line] = [[]] * ((size.height - len(body or [])) // 2)
    return box.around("lattice", block(above + (body or []), size.height) + key, (count, DIM))


def _key(scene: Scene, width: int) -> list[Line]:
    present = line(lit(True), (" present now", DIM))
    infers = line(lamp(True), (f" credit ≥ {float(scene.frame.machine.threshold):g}", DIM))
    if width_of(both := line(lit(True), (" present  ", DIM), infers)) <= width:
        return [line(" " * ((width - width_of(both)) // 2), both)]
    words = in_words(scene.labels, scene.unit_names) if len(scene.unit_names) > 1 else ""
    example = line((f"{scene.columns.channels.name(scene.unit)}: {words}", DIM))
    has_example = words and width_of(example) <= width
    return [present, clipped(infers, width), *([example] if has_example else [])]


def _nodes(scene: Scene, units: Sequence[int], most: int, with_squares: bool = True) -> list[Line]:
    """Each unit with its lamp. Where there is no room for ■ and □, one that is not lit is dim."""
    channels, nodes = scene.columns.channels, []
    for members, unit in zip(units, scene.frame.units_of(units), strict=True):
        style = style_of(scene, channels.members(members))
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
    with_credit = size.height >= 4 * len(ranks) + 1
    gaps = size.height - len(ranks) * (1 + with_credit)
    between = min(gaps // max(len(ranks) - 1, 1), 3)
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
        nodes = _nodes(
            scene,
            rank,
            pitch - 1 if len(rank) > 1 else size.width,
            size.width >= _WIDTH_WITH_SQUARES,
        )
        lines.append(_placed([*map(middle, rank)], nodes))
        if with_credit:
            threshold = float(scene.frame.machine.threshold)
            credits = [
                line((against(u.credit, threshold, brief), DIM)) for u in scene.frame.units_of(rank)
            ]
            lines.append(_placed([*map(middle, rank)], credits))
        edges = [
            (middle(over), middle(under))
            for over in rank
            for under in below
            if under & over == under
        ]
        lines += [
            _edge_row(edges, (row + 1) / (between + 1), size.width)
            for row in range(between)
            if below
        ]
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
    return [line(" " * ((size.width - width_of(row)) // 2), row) for row in rows]


def _neighbourhood(scene: Scene, size: Size) -> list[Line]:
    """The selected unit, with those just over it and just under it."""
    chosen, every = scene.unit, (1 << len(scene.columns.channels.own)) - 1
    over = [
        chosen | 1 << place
        for place in bits(every & ~chosen)
        if chosen | 1 << place in scene.lattice
    ]
    under = [chosen ^ 1 << place for place in bits(chosen) if chosen != 1 << place][::-1]
    rows = max((size.height - 1) // 2, 1)
    parts = (("over ", over, rows), ("", [chosen], 1), ("under", under, rows))
    return [
        each
        for label, units, most in parts
        for each in _flowed(scene, label, units, Size(size.width, most))
    ]


def _flowed(scene: Scene, label: str, units: list[int], size: Size) -> list[Line]:
    lines = [fit((label, DIM), 5)]
    nodes = _nodes(scene, units[: size.width * size.height // 4], max(size.width - 11, 4))
    for at, node in enumerate(nodes):
        more = f" {len(units) - at} more"
        if width_of(lines[-1] + node) + 1 + len(more) * (at + 1 < len(units)) > size.width:
            if len(lines) == size.height:
                return [*lines[:-1], line(lines[-1], (more, DIM))]
            lines.append(fit("", 5))
        lines[-1] += line(" ", node)
    return lines if units else [line(lines[0], (" none", DIM))]
