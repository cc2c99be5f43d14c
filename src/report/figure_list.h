// Every figure that a command reports, declared once: X(id, key, label, unit, kind, digits).
//
// The key names it in JSON, in CSV and in `bench --columns`, and is kept for good. The label, the unit and the digits
// (which only a REAL has) are for people. The order here means nothing: each command lists what it reports.
#ifndef BP_REPORT_FIGURE_LIST_H
#define BP_REPORT_FIGURE_LIST_H

// clang-format off
#define BP_FIGURE_LIST(X) \
    /* What was run */ \
    X(BP_FIGURE_SCENE, "scene", "scene", "", TEXT, 0) \
    X(BP_FIGURE_NAME, "name", "variant", "", TEXT, 0) \
    X(BP_FIGURE_BALLS, "balls", "balls", "", WHOLE, 0) \
    X(BP_FIGURE_RETIRED, "retired", "retired", "", WHOLE, 0) \
    X(BP_FIGURE_BOX, "box", "box", "", PAIR, 0) \
    X(BP_FIGURE_PACKING, "packing", "packing", "", REAL, 4) \
    X(BP_FIGURE_THREADS, "threads", "threads", "", WHOLE, 0) \
    X(BP_FIGURE_RANKS, "ranks", "ranks", "", WHOLE, 0) \
    X(BP_FIGURE_SIMD, "simd", "instruction set", "", TEXT, 0) \
    X(BP_FIGURE_BROADPHASE, "broadphase", "broadphase", "", TEXT, 0) \
    X(BP_FIGURE_DEVICE, "device", "device", "", TEXT, 0) \
    X(BP_FIGURE_DEVICE_BYTES, "device_bytes_per_ball", "device bytes/ball", "", REAL, 3) \
    X(BP_FIGURE_HASH, "state_hash", "state hash", "", TEXT, 0) \
    /* For how long */ \
    X(BP_FIGURE_WARMUP, "warmup", "warm-up", "", WHOLE, 0) \
    X(BP_FIGURE_STEP, "step", "step", "", WHOLE, 0) \
    X(BP_FIGURE_STEPS, "steps", "steps", "", WHOLE, 0) \
    X(BP_FIGURE_INTERRUPTED, "interrupted", "interrupted", "", TRUTH, 0) \
    X(BP_FIGURE_SUBSTEPS, "substeps", "substeps", "", WHOLE, 0) \
    X(BP_FIGURE_SPEED_SUBSTEPS, "speed_substeps", "substeps for speed", "", WHOLE, 0) \
    X(BP_FIGURE_CROWDING_SUBSTEPS, "crowding_substeps", "substeps for crowding", "", WHOLE, 0) \
    X(BP_FIGURE_SUBSTEPS_PER_STEP, "substeps_per_step", "substeps per step", "", REAL, 3) \
    X(BP_FIGURE_TIME, "time", "simulated time", "", PRECISE, 0) \
    /* Collisions */ \
    X(BP_FIGURE_COLLISIONS, "collisions", "collisions", "", WHOLE, 0) \
    X(BP_FIGURE_CROWDED_COLLISIONS, "crowded_collisions", "crowded collisions", "", WHOLE, 0) \
    X(BP_FIGURE_WALL_COLLISIONS, "wall_collisions", "wall collisions", "", WHOLE, 0) \
    X(BP_FIGURE_COLLISION_RATE, "collision_rate", "collisions per ball and time", "", REAL, 4) \
    X(BP_FIGURE_THEORY, "collisions_over_theory", "collisions/theory", "", SHARE, 0) \
    X(BP_FIGURE_OVERLAPS, "overlaps", "overlapping pairs", "", WHOLE, 0) \
    X(BP_FIGURE_MEAN_OVERLAP, "mean_overlap", "mean overlap", "radii", REAL, 2) \
    X(BP_FIGURE_MAX_OVERLAP, "max_overlap", "deepest overlap", "radii", REAL, 2) \
    /* What physics conserves */ \
    X(BP_FIGURE_ENERGY, "energy", "energy", "", PRECISE, 0) \
    X(BP_FIGURE_KINETIC_ENERGY, "kinetic_energy", "kinetic energy", "", PRECISE, 0) \
    X(BP_FIGURE_POTENTIAL_ENERGY, "potential_energy", "potential energy", "", PRECISE, 0) \
    X(BP_FIGURE_ENERGY_START, "energy_start", "energy at the start", "", PRECISE, 0) \
    X(BP_FIGURE_ENERGY_END, "energy_end", "energy at the end", "", PRECISE, 0) \
    X(BP_FIGURE_ENERGY_DRIFT, "energy_drift", "energy drift", "", TINY, 0) \
    X(BP_FIGURE_MOMENTUM, "momentum", "momentum", "", PAIR, 0) \
    X(BP_FIGURE_MOMENTUM_X, "momentum_x", "momentum along x", "", PRECISE, 0) \
    X(BP_FIGURE_MOMENTUM_Y, "momentum_y", "momentum along y", "", PRECISE, 0) \
    X(BP_FIGURE_MOMENTUM_ERROR, "momentum_error", "momentum error / impulse", "", REAL, 2) \
    X(BP_FIGURE_ANGULAR_ERROR, "angular_momentum_error", "angular momentum error / moment", "", REAL, 2) \
    /* Of one wall */ \
    X(BP_FIGURE_IMPULSE, "impulse", "impulse", "", PAIR, 0) \
    X(BP_FIGURE_IMPULSE_X, "impulse_x", "impulse along x", "", PRECISE, 0) \
    X(BP_FIGURE_IMPULSE_Y, "impulse_y", "impulse along y", "", PRECISE, 0) \
    X(BP_FIGURE_WORK, "work", "work", "", PRECISE, 0) \
    /* The gas */ \
    X(BP_FIGURE_TEMPERATURE, "temperature", "temperature", "", REAL, 4) \
    X(BP_FIGURE_LIGHT_TEMPERATURE, "light_temperature", "kT of the lightest", "", REAL, 4) \
    X(BP_FIGURE_HEAVY_TEMPERATURE, "heavy_temperature", "kT of the heaviest", "", REAL, 4) \
    X(BP_FIGURE_TEMPERATURE_RATIO, "temperature_ratio", "kT of heaviest / lightest", "", REAL, 4) \
    X(BP_FIGURE_PRESSURE, "pressure", "pressure", "", REAL, 4) \
    X(BP_FIGURE_COMPRESSIBILITY, "compressibility", "compressibility Z", "", REAL, 4) \
    X(BP_FIGURE_COMPRESSIBILITY_ERROR, "compressibility_error", "standard error of Z", "", REAL, 2) \
    X(BP_FIGURE_MOMENT_RATIO, "moment_ratio", "<v^4> / <v^2>^2", "", REAL, 4) \
    X(BP_FIGURE_MAXWELL_DISTANCE, "maxwell_distance", "distance from Maxwell", "", REAL, 2) \
    X(BP_FIGURE_DISTANCE, "rms_distance", "distance diffused (rms)", "", REAL, 3) \
    X(BP_FIGURE_DIFFUSION, "diffusion_coefficient", "diffusion coefficient", "", REAL, 3) \
    /* Speed and memory */ \
    X(BP_FIGURE_SECONDS, "seconds", "seconds", "", REAL, 3) \
    X(BP_FIGURE_BUDGET, "budget_ms", "budget", "ms", REAL, 3) \
    X(BP_FIGURE_NS, "ns_per_ball_step", "ns per ball-step", "", REAL, 3) \
    X(BP_FIGURE_SPREAD, "spread", "spread", "", SHARE, 0) \
    X(BP_FIGURE_NS_LOWEST, "ns_lowest", "fastest repeat", "ns", REAL, 3) \
    X(BP_FIGURE_NS_HIGHEST, "ns_highest", "slowest repeat", "ns", REAL, 3) \
    X(BP_FIGURE_NS_SUBSTEP, "ns_per_ball_substep", "ns per ball-substep", "", REAL, 3) \
    X(BP_FIGURE_MEAN_STEP, "step_ms", "step", "ms", REAL, 3) \
    X(BP_FIGURE_SLOWEST_STEP, "slowest_step_ms", "slowest step", "ms", REAL, 3) \
    X(BP_FIGURE_COLLISION_SPEED, "collisions_per_second", "collisions/s", "", RATE, 0) \
    X(BP_FIGURE_TEST_SPEED, "pair_tests_per_second", "pair tests/s", "", RATE, 0) \
    X(BP_FIGURE_BYTES, "peak_bytes_per_ball", "bytes/ball", "", REAL, 3) \
    X(BP_FIGURE_ALLOCATIONS, "allocations", "allocations", "", WHOLE, 0) \
    /* What the machine gave */ \
    X(BP_FIGURE_NS_PROCESSOR, "ns_processor", "processor time on one thread", "ns", REAL, 3) \
    X(BP_FIGURE_PROCESSOR_RATIO, "processor_over_wall", "processor time/wall time", "", REAL, 3) \
    X(BP_FIGURE_CALIBRATION, "calibration_ns", "calibration", "ns", REAL, 3) \
    X(BP_FIGURE_LONE_CALIBRATION, "one_thread_calibration_ns", "calibration on one thread", "ns", REAL, 3) \
    X(BP_FIGURE_BEST_CALIBRATION, "best_calibration_ns", "best calibration", "ns", REAL, 3) \
    X(BP_FIGURE_BARRIER, "barrier_ns", "barrier", "ns", REAL, 3) \
    X(BP_FIGURE_FREE_SHARE, "free_share", "cores free", "", SHARE, 0) \
    /* Phases: these five stay in the order of bp_phase */ \
    X(BP_FIGURE_FLY, "ns_fly", "fly", "ns", REAL, 3) \
    X(BP_FIGURE_SORT, "ns_sort", "sort", "ns", REAL, 3) \
    X(BP_FIGURE_FIND, "ns_find", "find", "ns", REAL, 3) \
    X(BP_FIGURE_RESOLVE, "ns_resolve", "resolve", "ns", REAL, 3) \
    X(BP_FIGURE_SERIAL, "ns_serial", "serial", "ns", REAL, 3) \
    /* Threads and ranks */ \
    X(BP_FIGURE_SERIAL_SHARE, "serial_share", "serial share", "", SHARE, 0) \
    X(BP_FIGURE_NS_ALONE, "ns_one_thread", "one thread", "ns", REAL, 3) \
    X(BP_FIGURE_NS_SEPARATE, "ns_separate_runs", "separate runs", "ns", REAL, 3) \
    X(BP_FIGURE_SPEEDUP, "speedup", "speed-up", "", REAL, 3) \
    X(BP_FIGURE_EFFICIENCY, "efficiency", "efficiency", "", SHARE, 0) \
    X(BP_FIGURE_SENT_BYTES, "bytes_per_step", "bytes per step", "", REAL, 3) \
    X(BP_FIGURE_MESSAGES, "messages_per_step", "messages per step", "", REAL, 3) \
    X(BP_FIGURE_REDUCTIONS, "reductions_per_step", "reductions per step", "", REAL, 3) \
    /* Frames */ \
    X(BP_FIGURE_FRAME, "frame_ms", "frame", "ms", REAL, 3) \
    X(BP_FIGURE_PLAIN_FRAME, "plain_frame_ms", "plain quads", "ms", REAL, 3) \
    X(BP_FIGURE_FRAME_SPEEDUP, "frame_speedup", "times plain quads", "", REAL, 3) \
    X(BP_FIGURE_FRAME_RATE, "frames_per_second", "frames/s with steps", "", REAL, 3) \
    /* Against the suite's bounds, and against a baseline */ \
    X(BP_FIGURE_COST, "cost", "cost/gas", "", REAL, 3) \
    X(BP_FIGURE_MAX_COST, "max_cost", "most cost", "", REAL, 3) \
    X(BP_FIGURE_STEP_COST, "step_cost", "step cost/gas", "", REAL, 3) \
    X(BP_FIGURE_MAX_STEP_COST, "max_step_cost", "most step cost", "", REAL, 3) \
    X(BP_FIGURE_MIN_SPEEDUP, "min_speedup", "least speed-up", "", REAL, 3) \
    X(BP_FIGURE_WITHIN_BOUNDS, "within_bounds", "within bounds", "", TRUTH, 0) \
    X(BP_FIGURE_NS_BASELINE, "ns_baseline", "baseline", "ns", REAL, 3) \
    X(BP_FIGURE_CHANGE, "change", "change", "", CHANGE, 0) \
    X(BP_FIGURE_CALIBRATED_CHANGE, "calibrated_change", "calibrated change", "", CHANGE, 0) \
    X(BP_FIGURE_CLOCK, "clock", "clock", "", TEXT, 0) \
    X(BP_FIGURE_NOISE, "noise", "noise", "", SHARE, 0) \
    X(BP_FIGURE_VERDICT, "verdict", "verdict", "", TEXT, 0) \
    X(BP_FIGURE_SAME_STATE, "same_state", "same state", "", TRUTH, 0) \
    X(BP_FIGURE_SAME_WORK, "same_work", "same work", "", TRUTH, 0)
// clang-format on

#endif
