/* Criterion counts a test as passed unless its process dies by a signal, so the sanitizers must
 * abort on what they find. They call these functions for their default options. */

const char *__asan_default_options(void);
const char *__ubsan_default_options(void);

const char *__asan_default_options(void) {
    return "abort_on_error=1";
}

const char *__ubsan_default_options(void) {
    return "halt_on_error=1:abort_on_error=1:print_stacktrace=1";
}
