"""The moves between the nodes of a side-view map."""

from collections.abc import Callable, Collection, Iterable

from latchwork.graphs import strong_components
from latchwork.movement.side.already_covered import Pruning
from latchwork.movement.side.batches import MoveOrigin
from latchwork.movement.side.collision_rows import Contact
from latchwork.movement.side.move_finder import MoveFinder, Takeoffs
from latchwork.movement.side.nav_nodes import Exits, NavNode, NavNodes, Takeoff, add_exit
from latchwork.movement.side.requirement_masks import (
    NO_NEEDS,
)


class MoveGraph:
    """The exits of the nodes. No move leaves a node for which `is_end` is true.

    The base body goes first. Ledges that it joins in both directions are one region. The other
    bodies then start from a *group* at once: the ledges of one region in one row. Only the group's
    representative lists those moves. `trips` gives a node's exits through portals, even at an end.
    If `add_item_moves` supplies the other bodies' moves, they are not swept.
    """

    def __init__(
        self,
        nodes: NavNodes,
        is_end: Callable[[NavNode], bool],
        pruning: Pruning,
        trips: Callable[[int], Exits] | None = None,
        add_item_moves: Callable[["MoveGraph"], bool] | None = None,
    ) -> None:
        self.nodes, self.finder = nodes, MoveFinder(nodes)
        self._is_end, self._pruning, self._trips = is_end, pruning, trips
        self.exits: dict[int, Exits] = {}
        """The exits of the nodes that `explore` has reached."""
        self.regions: dict[int, int] = {}
        """For each ledge that touches no event tile, the ledge that stands for its region."""
        self.groups: dict[int, list[int]] = {}
        """For each ledge, the members of its group. The first is the representative."""
        # It is cheaper to sweep all ledges together than to wait and see which are reached.
        ledges = [n for n in range(nodes.ledge_count) if not is_end(nodes.all[n])]
        self.unexplored = self._base_exits(ledges)
        """The exits of the nodes that `explore` has not reached yet."""
        self._group_exits: dict[int, Exits] = {}
        groups = self._form_groups(ledges)
        if not (add_item_moves and add_item_moves(self)):
            self.finder.add_takeoffs(self._group_exits, self._item_takeoffs(groups), pruning)

    def add_virtual_nodes(self, takeoffs: Iterable[Iterable[Takeoff]]) -> list[int]:
        """For each set of takeoffs, a node that is on no tile and from which they are made."""
        added = {self.nodes.add_virtual(): some for some in takeoffs}
        self.finder.add_takeoffs(self.unexplored, added, self._pruning)
        return [*added]

    def explore(self, origins: Iterable[int]) -> None:
        """Fill `exits` with the origins and all that they lead to."""
        todo = [*origins]
        while reached := self._reach(todo):
            in_midair: dict[int, list[Takeoff]] = {}
            for number in reached:
                node = self.nodes.all[number]
                for way, choices in self._group_exits.get(number, {}).items():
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
                self.exits[number] = exits = self.unexplored.pop(number, {})
                for way, choices in self._trips(number).items() if self._trips else ():
                    add_exit(exits, way, choices)
                todo += [target for target, _ in exits]
        return reached

    def _base_exits(self, ledges: list[int]) -> dict[int, Exits]:
        """The exits by a change of body, and by the moves of the body that needs no item."""
        nodes = self.nodes
        exits = {number: self.finder.body_changes(number) for number in ledges}
        body = next(iter(nodes.item_choices))
        contacts, origins = nodes.spaces[body.shape].contacts, []
        for number in ledges:
            y, row, contact, phase, _ = node = nodes.all[number]
            fits = row & contacts[y].get(contact, 0) & nodes.grounds(body, y)[0]
            if fits and not nodes.survival_mask(node):
                origins.append(MoveOrigin(number, y, {phase: row}, {body: NO_NEEDS}))
        self.finder.add_moves(exits, origins, self._pruning)
        return exits

    def _form_groups(self, ledges: list[int]) -> Iterable[list[int]]:
        """Find the regions, and list the ledges that share a region and a row."""
        nodes, events = self.nodes.all, self.nodes.collision.events
        free: dict[int, list[int]] = {n: [] for n in ledges if not nodes[n].contact & events}
        for number, targets in free.items():
            for (target, key_costs), choices in self.unexplored[number].items():
                if choices == NO_NEEDS and not key_costs and target in free:
                    targets.append(target)
        self.regions = strong_components(free)
        self.finder.set_regions(self.regions)
        groups: dict[tuple[int, int], list[int]] = {}
        for number in ledges:
            key = self.regions.get(number, number), nodes[number].y
            self.groups[number] = group = groups.setdefault(key, [])
            group.append(number)
        return groups.values()

    def _item_takeoffs(self, groups: Iterable[list[int]]) -> Takeoffs:
        """For each representative, the takeoffs of its whole group that need something."""
        found = {}
        for group in groups:
            rows: dict[Contact, int] = {}
            for number in group:
                y, row, contact, _, _ = self.nodes.all[number]
                rows[contact] = rows.get(contact, 0) | row
            found[group[0]] = [
                takeoff
                for contact, row in rows.items()
                for takeoff in self.nodes.takeoffs(NavNode(y, row, contact))
                if takeoff.choices != NO_NEEDS
            ]
        return found
