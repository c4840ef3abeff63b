"""The table's description, the machine in a line, and the group's notes."""

from condbench.design.errors import InputError
from condbench.panels.scene import Scene
from condbench.panels.text import BAD, BOLD, DIM, Line, line, wrap

_KEY = (
    "◊[XB] is the unit for X and B together. It is lit ■ when the world shows both. Its p̂ is "
    "how far it expects F, its credit is what it says beyond the context, and its lamp ● is on "
    "when that passes the threshold. Press ? for the manual."
)


def about(scene: Scene, width: int) -> list[Line]:
    run = scene.run
    paragraphs = [line(text) for text in scene.table.description]
    paragraphs.append(line((f"{run.machine.name}: ", BOLD), f"{run.machine.about}."))
    for note in scene.table.notes:
        for stage in note.stages.get(scene.group, ())[:1]:
            paragraphs.append(line((f"{run.columns.stage_label(stage)}: ", BOLD), note.text))
    paragraphs.append(line((_KEY, DIM)))
    return [row for text in paragraphs for row in ([], *wrap(text, min(width, 100)))][1:]


def errors(error: InputError, width: int) -> list[Line]:
    """Each cause and mend is wrapped; a quoted line and its caret must stay lined up."""
    lines = []
    for problem in error.problems[:200]:
        cause, *details = problem.lines()
        quoted = 2 * bool(problem.place and problem.place.text)
        lines += wrap((cause, BAD), width, 2)
        lines += [line(text) for text in details[:quoted]]
        lines += [row for text in details[quoted:] for row in wrap(text, width, 2)]
    return lines
