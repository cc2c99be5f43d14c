"""Loads pictures, and finds patches of one colour in them."""

import numpy
from PIL import Image

RED, BLUE = (255, 0, 0), (0, 0, 255)


def load(path):
    """Returns a picture as an array indexed by row, column and channel (red, green, blue)."""
    with Image.open(path) as image:
        return numpy.asarray(image.convert("RGB"))


def find(picture, colour):
    """Returns the centre and size (x, y, width, height) of the pixels of exactly this colour, or None."""
    rows, columns = numpy.nonzero((picture == colour).all(axis=2))
    if len(rows) == 0:
        return None
    return columns.mean() + 0.5, rows.mean() + 0.5, numpy.ptp(columns) + 2, numpy.ptp(rows) + 2


def near(found, expected, tolerance=1.6):
    return found is not None and all(abs(a - b) <= tolerance for a, b in zip(found, expected))
