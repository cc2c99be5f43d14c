// One small world for each rule of the physics that the random worlds may never reach, most of which have fixed
// substeps. These worlds have automatic substeps. recorded_hashes.c checks their final hashes, and that each really
// reaches its rule. The tests of the back ends compare them with the reference.
#ifndef BP_TESTS_ENGINE_RULE_WORLDS_H
#define BP_TESTS_ENGINE_RULE_WORLDS_H

#include "ballpit.h"

#include <stdbool.h>

typedef struct rule_world {
    const char *rule; // the rule's name, for messages
    bp_world *(*make)(void);
    int steps;
    bool (*reached)(bp_world *world); // returns whether the rule has been applied, once the steps are taken
} rule_world;

enum { RULE_WORLDS = 17 };

extern const rule_world rule_worlds[RULE_WORLDS];

#endif
