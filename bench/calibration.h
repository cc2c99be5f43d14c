// How much of the machine a benchmark is getting. Other programs slow it in two ways. They take its cores, which
// processor time leaves out. Or they share a core's units, caches and power with it, as a virtual machine's neighbours
// do, and then even processor time grows by a third. A fixed loop that is timed between the steps shows the second.
#ifndef BP_BENCH_CALIBRATION_H
#define BP_BENCH_CALIBRATION_H

// Below this share of the cores, wall time is not trusted. An idle machine gives 97% or more.
#define BP_LEAST_FREE_SHARE 0.9

// The processor time of one pass through that loop, in ns: the mean over so many threads that run it at once. It takes
// about 0.2 ms.
double bp_calibration_measure(int threads);

// Keeps so many threads busy for a time, and returns the share of it for which they had a core.
double bp_calibration_free_share(int threads, double seconds);

// The time that so many threads take to start and meet again, in ns, as the mean over a time. It grows severalfold when
// a virtual machine's cores are moved apart.
double bp_calibration_barrier(int threads, double seconds);

#endif
