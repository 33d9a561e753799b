from latchwork.logic.network import Arc, Network, Step
from latchwork.logic.requirements import Has
from latchwork.planning.shape import shape


def test_a_straight_walk_is_linear_and_never_backtracks():
    assert shape(Network(3, 0, 2, joins=[(0, 1), (1, 2)]), [Step(1), Step(2)]) == (1, 0)


def test_a_lock_on_a_detour_lowers_linearity_and_its_steps_back_count():
    arcs = [Arc(0, 1, Has("bow")), Arc(1, 0, Has("bow")), Arc(0, 2, Has("red"))]
    play = [Step(1), Step(1, toggle="red"), Step(0), Step(2)]
    assert shape(Network(3, 0, 2, arcs=arcs), play) == (1 / 2, 1 / 3)
