"""Whether the finished tiles keep a written plan's locks, which a jump across a doorway may not."""

from msgspec import structs

from latchwork.errors import Setback
from latchwork.layouts.graph.blueprint import Blueprint
from latchwork.layouts.graph.parts import surely_held
from latchwork.layouts.site import Site
from latchwork.logic.prover import prove

_NOTHING = ""


def refuse_shortcuts(site: Site) -> None:
    """Raise `Setback` if the goal, an item or a switch can be had without an ability that the plan
    puts before it."""
    plan, network = site.arrangement.plan, site.ways.network
    assert plan
    abilities = site.kit.gate_keys | site.kit.movement.with_items.keys()
    held = surely_held(Blueprint(plan), abilities)
    things = [thing for thing in site.things if thing.room < len(held)]
    for item in sorted({item for thing in things for item in held[thing.room]} - {*plan.has}):
        gives = {
            at: [_NOTHING if n == item else n for n in names] for at, names in network.gives.items()
        }
        lost = frozenset(prove(structs.replace(network, gives=gives)).unreachable or ())
        for thing in things:
            places = site.ways.places(thing.room, thing.x, thing.y)
            if item in held[thing.room] and not lost.issuperset(places):
                node = plan.nodes[thing.room].id
                raise Setback(f"the terrain lets the player into {node!r} without {item!r}")
