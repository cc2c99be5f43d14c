// The commands of ballpit, in the order of its help and its man page.
#include "cli/program.h"

static const bp_command *const commands[] = {
    &bp_run_entry,    &bp_view_entry,    &bp_render_entry,
    &bp_bench_entry,  &bp_compare_entry, &bp_validate_entry,
    &bp_scenes_entry, &bp_devices_entry, NULL,
};

const bp_program bp_ballpit_program = {"ballpit", commands};
