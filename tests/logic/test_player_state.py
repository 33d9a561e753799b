from latchwork.logic.network import KeyCost
from latchwork.logic.player_state import PlayerState

GATE, HATCH = KeyCost("gate", "key"), KeyCost("hatch", "key")


def test_an_item_is_taken_once_and_each_copy_counts():
    first, second = ((1, 1), "gem"), ((2, 1), "gem")
    state = PlayerState(has=("gem",)).step(items=[first])
    assert state.step(items=[first]) == state
    assert state.step(items=[first, second]).held() == {"gem": 3}


def test_a_door_takes_one_key_and_then_stays_open():
    state = PlayerState(has=("key",)).step(doors=[GATE])
    assert dict(state.held()) == {}
    assert state.step(doors=[GATE]) == state
    assert state.step(doors=[HATCH]) is None


def test_two_doors_in_one_step_take_two_keys():
    assert PlayerState(has=("key",)).step(doors=[GATE, HATCH]) is None
    assert PlayerState(has=("key",) * 3).step(doors=[GATE, HATCH]).held() == {"key": 1}


def test_a_key_behind_a_door_does_not_pay_for_it():
    assert PlayerState().step(doors=[GATE], items=[((1, 1), "key")]) is None


def test_a_second_flip_undoes_the_first():
    on = PlayerState().step(flip="red")
    assert on.held() == {"red": 1}
    assert on.step(flip="red") == PlayerState()
