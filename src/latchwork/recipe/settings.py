"""The recipe's keys."""

from functools import cached_property
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field, structs

from latchwork.art.references import WangArt
from latchwork.editor_import.settings import Mapping
from latchwork.furnish.settings import Populate
from latchwork.kit import Chunk, Room, Symbol
from latchwork.layouts.arena import Arena
from latchwork.layouts.built_in import LAYOUTS, LayoutTable
from latchwork.layouts.graph import Graph
from latchwork.layouts.grid import Grid
from latchwork.layouts.grow import Grow
from latchwork.logic.plan_template import PlanTemplate
from latchwork.logic.written_plan import WrittenPatterns, WrittenPlans
from latchwork.movement.terrain import Movement
from latchwork.phrases import as_spelt
from latchwork.planning.progression import KEY, Progression
from latchwork.planning.structure import GOAL, MAX_AREAS, Area, Special, Structure
from latchwork.tables import Name, TableReader


class Settings(Struct, frozen=True, kw_only=True, dict=True):
    """A Latchwork recipe: hand-made rooms, and how to make levels of them."""

    include: Annotated[list[str], Meta(max_length=10_000)] = []
    walls: Literal["shared", "separate"] = "shared"
    room: dict[Name, Room] = {}
    room_defaults: Room = Room()
    legend: dict[str, Symbol] = {}
    chunk: dict[Name, list[Chunk]] = {}
    arena: Arena | None = None
    grid: Grid | None = None
    mapping: Mapping = field(default_factory=Mapping)
    art: WangArt | None = None
    grow: Grow | None = None
    graph: Graph | None = None
    plan: WrittenPlans | None = None
    pattern: WrittenPatterns = {}
    progression: Progression | None = None
    area: Annotated[tuple[Area, ...], Meta(max_length=MAX_AREAS)] = ()
    populate: Populate = Populate()
    has: Annotated[tuple[Name, ...], Meta(max_length=10_000)] = ()
    movement: Movement = Movement()
    require: str = ""
    stage: Annotated[list[dict[str, Any]], Meta(max_length=1000)] = []

    @cached_property
    def template(self) -> PlanTemplate | None:
        """The written plans, if there are any."""
        return None if self.plan is None else PlanTemplate(self.plan, self.pattern, self.has)

    @cached_property
    def whole_mapping(self) -> Mapping:
        """The mapping, with each name that the recipe uses. LDtk's enums begin with a capital."""
        names = [KEY, *self.has, *self.movement.with_items]
        for symbol in self.legend.values():
            names += filter(None, [symbol.item, symbol.switch, symbol.spends])
        if progression := self.progression:
            names += (*progression.item_names, *progression.switch_names)
        if (template := self.template) and not template.faults:
            names += sorted({*template.has, *template.items, *template.switches})
        names += (name for table in self.populate.tables(TableReader()) for name in table.amounts)
        spelt = {name: name for name in names if name not in self.mapping.names}
        return structs.replace(self.mapping, names=spelt | self.mapping.names)

    def layout_tables(self) -> dict[str, LayoutTable]:
        """The layouts' tables that are given. A valid recipe has exactly one."""
        tables = ((name, getattr(self, name)) for name in LAYOUTS)
        return {name: table for name, table in tables if table is not None}

    def structure(self) -> Structure:
        """A plain count of special rooms is short for a table that has only `count`.

        A room whose lock spends an item is a dead end, as a way on from it would cost a second.
        """
        table = self.grid or self.grow or self.graph
        special = {
            role: Special(count=rule) if isinstance(rule, int) else rule
            for role, rule in (table.special if table else {}).items()
        }
        paid = self.progression.spends_by_role if self.progression else {}
        for role, rule in special.items():
            is_dead_end = role in paid or (self.grid and self.grid.dead_ends)
            if rule.before and rule.before not in special:
                before = as_spelt(rule.before, [GOAL, *special])
                special[role] = structs.replace(rule, before=before)
            elif is_dead_end and not (rule.before or rule.touches):
                special[role] = structs.replace(rule, dead_end=True)
        return Structure(self.area, special)
