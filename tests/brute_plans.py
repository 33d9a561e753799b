"""A prover that lists every state, and random plans to try the real one against."""

from collections import Counter, defaultdict
from functools import cache

import msgspec

from latchwork.chance import Chance
from latchwork.logic.written_plan import WrittenPlan


def plan_of(**table):
    """A plan from its written form. It starts at `s` and ends at `g` unless told otherwise."""
    return msgspec.convert({"start": "s", "goal": "g"} | table, WrittenPlan).spelled_out()


class Game:
    """Every state of a plan: (node, nodes entered that give, doors opened, switches on)."""

    def __init__(self, plan):
        self.plan = plan
        self.prices = {edge.door: edge.spends for edge in plan.edges}
        self.moves = cache(self._moves)
        self.first = self._enter(plan.start, frozenset(), frozenset(), frozenset())
        self.states, sources = [self.first], defaultdict(list, {self.first: []})
        for state in self.states:
            for after in self.moves(state).values():
                if after not in sources:
                    self.states.append(after)
                sources[after].append(state)
        todo = [state for state in self.states if state[0] == plan.goal]
        self.alive = set(todo)
        while todo:
            fresh = set(sources[todo.pop()]) - self.alive
            self.alive |= fresh
            todo += fresh

    def answers(self):
        """Whether it is finishable, whether it is softlock-free, and the unreachable places."""
        reached = {state[0] for state in self.states}
        lost = [place for place, node in enumerate(self.plan.nodes) if node.id not in reached]
        return bool(self.alive), len(self.alive) == len(self.states), lost

    def after(self, play):
        """The state that a play ends in. An illegal step raises KeyError."""
        state = self.first
        for step in play:
            state = self.moves(state)[self.plan.nodes[step.to].id, step.opens, step.toggle]
        return state

    def _enter(self, node, got, opened, on):
        return node, got | {node} if self.plan.node(node).gives else got, opened, on

    def _moves(self, state):
        name, got, opened, on = state
        if name == self.plan.goal:
            return {}
        node, moves = self.plan.node(name), {}
        held = Counter([*self.plan.has, *on, *(i for n in got for i in self.plan.node(n).gives)])
        held.subtract(self.prices[door] for door in opened)
        if node.toggles and node.toggles not in on.intersection(self.plan.once):
            moves[name, None, node.toggles] = name, got, opened, on ^ {node.toggles}
        for edge in node.leaving:
            if not edge.requirement.met(held):
                continue
            if edge.door is None or edge.door in opened:
                moves[edge.target, None, None] = self._enter(edge.target, got, opened, on)
            elif held[edge.spends] > 0:
                paid = opened | {edge.door}
                moves[edge.target, edge.door, None] = self._enter(edge.target, got, paid, on)
        return moves


def random_plan(seed, most=10):
    """A small plan, as written. Each leans its own way: to drops, doors, gems or switches."""
    chance = Chance(f"plan {seed}")
    random, pick = chance.fraction, chance.pick
    names = [f"n{number}" for number in range(3 + chance.below(most - 2))]
    drops, locks, doors = (pick([0, 0.15, 0.4]) for _ in range(3))
    switches = ["red", "blue", "green"][: pick([0, 0, 0, 1, 2, 3])]
    keys = ["key", "coin"][: pick([1, 1, 2])]
    items = pick([["a"], ["a", "b"], ["a", "b", "c"], ["gem"] * 3, ["a", "gem", "gem"]])
    stock = items + keys * (pick([2, 4]) if doors else 0)

    def requirement(depth=0):
        if depth < 2 and random() < 0.25:
            return f"({requirement(depth + 1)} {pick(['and', 'or'])} {requirement(depth + 1)})"
        if switches and random() < 0.5:
            return pick(["", "not "]) + pick(switches)
        item = pick(items)
        return f"gem >= {pick([1, 2, 2, 3, 4])}" if item == "gem" else item

    def passage(a, b):
        rules = {"needs": requirement()} if random() < locks + 0.05 else {}
        if random() < doors:
            door = chance.below(9)
            rules |= {"door": f"d{door}", "spends": keys[door % len(keys)]}
        if random() >= drops:
            return [{"between": [a, b]} | rules]
        back = [{"from": b, "to": a, "needs": requirement()}] if random() < 0.6 else []
        return [{"from": a, "to": b} | rules, *back]

    pairs = [(pick(names[:number]), name) for number, name in enumerate(names) if number]
    pairs += [(pick(names), pick(names)) for _ in range(chance.below(len(names) // 2 + 2))]
    nodes = [{"id": name} for name in names]
    for node in nodes:
        if random() < 0.6:
            node["gives"] = [pick(stock) for _ in range(pick([1, 1, 1, 2]))]
    for switch in switches * pick([1, 2]):
        pick(nodes)["toggles"] = switch
    return {
        "start": names[0],
        "goal": names[-1] if random() < 0.9 else pick(names),
        "consumable": keys,
        "switches": switches,
        "nodes": nodes,
        "edges": [edge for pair in pairs for edge in passage(*pair)],
    }
