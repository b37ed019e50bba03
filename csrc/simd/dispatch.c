#include "dispatch.h"

#if FE_X86
/* The tests define FE_EMULATED to run the x86 kernels over a software <immintrin.h>. */
#ifdef FE_EMULATED
#define CPU_HAS(feature) true
#else
#define CPU_HAS(feature) __builtin_cpu_supports(feature)
#endif

/* Every CPU with these has F16C too, which older compilers cannot ask for. */
static bool has_avx2(void) {
    return CPU_HAS("avx2") && CPU_HAS("fma") && CPU_HAS("bmi") && CPU_HAS("bmi2");
}

static bool has_avx512(void) {
    return has_avx2() && CPU_HAS("avx512f") && CPU_HAS("avx512dq") && CPU_HAS("avx512bw") &&
           CPU_HAS("avx512vl");
}
#endif

const fe_kernels *fe_kernels_for(const char *isa) {
#if FE_X86
    if (!strcmp(isa, "avx512") && has_avx512())
        return &fe_avx512_kernels;
    if (!strcmp(isa, "avx2") && has_avx2())
        return &fe_avx2_kernels;
#elif FE_ARM
    if (!strcmp(isa, "neon"))
        return &fe_neon_kernels;
#endif
    return strcmp(isa, "portable") ? NULL : &fe_portable_kernels;
}
