"""Ready-made points to start from."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce

from .dataset import Dataset
from .generators import Gaussian, Generator, Shape, ShapeKind
from .scene import Scene
from .stepped import Rule, Run
from .svm import Rbf

# As usually written. Its eigenvalues are 57.1 and −6.1, so it is no covariance.
# Most samples make the partial sums diverge. This seed lets them pass, as they do in the classic account.
REFERENCE_B = Gaussian(2, 1, (30.0, -30.0), (1.0, 20.0, 50.0), count=1000, seed=11)


def opening_scene() -> Scene:
    """Few enough points to check by hand, with one of each kind of support vector."""
    a = [(1, 2), (1.5, 4.5), (2, 1), (2.5, 3), (3, 5), (3.5, 1.5), (4.5, 2), (0.5, 3.5), (4.5, 4)]
    b = [(6, 5), (6.5, 3), (7, 6), (7.5, 4.5), (8, 2), (8.5, 5.5), (9, 3.5), (5, 6.5), (4, 3)]
    return Scene(Dataset.of(a + b, [0] * len(a) + [1] * len(b))).fitted()


def sampled(scene: Scene, *generators: Generator, classes: str = "AB") -> Scene:
    empty = scene.with_new_data(Dataset(class_names=tuple(classes)))
    return reduce(Scene.with_generator, generators, empty).fitted()


def separable(scene: Scene) -> Scene:
    return sampled(
        scene,
        Gaussian(1, 0, (-2.2, -1.0), (0.7, -0.2, 0.9), count=30, seed=1),
        Gaussian(2, 1, (2.2, 1.0), (0.7, -0.2, 0.9), count=30, seed=2),
    )


def overlapping(scene: Scene) -> Scene:
    return sampled(
        scene, Gaussian(1, 0, (-1.0, -0.75), count=60, seed=1), Gaussian(2, 1, (1.0, 0.75), count=60, seed=2)
    )


def one_outlier(scene: Scene) -> Scene:
    scene = separable(scene)
    return scene.with_data(scene.data.added([(-4.5, 1.5)], 1)).fitted()


def unbalanced(scene: Scene) -> Scene:
    return sampled(
        scene,
        Gaussian(1, 0, (-1.0, -0.5), (1.2, 0.0, 1.2), count=200, seed=1),
        Gaussian(2, 1, (1.8, 1.0), (0.5, 0.0, 0.5), count=12, seed=2),
    )


def reference_experiment(scene: Scene) -> Scene:
    """The classic Widrow-Hoff exercise, with none of its five usual mistakes."""
    scene = sampled(
        scene, Gaussian(1, 0, (0.0, 0.0), (4.0, 0.0, 100.0), count=1000, seed=1), REFERENCE_B.repaired()
    )
    run = Run(rule=Rule(teacher="one_zero"), start=((60.0, 4.0, -1.0),))
    return replace(scene, data=replace(scene.data, positive=0), method="widrow_hoff", run=run)


def three_in_a_row(scene: Scene) -> Scene:
    means = [(-4.0, -2.0), (0.0, 0.0), (4.0, 2.0)]
    clouds = [Gaussian(i + 1, i, mean, (0.5, 0.0, 0.5), count=40, seed=i + 1) for i, mean in enumerate(means)]
    return sampled(scene, *clouds, classes="ABC")


def shape(kind: ShapeKind, scene: Scene) -> Scene:
    noise = {"xor": 0.55, "circles": 0.3, "moons": 0.28, "spirals": 0.18}[kind]
    return sampled(scene, Shape(1, kind, noise, seed=1)).with_svm(kernel=scene.svm.kernel or Rbf(0.5))


PRESETS: dict[str, Callable[[Scene], Scene]] = {
    "Separable": separable,
    "Overlapping": overlapping,
    "One outlier": one_outlier,
    "Unbalanced": unbalanced,
    "Reference experiment": reference_experiment,
    "Three classes in a row": three_in_a_row,
    "XOR": partial(shape, "xor"),
    "Circles": partial(shape, "circles"),
    "Moons": partial(shape, "moons"),
    "Spirals": partial(shape, "spirals"),
}
