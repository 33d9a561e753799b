"""The promises of a recipe that says where locks and items belong."""

from collections.abc import Iterator

from latchwork.assembly.entry_promises import EntryPromises
from latchwork.assembly.item_promises import ItemPromises
from latchwork.assembly.route_promises import RoutePromises
from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Failure
from latchwork.kit import Kit
from latchwork.layouts.layout import Demand
from latchwork.logic.prerequisites import LockId


class DirectedPromises:
    """Those about ways into rooms, about where items lie, and about other ways."""

    def __init__(self, kit: Kit, demand: Demand) -> None:
        self._entries = EntryPromises(kit, demand)
        self._items = items = ItemPromises(demand)
        self.confined, self.allowed_rooms = items.confined, items.allowed_rooms
        self.route_failures = RoutePromises(demand).failures

    def placement_failures(self, tile_map: TileMap) -> Iterator[Failure]:
        """The locks and items that are not where the recipe wants them."""
        yield from self._entries.failures(tile_map)
        yield from self._items.failures(tile_map)

    def own_locks(self, tile_map: TileMap) -> set[LockId]:
        """The locks that the recipe puts on roles and areas."""
        return {*self._entries.named, *self._entries.paid_doors(tile_map)}
