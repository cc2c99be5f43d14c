"""The default rules reproduce published physics, and the same checks fail under the unphysical rules."""

import unittest

from support.program import ProgramTest


def missed(result):
    return {(check["quantity"], check["conditions"]) for check in result["checks"] if not check["passed"]}


class Validation(ProgramTest):
    def misses(self, group, *rule, status=1):
        return missed(self.json("validate", "--quick", "--only", group, *rule, status=status))

    def test_default_rules_pass_every_check_in_both_forms(self):
        for form in ["--quick"], []:
            table = self.start("validate", *form).communicate()[0]
            self.assertIn("56 of 56 checks hold", table)

    def test_swap_never_reaches_maxwell(self):
        self.assertEqual(len(self.misses("maxwell", "--mode", "swap")), 2)

    def test_swap_keeps_energy_only_for_equal_masses(self):
        self.assertEqual(self.misses("energy", "--mode", "swap"),
                         {("energy drift", "masses 1 and 4"), ("energy drift", "masses 1 and 100")})

    def test_swap_fails_the_other_laws_of_mass_and_restitution(self):
        for group, count in ("momentum", 1), ("equipartition", 2), ("cooling", 3), ("pi", 3):
            with self.subTest(group):
                self.assertEqual(len(self.misses(group, "--mode", "swap")), count)

    def test_classic_separation_loses_pressure(self):
        misses = self.misses("pressure", "--separation", "classic")
        self.assertIn(("Z", "fraction 0.50, dt 0.05"), misses)
        self.assertIn(("collision rate", "fraction 0.50, dt 0.05"), misses)

    def test_a_gas_without_collisions_ends_and_fails(self):
        self.assertEqual(len(self.misses("cooling", "--mode", "none")), 3)


class DefaultComparison(ProgramTest):
    def test_it_tells_the_modes_apart(self):
        one_speed, mixed = self.json("compare")["starts"]
        for start in one_speed, mixed:
            self.assertEqual(start["rules"]["elastic"]["faults"], [])
            self.assertAlmostEqual(start["theory"]["compressibility"], 2.063261, delta=1e-4)
            # 150,000 collisions give a standard error of 0.26%.
            self.assertAlmostEqual(start["rules"]["elastic"]["collision_rate"] / start["theory"]["collision_rate"], 1,
                                   delta=0.012)

        swap = one_speed["rules"]["swap"]
        # Balls of one speed collide 1.6% more often than a Maxwell gas does, which is at the limit of this run's noise.
        self.assertEqual(set(swap["faults"]) - {"collision_rate"}, {"angular_momentum_error", "moment_ratio"})
        self.assertAlmostEqual(swap["moment_ratio"], 1, delta=1e-3)
        self.assertAlmostEqual(one_speed["rules"]["elastic"]["moment_ratio"], 2, delta=0.04)

        swap = mixed["rules"]["swap"]
        self.assertAlmostEqual(swap["energy_drift"], 0.5625, delta=0.08)
        self.assertAlmostEqual(swap["pressure"] / mixed["theory"]["pressure"], 1.5625, delta=0.08)
        self.assertAlmostEqual(swap["temperature_ratio"], 4, delta=0.15)
        self.assertEqual([kind["min_mass"] for kind in swap["species"]], [1, 4])


if __name__ == "__main__":
    unittest.main()
