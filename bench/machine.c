// Describes the machine, and calibrates it: times a fixed loop, run_loops, to see how fast the machine is at the
// moment. Users' saved benchmarks hold those timings, so if the loop changes, its timings must get new keys in the
// JSON. This file is always compiled with -O2: otherwise a badly optimised build would slow the loop too, and be
// mistaken for a slow machine.
#include "bench/machine.h"

#include "analysis/clocks.h"
#include "ballpit.h"

#include <sys/utsname.h>

enum { PASSES = 20000, TABLE_BITS = 15 };

bp_machine bp_machine_identify(void)
{
    bp_machine machine = {
        .processors = bp_platform_processors(),
        .memory = (double)bp_platform_memory(),
        .system = "unknown",
        .version = bp_version(),
        .compiler = BP_COMPILER,
        .build = BP_BUILD,
    };
    bp_platform_processor_name(machine.processor, sizeof machine.processor);
    struct utsname system;
    if (uname(&system) == 0)
        snprintf(machine.system, sizeof machine.system, "%.64s %.64s", system.sysname, system.machine);
    return machine;
}

void bp_machine_describe(const bp_machine *machine, char *text, size_t size)
{
    snprintf(text, size, "ballpit %s (%s, %s) on %s, %d processor%s, %.3g GiB, %s%s%s", machine->version,
             machine->compiler, machine->build, machine->processor, machine->processors,
             machine->processors == 1 ? "" : "s", machine->memory / (1 << 30), machine->system,
             machine->renderer ? "; drawn by " : "", machine->renderer ? machine->renderer : "");
}

// Advances a xorshift generator. The empty assembly keeps the compiler from dropping or vectorising the work.
static inline uint64_t xorshift(uint64_t bits)
{
    bits ^= bits << 13;
    bits ^= bits >> 7;
    bits ^= bits << 17;
    __asm__ volatile("" : "+r"(bits));
    return bits;
}

// The calibration loop has three parts. One chain of dependent operations measures the clock rate. Four independent
// chains also compete for the core's execution units, and random access to a table of 128 KiB competes for its caches.
// Several mixtures were tried on a shared host, and this one followed the speed of two test simulations best: dividing
// their times by the loop's time reduced their scatter from 13% to 4%.
__attribute__((noinline, aligned(64))) static void run_loops(void)
{
    uint64_t first = 1, second = 2, third = 3, fourth = 4;
    for (int pass = 0; pass < PASSES; pass++)
        first = xorshift(first);
    for (int pass = 0; pass < 5 * PASSES / 2; pass++) {
        first = xorshift(first);
        second = xorshift(second);
        third = xorshift(third);
        fourth = xorshift(fourth);
    }
    uint32_t table[1 << TABLE_BITS] = {0}, bits = 1, sum = 0;
    for (int pass = 0; pass < PASSES; pass++) {
        bits = bits * 1664525 + 1013904223; // a linear congruential generator
        uint32_t index = bits >> (32 - TABLE_BITS);
        if (bits >> 9 & 3) // an unpredictable branch, taken three times in four
            sum += table[index ^ 5] * 3 + (sum >> 3);
        else
            table[index]++;
    }
    xorshift(sum); // uses the result, so that the compiler keeps the loop
}

double bp_machine_calibrate(int threads)
{
    double seconds = 0;
#pragma omp parallel for num_threads(threads) schedule(static, 1) reduction(+ : seconds)
    for (int thread = 0; thread < threads; thread++) {
        bp_clocks start = bp_clocks_now();
        run_loops();
        seconds += bp_clocks_since(start).processor;
    }
    return 1e9 * seconds / threads / PASSES;
}

double bp_machine_free_fraction(int threads, double seconds)
{
    double began = bp_platform_seconds(), used = 0;
#pragma omp parallel for num_threads(threads) schedule(static, 1) reduction(+ : used)
    for (int thread = 0; thread < threads; thread++) {
        bp_clocks start = bp_clocks_now();
        while (bp_platform_seconds() < began + seconds)
            run_loops();
        used += bp_clocks_since(start).processor;
    }
    return used / threads / (bp_platform_seconds() - began);
}

double bp_machine_time_barrier(int threads, double seconds)
{
    double began = bp_platform_seconds(), barriers = 0;
    for (; bp_platform_seconds() < began + seconds; barriers++) {
#pragma omp parallel for num_threads(threads) schedule(static, 1)
        for (int thread = 0; thread < threads; thread++)
            xorshift(1);
    }
    return 1e9 * (bp_platform_seconds() - began) / barriers;
}
