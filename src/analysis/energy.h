// A world's energy, and whether physics says that it should stay as it is.
#ifndef BP_ANALYSIS_ENERGY_H
#define BP_ANALYSIS_ENERGY_H

#include "ballpit.h"

#include <stdbool.h>

// Kinetic and potential together.
double bp_energy_total(const bp_world *world);

// That of so much mass at rest in the lowest corner of the box. The total may be near zero by chance, so a change is
// better judged against the energy above this.
double bp_energy_least(const bp_world *world, double mass);

// Whether nothing in the settings or the walls takes energy away or adds any. The rules may still fail to keep it.
bool bp_energy_is_conserved(const bp_world *world);

#endif
