/* Samples whether worker threads hold the GIL, for reading.py. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/time.h>

int PyGILState_Check(void);

static pthread_t caller;
static atomic_long samples[2]; /* without the GIL, and with it */

/* The signal goes to the thread that is using the processor. */
static void sample(int signal) {
    (void)signal;
    if (!pthread_equal(pthread_self(), caller))
        samples[PyGILState_Check()]++;
}

void start_sampling(void) {
    caller = pthread_self();
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = sample, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
}

double share_with_gil(void) {
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    return samples[1] ? (double)samples[1] / (double)(samples[0] + samples[1]) : 0;
}
