// One small world for each rule that the random worlds may miss. Their substeps are automatic. The recorded hashes pin
// them, and the back ends are held to the reference on them.
#ifndef BP_TESTS_ENGINE_RULE_WORLDS_H
#define BP_TESTS_ENGINE_RULE_WORLDS_H

#include "ballpit.h"

#include <stdbool.h>

typedef struct rule_world {
    const char *rule;
    bp_world *(*make)(void);
    int steps;
    bool (*reached)(bp_world *world); // whether the rule has been applied, after those steps
} rule_world;

enum { RULE_WORLDS = 17 };

extern const rule_world rule_worlds[RULE_WORLDS];

#endif
