"""The runs that go together: every order, for each value of a sweep."""

from typing import NamedTuple

import numpy as np

from condbench.design.settings import Array

quietly = np.errstate(all="ignore")  # undefined figures are NaN, and divergence is checked apart


class Batch(NamedTuple):
    """In a raw array the runs are the last axis. A single run has no such axis."""

    values: int  # 0 if there is no sweep
    orders: int

    @property
    def runs(self) -> int:
        return max(self.values, 1) * self.orders

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.runs,) if self.values or self.orders > 1 else ()

    def split(self, raw: Array) -> Array:
        """The last axis as values × orders."""
        return raw.reshape(*raw.shape[: raw.ndim - len(self.shape)], -1, self.orders)

    @quietly
    def mean(self, raw: Array) -> Array:
        """For each value, over the orders in which a figure is defined."""
        split = self.split(raw)
        if self.orders == 1:
            return split[..., 0]
        mean: Array = split.mean(axis=-1)
        if (gaps := np.isnan(mean)).any():
            mean[gaps] = np.nansum(split[gaps], axis=-1) / _defined(split[gaps])
        return mean

    @quietly
    def deviation(self, raw: Array) -> Array:
        """The sample standard deviation to go with the mean; 0 for one order."""
        split, mean = self.split(raw), self.mean(raw)
        if self.orders == 1:
            return np.where(np.isfinite(mean), 0.0, np.nan)
        squares = np.nansum((split - mean[..., None]) ** 2, axis=-1)
        return np.where(np.isfinite(mean), np.sqrt(squares / (_defined(split) - 1)), np.nan)


def _defined(split: Array) -> Array:
    count: Array = (~np.isnan(split)).sum(axis=-1)
    return count
