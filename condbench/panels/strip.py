"""The table itself around the cursor and, beside it, what this column means."""

import math

from condbench.design.channels import bits
from condbench.design.columns import Columns
from condbench.design.table import Outcome, Source
from condbench.design.text import listed
from condbench.engine.frame import Frame
from condbench.panels.figures import figure, lamp, precise
from condbench.panels.scene import Scene
from condbench.panels.text import (
    ACCENT,
    BOLD,
    CURSOR,
    DIM,
    REINFORCER,
    Line,
    Size,
    block,
    ends,
    fit,
    line,
    width_of,
    wrap,
)

_LONGEST_NAME = 10


def natural_size(columns: Columns) -> Size:
    marks = len(columns) + min(len(columns.ends) - 1, len(columns))
    return Size(_label_width(columns) + marks, len(columns.channels.own) + 2)


def strip(columns: Columns, column: int, size: Size) -> list[Line]:
    """A row for each channel that fits, then F, then the cursor."""
    label_width = _label_width(columns)
    shown = _shown(columns, column, max(size.width - label_width, 1))
    trials = [columns.trial(at) if at else None for at in shown]
    here = shown.index(column) if column else -1

    def row(name: str, marks: str, style: str) -> Line:
        past, now, future = marks[: max(here, 0)], marks[max(here, 0) : here + 1], marks[here + 1 :]
        label = fit((name, f"{BOLD} {style}"), label_width - 1)
        return line(label, " ", (past, style), (now, f"{CURSOR} {style}"), (future, DIM))

    own = columns.channels.own
    places = list(range(len(own)))
    if len(own) > (room := max(size.height - 2, 0)):  # those active now, then those in view
        now = [columns.trial(column).cues] if column else []
        active = (place for cues in (*now, *(t.cues for t in trials if t)) for place in bits(cues))
        places = sorted(list(dict.fromkeys([*active, *places]))[:room])
    lines = [
        row(own[at], "".join(["·1"[t.cues >> at & 1] if t else " " for t in trials]), "")
        for at in places
    ]
    lines.append(row("F", "".join(["·1?"[t.outcome] if t else " " for t in trials]), REINFORCER))
    cursor = line(" " * (label_width + here), ("▲", ACCENT))
    hidden = line((f"+{len(own) - len(places)} rows", DIM)) if len(places) < len(own) else []
    if width_of(hidden) < label_width + here:
        cursor = line(fit(hidden, label_width + here), ("▲", ACCENT))
    else:
        cursor += line(" ", hidden)
    return [*lines, cursor][: size.height]


def _label_width(columns: Columns) -> int:
    return 1 + min(_LONGEST_NAME, max(width_of(line(name)) for name in columns.channels.own))


def _shown(columns: Columns, column: int, room: int) -> list[int]:
    """The columns in view, with 0 for the gap between two stages. It scrolls by half a page."""
    stride = max(room // 3, 1)
    start = max(column - stride // 2 - 1, 0) // stride * stride + 1
    before = range(max(len(columns) - room, 0) + 1, len(columns) + 1)
    start = min(start, next(filter(None, _spaced(columns, before)[-room:])))
    return _spaced(columns, range(start, min(start + room, len(columns) + 1)))[:room]


def _spaced(columns: Columns, span: range) -> list[int]:
    first, last = columns.ends.searchsorted([span.start, span.stop - 1])
    gaps = set(columns.ends[first:last].tolist())
    return [at for column in span for at in ((column, 0) if column in gaps else (column,))]


def story(scene: Scene, size: Size) -> list[Line]:
    """The stage's note, then what happened at this column and what the machine made of it."""
    events = [
        fit(_happened(scene.frame), size.width),
        fit(_lamps(scene.frame, size.width), size.width),
    ]
    room = size.height - len(events)
    note = wrap(_note(scene)[: 2 * size.width * max(room, 1)], size.width)
    if len(note) > room > 0:
        note[room - 1] = ends(
            line(note[room - 1], " ", note[room]), line(("tab: about", DIM)), size.width
        )
    return (block(note, room) + events)[-size.height :]


def _note(scene: Scene) -> str:
    """A note tells of the machine that its file names, and says so under any other."""
    table, stage = scene.table, scene.run.columns.stage(max(scene.column, 1))
    notes = [note.text for note in table.notes if stage in note.stages.get(scene.group, ())]
    named = [e.value for e in table.entries if e.name == "machine" and e.source == Source.FILE]
    if notes and named and named[0] != scene.machine:
        notes.insert(0, f"(For {named[0]})")
    return " ".join(notes or table.description[:1])


def _happened(frame: Frame) -> Line:
    if not (trial := frame.trial):
        return line(("The blank state.", BOLD), " Press → to step.")
    if trial.is_rest:
        return line(("Rest.", BOLD), " Time passes; nothing is counted or learned.")
    cues = listed(frame.run.columns.channels.members(trial.cues), most=5)
    if trial.outcome == Outcome.PROBE:
        return line((f"Probe with {cues or 'nothing'}.", BOLD), " Nothing changes.")
    if not cues:
        return line(("F alone.", BOLD), " No cue is there to learn from it.")
    delta, came = float(frame.terms["delta"]), trial.outcome == Outcome.F
    if frame.terms.get("came", 0) > came:
        meaning = "F was inferred, so it counts."
    elif math.isnan(delta):
        meaning = "Never seen before."
    elif abs(delta) < 0.1:
        meaning = "As expected."
    elif not came and delta < 0:
        meaning = "F was expected." if delta <= -0.5 else "F was partly expected."
    elif delta < 0:
        meaning = "More was expected."
    else:
        meaning = f"A {'big' if abs(delta) >= 0.5 else 'small'} surprise."
    return line((f"{cues}, {'then F' if came else 'and no F'}.", BOLD), f" {meaning}")


def _lamps(frame: Frame, width: int) -> Line:
    if not (trial := frame.trial) or trial.is_rest:
        return []
    inferred = line("F inferred ", lamp(frame.inferred), "  ")
    if trial.outcome == Outcome.PROBE:
        return line("F asked ", ("?", REINFORCER), "  ", inferred, (f"v = {figure(frame.v)}", BOLD))
    came = line("F came ", ("■", REINFORCER) if trial.outcome else ("□", DIM), "  ")
    if math.isnan(frame.v):
        return line(came, inferred, "no prediction yet")
    target, delta = frame.terms.get("target", int(trial.outcome)), float(frame.terms["delta"])
    value = precise(delta)
    total = line((f"{'+' * (delta > 0)}{value}", BOLD))
    v = format(frame.v, f"z.{len(value.rpartition('.')[2])}f").replace("-", "−")
    whole = line(came, inferred, f"δ = {target:g} − {f'({v})' if '−' in v else v} = ", total)
    fits = width_of(whole) <= width and "e" not in value
    return whole if fits else line(came, inferred, "δ = ", total)
