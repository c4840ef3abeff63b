"""Every machine against every table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from condbench.panels.notation import tick
from condbench.panels.terminal import BAD, BOLD, DIM, GOOD
from condbench.panels.text import Line, fit, line, plain, width_of
from condbench.results.score import Score, mean_r

Section = Mapping[str, Mapping[str, Sequence[Score]]]  # by theme, then by table; totalled together

_HIGH_R = 0.8


def mark(score: Score) -> tuple[str, str]:
    if score.r is not None and not score.claims:
        return _r(score.r), GOOD if score.r >= _HIGH_R else DIM if score.r <= 0 else ""
    if score.holds is None:
        return ("!", BAD) if score.diverged else ("·", DIM)
    if score.tried == 1:
        met = score.claims - len(score.failed)
        return (f"{met}/{score.claims}", "") if met and score.failed else tick(score.holds)
    percent = round(100 * score.held / score.tried)
    if 0 < score.held < score.tried:
        percent = min(max(percent, 1), 99)
    return f"{percent}!" if score.diverged else str(percent), GOOD if score.held else DIM


def total(scores: Iterable[Score]) -> tuple[str, str]:
    """How many tables a machine holds or, where they have only observed figures, its mean r."""
    scores = list(scores)
    r = mean_r(scores) if _is_observed(scores) else None
    return str(sum(score.held > 0 for score in scores)) if r is None else _r(r), BOLD


def total_label(count: int, scores: Iterable[Score]) -> str:
    return f"{'mean r' if _is_observed(list(scores)) else 'held'}, of {count:,}"


def _is_observed(scores: Sequence[Score]) -> bool:
    return any(s.r is not None for s in scores) and not any(s.claims for s in scores)


def _r(r: float) -> str:
    """A correlation in three cells, as in .93, −.4 and 1.0."""
    text = f"{r:z.2f}" if -0.005 < r < 0.995 else f"{r:z.1f}"
    return text.replace("0.", ".").replace("-1.0", "-1").replace("-", "−")


def _shortened(mark: str) -> str:
    """A mark in two cells: ~ for some claims, and r in hundredths."""
    if "/" in mark:
        return "~"
    return "<0" if mark.startswith("−") else "99" if mark == "1.0" else mark.removeprefix(".")


def scoreboard(sections: Sequence[Section], machines: Sequence[str], width: int) -> Iterator[Line]:
    """The lines of the board. Machines' names that do not fit stand in a staircase."""
    tables = [name for section in sections for theme in section.values() for name in theme]
    names = max(width_of(line(name)) + 1 for name in (*tables, f"mean r, of {len(tables):,}"))
    is_flat = names + sum(len(machine) + 2 for machine in machines) <= width
    narrow = 4 if names // 2 + 4 * len(machines) <= width else 3
    cells = [max(len(machine) + 2, 5) if is_flat else narrow for machine in machines]
    names = max(min(names, width - sum(cells)), 8)

    def row(name: tuple[str, str], marks: Sequence[tuple[str, str]]) -> Line:
        centred = (
            ((_shortened(text) if cell < 4 else text).center(cell - 1).rjust(cell), style)
            for (text, style), cell in zip(marks, cells, strict=False)
        )
        return line(fit(name, names), *centred)

    if is_flat:
        yield row(("", ""), [(machine, BOLD) for machine in machines])
    for at in () if is_flat else reversed(range(len(machines))):
        stairs = row(("", ""), [("", "")] * at + [("┐", DIM)] + [("│", DIM)] * len(machines))
        text = plain(stairs)
        left = len(text) - len(text.lstrip())
        yield line(fit((machines[at], BOLD), left - 1, right=True), " ", (text.lstrip(), DIM))
    for section in sections:
        rows = [scores for theme in section.values() for scores in theme.values()]
        for theme, own in section.items():
            yield from [line((theme, DIM))] if theme else []
            yield from (row((f" {name}", ""), [*map(mark, scores)]) for name, scores in own.items())
        yield row(
            (total_label(len(rows), chain(*rows)), BOLD), [*map(total, zip(*rows, strict=True))]
        )
        if min(cells, default=4) < 4 and _is_observed([*chain(*rows)]):
            yield line(("r is in hundredths here.", DIM))
