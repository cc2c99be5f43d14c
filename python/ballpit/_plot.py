"""A world's picture, by matplotlib. Only this module needs it, so it is imported when a picture is first asked for."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from matplotlib.collections import EllipseCollection, LineCollection, PolyCollection
from matplotlib.colors import Normalize, is_color_like, to_rgb
from matplotlib.figure import Figure

from ._arrays import Floats, reals
from ._balls import Order
from ._errors import ArgumentError
from ._native import lib

if TYPE_CHECKING:
    from ._world import World

MOST_DISCS = 50_000  # more would be about a pixel each in a figure of the usual size
BALLS_IN_A_CELL = 40  # which leaves a mean over a cell with a noise of about a sixth
MOST_CELLS = 256 ** 2
# Lengths as shares of the box's longer side, which is about 400 pixels in such a figure.
TINY_DISC, LARGE_DISC = 1 / 250, 1 / 60  # diameters: one that could vanish, and one with room for a dark outline
TINY_FIELD = 1 / 20  # the axes are fitted to a smaller one
THIN_BOX = 1 / 30  # a thinner one is stretched

FIELDS = {"density": "share of the area covered", "temperature": "kT", "flow": "speed of the mean motion"}
OF_A_BALL = ("own", "speed", "mass")
COLOUR_MAP = "viridis"
WALL_COLOUR, GREY = "0.2", "0.6"
# Okabe and Ito's, in the window's order: the colours of balls that have a type and no colour.
PALETTE = np.array([0xd55e00, 0x56b4e9, 0xe69f00, 0x009e73, 0xf0e442, 0xcc79a7, 0x0072b2, 0xbbbbbb], np.uint32)


class Shading(NamedTuple):
    """One number for each ball or cell, with the label of its scale; or red, green and blue for each, with no label."""

    values: Floats
    label: str | None


class Cells:
    """The part of the box that the balls take up, cut into nearly square cells."""

    def __init__(self, world: World, centres: Floats, radii: Floats) -> None:
        self.corner, end = np.array(world.origin), np.add(world.origin, world.box)
        if len(centres):
            self.corner = np.maximum(self.corner, centres.min(0) - radii.max())
            end = np.minimum(end, centres.max(0) + radii.max())
        self.size = end - self.corner
        wanted = np.clip(len(centres) / BALLS_IN_A_CELL, 1, MOST_CELLS)
        self.columns, self.rows = np.clip(np.sqrt(wanted * self.size / self.size[::-1]).round(), 1, wanted).astype(int)
        self.area = self.size.prod() / (self.columns * self.rows)

    def index(self, positions: Floats) -> Any:
        counts = np.array([self.columns, self.rows])
        column, row = np.clip(((positions - self.corner) * (counts / self.size)).astype(int), 0, counts - 1).T
        return row * self.columns + column

    def mean(self, positions: Floats, values: Floats) -> Floats:
        """The mean of the balls' values in each cell, or NaN where it has none."""
        index, size = self.index(positions), self.columns * self.rows
        sums = np.stack([np.bincount(index, part, size) for part in np.atleast_2d(values.T)], 1)
        with np.errstate(invalid="ignore"):
            means: Floats = np.divide(sums, np.bincount(index, minlength=size)[:, None])
        return means.reshape(size, *values.shape[1:])


def _shade_cells(world: World, cells: Cells, name: str) -> Shading:
    sums = world.field(cells.columns, cells.rows, corner=cells.corner, size=cells.size).ravel()
    with np.errstate(invalid="ignore", divide="ignore"):
        flow = np.hypot(sums["momentum_x"], sums["momentum_y"]) / sums["mass"]
        # The mean motion takes up one ball's degrees of freedom.
        heat = np.maximum(sums["kinetic_energy"] - sums["mass"] * flow ** 2 / 2, 0) / (sums["count"] - 1)
    values = {"density": sums["area"] / cells.area, "flow": flow,
              "temperature": np.where(sums["count"] > 1, heat, np.nan)}
    return Shading(values[name], FIELDS[name])


def _shade_balls(world: World, colour: Any, order: Order) -> Shading:
    if colour is not None and not isinstance(colour, str):
        return Shading(reals("colour", colour, len(world)), "")
    if colour in (None, "own"):
        own, types = world.colours(order=order), world.types(order=order)
        marked = own.any() or types.any()
        own = np.where(own != 0, own, PALETTE[types % len(PALETTE)])
        if len(own) > MOST_DISCS:  # a field of nearly one colour would show nothing
            marked = np.mean(own == np.median(own)) < 0.95
        if colour == "own" or marked:
            return Shading(np.stack([(own >> shift & 255) / 255 for shift in (16, 8, 0)], 1), None)
    if colour in (None, "speed"):
        return Shading(np.hypot(*world.velocities(order=order).T), "speed")
    if colour == "mass":
        return Shading(world.masses(order=order), "mass")
    if not is_color_like(colour):
        raise ArgumentError(f"colour must be one of {', '.join([*OF_A_BALL, *FIELDS])}, a colour of matplotlib's, or a "
                            f"number for each ball, not {colour!r}")
    return Shading(np.broadcast_to(np.array(to_rgb(colour)), (len(world), 3)), None)


def _scale(values: Floats) -> Any:
    """From zero, unless some values are negative. A few far above the rest are cut off, or all else would be dark."""
    finite = np.append(values[np.isfinite(values)], 0)
    low, high, most = finite.min(), finite.max(), np.quantile(finite, 0.995)
    if high > 2 * most > 0:
        high = most
    return Normalize(low, high if high > low else low + 1)


def _discs(ax: Any, centres: Floats, diameters: Floats, **style: Any) -> Any:
    discs = EllipseCollection(diameters, diameters, np.zeros(len(diameters)), units="xy", offsets=centres,
                              offset_transform=ax.transData, **style)
    return ax.add_collection(discs, autolim=False)


def _periodic_axes(world: World) -> list[int]:
    return [axis for axis in (0, 1) if world.boundary in ("periodic", f"periodic-{'xy'[axis]}")]


def _draw_balls(ax: Any, world: World, centres: Floats, radii: Floats, shading: Shading) -> Any:
    """A ball that lies across a periodic side shows at the other one too."""
    balls = np.arange(len(centres))
    for axis in _periodic_axes(world):
        side = world.box[axis]
        from_middle = centres[:, axis] - (world.origin[axis] + side / 2)
        across = abs(from_middle) + radii[balls] > side / 2
        images = centres[across]
        images[:, axis] -= np.sign(from_middle[across]) * side
        centres, balls = np.concatenate([centres, images]), np.concatenate([balls, balls[across]])
    values, diameters = shading.values[balls], 2 * radii[balls]
    colours = (dict(facecolors=values) if shading.label is None
               else dict(array=values, cmap=COLOUR_MAP, norm=_scale(values)))
    typical = np.median(diameters) / max(world.box) if len(balls) else 0
    if typical > LARGE_DISC:  # so that a white ball shows
        return _discs(ax, centres, diameters, edgecolors=WALL_COLOUR, linewidths=0.4, **colours)
    return _discs(ax, centres, diameters, edgecolors="face", linewidths=1 if typical < TINY_DISC else 0, **colours)


def _draw_field(ax: Any, cells: Cells, shading: Shading) -> Any:
    values = shading.values
    if shading.label is None:  # an empty cell is clear
        values = np.column_stack([np.nan_to_num(values).clip(0, 1), np.isfinite(values[:, 0])])
    (left, bottom), (right, top) = cells.corner, cells.corner + cells.size
    scale = {} if shading.label is None else dict(cmap=COLOUR_MAP, norm=_scale(values))
    return ax.imshow(values.reshape(cells.rows, cells.columns, *values.shape[1:]), origin="lower",
                     extent=(left, right, bottom, top), interpolation="nearest", **scale)


def _draw_walls(ax: Any, world: World) -> None:
    """An obstacle's line is a rectangle with a disc at each end, and has a hairline in case it is thin."""
    obstacles = [wall for wall in world.walls() if wall["id"] > lib.BP_WALL_TOP]
    if not obstacles:
        return
    lines = np.concatenate([world.wall_lines(wall["id"]) for wall in obstacles])
    thickness = np.concatenate([np.full(wall["lines"], wall["thickness"]) for wall in obstacles])
    starts, ends = lines[:, 0], lines[:, 1]
    angles = np.arctan2(*(ends - starts).T[::-1])
    aside = np.column_stack([-np.sin(angles), np.cos(angles)]) * thickness[:, None] / 2
    corners: Any = np.stack([starts + aside, ends + aside, ends - aside, starts - aside], 1)
    ax.add_collection(PolyCollection(corners, facecolors=WALL_COLOUR, linewidths=0), autolim=False)
    _discs(ax, lines.reshape(-1, 2), thickness.repeat(2), facecolors=WALL_COLOUR, linewidths=0)
    ax.add_collection(LineCollection(list(lines), colors=WALL_COLOUR, linewidths=1, capstyle="round"), autolim=False)


def _fit(ax: Any, corner: Any, size: Any) -> None:
    (left, bottom), (width, height) = corner, size
    ax.set(xlim=(left, left + width), ylim=(bottom, bottom + height),
           aspect="equal" if min(size) > THIN_BOX * max(size) else "auto")


def _draw_sides(ax: Any, world: World) -> None:
    """A side that is a wall is heavy, and a periodic one dotted."""
    for axis, sides in enumerate([("left", "right"), ("bottom", "top")]):
        periodic = axis in _periodic_axes(world)
        for side in sides:
            ax.spines[side].set(linestyle=":" if periodic else "-", linewidth=0.8 if periodic else 1.5)


def draw(world: World, ax: Any, colour: Any) -> Any:
    """See World.plot."""
    order: Order = "storage" if colour is None or isinstance(colour, str) else "id"
    centres, radii = world.positions(order=order), world.radii(order=order)
    cells = Cells(world, centres, radii)
    is_field = isinstance(colour, str) and colour in FIELDS
    shading = _shade_cells(world, cells, colour) if is_field else _shade_balls(world, colour, order)
    if ax is None:
        from matplotlib import pyplot
        ax = pyplot.subplots(layout="constrained")[1]
    if len(world) <= MOST_DISCS:
        if is_field:
            shading = shading._replace(values=shading.values[cells.index(centres)])
        drawn = _draw_balls(ax, world, centres, radii, shading)
    else:
        if not is_field:
            shading = shading._replace(values=cells.mean(centres, shading.values))
        drawn = _draw_field(ax, cells, shading)
        large = np.pi * radii ** 2 > cells.area / 8
        _draw_balls(ax, world, centres[large], radii[large], Shading(np.tile(to_rgb(GREY), (large.sum(), 1)), None))
    _draw_walls(ax, world)
    if len(world) > MOST_DISCS and max(cells.size) < TINY_FIELD * max(world.box):
        _fit(ax, cells.corner, cells.size)
    else:
        _fit(ax, world.origin, world.box)
        _draw_sides(ax, world)
    if shading.label is not None and len(world):
        ax.figure.colorbar(drawn, cax=ax.inset_axes((1.03, 0, 0.04, 1)), label=shading.label,
                           extend="max" if np.any(shading.values > drawn.norm.vmax) else "neither")
    return ax


def png(world: World) -> bytes:
    """The default picture. It goes round pyplot, which would show the figure a second time in a notebook."""
    figure = Figure()
    draw(world, figure.add_subplot(), None).set_title(f"{len(world):,} balls at t = {world.time:g}")
    file = io.BytesIO()
    figure.savefig(file, format="png", bbox_inches="tight")
    return file.getvalue()
