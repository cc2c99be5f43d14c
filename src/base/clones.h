// BP_CLONED marks a function of plain loops that gain from wider vectors. The compiler builds it once for each level of
// x86-64, and the loader picks one. Nothing is fused or reordered, so all give the same bits. The step's own kernels
// are written in vectors instead: see engine/cpu/simd/.
//
// gcc exports such a function whatever its visibility, so in the library it must be static.
#ifndef BP_BASE_CLONES_H
#define BP_BASE_CLONES_H

// The loader picks before a sanitizer is ready.
#if defined(__x86_64__) && defined(BP_LOADER_PICKS_CLONES) && __GNUC__ >= 12 && !defined(__clang__) &&                 \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define BP_CLONED __attribute__((target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#else
#define BP_CLONED
#endif

#endif
