"""The nearest of a set of places."""

import numpy as np

from .arrays import Floats


def nearest_vertices(X: Floats, vertices: Floats) -> Floats:
    """(n, 2) the vertex that is nearest to each point."""
    # ‖x − v‖² = ‖x‖² − 2x·v + ‖v‖², measured from a vertex so that no digits are lost.
    x, v = X - vertices[0], vertices - vertices[0]
    return np.asarray(vertices[((v * v).sum(axis=1) / 2 - x @ v.T).argmin(axis=1)])
