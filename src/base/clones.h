// BP_CLONED asks gcc to compile a function once for each level of x86-64 (baseline, AVX2 and AVX-512), and the dynamic
// loader then picks the best that the processor has. Use it on plain loops that the compiler can vectorise. No
// operation is fused or reordered, so all clones give the same bits. The step's kernels use engine/cpu/simd/ instead.
//
// gcc exports a cloned function whatever its visibility, so in the library such a function must be static.
#ifndef BP_BASE_CLONES_H
#define BP_BASE_CLONES_H

// Sanitized builds have no clones, because the loader would run the code that picks one before the sanitizer is ready.
#if defined(__x86_64__) && defined(BP_HAVE_IFUNC) && __GNUC__ >= 12 && !defined(__clang__) &&                          \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define BP_CLONED __attribute__((target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#else
#define BP_CLONED
#endif

#endif
