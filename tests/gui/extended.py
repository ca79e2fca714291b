"""Run by tests/test_extending.py, in a copy of the source that has three new methods and a new kernel."""

import json

import numpy as np
from pytest import approx, mark
from sklearn.linear_model import Ridge
from sklearn.metrics import euclidean_distances
from sklearn.svm import SVC

import main
from core import Scene, analyse, read_contents, write_contents
from core.files.script import python_script
from core.presets import separable, three_in_a_row
from core.studies.weights import WeightSpace, start_at, traced_landscape
from core.view import Cut

PROBES = np.random.default_rng(0).uniform(0, 8, (50, 2))


def follows_everywhere(user, expected, pin_name, options, tmp_path, capsys):
    """`expected` is f at PROBES, and `options` choose the same fit on the command line."""
    scene, readouts = user.scene, {each.key: each.text for each in user.result.readouts}
    assert user.result.classifier.decision(PROBES) == approx(expected, abs=1e-5)

    exec(python_script(scene), names := {})
    copied = names["fit"] if "fit" in names else names["result"].classifier
    assert copied.decision(PROBES) == approx(expected, abs=1e-5)

    user.key("K", "2")
    (pin,) = [comparison for comparison in user.result.comparisons if comparison.layer == "pins"]
    assert pin.name == pin_name
    assert pin.classifier.decision(PROBES) == approx(expected, abs=1e-5)

    write_contents(pinned := tmp_path / "pinned.marginlab", user.scene)
    assert read_contents(pinned).scene == user.scene
    write_contents(saved := tmp_path / "saved.marginlab", scene)
    write_contents(plain := tmp_path / "plain.marginlab", Scene(scene.data, view=scene.view))
    figures, figure = [], tmp_path / "figure.svg"
    capsys.readouterr()
    for arguments in ([str(saved)], [str(plain), *options], [str(plain), *options[:2]]):
        assert main.fit([*arguments, "--json"]) == 0
        is_same = json.loads(capsys.readouterr().out)["readouts"] == readouts
        assert is_same == (arguments[1:] != options[:2])
        assert main.render([*arguments, "-o", str(figure)]) == 0
        figures.append(figure.read_bytes())
    assert figures[0] == figures[1] != figures[2]


def test_the_new_method(user, tmp_path, capsys):
    user.command("method_ridge")
    user.type("Penalty λ", "30")
    data = user.scene.data
    expected = Ridge(alpha=30).fit(data.X, data.signs()).predict(PROBES)
    options = ["--method", "ridge", "--penalty", "30"]
    follows_everywhere(user, expected, "Ridge regression, λ = 30", options, tmp_path, capsys)


def test_the_new_kernel(user, tmp_path, capsys):
    user.choose("Kernel", "Laplacian")
    user.type("Width σ", "2.5")
    data = user.scene.data
    peer = SVC(kernel=lambda A, B: np.exp(-euclidean_distances(A, B) / 2.5), tol=1e-9)
    expected = peer.fit(data.X, data.signs()).decision_function(PROBES)
    options = ["--kernel", "laplacian", "--sigma", "2.5"]
    follows_everywhere(user, expected, "SVM L1, C = 1, Laplacian σ = 2.5", options, tmp_path, capsys)


def test_the_new_stepped_method(user, tmp_path):
    user.command("method_perceptron")
    user.key(*">>>")
    whole = user.result.line.w
    user.command("method_halved")
    user.key(*">>>")
    assert user.result.line.w == approx(np.array(whole) / 2) and np.any(whole)
    write_contents(saved := tmp_path / "saved.marginlab", user.scene)
    assert analyse(read_contents(saved).scene).line.w == approx(user.result.line.w)


@mark.parametrize(
    ("preset", "cut", "standardise"),
    [(separable, Cut((1, 2), "fixed"), False), (three_in_a_row, Cut((0, 2), "fixed", 1), True)],
)
def test_a_new_learners_contours_are_those_of_its_own_cost(preset, cut, standardise):
    scene = preset(Scene()).with_method("log_descent").with_rule(standardise=standardise).at_step(40)
    state, data = analyse(scene).detail, scene.data
    Y = data.signs()[:, np.newaxis] if data.is_two_class else 2 * np.eye(3)[data.y] - 1
    u, v = WeightSpace(state).weights[cut.row, list(cut.axes)]
    land = traced_landscape(scene, state, cut, (u - 1, u + 1, v - 1, v + 1))
    assert len(land.contours) >= 9 and not len(land.solutions)
    for level, curve in land.contours:
        w = start_at(state, cut, curve[len(curve) // 2])
        assert np.log1p(np.exp(-Y * (w[:, 0] + data.X @ w[:, 1:].T))).sum() == approx(level, rel=0.02)


def fit_of_the_new_learner(options, tmp_path, capsys):
    (table := tmp_path / "points.csv").write_text("x1,x2,class\n1,1,a\n2,1,a\n3,4,b\n", encoding="utf-8")
    assert main.fit([str(table), "--method", "log_descent", "--steps", "2", *options]) == 0
    return capsys.readouterr().out


def test_a_new_learner_keeps_its_decimals_when_fractions_are_asked_for(tmp_path, capsys):
    plain, exact = (
        json.loads(fit_of_the_new_learner(["--json", *more], tmp_path, capsys))
        for more in ([], ["--fractions"])
    )
    assert exact["readouts"] == plain["readouts"]
    assert "Decimals are shown" in fit_of_the_new_learner(["--fractions"], tmp_path, capsys)


@mark.parametrize(("notation", "error"), [("default", "e = −y / (1 + exp("), ("haykin", "e = d / (1 + exp(")])
def test_a_new_learners_working_defines_its_own_error(notation, error, tmp_path, capsys):
    working = fit_of_the_new_learner(["--working", "markdown", "--notation", notation], tmp_path, capsys)
    assert error in working and "otherwise" not in working


def test_the_tips_on_updates_give_no_other_learner_the_error_of_widrow_hoff():
    tips = Scene().with_method("perceptron").run.rule.entries()["mode"].setting.meanings
    assert not any("f(x)" in tip.partition("For Widrow-Hoff")[0] for tip in tips.values())
