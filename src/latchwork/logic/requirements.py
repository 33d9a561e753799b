"""What a crossing needs, as a small algebra over the things that the player holds."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct

from latchwork.errors import BadInput

MAX_NESTING = 32
MAX_LENGTH = 10_000


class Has(Struct, frozen=True, cache_hash=True):
    """At least `count` of an item; or a switch that is on."""

    name: str
    count: int = 1

    def met(self, held: Mapping[str, int]) -> bool:
        return held.get(self.name, 0) >= self.count

    def __str__(self) -> str:
        return self.name if self.count == 1 else f"{self.name} >= {self.count}"


class Off(Struct, frozen=True, cache_hash=True):
    """A switch that is off."""

    name: str

    def met(self, held: Mapping[str, int]) -> bool:
        return not held.get(self.name)

    def __str__(self) -> str:
        return f"not {self.name}"


class All(Struct, frozen=True, cache_hash=True):
    """Every part. With no parts, the way is always open."""

    parts: tuple["Requirement", ...] = ()

    def met(self, held: Mapping[str, int]) -> bool:
        return all(part.met(held) for part in self.parts)

    def __str__(self) -> str:
        words = (f"({part})" if isinstance(part, AnyOf) else str(part) for part in self.parts)
        return " and ".join(words) or "always"


class AnyOf(Struct, frozen=True, cache_hash=True):
    """Some part. With no parts, the way is never open."""

    parts: tuple["Requirement", ...] = ()

    def met(self, held: Mapping[str, int]) -> bool:
        return any(part.met(held) for part in self.parts)

    def __str__(self) -> str:
        return " or ".join(map(str, self.parts)) or "never"


Requirement = Has | Off | All | AnyOf
ALWAYS: Requirement = All()
NEVER: Requirement = AnyOf()


@lru_cache(maxsize=4096)
def all_of(*parts: Requirement) -> Requirement:
    """The parts together, simplified; the result `is` ALWAYS or NEVER where it means that."""
    return _joined(All, parts, empty=ALWAYS, decisive=NEVER)


def any_of(*parts: Requirement) -> Requirement:
    """A choice of the parts, simplified as by `all_of`."""
    return _joined(AnyOf, parts, empty=NEVER, decisive=ALWAYS)


def _joined(
    join: type[All] | type[AnyOf],
    parts: tuple[Requirement, ...],
    empty: Requirement,
    decisive: Requirement,
) -> Requirement:
    flat = dict.fromkeys(
        inner for part in parts for inner in (part.parts if isinstance(part, join) else (part,))
    )
    if decisive in flat:
        return decisive
    return join(tuple(flat)) if len(flat) > 1 else next(iter(flat), empty)


def terms(requirement: Requirement) -> Iterator[Has | Off]:
    """The items and switches that a requirement names."""
    if isinstance(requirement, Has | Off):
        yield requirement
    else:
        for part in requirement.parts:
            yield from terms(part)


def parts_of(requirement: Requirement) -> tuple[Requirement, ...]:
    """Those of which each must be met."""
    return requirement.parts if isinstance(requirement, All) else (requirement,)


def may_be_met(requirement: Requirement, held: Mapping[str, int]) -> bool:
    """Whether it is met when each switch that is `held` may count as on or as off."""
    if isinstance(requirement, Has | Off):
        return isinstance(requirement, Off) or requirement.met(held)
    met = (may_be_met(part, held) for part in requirement.parts)
    return all(met) if isinstance(requirement, All) else any(met)


def rewritten(requirement: Requirement, change: Callable[[Has | Off], Requirement]) -> Requirement:
    """A requirement with each of its terms changed, and then simplified."""
    if isinstance(requirement, Has | Off):
        return change(requirement)
    join = all_of if isinstance(requirement, All) else any_of
    return join(*(rewritten(part, change) for part in requirement.parts))


@lru_cache(maxsize=4096)
def parse(text: str) -> Requirement:
    """Read a requirement such as `rope or (bow and gem >= 2)`. `and` binds tighter than `or`."""
    if len(text) > MAX_LENGTH:
        raise BadInput(f"a requirement is past the limit of {MAX_LENGTH} characters")
    return _RequirementParser(text).whole() if text.strip() else ALWAYS


@lru_cache(maxsize=4096)
def names_of(requirement: Requirement) -> frozenset[str]:
    """The items and switches that a requirement names."""
    return frozenset(term.name for term in terms(requirement))


def named_in(text: str) -> set[str]:
    """The items and switches that a requirement's text names; none if it cannot be read."""
    with suppress(BadInput):
        return set(names_of(parse(text)))
    return set()


class _RequirementParser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = re.findall(r">=|\w+|\S", text)[::-1]

    def whole(self) -> Requirement:
        requirement = self.choice(0)
        if self.tokens:
            raise self.expected("'and' or 'or'")
        return requirement

    def choice(self, depth: int) -> Requirement:
        if depth > MAX_NESTING:
            raise BadInput(f"a requirement is past the limit of {MAX_NESTING} nested brackets")
        options = [[self.term(depth)]]
        while (both := self.take("and")) or self.take("or"):
            if not both:
                options.append([])
            options[-1].append(self.term(depth))
        return any_of(*(all_of(*option) for option in options))

    def term(self, depth: int) -> Requirement:
        if self.take("("):
            inner = self.choice(depth + 1)
            if not self.take(")"):
                raise self.expected("')'")
            return inner
        if self.take("always"):
            return ALWAYS
        if self.take("never"):
            return NEVER
        if self.take("not"):
            return Off(self.name())
        name = self.name()
        if not self.take(">="):
            return Has(name)
        if not self.tokens or not re.fullmatch(r"[0-9]{1,9}", self.tokens[-1]):
            raise self.expected("a count")
        count = int(self.tokens.pop())
        return Has(name, count) if count else ALWAYS

    def name(self) -> str:
        if not self.tokens or not is_name(self.tokens[-1]):
            raise self.expected("a name")
        return str(self.tokens.pop())

    def take(self, token: str) -> bool:
        return bool(self.tokens and self.tokens[-1].lower() == token and self.tokens.pop())

    def expected(self, what: str) -> BadInput:
        found = repr(self.tokens[-1]) if self.tokens else "the end"
        return BadInput(f"expected {what} but found {found} in the requirement {self.text!r}")


def is_name(word: str) -> bool:
    """Whether a word can be the name of an item or a switch in a requirement."""
    return word.isidentifier() and word.lower() not in ("and", "or", "not", "always", "never")
