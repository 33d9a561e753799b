"""Whether a level is one of those that its written plans allow, told from its rooms' `node`."""

import json
import re
from itertools import pairwise, product
from typing import NamedTuple

from tests.mixed.passages import passages
from tests.mixed.plays import names_in


class Mismatch(Exception):
    pass


class Reading(NamedTuple):
    """What some nodes became. `hung` has, for each node with `off`, its possible hosts."""

    first: str
    last: str
    rooms: dict
    edges: list
    hung: dict
    absent: list


def drawn_plan(level, table):
    plans = table["plan"]
    if isinstance(plans, dict):
        return plans
    [plan] = (plan for plan in plans if plan["name"] == level.generator.plan)
    return plan


def broken_plan(level, table):
    plan, rooms = drawn_plan(level, table), {room.node: room for room in level.rooms if room.node}
    if not plan.get("weight", 1):
        yield "plan.weight"
    try:
        reading = _part(plan, "", rooms, table.get("pattern", {}))
    except Mismatch as mismatch:
        yield f"plan: {mismatch}"
        return
    if reading.rooms.keys() != rooms.keys():
        yield f"plan: the nodes {reading.rooms.keys() ^ rooms.keys()}"
        return
    if (level.start.room, level.goal.room) != (rooms[reading.first].id, rooms[reading.last].id):
        yield "plan.start or plan.goal"
    for name, keys in reading.rooms.items():
        yield from _node_faults(level, rooms[name], keys)
    yield from _edge_faults(level, reading, may_add="either" in table.get("progression", {}))


def _part(plan, prefix, present, patterns):
    nodes = [{"id": node} if isinstance(node, str) else node for node in plan["nodes"]]
    read = {node["id"]: _node(node, prefix + node["id"], present, patterns) for node in nodes}
    whole = _together(read[plan["start"]].first, read[plan["goal"]].last, read.values())
    for edge in plan.get("edges", ()):
        a, b = edge.get("between") or (edge["from"], edge["to"])
        a, b = read[a].last, read[b].first
        whole.edges.extend([(a, b, edge), *[(b, a, edge)] * ("between" in edge)])
    for node in nodes:
        if "off" in node and read[node["id"]].rooms:
            hosts = [room for host in _listed(node["off"]) for room in read[host].rooms]
            whole.hung[read[node["id"]].first] = hosts
    return whole


def _node(node, name, present, patterns):
    least, most = (
        node["count"] if isinstance(node.get("count"), list) else [node.get("count", 1)] * 2
    )
    names = [f"{name}.{n}" for n in range(1, len(present) + 1)] if "count" in node else [name]
    names = [n for n in names if any(f"{room}.".startswith(f"{n}.") for room in present)]
    if not names and (node.get("chance", 1) < 1 or least == 0 or "off" in node):
        return Reading(name, name, {}, [], {}, [name])
    if not least <= len(names) <= most or not node.get("chance", 1):
        raise Mismatch(f"{name} has {len(names)} rooms")
    links = [_link(node, each, present, patterns) for each in names]
    chain = _together(links[0].first, links[-1].last, links)
    for a, b in pairwise(links):
        chain.edges.extend([(a.last, b.first, {}), (b.first, a.last, {})])
    shared = {key: node[key] for key in ("role", "tags", "data", "area") if key in node}
    for room, keys in chain.rooms.items():
        chain.rooms[room] = shared | keys
    last = chain.rooms[chain.last]
    last["gives"] = [*last.get("gives", ()), *node.get("gives", ())]
    return chain


def _link(node, name, present, patterns):
    if "pattern" not in node:
        return Reading(name, name, {name: {}}, [], {}, [])
    own = {room for room in present if room.startswith(f"{name}.")}
    for pattern in _listed(node["pattern"]):
        try:
            reading = _part(_as_used(patterns[pattern], name), f"{name}.", present, patterns)
        except Mismatch:
            continue
        if reading.rooms.keys() == own:
            return reading
    raise Mismatch(f"{name} is none of its patterns")


def _as_used(pattern, name):
    """The pattern with the names that its `local` items have in one use."""
    text = json.dumps(pattern)
    for item in pattern.get("local", ()):
        text = re.sub(rf"\b{item}\b", f"{item}_{name.replace('.', '_')}", text)
    return json.loads(text)


def _together(first, last, readings):
    whole = Reading(first, last, {}, [], {}, [])
    for each in readings:
        whole.rooms.update(each.rooms)
        whole.hung.update(each.hung)
        whole.edges.extend(each.edges)
        whole.absent.extend(each.absent)
    return whole


def _listed(value):
    return [value] if isinstance(value, str) else value


def _node_faults(level, room, keys):
    items = [e.name for e in level.entities if e.kind == "item" and e.room == room.id]
    kept = {
        "gives": all(items.count(i) >= keys["gives"].count(i) for i in keys.get("gives", ())),
        "tags": {*keys.get("tags", ())} <= {*room.tags},
        "role": keys.get("role", room.role) == room.role,
        "area": keys.get("area", room.area) == room.area,
        "data": keys.get("data", {}).items() <= (room.data or {}).items(),
    }
    return (f"plan: the {key} of {room.node}" for key, is_kept in kept.items() if not is_kept)


def _bridged(reading):
    """Each direction between two rooms, with the written edges that it stands for."""
    edges = [(a, b, [keys]) for a, b, keys in reading.edges]
    for name in reading.absent:
        ways_in, ways_out = ([edge for edge in edges if edge[end] == name] for end in (1, 0))
        edges = [edge for edge in edges if name not in edge[:2]]
        edges += [(a[0], b[1], a[2] + b[2]) for a, b in product(ways_in, ways_out) if a[0] != b[1]]
    return {(a, b): written for a, b, written in edges}


def _edge_faults(level, reading, may_add):
    ways = {(level.rooms[w.source].node, level.rooms[w.target].node): w for w in passages(level)}
    wanted = _bridged(reading)
    for name, hosts in reading.hung.items():
        if len(own := [host for host in hosts if (host, name) in ways.keys() - wanted]) != 1:
            yield f"plan: {name} hangs on {own}"
        wanted |= {pair: [] for host in own for pair in ((host, name), (name, host))}
    terrain = [level.terrain[number] for number in {*level.tiles.flat}]
    by_doors = level.movement.view == "top" and not any(kind.needs or kind.way for kind in terrain)
    for a, b in wanted.keys() - ways.keys():
        yield f"plan: no way leads from {a} to {b}"
    for (a, b), way in ways.items():
        if (a, b) in wanted:
            broken = _broken_edge_keys(level, way, wanted[a, b], by_doors)
            yield from (f"plan: the {key} from {a} to {b}" for key in broken)
        elif (by_doors and "never" not in way.needs) if (b, a) in wanted else not may_add:
            yield f"plan: a way leads from {a} to {b}"


def _broken_edge_keys(level, way, written, by_doors):
    """Terrain may stand in for what a door needs, unless the level is locked `by_doors` alone."""
    kinds = {edge["kind"] for edge in written if "kind" in edge}
    if kinds and kinds.isdisjoint(door.kind for door in way.doors):
        yield "kind"
    for edge in written:
        if by_doors and names_in(edge.get("needs", "")) - names_in(*way.needs) - {*level.has}:
            yield "needs"
        if "via" in edge and [door.kind for door in way.doors] != [edge["via"]]:
            yield "via"
        if "spends" in edge and [d.spends for d in way.doors].count(edge["spends"]) != 1:
            yield "spends"
        if not any(edge.get("data", {}).keys() <= (door.data or {}).keys() for door in way.doors):
            yield "data"
