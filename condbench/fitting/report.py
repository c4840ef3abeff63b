"""Fits as `condbench fit` prints them, and one fit in a line."""

from collections.abc import Iterator

from condbench.design.text import counted
from condbench.fitting.fit import BASELINE, Fit, Fitted, Rank
from condbench.panels.summary import aligned
from condbench.panels.text import BOLD, DIM, Line, line, wrap

_KEY = (
    "A lower BIC is better. The baseline learns nothing. The last three counts are of participants "
    "with a setting at its bound, with a negative slope, and with a BIC no better than the "
    "baseline's. Name one --machine to see each participant, or use --format csv."
)


def fit_report(fitted: Fitted, width: int) -> Iterator[Line]:
    fits, *others = fitted.by_machine.values()
    link = "logistic" if fitted.is_choice else "least squares"
    trials = counted(sum(fit.n for fit in fits), "response")
    yield []
    yield from wrap(f"Fitted to {trials} of {counted(len(fits), 'participant')}: {link}.", width)
    if len(others) == 1:
        yield from ([], *_participants(fits))

    def count(rank: Rank, participants: int) -> str:
        return "" if rank.machine == BASELINE else str(participants)

    ranks = fitted.ranking()
    head, *rows = aligned(
        ["machine", *(rank.machine for rank in ranks)],
        [
            ["BIC", *(f"{rank.bic:z,.1f}" for rank in ranks)],
            ["ΔBIC", *(f"{rank.bic - ranks[0].bic:z,.1f}" for rank in ranks)],
            ["wins", *(str(rank.wins) for rank in ranks)],
            ["at bound", *(count(rank, rank.at_bound) for rank in ranks)],
            ["slope < 0", *(count(rank, rank.negative_slope) for rank in ranks)],
            ["no better", *(count(rank, rank.no_better) for rank in ranks)],
        ],
    )
    yield from ([], line((head, DIM)), *map(line, rows), [])
    for rank in filter(lambda each: each.medians, ranks):
        medians = ", ".join(f"{setting} {value:.3g}" for setting, value in rank.medians.items())
        yield from wrap(f"median {medians}", width, (f"{rank.machine}: ", BOLD))
    yield from wrap((_KEY, DIM), width)


def in_a_line(fit: Fit) -> str:
    values = [f"{head} {value:.3g}" for head, value in fit.values.items()]
    figures = [f"slope {fit.slope:.3g}", f"r² {fit.r2:z.2f}", f"BIC {fit.bic:,.1f}"]
    return f"{fit.machine} fits at {', '.join(values + figures)}. {_marks(fit)}"


def _participants(fits: list[Fit]) -> Iterator[Line]:
    columns = [[str(head), *(f"{fit.values[head]:.3g}" for fit in fits)] for head in fits[0].values]
    columns.append(["slope", *(f"{fit.slope:.3g}" for fit in fits)])
    columns.append(["r²", *(f"{fit.r2:z.2f}" for fit in fits)])
    columns.append(["BIC", *(f"{fit.bic:,.1f}" for fit in fits)])
    head, *rows = aligned(["participant", *(fit.participant for fit in fits)], columns)
    yield line((head, DIM))
    yield from (line(row, "  ", _marks(fit)) for row, fit in zip(rows, fits, strict=True))


def _marks(fit: Fit) -> str:
    marks = {
        f"{fit.at_bound.replace('; ', ' and ')} at bound": fit.at_bound,
        "negative slope": fit.slope < 0,
        "no better than the baseline": not fit.beats_baseline,
    }
    return "; ".join(mark for mark, applies in marks.items() if applies)
