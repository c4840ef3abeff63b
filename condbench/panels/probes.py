"""The tests: each group's v at each kind of probe, as figures and bars."""

from condbench.design.text import cell_width
from condbench.machines.machine import ROUNDING
from condbench.panels.notation import bar, bar_scale, format_number, style_of
from condbench.panels.text import (
    BOLD,
    DIM,
    UNIT_COLOURS,
    Line,
    Part,
    clickable,
    fit,
    line,
    width_of,
    wrap,
)
from condbench.scenes.plots import Names
from condbench.scenes.scene import Scene

_NONE = "This table has no tests. A probe, such as XA?, asks for v and teaches nothing."
_WHEN = "These are read over the whole of each group, wherever the cursor is."
_LONGEST_NAME, _LEAST_BAR, _MOST_BAR = 24, 8, 60


def tests_page(scene: Scene, width: int) -> list[Line]:
    if not scene.tests:
        return wrap(_NONE, width)
    reinforcer = "its reinforcer" if scene.table.reinforcers[1:] else scene.reinforcer_label
    expected = f"how far {reinforcer} is expected"
    cells: list[list[Part]] = [[(word, DIM) for word in ("group", "stage", "probe", "", "v")]]
    styles = _styles(scene)
    longest = min(_LONGEST_NAME, width // 4)
    has_labels = all(cell_width(test.label) <= longest for test in scene.tests)
    for at, test in enumerate(scene.tests):
        is_first = not at or scene.tests[at - 1].group != test.group
        style = styles[test.unit]
        count = f" ×{test.count:,}" if test.count > 1 else ""
        spread = f" ± {format_number(test.spread)}" if test.spread > ROUNDING else ""
        group = test.group * is_first, BOLD if test.group == scene.group else ""
        probe = line((test.name, style), count)
        cells.append(
            [group, test.stage, probe, test.label * has_labels, format_number(test.v) + spread]
        )
    rows = _aligned(cells, longest)

    room = min(width - width_of(rows[0]) - 1, _MOST_BAR)
    values = [test.v for test in scene.tests if test.v == test.v]
    limits = min([0, *values]), max([1, *values])
    lines = [line(rows[0], " ", (expected if room >= len(expected) else "", DIM))]
    for row, test in zip(rows[1:], scene.tests, strict=True):
        drawn = bar(test.v, limits, room, styles[test.unit]) if room >= _LEAST_BAR else []
        number = scene.table.group_names.index(test.group)
        lines.append(clickable(line(row, " ", drawn), f"use_group({number})"))
    lines += [line(fit("", width_of(rows[0]) + 1), bar_scale(limits, room))] * (room >= _LEAST_BAR)
    has_spread = any(test.spread > ROUNDING for test in scene.tests)
    means = " With several orders, a figure is their mean ± sd." if has_spread else ""
    return [*lines, [], *wrap((_WHEN + means, DIM), width)]


def _styles(scene: Scene) -> dict[Names, str]:
    """Each probe's style. One whose own colour is taken gets a colour that is free, if any."""
    styles, free = {}, [*UNIT_COLOURS]
    for unit in dict.fromkeys(test.unit for test in scene.tests):
        weight, _, colour = style_of(scene, unit).rpartition(" ")
        if colour in UNIT_COLOURS and colour not in free:
            colour = next(iter(free), "")
        styles[unit] = f"{weight} {colour}".strip()
        free = [each for each in free if each != colour]
    return styles


def _aligned(cells: list[list[Part]], longest: int) -> list[Line]:
    """Rows of cells in columns. The last column is set to the right, and an empty one left out."""
    widths = [max(width_of(line(cell)) for cell in column) for column in zip(*cells, strict=True)]
    *names, figures = widths
    return [
        line(
            *(
                line(fit(cell, min(own, longest)), "  ")
                for cell, own in zip(row, names, strict=False)
                if own
            ),
            fit(row[-1], figures, right=True),
            " ",
        )
        for row in cells
    ]
