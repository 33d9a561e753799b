"""A plan as its pictures show it: one line for each passage, and words for what nodes hold."""

from collections import Counter
from typing import NamedTuple

from latchwork.formats.pictures.emblems import Emblem, emblems_for
from latchwork.logic.network import named_by
from latchwork.logic.plan import Node, Plan
from latchwork.logic.requirements import ALWAYS, parse, terms
from latchwork.logic.written_plan import written


class PassageLine(NamedTuple):
    """An edge, or two that mirror each other. `keys` are the items and switches in its label."""

    source: str
    target: str
    one_way: bool
    label: str
    keys: tuple[str, ...]


def passages(plan: Plan) -> list[PassageLine]:
    found = []
    for edge in written(plan).edges:
        source, target = edge.between or (edge.source or "", edge.target or "")
        needs = parse(edge.needs or "")
        words: list[str] = [edge.via] if edge.via else []
        words += [] if needs is ALWAYS else [str(needs)]
        keys = [term.name for term in terms(needs)]
        if edge.spends:
            words.append(f"spends {edge.spends}")
            keys.append(edge.spends)
        label = ", ".join(words)
        found.append(
            PassageLine(source, target, not edge.between, label, tuple(dict.fromkeys(keys)))
        )
    return found


def holdings(node: Node) -> list[tuple[str, str]]:
    """Each item or switch in a node, with its caption."""
    items = [(item, f"{item} ×{n}" if n > 1 else item) for item, n in Counter(node.gives).items()]
    return items + ([(node.toggles, f"{node.toggles} switch")] if node.toggles else [])


def role(plan: Plan, node: Node) -> str:
    return {plan.goal: "goal", plan.start: "start"}.get(node.id) or node.role or "room"


def plan_emblems(plan: Plan) -> dict[str, Emblem]:
    return emblems_for(named_by(plan.network.arcs).union(plan.switches))
