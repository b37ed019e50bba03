/* Stands in for the compiler's header, so that the AVX-512 kernels can be tested on any CPU.
 * The intrinsics come from SIMDe (Debian's libsimde-dev); see .ci/builds. */
#pragma once

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#include <simde/x86/fma.h>

#ifndef _mm512_rsqrt14_ps /* SIMDe 0.7 lacks it */
#define _mm512_rsqrt14_ps(v) (1 / _mm512_sqrt_ps(v))
#endif

#ifndef _mm512_shuffle_f32x4 /* SIMDe 0.7 has the function but not its usual name */
#define _mm512_shuffle_f32x4 simde_mm512_shuffle_f32x4
#endif
