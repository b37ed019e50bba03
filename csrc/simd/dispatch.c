#include "dispatch.h"

#if FE_X86
#include <cpuid.h>

typedef enum { UNKNOWN, BASELINE, AVX2, AVX512 } x86_level;

static bool has_all(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

/* The registers that the system saves when it switches threads. macOS lists those of AVX-512 only
 * once they have been used, so Intel Macs run AVX2. */
static uint32_t saved_registers(void) {
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

/* Not by __builtin_cpu_supports, which always says no with zig's runtime library. */
static x86_level ask_cpu(void) {
    enum { YMM = 0x06, ZMM = 0xE6 };
    uint32_t basic, extended, a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &basic, &d) || !__get_cpuid_count(7, 0, &a, &extended, &c, &d) ||
        !has_all(basic, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C | bit_POPCNT) ||
        !has_all(extended, bit_AVX2 | bit_BMI | bit_BMI2) || !has_all(saved_registers(), YMM))
        return BASELINE;
    const uint32_t avx512 = bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL;
    return has_all(extended, avx512) && has_all(saved_registers(), ZMM) ? AVX512 : AVX2;
}

/* Asks only once, since that takes microseconds in a virtual machine. */
static x86_level cpu_level(void) {
#ifdef FE_EMULATED /* the tests run the x86 kernels over a software <immintrin.h> */
    static x86_level level = AVX512;
#else
    static x86_level level = UNKNOWN;
#endif
    if (__atomic_load_n(&level, __ATOMIC_RELAXED) == UNKNOWN)
        __atomic_store_n(&level, ask_cpu(), __ATOMIC_RELAXED);
    return __atomic_load_n(&level, __ATOMIC_RELAXED);
}
#endif

const fe_kernels *fe_kernels_for(const char *isa) {
#if FE_X86
    if (!strcmp(isa, "avx512") && cpu_level() >= AVX512)
        return &fe_avx512_kernels;
    if (!strcmp(isa, "avx2") && cpu_level() >= AVX2)
        return &fe_avx2_kernels;
#elif FE_ARM
    if (!strcmp(isa, "neon"))
        return &fe_neon_kernels;
#endif
    return strcmp(isa, "portable") ? NULL : &fe_portable_kernels;
}
