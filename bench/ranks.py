#!/usr/bin/env python3
"""Compares the speed and peak memory of N single-threaded MPI ranks with those of one process with N threads.

ballpit-mpi and ballpit run alternately, so that a noisy machine affects both alike. The exit status is 1 if the ranks
are too slow or use too much memory.
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

MIN_SPEED = 0.80  # the ranks must reach this fraction of the speed of the threads
MAX_MEMORY = 1.30  # each of N ranks may use this / N of the threaded process's memory: 65% for each of two ranks
FEW_BALLS = "1000"

Figures = dict[str, Any]


def bench(program: list[str], threads: int, balls: str, steps: int) -> Figures:
    command = [*program, "bench", "--balls", balls, "--threads", str(threads), "--warmup", "20", "--steps", str(steps),
               "--repeats", "1", "--no-scaling", "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        sys.exit(f"this failed: {' '.join(command)}")
    report = json.loads(done.stdout)
    return {**report, **report["results"][0]}


def median(runs: list[Figures], key: str) -> float:
    return float(statistics.median(run[key] for run in runs))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the folder that holds both programs")
    parser.add_argument("--balls", default="4M", help="the number of balls in the gas")
    parser.add_argument("--ranks", type=int, default=2, help="the number of ranks, and of threads")
    parser.add_argument("--steps", type=int, default=50, help="the steps that each run times")
    parser.add_argument("--rounds", type=int, default=5, help="the runs of each program")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    plain = [str(options.build.resolve() / "ballpit")]
    mpi = ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(options.ranks), plain[0] + "-mpi"]
    threads: list[Figures] = []
    ranks: list[Figures] = []
    turns = [(threads, plain, options.ranks), (ranks, mpi, 1)]
    for _ in range(options.rounds):
        for runs, program, count in turns:
            runs.append(bench(program, count, options.balls, options.steps))
        turns.reverse()
    if len({(run["state_hash"], run["collisions"]) for run in threads + ranks}) != 1:
        sys.exit("the runs ended in different states")

    # A run with very few balls shows how much memory MPI itself takes.
    overhead = (bench(mpi, 1, FEW_BALLS, 1)["peak_resident_bytes"] -
                bench(plain, 1, FEW_BALLS, 1)["peak_resident_bytes"])
    speeds = [one["seconds"] / many["seconds"] for one, many in zip(threads, ranks)]
    speed = statistics.median(speeds)
    memory = (median(ranks, "peak_resident_bytes") - overhead) / median(threads, "peak_resident_bytes")
    last = ranks[-1]
    print(f"{last['balls']:,} balls on {last['processor']} ({last['simd']}), all ending in state {last['state_hash']}")
    for name, runs in ("threads", threads), ("ranks", ranks):
        print(f"{options.ranks} {name:8}{median(runs, 'ns_per_ball_step'):6.2f} ns per ball-step, "
              f"peak {median(runs, 'peak_resident_bytes') / 1e6:.0f} MB a process")
    print(f"speed     {speed:.0%} (rounds: {min(speeds):.0%} to {max(speeds):.0%}); the bound is {MIN_SPEED:.0%}")
    print(f"memory    {memory:.0%}, less MPI's {overhead / 1e6:.0f} MB; the bound is {MAX_MEMORY / options.ranks:.0%}")
    print(f"per step  {last['bytes_per_step']:,.0f} bytes in {last['messages_per_step']:.1f} messages, "
          f"and {last['reductions_per_step']:.1f} reductions")
    return 0 if speed >= MIN_SPEED and memory <= MAX_MEMORY / options.ranks else 1


if __name__ == "__main__":
    sys.exit(main())
