#include "support/reports.h"

#include "support/fixture.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_UNCLAIMED = 8, SLOT_BITS = 28 };

typedef struct Report {
    kith_status status;
    char message[1024];
} Report;

static Report reports[MAX_UNCLAIMED];
static size_t recorded, claimed;

Label label_of(kith_entity entity) {
    Label label;
    (void)snprintf(label.text, sizeof label.text, "%" PRIu32 "v%" PRIu32, kith_entity_slot(entity),
                   (uint32_t)(entity >> SLOT_BITS));
    return label;
}

void record_report(kith_status status, const char *message, void *ctx) {
    (void)ctx;
    if (recorded - claimed == MAX_UNCLAIMED) expect_no_reports();
    if (!strstr(message, "world \"" WORLD_NAME "\": ") || strchr(message, '\n')) {
        fail_at(HERE, "not one line that names the world: %s", message);
    }
    Report *report = &reports[recorded++ % MAX_UNCLAIMED];
    report->status = status;
    (void)snprintf(report->message, sizeof report->message, "%s", message);
}

kith_status failure_if(bool failed) {
    return failed ? kith_last_error(world) : KITH_OK;
}

void expect_no_reports_at(const char *place) {
    if (claimed == recorded) return;
    fail_at(place, "unexpected report: %s", reports[claimed % MAX_UNCLAIMED].message);
}

static void expect_status(const char *place, const char *source, kith_status actual,
                          kith_status expected) {
    expect_text_at(place, source, kith_status_name(actual), kith_status_name(expected));
}

void expect_ok_at(const char *place, const char *source, kith_status actual) {
    expect_no_reports_at(place);
    expect_status(place, source, actual, KITH_OK);
}

void expect_report_at(const char *place, kith_status expected, const char *const *words) {
    if (claimed == recorded) fail_at(place, "%s was not reported", kith_status_name(expected));
    const Report *report = &reports[claimed++ % MAX_UNCLAIMED];
    expect_status(place, report->message, report->status, expected);
    for (; *words; words++) {
        if (strstr(report->message, *words)) continue;
        fail_at(place, "no \"%s\" in: %s", *words, report->message);
    }
}

void expect_error_at(const char *place, const char *source, kith_status actual,
                     kith_status expected, const char *const *words) {
    expect_status(place, source, actual, expected);
    expect_status(place, "kith_last_error(world)", kith_last_error(world), expected);
    expect_report_at(place, expected, words);
    expect_no_reports_at(place);
}
