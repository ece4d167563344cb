"""Tables 2 to 6 of Qian et al.: as printed, with their Nyström method rerun, and with ours.

python benchmarks/paper_tables.py DATA_FOLDER [--only Sin Moon] [--plot FOLDER]
"""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
from paper_data import paper_data
from taylor import taylor_errors
from threadpoolctl import threadpool_limits

from starke_symbolic import approximate
from starke_symbolic.approximation.driver import Nystrom
from starke_symbolic.approximation.greedy import Greedy
from starke_symbolic.render.approximate_figure import draw_frontiers
from starke_symbolic.render.figures import new_figure
from starke_symbolic.tasks.problems import read_problem

# Only θ* itself has an excess risk of 0, so the last column is what rounds to 0%.
RATIOS = {"100%": 1, "80%": 0.8, "60%": 0.6, "40%": 0.4, "20%": 0.2, "0%": 0.005}
ERROR_RATES = (0.5, 0.4, 0.3, 0.2, 0.1, 0)
KERNELS = {2: "gaussian", 4: "laplacian", 5: "exponential"}
FIGURES = {2: 4, 4: 5, 5: 6}
PRINTED = {
    2: """Sin 1 1 1 1 1 8, MR 1 1 2 5 7 >60, MPG 2 3 3 5 10 >60, Eunite 3 4 5 6 7 >60,
        Circle 1 2 3 3 4 >60, Moon 1 3 3 4 5 >60, Adult 9 139 396 >400 >400 >400,
        Sonar 4 28 62 103 149 >200""",
    3: """Sin o o o o o o, MR 4 5 4 9 8 x, MPG 23 25 27 29 o x, Eunite o o o o o x,
        Circle o o o o o o, Moon 25 26 o o o o, Adult o o o x x x, Sonar o o o o x x""",
    4: """Sin 2 2 2 2 4 >60, MR 2 2 3 5 10 >60, MPG 1 1 1 1 2 >60, Eunite 1 1 1 1 1 >60,
        Circle 2 3 4 5 6 17, Moon 2 2 3 5 6 18, Adult 1 3 8 15 37 >60, Sonar 1 3 5 11 36 >60""",
    5: """Sin 2 2 2 2 3 >60, MR 2 2 3 5 9 >60, MPG 1 1 1 2 4 >60, Eunite 1 1 2 3 5 >60,
        Circle 2 2 3 4 5 26, Moon 2 2 2 3 5 16, Adult 1 1 1 36 >60 >60, Sonar 1 4 8 16 42 >60""",
    6: "Circle 1 1 2 3 3 4, Moon 1 1 1 1 3 7, Adult 1 1 1 8 >400 >400",
}
MOST = 60


class Experiment:
    """One data set under one kernel. A record maps a count of centres to the least value met."""

    def __init__(self, data, table):
        self.data, self.options = data, data.options(KERNELS[table])
        self.most = {"Adult": 400, "Sonar": 200}.get(data.name, MOST) if table == 2 else MOST
        self.goal = read_problem(data.points, data.labels, None, None, None, self.options)[0].goal
        self.reference = self._reference_risk()
        self.levels = [ratio * self.reference for ratio in RATIOS.values()]

    def _reference_risk(self):
        data, random, errors = self.data, np.random.default_rng(0), []
        count = round(len(data.labels) * (0.01 if data.name == "Adult" else 0.05))
        for _ in range(100):
            rows = random.choice(len(data.labels), count, replace=False)
            fit = self.goal.learner.fit(data.points[rows], data.labels[rows])
            errors.append(self.goal.at(fit.points).trial(fit.weights).error)
        return np.mean(errors)

    def nystrom(self, draws):
        return Nystrom(self.goal, self.data.points, np.random.default_rng(0), draws)

    def nystrom_trials(self, draws, most):
        search = self.nystrom(draws)
        return [trial for level in self.levels for trial in search.reaching(level, most)]

    def our_trials(self):
        search, trials, start = Greedy(self.goal, np.random.default_rng(0)), [], None
        for level in self.levels:
            trials += search.reaching(level, self.most, start)
            reaching = [trial for trial in trials if trial.error <= level]
            if not reaching:
                break
            start = min(reaching, key=lambda trial: (len(trial), trial.error))
        return trials

    def error_rate(self, trial):
        values = self.goal.readings(trial.centres) @ trial.weights
        return np.mean((values >= 0) != (self.data.labels > 0))


def record(trials, measure=lambda trial: trial.error):
    least = {}
    for trial in trials:
        least[len(trial)] = min(measure(trial), least.get(len(trial), np.inf))
    return least


def counts(least, levels, most=np.inf):
    """The least count that reaches each level, or None."""
    return [
        min((m for m, value in least.items() if value <= level and m <= most), default=None)
        for level in levels
    ]


def cells(found, most):
    return [f">{most}" if count is None else str(count) for count in found]


def differences(unregularized, regularized):
    """Table 3's entries, and its marks: o if only the first fails, x if both do."""
    marks = {(True, False): "o", (True, True): "x", (False, True): "r"}
    return [
        marks.get((first is None, second is None)) or str(first - second)
        for first, second in zip(unregularized, regularized, strict=True)
    ]


def compare(theirs, ours, levels):
    """Where neither reaches a level, the lower error at the cap wins."""
    for a, b in zip(counts(theirs, levels), counts(ours, levels), strict=True):
        if a is None and b is None:
            lower = min(ours.values()) <= min(theirs.values())
            yield f"both past the cap, ours with the {'lower' if lower else 'HIGHER'} error"
        else:
            yield "fewer" if a is None or (b or np.inf) < a else "as many" if a == b else "MORE"


def gaussian_extras(experiment, ours, rows):
    """Tables 3 and 6."""
    name, levels, most = experiment.data.name, experiment.levels, experiment.most
    taylor = counts(taylor_errors(experiment.goal, MOST), levels)
    rerun = record(experiment.nystrom_trials(15, MOST))
    rows[3][name] = [differences(taylor, counts(r, levels, MOST)) for r in (rerun, record(ours))]
    if name in printed(6):
        search, rates = experiment.nystrom(100), {}
        for count in (m for m in (*range(1, 11), 15, 20, 30, 60, 100, 200, 400) if m <= most):
            if 0 not in rates.values():
                rates |= record(search.with_centres(count), experiment.error_rate)
        records = (rates, record(ours, experiment.error_rate))
        rows[6][name] = [cells(counts(least, ERROR_RATES), most) for least in records]


def printed(table):
    return {name: entries for name, *entries in map(str.split, PRINTED[table].split(","))}


def show(table, rows):
    columns = " ".join(map(str, ERROR_RATES if table == 6 else RATIOS))
    print(f"\nTable {table}, at {columns}\n\n| Data | Printed | Nyström rerun | Ours |")
    print("|---|---|---|---|")
    for name, measured in rows.items():
        print("|", " | ".join([name, *map(" ".join, (printed(table)[name], *measured))]), "|")


def save_figure(experiment, table, folder):
    data = experiment.data
    if data.name in ("Circle", "Moon") or (data.name, table) == ("Sin", 2):
        epsilon = 0.05 * experiment.reference / len(data.labels)
        result = approximate(data.points, data.labels, epsilon=epsilon, **experiment.options)
        number = FIGURES[table] if data.has_classes else 3
        result.plot().savefig(folder / f"figure-{number}-{data.name.lower()}.png")


def save_curves(curves, path):
    figure = new_figure(14, 7)
    for panel, (name, records) in zip(figure.subplots(2, 4).flat, curves.items(), strict=False):
        frontiers = {
            method: [(m, e) for m, e in sorted(r.items()) if all(e <= r[k] for k in r if k < m)]
            for method, r in records.items()
        }
        draw_frontiers(panel, frontiers, "share of the reference risk")
        panel.set(title=name, ylabel="centres")
        panel.legend()
    figure.savefig(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="the authors' data")
    parser.add_argument("--only", nargs="+", choices=printed(2), default=list(printed(2)))
    parser.add_argument("--plot", type=Path, metavar="FOLDER", help="save Figures 3 to 6 there")
    arguments = parser.parse_args()
    data, rows, tally = paper_data(arguments.folder), {n: {} for n in PRINTED}, Counter()
    if arguments.plot:
        arguments.plot.mkdir(exist_ok=True)
    for table, kernel in KERNELS.items():
        curves = {}
        for name in arguments.only:
            print(f"{name}, {kernel} kernel, at {time.process_time():.0f} s", file=sys.stderr)
            experiment = Experiment(data[name], table)
            levels, most, ours = experiment.levels, experiment.most, experiment.our_trials()
            records = {
                "Nyström": record(experiment.nystrom_trials(100, most)),
                "ours": record(ours),
            }
            rows[table][name] = [cells(counts(r, levels), most) for r in records.values()]
            tally.update(compare(*records.values(), levels))
            curves[name] = {
                method: {m: error / experiment.reference for m, error in least.items()}
                for method, least in records.items()
            }
            if table == 2:
                gaussian_extras(experiment, ours, rows)
            if arguments.plot:
                save_figure(experiment, table, arguments.plot)
        if arguments.plot:
            save_curves(curves, arguments.plot / f"size-against-epsilon-{kernel}.png")
    for table, measured in rows.items():
        show(table, measured)
    print("\nOur centres against Nyström's, in the cells of Tables 2, 4 and 5:")
    for verdict, count in tally.most_common():
        print(f"{count:4} {verdict}")
    print(f"{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
