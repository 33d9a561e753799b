"""How many markers a layout's rooms could have at most, whatever the seed."""

from collections.abc import Iterator, Sequence

from latchwork.errors import Failure, Fault, Impossible
from latchwork.furnish.settings import NameOrNames, PopulateTable, Where
from latchwork.kit import ORDINARY, Template
from latchwork.kit.template import UNLIMITED
from latchwork.layouts import Layout
from latchwork.phrases import listing, plural, quantity, suggestion
from latchwork.placement.markers import Need, gets_marker, marked

_OTHERS = ""
"""Stands for all the roles that a layout gives no number of their own."""


class EnoughInRoom(Need, frozen=True):
    """The need of `per_room`. A room is worth 1 if it has the `least` markers, and else 0."""

    least: int = 1

    def worth(self, template: Template, role: str) -> int:
        return int(super().worth(template, role) >= self.least)


class LimitedInRoom(Need, frozen=True):
    """The need of an exact count that may use only the `most` markers of each room."""

    most: int = 1

    def worth(self, template: Template, role: str) -> int:
        return min(super().worth(template, role), self.most)


def casefolded(names: NameOrNames) -> frozenset[str]:
    """One name or several, in a form in which letter case does not count."""
    return frozenset(
        name.casefold() for name in ([names] if isinstance(names, str) else names or ())
    )


def wanted(tables: Sequence[PopulateTable]) -> str:
    """What some tables ask for, as the beginning of a sentence."""
    count, kinds = sum(table.count or 0 for table in tables), {table.kind for table in tables}
    what = " and ".join(plural(kind, count) for kind in sorted(kinds))
    keys = list(dict.fromkeys(table.key for table in tables))
    return f"{listing(keys)} {'need' if keys[1:] else 'needs'} {count} {what}"


def wanted_per_room(table: PopulateTable) -> str:
    return f"{table.key}.per_room needs {quantity(table.least_per_room, table.kind)} in each room"


def needs(tables: Sequence[PopulateTable]) -> list[Need]:
    """What layouts should choose their rooms for."""
    totals = [
        need for need, _, where in _groups(tables) if where.role or where.tags or where == Where()
    ]
    return [*totals, *(enough_in_room(table) for table in tables if table.least_per_room)]


def enough_in_room(table: PopulateTable) -> EnoughInRoom:
    """Its count is 1, since layouts refuse a count that they cannot reach."""
    markers = _usable_markers([table], table.where)
    return EnoughInRoom(wanted_per_room(table), table.marker, 1, *markers, table.least_per_room)


def _usable_markers(
    tables: Sequence[PopulateTable], where: Where
) -> tuple[bool, frozenset[str], frozenset[str]]:
    """The fields of a `Need` that say if it is for mobs, and its rooms' roles and tags."""
    is_for_mobs = all(table.kind == "mob" for table in tables)
    return is_for_mobs, casefolded(where.role), casefolded(where.tags)


def _check_each_room(table: PopulateTable, layout: Layout, roles: Sequence[str]) -> None:
    """Raises `Impossible` if every level has a room with fewer markers than `per_room` needs."""
    where, need, kit = table.where, enough_in_room(table), layout.kit
    if where.path or where.area or where.depth:
        return
    sure: list[tuple[str, Sequence[Template]]]
    if kit.rules.blocks:
        sure = [("spawn", kit.of_role("spawn"))]
    else:
        sure = [(t.role, (t,)) for t in kit.templates if t.min and t.role != ORDINARY]
        ends = ["start"] if layout.most_rooms == 1 else ["start", "goal"]
        sure += ((role, kit.serving(role)) for role in ends if role in roles)
    for role, rooms in sure:
        lacking = [t.name for t in rooms if need.allows(t, role) and not need.worth(t, role)]
        if lacking and len(lacking) == len(rooms):
            facts = {"need": need.what, "marker": table.marker, "role": role}
            raise Impossible(Failure("furnish.too_many_per_room", lacking, **facts))


def check_capacity(tables: Sequence[PopulateTable], layout: Layout, roles: Sequence[str]) -> None:
    """Raises `Impossible` if an exact count, or all on one kind of marker together, cannot fit."""
    for table in tables:
        if table.least_per_room:
            _check_each_room(table, layout, roles)
    for need, group, where in _groups(tables):
        if (most := _capacity(layout, roles, need, where)) < need.count:
            if isinstance(need, LimitedInRoom):
                code = "furnish.too_many_for_most"
            else:
                code = "furnish.too_many" if where == Where() else "furnish.too_many_where"
            warnings = () if most else unmatched_tables(group, layout, roles)
            causes = "".join(f"\n  {fault.message}" for fault in warnings)
            rooms = [t.name for t in layout.kit.templates if t.weight and need.worth(t, t.role)]
            raise Impossible(
                Failure(code, rooms, need=need.what, most=most, marker=need.marker, causes=causes)
            )


def unmatched_tables(
    tables: Sequence[PopulateTable], layout: Layout, roles: Sequence[str]
) -> Iterator[Fault]:
    """A warning for each table that asks for something that the recipe does not have."""
    templates = [template for template in layout.kit.templates if template.weight]
    known = {
        "role": [*roles, ORDINARY],
        "path": list(layout.paths),
        "area": [area.name for area in layout.demand.structure.areas],
        "tags": [tag for template in templates for tag in template.tags],
    }
    for table in tables:
        for part, names in known.items():
            for name in sorted(casefolded(getattr(table.where, part)) - casefolded(tuple(names))):
                message = f"no room has the {part.rstrip('s')} {name!r}{suggestion(name, names)}"
                yield Fault(message, warning=True, key=f"{table.key}.{part}")
        is_given = any(
            gets_marker(role, table.marker) and layout.most_by_role.get(role) for role in roles
        )
        if not (is_given or any(marked(template, table.marker) for template in templates)):
            is_drawn = any(template.drawing.source.has_art for template in templates)
            advice = "; [mapping] can make one of any object or tile" * is_drawn
            yield Fault(f"no room has a {table.marker} marker{advice}", warning=True, key=table.key)


def _groups(tables: Sequence[PopulateTable]) -> Iterator[tuple[Need, list[PopulateTable], Where]]:
    """The exact counts on each kind of marker together, and then each that says where, alone."""
    exact = [table for table in tables if table.count]
    names = dict.fromkeys(table.marker for table in exact)
    groups = [([table for table in exact if table.marker == name], Where()) for name in names]
    groups += (([table], table.where) for table in exact if table.has_filter)
    for group, where in groups:
        count = sum(table.count or 0 for table in group)
        need = Need(wanted(group), group[0].marker, count, *_usable_markers(group, where))
        yield need, group, where
    for table in exact:
        if table.per_room and table.count:
            markers, most = _usable_markers([table], table.where), table.most_per_room
            need = LimitedInRoom(wanted([table]), table.marker, table.count, *markers, most)
            yield need, [table], table.where


def _capacity(layout: Layout, roles: Sequence[str], need: Need, where: Where) -> int:
    """The markers of the best rooms, each used as often as its `max` and its role allow."""
    least, most = where.depth or (0, UNLIMITED)
    # Each step of depth takes a room, and only the start lies at 0.
    rooms = ((layout.most_rooms or UNLIMITED) - least) if most else 1
    lacks_path = where.path and casefolded(where.path).isdisjoint(casefolded(tuple(layout.paths)))
    if rooms <= 0 or lacks_path:
        return 0
    kit, others = layout.kit, layout.most_of_other_roles
    left = {_OTHERS: UNLIMITED if others is None else others, **layout.most_by_role}
    quotas: dict[Template, list[str]] = {}
    worth: dict[Template, int] = {}
    for role in dict.fromkeys([*roles, ORDINARY]):
        for template in kit.of_role(role) if kit.rules.blocks else kit.serving(role):
            is_in_depth = template.min_depth <= most and least <= template.max_depth
            if is_in_depth and need.allows(template, role):
                quotas.setdefault(template, []).append(role if role in left else _OTHERS)
                if left.get(role, True):
                    worth[template] = max(worth.get(template, 0), need.worth(template, role))
    # A room with a `min` takes the place of a better one, unless it may lie where no mob does.
    owed = {t: t.min for t in worth if where == Where() and not kit.rules.blocks}
    best_first = sorted(worth, key=worth.__getitem__, reverse=True)
    total = 0
    for template, allowed in [*owed.items(), *((t, t.max - owed.get(t, 0)) for t in best_first)]:
        # Roles with a number of their own go first, since other rooms may want the shared one.
        for quota in sorted(quotas[template], key=_OTHERS.__eq__):
            taken = min(allowed, left[quota], rooms)
            allowed, left[quota], rooms = allowed - taken, left[quota] - taken, rooms - taken
            total += taken * worth[template]
    return total
