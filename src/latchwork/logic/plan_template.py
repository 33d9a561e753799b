"""A template: written plans and their patterns, from which each seed draws one plan."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate, chain, islice

from msgspec import structs

from latchwork.chance import Chance
from latchwork.errors import BadInput, Failure, Fault, Impossible
from latchwork.graphs import distances
from latchwork.logic.expansion import Expansion
from latchwork.logic.plan import MAX_EDGES, MAX_FAULTS, MAX_NODES, Plan
from latchwork.logic.template_choices import (
    Choices,
    EvenChoices,
    ExtremeChoices,
    ListedChoices,
    SeedChoices,
)
from latchwork.logic.template_faults import (
    choice_faults,
    innermost_first,
    nesting_faults,
    part_faults,
)
from latchwork.logic.template_parts import Extent, TemplatePart, extent
from latchwork.logic.written_plan import WrittenPattern, WrittenPlan, WrittenPlans
from latchwork.phrases import listing

_NOTES_SHOWN = 12
_NEEDS_CONTEXT = (".needs", ".spends", ".toggles", ".once")
"""Keys whose names a pattern may take from the plan that uses it."""


class PlanChoice:
    """One of a template's plans, with the patterns that it may use. `name` is for levels."""

    def __init__(
        self, number: int, key: str, written: WrittenPlan, patterns: Mapping[str, TemplatePart]
    ) -> None:
        self.number, self.written, self.part = number, written, TemplatePart(key, written)
        self.name = written.name or (f"plan_{number + 1}" if "[" in key else None)

        def inner(name: str | None) -> Iterator[str]:
            part = self.part if name is None else patterns[name]
            return (each for each in part.patterns if each in patterns)

        self.patterns = {name: patterns[name] for name in distances(None, inner) if name}
        self.parts = [self.part, *self.patterns.values()]
        self.consumable, self.switches = self._shared("consumable"), self._shared("switches")
        self.once = self._shared("once")

    def _shared(self, key: str) -> tuple[str, ...]:
        names = (n for p in self.parts for n in getattr(p.written, key) if n not in p.local)
        return tuple(dict.fromkeys(names))


class DrawnPlan:
    """The outcome of all choices. Two of one template are equal if their choices are."""

    def __init__(self, choice: PlanChoice, choices: Choices, has: tuple[str, ...]) -> None:
        self.choice, self._has = choice, has
        self.expansion = Expansion(choice.part, choice.patterns, choices)
        self.key, self.size = (choice.number, *choices.made), len(self.expansion.nodes)

    @cached_property
    def plan(self) -> Plan:
        """Raises `Impossible` if the choices give none."""
        made, choice = self.expansion, self.choice
        consumable = (*choice.consumable, *made.consumable)
        switches, nodes = (*choice.switches, *made.switches), [*made.nodes.values()]
        names = consumable, switches, self._has, (*choice.once, *made.once)
        try:
            return Plan(made.start, made.goal, nodes, made.edges(), *names)
        except BadInput as error:
            raise Impossible(Failure("graph.faulty_draw", fault=error.faults[0].message)) from None

    def blamed(self, why: Failure | str) -> Failure:
        """A flaw of this plan, with the choices that made it."""
        rooms = why.rooms if isinstance(why, Failure) else ()
        return Failure(
            "graph.in_drawn", rooms, drawn=str(self), why=str(why).removeprefix("plan: ")
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DrawnPlan) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __str__(self) -> str:
        name = f"the plan {self.choice.name!r}" if self.choice.name else "the plan"
        notes = self.expansion.notes
        return f"{name} with {listing(notes, _NOTES_SHOWN)}" if notes else name


class PlanTemplate:
    """A player of its plans also starts with `has`. Draw only from one that has no `faults`.

    `under` is the key of the plans, or empty if one is at the top of its file.

    >>> from latchwork.logic.written_plan import WrittenNode
    >>> halls = WrittenNode("hall", count=(2, 3))
    >>> template = PlanTemplate(WrittenPlan(start="hall", goal="hall", nodes=(halls,), edges=()))
    >>> [drawn.plan.goal for drawn in template.trials(template.choices[0], 10)]
    ['hall.2', 'hall.3']
    """

    def __init__(
        self,
        plans: WrittenPlans,
        patterns: Mapping[str, WrittenPattern] | None = None,
        has: tuple[str, ...] = (),
        under: str = "plan",
    ) -> None:
        self.patterns = {n: TemplatePart(f"pattern.{n}.", p) for n, p in (patterns or {}).items()}
        if isinstance(plans, WrittenPlan):
            keyed = [(under and f"{under}.", plans)]
        else:
            keyed = [(f"{under}[{number}].", plan) for number, plan in enumerate(plans)]
        self._all = [PlanChoice(n, *each, self.patterns) for n, each in enumerate(keyed)]
        self.choices = [choice for choice in self._all if choice.written.weight]
        """The plans that can be drawn."""
        self.parts = [*dict.fromkeys(part for choice in self._all for part in choice.parts)]
        """The plans, and the patterns that they may use."""
        self.used_patterns = {name for choice in self._all for name in choice.patterns}
        self.varies = len(self._all) > 1 or any(part.varying for part in self.parts)
        self._given, self.has = has, (*(keyed[0][1].has if keyed else ()), *has)
        self.consumable = tuple(dict.fromkeys(n for c in self._all for n in c.consumable))
        self.switches = tuple(dict.fromkeys(n for c in self._all for n in c.switches))
        self.once = {name for choice in self._all for name in choice.once}
        self._totals = [*accumulate(choice.written.weight for choice in self.choices)]

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(n.role for p in self.parts for n in p.nodes if n.role))

    @property
    def items(self) -> tuple[str, ...]:
        """What its nodes may give, besides the local items of patterns."""
        given = (i for p in self.parts for n in p.nodes for i in n.gives if i not in p.local)
        return tuple(dict.fromkeys(given))

    @property
    def kinds(self) -> set[str]:
        """Those that its edges name."""
        return {edge.kind for part in self.parts for edge in part.written.edges if edge.kind}

    @cached_property
    def fixed(self) -> Plan | None:
        """The one plan of a template that does not vary."""
        choice = self._all[0]
        return None if self.varies else choice.written.spelled_out(self._given, choice.part.key)

    @cached_property
    def faults(self) -> list[Fault]:
        """Later checks count on the earlier ones, so only the first that finds any is reported."""
        for check in (self._key_faults, self._graph_faults, self._size_faults):
            if found := [*dict.fromkeys(islice(check(), MAX_FAULTS))]:
                return found
        return []

    @cached_property
    def extents(self) -> dict[PlanChoice, Extent]:
        of_pattern: dict[str, Extent] = {}
        for name in innermost_first(self.patterns):
            if name in self.used_patterns:
                of_pattern[name] = extent(self.patterns[name], of_pattern)
        return {choice: extent(choice.part, of_pattern) for choice in self.choices}

    def choose(self, chance: Chance) -> PlanChoice:
        return self.choices[chance.weighted(self._totals)]

    def draw(self, choice: PlanChoice, chance: Chance) -> DrawnPlan:
        return DrawnPlan(choice, SeedChoices(chance), self.has)

    def is_small(self, choice: PlanChoice, most: int) -> bool:
        """Whether `trials` gives every plan that a choice can become."""
        return self.extents[choice].variants <= most

    def trials(self, choice: PlanChoice, most: int) -> Iterator[DrawnPlan]:
        """Every variant of a choice; or else `most` of them, from its smallest and largest on."""
        if self.is_small(choice, most):
            listed: ListedChoices | None = ListedChoices([])
            while listed:
                yield DrawnPlan(choice, listed, self.has)
                listed = listed.following()
            return
        chance = Chance("trials")
        for number in range(most):
            toward_last = 1 - number if number < 2 else chance.fraction()
            is_even = number >= 2 and number % 4
            choices = EvenChoices(chance) if is_even else ExtremeChoices(chance, toward_last)
            yield DrawnPlan(choice, choices, self.has)

    def size_faults(self, most_nodes: int, whose: str = "") -> Iterator[Fault]:
        for choice in self.choices:
            nodes = self.extents[choice].nodes if self.varies else len(choice.written.nodes)
            if nodes > most_nodes:
                count = f"up to {nodes:,}" if self.varies else f"{nodes:,}"
                message = f"{count} nodes are past the limit of {most_nodes:,}{whose}"
                yield Fault(message, key=f"{choice.part.key}nodes")

    def _key_faults(self) -> Iterator[Fault]:
        plans = [choice.part for choice in self._all]
        faults = chain(
            choice_faults([choice.written for choice in self._all], [p.key for p in plans]),
            *(part_faults(part, self.patterns) for part in (*plans, *self.patterns.values())),
            nesting_faults(self.patterns),
        )
        return (Fault(message, key=key) for key, message in faults)

    def _graph_faults(self) -> Iterator[Fault]:
        """Each part is checked as a plain plan, with the names that are declared around it."""
        if self.varies:
            cases = ((p, c.consumable, c.switches) for c in self._all for p in c.parts)
            for part, consumable, switches in dict.fromkeys(cases):
                yield from self._as_plan_faults(part, consumable, switches)
        else:
            try:
                _ = self.fixed
            except BadInput as error:
                yield from error.faults
        for name, part in self.patterns.items():
            if name not in self.used_patterns:
                faults = self._as_plan_faults(part, (), ())
                yield from (f for f in faults if not (f.key or "").endswith(_NEEDS_CONTEXT))

    def _as_plan_faults(
        self, part: TemplatePart, consumable: tuple[str, ...], switches: tuple[str, ...]
    ) -> tuple[Fault, ...]:
        own, local = part.written, part.local
        plan = WrittenPlan(start=own.start, goal=own.goal, nodes=own.nodes, edges=own.edges)
        plan = structs.replace(
            plan,
            once=own.once,
            consumable=(*own.consumable, *(name for name in consumable if name not in local)),
            switches=(*own.switches, *(name for name in switches if name not in local)),
        )
        try:
            plan.spelled_out(tuple(name for name in self.has if name not in local), part.key)
        except BadInput as error:
            return error.faults
        return ()

    def _size_faults(self) -> Iterator[Fault]:
        yield from self.size_faults(MAX_NODES)
        for choice in self.choices if self.varies else ():
            if 2 * self.extents[choice].edges > MAX_EDGES:
                message = f"it can be past the limit of {MAX_EDGES:,} edges"
                yield Fault(message, key=f"{choice.part.key}edges")
