"""Auto-layer tiles for a mirrored or turned level: those that the editor would lay there.

Flipped tiles would show a wall's face on its top, and would all change when the rules next ran.
"""

from contextlib import suppress

from msgspec import structs

from latchwork.errors import BadInput
from latchwork.formats.ldtk.auto_layers import auto_layers, rebaked
from latchwork.formats.ldtk.project import LdtkProject
from latchwork.formats.ldtk.schema import LayerInstance, LdtkLevel
from latchwork.formats.ldtk.turning import baked, turned
from latchwork.formats.ldtk.wall_editor import is_door_art
from latchwork.geometry import Transform


class TurnedRules:
    """The rules run once on the level as it was drawn, and then only around each copy's changes."""

    def __init__(self, project: LdtkProject, ldtk_level: LdtkLevel, transform: Transform) -> None:
        self._project, self._transform = project, transform
        found = auto_layers(project, baked(project, self.grids(ldtk_level)))
        self.automatic = {uid: own for uid, own in found.items() if not is_door_art(own.layer)}

    def applied(self, turned_level: LdtkLevel) -> LdtkLevel:
        return rebaked(turned_level, self.automatic)

    def grids(self, ldtk_level: LdtkLevel) -> LdtkLevel:
        """What the rules read of a level, transformed. That has hand-laid tiles, if LDtk can."""
        with suppress(BadInput):
            return self._turned(ldtk_level, with_hand_laid=True)
        return self._turned(ldtk_level, with_hand_laid=False)

    def _turned(self, ldtk_level: LdtkLevel, *, with_hand_laid: bool) -> LdtkLevel:
        definitions = self._project.layers.values()
        killers = {own.auto_tiles_killed_by_other_layer_uid for own in definitions}

        def bare(layer: LayerInstance) -> LayerInstance:
            tiles = layer.grid_tiles if with_hand_laid and layer.layer_def_uid in killers else []
            return structs.replace(
                layer, grid_tiles=tiles, auto_layer_tiles=[], entity_instances=[]
            )

        layers = list(map(bare, ldtk_level.layers))
        grids = structs.replace(ldtk_level, layer_instances=layers, bg_rel_path=None, backdrop=None)
        return turned(self._project, grids, self._transform, (), {})
