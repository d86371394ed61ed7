/* Messages on stderr, and the exit statuses that go with them. */
#ifndef BENCH_FAIL_H
#define BENCH_FAIL_H

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

enum { EXIT_USAGE = 2 };

PRINTF_LIKE void complain(const char *format, ...);

/* Complains and exits with status 1. Inside a measurement that ends only its own process. */
PRINTF_LIKE __attribute__((noreturn)) void fail(const char *format, ...);

/* Complains about the command line, and exits with EXIT_USAGE. */
PRINTF_LIKE __attribute__((noreturn)) void refuse(const char *format, ...);

#endif
