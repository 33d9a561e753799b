import pytest

from latchwork.errors import Setback
from latchwork.logic.network import Arc, Network
from latchwork.logic.requirements import Has
from latchwork.planning.progression import Progression
from latchwork.planning.skips import refuse_skips


def world(*jumps):
    """The cat lies in 1; it opens 2, with the rope in 3; and the rope opens the goal, 4."""
    arcs = [Arc(0, 2, Has("cat")), Arc(2, 0), Arc(2, 4, Has("rope")), *jumps]
    return Network(5, 0, 4, [(0, 1), (2, 3)], arcs, {1: ["cat"], 3: ["rope"]})


def test_a_jump_past_a_lock_is_refused():
    progression = Progression(abilities=("cat", "rope"))
    refuse_skips(world(), progression)
    with pytest.raises(Setback, match="win without 'rope'"):
        refuse_skips(world(Arc(3, 4)), progression)
    with pytest.raises(Setback, match="win without 'cat'"):
        refuse_skips(world(Arc(0, 3)), progression)


def test_only_a_given_order_must_be_kept():
    refuse_skips(world(), Progression(abilities=("rope", "cat"), order="shuffled"))
    with pytest.raises(Setback, match="find 'cat' before 'rope'"):
        refuse_skips(world(), Progression(abilities=("rope", "cat")))
