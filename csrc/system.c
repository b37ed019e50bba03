#define _GNU_SOURCE /* -std=c11 would hide POSIX and MAP_ANONYMOUS */
#include "system.h"

enum { NAP_NANOSECONDS = 50000 };

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <malloc.h>
#include <windows.h>

void *fe_allocate_lines(size_t bytes) { return _aligned_malloc(bytes, LINE_BYTES); }
void fe_free_lines(void *lines) { _aligned_free(lines); }

void *fe_allocate_pages(size_t bytes) {
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void fe_free_pages(void *pages, size_t bytes) {
    (void)bytes;
    VirtualFree(pages, 0, MEM_RELEASE);
}

double fe_seconds(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

void fe_yield(void) { SwitchToThread(); }

/* Sleep(1) would take up to 16 ms. A negative time counts from now, in steps of 100 ns. */
void fe_nap(void) {
    const LARGE_INTEGER due = {.QuadPart = -NAP_NANOSECONDS / 100};
    const HANDLE timer =
        CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    if (!timer) {
        fe_yield();
        return;
    }
    if (SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    CloseHandle(timer);
}

#else
#include <sched.h>
#include <sys/mman.h>
#include <time.h>

void *fe_allocate_lines(size_t bytes) {
    void *lines;
    return posix_memalign(&lines, LINE_BYTES, bytes) ? NULL : lines;
}

void fe_free_lines(void *lines) { free(lines); }

void *fe_allocate_pages(size_t bytes) {
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(pages, bytes, MADV_HUGEPAGE);
#endif
    return pages;
}

void fe_free_pages(void *pages, size_t bytes) { munmap(pages, bytes); }

double fe_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void fe_yield(void) { sched_yield(); }
void fe_nap(void) { nanosleep(&(struct timespec){0, NAP_NANOSECONDS}, NULL); }
#endif
