/* All that the C code needs from the operating system, for POSIX and for Windows. */
#pragma once

#include "common.h"

/* Heap memory that starts on a cache line. NULL if there is none. */
void *fe_allocate_lines(size_t bytes);
void fe_free_lines(void *lines);

/* Pages straight from the system. Unlike heap memory, they go back to it when they are freed. */
void *fe_allocate_pages(size_t bytes);
void fe_free_pages(void *pages, size_t bytes);

/* By a clock that never goes back. */
double fe_seconds(void);

/* Lets another thread have this CPU. */
void fe_yield(void);

/* Sleeps for about 50 microseconds, or as briefly as the system can. */
void fe_nap(void);
