"""The data sets and settings of Qian et al., section 5 and appendices E and G."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn import datasets

from starke_symbolic.parsing.text.names import numbered
from starke_symbolic.tasks.data import read_data_file


@dataclass(frozen=True, eq=False)
class DataSet:
    name: str
    points: np.ndarray
    labels: np.ndarray

    @property
    def has_classes(self):
        return set(self.labels) == {-1, 1}

    def options(self, kernel):
        """The paper's learner."""
        sigma = self.points.shape[1] if kernel == "laplacian" else 0.9
        loss, regularizer = ("hinge", "t/200") if self.has_classes else ("square", "t")
        return {"kernel": kernel, "sigma": sigma, "loss": loss, "regularizer": regularizer}

    def standardized(self):
        """Every column, and a label that is no class, with mean 0 and variance 1."""
        varying = self.points[:, self.points.std(axis=0) > 0]
        points, labels = ((a - a.mean(axis=0)) / a.std(axis=0) for a in (varying, self.labels))
        return DataSet(self.name, points, self.labels if self.has_classes else labels)


def classes(name, points, labels):
    return DataSet(name, points, 2.0 * labels - 1)


def paper_data(folder):
    """The folder is STARKE/Data of the authors' repository, github.com/liuxhym/STARKE."""

    def libsvm(name, file, width):
        # These files count their features from 1.
        data = replace(read_data_file(Path(folder, file)), may_lack_first=False)
        data = data.named(numbered(width))
        return DataSet(name, data.points, data.labels)

    sine = (np.array(json.loads(Path(folder, f"sin150_{v}1.txt").read_text())) for v in "xy")
    sets = [
        DataSet("Sin", *sine),
        DataSet("MR", *datasets.make_regression(250, n_features=2, random_state=0)),
        libsvm("MPG", "mpg_scale.txt", 7),
        libsvm("Eunite", "eunite2001.txt", 16),
        classes("Circle", *datasets.make_circles(250, noise=0.06, factor=0.5, random_state=6)),
        classes("Moon", *datasets.make_moons(250, noise=0.05, random_state=6)),
        libsvm("Adult", "a1a.txt", 123),
        libsvm("Sonar", "sonar_scale.txt", 60),
    ]
    return {data.name: data for data in sets}
