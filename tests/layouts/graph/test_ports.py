"""Where two ports can meet."""

from itertools import product

import pytest

from latchwork.layouts.graph.ports import PortSets
from tests.graphs import FREE, line, recipe

TEE = """
    ###########
    #.........#
    #.........#
    ####...####
       #...#
       #...#
       #####
"""


@pytest.mark.parametrize("walls", ["shared", "separate"])
def test_a_room_in_a_corner_slides_only_as_far_as_it_is_clear_of_its_host(walls):
    rooms = {"ell": FREE["ell"], "tee": FREE["ell"] | {"map": TEE}, "hall": FREE["hall"]}
    kit = recipe(line(2), rooms, {"walls": walls}).stage(1).kit
    sets = PortSets(kit, ())
    variants = [variant for room in kit.templates for variant in room.variants]
    ports = [(v.footprint, port) for v in variants for port in sets.of_doors(v, v.doors).ports]
    ruled_out = missed = 0
    for (host, port), (room, entrance) in product(ports, repeat=2):
        least, most = port.slides(entrance)
        for slide in range(-entrance.slide, port.slide + 1) if port.mate == entrance.fit else ():
            dx = port.out_x - entrance.x + slide * port.along[0]
            dy = port.out_y - entrance.y + slide * port.along[1]
            if least <= slide <= most:
                missed += host.overlaps(room, dx, dy)
            else:
                assert host.overlaps(room, dx, dy)
                ruled_out += 1
    assert ruled_out > 10 * missed
