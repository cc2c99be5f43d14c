// The list of all figures, the named quantities that the commands report: X(id, key, label, unit, kind, digits).
//
// The key is the figure's name in JSON, in CSV and in `bench --columns`. Scripts depend on it, so it must never change.
// The label and the unit are shown to people. figures.h defines the kinds, and only BP_KIND_REAL uses `digits`. The
// order of this list is not that of any output: each command has its own list of the figures that it reports.
#ifndef BP_REPORT_FIGURE_LIST_H
#define BP_REPORT_FIGURE_LIST_H

// clang-format off
#define BP_FIGURE_LIST(X) \
    /* What was run */ \
    X(BP_FIGURE_SCENE, "scene", "scene", "", BP_KIND_TEXT, 0) \
    X(BP_FIGURE_NAME, "name", "variant", "", BP_KIND_TEXT, 0) \
    X(BP_FIGURE_BALLS, "balls", "balls", "", BP_KIND_INTEGER, 0) \
    X(BP_FIGURE_RETIRED, "retired", "retired", "", BP_KIND_INTEGER, 0) \
    X(BP_FIGURE_BOX, "box", "box", "", BP_KIND_PAIR, 0) \
    X(BP_FIGURE_PACKING, "packing", "packing", "", BP_KIND_REAL, 4) \
    X(BP_FIGURE_THREADS, "threads", "threads", "", BP_KIND_INTEGER, 0) \
    X(BP_FIGURE_RANKS, "ranks", "ranks", "", BP_KIND_INTEGER, 0) \
    X(BP_FIGURE_SIMD, "simd", "instruction set", "", BP_KIND_TEXT, 0) \
    X(BP_FIGURE_BROADPHASE, "broadphase", "broadphase", "", BP_KIND_TEXT, 0) \
    X(BP_FIGURE_DEVICE, "device", "device", "", BP_KIND_TEXT, 0) \
    X(BP_FIGURE_DEVICE_BYTES, "device_bytes_per_ball", "device bytes/ball", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_HASH, "state_hash", "state hash", "", BP_KIND_TEXT, 0) \
    /* The length of the run */ \
    X(BP_FIGURE_WARMUP, "warmup", "warm-up", "", BP_KIND_INTEGER, 0) \
    X(BP_FIGURE_STEP, "step", "step", "", BP_KIND_INTEGER, 0) \
    X(BP_FIGURE_STEPS, "steps", "steps", "", BP_KIND_INTEGER, 0) \
    X(BP_FIGURE_INTERRUPTED, "interrupted", "interrupted", "", BP_KIND_BOOLEAN, 0) \
    X(BP_FIGURE_SUBSTEPS, "substeps", "substeps", "", BP_KIND_INTEGER, 0) \
    X(BP_FIGURE_SPEED_SUBSTEPS, "speed_substeps", "substeps for speed", "", BP_KIND_INTEGER, 0) \
    X(BP_FIGURE_CROWDING_SUBSTEPS, "crowding_substeps", "substeps for crowding", "", BP_KIND_INTEGER, 0) \
    X(BP_FIGURE_SUBSTEPS_PER_STEP, "substeps_per_step", "substeps per step", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_TIME, "time", "simulated time", "", BP_KIND_PRECISE, 0) \
    /* Collisions */ \
    X(BP_FIGURE_COLLISIONS, "collisions", "collisions", "", BP_KIND_INTEGER, 0) \
    X(BP_FIGURE_CROWDED_COLLISIONS, "crowded_collisions", "crowded collisions", "", BP_KIND_INTEGER, 0) \
    X(BP_FIGURE_WALL_COLLISIONS, "wall_collisions", "wall collisions", "", BP_KIND_INTEGER, 0) \
    X(BP_FIGURE_COLLISION_RATE, "collision_rate", "collisions per ball and time", "", BP_KIND_REAL, 4) \
    X(BP_FIGURE_COLLISIONS_OVER_THEORY, "collisions_over_theory", "collisions/theory", "", BP_KIND_PERCENT, 0) \
    X(BP_FIGURE_OVERLAPS, "overlaps", "overlapping pairs", "", BP_KIND_INTEGER, 0) \
    X(BP_FIGURE_MEAN_OVERLAP, "mean_overlap", "mean overlap", "radii", BP_KIND_REAL, 2) \
    X(BP_FIGURE_MAX_OVERLAP, "max_overlap", "deepest overlap", "radii", BP_KIND_REAL, 2) \
    /* Conserved quantities */ \
    X(BP_FIGURE_ENERGY, "energy", "energy", "", BP_KIND_PRECISE, 0) \
    X(BP_FIGURE_KINETIC_ENERGY, "kinetic_energy", "kinetic energy", "", BP_KIND_PRECISE, 0) \
    X(BP_FIGURE_POTENTIAL_ENERGY, "potential_energy", "potential energy", "", BP_KIND_PRECISE, 0) \
    X(BP_FIGURE_ENERGY_START, "energy_start", "energy at the start", "", BP_KIND_PRECISE, 0) \
    X(BP_FIGURE_ENERGY_END, "energy_end", "energy at the end", "", BP_KIND_PRECISE, 0) \
    X(BP_FIGURE_ENERGY_DRIFT, "energy_drift", "energy drift", "", BP_KIND_DRIFT, 0) \
    X(BP_FIGURE_MOMENTUM, "momentum", "momentum", "", BP_KIND_PAIR, 0) \
    X(BP_FIGURE_MOMENTUM_X, "momentum_x", "momentum along x", "", BP_KIND_PRECISE, 0) \
    X(BP_FIGURE_MOMENTUM_Y, "momentum_y", "momentum along y", "", BP_KIND_PRECISE, 0) \
    X(BP_FIGURE_MOMENTUM_ERROR, "momentum_error", "momentum error / impulse", "", BP_KIND_REAL, 2) \
    X(BP_FIGURE_ANGULAR_ERROR, "angular_momentum_error", "angular momentum error / moment", "", BP_KIND_REAL, 2) \
    /* What one wall has exchanged with the balls */ \
    X(BP_FIGURE_IMPULSE, "impulse", "impulse", "", BP_KIND_PAIR, 0) \
    X(BP_FIGURE_IMPULSE_X, "impulse_x", "impulse along x", "", BP_KIND_PRECISE, 0) \
    X(BP_FIGURE_IMPULSE_Y, "impulse_y", "impulse along y", "", BP_KIND_PRECISE, 0) \
    X(BP_FIGURE_WORK, "work", "work", "", BP_KIND_PRECISE, 0) \
    /* The balls as a gas: thermodynamics and diffusion */ \
    X(BP_FIGURE_TEMPERATURE, "temperature", "temperature", "", BP_KIND_REAL, 4) \
    X(BP_FIGURE_LIGHT_TEMPERATURE, "light_temperature", "kT of the lightest", "", BP_KIND_REAL, 4) \
    X(BP_FIGURE_HEAVY_TEMPERATURE, "heavy_temperature", "kT of the heaviest", "", BP_KIND_REAL, 4) \
    X(BP_FIGURE_TEMPERATURE_RATIO, "temperature_ratio", "kT of heaviest / lightest", "", BP_KIND_REAL, 4) \
    X(BP_FIGURE_PRESSURE, "pressure", "pressure", "", BP_KIND_REAL, 4) \
    X(BP_FIGURE_COMPRESSIBILITY, "compressibility", "compressibility Z", "", BP_KIND_REAL, 4) \
    X(BP_FIGURE_COMPRESSIBILITY_ERROR, "compressibility_error", "standard error of Z", "", BP_KIND_REAL, 2) \
    X(BP_FIGURE_MOMENT_RATIO, "moment_ratio", "<v^4> / <v^2>^2", "", BP_KIND_REAL, 4) \
    X(BP_FIGURE_MAXWELL_DISTANCE, "maxwell_distance", "distance from Maxwell", "", BP_KIND_REAL, 2) \
    X(BP_FIGURE_RMS_DISTANCE, "rms_distance", "distance diffused (rms)", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_DIFFUSION, "diffusion_coefficient", "diffusion coefficient", "", BP_KIND_REAL, 3) \
    /* Speed and memory */ \
    X(BP_FIGURE_SECONDS, "seconds", "seconds", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_BUDGET, "budget_ms", "budget", "ms", BP_KIND_REAL, 3) \
    X(BP_FIGURE_NS_PER_BALL_STEP, "ns_per_ball_step", "ns per ball-step", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_SPREAD, "spread", "spread", "", BP_KIND_PERCENT, 0) \
    X(BP_FIGURE_NS_LOWEST, "ns_lowest", "fastest repeat", "ns", BP_KIND_REAL, 3) \
    X(BP_FIGURE_NS_HIGHEST, "ns_highest", "slowest repeat", "ns", BP_KIND_REAL, 3) \
    X(BP_FIGURE_NS_PER_BALL_SUBSTEP, "ns_per_ball_substep", "ns per ball-substep", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_MEAN_STEP, "step_ms", "step", "ms", BP_KIND_REAL, 3) \
    X(BP_FIGURE_SLOWEST_STEP, "slowest_step_ms", "slowest step", "ms", BP_KIND_REAL, 3) \
    X(BP_FIGURE_COLLISIONS_PER_SECOND, "collisions_per_second", "collisions/s", "", BP_KIND_RATE, 0) \
    X(BP_FIGURE_PAIR_TESTS_PER_SECOND, "pair_tests_per_second", "pair tests/s", "", BP_KIND_RATE, 0) \
    X(BP_FIGURE_BYTES_PER_BALL, "peak_bytes_per_ball", "bytes/ball", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_ALLOCATIONS, "allocations", "allocations", "", BP_KIND_INTEGER, 0) \
    /* How fast and how busy the machine was during a benchmark: see bench/machine.h */ \
    X(BP_FIGURE_NS_PROCESSOR, "ns_processor", "processor time on one thread", "ns", BP_KIND_REAL, 3) \
    X(BP_FIGURE_PROCESSOR_RATIO, "processor_over_wall", "processor time/wall time", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_CALIBRATION, "calibration_ns", "calibration", "ns", BP_KIND_REAL, 3) \
    X(BP_FIGURE_ONE_THREAD_CALIBRATION, "one_thread_calibration_ns", "calibration on one thread", "ns", BP_KIND_REAL, 3) \
    X(BP_FIGURE_BEST_CALIBRATION, "best_calibration_ns", "best calibration", "ns", BP_KIND_REAL, 3) \
    X(BP_FIGURE_BARRIER, "barrier_ns", "barrier", "ns", BP_KIND_REAL, 3) \
    X(BP_FIGURE_FREE_SHARE, "free_share", "cores free", "", BP_KIND_PERCENT, 0) \
    /* The time of each phase of a substep. These five must stay in the order of bp_phase. */ \
    X(BP_FIGURE_FLY, "ns_fly", "fly", "ns", BP_KIND_REAL, 3) \
    X(BP_FIGURE_SORT, "ns_sort", "sort", "ns", BP_KIND_REAL, 3) \
    X(BP_FIGURE_FIND, "ns_find", "find", "ns", BP_KIND_REAL, 3) \
    X(BP_FIGURE_RESOLVE, "ns_resolve", "resolve", "ns", BP_KIND_REAL, 3) \
    X(BP_FIGURE_SERIAL, "ns_serial", "serial", "ns", BP_KIND_REAL, 3) \
    /* Threads and ranks */ \
    X(BP_FIGURE_SERIAL_SHARE, "serial_share", "serial share", "", BP_KIND_PERCENT, 0) \
    X(BP_FIGURE_NS_ONE_THREAD, "ns_one_thread", "one thread", "ns", BP_KIND_REAL, 3) \
    X(BP_FIGURE_NS_SEPARATE, "ns_separate_runs", "separate runs", "ns", BP_KIND_REAL, 3) \
    X(BP_FIGURE_SPEEDUP, "speedup", "speed-up", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_EFFICIENCY, "efficiency", "efficiency", "", BP_KIND_PERCENT, 0) \
    X(BP_FIGURE_SENT_BYTES, "bytes_per_step", "bytes per step", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_MESSAGES, "messages_per_step", "messages per step", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_REDUCTIONS, "reductions_per_step", "reductions per step", "", BP_KIND_REAL, 3) \
    /* The time to draw a frame */ \
    X(BP_FIGURE_FRAME, "frame_ms", "frame", "ms", BP_KIND_REAL, 3) \
    X(BP_FIGURE_PLAIN_FRAME, "plain_frame_ms", "plain quads", "ms", BP_KIND_REAL, 3) \
    X(BP_FIGURE_FRAME_SPEEDUP, "frame_speedup", "times plain quads", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_FRAME_RATE, "frames_per_second", "frames/s with steps", "", BP_KIND_REAL, 3) \
    /* Comparisons with the benchmark suite's bounds, and with an earlier run (the baseline): see bench/check.h */ \
    X(BP_FIGURE_COST, "cost", "cost/gas", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_MAX_COST, "max_cost", "most cost", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_STEP_COST, "step_cost", "step cost/gas", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_MAX_STEP_COST, "max_step_cost", "most step cost", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_MIN_SPEEDUP, "min_speedup", "least speed-up", "", BP_KIND_REAL, 3) \
    X(BP_FIGURE_WITHIN_BOUNDS, "within_bounds", "within bounds", "", BP_KIND_BOOLEAN, 0) \
    X(BP_FIGURE_NS_BASELINE, "ns_baseline", "baseline", "ns", BP_KIND_REAL, 3) \
    X(BP_FIGURE_CHANGE, "change", "change", "", BP_KIND_CHANGE, 0) \
    X(BP_FIGURE_CALIBRATED_CHANGE, "calibrated_change", "calibrated change", "", BP_KIND_CHANGE, 0) \
    X(BP_FIGURE_CLOCK, "clock", "clock", "", BP_KIND_TEXT, 0) \
    X(BP_FIGURE_NOISE, "noise", "noise", "", BP_KIND_PERCENT, 0) \
    X(BP_FIGURE_VERDICT, "verdict", "verdict", "", BP_KIND_TEXT, 0) \
    X(BP_FIGURE_SAME_STATE, "same_state", "same state", "", BP_KIND_BOOLEAN, 0) \
    X(BP_FIGURE_SAME_WORK, "same_work", "same work", "", BP_KIND_BOOLEAN, 0)
// clang-format on

#endif
