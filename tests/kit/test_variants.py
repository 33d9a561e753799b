from latchwork import Recipe
from tests.kits import box

LOPSIDED = """
    #+#####
    #.>.$.#
    #.....#
    #...###
    #m..+
    #####
"""


def template(drawing, **keys):
    recipe = Recipe(room={"room": {"map": drawing, **keys}}, grow={})
    return recipe.stage(1).kit.templates[0]


def test_tiles_doors_arrows_and_markers_turn_together():
    room = template(LOPSIDED, turn=True, mirror=True)
    variants = {(variant.mirror, variant.turn): variant for variant in room.variants}
    assert len(variants) == 8
    # Mirrored, then turned clockwise:  ####
    #                                   #..#
    #                                 #+#.$#
    #                                 #....#
    #                                 #...^#
    #                                 #m...+
    #                                 ######
    variant = variants[True, 90]
    assert (variant.width, variant.height) == (6, 7)
    assert {(d.side, d.x, d.y) for d in variant.doors} == {("east", 5, 5), ("north", 1, 2)}
    assert {(s.name, s.x, s.y) for s in variant.markers} == {("item", 4, 2), ("mob", 1, 5)}
    assert room.rules.legend.terrain[variant.tiles[4, 4]].way == "north"


def test_transforms_that_look_the_same_are_one_variant():
    assert len(template(box()["map"], turn=True, mirror=True).variants) == 1
    assert len(template(box("n")["map"], turn=True, mirror=True).variants) == 4


def test_doors_anywhere_lie_on_straight_walls_with_floor_behind():
    room = template("#######\n#..#..#\n#.....#\n#######", doors="anywhere", door_width=2)
    north = [(door.x, door.slide) for door in room.doors if door.side == "north"]
    south = [(door.x, door.slide) for door in room.doors if door.side == "south"]
    assert (north, south) == ([(1, 0), (4, 0)], [(1, 3)])


def test_a_sliding_doorway_covers_the_same_wall_in_every_variant():
    room = template(LOPSIDED, doors="anywhere", turn=True, mirror=True)
    for variant in room.variants:
        for drawn, door in zip(room.doors, variant.doors, strict=True):
            moved = {variant.locate(tile) for each in drawn.openings for tile in each.tiles}
            assert moved == {tile for each in door.openings for tile in each.tiles}
