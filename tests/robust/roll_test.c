/* The table of calls is held against the public headers. */
#include "robust/rig/calls.h"
#include "support/support.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The name of the function that a line declares, cut out of it; or NULL. */
static const char *function_in(char *line) {
    if (!starts_with(line, "KITH_API ") && !starts_with(line, "KITH_SCENE_API ") &&
        !starts_with(line, "KITH_INLINE "))
        return NULL;
    char *name = strchr(line, '(');
    expect(name != NULL);
    *name = '\0';
    while (!strchr(" *", name[-1])) name--;
    return name;
}

/* Returns how many rows the header's functions have. Private ones serve those that are inline. */
static size_t expect_rows_for(const char *path) {
    FILE *header = fopen(path, "r");
    expect(header != NULL);
    size_t rows = 0;
    bool is_private = false;
    for (char line[256]; fgets(line, sizeof line, header);) {
        is_private = strstr(line, "@cond PRIVATE") || (is_private && !strstr(line, "@endcond"));
        const char *name = is_private ? NULL : function_in(line);
        if (!name) continue;
        const size_t before = rows;
        for (size_t i = 0; i < call_count; i++) rows += strcmp(calls[i].name, name) == 0;
        if (rows == before) fail_at(HERE, "%s has no row in rig/table.h", name);
    }
    fclose(header);
    return rows;
}

Test(roll, every_public_function_has_a_row_in_the_table_of_calls) {
    glob_t headers;
    expect_eq(glob(HEADERS_FOLDER "/*.h", 0, NULL, &headers), 0);
    size_t rows = 0;
    for (size_t i = 0; i < headers.gl_pathc; i++) rows += expect_rows_for(headers.gl_pathv[i]);
    globfree(&headers);
    expect_eq(rows, call_count);
}
