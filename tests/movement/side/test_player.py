from latchwork.geometry import EAST
from latchwork.logic.network import KeyCost
from latchwork.movement.map_input import OpenDoor
from latchwork.movement.side import Player
from tests.movement.side.maps import input_of, random_map
from tests.simulated_map import STANDING
from tests.simulator import Simulator

HALL = """
    ......#..
    ......#..
    ..o...#..
    @....+..G
    #########"""


def ends(moves):
    return {move.tiles[-1] for move in moves}


def test_a_step_comes_first_and_a_jump_reports_what_it_touches():
    moves = Player(input_of(HALL)).moves((0, 3), {})
    assert moves[0].tiles == ((1, 3),)
    assert ends(moves) >= {(1, 3), (2, 3), (3, 3)}
    assert {move.touches for move in moves if move.tiles[-1] == (3, 3)} == {((2, 2),)}


def test_the_moves_depend_on_what_is_held():
    player = Player(input_of(HALL))
    assert (6, 3) not in ends(player.moves((5, 3), {}))
    assert {m.shape[0] for m in player.moves((5, 3), {"cat": 1}) if m.tiles == ((6, 3),)} == {1}


def test_a_door_takes_a_key_unless_it_is_open():
    key_cost = KeyCost("d", "key")
    player = Player(
        input_of(HALL, gates=[OpenDoor([(5, y) for y in range(4)], EAST, key_cost=key_cost)])
    )
    assert (5, 3) not in ends(player.moves((4, 3), {}))
    assert {m.opens for m in player.moves((4, 3), {"key": 1}) if m.tiles == ((5, 3),)} == {
        (key_cost,)
    }
    assert (5, 3) in ends(player.moves((4, 3), {}, opened=["d"]))


def test_single_moves_land_where_the_simulators_do():
    compared = 0
    for seed in range(60):
        drawing, options = random_map(seed)
        map_input = input_of(drawing.translate(str.maketrans("cjwigkr", "." * 7)), **options)
        simulator = Simulator(map_input)
        if (first := simulator.first()) and not simulator.has_won(first):
            todo, landings = [first, *simulator.changes(first)], set()
            for state in todo:
                for after in simulator.steps(state):
                    if after.air == STANDING or simulator.has_won(after):
                        landings.add((after.x, after.y))
                    elif after not in todo:
                        todo.append(after)
            at = first.x, first.y
            moves = Player(map_input).moves(at, dict.fromkeys(map_input.has, 1), (first.body[0], 1))
            if first.air == STANDING:
                assert ends(moves) - {at} == landings - {at}, seed
                compared += 1
    assert compared > 20
