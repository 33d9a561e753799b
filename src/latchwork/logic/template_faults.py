"""What is wrong with the keys that make plans vary. Each fault is a key and a message."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from latchwork.logic.plan import MAX_NODES
from latchwork.logic.requirements import is_name
from latchwork.logic.template_parts import TemplatePart
from latchwork.logic.written_plan import MAX_PLANS, WrittenNode, WrittenPlan
from latchwork.phrases import listing, suggestion

MAX_PATTERN_NESTING = 16
_HOW_TO_GET_PATTERNS = '; write [pattern.NAME], or include = ["latchwork:patterns"]'
KeyFaults = Iterator[tuple[str, str]]


def choice_faults(plans: Sequence[WrittenPlan], keys: Sequence[str]) -> KeyFaults:
    """`keys` begin the keys of each plan."""
    if not 0 < len(plans) <= MAX_PLANS:
        yield "plan", f"give at least one plan, and no more than the limit of {MAX_PLANS:,}"
        return
    if not any(plan.weight for plan in plans):
        yield f"{keys[0]}weight", "every plan has a weight of 0, so none can be drawn"
    names = set[str | None]()
    for plan, key in zip(plans, keys, strict=True):
        if plan.name and plan.name in names:
            yield f"{key}name", f"two plans are named {plan.name!r}"
        if sorted(plan.has) != sorted(plans[0].has):
            yield f"{key}has", "the plans differ in `has`, but a stage starts with one set of items"
        names.add(plan.name)


def nesting_faults(patterns: Mapping[str, TemplatePart]) -> KeyFaults:
    try:
        order = innermost_first(patterns)
    except CycleError as error:
        circle = error.args[1][::-1]
        yield patterns[circle[0]].key[:-1], f"it holds itself: {' → '.join(circle)}"
        return
    depths: dict[str, int] = {}
    for name in order:
        depths[name] = 1 + max((depths.get(n, 0) for n in patterns[name].patterns), default=0)
        if depths[name] == MAX_PATTERN_NESTING + 1:
            message = f"patterns are nested past the limit of {MAX_PATTERN_NESTING}"
            yield patterns[name].key[:-1], message


def innermost_first(patterns: Mapping[str, TemplatePart]) -> list[str]:
    order = TopologicalSorter({name: part.patterns for name, part in patterns.items()})
    return [name for name in order.static_order() if name in patterns]


def part_faults(part: TemplatePart, patterns: Mapping[str, TemplatePart]) -> KeyFaults:
    yield from _local_faults(part)
    if not part.varying:
        return
    named = {node.id: node for node in part.nodes}
    beside = _neighbours(part, named)
    for number, node in enumerate(part.nodes):
        faults = [
            *_count_faults(node),
            *_name_faults(node, named, patterns),
            *_absence_faults(node, part, named, beside[node.id]),
        ]
        yield from ((f"{part.key}nodes[{number}].{key}", message) for key, message in faults)
    try:
        _ = part.hosts_first
    except CycleError as error:
        circle = " off ".join(error.args[1][::-1])
        yield f"{part.key}nodes", f"a node cannot hang on itself: {circle}"


def _local_faults(part: TemplatePart) -> KeyFaults:
    nodes = part.nodes if part.local else ()
    known = {*part.written.switches, *(item for node in nodes for item in node.gives)}
    for name in part.local:
        if name not in known:
            message = f"{name!r} is not in its `switches`, and none of its nodes gives it"
            yield f"{part.key}local", message + suggestion(name, known)
        elif not is_name(name):
            yield f"{part.key}local", f"{name!r} is no name: use letters, digits and '_'"


def _count_faults(node: WrittenNode) -> KeyFaults:
    least, most = node.counts
    if not 0 <= least <= most:
        yield "count", "expected a number from 0 up, or [least, most] with the least first"
    elif most > MAX_NODES:
        yield "count", f"{most:,} rooms are past the limit of {MAX_NODES:,}"


def _name_faults(
    node: WrittenNode, named: Mapping[str, WrittenNode], patterns: Mapping[str, TemplatePart]
) -> KeyFaults:
    for key, value in (("off", node.off), ("pattern", node.pattern)):
        if value == ():
            yield key, "the list is empty; name at least one"
    for name in node.hosts:
        if name not in named:
            yield "off", f"no node is named {name!r}{suggestion(name, named)}"
    for name in node.patterns:
        if name not in patterns:
            hint = suggestion(name, patterns) or _HOW_TO_GET_PATTERNS
            yield "pattern", f"no pattern is named {name!r}{hint}"
    if node.toggles and node.patterns:
        yield "toggles", "a room has one switch, so put it on a node of the pattern"
    for owner in (node.id[:at] for at, letter in enumerate(node.id) if letter == "."):
        if owner in named and named[owner].has_parts:
            yield "id", f"names that begin with '{owner}.' are for the rooms of {owner!r}"


def _absence_faults(
    node: WrittenNode,
    part: TemplatePart,
    named: Mapping[str, WrittenNode],
    beside: set[tuple[str, int]],
) -> KeyFaults:
    """A node may be left out by its own keys, or since all that it may hang on is left out."""
    hosts = [named[name] for name in node.hosts if name in named]
    if node.is_optional:
        key = "chance" if node.chance < 1 else "count"
    elif hosts and all(host.is_optional or host.hosts for host in hosts):
        key = "off"
    else:
        return
    if node.id in (part.written.start, part.written.goal):
        if key != "off" or all(host.is_optional for host in hosts):
            yield key, f"{node.id!r} is the start or the goal, so it cannot be left out"
    elif key != "off" and len(beside) + bool(hosts) > 2:
        names = listing(sorted({name for name, _ in beside} | {*node.hosts}))
        yield key, f"only a dead end or a node with two neighbours can be left out; it has {names}"


def _neighbours(
    part: TemplatePart, named: Mapping[str, WrittenNode]
) -> Mapping[str, set[tuple[str, int]]]:
    """The two ends of a chain or a pattern are different neighbours."""
    beside = defaultdict[str, set[tuple[str, int]]](set)
    for edge in part.written.edges:
        for end, name in enumerate(edge.ends):
            has_parts = name in named and named[name].has_parts
            beside[edge.ends[1 - end]].add((name, end * has_parts))
    return beside
