// Chooses the table of kernels (kernels.h) at run time, so that one build runs on any processor of its architecture.
// The build defines BP_HAVE_<SET> for each instruction set that it has compiled.
#include "engine/cpu/kernels.h"

const bp_kernels *bp_kernels_for(bp_simd simd)
{
    bool any = simd == BP_SIMD_AUTO;
#ifdef BP_HAVE_AVX512
    if ((any || simd == BP_SIMD_AVX512) && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("bmi2"))
        return &bp_kernels_avx512;
#endif
#ifdef BP_HAVE_AVX2
    if ((any || simd == BP_SIMD_AVX2) && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return &bp_kernels_avx2;
#endif
#ifdef BP_HAVE_NEON
    if (any || simd == BP_SIMD_NEON)
        return &bp_kernels_neon;
#endif
#ifdef BP_HAVE_WASM
    if (any || simd == BP_SIMD_WASM)
        return &bp_kernels_wasm;
#endif
    return any || simd == BP_SIMD_SCALAR ? &bp_kernels_scalar : NULL;
}
