"""The linked views. To add one, write its file and list it here."""

from core.scene import METHOD_NAMES, Method

from .panel import PanelSpec

_SVM: tuple[Method, ...] = ("svm",)
_STEPPED: tuple[Method, ...] = ("widrow_hoff", "perceptron")
_ALL = tuple(METHOD_NAMES)

PANELS: list[PanelSpec] = [
    PanelSpec(
        "problem", "Problem", "The primal and the dual, with their numbers", _SVM, "problem:ProblemPanel"
    ),
    PanelSpec("arithmetic", "Arithmetic", "This step, worked out", _STEPPED, "arithmetic:ArithmeticPanel"),
    PanelSpec("weights", "Weights", "The path over the contours of J", _STEPPED, "weights:WeightsPanel"),
    PanelSpec("curve", "Curve", "The learning curve, which is also a timeline", _STEPPED, "curve:CurvePanel"),
    PanelSpec("table", "Table", "Every point's numbers. Type, sort and copy them", _ALL, "table:TablePanel"),
    PanelSpec(
        "hulls", "Hulls", "The dual as the closest points of two convex hulls", _SVM, "hulls:HullsPanel"
    ),
    PanelSpec("path", "C path", "Capacity against error, for every C", _SVM, "path:PathPanel"),
    PanelSpec("losses", "Losses", "What each loss charges for each point", _ALL, "losses:LossesPanel"),
    PanelSpec("scores", "Scores", "Every method on the same points", _ALL, "scores:ScoresPanel"),
]
