"""What is checked: a network, and the way from its places back to nodes or tiles."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from latchwork.errors import Fault
from latchwork.geometry import Point
from latchwork.logic.network import Network, Step, named_by, passage_name
from latchwork.logic.plan import Plan
from latchwork.phrases import listing, suggestion

Play = list[dict[str, str | list[int]]]
"""Steps such as {"to": NODE}, {"to": NODE, "opens": DOOR}, {"to": [x, y]}, {"toggle": NAME}."""


class Subject(Protocol):
    @property
    def network(self) -> Network: ...

    def name(self, place: int) -> str | None:
        """What a reader would call a place, if anything."""

    def end_of(self, steps: Sequence[Step]) -> str:
        """What a reader would call the tile or node where a play ends."""

    def unreachable(self, places: Collection[int]) -> Sequence[str | Point]:
        """What lies in the places that no play reaches: node ids, or the tiles of things."""

    def faults(self, unreachable: Collection[int] | None) -> list[Fault]:
        """What is wrong or doubtful, apart from the verdict."""

    def play(self, steps: Sequence[Step]) -> Play: ...

    def play_lines(self, steps: Sequence[Step], *, losing: bool) -> list[str]:
        """A play as lines to read."""


class PlanSubject:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.network = plan, plan.network

    def name(self, place: int) -> str:
        return self.plan.nodes[place].id

    def end_of(self, steps: Sequence[Step]) -> str:
        return self.name(steps[-1].to)

    def unreachable(self, places: Collection[int]) -> list[str]:
        return sorted(map(self.name, places))

    def faults(self, unreachable: Collection[int] | None) -> list[Fault]:
        faults = misspellings(self.network, self.plan.switches)
        if unreachable:
            faults.append(Fault(f"no play reaches {listing(self.unreachable(unreachable))}", True))
        return faults

    def play(self, steps: Sequence[Step]) -> Play:
        return [
            {"toggle": step.toggle}
            if step.toggle
            else {"to": self.name(step.to), **({"opens": step.opens} if step.opens else {})}
            for step in steps
        ]

    def play_lines(self, steps: Sequence[Step], *, losing: bool) -> list[str]:
        lines, walk = [], [self.plan.start]
        for number, action in enumerate(actions(self.network, steps)):
            if not steps[number].toggle:
                walk.append(self.name(steps[number].to))
            if action or number == len(steps) - 1:
                lines.append(" > ".join(walk) + (f": {action}" if action else ""))
                walk = walk[-1:]
        return numbered(lines)


def numbered(lines: Iterable[str]) -> list[str]:
    return [f"{number:>3}. {line}" for number, line in enumerate(lines, 1)]


def actions(network: Network, steps: Sequence[Step]) -> list[str]:
    """What each step does besides moving, in words; empty for most."""
    prices = dict(cost for arc in network.arcs for cost in arc.key_costs)
    lines, on, taken = [], set[str](), network.items_at(network.start)
    for step in steps:
        parts = [f"pay one {prices[door]} for {passage_name(door)}" for door in step.doors]
        if step.toggle:
            on ^= {step.toggle}
            parts.append(f"turn {step.toggle} {'on' if step.toggle in on else 'off'}")
        if items := {k: item for k, item in network.items_at(step.to).items() if k not in taken}:
            parts.append(f"take {counted([*items.values()])}")
            taken |= items
        lines.append(", ".join(parts))
    return lines


def counted(items: Sequence[str]) -> str:
    return listing((item if n == 1 else f"{item} x{n}" for item, n in Counter(items).items()), 20)


def misspellings(
    network: Network, switches: Collection[str] = (), *, only_typos: bool = False
) -> list[Fault]:
    """A warning for each of the first few things that are needed and that nothing gives."""
    known = {*network.has, *network.toggles.values(), *switches}.union(*network.gives.values())
    advice = {name: suggestion(name, known) for name in sorted(named_by(network.arcs) - known)[:8]}
    return [
        Fault(f"{name!r} is needed, and nothing gives it{advice[name]}", True)
        for name in advice
        if advice[name] or not only_typos
    ]
