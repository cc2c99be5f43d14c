// The subset that C and OpenCL C have in common. A header that includes only this one, directly or through others like
// it, compiles as either language, so the CPU and the GPU run the same source code. Such a header has no global
// variables, and calls only maths functions whose results are exactly defined. A struct that is copied between host and
// device holds no bool, enum or pointer, because their sizes may differ.
#ifndef BP_BASE_PORTABLE_H
#define BP_BASE_PORTABLE_H

#ifdef __OPENCL_C_VERSION__

#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define BP_GLOBAL __global // qualifies a pointer into the device's global memory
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

typedef int32_t bp_flag; // a boolean with the same size on host and device

// 32 bits, read as an unsigned integer, a fixed-point position or a float.
typedef union bp_word {
    uint32_t bits;
    int32_t fixed;
    float real;
} bp_word;

// 64 bits, read as a double or as its IEEE 754 encoding.
typedef union bp_double_word {
    double real;
    uint64_t bits;
} bp_double_word;

static inline uint64_t bp_double_to_bits(double value)
{
    bp_double_word word = {.real = value};
    return word.bits;
}

static inline double bp_double_from_bits(uint64_t bits)
{
    bp_double_word word = {.bits = bits};
    return word.real;
}

#endif
