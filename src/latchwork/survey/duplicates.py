"""Counting duplicate levels in bounded memory."""

import numpy as np
from numpy.typing import NDArray

from latchwork.survey.figures import Duplicates

MAX_EXACT = 1 << 20
"""Distinct levels. Past this limit, duplicates are estimated from a sample."""
_PAIRS = 5


class DuplicateCounter:
    """Each distinct digest, with its first seed.

    When there are too many, only those below a bound are kept. All the copies of a level share a
    digest, so all or none are kept. If a quarter are kept, each repeat counts as four.
    """

    def __init__(self, most: int = MAX_EXACT) -> None:
        self._most, self._halvings, self._levels = most, 0, 0
        self._digests, self._seeds = np.zeros(0, np.uint64), np.zeros(0, np.int64)
        self._waiting: list[tuple[NDArray[np.uint64], NDArray[np.int64]]] = []
        self._merged_at = 0
        self._pairs: list[tuple[int, int]] = []
        self._repeats = 0

    def add(self, digests: NDArray[np.uint64], seeds: NDArray[np.int64]) -> None:
        self._levels += len(digests)
        self._waiting.append((digests, seeds))
        if self._levels - self._merged_at > self._most // 16:
            self._merge()

    def duplicates(self) -> Duplicates:
        self._merge()
        return Duplicates(min(self._repeats, self._levels), not self._halvings, self._pairs)

    def _merge(self) -> None:
        if not self._waiting:
            return
        digests, seeds = map(np.concatenate, zip(*self._waiting, strict=True))
        self._waiting, self._merged_at = [], self._levels
        digests, seeds = self._sampled(digests, seeds)
        distinct, firsts = np.unique(digests, return_index=True)
        places = self._digests.searchsorted(distinct)
        is_new = places == self._digests.searchsorted(distinct, "right")
        self._digests = np.insert(self._digests, places[is_new], distinct[is_new])
        self._seeds = np.insert(self._seeds, places[is_new], seeds[firsts[is_new]])
        repeats = len(digests) - int(is_new.sum())
        self._repeats += repeats * 2**self._halvings
        originals = self._seeds[self._digests.searchsorted(digests)]
        for row in np.flatnonzero(originals != seeds)[: _PAIRS - len(self._pairs)]:
            self._pairs.append((int(originals[row]), int(seeds[row])))
        while len(self._digests) > self._most:
            self._halvings += 1
            self._digests, self._seeds = self._sampled(self._digests, self._seeds)

    def _sampled(
        self, digests: NDArray[np.uint64], seeds: NDArray[np.int64]
    ) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
        kept = digests <= np.uint64(2 ** (64 - self._halvings) - 1)
        return digests[kept], seeds[kept]
