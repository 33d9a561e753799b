"""A plan as lines to read."""

from collections.abc import Iterator

from latchwork.logic.plan import Plan


def node_lines(plan: Plan) -> Iterator[str]:
    """Each node with what it holds and where it leads."""
    width = max(len(node.id) for node in plan.nodes)
    for node in plan.nodes:
        once = " (once)" * (node.toggles in plan.once)
        things = [*node.gives, *([f"{node.toggles} switch{once}"] if node.toggles else ())]
        ways = []
        for edge in node.leaving:
            notes = [] if edge.needs == "always" else [f"needs {edge.needs}"]
            if edge.via:
                notes.insert(0, f"by {edge.via}")
            if edge.spends:
                notes.append(f"spends {edge.spends}")
            if edge.kind:
                notes.append(f"{edge.kind} door")
            if all(back.target != node.id for back in plan.node(edge.target).leaving):
                notes.append("one-way")
            ways.append(f"{edge.target} ({', '.join(notes)})" if notes else edge.target)
        holding = f"[{', '.join(things)}] " if things else ""
        role = f"as {node.role} " if node.role else ""
        area = f"in {node.area} " if node.area else ""
        area += f"on floor {node.floor} " if node.floor is not None else ""
        yield f"{node.id:<{width}}  {role}{area}{holding}-> {', '.join(ways) or 'nowhere'}"
