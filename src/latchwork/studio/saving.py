"""A recipe's file with the page's changes in it, and writing that."""

import os
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path

from latchwork.errors import BadInput
from latchwork.formats import EXAMPLES
from latchwork.formats.files import parse_toml, read_bytes, refusal, write_whole
from latchwork.studio import workspace
from latchwork.studio.changes import WrittenRecipe
from latchwork.studio.workspace import LevelSpec, version_of


def edited(spec: LevelSpec, version: str) -> bytes:
    """The whole file, with the spec's settings. `version` is the one that the page has shown."""
    from tomlkit.exceptions import TOMLKitError

    from latchwork.studio.toml_editing import with_edits

    file = workspace.recipe_file(spec.source)
    _refuse_if_changed(file.path, file.content, version)
    with workspace.blaming_settings(spec):
        workspace.stage(spec).check_possible()
    overrides = workspace.overrides(spec.settings)
    wanted = WrittenRecipe(file.written.edited(spec.stage, overrides))
    with suppress(TOMLKitError, BadInput):
        text = with_edits(file.text, file.written.edits(spec.stage, overrides))
        if WrittenRecipe(parse_toml(text, file.path)).table == wanted.table:
            return _encoded_like(file.content, text)
    raise refusal(file.path, "the studio cannot put these changes into this file; edit it by hand")


def save(path: Path, content: bytes, version: str) -> None:
    if problem := hindrance(path):
        raise BadInput(problem)
    _refuse_if_changed(path, read_bytes(path) or b"", version)
    write_whole({path: content}, durable=True)


def hindrance(path: Path) -> str | None:
    """Why a recipe may not be written, and what to do."""
    if path.resolve().is_relative_to(EXAMPLES.resolve()):
        command = f"latchwork new game --example {path.stem}"
        return f"A bundled example is not changed. Make your own copy: `{command}`"
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        return f"{path.name} is read-only. Make it writable, or copy the recipe into another file."
    return None


def _refuse_if_changed(path: Path, content: bytes, version: str) -> None:
    if version_of(content) != version:
        raise refusal(path, "the file has changed meanwhile; look at the level, and try again")


def _encoded_like(old: bytes, text: str) -> bytes:
    """With the old file's BOM and line ends. A new line gets the commonest end."""
    bom = BOM_UTF8 if old.startswith(BOM_UTF8) else b""
    return bom + b"".join(_with_line_ends(old.removeprefix(bom), text.encode()))


def _with_line_ends(old: bytes, new: bytes) -> Iterator[bytes]:
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    ends = [line[len(line.rstrip(b"\r\n")) :] for line in old_lines]
    [(usual, _)] = Counter(filter(None, ends)).most_common(1) or [(b"\n", 0)]
    plain = [
        line.removesuffix(end) + b"\n" * bool(end)
        for line, end in zip(old_lines, ends, strict=True)
    ]
    for tag, start, end, new_start, new_end in SequenceMatcher(
        None, plain, new_lines
    ).get_opcodes():
        if tag == "equal":
            yield from old_lines[start:end]
        else:
            yield from (line.replace(b"\n", usual) for line in new_lines[new_start:new_end])
