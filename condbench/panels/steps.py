"""The worksheet: a line for each column, with v, what came, δ, and what each learner gains."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from condbench.design.columns import Columns
from condbench.design.text import cell_width, counted, with_minus
from condbench.machines.column import learner_name
from condbench.machines.machine import ROUNDING, Machine
from condbench.panels.boxes import Size, titled
from condbench.panels.notation import style_of
from condbench.panels.terminal import BOLD, DIM, as_shown
from condbench.panels.text import Line, clickable, fit, line, restyled, width_of, wrap
from condbench.results.steps import Step
from condbench.scenes.handouts import Worksheet
from condbench.scenes.scene import Scene

_MOST_IN_A_GRID = 12  # learners that have a column each; more are listed along the line
_LONGEST_TRIAL = 24
_PRINTED_WIDTH, _LABEL = 79, 10


class _Sheet:
    """The layout of one run's lines. With no `learners`, each line names its own."""

    def __init__(
        self, columns: Columns, machine: type[Machine], learners: Sequence[int], decimals: int
    ) -> None:
        self._columns, self._machine = columns, machine
        self._learners, self._decimals = learners, decimals
        self._name = partial(learner_name, columns.channels, machine.learners)
        trials = (cell_width(columns.event_name(event)) for event in columns.events[:1_000])
        self._widths = len(f"{len(columns):,}") + 1, min(max([5, *trials]), _LONGEST_TRIAL)
        self._cell = decimals + 4

    def headings(self, styles: Sequence[str]) -> list[Line]:
        """The learners' names, in their styles, over the figures' names."""
        stored = "w" if self._machine.keeps_w else "credit"
        start = self._start("", ("trial", DIM)) + self._cells("v", "came", "δ", style=DIM)
        names = fit("", width_of(start))
        for learner, style in zip(self._learners, styles, strict=True):
            names += line("  ", titled((self._name(learner), style), 2 * self._cell - 1))
            start += line(" ", self._cells("gain", stored[: self._cell - 1], style=DIM))
        listed = "" if self._learners else f"  each learner's gain, and its new {stored}"
        return [names, line(start, (listed, DIM))]

    def row(self, step: Step, is_filled: bool = True) -> Line:
        start = self._start(f"{step.column:,}", self._columns.event_name(step.event))
        if not is_filled:
            return restyled(start, DIM)
        start += self._cells(self._number(step.v), self._came(step), self._number(step.delta))
        if not self._learners:
            gains = (
                f"  {self._name(learner)} {self._number(gain, '+')} → {self._number(w)}"
                for learner, (gain, w) in step.changes.items()
            )
            return start + line("".join(gains))
        for learner in self._learners:
            gain, w = step.changes.get(learner, (math.nan, math.nan))
            start += line(" ", self._cells(self._number(gain, "+"), self._number(w)))
        return start

    def _start(self, column: str, trial: str | tuple[str, str]) -> Line:
        return line(column.rjust(self._widths[0]), " ", fit(trial, self._widths[1]))

    def _cells(self, *texts: str, style: str = "") -> Line:
        return line(("".join(" " + as_shown(text).rjust(self._cell - 1) for text in texts), style))

    def _came(self, step: Step) -> str:
        """What δ is measured from, which `lambda` scales."""
        is_plain_error = not (math.isnan(step.delta) or self._machine.sees_time)
        came = round(step.v + step.delta, 9) if is_plain_error else step.came
        return "" if math.isnan(came) or step.event.is_rest else with_minus(f"{came:z.3g}")

    def _number(self, value: float, sign: str = "") -> str:
        """Blank if undefined. A figure too small for the decimals is never written as 0."""
        if math.isnan(value):
            return ""
        value *= 1 + 1e-12  # so that a half is rounded up, as it is by hand
        size, form = abs(value), f".{self._decimals}f"
        if ROUNDING <= size < 0.5 * 10**-self._decimals:
            form = ".0e"
        elif size >= 9.995:
            form = ".3g"
        return with_minus(f"{value:{sign * (size >= ROUNDING)}z{form}}".replace("e-0", "e-"))


def worksheet(sheets: Iterable[Worksheet]) -> Iterator[Line]:
    """The groups' worksheets under the table's question, as `condbench run` prints them."""
    for at, each in enumerate(sheets):
        if at:
            yield []
        elif each.question:
            yield from [*wrap((each.question, BOLD), _PRINTED_WIDTH), []]
        orders = each.columns.order_count
        order = f" · the first of {orders:,} orders" if orders > 1 else ""
        yield line((each.group, BOLD), f" · {each.machine.name}{order}")
        for heading, text in each.givens.items():
            yield from wrap(text, _PRINTED_WIDTH, fit((heading, DIM), _LABEL))
        learners = each.learners if len(each.learners) <= _MOST_IN_A_GRID else []
        sheet = _Sheet(each.columns, each.machine, learners, 3)
        yield from sheet.headings([BOLD] * len(learners))
        yield from map(sheet.row, each.steps)
        yield from (sheet.row(step, is_filled=False) for step in each.blanks)


def steps_page(scene: Scene, size: Size) -> list[Line]:
    """The lines round the cursor. Those after it are still to be filled in."""
    sheet, lines = _fitting_sheet(scene, size.width)
    count = max(size.height - len(lines), 1)
    half = max(count // 2, 1)  # they move on by so many at a time, and the screen holds still
    start = min(math.ceil((scene.column - count) / half) * half, len(scene.columns) - count) + 1
    for step in [each for each in scene.steps if each.column >= start][:count]:
        row = sheet.row(step, step.column <= scene.column)
        if step.column == scene.column:
            row = restyled(line("›", row[0].text[1:], row[1:]), BOLD)
        lines.append(clickable(fit(row, size.width), f"go({step.column})"))
    return lines


def _fitting_sheet(scene: Scene, width: int) -> tuple[_Sheet, list[Line]]:
    """A sheet with as many decimals and learners as fit, and its headings.

    The selected unit is the last to go, and before it its parts or the units with the context.
    """
    learners = [each for each in scene.lattice.learners(scene.machine) if each]
    learners = learners if len(learners) <= _MOST_IN_A_GRID else []
    near = scene.columns.context if scene.machine.learners.is_by_unit else scene.unit
    ranked = sorted(learners, key=lambda each: (each != scene.unit, not each & near))
    for count, decimals in [(len(learners), 3), *((n, 2) for n in range(len(learners), 0, -1))]:
        shown = [each for each in learners if each in ranked[:count]]
        sheet = _Sheet(scene.columns, scene.machine, shown, decimals)
        styles = [style_of(scene, scene.names(each)) for each in shown]
        names, figures = sheet.headings(styles)
        if width_of(figures) <= width:
            break
    if hidden := len(learners) - len(shown):
        names[:1] = fit((f"{counted(hidden, 'more learner')}: ↑↓", DIM), width_of(names[:1]))
    return sheet, [names, figures]
