"""The report's charts, as SVG in the pictures' colours."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogFormatter, MaxNLocator

from latchwork.formats.pictures import palette
from latchwork.survey.figures import Distribution, HeatMap
from latchwork.survey.heatmap import binned

_BLUE = palette.KEYS["blue"].hex
_STYLE: Any = {
    "svg.hashsalt": "latchwork",  # Or else each run would give its shapes new ids.
    "font.size": 9,
    "text.parse_math": False,
    "axes.facecolor": "none",
    "axes.edgecolor": palette.WALL.hex,
    "axes.labelcolor": palette.TEXT.hex,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": palette.QUIET_TEXT.hex,
    "ytick.color": palette.QUIET_TEXT.hex,
}
_UNSIGNED = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_HEAT = LinearSegmentedColormap.from_list(
    "heat", [palette.WALL.hex, palette.PLAY.hex, _BLUE, palette.GOLD.hex, palette.WHITE.hex]
)


def histogram(distribution: Distribution) -> bytes:
    """With the median marked."""

    def draw(figure: Figure, axes: Axes) -> None:
        counts, edges = binned(distribution)
        axes.bar(edges[:-1] + np.diff(edges) / 2, counts, np.diff(edges) * 0.85, color=_BLUE)
        axes.axvline(distribution.median, color=palette.GOLD.hex, linewidth=1.2)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=bool(edges[0] % 1 == 0.5)))
        axes.yaxis.set_major_locator(MaxNLocator(3, integer=True))
        axes.yaxis.set_major_formatter(EngFormatter(sep=""))
        figure.subplots_adjust(0.14, 0.16, 0.97, 0.95)

    return _drawn(draw, 3.3, 1.7)


def heat_map(heat: HeatMap) -> bytes:
    """On a logarithmic scale, so that rare corners show."""

    def draw(figure: Figure, axes: Axes) -> None:
        counts = np.ma.masked_equal(heat.counts, 0)
        scale = LogNorm(1, max(np.max(heat.counts), 10))
        mesh = axes.pcolormesh(heat.across, heat.down, counts, cmap=_HEAT, norm=scale)
        mesh.set_edgecolor(palette.NIGHT.hex)
        mesh.set_linewidth(0.4)
        axes.set(xlabel=heat.x, ylabel=heat.y)
        for axis, edges in (axes.xaxis, heat.across), (axes.yaxis, heat.down):
            axis.set_major_locator(MaxNLocator(8, integer=edges[0] % 1 == 0.5))
        bar = figure.colorbar(mesh, label="levels", format=LogFormatter(), fraction=0.04)
        bar.minorticks_off()
        figure.subplots_adjust(0.08, 0.13, 0.92, 0.97)

    return _drawn(draw, 9, 3.8)


def _drawn(draw: Callable[[Figure, Axes], None], width: float, height: float) -> bytes:
    with matplotlib.rc_context(matplotlib.rcParamsDefault), matplotlib.rc_context(_STYLE):
        figure = Figure((width, height))
        draw(figure, figure.add_subplot())
        figure.savefig(file := BytesIO(), format="svg", transparent=True, metadata=_UNSIGNED)
    return file.getvalue()
