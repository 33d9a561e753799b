"""Reading files within limits, and writing them whole or not at all."""

import os
import re
import shutil
import tomllib
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec

from latchwork.errors import BadInput, Fault
from latchwork.tables import Table

T = TypeVar("T")

MAX_FILE_BYTES = 16 << 20
COMPACT_ENDING = ".lwpack"
# tomllib's time grows with the square of a key's parts. No row of a map has this many dots.
_ENDLESS_KEY = re.compile(r"(?:\.[^.\n\\=#,]{1,80}+){600}")


def refusal(path: Path | str, message: str, line: int | None = None) -> BadInput:
    return BadInput(Fault(message, file=str(path), line=line))


@contextmanager
def refusing(path: Path, action: Literal["read", "written"]) -> Iterator[None]:
    """Turn the system's errors about a file into `BadInput`."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise _cannot_be(action, path, error) from None


def _cannot_be(action: str, path: Path, error: Exception) -> BadInput:
    return refusal(path, f"cannot be {action}: {getattr(error, 'strerror', error)}")


def keyed_refusal(path: Path, error: Exception) -> BadInput:
    """An error under the dotted key that it names, as msgspec's do."""
    message, _, key = str(error).partition(" - at `$.")
    return BadInput(Fault(message, file=str(path), key=key.rstrip("`") or None))


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """A UTF-8 file's text, with no BOM and with "\\n" for every kind of line end."""
    with refusing(path, "read"), path.open(encoding="utf-8-sig") as file:
        too_large = path.stat().st_size > limit
        try:
            text = "" if too_large else file.read(limit + 1)
        except UnicodeDecodeError:
            raise refusal(path, "this is not UTF-8 text; save it with the UTF-8 encoding") from None
    if too_large or len(text) > limit:
        raise refusal(path, f"the file is past the limit of {limit >> 20} MiB")
    return text


def read_bytes(path: Path) -> bytes | None:
    """A file's bytes, or `None` if there is no such file."""
    with refusing(path, "read"), suppress(FileNotFoundError, NotADirectoryError):
        return path.read_bytes()
    return None


def time_and_size(path: Path | str) -> tuple[int, int] | None:
    """A file's time and size, which show when it changes; `None` if it is gone."""
    with suppress(OSError, ValueError):
        status = Path(path).stat()
        return status.st_mtime_ns, status.st_size
    return None


def parse_toml(text: str, path: Path | str) -> Table:
    try:
        if not _ENDLESS_KEY.search(text):
            return tomllib.loads(text)
    except ValueError as error:
        raise refusal(path, f"this is not valid TOML: {error}") from None
    except RecursionError:
        pass
    raise refusal(path, "its tables and lists are nested past the limit")


def refuse_to_overwrite(sources: Collection[str], paths: Iterable[Path]) -> None:
    """Raise if any of the paths is one of the files that a recipe was read from."""
    for path in filter(os.path.exists, paths):
        if any(map(path.samefile, filter(os.path.exists, sources))):
            raise refusal(path, "the input is read from this file, so it is not overwritten")


def parse_json(text: str, path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.ValidationError as error:
        raise keyed_refusal(path, error) from None
    except msgspec.DecodeError as error:
        message, _, byte = str(error).partition(" (byte ")
        line = text.encode()[: int(byte.rstrip(")"))].count(b"\n") + 1 if byte else None
        raise refusal(path, message, line) from None
    except RecursionError:
        raise refusal(path, "its lists and objects are nested past the limit") from None


def json_by_lines(
    fields: Mapping[str, Any],
    lists: Container[str],
    encode: Callable[[Any], bytes] = msgspec.json.encode,
) -> Iterator[bytes]:
    """An object with one entry of its `lists` to a line, so that it reads and diffs well."""
    for number, (key, value) in enumerate(fields.items()):
        before = b"," if number else b"{"
        yield before + b"\n  " + msgspec.json.encode(key) + b": "
        if key in lists and len(value):
            for place, entry in enumerate(value):
                yield (b",\n    " if place else b"[\n    ") + encode(entry)
            yield b"\n  ]"
        else:
            yield encode(value)
    yield b"\n}\n"


def write_whole(
    files: Mapping[Path, bytes | Iterable[bytes]],
    *,
    never_replace: Container[Path] = (),
    durable: bool = False,
) -> None:
    """Write each file beside its place, and move them in, in order, only when all are complete.

    A long file may be given a piece at a time. A path in `never_replace` is skipped if a file
    is there, even one that another process has just made. `durable` files are whole after a
    power cut too, but must wait for the disk.
    """
    drafts: dict[Path, Path] = {}
    path = Path()
    try:
        for path, content in files.items():
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = draft = target.with_name(f".{os.urandom(8).hex()}.part")
            with draft.open("wb") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            if path not in never_replace and target.exists():
                _refuse_unless_replaceable(path)
                with suppress(OSError):  # Some file systems keep no permissions.
                    shutil.copymode(target, draft)
        for path, draft in drafts.items():
            move = _move_unless_taken if path in never_replace else Path.replace
            move(draft, path.resolve())
    except (OSError, ValueError) as error:
        raise _cannot_be("written", path, error) from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def _refuse_unless_replaceable(path: Path) -> None:
    """A move checks only the folder's permissions, so the old file's are checked here."""
    if not path.is_file():
        kind = "a folder" if path.is_dir() else "not an ordinary file"
        raise refusal(path, f"cannot be written: it is {kind}")
    if not path.stat().st_mode & 0o222:
        raise refusal(path, "cannot be written: it is read-only")


def _move_unless_taken(draft: Path, target: Path) -> None:
    """A hard link fails if its name is taken. On Windows, so does a rename."""
    if os.name != "nt":
        with suppress(OSError, NotImplementedError):  # Some file systems have no links.
            target.hardlink_to(draft)
    if not target.exists():
        with suppress(FileExistsError):
            draft.rename(target)
