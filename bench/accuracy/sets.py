"""The data sets of the accuracy bench: some to choose the defaults on, and others to judge them by.

The real ones come with scikit-learn, and with Leisch and Dimitriadou's R package mlbench.
"""

import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rdata
from sklearn import datasets

Array = Any
Table = tuple[Array, Array]

MLBENCH = Path(sys.prefix) / "lib/R/library/mlbench/data"
FOLDS = 4
FRESH_ROWS = 10_000


@dataclass(frozen=True)
class Split:
    x: Array
    y: Array
    test_x: Array
    test_y: Array


@dataclass(frozen=True)
class DataSet:
    name: str
    regression: bool
    splits: Callable[[int], list[Split]]  # from a seed


def real(name: str, load: Callable[[], Table], regression: bool = False) -> DataSet:
    """A small set is tested on every row, by cross-validation, and a large one on a quarter."""
    def splits(seed: int) -> list[Split]:
        x, y = load()
        fold = np.random.default_rng(seed).permutation(len(y)) % FOLDS
        return [Split(x[fold != k], y[fold != k], x[fold == k], y[fold == k])
                for k in range(FOLDS if len(y) < 1500 else 1)]
    return DataSet(name, regression, splits)


def bundled(name: str, regression: bool = False) -> DataSet:
    return real(name, partial(getattr(datasets, f"load_{name}"), return_X_y=True), regression)


def mlbench(name: str, label: str, regression: bool = False, ignore: tuple[str, ...] = ()) -> DataSet:
    """Rows with gaps are dropped, and a factor of more than two levels becomes an input for each."""
    def load() -> Table:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of the encoding, which these files do not state
            table = rdata.read_rda(MLBENCH / f"{name}.rda")[name].drop(columns=list(ignore)).dropna()
        y = table.pop(label)
        pairs = [column for column in table.select_dtypes("category") if table[column].nunique() <= 2]
        x = pd.get_dummies(pd.get_dummies(table, columns=pairs, drop_first=True))
        return x.to_numpy(float), y.to_numpy(float) if regression else pd.factorize(y)[0]
    return real(name.lower(), load, regression)


def generated(name: str, rows: int, make: Callable[[int, int], Table], regression: bool = False) -> DataSet:
    def splits(seed: int) -> list[Split]:
        x, y = make(rows + FRESH_ROWS, seed)
        return [Split(x[:rows], y[:rows], x[rows:], y[rows:])]
    return DataSet(name, regression, splits)


def from_sklearn(name: str, **settings: Any) -> Callable[[int, int], Table]:
    def make(rows: int, seed: int) -> Table:
        x, y = getattr(datasets, f"make_{name}")(n_samples=rows, random_state=seed, **settings)
        return x, y
    return make


def normal(rows: int, seed: int, features: int = 4) -> Array:
    return np.random.default_rng(seed).normal(size=(rows, features))


def outlier(rows: int, seed: int) -> Table:
    x = normal(rows, seed)
    x[7, 0] = 999
    return x, (x[:, 0] > 0).astype(int)


def skewed_input(rows: int, seed: int) -> Table:
    x = normal(rows, seed)
    x[:, 0] = np.exp(2 * x[:, 0])
    return x, (x[:, 0] > 1).astype(int)


def skewed_target(rows: int, seed: int) -> Table:
    x = normal(rows, seed)
    return x, np.exp(1.5 * x[:, 0])


def checkerboard(rows: int, seed: int) -> Table:
    x = np.random.default_rng(seed).uniform(0, 4, size=(rows, 2))
    return x, x.astype(int).sum(axis=1) % 2


def sine(rows: int, seed: int) -> Table:
    x = np.random.default_rng(seed).uniform(-2 * np.pi, 2 * np.pi, size=(rows, 1))
    return x, np.sin(x[:, 0]) + 0.1 * normal(rows, seed + 1, 1)[:, 0]


def spirals(rows: int, seed: int) -> Table:
    turn = np.random.default_rng(seed).uniform(0.5, 3 * np.pi, size=rows)
    y = np.arange(rows) % 2
    x = np.column_stack([np.cos(turn + np.pi * y), np.sin(turn + np.pi * y)]) * turn[:, None]
    return x + 0.3 * normal(rows, seed + 1, 2), y


def counts(rows: int, seed: int) -> Table:
    """Poisson counts whose rate depends on three features of eight."""
    x = normal(rows, seed, 8)
    rate = np.exp(1 + 0.5 * x[:, 0] - 0.3 * x[:, 1] * np.tanh(x[:, 2]))
    return x, np.random.default_rng(seed + 1).poisson(rate).astype(float)


TUNING = [
    bundled("iris"),
    mlbench("Sonar", "Class"),
    mlbench("Glass", "Type"),
    mlbench("PimaIndiansDiabetes", "diabetes"),
    bundled("digits"),
    mlbench("LetterRecognition", "lettr"),
    bundled("diabetes", regression=True),
    mlbench("BostonHousing", "medv", regression=True, ignore=("b",)),
    generated("spirals", 300, spirals),
    generated("noisy clusters", 1000, from_sklearn("classification", n_informative=5, flip_y=0.2)),
    generated("checkerboard", 30_000, checkerboard),
    generated("one outlier", 31_000, outlier),
    generated("skewed input", 31_000, skewed_input),
    generated("wide linear", 80, from_sklearn("regression", n_features=30, noise=80), regression=True),
    generated("sine", 200, sine, regression=True),
    generated("friedman 1", 1000, from_sklearn("friedman1", noise=1), regression=True),
    generated("skewed target", 31_000, skewed_target, regression=True),
]

UNSEEN = [
    mlbench("Zoo", "type"),
    bundled("wine"),
    mlbench("Ionosphere", "Class"),
    bundled("breast_cancer"),
    mlbench("Soybean", "Class"),
    mlbench("Vehicle", "Class"),
    mlbench("Vowel", "Class"),
    mlbench("DNA", "Class"),
    mlbench("Satellite", "classes"),
    mlbench("Shuttle", "Class"),
    mlbench("Servo", "Class", regression=True),
    mlbench("Ozone", "V4", regression=True, ignore=("V2", "V3")),
    generated("moons", 60, from_sklearn("moons", noise=0.25)),
    generated("shells", 5000, from_sklearn("gaussian_quantiles", n_features=10, n_classes=3)),
    generated("friedman 3", 200, from_sklearn("friedman3", noise=0.1), regression=True),
    generated("counts", 2000, counts, regression=True),
    generated("friedman 2", 50_000, from_sklearn("friedman2", noise=20), regression=True),
]
