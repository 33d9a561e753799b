"""How many markers a layout's rooms could have at most, whatever the seed."""

from collections.abc import Iterator, Sequence

from latchwork.errors import Fault, Impossible
from latchwork.furnish.settings import Names, PopulateTable, Where
from latchwork.kit import ORDINARY, Template
from latchwork.kit.template import UNLIMITED
from latchwork.layouts import Layout
from latchwork.phrases import listing, plural, suggestion
from latchwork.placement.markers import Need, gets_marker, marked

_OTHERS = ""
"""Stands for all the roles that a layout gives no number of their own."""


def spelt(names: Names) -> frozenset[str]:
    """One name or several, in a form in which letter case does not count."""
    return frozenset(
        name.casefold() for name in ([names] if isinstance(names, str) else names or ())
    )


def wanted(orders: Sequence[PopulateTable]) -> str:
    """What some orders ask for, as the beginning of a sentence."""
    count, kinds = sum(order.count or 0 for order in orders), {order.kind for order in orders}
    what = " and ".join(plural(kind, count) for kind in sorted(kinds))
    keys = list(dict.fromkeys(order.key for order in orders))
    return f"{listing(keys)} {'need' if keys[1:] else 'needs'} {count} {what}"


def needs(orders: Sequence[PopulateTable]) -> list[Need]:
    """What layouts should choose their rooms for."""
    return [
        need for need, _, where in _groups(orders) if where.role or where.tags or where == Where()
    ]


def check_capacity(orders: Sequence[PopulateTable], layout: Layout, roles: Sequence[str]) -> None:
    """Raises `Impossible` if an exact count, or all on one kind of marker together, cannot fit."""
    for need, group, where in _groups(orders):
        if (most := _capacity(layout, roles, need, where)) < need.count:
            rooms = "the rooms" if where == Where() else "the rooms that it allows"
            problem = f"{need.what}, but {rooms} have at most {most} {need.marker} markers"
            causes = (f"\n  {fault.message}" for fault in idle(group, layout, roles) if not most)
            raise Impossible("".join([problem, *causes]))


def idle(orders: Sequence[PopulateTable], layout: Layout, roles: Sequence[str]) -> Iterator[Fault]:
    """A warning for each table that asks for something that the recipe does not have."""
    templates = [template for template in layout.kit.templates if template.weight]
    known = {
        "role": [*roles, ORDINARY],
        "path": list(layout.paths),
        "tags": [tag for template in templates for tag in template.tags],
    }
    for order in orders:
        for part, names in known.items():
            for name in sorted(spelt(getattr(order.where, part)) - spelt(tuple(names))):
                message = f"no room has the {part.rstrip('s')} {name!r}{suggestion(name, names)}"
                yield Fault(message, warning=True, key=f"{order.key}.{part}")
        is_given = any(
            gets_marker(role, order.marker) and layout.most_by_role.get(role) for role in roles
        )
        if not (is_given or any(marked(template, order.marker) for template in templates)):
            is_drawn = any(template.drawing.source.has_art for template in templates)
            advice = "; [mapping] can make one of any object or tile" * is_drawn
            yield Fault(f"no room has a {order.marker} marker{advice}", warning=True, key=order.key)


def _groups(orders: Sequence[PopulateTable]) -> Iterator[tuple[Need, list[PopulateTable], Where]]:
    """The exact counts on each kind of marker together, and then each that says where, alone."""
    exact = [order for order in orders if order.count]
    markers = dict.fromkeys(order.marker for order in exact)
    groups = [([order for order in exact if order.marker == marker], Where()) for marker in markers]
    for group, where in groups + [([order], order.where) for order in exact if order.is_choosy]:
        count, for_mobs = sum(o.count or 0 for o in group), all(o.kind == "mob" for o in group)
        marker, roles, tags = group[0].marker, spelt(where.role), spelt(where.tags)
        yield Need(wanted(group), marker, count, for_mobs, roles, tags), group, where


def _capacity(layout: Layout, roles: Sequence[str], need: Need, where: Where) -> int:
    """The richest rooms, taken as often as their `max` and the rooms of their roles allow."""
    least, most = where.depth or (0, UNLIMITED)
    # Each step of depth takes a room, and only the start lies at 0.
    rooms = (layout.most_rooms or UNLIMITED) - least if most else 1
    if rooms <= 0 or (where.path and spelt(where.path).isdisjoint(spelt(tuple(layout.paths)))):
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
    # A room with a `min` takes a richer one's place, unless it may lie where the mobs do not.
    owed = {t: t.min for t in worth if where == Where() and not kit.rules.blocks}
    richest = sorted(worth, key=worth.__getitem__, reverse=True)
    total = 0
    for template, allowed in [*owed.items(), *((t, t.max - owed.get(t, 0)) for t in richest)]:
        # Roles with a number of their own go first, since other rooms may want the shared one.
        for quota in sorted(quotas[template], key=_OTHERS.__eq__):
            taken = min(allowed, left[quota], rooms)
            allowed, left[quota], rooms = allowed - taken, left[quota] - taken, rooms - taken
            total += taken * worth[template]
    return total
