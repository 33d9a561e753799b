from collections import Counter
from hashlib import shake_128

from latchwork.chance import Chance


def test_a_stream_is_shake_128_of_its_name():
    assert Chance("a").bits() == int.from_bytes(shake_128(b"a").digest(4), "little")


def test_a_fork_does_not_depend_on_what_was_drawn_before():
    used = Chance("a")
    used.sample(range(1000), 500)
    assert used.fork("b").bits() == Chance("a").fork("b").bits() != Chance("a").bits()


def test_every_order_is_as_likely():
    chance = Chance("orders")
    orders = Counter("".join(chance.shuffled("abc")) for _ in range(6000))
    assert len(orders) == 6
    assert all(880 < count < 1120 for count in orders.values())


def test_nothing_of_no_weight_is_drawn():
    chance = Chance("weights")
    assert {chance.weighted([0, 1, 1, 3, 3]) for _ in range(200)} == {1, 3}
