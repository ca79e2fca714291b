"""A million rows through the table reader against np.loadtxt, and through a scene file against json."""

import json
import tempfile
from pathlib import Path

import numpy as np

from core import Dataset, Scene, read_points
from core.files.scenes import Contents, read_contents, write_contents

from .timing import Row, gaussians, median_ms

N = 1_000_000
WITHIN_TWICE = 0.5


def rows():
    X, y = gaussians(N)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "points.csv"
        yield table(path, X, y, "6 decimals", "%.6f", ",")
        yield table(path, X, y, "17 digits", "%.17g", ",")
        yield table(path, X, y, "aligned with spaces", "%12.6f", " ")
        yield from scene(path.with_suffix(".marginlab"), Scene(Dataset.of(X, y > 0)))


def table(path, X, y, name, number, separator):
    header = separator.join(["x1", "x2", "label"])
    np.savetxt(path, np.column_stack([X, y]), [number, number, "%d"], separator, header=header, comments="")

    def peer():
        return np.loadtxt(path, delimiter=separator.strip() or None, skiprows=1)

    points, expected = read_points(path), peer()
    np.testing.assert_array_equal(points.X, expected[:, :2])
    np.testing.assert_array_equal(points.y, expected[:, 2] > 0)
    ours = median_ms(lambda: read_points(path), budget=3)
    return Row(f"Reading a million rows, {name}", ours, "np.loadtxt", median_ms(peer, budget=2), WITHIN_TWICE)


def scene(path, scene):
    saving = median_ms(lambda: write_contents(path, Contents(scene)))
    loading = median_ms(lambda: read_contents(path))
    assert read_contents(path).scene == scene
    raw = path.read_bytes()
    document = json.loads(raw)
    yield Row("Saving a million points", saving, "json.dumps", median_ms(lambda: json.dumps(document)))
    yield Row("Opening a million points", loading, "json.loads", median_ms(lambda: json.loads(raw)))
