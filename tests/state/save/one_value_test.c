/* kith_encode() and kith_decode(). */
#include "state/rig/rig.h"

static Bytes encoded(kith_id type, const void *value) {
    Tape tape = {0};
    const kith_stream stream = stream_on(&tape);
    expect_ok(kith_encode(world, type, value, &stream));
    return tape.bytes;
}

static kith_status decode(kith_id type, void *raw, Tape *tape) {
    const kith_stream stream = stream_on(tape);
    return kith_decode(world, type, raw, &stream);
}

WorldTest(one_value, is_written_as_a_save_holds_it_and_read_without_what_follows, ONCE) {
    register_sheet();
    Sheet *sheet = blank_sheet(kith_spawn(world, NULL, 0), 0xEE);
    sheet->i32 = -7;
    sheet->flag = true;
    sheet->bones[2].bend = 9;
    strcpy(sheet->title, "map");
    const Bytes bytes = encoded(Sheet_id, sheet);
    const Bytes save = saved();
    size_t at = 0;
    while (at + bytes.size <= save.size && memcmp(save.data + at, bytes.data, bytes.size) != 0)
        at++;
    expect(at + bytes.size <= save.size);

    Sheet back;
    Tape tape = {.bytes = {save.data + at, save.size - at}};
    expect_ok(decode(Sheet_id, &back, &tape));
    expect_eq(tape.read, bytes.size);
    expect(back.i32 == -7 && back.flag && back.bones[2].bend == 9);
    expect_text(back.title, "map");

    bytes.data[sizeof back.i32] = 0x80;
    expect_ok(decode(Sheet_id, &back, &(Tape){.bytes = bytes}));
    expect_eq(*(const uint8_t *)&back.flag, 1);
    for (size_t size = 0; size < bytes.size; size++) {
        expect_error(decode(Sheet_id, &back, &(Tape){.bytes = {bytes.data, size}}), KITH_ERR_FORMAT,
                     "Sheet", "cut short");
    }
}

/* A Run is saved as its length in two bytes, and then as many of the letter x. */
typedef uint16_t Run;
static int living_runs;

static bool save_run(const void *value, const kith_stream *out, void *ctx) {
    (void)ctx;
    bool is_good = *(const Run *)value != 13 && out->write(value, sizeof(Run), out->ctx);
    for (Run i = 0; is_good && i < *(const Run *)value; i++) is_good = out->write("x", 1, out->ctx);
    return is_good;
}

static bool load_run(void *dst, const kith_stream *in, void *ctx) {
    (void)ctx;
    char letter = 0;
    if (in->read(dst, sizeof(Run), in->ctx) != sizeof(Run)) return false;
    for (Run i = 0; i < *(Run *)dst; i++) {
        if (!in->read(&letter, 1, in->ctx) || letter != 'x') return false;
    }
    living_runs++;
    return true;
}

static void drop_runs(void *values, size_t count, void *ctx) {
    (void)values, (void)ctx;
    living_runs -= (int)count;
}

static kith_id register_run(void) {
    return KITH_COMPONENT_WITH(world, Run,
                               .hooks = {.drop = drop_runs, .save = save_run, .load = load_run});
}

WorldTest(one_value, that_is_hooked_has_its_length_first_however_long_it_is, ONCE) {
    const kith_id Run_id = register_run();
    for (Run run = 1010; run < 5000; run = (Run)(run + (run < 1020 ? 1 : 1500))) {
        const Bytes bytes = encoded(Run_id, &run);
        expect_eq(bytes.size, 8 + sizeof run + run);
        expect_eq(bytes.data[0] | bytes.data[1] << 8, sizeof run + run);
        Run back = 0;
        expect_ok(decode(Run_id, &back, &(Tape){.bytes = bytes}));
        expect_eq(back, run);
        expect_eq(living_runs--, 1);
    }
}

WorldTest(one_value, that_is_refused_leaves_nothing_to_drop, ONCE) {
    const kith_id Run_id = register_run();
    const Bytes bytes = encoded(Run_id, &(Run){3});
    Run back = 0;
    for (size_t size = 0; size < bytes.size; size++) {
        expect_error(decode(Run_id, &back, &(Tape){.bytes = {bytes.data, size}}), KITH_ERR_FORMAT,
                     "Run");
    }
    bytes.data[0]--;
    expect_error(decode(Run_id, &back, &(Tape){.bytes = bytes}), KITH_ERR_FORMAT, "refuses");
    memset(bytes.data, 0xFF, 8);
    expect_error(decode(Run_id, &back, &(Tape){.bytes = bytes}), KITH_ERR_FORMAT, "only a part");
    expect_eq(living_runs, 0);
}

WorldTest(one_value, fails_as_a_save_does_and_a_tag_has_no_bytes, ONCE) {
    const kith_id Run_id = register_run();
    const kith_id Lost_id = kith_register(
        world, &(kith_type_desc){.name = "Lost", .size = sizeof(Run), .hooks.drop = drop_runs});
    const kith_id Mark_id = kith_register(world, &(kith_type_desc){.name = "Mark"});
    Tape tape = {.limit = 9};
    const kith_stream stream = stream_on(&tape);
    expect_error(kith_encode(world, Run_id, &(Run){13}, &stream), KITH_ERR_IO, "save hook", "Run");
    expect_error(kith_encode(world, Lost_id, &(Run){1}, &stream), KITH_ERR_TYPE, "no save hook");
    expect_error(decode(Lost_id, &(Run){1}, &tape), KITH_ERR_TYPE, "no save hook");
    expect_ok(kith_encode(world, Mark_id, NULL, &stream));
    expect_ok(decode(Mark_id, NULL, &tape));
    expect_eq(tape.bytes.size, 0);
    expect_error(kith_encode(world, Run_id, &(Run){2000}, &stream), KITH_ERR_IO, "took 9 bytes");
}

WorldTest(one_value, a_hook_can_convert_a_number_as_a_load_does, ONCE) {
    uint64_t bits = 0xFF;
    expect(kith_convert_number(KITH_I8, KITH_I16, &bits) && bits == 0xFFFF);
    expect(!kith_convert_number(KITH_I16, KITH_U64, &bits) && bits == 0xFFFF);
    expect(!kith_convert_number(KITH_U16, KITH_ENTITY, &bits));
    expect(!kith_convert_number(KITH_KIND_MAX_ENUM, KITH_U64, &bits));
    expect(!kith_convert_number(KITH_U8, KITH_U8, NULL));
}
