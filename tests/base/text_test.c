#include "base/text.h"

#include "support/expect.h"

#include <criterion/criterion.h>

Test(text, what_does_not_fit_is_counted) {
    char out[6];
    kithi_text text = kithi_text_into(out, sizeof out, SIZE_MAX);
    kithi_text_number(&text, UINT64_MAX, 10);
    expect_text(out, "18446");
    expect_eq(text.length, 20);
}

Test(text, a_name_stays_on_one_line) {
    char out[32];
    kithi_text text = kithi_text_into(out, sizeof out, SIZE_MAX);
    kithi_text_name(&text, "a\n%s\x7f");
    expect_text(out, "a\\x0a%s\\x7f");
}

Test(text, a_long_name_is_cut_between_characters) {
    char out[32];
    kithi_text text = kithi_text_into(out, sizeof out, 3);
    kithi_text_name(&text, "ab\xe2\x82\xac-def");
    expect_text(out, "ab\xe2\x82\xac...");
}
