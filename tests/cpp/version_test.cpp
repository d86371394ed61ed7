/* Saves from an earlier build of a game: enums, former names, conversions and losses. Each class
 * comes twice: trivially copyable, which the C interface saves, and with a string, which hooks do.
 */
#include "typed.hpp"

namespace first {

enum class Job : uint8_t { idle, haul, dig };
void kith_traits(kith::traits<Job> &type) {
    type.constant("Idle", Job::idle).constant("Haul", Job::haul).constant("Dig", Job::dig);
}

template <class Text> struct Worker {
    Job job;
    std::array<Job, 2> plan;
    int hp;
    std::array<int, 3> slots;
    bool is_lit;
    int luck;
    Text motto;
};
template <class Text> void kith_traits(kith::traits<Worker<Text>> &type) {
    using T = Worker<Text>;
    type.name("Worker").member("job", &T::job).member("plan", &T::plan).member("hp", &T::hp);
    type.member("slots", &T::slots).member("is_lit", &T::is_lit).member("luck", &T::luck);
    type.member("motto", &T::motto);
}

struct Retired {};

} // namespace first

namespace second {

enum class Job : int { none = -1, idle, mine, haul };
void kith_traits(kith::traits<Job> &type) {
    type.constant("None", Job::none).constant("Idle", Job::idle);
    type.constant("Mine", Job::mine).constant("Haul", Job::haul);
    type.alias("first::Job").alias("Mine", "Dig");
}

template <class Text> struct Settler {
    Job job;
    std::array<Job, 3> plan;
    float health;
    std::array<int8_t, 2> slots;
    int is_lit;
    Text words;
};
template <class Text> void kith_traits(kith::traits<Settler<Text>> &type) {
    using T = Settler<Text>;
    type.name("Settler").alias("Worker").member("job", &T::job).member("plan", &T::plan);
    type.member("health", &T::health).alias("health", "hp").member("slots", &T::slots);
    type.member("is_lit", &T::is_lit).member("words", &T::words).alias("words", "motto");
}

enum class Job2 : uint8_t { resting, carrying };
void kith_traits(kith::traits<Job2> &type) {
    type.constant("Resting", Job2::resting).constant("Carrying", Job2::carrying);
}

struct Merged {
    int health;
    std::string motto;
};
void kith_traits(kith::traits<Merged> &type) {
    type.name("Worker").member("health", &Merged::health).member("motto", &Merged::motto);
    type.alias("health", "hp").alias("health", "luck");
}

struct Mistaken {
    int hp;
};
void kith_traits(kith::traits<Mistaken> &type) {
    type.member("hp", &Mistaken::hp).alias("helth", "life");
}

} // namespace second

namespace {

using Bytes = std::vector<unsigned char>;
using Chars = std::array<char, 8>;
using Lines = std::vector<std::string>;

template <class Text> first::Worker<Text> a_worker() {
    return {first::Job::haul, {first::Job::dig, first::Job{9}}, 7, {1, -2, 0}, true, 4, {"toil"}};
}

template <class T> Bytes save_of(const T &value) {
    const Game world;
    world.spawn(value).set_name("bob");
    world.spawn(value);
    Bytes bytes;
    expect(world.save(bytes) == KITH_OK);
    return bytes;
}

template <class Text> void expect_migration() {
    using second::Job;
    const Bytes save = save_of(a_worker<Text>());
    const Game world;
    world.use<second::Settler<Text>>();
    Lines losses;
    expect(world.load(save, {false, true, &losses}) == KITH_ERR_TYPE &&
           world.failed(KITH_ERR_TYPE, "Settler.luck") && losses.empty());
    expect(world.load(save, {false, false, &losses}) == KITH_OK);
    expect(losses == Lines{"Settler.luck is no longer a member"});
    const auto &bob = *world.find("bob").template get<second::Settler<Text>>();
    expect(bob.job == Job::haul && bob.plan == std::array{Job::mine, Job{9}, Job::idle});
    expect(bob.health == 7 && bob.slots[1] == -2 && bob.is_lit == 1 && bob.words == Text{"toil"});
}

template <class Text, class Edit> void expect_misfit_of(Edit edit, const char *words) {
    first::Worker<Text> worker = a_worker<Text>();
    edit(worker);
    const Game world;
    world.use<second::Settler<Text>>();
    expect(world.load(save_of(worker)) == KITH_ERR_TYPE && world.failed(KITH_ERR_TYPE, words));
}

template <class Edit> void expect_misfit(Edit edit, const char *words) {
    expect_misfit_of<Chars>(edit, words);
    expect_misfit_of<std::string>(edit, words);
}

template <class Job> struct Errand {
    Job job;
    std::string note;
};
template <class Job> void kith_traits(kith::traits<Errand<Job>> &type) {
    type.name("Errand").member("job", &Errand<Job>::job).member("note", &Errand<Job>::note);
}

template <class T> uint64_t hash_of(const T &value) {
    const Game world;
    world.spawn(value);
    return world.hash();
}

} // namespace

CppTest(versions, names_constants_kinds_and_lengths_may_change) {
    expect_migration<Chars>();
    expect_migration<std::string>();
}

CppTest(versions, a_value_that_does_not_fit_is_named_with_its_entity_and_member) {
    expect_misfit([](auto &bob) { bob.hp = 16777217; }, "Settler.health of bob (1v1) is 16777217");
    expect_misfit([](auto &bob) { bob.slots[1] = -129; }, "Settler.slots[1] of bob (1v1) is -129");
    expect_misfit([](auto &bob) { bob.slots[2] = 5; }, "Settler.slots[2] of bob (1v1) is 5");
}

CppTest(versions, a_constant_that_is_gone_is_refused_but_a_plain_integer_takes_its_number) {
    const Bytes save = save_of(Errand<first::Job>{first::Job::haul, ""});
    const Game careless;
    careless.use<Errand<second::Job2>>();
    expect(careless.load(save) == KITH_ERR_TYPE &&
           careless.failed(KITH_ERR_TYPE, "Errand.job of bob (1v1) is Haul"));
    const Game plain;
    plain.use<Errand<int>>();
    expect(plain.load(save) == KITH_OK && plain.find("bob").get<Errand<int>>()->job == 1);
}

CppTest(versions, the_hash_goes_by_the_number_and_a_diff_by_the_name) {
    const uint64_t hash = hash_of(Errand<uint8_t>{1, "go"});
    expect(hash_of(Errand<first::Job>{first::Job::haul, "go"}) == hash);
    expect(hash_of(Errand<second::Job2>{second::Job2::carrying, "go"}) == hash);

    const Game one;
    const Game other;
    one.spawn(Errand<first::Job>{first::Job::haul, "go"});
    other.spawn(Errand<first::Job>{first::Job::dig, "go"});
    expect(std::strstr(one.diff(other).at(0).text, "job is Haul in the first, Dig") != nullptr);
}

CppTest(versions, an_enum_is_a_component_too_and_an_unknown_type_can_be_skipped) {
    const Game old_build;
    old_build.spawn(first::Job::haul, first::Retired{}).set_name("bob");
    Bytes save;
    old_build.save(save);

    const Game world;
    world.use<second::Job>();
    Lines losses;
    expect(world.load_memory(save.data(), save.size(), {true, false, &losses}) == KITH_OK);
    expect(*world.find("bob").get<second::Job>() == second::Job::haul);
    expect(losses == Lines{"type \"first::Retired\" is not registered"});
}

CppTest(versions, two_saved_members_cannot_become_one) {
    const Game world;
    world.use<second::Merged>();
    expect(world.load(save_of(a_worker<std::string>())) == KITH_ERR_TYPE &&
           world.failed(KITH_ERR_TYPE, "Worker.health of bob (1v1) is more than one"));
}

CppTest(versions, an_alias_of_nothing_fails_each_use) {
    const Game world;
    for (int use = 0; use < 2; use++)
        expect(!world.use<second::Mistaken>() && world.failed(KITH_ERR_MISSING, "helth"));
}

CppTest(versions, one_value_is_encoded_and_decoded) {
    const Game world;
    using Worker = first::Worker<std::string>;
    Bytes bytes;
    expect(world.encode(a_worker<std::string>(), bytes) == KITH_OK);
    const std::optional<Worker> back = world.decode<Worker>(bytes.data(), bytes.size());
    expect(back && back->job == first::Job::haul && back->motto == "toil");
    for (size_t size = 0; size < bytes.size(); size++)
        expect(!world.decode<Worker>(bytes.data(), size) &&
               world.failed(KITH_ERR_FORMAT, "Worker"));
}

CppTest(versions, the_macros_describe_an_enum) {
    enum Mood { CALM, ANGRY };
    struct Hero {
        Mood moods[2];
    };
    const Game world;
    const kith_id Mood_id =
        KITH_COMPONENT_WITH(world, Mood, KITH_CONSTANTS(KITH_ENUMERATORS(CALM, ANGRY)));
    const kith_id Hero_id =
        KITH_COMPONENT_WITH(world, Hero, KITH_MEMBERS(KITH_ENUM_MEMBER(Hero, moods, Mood)));
    const kith_member &moods = kith_type_info(world, Hero_id)->members[0];
    const kith_constant &last = kith_type_info(world, moods.type)->constants[1];
    expect(moods.count == 2 && last.value == ANGRY && std::string(last.name) == "ANGRY");
}
