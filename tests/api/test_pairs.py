"""Features that were each tested alone, used together."""

import json

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from starke_symbolic import InputError, check, compare, teach

X = np.random.default_rng(0).normal(size=(20, 2)).round(1)
VALUES = X @ [2, -1] + 0.35


def target_file(folder, polynomial, **learner):
    path = folder / "task.json"
    header = {"format": "starke-target", "version": 1}
    path.write_text(json.dumps(header | {"polynomial": polynomial, "learner": learner}))
    return path


def test_a_classifiers_direction_refits_to_the_multiple_that_is_taught():
    model = SVC(kernel="linear").fit(X, np.where(VALUES > 0, "a", "b"))
    result = teach(model, goal="direction")
    assert result.scale != 1 and result.refit_error < 1e-5
    scores = result.refit().decision_function(X)
    assert scores == pytest.approx(result.scale * model.decision_function(X), abs=1e-5)
    assert "not its scores" in str(result.notes) and "loses digits" not in str(result.notes)


def test_a_multiple_of_a_regressor_does_not_stand_in_for_it():
    result = teach(Ridge().fit(X, VALUES), goal="direction", radius=1, max_label=1)
    assert result.scale != 1 and result.refit_error < 1e-9
    with pytest.raises(InputError, match="refit does not go with goal='direction'"):
        result.refit()


@pytest.mark.parametrize("as_file", [False, True])
def test_a_pipelines_pool_is_raw_data(tmp_path, as_file):
    raw = (10 + 3 * X).round(1)
    model, pool = make_pipeline(StandardScaler(), Ridge()).fit(raw, VALUES), raw[:6]
    if as_file:
        np.savetxt(pool := tmp_path / "pool.csv", raw[:6], "%.1f", ",")
    result = teach(model, pool=pool)
    assert abs(result.raw_X[:, None] - raw[:6]).max(axis=2).min(axis=1).max() < 1e-9
    assert result.refit().predict(raw) == pytest.approx(model.predict(raw))
    assert check(model, result.examples, pool=pool)
    assert not check(model, result.examples, pool=raw[6:])


def test_a_picture_of_a_direction_draws_the_multiple_and_says_so():
    result = teach("3*x", loss="hinge", goal="direction", radius=2)
    (panel,) = result.plot().axes
    (curve,) = (line for line in panel.lines if "target" in line.get_label())
    assert result.scale != 1 and curve.get_label().startswith(f"{result.scale:.3g} ×")
    assert curve.get_ydata() == pytest.approx(3 * result.scale * curve.get_xdata())
    assert panel.get_title().endswith("(for the target's direction, with ‖x‖ ≤ 2)")


def test_a_picture_says_that_only_the_pools_sets_are_no_smaller():
    figure = teach("2*x - y", pool=[(1, 0), (0, 1), (1, 1)]).plot()
    assert figure.axes[0].get_title().endswith("no set is smaller\n(from the pool)")


def test_a_comparison_states_its_goal_and_limits():
    text = " ".join(str(compare("x", goal="direction", radius=2, max_label=3)).split())
    assert "goal the target's direction" in text and "limits ‖x‖ ≤ 2, |y| ≤ 3" in text


def test_a_comparison_takes_radicals_and_a_loss_width():
    table = compare("sqrt(2)*x + y", loss_width="1/3")
    assert table.regularized["hinge"].upper == 3
    assert "width 1/3" in table.regularized["huber"].claim


def test_a_files_loss_width_goes_with_its_loss(tmp_path):
    file = target_file(tmp_path, "2*x - y", loss="huber", loss_width="1/2")
    assert teach(file, loss="hinge").upper == 5
    assert "width 1/2" in teach(file, loss="huber").claim


def test_a_files_regularizer_may_hold_the_parameter(tmp_path):
    file = target_file(tmp_path, "2*x - y", loss="hinge", regularizer="c*t/2")
    cases = teach(file, parameter="c").to_json()["cases"]
    assert cases == [{"when": "c > 0", "lower": "ceiling(5*c)", "upper": "ceiling(5*c)"}]
    when = check(file, [[2, -1, "1/5"]], parameter="c").when
    assert [bool(when.subs("c", c)) for c in (0, 0.1, 0.3)] == [False, True, False]


def test_a_family_with_one_case_says_so_in_words():
    assert "TD = 1 for every c, proved" in str(teach("c*x + y", parameter="c"))


@pytest.mark.parametrize(
    ("target", "options", "cause"),
    [
        ("c*x", {"regularizer": "t^^2"}, "the regularizer"),
        ("x", {"regularizer": "c*t", "loss": "perceptron"}, "does not go with `parameter`"),
    ],
)
def test_a_parameter_is_refused_for_the_true_cause(target, options, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        teach(target, parameter="c", **options)
    assert "not in both" not in str(refusal.value)


def test_a_family_of_targets_has_no_set_to_save(starke):
    outcome = starke("teach", "c*x", "--parameter", "c", "--output", "set.csv")
    assert outcome.exit_code == 2 and "in the target does not go with --output" in outcome.stderr


def test_a_set_for_several_outputs_is_not_read_as_one_output_in_silence(starke):
    teach(Ridge().fit(X, X)).save_csv("set.csv")
    assert "labels for several outputs" in starke("check", "x1", "--examples", "set.csv").stderr
