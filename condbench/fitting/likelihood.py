"""How well a response follows intercept + slope · v, for many series of v at once.

v is participants × trials × candidates. `scored` is 1 at a trial with a response, and 0 elsewhere.
"""

from typing import NamedTuple

import numpy as np

from condbench.design.settings import Array

_FLAT = 1e-10  # the share of Σv² below which v's variance is only rounding
_NEWTON_STEPS, _SETTLED = 25, 1e-7
_RIDGE = 1e-9  # keeps the slope finite where v separates the two responses


class Line(NamedTuple):
    """Each is participants × candidates."""

    log_likelihood: Array
    sse: Array
    intercept: Array
    slope: Array


def least_squares(v: Array, y: Array, scored: Array) -> Line:
    """The likelihood is Gaussian, at the best variance."""
    n, mean_y = _count_and_mean(y, scored)
    centred = (y - mean_y) * scored
    mean_v, variance = _moments(v, scored, n)
    covariance = _weighted(centred, v) / n
    slope = np.where(variance > 0, covariance / variance, 0)
    total = (centred**2).sum(axis=1, keepdims=True)
    sse = np.maximum(total - n * slope * covariance, 1e-15 * total)
    return Line(-n / 2 * (np.log(2 * np.pi * sse / n) + 1), sse, mean_y - slope * mean_v, slope)


def logistic(v: Array, y: Array, scored: Array) -> Line:
    """By Newton's method on v in standard units. y is 0 or 1."""
    n, mean_y = _count_and_mean(y, scored)
    mean_v, variance = _moments(v, scored, n)
    scale = np.where(variance > 0, variance**-0.5, 0)
    z = (v - mean_v[:, None]) * scale[:, None]
    a, b = np.log(mean_y / (1 - mean_y)) + 0 * scale, 0 * scale
    ones, ones_z = n * mean_y, _weighted(y * scored, z)
    for _ in range(_NEWTON_STEPS):
        p = 0.5 + 0.5 * np.tanh(0.5 * (a[:, None] + b[:, None] * z))
        ga, gb = ones - _weighted(scored, p), ones_z - _weighted(scored, p * z) - _RIDGE * b
        weight = p * (1 - p)
        haa, hab = _weighted(scored, weight) + _RIDGE, _weighted(scored, weight := weight * z)
        hbb = _weighted(scored, weight * z) + _RIDGE
        da, db = (hbb * ga - hab * gb, haa * gb - hab * ga) / (haa * hbb - hab**2)
        # A long step overshoots.
        damping = 1 / np.maximum(1, np.hypot(da, db) / (2 + np.hypot(a, b)))
        a, b = a + damping * da, b + damping * db
        if not (da * ga + db * gb > _SETTLED).any():
            break
    odds = a[:, None] + b[:, None] * z
    log_likelihood = _weighted(y * scored, odds) - _weighted(scored, np.logaddexp(0, odds))
    sse = _weighted(scored, (y[..., None] - 0.5 - 0.5 * np.tanh(0.5 * odds)) ** 2)
    return Line(log_likelihood, sse, a - b * scale * mean_v, b * scale)


def _count_and_mean(y: Array, scored: Array) -> tuple[Array, Array]:
    n = scored.sum(axis=1, keepdims=True)
    return n, (y * scored).sum(axis=1, keepdims=True) / n


def _moments(v: Array, scored: Array, n: Array) -> tuple[Array, Array]:
    mean, square = _weighted(scored, v) / n, _weighted(scored, v * v) / n
    return mean, np.where(square - mean**2 > _FLAT * square, square - mean**2, 0)


def _weighted(weights: Array, values: Array) -> Array:
    """Summed over the trials."""
    return (weights[:, None] @ values)[:, 0]
