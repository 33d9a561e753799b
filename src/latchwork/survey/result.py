"""A finished survey, and the files that it can be saved as."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.util import find_spec
from itertools import islice
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple, Self

from latchwork.formats.files import refusal, refuse_to_overwrite, write_whole
from latchwork.level import Level
from latchwork.phrases import listing
from latchwork.survey.batch import Batch
from latchwork.survey.figures import Figures
from latchwork.survey.job import Job
from latchwork.survey.journal import Journal

_RENDERERS = {
    ".csv": "csv_and_json:render_csv",
    ".json": "csv_and_json:render_json",
    ".png": "contact_sheet:render_sheet",
    ".html": "report:render_report",
}
Row = dict[str, float | None]


class Listed(NamedTuple):
    """A batch, and those of its rows that the survey lists."""

    batch: Batch
    rows: Sequence[int]


class Survey:
    """The `figures` of a survey, and its rows, which stay on disk until it is closed.

    `blamed` are the measures for whose worst values rooms were judged.
    """

    def __init__(
        self, job: Job, journal: Journal, figures: Figures, stages: list[int], blamed: list[str]
    ) -> None:
        self._journal, self._stages = journal, stages
        self.recipe, self.columns = job.recipe, job.names
        self.figures, self.findings, self.blamed = figures, figures.findings, blamed

    def rows(self) -> Iterator[Row]:
        """A row for each seed in order, or for each that was found, with `seed` and `stage`."""
        for batch, rows in self.listed():
            for row, values in zip(rows, batch.records(rows), strict=True):
                named = dict(zip(self.columns, values, strict=True))
                yield {"seed": batch.first + row, "stage": batch.stage, **named}

    def seeds(self) -> Iterator[int]:
        """The seed of each row."""
        return (batch.first + row for batch, rows in self.listed() for row in rows)

    def listed(self) -> Iterator[Listed]:
        for stage in self._stages:
            for batch in self._journal.batches(stage):
                yield Listed(batch, batch.matches if self.figures.found else range(batch.count))

    def levels(self, most: int) -> Iterator[tuple[Level, Row]]:
        """The first rows that have levels, each with its level generated again."""
        for row in islice((row for row in self.rows() if not row["failed"]), most):
            yield self.recipe.generate(int(row["seed"] or 0), stage=int(row["stage"] or 1)), row

    def save(self, *paths: str | PathLike[str]) -> None:
        """Write `.csv`, `.json`, `.png` (a contact sheet) or `.html`, whole or not at all."""
        files = {path: renderer(path)(self) for path in map(Path, paths)}
        refuse_to_overwrite(self.recipe.origin.paths, files)
        write_whole(files)

    def close(self, *, keep: bool = False) -> None:
        """Delete the rows. With `keep`, they stay in `resume_in` for the same survey to find."""
        self._journal.close(keep=keep)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        # A reader such as `head` that has had enough is no reason to keep the rows.
        self.close(keep=failure not in (None, BrokenPipeError))

    def __repr__(self) -> str:
        first, last = self.figures.seeds
        return f"<Survey of {self.figures.recipe}, {first}..{last}: {len(self.findings)} findings>"


def renderer(path: Path) -> Callable[[Survey], bytes | Iterable[bytes]]:
    """What a file's ending picks. Ask before a long survey, since it may be refused."""
    ending = path.suffix.lower()
    if ending not in _RENDERERS:
        raise refusal(path, f"the ending picks the format, from {listing(_RENDERERS)}")
    if ending == ".html" and not find_spec("matplotlib"):
        raise refusal(path, "the report needs an extra: pip install 'latchwork[report]'")
    render: Callable[[Survey], bytes] = resolve_name(f"{__package__}.{_RENDERERS[ending]}")
    return render
