"""How many markers a layout's rooms could have at most, whatever the seed."""

from collections.abc import Iterator, Sequence

from latchwork.errors import Fault, Impossible, listing, suggestion
from latchwork.furnish.settings import Names, Order, Where
from latchwork.kit import ORDINARY, Template
from latchwork.kit.template import UNLIMITED
from latchwork.layouts import Layout
from latchwork.layouts.markers import Need, marker_count


def spelt(names: Names) -> frozenset[str]:
    """One name or several, in a form in which letter case does not count."""
    return frozenset(
        name.casefold() for name in ([names] if isinstance(names, str) else names or ())
    )


def wanted(orders: Sequence[Order]) -> str:
    """What some orders ask for, as the beginning of a sentence."""
    count, kinds = sum(order.count or 0 for order in orders), {order.kind for order in orders}
    what = " and ".join(f"{kind}{'s' * (count != 1)}" for kind in sorted(kinds))
    return f"{listing(o.key for o in orders)} {'need' if orders[1:] else 'needs'} {count} {what}"


def needs(orders: Sequence[Order]) -> list[Need]:
    """What layouts should choose their rooms for."""
    return [
        need for need, _, where in _groups(orders) if where.role or where.tags or where == Where()
    ]


def check_capacity(orders: Sequence[Order], layout: Layout, roles: Sequence[str]) -> None:
    """Raises `Impossible` if an exact count, or all on one kind of marker together, cannot fit."""
    for need, group, where in _groups(orders):
        if (most := _capacity(layout, roles, need, where)) < need.count:
            rooms = "the rooms" if where == Where() else "the rooms that it allows"
            problem = f"{need.what}, but {rooms} have at most {most} {need.marker} markers"
            causes = (f"\n  {fault.message}" for fault in idle(group, layout, roles) if not most)
            raise Impossible("".join([problem, *causes]))


def idle(orders: Sequence[Order], layout: Layout, roles: Sequence[str]) -> Iterator[Fault]:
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
        if not any(marker_count(template, order.marker) for template in templates):
            yield Fault(f"no room has a {order.marker} marker", warning=True, key=order.key)


def _groups(orders: Sequence[Order]) -> Iterator[tuple[Need, list[Order], Where]]:
    """The exact counts on each kind of marker together, and then each that says where, alone."""
    exact = [order for order in orders if order.count]
    markers = dict.fromkeys(order.marker for order in exact)
    groups = [([order for order in exact if order.marker == marker], Where()) for marker in markers]
    for group, where in groups + [([order], order.where) for order in exact if order.is_choosy]:
        count, for_mobs = sum(o.count or 0 for o in group), all(o.kind == "mob" for o in group)
        marker, roles, tags = group[0].marker, spelt(where.role), spelt(where.tags)
        yield Need(wanted(group), marker, count, for_mobs, roles, tags), group, where


def _capacity(layout: Layout, roles: Sequence[str], need: Need, where: Where) -> int:
    """The richest rooms, taken as often as their `max` and their role's cells allow."""
    if where.path and spelt(where.path).isdisjoint(spelt(tuple(layout.paths))):
        return 0
    marker = need.marker
    cells: dict[str, int] = {}
    for role in dict.fromkeys([*roles, ORDINARY]):
        if where.role is None or role.casefold() in spelt(where.role):
            pool = role if layout.kit.of_role(role) or layout.kit.rules.blocks else ORDINARY
            cells[pool] = cells.get(pool, 0) + layout.most_by_role.get(role, UNLIMITED)
    rooms, total = layout.most_rooms or UNLIMITED, 0
    templates = [t for pool in cells for t in layout.kit.of_role(pool) if _may_suit(t, where)]
    for template in sorted(templates, key=lambda template: -marker_count(template, marker)):
        uses = min(template.max, cells[template.role], rooms)
        cells[template.role] -= uses
        rooms -= uses if rooms < UNLIMITED else 0
        total += uses * marker_count(template, marker)
    return total


def _may_suit(template: Template, where: Where) -> bool:
    least, most = where.depth or (0, UNLIMITED)
    is_tagged = where.tags is None or not spelt(where.tags).isdisjoint(spelt(template.tags))
    return is_tagged and template.min_depth <= most and least <= template.max_depth
