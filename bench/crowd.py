"""Times one more run than there are cores, all started together, with the default threads and with one each."""

import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

from measure import ROUNDS, Timing, Timings

JOBS = {
    "semi-batch": "train --synthetic 20000 --net 64:128:10 --batch 128 --epochs 10",
    "cg": "train --synthetic 20000 --net 64:128:10 --optimizer cg --epochs 10",
    "convolution": "train --synthetic 2000 --net 16x16:conv16k3p1:maxpool2:conv32k3p1:maxpool2:10 --epochs 1",
}


def together(command: list[str], runs: int) -> float:
    began = time.perf_counter()
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(runs)]
    if any([process.wait() for process in processes]):
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - began


def measure_crowd(programs: Path, cores: int, wanted: str) -> Timings:
    timings: Timings = {}
    for job, words in JOBS.items():
        if not re.search(wanted, f"crowd/{job}"):
            continue
        command = [str(programs / "dapsim"), *words.split()]
        rounds = [(together(command, cores + 1), together([*command, "--threads", "1"], cores + 1))
                  for _ in range(ROUNDS)]
        for threads, seconds in zip(("default", "1"), zip(*rounds)):
            timings[f"crowd/{job}/{threads}"] = Timing(statistics.median(seconds))
    return timings
