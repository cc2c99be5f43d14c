// Baselines hold timings of this file's loops, so a change to them needs new keys in the JSON. The file is always
// compiled with -O2, lest a badly optimised build pass for a slow machine.
#include "bench/calibration.h"

#include "analysis/clocks.h"

#include <stdint.h>

enum { PASSES = 20000, TABLE_BITS = 15 };

// The empty assembly keeps the compiler from dropping or vectorising the work.
static inline uint64_t xorshift(uint64_t bits)
{
    bits ^= bits << 13;
    bits ^= bits >> 7;
    bits ^= bits << 17;
    __asm__ volatile("" : "+r"(bits));
    return bits;
}

// A lone chain waits for each result, so it follows the clock rate alone. Four chains at once also compete for the
// core's units, and a table of 128 KiB for its caches. Of the mixtures that were timed between the steps of two gases
// on a shared host, this one followed them best: it took their scatter from 13% to 4%.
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
    uint32_t table[1 << TABLE_BITS] = {0}, draw = 1, sum = 0;
    for (int pass = 0; pass < PASSES; pass++) {
        draw = draw * 1664525 + 1013904223;
        uint32_t place = draw >> (32 - TABLE_BITS);
        if (draw >> 9 & 3)
            sum += table[place ^ 5] * 3 + (sum >> 3);
        else
            table[place]++;
    }
    xorshift(sum);
}

double bp_calibration_measure(int threads)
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

double bp_calibration_free_share(int threads, double seconds)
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

double bp_calibration_barrier(int threads, double seconds)
{
    double began = bp_platform_seconds(), barriers = 0;
    for (; bp_platform_seconds() < began + seconds; barriers++) {
#pragma omp parallel for num_threads(threads) schedule(static, 1)
        for (int thread = 0; thread < threads; thread++)
            xorshift(1);
    }
    return 1e9 * (bp_platform_seconds() - began) / barriers;
}
