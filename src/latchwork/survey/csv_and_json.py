"""A survey as CSV and as JSON. Both come a piece at a time, since either may be long."""

import csv
from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import pairwise

import msgspec
import numpy as np

from latchwork.survey.batch import Batch
from latchwork.survey.placements import room_numbers
from latchwork.survey.result import Survey


def render_csv(survey: Survey) -> Iterator[bytes]:
    yield ",".join(["seed", "stage", *survey.columns, "cause", "templates\r\n"]).encode()
    for batch, rows in survey.listed():
        names = [template.name for template in survey.recipe.stage(batch.stage).kit.templates]
        causes, templates = _causes(batch), _templates(batch, names, rows)
        csv.writer(text := StringIO()).writerows(
            (batch.first + row, batch.stage, *values, causes.get(row), used)
            for row, values, used in zip(rows, batch.records(rows), templates, strict=True)
        )
        yield text.getvalue().encode()


def render_json(survey: Survey) -> Iterator[bytes]:
    """The figures; and the seeds that were `found`, if any were sought."""
    figures = msgspec.json.encode(survey.figures)
    if not survey.figures.found:
        yield msgspec.json.format(figures) + b"\n"
        return
    yield msgspec.json.format(figures).removesuffix(b"\n}") + b',\n  "found_seeds": ['
    for number, seed in enumerate(survey.seeds()):
        yield b"%s%d" % (b", " if number else b"", seed)
    yield b"]\n}\n"


def _as_text(name: str) -> str:
    """A spreadsheet would take `=1+1` for a formula, and `1-2` for a date."""
    return name if name[:1].isalpha() else f"'{name}"


def _causes(batch: Batch) -> dict[int, str]:
    """Each row's first note: why it failed, else its warning, else its first setback."""
    return {note.row: _as_text(note.cause) for note in reversed(batch.notes)}


def _templates(batch: Batch, names: Sequence[str], rows: Sequence[int]) -> list[str]:
    """The rooms of each row's level, each once, in the order in which they were placed."""
    used = np.array([*map(_as_text, names)], object)[room_numbers(batch.rooms.codes)].tolist()
    spans = list(pairwise(batch.rooms.rows.searchsorted(np.arange(batch.count + 1)).tolist()))
    return [" ".join(dict.fromkeys(used[slice(*spans[row])])) for row in rows]
