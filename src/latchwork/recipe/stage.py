"""One stage of a recipe, with everything that can be worked out before a seed is given."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from msgspec import structs

from latchwork.assembly.promises import Promises
from latchwork.errors import UNSEEN_LOCK, BadInput, Failure, Fault, Impossible
from latchwork.furnish.capacity import needs
from latchwork.furnish.population import Population
from latchwork.kit import ORDINARY, Kit, Legend, Room, Rules, Source
from latchwork.kit.symbol import with_ladder
from latchwork.layouts import Demand, Layout
from latchwork.layouts.arena.block_rules import block_faults
from latchwork.layouts.built_in import LAYOUTS, built_in_layout
from latchwork.layouts.graph.written_demand import WrittenDemand, is_directed, template_of
from latchwork.logic.plan import namesakes
from latchwork.phrases import as_spelt, listing
from latchwork.placement.constraints import Constraint
from latchwork.planning.contradictions import check_wishes
from latchwork.planning.expected_items import expected_items
from latchwork.planning.progression import Progression
from latchwork.planning.wishes import Wishes
from latchwork.recipe.conflicts import conflicts
from latchwork.recipe.constraints import NamedCheck, OwnConstraint, Require, checks_levels
from latchwork.recipe.digest import digest
from latchwork.recipe.editor_rooms import Drawn
from latchwork.recipe.objective_faults import objective_faults
from latchwork.recipe.origin import Origin
from latchwork.recipe.structure_faults import structure_faults
from latchwork.tables import TableReader

if TYPE_CHECKING:
    from latchwork.assembly.locks import LockPlacer

KitCache = dict[bytes, Kit]
"""Kits by their inputs. Most stages and overrides change none of those."""


class RecipeParts(NamedTuple):
    """What all the stages of a recipe share. `layout` and `constraints` are the user's own code.

    `explain` adds to an error what only the whole recipe knows, given the stage's number.
    """

    origin: Origin
    layout: type[Layout] | None
    constraints: Sequence[OwnConstraint]
    kits: KitCache
    explain: Callable[[Impossible, int], Impossible]


class Stage:
    """A recipe with no `[[stage]]` has one stage."""

    def __init__(
        self, number: int, drawn: Drawn, sources: Mapping[str, Source], parts: RecipeParts
    ) -> None:
        self._file, self.sources, custom = parts.origin.file, parts.origin.paths, parts.layout
        self.own_constraints, self._explain = parts.constraints, parts.explain
        settings, self.art, self.warnings, drawn_chunks = drawn
        self.unseen_locks = [own.message for own in self.warnings if own.code == UNSEEN_LOCK]
        self.number, self.settings, self._custom = number, settings, custom
        self._tables = settings.layout_tables()
        asked = custom.roles if custom else (r for t in self._tables.values() for r in t.roles())
        planned = settings.template.roles if settings.template else ()
        self.roles = tuple(dict.fromkeys([*asked, *planned]))
        if progression := settings.progression:
            spelt = progression.with_roles(self._spelt)
            if spelt != progression:
                self.settings = structs.replace(settings, progression=spelt)
        self._rooms = {name: self._completed(room) for name, room in settings.room.items()}
        self.kit = self._kit({**sources, **drawn_chunks}, parts.kits)
        self._reader = TableReader()
        self._populate = list(settings.populate.tables(self._reader))
        self._require = self._read_require(n for n, source in sources.items() if not source.key)

    def faults(self) -> Iterator[Fault]:
        """What is wrong with keys that are each valid by themselves."""
        settings = self.settings
        given = [f"[{name}]" for name in self._tables] + ["a layout class"] * bool(self._custom)
        if len(given) != 1:
            choices = ", ".join(f"[{name}]" for name in LAYOUTS)
            none = "none. If it is a file of rooms, name the recipe that includes it"
            found = listing(given) or none
            yield Fault(f"a recipe has exactly one layout of {choices}; this has {found}")
        yield from conflicts(settings, self.kit)
        yield from structure_faults(settings)
        yield from objective_faults(settings, self.roles)
        yield from self._reader.faults
        for key, switches, items in self._names():
            yield from (Fault(message, key=key) for message in namesakes(switches, items))

    def given(self) -> set[str]:
        """The items and switches that the recipe or its rooms may give."""
        drawn = (symbol.item for symbol in self.settings.legend.values() if symbol.item)
        return {*drawn, *self.kit.legend.switches}.union(*(items for _, _, items in self._names()))

    def _names(self) -> Iterator[tuple[str, Iterable[str], Iterable[str]]]:
        """Each key that names items, the switches that it does not know of, and those items."""
        settings = self.settings
        drawn = [symbol.switch for symbol in settings.legend.values() if symbol.switch]
        yield "has", drawn, settings.has
        if settings.progression:
            yield "progression", drawn, settings.progression.item_names
        if template := template_of(self.demand):
            yield "plan", [*drawn, *template.switches], [*template.has, *template.items]
        for table in self._populate:
            if table.kind == "item":
                yield table.key, self.kit.legend.switches, table.amounts

    def check_possible(self) -> None:
        """Raise `Impossible` if no seed could succeed, with the message that `generate` gives."""
        try:
            with self.kit.lock:
                self.prepare()
        except Impossible as error:
            raise self.explained(error) from None

    def prepare(self) -> None:
        """Make each step. One that no seed could pass raises `Impossible`."""
        _ = self.wishes, self.layout, self.population, self.lock_placer

    def explained(self, error: Impossible) -> Impossible:
        """The error with this stage's number and the recipe's warnings. It locks every kit."""
        return self._explain(error, self.number)

    def lint(self) -> list[Fault]:
        """The warnings of the layout and of `[populate]`. Raises `Impossible` as they do."""
        with self.kit.lock:
            return [*self.layout.lint(), *self.population.lint()]

    @cached_property
    def demand(self) -> Demand:
        has, progression = self.settings.has, self.settings.progression or Progression()
        template, hoped_for = self.settings.template, progression
        if template and template.faults:  # `faults` reports them, along with all else.
            template = None
        if template:
            written = (*template.items, *template.switches, *progression.abilities)
            has, hoped_for = template.has, structs.replace(progression, abilities=written)
        held, hoped = expected_items(self.kit, has, hoped_for, None)
        clearance = self.settings.populate.clearance
        own = [each for each in self.own_constraints if isinstance(each, Constraint)]
        wanted, structure = needs(self._populate), self.settings.structure()
        demand = Demand(has, held, hoped, wanted, clearance, None, progression, own, structure)
        if not template:
            return demand
        plan = None if is_directed(demand) else template.fixed
        floors = self.settings.graph.floors if self.settings.graph else None
        with_plans = WrittenDemand(*structs.astuple(demand), template=template, floors=floors)
        return structs.replace(with_plans, plan=plan)

    @cached_property
    def wishes(self) -> Wishes:
        """Raises `Impossible` if they contradict each other."""
        check_wishes(self.demand.wishes)
        return self.demand.wishes

    @cached_property
    def population(self) -> Population:
        """The furnishing step. Raises `Impossible` if no choice of rooms could hold it."""
        return Population(self._populate, self.layout, self.roles, self.promises)

    @cached_property
    def constraints(self) -> list[Constraint]:
        """The rules that every finished level is checked against."""
        own = self.own_constraints
        built_in = [c for c in self.layout.candidates.constraints if all(c is not o for o in own)]
        return [
            *filter(checks_levels, built_in),
            *filter(None, [self._require]),
            *map(NamedCheck, filter(checks_levels, own)),
        ]

    @cached_property
    def loot(self) -> set[str]:
        """The items that `[populate]` may place."""
        return {name for table in self._populate if table.kind == "item" for name in table.amounts}

    @cached_property
    def promises(self) -> Promises:
        return Promises(self.kit, self.demand, self.loot)

    @cached_property
    def lock_placer(self) -> "LockPlacer | None":
        """The lock step, unless it would have nothing to do."""
        progression, demand = self.settings.progression, self.demand
        has_objectives = progression or any(a.entry or a.holds for a in self.settings.area)
        if self.layout.locks_itself or not (has_objectives or set(demand.held) - set(demand.has)):
            return None
        from latchwork.assembly.locks import LockPlacer

        return LockPlacer(self.layout)

    @cached_property
    def layout(self) -> Layout:
        """Raises `Impossible` if no seed could succeed."""
        if not self.kit.templates:
            raise BadInput(Fault("the recipe has no rooms: draw or `include` some", key="room"))
        for template in self.kit.templates:
            if template.min and template.role not in (*self.roles, ORDINARY):
                raise Impossible(
                    Failure(
                        "room.role_not_asked", [template.name], min=template.min, role=template.role
                    )
                )
        if self._custom:
            return self._custom(self.kit, self.demand)
        [(name, table)] = self._tables.items()
        try:
            return built_in_layout(name, table, self.kit, self.demand)
        except BadInput as error:
            raise error.in_file(self._file) from None

    @cached_property
    def recipe_hash(self) -> str:
        """A digest of all that shapes the levels, and of nothing about how it was written."""
        rooms = {
            t.name: structs.replace(self._rooms[t.name], map="\n".join(t.drawing.rows))
            for t in self.kit.templates
        }
        require = " ".join(self.settings.require.split())
        plain = structs.replace(self.settings, room=rooms, room_defaults=Room(), require=require)
        template = self.settings.template
        names = template.used_patterns if template else ()
        used = {name: self.settings.pattern[name] for name in names}
        chunks = {
            name: [
                structs.replace(plain.chunk[name][number], map="\n".join(drawing.rows))
                for number, drawing in drawings.items()
            ]
            for name, drawings in self.kit.chunks.drawings.items()
        }
        return digest(structs.replace(plain, include=[], stage=[], pattern=used, chunk=chunks))

    def _read_require(self, rooms: Iterable[str]) -> Require | None:
        if not self.settings.require.strip():
            return None
        try:
            return Require(self.settings.require, sorted({*rooms, *self.settings.room}))
        except BadInput as error:
            self._reader.faults += (structs.replace(f, key="require") for f in error.faults)
            return None

    def _kit(self, sources: Mapping[str, Source], kits: KitCache) -> Kit:
        settings = self.settings
        blocks = settings.arena is not None
        shared = settings.walls == "shared" and not blocks
        planned = settings.template.switches if settings.template else ()
        planned += (settings.progression or Progression()).switch_names
        climbs = settings.graph and settings.graph.carves and settings.movement.view == "side"
        symbols = with_ladder(settings.legend) if climbs else settings.legend
        made_from = self._rooms, settings.chunk, symbols, planned, settings.movement, shared, blocks
        if (key := msgspec.json.encode(made_from)) not in kits:
            rules = Rules(Legend(symbols, planned), settings.movement, shared, blocks)
            kits[key] = kit = Kit(self._rooms, rules, sources, settings.chunk)
            kit.faults += block_faults(kit) if blocks else ()
        return kits[key]

    def _completed(self, room: Room) -> Room:
        """The room with the recipe's defaults, and its role spelt as the recipe asks for it."""
        room = room.over(self.settings.room_defaults)
        if room.role and room.role not in self.roles:
            return structs.replace(room, role=self._spelt(room.role))
        return room

    def _spelt(self, role: str) -> str:
        return as_spelt(role, (*self.roles, ORDINARY))
