"""A table's claims, each with its readings and its verdict."""

from collections.abc import Sequence

from condbench.machines.machine import ROUNDING
from condbench.panels.figures import precise, tick
from condbench.panels.text import BOLD, DIM, Line, fit, line, wrap
from condbench.results.claims import Verdict

_NONE = (
    "This table makes no claims. Write down what animals do in a line such as "
    "expect: B in Blocking < B in Control, and each machine is held against it."
)


def claims(verdicts: Sequence[Verdict], width: int) -> list[Line]:
    lines = []
    for verdict in verdicts:
        lines += wrap(line(tick(bool(verdict.holds)), " ", (verdict.claim, BOLD)), width, 2)
        for label, value, spread in verdict.readings:
            shown = precise(float(value))
            across = f" (sd {precise(float(spread))} across orders)" if spread > 0 else ""
            reading = line(fit(shown, max(len(shown) + 2, 9), right=True), f"  {label}{across}")
            lines += wrap(reading, width, 11)
        lines += wrap(line(" " * 11, (_reason(verdict), DIM)), width, 11)
    return lines or wrap(_NONE, width)


def _reason(verdict: Verdict) -> str:
    bound, values = precise(float(verdict.bound)), [float(r.value) for r in verdict.readings]
    values += [] if verdict.number is None else [verdict.number]
    if verdict.diverged:
        return "the run diverges"
    if len(values) == 1:
        on = verdict.holds == (verdict.relation == "on")
        return f"the lamp needs {bound}, so it is {'on' if on else 'off'}"
    gap = values[0] - values[1]
    if gap != gap:
        return "these cannot be compared"
    if verdict.relation == "=":
        return f"they differ by {precise(abs(gap))}; the claim needs less than {bound}"
    needs = f"{'more' if verdict.relation == '>' else 'less'} by {bound}"
    if abs(gap) < ROUNDING:
        return f"they are equal; the claim needs the first to be {needs}"
    return (
        f"the first is {'more' if gap > 0 else 'less'} by {precise(abs(gap))}; it must be {needs}"
    )
