"""What a compact pack holds so far. Its file is always replaced whole."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from msgspec import structs

from latchwork.errors import BadInput
from latchwork.formats.compact_pack import (
    CompactPack,
    FailedSeed,
    PackBlock,
    PackHead,
    compressed,
    pack_content,
)
from latchwork.formats.files import refusal, time_and_size, write_whole
from latchwork.formats.room_shapes import PackedShape
from latchwork.survey.pack_progress import cannot_resume, differences

_LEVELS_IN_A_BLOCK, _BYTES_IN_A_BLOCK = 32, 1 << 20
"""A block ends at either. Larger ones compress little better, and a reader unpacks a whole one."""
_SECONDS_BETWEEN_SAVES = 10
_WORK_BETWEEN_SAVES = 20
"""How many times as long as a save takes, so that a large pack spends little time on them."""


class _PackContents(NamedTuple):
    """The `blocks` that the head lists, and by seed the `lines` of a block that is not yet full."""

    head: PackHead
    blocks: list[bytes]
    lines: dict[int, bytes]

    def with_lines(self, lines: Iterable[tuple[int, bytes]]) -> "_PackContents":
        contents = self
        for seed, line in lines:
            contents = contents._replace(lines=contents.lines | {seed: line})
            size = sum(map(len, contents.lines.values()))
            if len(contents.lines) == _LEVELS_IN_A_BLOCK or size >= _BYTES_IN_A_BLOCK:
                contents = contents.with_block_ended()
        return contents

    def with_block_ended(self) -> "_PackContents":
        if not self.lines:
            return self
        block = compressed([*self.lines.values()])
        listed = [*self.head.blocks, PackBlock([*self.lines], len(block))]
        return _PackContents(structs.replace(self.head, blocks=listed), [*self.blocks, block], {})


class CompactProgress:
    """Raises `BadInput`, and changes nothing, if the file is there and was made in another way."""

    def __init__(
        self, path: Path, made_with: dict[str, object], seeds: range, shapes: list[PackedShape]
    ) -> None:
        self._path, self._stamp = path, time_and_size(path)
        fresh = PackHead(made_with, (seeds.start, seeds.start - 1), shapes)
        self._contents = _PackContents(fresh, [], {})
        if self._stamp and (old := CompactPack(path)).seeds:
            self._resume(old, seeds)
        self._saved = self.head.seeds, self.head.complete
        self._next_save = monotonic() + _SECONDS_BETWEEN_SAVES

    @property
    def head(self) -> PackHead:
        return self._contents.head

    @property
    def seeds(self) -> list[int]:
        return [*(seed for each in self.head.blocks for seed in each.seeds), *self._contents.lines]

    def refusal(self, why: str) -> BadInput:
        return cannot_resume(self._path, why)

    def add(
        self, last: int, lines: Iterable[tuple[int, bytes]], failed: Sequence[FailedSeed]
    ) -> None:
        """Take the levels of the seeds up to `last`, in one step that Ctrl-C cannot cut in two."""
        tried, failures = (self.head.seeds[0], last), [*self.head.failed, *failed]
        head = structs.replace(self.head, seeds=tried, failed=failures, complete=False)
        self._contents = self._contents._replace(head=head).with_lines(lines)
        if (now := monotonic()) > self._next_save:
            self.save()
            wait = max(_SECONDS_BETWEEN_SAVES, (monotonic() - now) * _WORK_BETWEEN_SAVES)
            self._next_save = monotonic() + wait

    def finish(self) -> None:
        self.head.complete = True

    def save(self) -> None:
        """The file is written only if it has something new to say."""
        if self._saved == (state := (self.head.seeds, self.head.complete)):
            return
        if time_and_size(self._path) != self._stamp:
            raise refusal(self._path, "it changed during the run, so it is not overwritten")
        head, blocks, _ = self._contents.with_block_ended()
        write_whole({self._path: pack_content(head, blocks)}, durable=True)
        self._stamp, self._saved = time_and_size(self._path), state

    def _resume(self, old: CompactPack, seeds: range) -> None:
        if changes := differences(old.head.made_with, self.head.made_with, old.head.seeds, seeds):
            raise self.refusal(changes)
        if old.head.shapes != self.head.shapes:
            raise self.refusal("its rooms differ from the recipe's")
        *full, last = old.head.blocks
        for number in range(len(full)):
            old.lines(number)  # This refuses a damaged block.
        blocks = [old.block(number) for number in range(len(full))]
        kept = _PackContents(structs.replace(old.head, blocks=full), blocks, {})
        # The last block is filled up, so that a pack is the same however often it was stopped.
        self._contents = kept.with_lines(zip(last.seeds, old.lines(len(full)), strict=True))
