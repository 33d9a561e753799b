"""Keys of the mapping that name several tiles or values at once, such as "castle:0-58,70"."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from latchwork.art.names import normalised
from latchwork.errors import BadInput, Fault

_SPAN = re.compile(r"\s*(\d{1,10})\s*(?:(?:-|\u2013|\.\.)\s*(\d{1,10})\s*)?")


class IdRange(NamedTuple):
    """The `ids` of one tileset or IntGrid, or of every IntGrid, that a `key` names."""

    owner: str
    ids: range
    key: str

    def holds(self, label: str) -> bool:
        """Whether a label such as "castle:17" is in the range."""
        owner, _, id = label.rpartition(":")
        is_number = id.isdecimal() and len(id) <= 10
        return is_number and int(id) in self.ids and normalised(owner) == self.owner


def id_ranges(table: str, key: str) -> Iterator[IdRange]:
    """The ranges in a key of a table. A name, or a single id, has none."""
    owner, _, ids = key.rpartition(":")
    spans = list(filter(None, map(_SPAN.fullmatch, ids.split(","))))
    may_have_ids = table == "values" or (table != "layers" and ":" in key)
    if may_have_ids and len(spans) == ids.count(",") + 1 and not ids.strip().isdecimal():
        for span in spans:
            first, last = int(span[1]), int(span[2] or span[1])
            if last < first:
                message = f"a range goes upward, as in {last}-{first}"
                raise BadInput(Fault(message, key=f"mapping.{table}.{key}"))
            yield IdRange(normalised(owner), range(first, last + 1), key)


def as_ranges(ids: Iterable[int]) -> str:
    """Ids as a key has them: "0-2,7"."""
    numbered = groupby(enumerate(sorted(ids)), lambda pair: pair[1] - pair[0])
    runs = ([id for _, id in run] for _, run in numbered)
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
