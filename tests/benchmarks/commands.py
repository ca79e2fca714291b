"""The command line, from launch to exit, against the script that one would write in its place."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from .timing import Row, gaussians, median_ms

MAIN = Path(__file__).parents[2] / "main.py"

FIT = """
import numpy as np
from sklearn.svm import LinearSVC
table = np.loadtxt("points.csv", delimiter=",")
fit = LinearSVC(loss="hinge").fit(table[:, :2], table[:, 2])
print(fit.coef_, fit.intercept_)
"""
DRAW = """
from matplotlib.figure import Figure
axes = Figure(figsize=(9.6, 6.4)).subplots()
for label, marker in ((-1, "o"), (1, "^")):
    axes.scatter(*table[table[:, 2] == label, :2].T, marker=marker)
(w1, w2), xs = fit.coef_[0], np.array([-2, 2])
for level in (-1, 0, 1):
    axes.plot(xs, (level - fit.intercept_[0] - w1 * xs) / w2)
axes.figure.savefig("peer.png")
"""


def rows():
    with tempfile.TemporaryDirectory() as folder:

        def run_ms(*arguments):
            command = [sys.executable, *arguments]
            return median_ms(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True), 2)

        for n in (200, 20_000, 1_000_000):
            np.savetxt(Path(folder, "points.csv"), np.column_stack(gaussians(n, seed=5)), "%.6f", ",")
            yield Row(f"fit, {n:,} rows", run_ms(MAIN, "fit", "points.csv"), "LinearSVC", run_ms("-c", FIT))
            ours = run_ms(MAIN, "render", "points.csv", "-o", "ours.png")
            yield Row(f"render, {n:,} rows", ours, "LinearSVC and matplotlib", run_ms("-c", FIT + DRAW))
