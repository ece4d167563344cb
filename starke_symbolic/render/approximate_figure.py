"""Pictures of approximate teaching: θ* with its data, θ̂ with its set, and size against ε."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import isqrt, prod
from typing import TYPE_CHECKING, Any

import numpy as np

from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.approximation.exact import in_floats
from starke_symbolic.approximation.kernels import Floats, KernelSum
from starke_symbolic.approximation.scores import Sample
from starke_symbolic.approximation.training import FloatLearner
from starke_symbolic.errors import InputError
from starke_symbolic.learners.outputs import Outputs
from starke_symbolic.learners.wording import counted
from starke_symbolic.proof.extensions.distance.claim import ApproximateCertificate
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.render import figures
from starke_symbolic.render.figures import BLUE, RED, literal, new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Frontier = Sequence[tuple[int, float]]

_PANEL = 4.0
_MOST_IMAGES, _IMAGES_A_ROW = 100, 10
_STAR: dict[str, Any] = {"marker": "*", "s": 200, "edgecolors": "black", "zorder": 3}


def draw(
    theorem: Theorem[ApproximateCertificate] | None,
    size: int,
    sample: Sample | None,
    frontier: Frontier,
    measure: str,
) -> Figure:
    """Without a theorem, only the frontier that the search measured."""
    target = theorem.certificate.target if theorem else None
    has_maps = target is not None and len(target.variables) <= 2 and not isinstance(target, Outputs)
    has_curve = bool(frontier) or not has_maps
    count = 2 * has_maps + has_curve
    figure = new_figure(_PANEL * max(count, 1.4), _PANEL)
    panels = figure.subplots(1, count, squeeze=False)[0]
    if theorem and has_maps:
        draw_hypotheses(panels[:2], theorem, sample)
    if has_curve:
        curve = frontier
        if theorem and not frontier:
            curve = [(size, to_float(theorem.certificate.distance[1]))]
        draw_frontiers(panels[-1], {"best found": curve}, measure or "distance")
        returned = [(e, size) for count, e in curve if count == size and e > 0]
        panels[-1].scatter(*np.reshape(returned, (-1, 2)).T, c="gold", label="this set", **_STAR)
        panels[-1].legend()
    return figure


def draw_accuracy(curve: Frontier, measure: str) -> Figure:
    """The first point of the curve is the result's own."""
    figure = new_figure(1.4 * _PANEL, _PANEL)
    panel: Any = figure.subplots()
    panel.plot(*np.transpose(sorted(curve)), marker="o", color=BLUE, label="best found")
    panel.scatter(*curve[0], c="gold", label="this set", **_STAR)
    panel.set(xlabel="examples", ylabel=f"{measure} on the data", title=f"{measure} against size")
    panel.xaxis.get_major_locator().set_params(integer=True)
    panel.grid(alpha=0.3)
    panel.legend()
    return figure


def draw_images(points: Floats, titles: Sequence[str], shape: tuple[int, ...] | None) -> Figure:
    """All on one scale. A third entry of the shape counts the colours."""
    count, width = min(len(points), _MOST_IMAGES), points.shape[1]
    shape = (isqrt(width),) * 2 if shape is None else tuple(np.ravel(shape).tolist())
    if prod(shape) != width or min(shape) < 1 or len(shape) < 2 or shape[2:] not in ((), (3,)):
        raise InputError(f"give a shape (height, width) or (height, width, 3) for {width} features")
    if not count:
        raise InputError("the set is empty, so there is nothing to draw")
    levels, columns = (points - points.min()) / (np.ptp(points) or 1), min(count, _IMAGES_A_ROW)
    lines = -(-count // columns)
    figure = new_figure(max(columns, 3), 1.15 * lines + 0.3)
    for place, i in enumerate(np.argsort(titles[:count], kind="stable"), 1):
        panel = figure.add_subplot(lines, columns, place, xticks=[], yticks=[])
        panel.imshow(levels[i].reshape(shape), cmap="gray_r", vmin=0, vmax=1)
        panel.set_title(literal(titles[i]), fontsize=9)
    shown = counted(count, "example")
    figure.suptitle(f"{shown} of {len(points)}" if count < len(points) else shown)
    return figure


def draw_frontiers(panel: Any, frontiers: Mapping[str, Frontier], measure: str) -> None:
    """The axis of ε is logarithmic, so an exact set is left out."""
    for name, frontier in frontiers.items():
        points = np.reshape([(error, size) for size, error in frontier if error > 0], (-1, 2))
        panel.plot(*points.T, marker="o", markersize=3, label=name)
    if any(error > 0 for frontier in frontiers.values() for _, error in frontier):
        panel.set_xscale("log")
    panel.set(xlabel=f"ε ({measure})", ylabel="examples", title="size against ε")
    panel.yaxis.get_major_locator().set_params(integer=True)
    panel.grid(alpha=0.3)


def draw_hypotheses(
    panels: Any, theorem: Theorem[ApproximateCertificate], sample: Sample | None
) -> None:
    """θ* in the first panel and θ̂ in the second, on the same scales."""
    certificate, examples = theorem.certificate, theorem.findings.examples
    learner, names = FloatLearner(certificate.learner), certificate.target.variables
    pair = [in_floats(h, learner) for h in (certificate.target, certificate.taught)]
    centres, labels = figures.as_floats(examples, len(names))
    own = pair[0].points if isinstance(pair[0], KernelSum) else centres
    axes = figures.grid_axes(np.vstack([centres, sample.points if sample else own]))
    values = [figures.on_grid(h, axes) for h in pair]
    titles = ("target θ*", f"θ̂, taught by {counted(certificate.size, 'example')}")
    for panel, title in zip(panels, titles, strict=True):
        vertical = names[1] if len(names) == 2 else "label"
        panel.set(title=title, xlabel=literal(names[0]), ylabel=literal(vertical))
    panels[1].sharey(panels[0])
    if len(names) == 1:
        _draw_curves(panels, axes[0], values, sample)
        panels[1].scatter(centres[:, 0], labels, c="gold", label="teaching set", **_STAR)
        panels[1].legend()
    else:
        _draw_maps(panels, axes, values, sample)
        panels[1].scatter(*centres.T, c=np.where(labels > 0, RED, BLUE), **_STAR)


def _draw_curves(panels: Any, inputs: Floats, values: list[Floats], sample: Sample | None) -> None:
    if sample:
        panels[0].scatter(sample.points[:, 0], sample.labels, s=8, c="black")
    panels[0].plot(inputs, values[0], color=RED)
    panels[1].plot(inputs, values[0], color="0.75", linewidth=3, label="θ*")
    panels[1].plot(inputs, values[1], color=RED, linestyle="--", label="θ̂")


def _draw_maps(
    panels: Any, axes: list[Floats], values: list[Floats], sample: Sample | None
) -> None:
    """Red is positive and blue negative. The black line is the boundary between them."""
    reach = max(float(np.abs(surface).max()) for surface in values) or 1.0
    for panel, surface in zip(panels, values, strict=True):
        panel.contourf(*axes, surface, np.linspace(-reach, reach, 13), cmap="RdBu_r", alpha=0.55)
        figures.draw_level(panel, axes, surface, 0)
    if sample:
        scale = float(np.abs(sample.labels).max()) * 1.2 or 1.0
        dots = {"s": 12, "cmap": "RdBu_r", "edgecolors": "0.3", "linewidths": 0.3}
        panels[0].scatter(*sample.points.T, c=sample.labels, vmin=-scale, vmax=scale, **dots)
