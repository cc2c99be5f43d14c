"""Draws a world with matplotlib, for World.plot().

A world of up to MAX_DISCS balls is drawn as discs. A larger one is drawn as an image, with one pixel for each cell of a
grid. Either way, colour may show a property of each ball, or an average over each cell.
matplotlib is optional, so this module is imported only when a picture is first asked for.
"""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from matplotlib.collections import EllipseCollection, LineCollection, PolyCollection
from matplotlib.colors import Normalize, is_color_like, to_rgb
from matplotlib.figure import Figure

from ._arrays import Floats, as_floats
from ._balls import Order
from ._errors import ArgumentError
from ._native import lib

if TYPE_CHECKING:
    from ._world import World

MAX_DISCS = 50_000  # with more balls, each would be about a pixel in a figure of the default size
BALLS_PER_CELL = 40  # the random error of a mean over a cell is then about 1 / sqrt(40), or 16%
MAX_CELLS = 256 ** 2

# These lengths are fractions of the box's longer side, which is about 400 pixels in a figure of the default size.
TINY_DISC = 1 / 250  # if the median diameter is smaller, all discs get a rim of their own colour, to keep them visible
LARGE_DISC = 1 / 60  # if the median diameter is larger, all discs get a dark outline, so that white ones show
TINY_IMAGE = 1 / 20  # if the image's longer side is smaller, the axes show only the image, and not the whole box
THIN_BOX = 1 / 30  # if the box's shorter side is smaller, it is stretched to fill the axes

# The values of `colour` that name an average over each cell, with the labels of their colour bars.
CELL_COLOURS = {"density": "fraction of the area covered", "temperature": "kT", "flow": "speed of the mean motion"}
BALL_COLOURS = ("own", "speed", "mass")
COLOUR_MAP = "viridis"
WALL_COLOUR, GREY = "0.2", "0.6"
# A ball whose colour is 0 has none, and gets the entry of its type. This is the Okabe-Ito palette with grey in place of
# black, in the same order as in the viewer.
PALETTE = np.array([0xd55e00, 0x56b4e9, 0xe69f00, 0x009e73, 0xf0e442, 0xcc79a7, 0x0072b2, 0xbbbbbb], np.uint32)


class Shading(NamedTuple):
    """The colours of balls or of cells.

    If `label` is None, `values` holds RGB triples. Otherwise it holds numbers, and `label` is for their colour bar.
    """

    values: Floats
    label: str | None


class Cells:
    """A grid of nearly square cells over the part of the box that the balls occupy.

    `corner` is the grid's lower left corner, and `sides` is the width and height of the whole grid.
    """

    def __init__(self, world: World, centres: Floats, radii: Floats) -> None:
        self.corner, end = np.array(world.origin), np.add(world.origin, world.box)
        if len(centres):
            self.corner = np.maximum(self.corner, centres.min(0) - radii.max())
            end = np.minimum(end, centres.max(0) + radii.max())
        self.sides = end - self.corner
        wanted = np.clip(len(centres) / BALLS_PER_CELL, 1, MAX_CELLS)
        # For square cells, columns = sqrt(wanted * width / height) and rows = sqrt(wanted * height / width).
        self.columns, self.rows = np.clip(np.sqrt(wanted * self.sides / self.sides[::-1]).round(), 1,
                                          wanted).astype(int)
        self.cell_area = self.sides.prod() / (self.columns * self.rows)

    def index(self, positions: Floats) -> Any:
        """Returns the index of the cell that holds each position, counting row by row."""
        counts = np.array([self.columns, self.rows])
        column, row = np.clip(((positions - self.corner) * (counts / self.sides)).astype(int), 0, counts - 1).T
        return row * self.columns + column

    def mean(self, positions: Floats, values: Floats) -> Floats:
        """Returns the mean of the balls' values in each cell, or NaN for an empty cell."""
        index, cell_count = self.index(positions), self.columns * self.rows
        sums = np.stack([np.bincount(index, part, cell_count) for part in np.atleast_2d(values.T)], 1)
        with np.errstate(invalid="ignore"):
            means: Floats = np.divide(sums, np.bincount(index, minlength=cell_count)[:, None])
        return means.reshape(cell_count, *values.shape[1:])


def _shade_cells(world: World, cells: Cells, name: str) -> Shading:
    """Computes one of the CELL_COLOURS in each cell."""
    sums = world.field(cells.columns, cells.rows, corner=cells.corner, size=cells.sides).ravel()
    with np.errstate(invalid="ignore", divide="ignore"):
        flow = np.hypot(sums["momentum_x"], sums["momentum_y"]) / sums["mass"]
        # Subtracting the mean motion removes one ball's degrees of freedom, so the divisor is count - 1.
        temperature = np.maximum(sums["kinetic_energy"] - sums["mass"] * flow ** 2 / 2, 0) / (sums["count"] - 1)
    values = {"density": sums["area"] / cells.cell_area, "flow": flow,
              "temperature": np.where(sums["count"] > 1, temperature, np.nan)}
    return Shading(values[name], CELL_COLOURS[name])


def _shade_balls(world: World, colour: Any, order: Order) -> Shading:
    """Computes each ball's colour, for any `colour` of World.plot() except those in CELL_COLOURS."""
    if colour is not None and not isinstance(colour, str):
        return Shading(as_floats("colour", colour, len(world)), "")
    if colour in (None, "own"):
        # By default, balls show their own colours if they have colours or types, and otherwise their speeds. An image
        # of nearly one colour would show nothing, so it shows speeds if 95% of the balls have the same colour.
        rgb, types = world.colours(order=order), world.types(order=order)
        is_varied = rgb.any() or types.any()
        rgb = np.where(rgb != 0, rgb, PALETTE[types % len(PALETTE)])  # as 0xRRGGBB
        if len(rgb) > MAX_DISCS:
            is_varied = np.mean(rgb == np.median(rgb)) < 0.95  # a colour that most balls have is the median
        if colour == "own" or is_varied:
            return Shading(np.stack([(rgb >> shift & 255) / 255 for shift in (16, 8, 0)], 1), None)
    if colour in (None, "speed"):
        return Shading(np.hypot(*world.velocities(order=order).T), "speed")
    if colour == "mass":
        return Shading(world.masses(order=order), "mass")
    if not is_color_like(colour):
        raise ArgumentError(f"colour must be one of {', '.join([*BALL_COLOURS, *CELL_COLOURS])}, a matplotlib "
                            f"colour, or a number for each ball, not {colour!r}")
    return Shading(np.broadcast_to(np.array(to_rgb(colour)), (len(world), 3)), None)


def _colour_scale(values: Floats) -> Any:
    """Returns a scale that starts at 0, or lower if a value is negative. It clips a few outliers far above the rest."""
    finite = np.append(values[np.isfinite(values)], 0)
    low, high, percentile = finite.min(), finite.max(), np.quantile(finite, 0.995)
    if high > 2 * percentile > 0:
        high = percentile
    return Normalize(low, high if high > low else low + 1)


def _draw_discs(ax: Any, centres: Floats, diameters: Floats, **style: Any) -> Any:
    discs = EllipseCollection(diameters, diameters, np.zeros(len(diameters)), units="xy", offsets=centres,
                              offset_transform=ax.transData, **style)
    return ax.add_collection(discs, autolim=False)


def _periodic_axes(world: World) -> list[int]:
    return [axis for axis in (0, 1) if world.boundary in ("periodic", f"periodic-{'xy'[axis]}")]


def _draw_balls(ax: Any, world: World, centres: Floats, radii: Floats, shading: Shading) -> Any:
    """Draws balls as discs. A ball that crosses a periodic side is also drawn at the opposite side."""
    balls = np.arange(len(centres))  # the index of the ball that each disc shows
    for axis in _periodic_axes(world):
        side = world.box[axis]
        from_middle = centres[:, axis] - (world.origin[axis] + side / 2)
        across = abs(from_middle) + radii[balls] > side / 2
        copies = centres[across]
        copies[:, axis] -= np.sign(from_middle[across]) * side
        centres, balls = np.concatenate([centres, copies]), np.concatenate([balls, balls[across]])
    values, diameters = shading.values[balls], 2 * radii[balls]
    colours = (dict(facecolors=values) if shading.label is None
               else dict(array=values, cmap=COLOUR_MAP, norm=_colour_scale(values)))
    typical = np.median(diameters) / max(world.box) if len(balls) else 0
    if typical > LARGE_DISC:
        return _draw_discs(ax, centres, diameters, edgecolors=WALL_COLOUR, linewidths=0.4, **colours)
    return _draw_discs(ax, centres, diameters, edgecolors="face", linewidths=1 if typical < TINY_DISC else 0, **colours)


def _draw_image(ax: Any, cells: Cells, shading: Shading) -> Any:
    values = shading.values
    if shading.label is None:  # add an alpha channel, which makes empty cells transparent
        values = np.column_stack([np.nan_to_num(values).clip(0, 1), np.isfinite(values[:, 0])])
    (left, bottom), (right, top) = cells.corner, cells.corner + cells.sides
    scale = {} if shading.label is None else dict(cmap=COLOUR_MAP, norm=_colour_scale(values))
    return ax.imshow(values.reshape(cells.rows, cells.columns, *values.shape[1:]), origin="lower",
                     extent=(left, right, bottom, top), interpolation="nearest", **scale)


def _draw_obstacles(ax: Any, world: World) -> None:
    """Draws the walls inside the box. Each of their lines is a rectangle with a disc at each end.

    A line one point wide is drawn on top, so that an obstacle with little or no thickness still shows.
    """
    # The box's four sides are walls too, with the ids up to BP_WALL_TOP. _draw_sides() shows those.
    obstacles = [wall for wall in world.walls() if wall["id"] > lib.BP_WALL_TOP]
    if not obstacles:
        return
    lines = np.concatenate([world.wall_lines(wall["id"]) for wall in obstacles])
    thickness = np.concatenate([np.full(wall["lines"], wall["thickness"]) for wall in obstacles])
    starts, ends = lines[:, 0], lines[:, 1]
    angles = np.arctan2(*(ends - starts).T[::-1])
    half_width = np.column_stack([-np.sin(angles), np.cos(angles)]) * thickness[:, None] / 2
    corners: Any = np.stack([starts + half_width, ends + half_width, ends - half_width, starts - half_width], 1)
    ax.add_collection(PolyCollection(corners, facecolors=WALL_COLOUR, linewidths=0), autolim=False)
    _draw_discs(ax, lines.reshape(-1, 2), thickness.repeat(2), facecolors=WALL_COLOUR, linewidths=0)
    ax.add_collection(LineCollection(list(lines), colors=WALL_COLOUR, linewidths=1, capstyle="round"), autolim=False)


def _set_limits(ax: Any, corner: Any, size: Any) -> None:
    (left, bottom), (width, height) = corner, size
    ax.set(xlim=(left, left + width), ylim=(bottom, bottom + height),
           aspect="equal" if min(size) > THIN_BOX * max(size) else "auto")


def _draw_sides(ax: Any, world: World) -> None:
    """Styles the frame of the axes: heavy for a side that is a wall, and dotted for a periodic one."""
    for axis, sides in enumerate([("left", "right"), ("bottom", "top")]):
        periodic = axis in _periodic_axes(world)
        for side in sides:
            ax.spines[side].set(linestyle=":" if periodic else "-", linewidth=0.8 if periodic else 1.5)


def draw(world: World, ax: Any, colour: Any) -> Any:
    """Does the work of World.plot(), and returns the axes."""
    # Reading the balls in the order in which they lie in memory is fastest, but an array of colours is in order of id.
    order: Order = "storage" if colour is None or isinstance(colour, str) else "id"
    centres, radii = world.positions(order=order), world.radii(order=order)
    cells = Cells(world, centres, radii)
    colour_by_cell = isinstance(colour, str) and colour in CELL_COLOURS
    shading = _shade_cells(world, cells, colour) if colour_by_cell else _shade_balls(world, colour, order)
    if ax is None:
        from matplotlib import pyplot
        ax = pyplot.subplots(layout="constrained")[1]
    if len(world) <= MAX_DISCS:
        if colour_by_cell:
            shading = shading._replace(values=shading.values[cells.index(centres)])
        drawn = _draw_balls(ax, world, centres, radii, shading)
    else:
        if not colour_by_cell:
            shading = shading._replace(values=cells.mean(centres, shading.values))
        drawn = _draw_image(ax, cells, shading)
        # Balls that cover more than an eighth of a cell are drawn as grey discs on top of the image.
        large = np.pi * radii ** 2 > cells.cell_area / 8
        _draw_balls(ax, world, centres[large], radii[large], Shading(np.tile(to_rgb(GREY), (large.sum(), 1)), None))
    _draw_obstacles(ax, world)
    if len(world) > MAX_DISCS and max(cells.sides) < TINY_IMAGE * max(world.box):
        _set_limits(ax, cells.corner, cells.sides)
    else:
        _set_limits(ax, world.origin, world.box)
        _draw_sides(ax, world)
    if shading.label is not None and len(world):
        ax.figure.colorbar(drawn, cax=ax.inset_axes((1.03, 0, 0.04, 1)), label=shading.label,
                           extend="max" if np.any(shading.values > drawn.norm.vmax) else "neither")
    return ax


def png(world: World) -> bytes:
    """Returns the default picture as a PNG. It avoids pyplot, which would make a notebook show the figure twice."""
    figure = Figure()
    draw(world, figure.add_subplot(), None).set_title(f"{len(world):,} balls at t = {world.time:g}")
    file = io.BytesIO()
    figure.savefig(file, format="png", bbox_inches="tight")
    return file.getvalue()
