"""The moves between the nodes of a side-view map."""

from collections.abc import Callable, Collection, Iterable, Iterator

from latchwork.geometry import Point
from latchwork.graphs import strong_components
from latchwork.movement.side.already_covered import Pruning
from latchwork.movement.side.batches import MoveOrigin
from latchwork.movement.side.collision_rows import Contact
from latchwork.movement.side.move_finder import MoveFinder
from latchwork.movement.side.nav_nodes import Exits, NavNode, NavNodes, Takeoff, add_exit
from latchwork.movement.side.requirement_masks import NO_NEEDS, MaskChoices


class MoveGraph:
    """The exits of the nodes. No move leaves a node for which `is_end` is true.

    The base body goes first. Ledges that it joins in both directions are one region. The other
    bodies then start from a *group* at once: the ledges of one region in one row. Only the group's
    representative lists those moves. `trips` gives a node's exits through portals, even at an end.
    """

    def __init__(
        self,
        nodes: NavNodes,
        is_end: Callable[[NavNode], bool],
        pruning: Pruning,
        trips: Callable[[int], Exits] | None = None,
    ) -> None:
        self.nodes, self.finder = nodes, MoveFinder(nodes)
        self._is_end, self._pruning, self._trips = is_end, pruning, trips
        self.exits: dict[int, Exits] = {}
        """The exits of the nodes that `explore` has reached."""
        self.regions: dict[int, int] = {}
        """For each ledge that touches no event tile or outlet, one that stands for its region."""
        self.groups: dict[int, list[int]] = {}
        """For each ledge, the members of its group. The first is the representative."""
        self._unexplored: dict[int, Exits] = {}
        self._item_exits: dict[int, Exits] = {}
        self._unswept: dict[int, list[Takeoff]] = {}
        self.has_item_moves = False

    def add_virtual_nodes(self, takeoffs: Iterable[Iterable[Takeoff]]) -> list[int]:
        """For each set of takeoffs, a node that is on no tile. The next sweeps follow them."""
        added = {self.nodes.add_virtual(): [*some] for some in takeoffs}
        self._unswept |= added
        return [*added]

    def add_base_moves(self) -> None:
        """Add the changes of body, and the moves of the body that needs no item."""
        nodes, body = self.nodes, next(iter(self.nodes.item_choices))
        # It is cheaper to sweep all ledges together than to wait and see which are reached.
        ledges = [n for n in range(nodes.ledge_count) if not self._is_end(nodes.all[n])]
        self._unexplored = {number: self.finder.body_changes(number) for number in ledges}
        contacts, origins = nodes.spaces[body.shape].contacts, []
        for number in ledges:
            y, row, contact, phase, _ = node = nodes.all[number]
            fits = row & contacts[y].get(contact, 0) & nodes.grounds(body, y)[0]
            if fits and not nodes.survival_mask(node):
                origins.append(MoveOrigin(number, y, {phase: row}, {body: NO_NEEDS}))
        for number, takeoffs in self._unswept.items():
            free = [takeoff for takeoff in takeoffs if takeoff.choices == NO_NEEDS]
            origins += self.finder.origins({number: free})
            takeoffs[:] = [takeoff for takeoff in takeoffs if takeoff.choices != NO_NEEDS]
            self._unexplored[number] = {}
        self.finder.add_moves(self._unexplored, origins, self._pruning)
        self._form_groups(ledges)

    def add_item_moves(self) -> None:
        """Add all the other moves from the ledges and the virtual nodes."""
        groups = (group for number, group in self.groups.items() if number == group[0])
        takeoffs = {group[0]: self._item_takeoffs(group) for group in groups} | self._unswept
        self.finder.add_takeoffs(self._item_exits, takeoffs, self._pruning)
        self.has_item_moves = any(takeoffs.values())

    def base_moves(self) -> Iterator[tuple[int, int | Point, MaskChoices]]:
        """The base body's moves that use no key: to a node, or to a query tile and on to land."""
        for number, exits in self._unexplored.items():
            yield from ((number, target, c) for (target, keys), c in exits.items() if not keys)
        for (number, tile), outcomes in self.finder.touches.items():
            yield number, tile, outcomes.get(None, ())

    def explore(self, origins: Iterable[int]) -> None:
        """Fill `exits` with the origins and all that they lead to."""
        todo = [*origins]
        while reached := self._reach(todo):
            in_midair: dict[int, list[Takeoff]] = {}
            for number in reached:
                node = self.nodes.all[number]
                for way, choices in self._item_exits.get(number, {}).items():
                    add_exit(self.exits[number], way, choices)
                if node.body:
                    self.finder.note_midair_node(number, node.body)
                    in_midair[number] = [] if self._is_end(node) else self.nodes.takeoffs(node)
            self.finder.add_takeoffs(self.exits, in_midair, self._pruning)
            todo = [target for number in reached for target, _ in self.exits[number]]

    def separate_exits(self, group: Collection[int], lowest: int) -> dict[int, Exits]:
        """The exits that each member of a group has itself. None is left out down to a row."""
        found = {number: self.finder.body_changes(number) for number in group}
        takeoffs = {number: self.nodes.takeoffs(self.nodes.all[number]) for number in group}
        highest = min(self.nodes.all[number].y for number in group)
        self.finder.add_takeoffs(found, takeoffs, Pruning(below=max(lowest - highest, 0)))
        return found

    def _reach(self, todo: list[int]) -> list[int]:
        """Add some nodes to `exits`, with all that their known exits lead to. List the new ones."""
        reached = []
        while todo:
            number = todo.pop()
            if number not in self.exits:
                reached.append(number)
                self.exits[number] = exits = self._unexplored.pop(number, {})
                for way, choices in self._trips(number).items() if self._trips else ():
                    add_exit(exits, way, choices)
                todo += [target for target, _ in exits]
        return reached

    def _form_groups(self, ledges: list[int]) -> None:
        """Find the regions, and the ledges that share a region and a row."""
        nodes, apart = self.nodes.all, self.nodes.collision.events | self.nodes.collision.outlets
        free: dict[int, list[int]] = {n: [] for n in ledges if not nodes[n].contact & apart}
        for number, targets in free.items():
            for (target, key_costs), choices in self._unexplored[number].items():
                if choices == NO_NEEDS and not key_costs and target in free:
                    targets.append(target)
        self.regions = strong_components(free)
        self.finder.set_regions(self.regions)
        groups: dict[tuple[int, int], list[int]] = {}
        for number in ledges:
            key = self.regions.get(number, number), nodes[number].y
            self.groups[number] = group = groups.setdefault(key, [])
            group.append(number)

    def _item_takeoffs(self, group: list[int]) -> list[Takeoff]:
        """The takeoffs of a whole group that need something."""
        rows: dict[Contact, int] = {}
        for number in group:
            y, row, contact, _, _ = self.nodes.all[number]
            rows[contact] = rows.get(contact, 0) | row
        return [
            takeoff
            for contact, row in rows.items()
            for takeoff in self.nodes.takeoffs(NavNode(y, row, contact))
            if takeoff.choices != NO_NEEDS
        ]
