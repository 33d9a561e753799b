"""How many markers a layout's rooms could have at most, whatever the seed."""

from collections.abc import Iterator, Sequence

from latchwork.errors import Fault, Impossible, listing, suggestion
from latchwork.furnish.settings import Names, Order, Where
from latchwork.kit import ORDINARY, Template
from latchwork.kit.template import UNLIMITED
from latchwork.layouts import Layout
from latchwork.layouts.markers import marker_count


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


def check_capacity(orders: Sequence[Order], layout: Layout, roles: Sequence[str]) -> None:
    """Raises `Impossible` if an exact count, or all on one kind of marker together, cannot fit."""
    exact = [order for order in orders if order.count]
    groups = [([order], order.where) for order in exact]
    for marker in dict.fromkeys(order.marker for order in exact):
        groups.append(([order for order in exact if order.marker == marker], Where()))
    for group, where in groups:
        marker = group[0].marker
        most = _capacity(layout, roles, marker, where)
        if most < sum(order.count or 0 for order in group):
            rooms = "the rooms" if where == Where() else "the rooms that it allows"
            problem = f"{wanted(group)}, but {rooms} have at most {most} {marker} markers"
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


def _capacity(layout: Layout, roles: Sequence[str], marker: str, where: Where) -> int:
    """The richest rooms, taken as often as their `max` and their role's cells allow."""
    if where.path and spelt(where.path).isdisjoint(spelt(tuple(layout.paths))):
        return 0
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
