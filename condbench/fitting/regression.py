"""How well responses follow intercept + Σ slope · predictor, for many candidates at once.

A predictor is participants × trials × candidates. The responses `y` are participants × trials,
and so is `scored`, which is 1 at a trial with a response and 0 elsewhere.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from condbench.design.settings import Array
from condbench.engine.scan import quietly

_FLAT = 1e-10  # the share of Σx² below which a predictor's variance is only rounding
_RIDGE = 1e-10  # lets a predictor be flat, be the same as another, or separate two choices
_NEWTON_STEPS, _ROUGH_STEPS = 100, 4  # at most; and of those, in single precision
_SETTLED, _SETTLED_IN_A_SEARCH = 1e-8, 1e-3  # the gain in log-likelihood that is not worth a step
_SMALL_GAIN, _SHORT_STEP = 2e-2, 0.2  # a last step within both can be estimated, and not taken
_IN_CACHE = 2**18  # participants × trials × candidates that Newton's method takes at once


class Line(NamedTuple):
    """Each is participants × candidates. The slopes have a last axis of predictors."""

    log_likelihood: Array
    intercept: Array
    slopes: Array


class _Standardised(NamedTuple):
    """A least-squares fit in which each predictor has a mean of 0 and a variance of 1."""

    means: Array
    scales: Array  # that make the variances 1
    slopes: Array
    mean_y: Array
    variance_y: Array
    unexplained: Array  # of that variance

    def line(self, log_likelihood: Array, intercept: Array, slopes: Array) -> Line:
        """A line in these units, in those of the predictors."""
        slopes = slopes * self.scales
        return Line(log_likelihood, intercept - (slopes * self.means).sum(axis=-1), slopes)


@quietly
def least_squares(predictors: Sequence[Array], y: Array, scored: Array) -> Line:
    """The likelihood is Gaussian, at the best variance."""
    fit, n = _standardised(predictors, y, scored), scored.sum(axis=1, keepdims=True)
    log_likelihood = -n / 2 * (np.log(2 * np.pi * fit.unexplained) + 1)
    return fit.line(log_likelihood, fit.mean_y, fit.slopes)


def _standardised(predictors: Sequence[Array], y: Array, scored: Array) -> _Standardised:
    weights = scored / scored.sum(axis=1, keepdims=True)
    mean_y = (y * weights).sum(axis=1, keepdims=True)
    variance_y = ((y - mean_y) ** 2 * weights).sum(axis=1, keepdims=True)

    def mean(weights: Array, values: Array) -> Array:
        return (weights[:, np.newaxis] @ values)[:, 0]

    means = np.stack([mean(weights, x) for x in predictors], axis=-1)
    with_y = np.stack([mean(weights * (y - mean_y), x) for x in predictors], axis=-1)
    products = np.stack([[mean(weights, a * b) for a in predictors] for b in predictors])
    products = np.moveaxis(products, (0, 1), (-2, -1))
    covariances = products - means[..., np.newaxis] * means[..., np.newaxis, :]
    variances = covariances.diagonal(axis1=-2, axis2=-1)
    scales = np.where(variances > _FLAT * (variances + means**2), variances**-0.5, 0)
    correlations = covariances * scales[..., np.newaxis] * scales[..., np.newaxis, :]
    slopes = _solved(correlations, with_y * scales)
    explained = (slopes * with_y * scales).sum(axis=-1)
    unexplained = np.maximum(variance_y - explained, _RIDGE * variance_y)
    return _Standardised(means, scales, slopes, mean_y, variance_y, unexplained)


def _solved(matrices: Array, vectors: Array) -> Array:
    """With a ridge, both absolute and relative, so that no matrix is singular."""
    ridges = _RIDGE * np.eye(vectors.shape[-1]) * (1 + matrices / 1_000)
    return np.linalg.solve(matrices + ridges, vectors[..., np.newaxis])[..., 0]


def logistic(predictors: Sequence[Array], y: Array, scored: Array, is_rough: bool = False) -> Line:
    """The line gives the log odds that y is 1. A rough one is quicker, and will do for a search."""
    count = _IN_CACHE // predictors[0][0].size + 1
    parts = (slice(at, at + count) for at in range(0, len(y), count))
    lines = [
        _logistic([x[part] for x in predictors], y[part], scored[part], is_rough) for part in parts
    ]
    return Line._make(map(np.concatenate, zip(*lines, strict=True)))


@quietly
def _logistic(predictors: Sequence[Array], y: Array, scored: Array, is_rough: bool) -> Line:
    fit = _standardised(predictors, y, scored)
    shape = *fit.unexplained.shape, 1 + len(predictors), y.shape[1]
    design = np.ones(shape, np.float32 if is_rough else float)
    for at, x in enumerate(predictors):
        z = design[:, :, 1 + at]
        np.subtract(x.swapaxes(1, 2), fit.means[..., at, np.newaxis], out=z)
        z *= fit.scales[..., at, np.newaxis].astype(z.dtype)
    design *= ((2 * y - 1) * scored).astype(design.dtype)[:, np.newaxis, np.newaxis]

    guesses = _discriminants(fit)
    if is_rough:  # a participant's guesses are all off in much the same way as their best one
        explained = np.nan_to_num(fit.variance_y - fit.unexplained)
        best = np.arange(len(y)), explained.argmax(axis=1)
        correction = _newton(design[best], guesses[best], _ROUGH_STEPS)[0] - guesses[best]
        shares = np.nan_to_num(explained / explained[best][:, np.newaxis]) ** 2
        guesses += shares[..., np.newaxis] * correction[:, np.newaxis]
    runs = design.reshape(-1, *design.shape[2:]), guesses.reshape(-1, guesses.shape[2])
    lines, worth = _newton(*runs, _NEWTON_STEPS)
    even_odds = np.log(0.5) * (1 - scored).sum(axis=1, keepdims=True)  # of trials with no response
    lines, worth = lines.reshape(guesses.shape), worth.reshape(guesses.shape[:2])
    return fit.line(worth - even_odds, lines[..., 0], lines[..., 1:])


def _discriminants(fit: _Standardised) -> Array:
    """A first guess at each logistic line, which least squares gives at no further cost."""
    noise = np.maximum(fit.unexplained, fit.variance_y / 10)
    shift = (fit.mean_y - 0.5) * (fit.variance_y - fit.unexplained) / (noise * fit.variance_y)
    intercepts = np.log(fit.mean_y / (1 - fit.mean_y)) + shift
    return np.concatenate([intercepts[..., np.newaxis], fit.slopes / noise[..., np.newaxis]], -1)


def _newton(design: Array, guesses: Array, most_steps: int) -> tuple[Array, Array]:
    """The best lines and their log-likelihoods.

    `design` is runs × coefficients × trials, with its sign reversed where the response is 0. A run
    leaves the batch once its next step would gain next to nothing. In single precision the last
    step's gain is only estimated, and runs that are slow to settle go on in double precision.
    """
    lines, steps, active = np.zeros(guesses.shape), guesses, np.arange(len(guesses))
    worth = np.full(len(lines), -np.log(2) * design.shape[-1])
    settled = _SETTLED_IN_A_SEARCH if design.dtype == np.float32 else _SETTLED
    for count in range(most_steps):
        design = design.astype(float) if count == _ROUGH_STEPS else design
        tried = lines[active] + steps
        reached, gradient, curvature = _derivatives(design, tried)
        newton = _solved(curvature, gradient)
        gain = (newton * gradient).sum(axis=-1) / 2

        is_better = (reached >= worth[active] - settled) & (gain > -settled)
        if design.dtype == np.float32:
            is_done = (abs(gain) < _SMALL_GAIN) & (abs(newton).max(axis=-1) < _SHORT_STEP)
        else:
            is_done = gain < settled
        is_done &= is_better
        lines[active[is_better]] = (tried + is_done[:, np.newaxis] * newton)[is_better]
        worth[active[is_better]] = (reached + is_done * gain)[is_better]
        steps = np.where(is_better[:, np.newaxis], newton, steps / 2)
        if not (is_open := ~is_done & ~np.isnan(reached)).all():
            active, steps, design = active[is_open], steps[is_open], design[is_open]
        if not len(active):
            break
    return lines, worth


def _derivatives(design: Array, lines: Array) -> tuple[Array, Array, Array]:
    """The log-likelihood at each line, its gradient and its curvature."""
    p = (-lines[:, np.newaxis].astype(design.dtype) @ design)[:, 0]
    p = np.reciprocal(np.exp(p, out=p) + 1, out=p)  # of the response that was given
    q = 1 - p
    weighted = design * (p * q)[:, np.newaxis]
    return (
        np.log(p).sum(axis=-1) - _RIDGE / 2 * (lines**2).sum(axis=-1),
        np.vecdot(design, q[:, np.newaxis]) - _RIDGE * lines,
        np.vecdot(weighted[:, :, np.newaxis], design[:, np.newaxis]).astype(float),
    )
