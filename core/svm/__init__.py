"""The support vector machine. docs/solver.md explains the method."""

from .fit import SvmFit
from .kernels import MAX_DEGREE, MAX_KERNEL_POINTS, Kernel, Polynomial, Rbf
from .problem import Margin, NotCertified, NotSeparable
from .solve import fit_svm

__all__ = [
    "MAX_DEGREE",
    "MAX_KERNEL_POINTS",
    "Kernel",
    "Margin",
    "NotCertified",
    "NotSeparable",
    "Polynomial",
    "Rbf",
    "SvmFit",
    "fit_svm",
]
