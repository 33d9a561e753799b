"""A checked recipe, ready to make levels."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from numbers import Integral
from typing import Any

import msgspec

from latchwork.chance import Seed, as_seed
from latchwork.errors import BadInput, Fault, Impossible, summarized
from latchwork.kit.lint import NEVER_USED, lint
from latchwork.layouts import Layout
from latchwork.layouts.built_in import LAYOUTS
from latchwork.level import Level
from latchwork.logic.plan import Plan
from latchwork.logic.written_plan import written
from latchwork.recipe.constraints import OwnConstraint, own_constraints
from latchwork.recipe.editor_rooms import Readings, with_drawn_rooms
from latchwork.recipe.merge import with_includes, with_overrides, with_stage
from latchwork.recipe.origin import Origin
from latchwork.recipe.pipeline import make_level
from latchwork.recipe.settings import Settings
from latchwork.recipe.stage import KitCache, RecipeParts, Stage
from latchwork.recipe.typos import misspelt_items
from latchwork.tables import Table, TableReader

Overrides = Mapping[str, object]
_KEPT_OVERRIDES = 32
_WARNINGS_SHOWN = 8


class Recipe:
    """Rooms, and how to make levels of them. `latchwork.load` reads one from a file.

    In code, give the keys of a recipe file, as plain values or as `Room`, `Grow` and the like;
    `layout` may be a `Layout` class of your own. Every level meets all the `constraints`. Each is
    a `Constraint`, or a function that takes a level and returns a cause to reject it, or `None`.
    Raises `BadInput` with every fault found.
    Threads may share a recipe: a seed gives the same level on each.
    """

    def __init__(
        self,
        table: Mapping[str, object] | None = None,
        /,
        *,
        layout: type[Layout] | None = None,
        constraints: Iterable[OwnConstraint] = (),
        origin: Origin | None = None,
        overrides: Sequence[Overrides] = (),
        kits: KitCache | None = None,
        **keys: object,
    ) -> None:
        self.origin = origin or Origin()
        own = own_constraints(constraints)
        self._parts = RecipeParts(self.origin, layout, own, dict(kits or {}), self._explained)
        self._overrides: list[Table] = [_plain(layer) for layer in overrides]
        self._overridden: dict[str, Recipe] = {}
        reader = TableReader(self.origin.file)
        self._table: Table = reader.tidy(_plain({**(table or {}), **keys}), Settings)
        self.stages = tuple(self._read_stages(reader))
        """One for each `[[stage]]`, or else one in all."""
        faults = [*reader.faults, *(f for stage in self.stages for f in stage.kit.faults)]
        if self._table.get("pattern") and not faults and not self._has_plans():
            faults.append(Fault("patterns are for the nodes of a written [plan]", key="pattern"))
        if not all(fault.warning for fault in faults):
            raise BadInput(*self._located([*faults, *self._kit_lint()]))

    def generate(
        self, seed: Seed | None = None, *, stage: int = 1, overrides: Overrides | None = None
    ) -> Level:
        """The proven level for a seed, which is an integer or any text; with none, one is drawn.

        `stage` counts from 1. `overrides` sets keys of the recipe, as in `{"grow.core_rooms": 40}`.
        Raises `Impossible` if no seed can succeed, and `OutOfBudget` if this one did not.
        """
        return make_level(self.stage(stage, overrides), as_seed(seed))

    def plan(
        self, seed: Seed | None = None, *, stage: int = 1, overrides: Overrides | None = None
    ) -> Plan:
        """The objectives of a seed's level, as a graph. The arguments are those of `generate`."""
        from latchwork.recipe.plans import plan_of

        chosen = self.stage(stage, overrides)
        if chosen.kit.templates and not chosen.demand.plan:
            chosen.check_possible()
        with chosen.kit.lock:
            return plan_of(chosen, as_seed(seed))

    def arrangements(self, *, stage: int = 1, overrides: Overrides | None = None) -> int:
        """The exact number of ways in which an `[arena]` may arrange its blocks."""
        from latchwork.layouts.arena.count import count_arrangements

        chosen = self.stage(stage, overrides)
        chosen.check_possible()
        return count_arrangements(chosen.layout)

    def stage(self, number: int, overrides: Overrides | None = None) -> Stage:
        if overrides:
            return self.overridden(overrides).stage(number)
        if not isinstance(number, Integral) or not 1 <= number <= len(self.stages):
            message = f"there is no stage {number!r}; they run from 1 to {len(self.stages)}"
            raise BadInput(Fault(message, file=self.origin.file, key="stage"))
        return self.stages[number - 1]

    def overridden(self, overrides: Overrides) -> "Recipe":
        """This recipe with some keys set, in every stage."""
        key = repr(_plain(overrides))
        if (recipe := self._overridden.get(key)) is None:
            if len(self._overridden) >= _KEPT_OVERRIDES:
                self._overridden.clear()
            recipe = self._maker()(overrides=[*self._overrides, overrides], kits=self._parts.kits)
            self._overridden[key] = recipe
        return recipe

    def rewritten(self, table: Table) -> "Recipe":
        """The recipe of an edited file that still includes the same files. None is read again."""
        return Recipe(table, origin=self.origin, kits=self._parts.kits)

    @cached_property
    def faults(self) -> tuple[Fault, ...]:
        """The warnings of `latchwork check`: what makes a room less useful than it looks."""
        found = [*(fault for stage in self.stages for fault in stage.kit.faults), *self._kit_lint()]
        found += (fault for stage in self.stages for fault in stage.warnings)
        found += (*misspelt_items(self.stages), *self._unused_patterns(), *self._unused_chunks())
        with suppress(Impossible):
            found += self._stage_lint(_unused_rooms(found))
        return tuple(self._located(found))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(self._maker(), overrides=self._overrides), ()

    def __repr__(self) -> str:
        return (
            f"<Recipe {self.origin.file or 'in code'}: {len(self.stages[0].kit.templates)} rooms>"
        )

    def _maker(self) -> "partial[Recipe]":
        layout, constraints = self._parts.layout, self._parts.constraints
        return partial(
            Recipe, self._table, layout=layout, constraints=constraints, origin=self.origin
        )

    def _read_stages(self, reader: TableReader) -> Iterable[Stage]:
        base = dict(self._table)
        readings: Readings = {}
        tables = reader.convert({"stage": base.pop("stage", [])}, Settings).stage
        layouts = {str(key).lower() for keys in (base, *tables) for key in keys} & {*LAYOUTS}
        for number, changes in enumerate(tables or [{}], 1):
            own = TableReader(reader.file)
            changes = own.tidy(changes, Settings)
            if changes.pop("stage", None):
                own.faults.append(Fault("a stage cannot have stages", key="stage"))
            table = with_stage(base, changes)
            for layer in self._overrides:
                table = own.tidy(with_overrides(table, layer, layouts), Settings)
            try:
                table, sources = with_includes(table, self.origin)
                drawn = with_drawn_rooms(own.convert(table, Settings), self.origin, readings)
                stage = Stage(number, drawn, sources, self._parts)
            except BadInput as error:
                raise BadInput(*self._located([*reader.faults, *error.faults])) from None
            # A table that was left out for its own fault must not be reported as missing too.
            for fault in own.faults or ([] if reader.faults else stage.faults()):
                is_inherited = _top_key(fault) in base and _top_key(fault) not in changes
                reader.faults.append(
                    fault if is_inherited or not tables else _in_stage(fault, number)
                )
            yield stage

    def _explained(self, error: Impossible, stage: int) -> Impossible:
        """The error with its stage, and with the warnings, in which its cause often lies."""
        warnings = summarized(self.faults)[:_WARNINGS_SHOWN]
        notes = [str(msgspec.structs.replace(fault, drawing=None)) for fault in warnings]
        return Impossible(error.failure, *notes, stage=stage if len(self.stages) > 1 else None)

    def _has_plans(self) -> bool:
        return any(stage.settings.template for stage in self.stages)

    def _unused_patterns(self) -> Iterable[Fault]:
        templates = filter(None, (stage.settings.template for stage in self.stages))
        used = {name for template in templates for name in template.used_patterns}
        unused = (name for name in self._table.get("pattern", {}) if name not in used)
        return (Fault("no plan uses it", True, key=f"pattern.{name}") for name in unused)

    def _unused_chunks(self) -> Iterable[Fault]:
        """Stages share their chunks, so one is unused only if no stage has a patch for it."""
        libraries = [stage.kit.chunks for stage in self.stages]
        used = {patch for library in libraries for patch in library.used}
        return (fault for library in libraries for fault in library.unused(used))

    def _file_of(self, fault: Fault) -> str | None:
        """The recipe's own, unless the fault is in a pattern that it includes."""
        key, own = (fault.key or "").rpartition(": ")[2], self._table.get("pattern", ())
        parts = (part for parts in self.origin.includes.values() for part in parts)
        for part in parts if key.startswith("pattern.") else ():
            if any(f"{key}.".startswith(f"pattern.{n}.") and n not in own for n in part.patterns):
                return part.file
        return self.origin.file

    def _stage_lint(self, reported: set[str | None]) -> list[Fault]:
        """The first stage's warnings, and those about the keys that each later stage sets.

        `reported` are the rooms that are already known to be never used.
        """
        by_stage = [stage.lint() for stage in self.stages]
        # A room that some stage can use is not wasted.
        wasted = set.intersection(*map(_unused_rooms, by_stage)) - reported
        found = [f for f in by_stage[0] if f.code != NEVER_USED or f.room in wasted]
        for number, changes in enumerate(self._table.get("stage", [])[1:], 2):
            keys = {str(key).lower() for key in changes}
            own = (f for f in by_stage[number - 1] if f.code != NEVER_USED and _top_key(f) in keys)
            found += (_in_stage(fault, number) for fault in own if fault not in by_stage[0])
        return found

    def _kit_lint(self) -> list[Fault]:
        roles = {role: None for stage in self.stages for role in stage.roles}
        cases = dict.fromkeys((stage.kit, stage.demand.hoped) for stage in self.stages)
        fills = any(stage.settings.grid and stage.settings.grid.fill for stage in self.stages)
        return [f for kit, held in cases for f in lint(kit, held, roles, may_seal=fills)]

    def _located(self, faults: Iterable[Fault]) -> list[Fault]:
        """Each fault once and with its file, errors first."""
        located = (fault.in_file(self._file_of(fault)) for fault in faults)
        shown = map(self.origin.with_relative_paths, located)
        return sorted(dict.fromkeys(shown), key=lambda fault: fault.warning)


def _top_key(fault: Fault) -> str:
    return (fault.key or "").partition(".")[0].partition("[")[0].lower()


def _in_stage(fault: Fault, number: int) -> Fault:
    return msgspec.structs.replace(fault, key=f"stage {number}: {fault.key or ''}".strip(": "))


def _unused_rooms(faults: Iterable[Fault]) -> set[str | None]:
    return {fault.room for fault in faults if fault.code == NEVER_USED}


def _plain(table: Mapping[str, object]) -> Table:
    """A copy made of dictionaries, lists, text and numbers alone."""
    if not isinstance(table, Mapping):
        raise BadInput(f"expected a dictionary of the recipe's keys, and not {table!r:.80}")
    spelt = {key: _as_written(value) for key, value in table.items()}
    try:
        plain: Table = msgspec.to_builtins(spelt, enc_hook=_number)
    except (TypeError, RecursionError) as error:
        raise BadInput(f"a recipe cannot hold this value: {error}") from None
    return plain


def _as_written(value: object) -> object:
    if isinstance(value, list | tuple):
        return [written(each) if isinstance(each, Plan) else each for each in value]
    return written(value) if isinstance(value, Plan) else value


def _number(value: Any) -> object:
    if hasattr(value, "tolist"):  # numpy's numbers and arrays
        return value.tolist()
    raise TypeError(repr(value))
