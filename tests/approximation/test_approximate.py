"""`approximate`, judged by learners and kernels that share no code with it."""

import json
import pickle

import numpy as np
import pytest
from scipy.optimize import lsq_linear, minimize
from scipy.spatial.distance import cdist
from sklearn.datasets import load_diabetes, make_moons
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC

from starke_symbolic import InputError, LimitError, approximate, effort, limits, verify

KERNELS = {
    "gaussian": ({"sigma": 1}, lambda a, b: np.exp(-cdist(a, b, "sqeuclidean") / 2)),
    "laplacian": ({"sigma": 2}, lambda a, b: np.exp(-cdist(a, b, "cityblock") / 2)),
    "exponential": ({"gamma": 0.5}, lambda a, b: np.exp(-cdist(a, b) / 2)),
    "polynomial": ({"degree": 3, "coef0": 1, "gamma": 0.5}, lambda a, b: (a @ b.T / 2 + 1) ** 3),
    "linear": ({}, lambda a, b: a @ b.T),
}
GAUSSIAN = KERNELS["gaussian"][1]
X, CLASSES = make_moons(60, noise=0.15, random_state=0)
SIGNS = 2.0 * CLASSES - 1
VALUES = np.sin(2 * X[:, 0]) + X[:, 1]
PROBES = np.random.default_rng(0).normal(size=(200, 2)) * 2


def train(kernel, points, labels, loss, strength):
    """The weights of the minimizer: by a linear solve, or the hinge's dual as least squares."""
    gram = kernel(points, points)
    if loss == "square":
        return np.linalg.solve(gram + strength * np.eye(len(labels)), labels)
    dual = np.outer(labels, labels) * gram / (2 * strength)
    factor = np.linalg.cholesky(dual + 1e-10 * np.eye(len(labels)))
    wanted = np.linalg.solve(factor, np.ones(len(labels)))
    dual_weights = lsq_linear(factor.T, wanted, (0, 1), "bvls", tol=1e-15, max_iter=2000).x
    return dual_weights * labels / (2 * strength)


def objective(kernel, points, weights, labels, loss, penalty):
    values = kernel(X, points) @ weights
    losses = (values - labels) ** 2 if loss == "square" else np.maximum(1 - labels * values, 0)
    return losses.sum() + penalty(weights @ kernel(points, points) @ weights)


def distance(kernel, first, second):
    points, weights = np.vstack([first[0], second[0]]), np.concatenate([first[1], -second[1]])
    return np.sqrt(max(weights @ kernel(points, points) @ weights, 0))


@pytest.mark.parametrize("loss", ["square", "hinge"])
@pytest.mark.parametrize("name", KERNELS)
def test_a_retrained_learner_has_the_reported_scores_and_distance(name, loss):
    options, kernel = KERNELS[name]
    labels = VALUES if loss == "square" else SIGNS
    result = approximate(X, labels, kernel=name, loss=loss, regularizer="t/20", size=3, **options)
    assert len(result.y) == result.size <= 3
    taught = result.X, train(kernel, result.X, result.y, loss, 0.05)
    best = X, train(kernel, X, labels, loss, 0.05)
    risks = [objective(kernel, *h, labels, loss, lambda t: t / 20) for h in (taught, best)]
    assert result.excess_risk == pytest.approx((risks[0] - risks[1]) / 60, abs=1e-5)
    assert result.distance[1] == pytest.approx(distance(kernel, taught, best), rel=1e-3, abs=1e-3)
    gaps = kernel(PROBES, taught[0]) @ taught[1] - kernel(PROBES, X) @ best[1]
    assert all(abs(gaps) <= (result.distance[1] + 1e-4) * kernel(PROBES, PROBES).diagonal() ** 0.5)
    wrong = np.mean(np.sign(kernel(X, taught[0]) @ taught[1]) != SIGNS)
    assert result.error_rate == (wrong if loss == "hinge" else None)
    assert verify(result.certificate).claim == result.claim


def test_hinge_copies_count_toward_the_size_and_little_is_lost_to_them():
    result = approximate(X, SIGNS, loss="hinge", regularizer="t/2", sigma=1, size=8)
    assert len(result.y) == result.size <= 8
    taught = train(GAUSSIAN, result.X, result.y, "hinge", 0.5)
    reached = objective(GAUSSIAN, result.X, taught, SIGNS, "hinge", lambda t: t / 2)
    # Eight examples teach no hypothesis with ‖θ‖² above 8, so every multiplier gives a lower bound.
    bounds = []
    for extra in (0.5, 1, 1.5):
        weights = train(GAUSSIAN, X, SIGNS, "hinge", 0.5 + extra)
        least = objective(GAUSSIAN, X, weights, SIGNS, "hinge", lambda t, e=extra: (0.5 + e) * t)
        bounds.append(least - 8 * extra)
    assert max(bounds) <= reached <= 1.1 * max(bounds)


@pytest.mark.parametrize("method", ["greedy", "nystrom"])
@pytest.mark.parametrize(("loss", "labels"), [("square", VALUES), ("hinge", SIGNS)])
def test_epsilon_bounds_the_excess_risk(loss, labels, method):
    result = approximate(X, labels, loss=loss, epsilon=0.03, method=method, draws=5)
    assert result.reached and 0 <= result.excess_risk <= 0.03
    assert result.size < 60


def test_moving_beats_choosing_rows_and_that_beats_drawing_them():
    points, labels = load_diabetes(return_X_y=True)
    points = points[:200] / points.std(axis=0)
    run = {"y": (labels[:200] - labels.mean()) / labels.std(), "sigma": 3, "size": 10}
    ways = ({}, {"on_rows": True}, {"method": "nystrom"})
    moved, chosen, drawn = (approximate(points, **run, **way) for way in ways)
    assert 1.5 * moved.excess_risk < chosen.excess_risk < drawn.excess_risk
    for result in (chosen, drawn):
        assert cdist(result.X, points).min(axis=1).max() == 0


@pytest.mark.parametrize(
    ("text", "penalty"),
    [("t^2", lambda t: t**2), ("exp(t)", np.exp), ("t+t^2", lambda t: t + t**2)],
)
def test_a_curved_regularizer(text, penalty):
    def least(points, labels):
        values, vectors = np.linalg.eigh(GAUSSIAN(points, points))
        basis = vectors[:, values > 1e-12] / np.sqrt(values[values > 1e-12])
        features = GAUSSIAN(points, points) @ basis
        found = minimize(
            lambda w: np.square(features @ w - labels).sum() + penalty(w @ w), 0 * features[0]
        )
        return basis @ found.x, found.fun

    result = approximate(X, VALUES, regularizer=text, sigma=1, size=3)
    taught = objective(GAUSSIAN, result.X, least(result.X, result.y)[0], VALUES, "square", penalty)
    assert result.excess_risk == pytest.approx((taught - least(X, VALUES)[1]) / 60, abs=1e-5)


def biased_ridge(kernel, points, labels, strength):
    count = len(labels)
    system = np.ones((count + 1, count + 1))
    system[:count, :count], system[count, count] = (
        kernel(points, points) + strength * np.eye(count),
        0,
    )
    *weights, bias = np.linalg.solve(system, [*labels, 0])
    return lambda inputs: kernel(inputs, points) @ weights + bias


@pytest.mark.parametrize("size", [1, 2, 6])
@pytest.mark.parametrize("name", ["gaussian", "polynomial", "linear"])
def test_a_free_bias(name, size):
    options, kernel = KERNELS[name]
    result = approximate(X, VALUES + 5, kernel=name, bias=True, size=size, **options)
    assert 1 <= result.size <= size
    taught, best = (biased_ridge(kernel, *d, 0.5) for d in ((result.X, result.y), (X, VALUES + 5)))
    bound = (result.distance[1] + 1e-9) * kernel(PROBES, PROBES).diagonal() ** 0.5
    assert all(abs(taught(PROBES) - best(PROBES)) <= bound)
    assert size < 6 or result.excess_risk < 0.01


def test_a_fitted_kernel_ridge_comes_back_within_epsilon_everywhere():
    model = KernelRidge(kernel="rbf", gamma=0.5, alpha=0.1).fit(X, VALUES)
    result = approximate(X, VALUES, target=model, epsilon=0.1)
    assert result.reached and result.size < 15
    refit = KernelRidge(kernel="rbf", gamma=0.5, alpha=0.1).fit(result.X, result.y)
    assert abs(refit.predict(PROBES) - model.predict(PROBES)).max() <= result.distance[1] <= 0.1
    risks = [
        objective(GAUSSIAN, m.X_fit_, m.dual_coef_, VALUES, "square", lambda t: t / 10)
        for m in (refit, model)
    ]
    assert result.excess_risk == pytest.approx((risks[0] - risks[1]) / 60)
    assert approximate(model, size=4).excess_risk is None


def test_a_fitted_svc_keeps_its_intercept_and_its_classes():
    names = np.array(["no", "yes"])[CLASSES]
    model = SVC(gamma=0.5, C=2).fit(X, names)
    result = approximate(X, names, target=model, size=6)
    taught = biased_ridge(GAUSSIAN, result.X, result.y, 0.25)
    assert abs(taught(PROBES) - model.decision_function(PROBES)).max() <= result.distance[1] < 1
    assert result.error_rate == np.mean(np.sign(taught(X)) != SIGNS)
    assert 0 < result.excess_risk < 0.02
    assert "free intercept" in result.to_text()


def test_a_polynomial_svc_with_constants_in_its_space():
    model = SVC(kernel="poly", degree=2, coef0=1, gamma=1).fit(X, CLASSES)
    result = approximate(model, epsilon=1e-3)
    assert result.reached and result.size <= 3
    refit = KernelRidge(kernel="poly", degree=2, gamma=1, alpha=0.5).fit(result.X, result.y)
    assert refit.predict(X) == pytest.approx(model.decision_function(X), abs=1e-2)


def test_noise_in_the_coefficients_is_seen_through():
    noisy = "(x+2*y-z)^4 - (x-y)^4 + 3*(y+z)^4 + (x^2*y*z - y^4 + 2*x*z^3)/10^5"
    result = approximate(noisy, epsilon=1e-4)
    assert result.reached and result.size == 3
    assert "·√k(x,x)" in result.claim


def test_near_twins_in_an_expansion_are_merged():
    points = [[0, 0], [0.001, 0], [3, 1], [3, 1.001]]
    result = approximate(points, weights=[1, 1, -2, -2], kernel="gaussian", epsilon=1e-4)
    assert result.reached and result.size == 2
    assert sorted(result.X[:, 1]) == pytest.approx([0, 1.0005], abs=1e-4)


@pytest.mark.parametrize("wish", [{"size": 3}, {"epsilon": 1e-40}])
def test_a_targets_own_terms_give_the_distance_0(wish):
    result = approximate([["1/3"], [1], [2]], weights=[1, "1/7", 2], kernel="laplacian", **wish)
    assert (result.size, result.distance) == (3, (0, 0))


def test_the_empty_set_where_it_is_enough():
    assert approximate(X, VALUES, epsilon=100).size == 0
    assert approximate(X, 0 * VALUES, size=3).size == 0
    assert approximate("0*x", size=3).size == 0


def test_an_epsilon_out_of_reach_gives_the_best_set_and_says_so(monkeypatch):
    monkeypatch.setattr(limits, "CENTRES", limits.Limit("centres", 4))
    result = approximate(X, VALUES, epsilon=1e-9)
    assert result.reached is False and result.size == 4
    assert "NOT reached" in result.to_text()
    assert approximate("x^3 + x*y^2/3", epsilon=1e-60).reached is False


def test_ctrl_c_keeps_the_best_set_so_far(monkeypatch):
    def interrupt(activity):
        if activity == "choosing centre 4":
            raise KeyboardInterrupt

    monkeypatch.setattr("starke_symbolic.approximation.search._QUIET_SECONDS", -1e9)
    with effort.listening(interrupt):
        result = approximate(X, VALUES, size=20)
    assert result.interrupted and result.size == 3


def test_a_result_is_repeatable_and_picklable():
    first, second = (approximate(X, VALUES, size=3, seed=5, time_limit=t) for t in (None, 100))
    assert pickle.loads(pickle.dumps(first)).to_json() == second.to_json()
    assert "proved" in first._repr_latex_()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either a size or an epsilon"),
        ({"size": 2, "epsilon": 1}, "either a size or an epsilon"),
        ({"size": 0}, "at least 1"),
        ({"epsilon": 0}, "must be positive"),
        ({"size": 2, "method": "best"}, "greedy, nystrom"),
        ({"size": 2, "regularizer": 0}, "regularizer other than 0"),
        ({"size": 2, "loss": "logistic"}, "not logistic"),
        ({"size": 2, "loss": "hinge", "bias": True, "kernel": "linear"}, "free bias"),
        ({"size": 2, "degree": 400, "coef0": 1}, "rescale"),
        ({"size": 2, "regularizer": "t/10^30"}, "ill-conditioned"),
        ({"size": 2, "y": None}, "needs its labels"),
        ({"size": 2, "data": "x^2", "y": None, "on_rows": True}, "no rows"),
    ],
)
def test_a_request_that_makes_no_sense_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        approximate(**{"data": X, "y": VALUES} | arguments)


def test_a_fit_too_large_for_memory_is_refused():
    with pytest.raises(LimitError, match="10,000"):
        approximate(np.ones((50_000, 2)), np.ones(50_000), size=3)


@pytest.mark.parametrize("features", [1, 2, 3])
def test_the_command_writes_the_set_the_certificate_and_a_picture(starke, tmp_path, features):
    names = ["a$b$", "c", "d"][:features]
    table = np.column_stack([X, X[:, 0] ** 2, CLASSES])[:, [*range(features), 3]]
    np.savetxt("data.csv", table, delimiter=",", header=",".join([*names, "y"]), comments="")
    files = ["--output", "set.csv", "--certificate", "proof.json", "--plot", "picture.svg"]
    run = starke("approximate", "data.csv", "--loss", "hinge", "--size", 3, "--json", *files)
    answer = json.loads(run.stdout)
    assert answer["variables"] == names and answer["excess_risk"] > 0
    saved = np.loadtxt("set.csv", delimiter=",", skiprows=1, ndmin=2)
    assert saved.tolist() == [list(map(float, [*e["x"], e["y"]])) for e in answer["examples"]]
    assert len(saved) == answer["size"] <= 3
    assert answer["claim"] in starke("verify", "proof.json").stdout
    assert "size against" in (tmp_path / "picture.svg").read_text("utf-8")


def test_the_command_takes_a_target_and_refuses_a_bad_picture_first(starke, tmp_path):
    (tmp_path / "terms.csv").write_text("x,weight\n0,1\n0.01,1\n")
    run = starke("approximate", "--target", "terms.csv", "--kernel", "gaussian", "--epsilon", 0.01)
    assert "1 example; ε = 0.01 in distance is reached" in run.stdout
    assert "1 example" in starke("approximate", "-x^2", "--epsilon", 0.01).stdout
    assert "as the target" in starke("approximate", "terms.csv", "--size", 1).stderr
    run = starke("approximate", "terms.csv", "--size", 1, "--plot", "a.gif")
    assert run.exit_code == 2 and ".png" in run.stderr


def test_scikit_learn_refits_the_set_to_within_the_proved_distance():
    X = np.random.default_rng(0).normal(size=(60, 2))
    model = SVC(gamma=0.5).fit(X, X[:, 0] * X[:, 1] > 0)
    result = approximate(model, size=8)
    estimator, points, labels = result.to_sklearn()
    gap = abs(estimator.fit(points, labels).predict(X) - model.decision_function(X)).max()
    assert len(points) == 8 and gap <= result.distance[1] < 1


@pytest.mark.parametrize("width", [1, 2])
def test_the_picture_marks_the_set_beside_the_target(width):
    X = np.random.default_rng(0).normal(size=(30, width))
    result = approximate(X, np.sin(X[:, 0]), size=3)
    _, taught, frontier, distances = result.plot().axes
    marks = taught.collections[-1].get_offsets()
    assert np.allclose(marks, np.column_stack([result.X, result.y])[:, :2])
    assert frontier.collections[-1].get_offsets()[0, 1] == 3
    region, star = distances.collections
    assert star.get_offsets().tolist() == [[result.distance[1], 3]]
    contains = region.get_paths()[0].contains_point
    assert contains((result.least_distance * 0.9, 2.9)) and not contains((result.distance[1], 2.9))
