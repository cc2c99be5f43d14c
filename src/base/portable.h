// The common ground of C and OpenCL C. A file that includes only this, and others like it, compiles as either: it uses
// no library beyond the few exact functions named here, and has no variables outside functions. Structs that travel
// between host and device hold no bool, enum or pointer, whose sizes may differ.
#ifndef BP_BASE_PORTABLE_H
#define BP_BASE_PORTABLE_H

#ifdef __OPENCL_C_VERSION__

#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define BP_GLOBAL __global // marks a pointer into an array that all work items share
#define sqrtf sqrt
#define llrint convert_long_rte
#define llrintf convert_long_rte

#else

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BP_GLOBAL

#endif

typedef int32_t bp_flag; // a bool that may travel

typedef union bp_word {
    uint32_t bits;
    int32_t fixed;
    float real;
} bp_word;

#endif
