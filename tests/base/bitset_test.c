#include "base/bitset.h"

#include "support/expect.h"

#include <criterion/criterion.h>

Test(bitset, members_come_out_once_and_in_order) {
    kithi_heap memory = kithi_heap_on(&(kith_allocator){0});
    const size_t numbers[] = {0, 1, 63, 64, 4095, 4096, 70000, 99999};
    kithi_bitset set = {0};
    expect(kithi_bitset_cover(&memory, &set, 100000));
    for (size_t i = COUNT_OF(numbers); i-- > 0;) {
        if (i % 2) kithi_bitset_add(&set, numbers[i]);
        if (i % 3 || i % 2 == 0) kithi_bitset_add_word(&set, numbers[i], kithi_bit_for(numbers[i]));
    }
    kithi_bitset_add_word(&set, 200000, 1);
    kithi_bitset_add(&set, 5000);
    kithi_bitset_remove(&set, 5000);

    size_t number = 0;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        expect(kithi_bitset_has(&set, numbers[i]));
        expect(kithi_bitset_take(&set, &number));
        expect_eq(number, numbers[i]);
    }
    expect(!kithi_bitset_take(&set, &number));
    kithi_bitset_free(&memory, &set);
}
