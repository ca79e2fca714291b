"""Small scenes that the tests share."""

import numpy as np

from core import Dataset, Scene
from tests.cases import HARD_INPUTS, WORKED_EXAMPLES


def clouds(count=60, classes=2, seed=0, apart=1.2):
    rng = np.random.default_rng(seed)
    y = np.arange(count) % classes
    y[-count // 5 :] = 0
    angle = 2 * np.pi * y / classes + 0.6
    X = rng.normal(size=(count, 2)) @ [[1, 0.3], [0, 0.8]] + apart * np.c_[np.cos(angle), np.sin(angle)]
    return Dataset.of(X, y, tuple("ABCDEFGH"[:classes]))


def example(name):
    case = (WORKED_EXAMPLES | HARD_INPUTS)[name]
    C = case.get("C") or case.get("params", {}).get("C")
    scene = Scene(Dataset.of(case["points"], np.array(case["labels"]) > 0))
    return scene.with_svm(margin="l1", C=C) if C else scene.with_svm(margin="hard")


def readouts(result):
    return {each.key: each.text for each in result.readouts}
