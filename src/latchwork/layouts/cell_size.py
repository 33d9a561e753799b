"""The size of a cell, for the layouts whose rooms are all of one size."""

from collections import Counter
from collections.abc import Sequence

from latchwork.errors import BadInput
from latchwork.kit import Template


def common_size(templates: Sequence[Template], what: str) -> tuple[int, int]:
    """The size that all these rooms have, turned if they may be. Raises `BadInput` if none."""
    sizes = [dict.fromkeys((v.width, v.height) for v in t.variants) for t in templates]
    size = Counter(size for own in sizes for size in own).most_common(1)[0][0]
    odd = [t.drawing for t, own in zip(templates, sizes, strict=True) if size not in own]
    if odd:
        usual = next(t.name for t, own in zip(templates, sizes, strict=True) if size in own)
        rule = f"{what} must be of one size, and {usual} is {size[0]}×{size[1]}"
        raise BadInput(*(d.fault(f"it is {d.width}×{d.height}, but {rule}") for d in odd))
    return size
