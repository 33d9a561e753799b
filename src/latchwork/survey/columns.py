"""The columns of a survey: those of every seed, those on request, and the user's own."""

import inspect
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from math import isfinite
from pathlib import Path
from types import ModuleType
from typing import Any

from latchwork.errors import BadInput, LatchworkError
from latchwork.filters.columns import ON_REQUEST, MeasureFunction
from latchwork.filters.language import WORDS, spelt
from latchwork.formats.files import read_text, refusal
from latchwork.level import Level
from latchwork.level.measures import Measures
from latchwork.recipe.digest import digest_of

Wanted = Iterable[str | MeasureFunction] | Mapping[str, MeasureFunction] | str | MeasureFunction

MAX_VALUE = 10**15
"""Up to here, every whole number and every edge of a histogram's bin is exact."""
OUTCOMES = ("failed", "fallback", "attempts", "setbacks")
"""What is known of how a seed went, whether or not it gave a level."""
USUAL = (*OUTCOMES, *Measures._fields)
_TAKEN = (*USUAL, *ON_REQUEST, *WORDS, "seed", "stage", "file", "cause", "templates")


class FileMeasure:
    """A function in the user's file. It travels as text, so workers need not have the file."""

    def __init__(self, file: str, source: str, name: str) -> None:
        self.file, self.source, self.__name__ = file, source, name

    def __call__(self, level: Level) -> float | None:
        return self.function(level)

    def __reduce__(self) -> tuple[Any, ...]:
        return FileMeasure, (self.file, self.source, self.__name__)

    @cached_property
    def function(self) -> MeasureFunction:
        module = ModuleType(f"measure_{digest_of(self.source.encode())}")
        module.__file__ = self.file
        sys.modules[module.__name__] = module  # Dataclasses look for their module there.
        try:
            exec(compile(self.source, self.file, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            raise refusal(self.file, f"cannot be run: {type(error).__name__}: {error}") from error
        function: MeasureFunction | None = vars(module).get(self.__name__)
        if not callable(function):
            raise refusal(self.file, f"there is no function {self.__name__!r}")
        return function


def measure_functions(wanted: Wanted) -> tuple[dict[str, MeasureFunction], list[str]]:
    """The functions of those wanted measures that are not usual, and the names of all the wanted.

    Each is a built-in measure's name, a function, or `FILE.py:FUNCTION`.
    """
    wanted = [wanted] if isinstance(wanted, str) or callable(wanted) else wanted
    if isinstance(wanted, Mapping):
        named = list(wanted.items())
    else:
        named = [_named(each) for each in wanted]
    functions: dict[str, MeasureFunction] = {}
    for name, function in named:
        if function is None:
            continue
        if not name.isidentifier():
            raise BadInput(f"{name!r} is no name for a measure; give one, as in {{'name': f}}")
        if function is not ON_REQUEST.get(name) and name.casefold() in (*_TAKEN, *functions):
            raise BadInput(f"the name {name!r} is taken; give your measure another")
        functions[name] = function
    return functions, list(dict.fromkeys(name for name, _ in named))


def reading(name: str, function: MeasureFunction, level: Level) -> float | None:
    """A measure's value. The user's own may fail in any way."""
    try:
        value = function(level)
        if value is None or not isfinite(value):
            return None
        if abs(value) > MAX_VALUE:
            raise OverflowError(f"its value is past the limit of ±{MAX_VALUE:,}")
        return float(value)
    except LatchworkError:
        raise
    except (Exception, SystemExit) as error:
        problem = f"{type(error).__name__}: {error}"
        raise BadInput(f"the measure {name!r} failed on seed {level.seed}: {problem}") from error


def source_of(thing: Any) -> str:
    """The text of the module that holds a function or class, which pickles by its name alone."""
    thing = getattr(thing, "func", thing)  # A `partial` is known by its function.
    with suppress(OSError, TypeError):
        return inspect.getsource(inspect.getmodule(thing) or thing)
    return ""


def _named(wanted: str | MeasureFunction) -> tuple[str, Any]:
    if not isinstance(wanted, str):
        if not callable(wanted):
            raise BadInput(f"a measure is a name or a function, and not {wanted!r}")
        return getattr(wanted, "__name__", repr(wanted)), wanted
    file, _, function = wanted.rpartition(":")
    if file:
        script = FileMeasure(file, read_text(Path(file)), function.strip())
        script.function  # noqa: B018 (it raises if the file is faulty)
        return script.__name__, script
    if wanted.lower().endswith(".py"):
        raise BadInput(f"--measure {wanted}: name its function too, as in {wanted}:FUNCTION")
    name = spelt(wanted, [*USUAL, *ON_REQUEST], "--measure")
    return name, ON_REQUEST.get(name)
