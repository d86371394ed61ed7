/* What the system says about this process. */
#ifndef BENCH_GAUGE_H
#define BENCH_GAUGE_H

/* A monotonic clock. */
double now_ns(void);

/* The processor time of this thread, with its system calls and page faults. */
double thread_ns(void);

/* The heap and mapped pages in RAM, without code and files; NAN where there is no Linux /proc. */
double resident_bytes(void);

#endif
