"""The top line: the table, the group, the machine and the column."""

from condbench.design.text import listed
from condbench.panels.scene import Scene
from condbench.panels.text import ACCENT, BOLD, DIM, Line, ends, fit, line, width_of


def header(scene: Scene, width: int) -> Line:
    dot = (" · ", DIM)
    groups = list(scene.table.groups)
    place = f" {groups.index(scene.group) + 1}/{len(groups)}" * (len(groups) > 1)
    parts = [line((scene.table.name, BOLD), dot), line(scene.group, (place, DIM), dot)]
    parts.append(line((scene.machine, ACCENT)))
    if not scene.has_run:
        return line(*parts)
    run, columns = scene.run, scene.run.columns
    where = line((f"{scene.column:,}", BOLD), f"/{len(columns):,}")
    if width >= 60:
        stage = columns.stage_label(columns.stage(max(scene.column, 1)))
        where = line("column ", where, line(dot, fit(stage, 20)[:1]) * (len(columns.ends) > 1))
    room = width - width_of(where) - 1
    if run.orders > 1:
        parts.append(line(dot, f"order 1 of {run.orders:,}"))
    context = line(dot, f"context {listed(columns.channels.members(columns.context), 3)}")
    if columns.context and width_of(line(*parts, context)) <= room:
        parts.append(context)
    for at, least in ((0, 10), (1, 12), (0, 0), (1, 0)):  # names give way before the machine
        if (over := width_of(line(*parts)) - room) > 0:
            name, keep = parts[at][:-1], max(width_of(parts[at]) - 3 - over, least)
            parts[at] = line(fit(name, min(keep, width_of(name))), dot) if keep > 3 else []
    return ends(line(*parts), where, width)
