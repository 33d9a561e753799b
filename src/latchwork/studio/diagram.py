"""A level's plan, drawn small enough to stand beside its map, and tied to the map's rooms."""

import re
from collections.abc import Mapping

from msgspec import structs

from latchwork.formats.pictures import icons, palette
from latchwork.formats.pictures.emblems import Emblem, emblems
from latchwork.formats.pictures.marks import Icon
from latchwork.formats.pictures.room_groups import room_groups
from latchwork.formats.pictures.shapes import moved
from latchwork.formats.pictures.signs import MOST_EMBLEMS
from latchwork.formats.plan_passages import PassageLine, holdings, passages, plan_emblems
from latchwork.formats.plan_rows import rows_of
from latchwork.level import Level
from latchwork.logic.finding_order import opening_rounds
from latchwork.logic.plan import Edge, Node, Plan
from latchwork.logic.requirements import terms
from latchwork.studio.drawing import JsonObject, css, figures

# In pixels.
_DOT, _BADGE, _LOCK, _LETTER, _GAP, _ROW, _LOCKED_ROW = 14, 26, 16, 7, 7, 34, 64
_MOST_LETTERS = 16
_OUTLINED = re.compile(r"room_(\d+)(_\d+)?")


def diagram(plan: Plan, level: Level, *, named: bool) -> JsonObject:
    """A node shows its name only if the designer `named` it."""
    keys, rooms = plan_emblems(plan) | emblems(level), _rooms(plan, level)
    plan = plan if named else _without_empty_parts(_with_parts_merged(plan, rooms), rooms)
    links = passages(plan)
    colours = {room: zone.colour for zone in room_groups(level) for room in zone.rooms}
    labels = {node.id: node.id[:_MOST_LETTERS] if named else "" for node in plan.nodes}
    badges = {node.id: _badge(plan, node, keys) for node in plan.nodes}
    widths = {
        name: max(_DOT, _BADGE * bool(badges[name]) + _LETTER * len(text) + 12 * named)
        for name, text in labels.items()
    }
    spaces = dict(widths)
    for link in links:
        for name in link[:2]:
            spaces[name] = max(spaces[name], _LOCK * len(link.keys[:MOST_EMBLEMS]))
    rows, middles = rows_of(plan, {name: width + _GAP for name, width in spaces.items()})
    row_of = {name: number for number, row in enumerate(rows) for name in row}
    locked = {max(row_of[link.source], row_of[link.target]) for link in links if link.label}
    heights = [0]
    for number in range(1, len(rows)):
        heights.append(heights[-1] + (_LOCKED_ROW if number in locked else _ROW))
    nodes = [
        {
            "id": node.id,
            "label": labels[node.id],
            "room": rooms.get(node.id),
            "at": (middles[node.id], heights[row_of[node.id]]),
            "width": widths[node.id],
            "colour": css(colours.get(rooms.get(node.id, -1), palette.FLOOR)),
            "holds": [caption for _, caption in holdings(node)],
            "icon": figures(badges[node.id]),
        }
        for node in plan.nodes
    ]
    vias = {(edge.source, edge.target): edge.via for edge in plan.edges}
    edges = [
        {
            "from": link.source,
            "to": link.target,
            "one_way": link.one_way,
            "label": link.label,
            "via": vias.get((link.source, link.target)),
            "icon": figures(_padlock(link, keys)),
        }
        for link in links
    ]
    return {"nodes": nodes, "edges": edges}


def _with_parts_merged(plan: Plan, rooms: Mapping[str, int]) -> Plan:
    """Terrain cuts a room into parts. Those that open in the same round become one node again."""
    rounds, groups = opening_rounds(plan.network), dict[object, list[Node]]()
    for node in sorted(plan.nodes, key=lambda node: node.id not in (plan.start, plan.goal)):
        is_alone = node.id == plan.goal or node.id not in rooms or not rounds
        group = node.id if is_alone else (rooms[node.id], rounds.get(plan.numbers[node.id]))
        groups.setdefault(group, []).append(node)
    heads = {part.id: parts[0].id for parts in groups.values() for part in parts}
    nodes = [
        Node(
            parts[0].id,
            tuple(item for part in parts for item in part.gives),
            next((part.toggles for part in parts if part.toggles), None),
        )
        for parts in groups.values()
    ]
    edges: dict[object, Edge] = {}
    # Of several edges between two parts of a room, show only the one with the fewest needs.
    for edge in sorted(plan.edges, key=lambda edge: len(list(terms(edge.requirement)))):
        source, target = heads[edge.source], heads[edge.target]
        is_inner = source in rooms and rooms[source] == rooms.get(target)
        if source != target:
            joined = structs.replace(edge, source=source, target=target)
            edges.setdefault((source, target) if is_inner else joined, joined)
    return structs.replace(plan, nodes=nodes, edges=list(edges.values()))


def _without_empty_parts(plan: Plan, rooms: Mapping[str, int]) -> Plan:
    """Leave out each part of a room that holds nothing and leads nowhere."""
    near: dict[str, set[str]] = {node.id: set() for node in plan.nodes}
    for edge in plan.edges:
        near[edge.source].add(edge.target)
        near[edge.target].add(edge.source)
    kept = {plan.start, plan.goal, *(node.id for node in plan.nodes if holdings(node))}
    todo = [name for name in near if name in rooms]
    for name in todo:
        if name not in kept and len(near.get(name, ())) == 1:
            [other] = near[name]
            if rooms.get(other) == rooms[name]:
                del near[name]
                near[other].discard(name)
                todo.append(other)
    nodes = [node for node in plan.nodes if node.id in near]
    edges = [edge for edge in plan.edges if edge.source in near and edge.target in near]
    return structs.replace(plan, nodes=nodes, edges=edges)


def _badge(plan: Plan, node: Node, keys: Mapping[str, Emblem]) -> Icon:
    if node.id in (plan.start, plan.goal):
        return icons.START_FLAG if node.id == plan.start else icons.GOAL_STAR
    if node.toggles and node.toggles in keys:
        return icons.switch(keys[node.toggles].icon())
    if name := next((item for item in node.gives if item in keys), None):
        emblem = keys[name].icon()
        return moved(icons.key(emblem) if name in plan.consumable else emblem, scale=0.72)
    return moved(icons.CHEST, scale=0.85) if node.gives else ()


def _padlock(link: PassageLine, keys: Mapping[str, Emblem]) -> Icon:
    shown = [keys[key].icon(f"not {key}" in link.label) for key in link.keys[:MOST_EMBLEMS]]
    return icons.lock(shown) if shown else ()


def _rooms(plan: Plan, level: Level) -> dict[str, int]:
    """The room of each node: one laid out for it, or else the one that it was named after."""
    if by_node := {room.node: room.id for room in level.rooms if room.node}:
        return by_node
    matches = (_OUTLINED.fullmatch(node.id) for node in plan.nodes)
    named = {match[0]: int(match[1]) for match in matches if match}
    return named | {plan.start: level.start.room, plan.goal: level.goal.room}
