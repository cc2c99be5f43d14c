// Processes that step one world together must take the same decisions, or one would wait for ever on a call that the
// others never make. So whatever differs between them, a time or an amount of memory, passes through here before
// anything depends on it.
#ifndef BP_BENCH_AGREE_H
#define BP_BENCH_AGREE_H

// The largest of the processes' values. All of them must call it.
double bp_agree_on_largest(double value);

#endif
