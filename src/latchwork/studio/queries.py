"""Reading a request's query: which level it is about, and what else its endpoint takes."""

import re
from collections.abc import Callable, Collection

from starlette.datastructures import QueryParams

from latchwork.chance import Seed, as_seed
from latchwork.errors import BadInput
from latchwork.phrases import suggestion
from latchwork.studio.workspace import LevelSpec, OpenedFile

MAX_SETTINGS = 64
MAX_GALLERY_SEEDS = 48


def read_query(query: QueryParams, source: OpenedFile, own: Collection[str]) -> tuple[object, ...]:
    """The `LevelSpec`, and then the value of each of the endpoint's `own` parameters."""
    known = ("seed", "stage", "set", "revision", *own)
    for name in query:
        if name not in known:
            raise BadInput(f"unknown parameter {name!r}{suggestion(name, known)}")
    if len(settings := tuple(query.getlist("set"))) > MAX_SETTINGS:
        raise BadInput(f"past the limit of {MAX_SETTINGS} settings")
    seed, stage = as_seed(query.get("seed", "1")), _count(query.get("stage"), "stage") or 1
    spec = LevelSpec(source, seed, stage, settings) if source.is_recipe else LevelSpec(source)
    return spec, *(_READERS[name](query.get(name), name) for name in own)


def _count(text: str | None, name: str) -> int | None:
    if text is not None and not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise BadInput(f"{name} counts from 1, and is not {text!r}")
    return int(text) if text else None


def _text(text: str | None, name: str) -> str:
    if text is None:
        raise BadInput(f"the parameter {name!r} is missing")
    return text


def _seeds(text: str | None, name: str) -> list[Seed]:
    seeds = _text(text, name).split(",")
    if len(seeds) > MAX_GALLERY_SEEDS:
        raise BadInput(f"past the limit of {MAX_GALLERY_SEEDS} seeds a request")
    return list(map(as_seed, seeds))


_READERS: dict[str, Callable[[str | None, str], object]] = {
    "attempt": _count,
    "format": _text,
    "name": _text,
    "seeds": _seeds,
    "version": _text,
}
