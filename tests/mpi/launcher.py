"""Runs ballpit-mpi under Open MPI on this machine alone: shared memory and loopback, with more ranks than cores."""

import os
import subprocess

from support.program import PATIENCE, ProgramTest, parse_json

RANKED = os.environ["BALLPIT_MPI"]
MPIRUN = [os.environ["BALLPIT_MPIRUN"], "--quiet", "--oversubscribe", "--bind-to", "none"]
SETTINGS = dict(OMPI_MCA_pml="ob1", OMPI_MCA_btl="self,vader", OMPI_MCA_plm="isolated",
                OMPI_MCA_oob_tcp_if_include="lo", PMIX_MCA_ptl_tcp_if_include="lo", OMPI_MCA_mpi_yield_when_idle="1",
                OMPI_MCA_odls_base_sigkill_timeout="0", OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
                OMP_WAIT_POLICY="passive", ASAN_OPTIONS="detect_leaks=0")  # Open MPI leaks

# Figures of `run` that tell how the work was done, and not what came of it.
INCIDENTAL = {"seconds", "ns_per_ball_step", "threads", "broadphase",
              "ranks", "bytes_per_step", "messages_per_step", "reductions_per_step"}


def outcome(results):
    return {key: value for key, value in results.items() if key not in INCIDENTAL}


class RanksTest(ProgramTest):
    def launch(self, *words):
        """Starts mpirun with these words, and returns its Popen."""
        environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
        job = subprocess.Popen([*MPIRUN, *map(str, words)], env={**environment, **SETTINGS}, cwd=self.folder,
                               stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.addCleanup(job.__exit__, None, None, None)
        self.addCleanup(job.terminate)  # which it passes on to the ranks
        return job

    def finish(self, job, status=0):
        """Waits for a job, checks its exit status, and returns .stdout and .stderr."""
        stdout, stderr = job.communicate(timeout=PATIENCE)
        self.assertEqual(job.returncode, status, f"{' '.join(job.args)}\n{stderr}")
        self.assertNotRegex(stderr, r"Sanitizer:|runtime error:")
        return subprocess.CompletedProcess(job.args, job.returncode, stdout, stderr)

    def on_ranks(self, ranks, *arguments):
        """Runs a command with --json, and returns what it printed."""
        return parse_json(self.finish(self.launch("-n", ranks, RANKED, *arguments, "--json")).stdout)

    def assert_same_run(self, ranks, *arguments):
        shared = self.on_ranks(ranks, "run", *arguments)
        self.assertEqual(outcome(shared), outcome(self.json("run", *arguments)))
        return shared

    def assert_one_message(self, job, *words, status=1):
        """Checks that the job fails, with one complaint that holds all these words."""
        stderr = self.finish(job, status).stderr
        complaints = [line for line in stderr.splitlines() if line.startswith("ballpit:") and "note:" not in line]
        self.assertEqual(len(complaints), 1, stderr)
        for word in words:
            self.assertIn(word, complaints[0])
