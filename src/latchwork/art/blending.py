"""Blend modes, as the W3C's "Compositing and Blending" defines them. Channels run from 0 to 1."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Channels = NDArray[np.floating]
Blend = Callable[[Channels, Channels], Channels]
_TINY = 1e-6


def blended(below: Channels, above: Channels, blend: Blend) -> Channels:
    """RGBA pixels `above`, laid over those `below`."""
    back, back_alpha, front, alpha = below[..., :3], below[..., 3:], above[..., :3], above[..., 3:]
    front = front + (blend(back, front).clip(0, 1) - front) * back_alpha
    total = alpha + back_alpha * (1 - alpha)
    return np.dstack([back + (front - back) * (alpha / np.maximum(total, _TINY)), total])


def _hard_light(back: Channels, front: Channels) -> Channels:
    return np.where(front <= 0.5, 2 * back * front, 1 - 2 * (1 - back) * (1 - front))


def _soft_light(back: Channels, front: Channels) -> Channels:
    lifted = np.where(back <= 0.25, ((16 * back - 12) * back + 4) * back, np.sqrt(back))
    return back + (2 * front - 1) * np.where(front <= 0.5, back * (1 - back), lifted - back)


def _ratio(top: Channels, bottom: Channels) -> Channels:
    return top / np.maximum(bottom, _TINY)


def _luminosity(colour: Channels) -> Channels:
    return (colour @ np.array([0.3, 0.59, 0.11], np.float32))[..., None]


def _with_luminosity(colour: Channels, like: Channels) -> Channels:
    grey = _luminosity(like)
    tint = colour - _luminosity(colour)
    lowest, highest = tint.min(axis=2, keepdims=True), tint.max(axis=2, keepdims=True)
    fitting: Channels = np.minimum(_ratio(grey, -lowest), _ratio(1 - grey, highest)).clip(0, 1)
    return grey + tint * fitting


def _with_saturation(colour: Channels, like: Channels) -> Channels:
    own, wanted = (np.ptp(each, axis=2)[..., None] for each in (colour, like))
    return _ratio((colour - colour.min(axis=2, keepdims=True)) * wanted, own)


BLENDS: dict[str, Blend] = {
    "normal": lambda back, front: front,
    "multiply": lambda back, front: back * front,
    "screen": lambda back, front: back + front - back * front,
    "overlay": lambda back, front: _hard_light(front, back),
    "darken": np.minimum,
    "lighten": np.maximum,
    "colour dodge": lambda back, front: _ratio(back, 1 - front),
    "colour burn": lambda back, front: 1 - _ratio(1 - back, front),
    "hard light": _hard_light,
    "soft light": _soft_light,
    "difference": lambda back, front: abs(back - front),
    "exclusion": lambda back, front: back + front - 2 * back * front,
    "hue": lambda back, front: _with_luminosity(_with_saturation(front, back), back),
    "saturation": lambda back, front: _with_luminosity(_with_saturation(back, front), back),
    "colour": lambda back, front: _with_luminosity(front, back),
    "luminosity": _with_luminosity,
    "addition": np.add,
    "subtract": np.subtract,
    "divide": _ratio,
}
"""In the order in which Aseprite numbers them. The last three are its own."""
