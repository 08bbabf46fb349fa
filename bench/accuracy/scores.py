"""Trains on each set with dapsim's defaults and with scikit-learn's, and prints the test scores side by side.

Usage: scores.py DAPSIM PATTERN, where PATTERN picks sets by name, or is `tuning` or `unseen`.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import sklearn
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from sets import TUNING, UNSEEN, DataSet, Split

SEEDS = range(1, 6)
# How far behind a set may be.
POINTS, PERCENT_OF_RMSE = 1, 5

# The mean over the test rows of the squared error, or of whether the class is right.
Learner = Callable[[Split, bool, int], float]


def peer(split: Split, regression: bool, seed: int) -> float:
    net = (TransformedTargetRegressor(MLPRegressor(random_state=seed), transformer=StandardScaler()) if regression
           else MLPClassifier(random_state=seed))
    answers = make_pipeline(StandardScaler(), net).fit(split.x, split.y).predict(split.test_x)
    return float(np.mean((answers - split.test_y) ** 2 if regression else answers == split.test_y))


def ours(program: str, split: Split, regression: bool, seed: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        train, test = Path(folder, "train.csv"), Path(folder, "test.csv")
        header = ",".join(f"x{i}" for i in range(split.x.shape[1])) + ",y"
        for path, x, y in (train, split.x, split.y), (test, split.test_x, split.test_y):
            np.savetxt(path, np.column_stack([x, y]), fmt="%.9g", delimiter=",", header=header, comments="")
        command = [program, "train", str(train), "--test", str(test), "--seed", str(seed), "--json",
                   "--task", "regression" if regression else "classification"]
        result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return float(result["test_rmse"] ** 2 if regression else result["test_accuracy"])


def score(learner: Learner, splits: list[Split], regression: bool, seed: int) -> float:
    mean = float(np.average([learner(split, regression, seed) for split in splits],
                            weights=[len(split.test_y) for split in splits]))
    return float(np.sqrt(mean)) if regression else 100 * mean


def row(program: str, data: DataSet) -> float:
    """Prints a set's figures, and returns dapsim's lead as a share of how far it may be behind."""
    mine, theirs = [], []
    for seed in SEEDS:
        splits = data.splits(seed)
        mine.append(score(partial(ours, program), splits, data.regression, seed))
        theirs.append(score(peer, splits, data.regression, seed))
    leads = [100 * (1 - a / b) if data.regression else a - b for a, b in zip(mine, theirs)]
    lead = statistics.median(leads)
    allowed = PERCENT_OF_RMSE if data.regression else POINTS
    figure = "RMSE {:#.3g}" if data.regression else "{:.1f}%"
    print(f"| {data.name} | {len(splits[0].y):,} | {figure.format(statistics.median(mine))} "
          f"| {figure.format(statistics.median(theirs))} "
          f"| {lead:+.1f}{'%' if data.regression else ''} ({min(leads):+.1f} to {max(leads):+.1f})"
          f"{', behind' if lead < -allowed else ''} |", flush=True)
    return lead / allowed


def main(program: str, wanted: str) -> int:
    warnings.simplefilter("ignore", ConvergenceWarning)
    missed = False
    for half, sets in ("tuning", TUNING), ("unseen", UNSEEN):
        chosen = [data for data in sets if wanted == half or re.search(wanted, data.name)]
        if not chosen:
            continue
        print(f"\nThe {half} half: medians over {len(SEEDS)} seeds, beside scikit-learn {sklearn.__version__}\n\n"
              "| Set | Training rows | dapsim | scikit-learn | Lead, with its range |\n|---|--:|--:|--:|--:|")
        leads = [row(program, data) for data in chosen]
        behind = sum(lead < -1 for lead in leads)
        ahead = statistics.median(leads) > 0
        print(f"\n{behind} of {len(leads)} are over {POINTS} point or {PERCENT_OF_RMSE}% of RMSE behind. "
              f"The median set is {'ahead' if ahead else 'not ahead'}.")
        missed |= behind > 0 or not ahead
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
