"""Plots the bond-orientational order psi6 of a liquid (packing 0.65) and of the hexatic phase (packing 0.71).

A bond is the line between two neighbours. In the hexatic phase the bonds stay aligned far across the box, so the mean
of psi6 is large. In the liquid it is near zero.
"""

import copy

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

import ballpit


def psi6(world: ballpit.World) -> NDArray[np.complex128]:
    """Returns, for each ball, the mean of exp(6i angle) over the bonds to its neighbours."""
    swollen = copy.copy(world)
    swollen.update(radii=1.5)  # so that a ball overlaps its first shell of neighbours
    pairs = swollen.overlaps()
    first, second = np.searchsorted(world.ids(), [pairs["first"], pairs["second"]])
    x, box = world.positions(), np.array(world.box)
    bonds = (x[second] - x[first] + box / 2) % box - box / 2  # to the nearest periodic image
    total = np.zeros(len(world), np.complex128)
    for ends in first, second:
        np.add.at(total, ends, np.exp(6j * np.arctan2(bonds[:, 1], bonds[:, 0])))
    total /= np.maximum(np.bincount(np.r_[first, second], minlength=len(world)), 1)
    return total


figure, axes = plt.subplots(1, 2, figsize=(10, 5), layout="constrained")
for plot, packing in zip(axes, (0.65, 0.71)):
    world = ballpit.scene("gas", balls=64**2, packing=packing, boundary="periodic")
    world.step(20_000)  # the balls start on a lattice, which needs time to melt
    order = psi6(world)
    print(f"packing {packing}: |<psi6>| = {abs(order.mean()):.3f}, <|psi6|> = {abs(order).mean():.3f}")
    x, y = world.positions().T
    dots = plot.scatter(x, y, s=16, c=np.degrees(np.angle(order)) / 6, cmap="twilight", vmin=-30, vmax=30, linewidths=0)
    plot.set(aspect="equal", xticks=[], yticks=[], xlim=(0, world.box[0]), ylim=(0, world.box[1]),
             title=rf"packing {packing}: $|\langle\psi_6\rangle|$ = {abs(order.mean()):.2f}")
figure.colorbar(dots, ax=axes, shrink=0.8, label="direction of the bonds (degrees)")
figure.savefig("hexatic_order.png")
