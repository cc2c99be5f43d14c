#!/usr/bin/env python3
"""Times the gas scene on a GPU and on the CPU, in alternating runs, and prints a Markdown table.

The last column checks each row against bounds that are meant for an H100 and a 16-core CPU, but have never been tried
on such a machine. The exit status is 1 if a bound is missed.
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

Figures = dict[str, Any]

MAX_CPU_BALLS = 1e8  # a larger world is timed only on the GPU, and only once
# For a number of balls, BOUNDS lists (column, minimum, maximum), in which one of the two limits is None.
LARGE_BOUNDS = [("ns", None, 0.04), ("cpu_ratio", 15, None)]
BOUNDS: dict[float, Any] = {1e6: [("cpu_ratio", 10, None)], 1e7: LARGE_BOUNDS, 1e8: LARGE_BOUNDS,
                            1e9: [("bytes", None, 72), ("rate", 20, None)]}
COLUMNS = {"ns": "GPU ns/ball-step", "rate": "steps/s", "bytes": "device bytes/ball", "collisions": "collisions",
           "threads": "threads", "cpu_ns": "CPU ns", "cpu_ratio": "CPU / GPU"}


def run_json(*command: object) -> Figures:
    """Runs a command and returns the JSON that it prints. Exits if the command fails."""
    words = [str(word) for word in command]
    done = subprocess.run(words, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        sys.exit(f"this failed: {' '.join(words)}")
    return dict(json.loads(done.stdout))


def bench(program: Path, balls: float, steps: int, *more: str) -> Figures:
    report = run_json(program, "bench", "--balls", int(balls), "--warmup", 50, "--steps", steps, "--repeats", 1,
                      "--no-scaling", "--json", *more)
    return {**report, **report["results"][0]}


def median(runs: list[Figures], key: str) -> float:
    return float(statistics.median(run[key] for run in runs))


def measure(options: argparse.Namespace, device: str, balls: float) -> Figures:
    """Returns one row of the table, keyed as COLUMNS is. Exits if the runs end in different states."""
    program = options.build / "ballpit"
    compared = balls <= MAX_CPU_BALLS
    gpu, cpu = [], []
    for _ in range(options.rounds if compared else 1):
        gpu.append(bench(program, balls, options.steps, "--device", device))
        if compared:
            cpu.append(bench(options.cpu_program or program, balls, options.steps))
    if len({run["state_hash"] for run in gpu + ([] if options.cpu_program else cpu)}) != 1:
        sys.exit(f"the runs of {balls:g} balls ended in different states")
    ns = median(gpu, "ns_per_ball_step")
    row = {"ns": ns, "rate": 1e9 / ns / balls, "bytes": median(gpu, "device_bytes_per_ball"),
           "collisions": median(gpu, "collisions") / balls / options.steps}
    if compared:
        cpu_ns = median(cpu, "ns_per_ball_step")
        row.update(cpu_ns=cpu_ns, threads=median(cpu, "threads"), cpu_ratio=cpu_ns / ns)
    return row


def missed_bounds(balls: float, row: Figures) -> list[str]:
    return [f"{COLUMNS[key]} should be {f'at least {least}' if least else f'at most {most}'}"
            for key, least, most in BOUNDS.get(balls, []) if (row[key] < least if least else row[key] > most)]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default="build",
                        help="the folder that holds the programs")
    parser.add_argument("--device", default="gpu", help="the first usable GPU, or opencl:N")
    parser.add_argument("--balls", type=float, nargs="+", default=list(BOUNDS),
                        help="the numbers of balls, one for each row")
    parser.add_argument("--steps", type=int, default=100, help="the steps that each run times")
    parser.add_argument("--rounds", type=int, default=3, help="the runs on each device, whose median is shown")
    parser.add_argument("--cpu-program", type=Path, help="another release's ballpit, to time on the CPU instead")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    host, *others = run_json(options.build / "ballpit", "devices", "--json")["devices"]
    chosen = [row for row in others
              if row["usable"] and (row["gpu"] if options.device == "gpu" else row["device"] == options.device)]
    if not chosen:
        sys.exit(f"--device {options.device} names nothing that can be used; 'ballpit devices' says why")
    print(f"{chosen[0]['name']} beside {host['name']}. Collisions are for each ball-step.\n")
    print(f"| balls | {' | '.join(COLUMNS.values())} | bounds |\n|{'---|' * (len(COLUMNS) + 2)}", flush=True)
    any_missed = False
    for balls in options.balls:
        row = measure(options, chosen[0]["device"], balls)
        missed = missed_bounds(balls, row)
        any_missed |= bool(missed)
        cells = [f"{row[key]:.4g}" if key in row else "" for key in COLUMNS]
        bounds = "; ".join(missed) or ("met" if balls in BOUNDS else "none")
        print(f"| {balls:,.0f} | {' | '.join(cells)} | {bounds} |", flush=True)
    return 1 if any_missed else 0


if __name__ == "__main__":
    sys.exit(main())
