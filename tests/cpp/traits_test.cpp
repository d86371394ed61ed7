/* The names of classes, and what described members give: saves, hashes and clones. */
#include "typed.hpp"

namespace lab {

template <class T, class Unit = unsigned long> struct Timer { T left; };
template <int size, bool is_on> struct Buffer {};
template <class T> struct Outer {
    template <class U> struct Inner {};
};

struct Fuse : Timer<Fuse *> {};
struct Route : std::vector<int> {};
template <class T> struct Alarm : Timer<int> {};

namespace {
struct Hidden {};
} // namespace

enum class Mood : int8_t { calm = -1, angry = 1 };

struct Order {
    std::string verb;
    kith::handle target;
};
void kith_traits(kith::traits<Order> &type) {
    type.member("verb", &Order::verb).member("target", &Order::target);
}

/* A member of every kind. NOLINTNEXTLINE(misc-no-recursion): it holds its parts */
struct Squad {
    Mood mood = Mood::calm;
    char code[4] = {};
    std::array<Position, 2> ends{};
    kith::entity leader;
    std::vector<kith::entity> members;
    std::vector<Order> orders;
    std::vector<std::vector<bool>> grid;
    std::array<std::string, 2> mottos;
    std::vector<Velocity> undescribed;
    std::vector<Squad> parts;
};
void kith_traits(kith::traits<Squad> &type) {
    type.member("mood", &Squad::mood).member("code", &Squad::code).member("ends", &Squad::ends);
    type.member("leader", &Squad::leader).member("members", &Squad::members);
    type.member("orders", &Squad::orders)
        .member("grid", &Squad::grid)
        .member("mottos", &Squad::mottos);
    type.member("undescribed", &Squad::undescribed).member("parts", &Squad::parts);
}

/* Trivially copyable, so the C interface alone saves it. */
struct Aim {
    kith::entity first;
    std::array<kith::entity, 2> others;
    std::array<kith::handle, 2> past;
    std::array<char, 4> code;
};
void kith_traits(kith::traits<Aim> &type) {
    type.member("first", &Aim::first)
        .member("others", &Aim::others)
        .member("past", &Aim::past)
        .member("code", &Aim::code);
}

struct OldNote {
    int16_t score;
    float weight;
    std::string text;
    std::vector<Order> dropped;
};
void kith_traits(kith::traits<OldNote> &type) {
    type.name("Note").member("score", &OldNote::score).member("dropped", &OldNote::dropped);
    type.member("text", &OldNote::text).member("weight", &OldNote::weight);
}

template <class Score> struct Note {
    std::string text, added = "new";
    Score score{};
    double weight = 0;
};
template <class Score> void kith_traits(kith::traits<Note<Score>> &type) {
    using T = Note<Score>;
    type.name("Note")
        .member("weight", &T::weight)
        .member("text", &T::text)
        .member("added", &T::added)
        .member("score", &T::score);
}

} // namespace lab

namespace {

using Bytes = std::vector<unsigned char>;

template <class T> std::string name_of() {
    const Game world;
    return kith_type_name(world, world.id<T>());
}

std::string spelled(const char *text) {
    kith::detail::spelling<100> name;
    name.add_type({text, text + std::strlen(text)}, false);
    return name.text();
}

kith::entity spawn_squad(const kith::world &world) {
    const kith::entity outsider = world.spawn();
    const kith::entity base = world.spawn().set_name("base");
    const kith::entity scout = world.spawn().set_parent(base).set_name("scout");
    lab::Squad squad{lab::Mood::angry,
                     "ab",
                     {{{1, 2}, {3, 4}}},
                     scout,
                     {scout, outsider},
                     {{"guard", base}},
                     {{true, false}, {}},
                     {"", std::string(300, 'x')},
                     {{5, 6}},
                     {}};
    squad.parts.push_back(squad);
    return base.set(squad).set(lab::Aim{scout, {outsider, scout}, {base, {}}, {"cd"}});
}

void expect_squad(kith::entity base) {
    const kith::entity scout = base.find("scout");
    const lab::Squad &whole = *base.get<lab::Squad>();
    for (const lab::Squad *squad : {&whole, &whole.parts.at(0)}) {
        expect(squad->mood == lab::Mood::angry && std::string(squad->code) == "ab" &&
               squad->ends[1].y == 4);
        expect(squad->leader == scout && squad->leader.parent() == base);
        expect(squad->members.at(0).parent() == base &&
               kith_entity_slot(squad->members.at(1).id()) == 1);
        expect(squad->orders.at(0).verb == "guard" && squad->orders.at(0).target == base);
        expect(squad->grid == std::vector<std::vector<bool>>{{true, false}, {}});
        expect(squad->mottos[1].size() == 300 && squad->undescribed.at(0).y == 6);
    }
    const lab::Aim &aim = *base.get<lab::Aim>();
    expect(aim.first.parent() == base && aim.others[1].parent() == base && aim.others[0].alive());
    expect(aim.past[0] == base && !aim.past[1] && std::string(aim.code.data()) == "cd");
}

size_t append(const void *from, size_t size, void *ctx) {
    static_cast<std::string *>(ctx)->append(static_cast<const char *>(from), size);
    return size;
}

size_t take(void *to, size_t size, void *ctx) {
    std::string &rest = *static_cast<std::string *>(ctx);
    size = rest.copy(static_cast<char *>(to), size);
    rest.erase(0, size);
    return size;
}

template <class T> std::string encoded(const kith::world &world, const T &value) {
    const kith_hooks &hooks = kith_type_info(world, world.id<T>())->hooks;
    std::string bytes;
    const kith_stream out = {nullptr, append, &bytes};
    return hooks.save(&value, &out, hooks.ctx) ? bytes : "";
}

template <class T> bool decodes(const kith::world &world, std::string bytes) {
    const kith_hooks &hooks = kith_type_info(world, world.id<T>())->hooks;
    const kith_stream in = {take, nullptr, &bytes};
    alignas(T) unsigned char room[sizeof(T)];
    const bool is_made = hooks.load(room, &in, hooks.ctx);
    if (is_made) hooks.drop(room, 1, hooks.ctx);
    return is_made;
}

} // namespace

/* ---- Names ---- */

CppTest(name, a_class_that_derives_from_a_template_has_its_own) {
    expect(name_of<lab::Fuse>() == "lab::Fuse");
    expect(name_of<lab::Route>() == "lab::Route");
    expect(name_of<lab::Alarm<const Health *>>() == "lab::Alarm<const game::Health*>");
    expect(name_of<lab::Alarm<Health *const>>() == "lab::Alarm<game::Health*const>");
}

CppTest(name, it_has_the_namespaces_and_every_argument_of_a_template) {
    struct Local {};
    expect(name_of<Position>() == "game::Position" && name_of<lab::Hidden>() == "lab::Hidden");
    expect(name_of<Local>() == "Local" && name_of<lab::OldNote>() == "Note");
    expect(name_of<lab::Timer<const Health *>>() ==
           "lab::Timer<const game::Health*,unsigned long>");
    expect(name_of<lab::Buffer<-3, true>>() == "lab::Buffer<-3,1>");
    expect(name_of<lab::Outer<short>::Inner<std::string>>() ==
           "lab::Outer<short>::Inner<std::string>");
    expect(name_of<std::vector<std::array<unsigned long long, 3>>>() ==
           "std::vector<std::array<unsigned long long,3>>");
}

CppTest(name, the_spellings_of_gcc_clang_and_msvc_agree) {
    for (const char *text :
         {"a::{anonymous}::Box<b::classic, long long unsigned int, 3, true>",
          "a::(anonymous namespace)::Box<b::classic, unsigned long long, 3UL, true>",
          "struct a::`anonymous namespace'::Box<enum b::classic,unsigned __int64,3,1>"})
        expect(spelled(text) == "a::Box<b::classic,unsigned long long,3,1>");
    expect(spelled("class std::__1::list<short int, long long int> ") ==
           "std::list<short,long long>");
}

CppTest(name, two_classes_cannot_choose_the_same) {
    const Game world;
    expect(!world.use<lab::OldNote, lab::Note<int>>() &&
           world.failed(KITH_ERR_TYPE, "lab::Note<int>"));
    expect(!world.spawn(lab::Note<int>{}) && world.failed(KITH_ERR_TYPE, "lab::OldNote"));
    expect(world.each([](lab::Note<int> &) {}) == KITH_ERR_TYPE &&
           world.failed(KITH_ERR_TYPE, "Note"));
}

/* ---- Members ---- */

CppTest(members, they_are_saved_hashed_and_restored) {
    const Game saved;
    const kith::entity base = spawn_squad(saved);
    saved.spawn(std::string("bare"), std::vector<kith::handle>{base});
    Bytes bytes;
    expect(saved.save(bytes) == KITH_OK);

    const Game loaded;
    loaded.use<std::vector<kith::handle>, lab::Aim, lab::Squad, std::string>();
    expect(loaded.load(bytes) == KITH_OK && loaded.hash() == saved.hash());
    saved.clear();
    expect_squad(loaded.find("base"));

    kith::snapshot before(loaded);
    before.take();
    loaded.find("base").get_mut<lab::Squad>()->parts[0].orders[0].verb = "flee";
    expect(loaded.hash() != before.hash() && before.restore() == KITH_OK &&
           loaded.hash() == before.hash());
    expect(loaded.diff(loaded).empty() && !loaded.diff(saved).empty());
}

CppTest(members, a_clone_remaps_the_handles_in_all_of_them) {
    const Game world;
    const kith::entity base = spawn_squad(world).set(std::vector<kith::handle>{});
    base.get_mut<std::vector<kith::handle>>()->push_back(base);
    const kith::entity copy = base.clone();
    expect_squad(copy);
    expect_squad(base);
    expect(copy.get<std::vector<kith::handle>>()->at(0) == copy);
}

CppTest(members, the_entities_in_a_copy_belong_to_its_world) {
    const Game live;
    live.use<lab::Aim, lab::Squad>();
    live.spawn_many(3, Health{1});
    {
        const Game scratch;
        spawn_squad(scratch);
        expect(live.copy_all(scratch) == KITH_OK);
        scratch.clear();
        const kith::entity base = live.find("base");
        expect(base.get<lab::Squad>()->leader.parent() == base);
        expect(base.get<lab::Aim>()->first.parent() == base);
    }
    const kith::entity base = live.find("base");
    expect(base.get<lab::Aim>()->others[1].parent() == base);
    expect(base.get<lab::Squad>()->parts.at(0).leader.parent() == base);
}

CppTest(members, they_may_come_go_move_and_widen_between_builds) {
    const Game old_build;
    old_build.global().set(lab::OldNote{-300, 0.5f, "kept", {{"lost", {}}}});
    Bytes bytes;
    old_build.save(bytes);

    const Game new_build;
    expect(new_build.use<lab::Note<int64_t>>() && new_build.load(bytes) == KITH_OK);
    const auto &note = *new_build.global().get<lab::Note<int64_t>>();
    expect(note.text == "kept" && note.added == "new" && note.score == -300 && note.weight == 0.5);

    const Game careless_build;
    careless_build.use<lab::Note<uint32_t>>();
    expect(careless_build.load(bytes) == KITH_ERR_TYPE &&
           careless_build.failed(KITH_ERR_TYPE, "Note.score of KITH_GLOBAL is -300"));
}

CppTest(members, their_bytes_stay_as_documented) {
    const Game world;
    const char expected[] = "\x0E"
                            "\x0C\4\0\0\0\0\0\0\0verb\x0C\2\0\0\0\0\0\0\0go"
                            "\x0C\6\0\0\0\0\0\0\0target\x0D\0\0\0\x10\0\0\0\0";
    expect(encoded(world, lab::Order{"go", world.global()}) ==
           std::string(expected, sizeof expected));
}

CppTest(members, corrupt_bytes_are_refused_or_give_a_value) {
    const Game world;
    const std::string whole = encoded(world, *spawn_squad(world).get<lab::Squad>());
    expect(decodes<lab::Squad>(world, whole) && decodes<Label>(world, whole));
    size_t refused = 0;
    for (size_t at = 0; at < whole.size(); at++) {
        expect(!decodes<lab::Squad>(world, whole.substr(0, at)));
        std::string flipped = whole;
        flipped[at] = static_cast<char>(~flipped[at]);
        if (!decodes<lab::Squad>(world, flipped) && !decodes<Label>(world, flipped)) refused++;
    }
    expect(refused > whole.size() / 10);
}

CppTest(members, a_value_that_is_too_deep_to_load_is_not_saved) {
    const Game world;
    lab::Squad top;
    lab::Squad *bottom = &top;
    for (int depth = 0; depth < 126; depth++) bottom = &bottom->parts.emplace_back();
    expect(decodes<lab::Squad>(world, encoded(world, top)));
    bottom->parts.emplace_back();
    expect(encoded(world, top).empty());

    std::string endless = "\x0E";
    for (int depth = 0; depth < 1000; depth++) endless.append("\x0C\0\0\0\0\0\0\0\0\x0E", 10);
    expect(!decodes<Label>(world, endless + std::string(1001, '\0')));
}

CppTest(members, the_macros_take_a_std_array_and_a_handle) {
    struct Orderly {
        kith::handle target;
    };
    const kith_member members[] = {KITH_FIELDS(Orderly, target)};
    expect(members[0].kind == KITH_ENTITY && members[0].count == 1);
    const kith_member arrays[] = {KITH_FIELDS(lab::Aim, past, code)};
    expect(arrays[0].kind == KITH_ENTITY && arrays[0].count == 2);
    expect(arrays[1].kind == KITH_CHARS && arrays[1].count == 4);
}
