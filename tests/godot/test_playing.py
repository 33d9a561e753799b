"""A CharacterBody2D plays levels in real Godot, under the add-on's rules."""

import json
import shutil
from itertools import pairwise

import numpy as np
import pytest
from msgspec import structs

import latchwork
from latchwork.geometry import EAST, SOUTH
from latchwork.level import Door, Entity
from latchwork.level.hand_made import bare_level
from latchwork.level.route import winning_route
from latchwork.movement.terrain import BASIC_TERRAIN, Movement, Terrain
from tests.godot.engine import HERE, ROOT, run_in_godot
from tests.towers import tower

DEMO = ROOT / "godot" / "demo"
VIEWS = ("top_down", "side_view")
TERRAIN = {
    "~": Terrain("water", needs="fins"),
    "R": Terrain("rock", needs="fins", firm=True),
    "L": Terrain("gate", spends="key"),
    "M": Terrain("bars", spends="key"),
    ">": Terrain("ledge", way=EAST),
    "x": Terrain("spikes", deadly=True),
}
ENTITIES = {
    "@": ("start", "start"),
    "G": ("goal", "goal"),
    "k": ("item", "key"),
    "f": ("item", "fins"),
    "s": ("switch", "lever"),
}
DOORS = {
    "1": (EAST, "always", "never"),
    "2": (EAST, "lever", "lever"),
    "3": (SOUTH, "fins", "fins"),
}
USE, DOWN = "use", "down"

# A map inside its walls, where the player steers, and the tile on which they end.
TOP_DOWN = {
    "gated terrain stops a player who lacks its item": ("@.~.", [(4, 1)], (2, 1)),
    "gated terrain lets its item through": ("@f~.", [(4, 1)], (4, 1)),
    "a one-way door does not let the player back": ("@1..", [(4, 1), (1, 1)], (3, 1)),
    "an arrow does not let the player back": ("@>>.", [(4, 1), (1, 1)], (4, 1)),
    "an arrow is not entered from the side": ("@\n>", [(1, 2)], (1, 1)),
    "a switch must be flipped": ("@s2.", [(4, 1)], (2, 1)),
    "a switch opens its door": ("@s2.", [(2, 1), USE, (4, 1)], (4, 1)),
    "a switch shuts it again": ("@s2.", [(2, 1), USE, USE, (4, 1)], (2, 1)),
    "a patch is paid for once": ("@kLM.L.", [(5, 1), (1, 1), (7, 1)], (5, 1)),
}
SIDE_VIEW = {
    "firm terrain bears a player who lacks its item": (".\n@\nR\n.\n.", [DOWN], (1, 2)),
    "firm terrain bears a player who has it": ("f\n@\nR\n.\n.", [(1, 5)], (1, 2)),
    "firm terrain is dropped through": ("f\n@\nR\n.\n.", [DOWN], (1, 5)),
    "a locked floor door bears the player": (".\n@\n3\n.\n.", [DOWN], (1, 2)),
    "an unlocked floor door is dropped through": ("f\n@\n3\n.\n.", [DOWN], (1, 5)),
    "other gated terrain is fallen through": ("f\n@\n~\n.\n.", [(1, 5)], (1, 5)),
}
HAZARDS = {"spikes": ("...\n@x.", [(3, 2)], None), "water": ("...\n@~.", [(3, 2)], None)}


def drawn(text, view):
    """A level of one corridor. Its goal, which a level must have, is in the wall."""
    grid = np.pad([list(row) for row in text.split("\n")], 1, constant_values="#")
    cells = [(x, y, str(character)) for (y, x), character in np.ndenumerate(grid)]
    numbers = {"#": 1} | {character: n for n, character in enumerate(TERRAIN, 3)}
    tiles = np.array([[numbers.get(c, 2) for c in row] for row in grid], np.uint8)
    movement = Movement(view=view.split("_")[0])
    return structs.replace(
        bare_level(tiles, (*BASIC_TERRAIN, *TERRAIN.values()), movement),
        entities=tuple(Entity(*ENTITIES[c], x, y, 0) for x, y, c in cells if c in ENTITIES),
        doors=tuple(Door(0, (0, 0), ((x, y),), *DOORS[c]) for x, y, c in cells if c in DOORS),
    )


def steered(step):
    if step == DOWN:
        return {"to": (1, 5), "climbs": True}
    return step if step == USE else {"to": step}


def top_down_moves(level):
    route = winning_route(level)
    pits = {portal.source for portal in level.portals if portal.forced}
    return [
        {"to": to} if abs(to[0] - at[0]) + abs(to[1] - at[1]) == 1 else USE
        for at, to in pairwise(route)
        if at not in pits
    ]


def side_view_moves(level):
    """The winning play, cut into moves that each end where the body stands."""
    route, moves, since = winning_route(level), [], 0
    for place, (x, y) in enumerate(route[1:], 1):
        here, below = (level.terrain[level.tiles[y + down, x]] for down in (0, 1))
        rises = place + 1 < len(route) and route[place + 1][1] < y < route[place - 1][1]
        if here.ladder or below.ladder or below.solid or (below.platform and not rises):
            (left, row), top = route[since], min(row for _, row in route[since : place + 1])
            climbs = place - since == 1 and left == x and (here.ladder or below.ladder)
            jump = {"top": top} if top < row and not climbs else {}
            moves.append({"to": (x, y), "climbs": climbs or here.ladder} | jump)
            since = place
    return moves


def demo_level(view):
    return latchwork.load(DEMO / f"{view}.json")


def without_keys(level):
    return structs.replace(level, entities=tuple(e for e in level.entities if e.name != "key"))


def play_all(folder):
    plays = {}
    shutil.copytree(ROOT / "godot", folder, dirs_exist_ok=True)

    def add(name, view, level, moves, **more):
        latchwork.save(level, folder / f"{len(plays)}.json")
        plays[name] = {"scene": view, "source": f"res://{len(plays)}.json", "moves": moves} | more

    for view, moves_of in zip(VIEWS, (top_down_moves, side_view_moves), strict=True):
        level = demo_level(view)
        add(view, view, level, moves_of(level), source=f"res://demo/{view}.json")
        add(f"{view} without keys", view, without_keys(level), moves_of(level), picture=True)
    add("tower", "top_down", tower(), top_down_moves(tower()))
    add("locked stairs", "top_down", tower(), [*map(steered, [(3, 4), USE])])
    for view, cases in zip(VIEWS, (TOP_DOWN, SIDE_VIEW | HAZARDS), strict=True):
        for name, (text, steps, _) in cases.items():
            add(name, view, drawn(text, view), [*map(steered, steps)])
    (folder / "plays.json").write_text(json.dumps(plays))
    return run_in_godot(folder, (HERE / "playing.gd").read_text("utf-8"))


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return play_all(tmp_path_factory.mktemp("game"))


def events(play, kind):
    return [detail for own, detail in play["events"] if own == kind]


@pytest.mark.parametrize("view", VIEWS)
def test_the_demos_levels_are_sound(view):
    assert latchwork.check(DEMO / f"{view}.json").sound
    assert latchwork.load(DEMO / f"{view}.toml").generate(1).movement == demo_level(view).movement


@pytest.mark.parametrize("view", VIEWS)
def test_the_winning_play_reaches_the_goal_and_spends_its_key(played, view):
    level, play = demo_level(view), played.reports[view]
    assert play["tile"] == [level.goal.x, level.goal.y]
    assert events(play, "goal") and not events(play, "hazard")
    assert play["held"]["key"] == 0


@pytest.mark.parametrize("view", VIEWS)
def test_each_room_on_the_way_is_signalled(played, view):
    level, rooms = demo_level(view), events(played.reports[view], "room")
    assert (rooms[0], rooms[-1]) == (level.start.room, level.goal.room)
    joined = [set(way.rooms) for way in level.passages]
    assert all({a, b} in joined for a, b in pairwise(rooms))


@pytest.mark.parametrize("view", VIEWS)
def test_a_door_stops_a_player_who_lacks_its_key(played, view):
    level, play = demo_level(view), played.reports[f"{view} without keys"]
    [door] = (door for door in level.doors if door.spends)
    route = winning_route(level)
    last = next(at for at, to in pairwise(route) if to in door.tiles)
    assert tuple(play["tile"]) == last
    assert not events(play, "goal")


@pytest.mark.parametrize("view", VIEWS)
def test_the_player_is_seen_in_the_middle_of_the_screen(played, view):
    picture = played.picture(f"{view} without keys").convert("RGB")
    red, green, blue = picture.getpixel((picture.width // 2 - 2, picture.height // 2 - 2))
    assert blue > 200 > green > red


def test_pits_teleporters_and_stairs_are_followed(played):
    play = played.reports["tower"]
    assert events(play, "portal") == [1, 2, 0, 3]
    assert (play["held"], events(play, "goal")) == ({"boots": 1, "key": 0}, [True])


def test_a_locked_portal_is_not_followed(played):
    assert played.reports["locked stairs"]["tile"] == [3, 4]


@pytest.mark.parametrize("rule", TOP_DOWN | SIDE_VIEW)
def test_the_body_is_kept_to_the_proofs_rules(played, rule):
    assert tuple(played.reports[rule]["tile"]) == (TOP_DOWN | SIDE_VIEW)[rule][2]


@pytest.mark.parametrize("terrain", HAZARDS)
def test_terrain_that_kills_is_signalled(played, terrain):
    assert set(events(played.reports[terrain], "hazard")) == {terrain}
