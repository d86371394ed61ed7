/* What a world has reported. A test must claim each report, oldest first; one that is left over
 * fails it. */
#ifndef KITH_TESTS_REPORTS_H
#define KITH_TESTS_REPORTS_H

#include "support/expect.h"

#include <kith/error.h>

/* The call succeeded, and no report is unclaimed. */
#define expect_ok(call) expect_ok_at(HERE, #call, call)

/* Claims the oldest report, which has this status and holds each of the words that follow. */
#define expect_report(status, ...) \
    expect_report_at(HERE, status, LIST_OF(const char *, __VA_ARGS__))

/* The call returned `status`, and reported it once, with these words. */
#define expect_error(call, status, ...) \
    expect_error_at(HERE, #call, call, status, LIST_OF(const char *, __VA_ARGS__))

/* The same, of a call that fails by returning NULL, KITH_NULL, false or 0. */
#define expect_refusal(call, status, ...) expect_error(failure_if(!(call)), status, __VA_ARGS__)

#define expect_no_reports() expect_no_reports_at(HERE)

/* An entity as messages write it, such as "3v1". Good until the end of the statement. */
#define LABEL(entity) (label_of(entity).text)

typedef struct Label {
    char text[24];
} Label;

Label label_of(kith_entity entity);

/* The fixture's kith_error_fn. */
void record_report(kith_status status, const char *message, void *ctx);

/* The world's last error if `failed`, else KITH_OK. */
kith_status failure_if(bool failed);

void expect_no_reports_at(const char *place);
void expect_ok_at(const char *place, const char *source, kith_status actual);
void expect_report_at(const char *place, kith_status expected, const char *const *words);
void expect_error_at(const char *place, const char *source, kith_status actual,
                     kith_status expected, const char *const *words);

#endif
