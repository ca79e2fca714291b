"""The mathematics and the files of Marginlab. Nothing here loads Qt."""

from .analysis import analyse
from .dataset import Dataset
from .files.tables import read_points
from .scene import Scene
from .stepped import fit_least_squares, train_widrow_hoff
from .svm import NotCertified, NotSeparable, Polynomial, Rbf, fit_svm

__all__ = [
    "Dataset",
    "NotCertified",
    "NotSeparable",
    "Polynomial",
    "Rbf",
    "Scene",
    "analyse",
    "fit_least_squares",
    "fit_svm",
    "read_points",
    "train_widrow_hoff",
]
