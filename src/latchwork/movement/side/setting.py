"""A scene, made ready for the moves."""

from collections.abc import Sequence

from latchwork.errors import BadInput, Fault
from latchwork.geometry import Point
from latchwork.logic.requirements import ALWAYS
from latchwork.movement.scene import Scene
from latchwork.movement.side.land import Land
from latchwork.movement.side.perches import Perches
from latchwork.movement.side.shapes import Shape, bare_shape, shapes


def charted(scene: Scene, stops: Sequence[Point], sights: Sequence[Point] = ()) -> Perches:
    """A scene's perches, none of them explored yet."""
    locked = [g for g in scene.gates if g.toll or (g.forward, g.back) != (ALWAYS, ALWAYS)]
    return Perches(Land(scene.tiles, scene.terrain, locked, stops), scene.movement, sights)


def first_stance(scene: Scene, perches: Perches) -> tuple[Point, Shape]:
    """Where the feet are as the game begins, and in which body: the first that fits.

    Under a ceiling, it is the head that is on the start's tile.
    """
    x, top = scene.start
    for shape, outfits in shapes(scene.movement).items():
        if any(set(outfit) <= set(scene.has) for outfit in outfits):
            for y in range(top, min(top + shape.height, perches.land.height)):
                if perches.spaces[shape.height].fits[y] >> x & 1:
                    return (x, y), shape
    problem = f"the start has no room for a body {bare_shape(scene.movement).height} tiles tall"
    raise BadInput(Fault(problem, row=top + 1, column=x + 1))
