"""What the legend's door characters need and spend, put onto the doors that are opened there."""

from msgspec import structs

from latchwork.errors import Failure, Setback
from latchwork.layouts.arrangement import Arrangement, Link
from latchwork.logic.requirements import all_of, parse


def with_door_locks(arrangement: Arrangement) -> Arrangement:
    """A door needs what both its doorways need. If both spend an item, it is paid once."""

    def locked(link: Link) -> Link:
        if not (locks := [door.lock for door in (link.door_a, link.door_b) if door.lock]):
            return link
        needs = all_of(*(parse(lock.needs or "") for lock in locks))
        forward, back = all_of(link.forward, needs), all_of(link.back, needs)
        link = structs.replace(link, forward=forward, back=back)
        for item in (lock.spends for lock in locks if lock.spends):
            link = spending(arrangement, link, item, has_key=False)
        return link

    links, spare = [*map(locked, arrangement.links)], arrangement.spare_links
    spare = [link for link in spare if not (link.door_a.lock or link.door_b.lock)]
    return structs.replace(arrangement, links=links, spare_links=spare)


def spending(arrangement: Arrangement, link: Link, item: str, *, has_key: bool) -> Link:
    """The door, which now takes an item. Raises `Setback` if it already takes another."""
    if link.spends not in (None, item):
        rooms = sorted({arrangement.rooms[n].variant.template.name for n in (link.a, link.b)})
        raise Setback(Failure("assembly.two_prices", rooms, a=link.spends, b=item))
    lacks_key = not has_key and (link.lacks_key or not link.spends)
    return structs.replace(link, spends=item, lacks_key=lacks_key)
