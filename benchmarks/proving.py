"""The prover: plain levels, a side-view map's worth of places, and the shared plans."""

import json
import runpy

from msgspec import structs

from benchmarks.harness import median_seconds, report, scale, shared
from latchwork.chance import Chance
from latchwork.formats.plan_file import read_plan
from latchwork.logic.network import Arc, Network
from latchwork.logic.prover import prove, skippable
from latchwork.logic.requirements import Has

LARGE = {
    "large_safe": 20,
    "large_pit": 200,
    "large_switches": 200,
    "hard_gem_top_up": 200,
    "hard_refund_hub": 200,
}


def tree(size: int) -> Network:
    """Places joined as a grown level's are, the last being the goal."""
    chance = Chance("tree")
    joins = [(max(0, place - 1 - chance.below(8)), place) for place in range(1, size)]
    return Network(size, 0, size - 1, joins)


def cliffs(size: int) -> Network:
    """Stacks of ten ledges that drop freely, and are climbed with one of three abilities."""
    chance, abilities = Chance("cliffs"), [Has("boots"), Has("wings"), Has("claws")]
    arcs = []
    for ground in range(0, size, 10):
        if ground:
            arcs += Arc(ground - 10, ground), Arc(ground, ground - 10)
        for ledge in range(ground + 1, ground + 10):
            climb = (chance.pick(abilities),) if chance.happens(0.2) else ()
            arcs += Arc(ledge - 1, ledge, *climb), Arc(ledge, ledge - 1), Arc(ledge, ground)
    gives = {size // 40 * 10 * n: [ability.name] for n, ability in enumerate(abilities, 1)}
    return skippable(Network(size, 0, size - 1, arcs=arcs, gives=gives))


def seconds(network: Network, runs: int, repeats: int = 1) -> float:
    """Each proof gets a copy, since a network remembers its regions."""

    def proofs(_: int) -> None:
        for _ in range(repeats):
            assert prove(structs.replace(network)).finishable

    return median_seconds(proofs, runs) / repeats


def main() -> None:
    report("8 joined places", seconds(tree(8), 9, 2000) * 1e6, "µs", at_most=4 * scale())
    each = seconds(tree(50_000), 9) / 50_000 * 1e6
    report("50,000 joined places", each, "µs a place", at_most=0.3 * scale())
    took = seconds(cliffs(50_000), 3) * 1e3
    report("50,000 ledges, 3 abilities", took, "ms", at_most=300 * scale())
    if not (folder := shared("plans")):
        return
    for name, most in LARGE.items():
        took = seconds(read_plan(folder / f"{name}.json").network, 9) * 1e3
        report(name, took, "ms", at_most=most * scale())
    if script := shared("referee/oracle.py"):
        oracle, paths = runpy.run_path(str(script))["check"], sorted(folder.glob("LoZ*.json"))
        tables = [json.loads(path.read_text("utf-8")) for path in paths]
        theirs = median_seconds(lambda _: [oracle(table) for table in tables], 3)
        ours = sum(seconds(read_plan(path).network, 9, 5) for path in paths)
        report("the LoZ plans, against the oracle", theirs / ours, "times", at_least=20)
