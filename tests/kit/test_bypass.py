from latchwork.kit.room_graph.bypass import bypassed
from latchwork.logic.network import Arc
from latchwork.logic.requirements import parse


def without_passing_places(*arcs):
    left, gone = bypassed((Arc(a, b, parse(needs)) for a, b, needs in arcs), kept={0, 1})
    return {(arc.source, arc.target, str(arc.needs)) for arc in left}, gone


def test_a_way_through_a_wall_needs_what_both_its_halves_need():
    arcs = (0, 2, "claws"), (2, 0, "always"), (2, 1, "dash")
    assert without_passing_places(*arcs) == ({(0, 1, "claws and dash")}, {2})


def test_only_the_easiest_ways_are_left():
    arcs = (0, 2, "claws and dash"), (2, 1, "always"), (0, 1, "claws"), (0, 1, "wings")
    assert without_passing_places(*arcs) == ({(0, 1, "claws"), (0, 1, "wings")}, {2})


def test_a_place_in_which_a_player_could_be_stuck_stays():
    arcs = (0, 2, "always"), (2, 1, "claws")
    assert without_passing_places(*arcs) == (set(arcs), set())
