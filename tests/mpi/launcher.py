"""The base of the MPI tests, which runs ballpit-mpi under Open MPI.

The settings keep every rank on this machine, talking over shared memory and loopback, and allow more ranks than cores.
"""

import os
import subprocess

from support.program import TIMEOUT, ProgramTest, parse_json

BALLPIT_MPI = os.environ["BALLPIT_MPI"]
MPIRUN = [os.environ["BALLPIT_MPIRUN"], "--quiet", "--oversubscribe", "--bind-to", "none"]
SETTINGS = dict(OMPI_MCA_pml="ob1", OMPI_MCA_btl="self,vader", OMPI_MCA_plm="isolated",
                OMPI_MCA_oob_tcp_if_include="lo", PMIX_MCA_ptl_tcp_if_include="lo", OMPI_MCA_mpi_yield_when_idle="1",
                OMPI_MCA_odls_base_sigkill_timeout="0", OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
                OMP_WAIT_POLICY="passive", ASAN_OPTIONS="detect_leaks=0")  # Open MPI itself leaks

# The keys of `run --json` that describe how the work was done, and so may differ with the number of ranks.
WORK_KEYS = {"seconds", "ns_per_ball_step", "threads", "broadphase",
             "ranks", "bytes_per_step", "messages_per_step", "reductions_per_step"}


def outcome(results):
    """Returns the part of a run's results that must not depend on the ranks."""
    return {key: value for key, value in results.items() if key not in WORK_KEYS}


class RanksTest(ProgramTest):
    def launch(self, *words):
        """Starts mpirun with these arguments, and returns its Popen."""
        environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
        job = subprocess.Popen([*MPIRUN, *map(str, words)], env={**environment, **SETTINGS}, cwd=self.folder,
                               stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.addCleanup(job.__exit__, None, None, None)
        self.addCleanup(job.terminate)  # mpirun passes the signal on to the ranks
        return job

    def finish(self, job, status=0):
        """Waits for a job, checks its exit status, and returns .stdout and .stderr."""
        stdout, stderr = job.communicate(timeout=TIMEOUT)
        self.assertEqual(job.returncode, status, f"{' '.join(job.args)}\n{stderr}")
        self.assertNotRegex(stderr, r"Sanitizer:|runtime error:")
        return subprocess.CompletedProcess(job.args, job.returncode, stdout, stderr)

    def on_ranks(self, ranks, *arguments):
        """Runs a command with --json on this many ranks, and returns its output, parsed."""
        return parse_json(self.finish(self.launch("-n", ranks, BALLPIT_MPI, *arguments, "--json")).stdout)

    def assert_same_run(self, ranks, *arguments):
        """Checks that `run` has the same outcome on ranks as in one process. Returns the results of the ranks."""
        shared = self.on_ranks(ranks, "run", *arguments)
        self.assertEqual(outcome(shared), outcome(self.json("run", *arguments)))
        return shared

    def assert_one_message(self, job, *words, status=1):
        """Checks that the job fails, with exactly one error message, which holds all these words."""
        stderr = self.finish(job, status).stderr
        errors = [line for line in stderr.splitlines() if line.startswith("ballpit:") and "note:" not in line]
        self.assertEqual(len(errors), 1, stderr)
        for word in words:
            self.assertIn(word, errors[0])
