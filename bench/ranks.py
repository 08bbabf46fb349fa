"""Times an epoch on one rank and on two, each of one thread, through shared memory on this machine."""

import json
import re
import shutil
import statistics
import tempfile
from pathlib import Path

from measure import ROUNDS, Timing, Timings, output_of, write_table

NET = "1024:512:32"
PATTERNS = 8192
EPOCHS = {"real24": 4, "float32": 20}
MPIRUN = "mpirun --allow-run-as-root --oversubscribe --host localhost --mca pml ob1 --mca btl self,vader"


def epoch(program: Path, data: Path, form: str, ranks: int) -> tuple[float, float]:
    """The seconds for an epoch, and those of them spent combining. A run of no epochs gives the rest's time."""
    def run(epochs: int) -> tuple[float, float]:
        result = json.loads(output_of(*MPIRUN.split(), "-n", ranks, program, "train", data, "--net", NET, "--json",
                                      "--optimizer", "rprop", "--format", form, "--threads", 1, "--epochs", epochs))
        return result["host_seconds"], result.get("cluster", {}).get("combining_seconds", 0)

    (long, long_combining), (short, short_combining) = run(EPOCHS[form]), run(0)
    return (long - short) / EPOCHS[form], (long_combining - short_combining) / EPOCHS[form]


def measure_ranks(programs: Path, wanted: str) -> Timings:
    forms = [form for form in EPOCHS if re.search(wanted, f"{form}/ranks")]
    if not forms or not shutil.which("mpirun") or not any(programs.parent.glob("lib*/**/dapsim-mpi.so")):
        return {}
    timings: Timings = {}
    with tempfile.TemporaryDirectory() as name:
        data = Path(name) / "patterns.csv"
        write_table(data, PATTERNS, 1024, ",{}", classes=32)
        for form in forms:
            rounds = [[epoch(programs / "dapsim", data, form, ranks) for ranks in (1, 2)] for _ in range(ROUNDS)]
            for part, seconds in {"1": [one[0] for one, _ in rounds], "2": [two[0] for _, two in rounds],
                                  "combine": [two[1] for _, two in rounds]}.items():
                timings[f"{form}/ranks/{part}"] = Timing(statistics.median(seconds))
    return timings
