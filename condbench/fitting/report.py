"""Fits and recoveries as the commands print them, and one fit in a line."""

import math
from collections.abc import Iterator, Sequence

from condbench.design.table import SettingKey
from condbench.design.text import listed
from condbench.fitting.fit import Fit, Fitted, Rank
from condbench.fitting.recovery import Recovery
from condbench.panels.summary import aligned
from condbench.panels.terminal import BOLD, DIM
from condbench.panels.text import Line, line, wrap

_RIVALS = {
    "baseline": "baseline is one mean",
    "habituation": "habituation fades with the trials",
    "cue-means": "cue-means has a mean for each set of cues",
}
_COUNTS = (
    "Those that tie share a win. The last three counts are of participants with a setting at its "
    "bound, with a negative slope, and with a BIC no better than some rival's."
)
_EACH = "Name one --machine to see each participant, or use --format csv."


def fit_report(fitted: Fitted, width: int) -> Iterator[Line]:
    responses, ranks = fitted.responses, fitted.ranking()
    link = "logistic regression" if responses.is_choice else "least squares"
    yield from ([], *wrap(f"Fitted to {responses.about}, by {link}.", width))
    rivals = [_RIVALS[each.model.name] for each in fitted.rivals]
    key = f"A lower BIC is better. Rivals learn nothing: {'; '.join(rivals)}."
    if len(responses) == 1:
        yield from ([], *_of_one(fitted, ranks, width))
    else:
        has_intervals = fitted.machines[0].edges is not None
        for solution in fitted.machines if len(fitted.machines) == 1 or has_intervals else ():
            yield from ([], *_participants(fitted, solution.fits))
        yield from ([], *_of_many(ranks, width))
        key += f" {_COUNTS}" if len(fitted.machines) == 1 else f" {_COUNTS} {_EACH}"
    if ranks[0].machine in _RIVALS:
        yield from wrap((f"No machine does better than {_called(ranks[0].machine)}.", BOLD), width)
    yield from wrap((key, DIM), width)


def _of_one(fitted: Fitted, ranks: Sequence[Rank], width: int) -> Iterator[Line]:
    """The ranking for one participant or one table, and then each fit."""
    by_name = {each.model.name: each.fits[0] for each in fitted.solutions}
    fits = [by_name[rank.machine] for rank in ranks]
    yield from _table(*_bics(ranks), ["r²", *(f"{fit.r2:z.2f}" for fit in fits)])
    yield []
    for fit in (fit for fit in fits if fit.values or fit.machine not in _RIVALS):
        marks = "" if fit.machine in _RIVALS else _marks(fitted, fit, 0)
        said = "; ".join(filter(None, [_values_and_slopes(fit), marks]))
        yield from wrap(said, width, (f"{fit.machine}: ", BOLD))


def _of_many(ranks: Sequence[Rank], width: int) -> Iterator[Line]:
    """The ranking over all the participants, and then each setting's median."""

    def count(rank: Rank, participants: int) -> str:
        return "" if rank.machine in _RIVALS else str(participants)

    yield from _table(
        *_bics(ranks),
        ["wins", *(f"{rank.wins:,.1f}".removesuffix(".0") for rank in ranks)],
        ["at bound", *(count(rank, rank.at_bound) for rank in ranks)],
        ["slope < 0", *(count(rank, rank.negative_slope) for rank in ranks)],
        ["no better", *(count(rank, rank.no_better) for rank in ranks)],
    )
    yield []
    for rank in filter(lambda each: each.medians, ranks):
        medians = ", ".join(f"{setting} {value:.3g}" for setting, value in rank.medians.items())
        yield from wrap(f"median {medians}", width, (f"{rank.machine}: ", BOLD))


def _bics(ranks: Sequence[Rank]) -> tuple[list[str], list[str], list[str]]:
    return (
        ["machine", *(rank.machine for rank in ranks)],
        ["BIC", *(f"{rank.bic:z,.1f}" for rank in ranks)],
        ["ΔBIC", *(f"{rank.bic - ranks[0].bic:z,.1f}" for rank in ranks)],
    )


def _participants(fitted: Fitted, fits: Sequence[Fit]) -> Iterator[Line]:
    head, *rows = _table(
        [fits[0].machine, *(fit.participant for fit in fits)],
        *([str(key), *(_value(fit, key) for fit in fits)] for key in fits[0].values),
        *([name, *(f"{fit.slopes[name]:.3g}" for fit in fits)] for name in fits[0].slopes),
        ["r²", *(f"{fit.r2:z.2f}" for fit in fits)],
        ["BIC", *(f"{fit.bic:,.1f}" for fit in fits)],
    )
    yield head
    yield from (line(row, "  ", _marks(fitted, fits[at], at)) for at, row in enumerate(rows))


def in_a_line(fitted: Fitted) -> str:
    """One machine's fit to one participant, or to one table."""
    (fit,) = fitted.machines[0].fits
    figures = f"{_values_and_slopes(fit)}, r² {fit.r2:z.2f}, BIC {fit.bic:,.1f}"
    return f"{fit.machine} fits at {figures}. {_marks(fitted, fit, 0)}"


def _values_and_slopes(fit: Fit) -> str:
    values = [f"{key} {_value(fit, key)}" for key in fit.values]
    return ", ".join(values + [f"{name} {slope:.3g}" for name, slope in fit.slopes.items()])


def _value(fit: Fit, key: SettingKey) -> str:
    if math.isnan(fit.values[key]):
        return "–"
    low, high = fit.intervals.get(key, (math.nan, math.nan))
    return f"{fit.values[key]:.3g}" + ("" if math.isnan(low) else f" ({low:.3g} to {high:.3g})")


def _marks(fitted: Fitted, fit: Fit, row: int) -> str:
    """The reasons to distrust a fit."""
    marks = [f"{listed([*map(str, fit.at_bound)])} at bound"] if fit.at_bound else []
    if fitted.slopes_wrongly(fit):
        marks.append("negative slope" if fitted.responses.direction > 0 else "positive slope")
    if rival := fitted.rival_as_good(fit, row):
        marks.append(f"no better than {_called(rival)}")
    return "; ".join(marks)


def _called(rival: str) -> str:
    return "the baseline" if rival == "baseline" else rival


def recovery_report(recovery: Recovery, width: int) -> Iterator[Line]:
    machines, counts = list(recovery.taken_for), sorted(set(recovery.participants.values()))
    models = list(recovery.taken_for[machines[0]])
    count = listed([f"{each:,}" for each in counts], word="or")
    about = (
        f"{count} participants were simulated from each machine's fit, on the log's own trials, "
        "and were fitted again."
    )
    yield from ([], *wrap(about, width), [])
    yield from wrap(("How often each was taken for each, in per cent", BOLD), width)
    yield from _table(
        ["taken for", *models],
        *(
            [f"({at})", *(f"{100 * recovery.taken_for[machine][model]:.0f}" for model in models)]
            for at, machine in enumerate(machines, 1)
        ),
    )
    key = ", ".join(f"({at}) {machine}" for at, machine in enumerate(machines, 1))
    yield from (*wrap((f"Simulated from {key}.", DIM), width), [])
    yield from wrap(("Each setting's correlation with its true value", BOLD), width)
    for machine, correlations in recovery.correlations.items():
        said = (
            f"{name} {'does not vary' if math.isnan(r) else f'{r:z.2f}'}"
            for name, r in correlations.items()
        )
        yield from wrap(", ".join(said) or "none is free", width, f"  {machine}: ")
    yield from [[]] if recovery.warnings else []
    for warning in recovery.warnings:
        yield from wrap(f"{warning[0].upper()}{warning[1:]}.", width)


def _table(names: list[str], *columns: list[str]) -> list[Line]:
    head, *rows = aligned(names, list(columns))
    return [line((head, DIM)), *map(line, rows)]
