"""Tests that misuse raises an exception, changes nothing, and never crashes."""

import inspect
import pickle
import signal
import threading
import unittest

import ballpit
import numpy as np
from support.program import wait_until

FOR_EVER = 10**15


class Misuse(unittest.TestCase):
    def setUp(self):
        self.world = ballpit.scene(balls=100, threads=1)

    def assert_refused(self, error, words, call, *arguments, **keywords):
        before = self.world.state_hash
        with self.subTest(words, arguments=arguments), self.assertRaisesRegex(error, words):
            call(*arguments, **keywords)
        self.assertEqual(self.world.state_hash, before)

    def test_wrong_shapes(self):
        for call in self.world.set_velocities, self.world.set_positions, self.world.kick:
            for shape in (), (0,), (100,), (200,), (1, 2), (99, 2), (101, 2), (100, 1), (100, 3), (2, 100), (100, 2, 1):
                self.assert_refused(ValueError, r"must have shape \(100, 2\), not", call, np.ones(shape))
        self.assert_refused(ValueError, r"positions must have shape \(N, 2\)", self.world.add, np.ones((4, 3)))
        self.assert_refused(ValueError, r"radii must have shape \(2,\)", self.world.add, np.ones((2, 2)), radii=[1] * 3)
        self.assert_refused(ValueError, r"ids must have shape \(N,\)", self.world.remove, [[1, 2]])
        self.assert_refused(ValueError, "gravity must be two numbers", setattr, self.world, "gravity", -1)

    def test_wrong_values(self):
        world = self.world
        for values in None, "12", np.ones((100, 2), complex):
            self.assert_refused(TypeError, "must be real", world.set_velocities, values)
        bad = np.ones((100, 2))
        bad[99, 1] = np.nan
        self.assert_refused(ValueError, r"ball 99 \(id 100\): velocity", world.set_velocities, bad)
        self.assert_refused(ValueError, "must be finite", world.kick, bad, world.ids(order="storage"))
        self.assert_refused(ballpit.LimitError, "past the limit", world.kick, (1e20, 0))
        self.assert_refused(ValueError, "outside the box", world.add, (-5, 5))
        self.assert_refused(KeyError, "^no ball has id 101$", world.remove, [1, 101])
        self.assert_refused(ValueError, "given twice", world.kick, (1, 1), [2, 2])
        self.assert_refused(TypeError, "mask", world.remove, world.ids() == 1)
        for ids in -1, 2**63, 2**80, 1.5, np.nan, np.inf:
            self.assert_refused(ValueError, "ids must be", world.remove, ids)
        for steps in -1, 0.5, 2**64, [1, 2]:
            self.assert_refused(ValueError, "steps must be", world.step, steps)
        self.assert_refused(ValueError, "types must be from 0 to 2", world.update, 1, types=2**32)
        self.assert_refused(ValueError, "order must be one of storage, id", world.positions, order="ids")

    def test_wrong_settings(self):
        self.assert_refused(ValueError, "restitution", setattr, self.world, "restitution", 2)
        self.assert_refused(ValueError, "mode must be one of elastic", setattr, self.world, "mode", "bouncy")
        self.assert_refused(ValueError, "substeps must be from", setattr, self.world, "substeps", 2**32 + 1)
        self.assert_refused(AttributeError, "gravty", setattr, self.world, "gravty", (0, -1))
        self.assert_refused(TypeError, "no setting 'step'", ballpit.World, (9, 9), step=1)

    def test_a_closed_world(self):
        with self.world as world:
            self.assertFalse(world.closed)
        world.close()
        self.assertEqual(repr(world), "<ballpit.World: the world is closed>")
        self.assertRaises(ballpit.ClosedError, pickle.dumps, world)
        self.assertRaises(ballpit.ClosedError, world.step, 0)
        tried = 0
        for name, member in inspect.getmembers(ballpit.World):
            needs_nothing = inspect.isfunction(member) and all(
                each.default is not each.empty for each in list(inspect.signature(member).parameters.values())[1:])
            if name[0] != "_" and not name.startswith("close") and (needs_nothing or isinstance(member, property)):
                tried += 1
                with self.subTest(name), self.assertRaises(ballpit.ClosedError):
                    getattr(world, name)()
        self.assertGreater(tried, 30)

    def step_until_signalled(self, handler, before=lambda: None):
        """Steps without end, while another thread waits until the world is busy, calls before() and sends SIGINT."""
        def is_busy():
            return "another thread" in repr(self.world)

        def interrupt():
            try:
                wait_until(is_busy, "the step to start")
                before()
            finally:
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, handler))
        thread = threading.Thread(target=interrupt)
        self.addCleanup(thread.join)
        thread.start()
        while True:
            try:
                self.world.step(FOR_EVER)
            except ballpit.BusyError:  # the other thread held the lock for its check
                pass

    def test_ctrl_c_stops_at_the_end_of_a_step_while_other_threads_run_and_are_kept_out(self):
        refused = []

        def meddle():
            for call in self.world.step, self.world.positions, self.world.close:
                try:
                    call()
                except ballpit.BusyError:
                    refused.append(call)

        self.assertRaises(KeyboardInterrupt, self.step_until_signalled, signal.default_int_handler, meddle)
        self.assertEqual(len(refused), 3)
        twin = ballpit.scene(balls=100)
        twin.step(self.world.totals["steps"])
        self.assertEqual(self.world.state_hash, twin.state_hash)

    def test_a_signal_handler_may_close_a_world_that_is_stepping(self):
        self.assertRaises(ballpit.ClosedError, self.step_until_signalled, lambda *signalled: self.world.close())


if __name__ == "__main__":
    unittest.main()
