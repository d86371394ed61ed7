/** @file
 * How the hooks that kith.hpp makes write a value; docs/save-format.md has the bytes. Each value
 * says what it is, so a later build can skip a member or convert a number. It is all private. */
#ifndef KITH_CPP_ENCODING_HPP
#define KITH_CPP_ENCODING_HPP

#include <kith/kith.h>

#include <cstdio>
#include <cstring>
#include <string>

/** @cond PRIVATE */
namespace kith::detail {

/* A value begins with its kith_kind, or with one of these. */
enum : unsigned { sequence_tag = 32, bytes_tag = 33, constant_tag = 34 };

/* How deep values may lie in one another, so that a corrupt save cannot overflow the stack. */
enum : unsigned { deepest_value = 256 };

/* What writing and reading share: each fails for good at its first failure. */
class progress {
  public:
    bool is_good() const {
        return !has_failed;
    }
    bool require(bool holds) {
        has_failed = has_failed || !holds;
        return !has_failed;
    }

    /* These go round what a struct or a sequence holds. */
    bool enter() {
        return require(++depth <= deepest_value);
    }
    void leave() {
        depth--;
    }

  private:
    unsigned depth = 0;
    bool has_failed = false;
};

class encoder : public progress {
  public:
    explicit encoder(const kith_stream *to) : out(to) {
    }

    void bytes(const void *data, size_t size) {
        require(is_good() && (size == 0 || out->write(data, size, out->ctx) == size));
    }
    /* A tag, and then `size` bytes of a number, the lowest first. */
    void tagged(unsigned tag, uint64_t bits = 0, size_t size = 0) {
        unsigned char all[1 + sizeof bits] = {static_cast<unsigned char>(tag)};
        for (size_t i = 0; i < size; i++) all[1 + i] = static_cast<unsigned char>(bits >> 8 * i);
        bytes(all, 1 + size);
    }
    void counted(unsigned tag, const void *data, size_t size) {
        tagged(tag, size, sizeof(uint64_t));
        bytes(data, size);
    }
    /* Names the number that comes next. A hash goes by the number alone. */
    void constant(const char *name) {
        if (name && !kith_is_hashing(out)) counted(constant_tag, name, std::strlen(name));
    }

  private:
    const kith_stream *out;
};

/* A bool or a number, as it was saved. */
struct number {
    kith_kind kind;
    uint64_t bits;
    std::string constant; /* empty unless it was one of an enum */
};

inline std::string text_of(number saved) {
    if (!saved.constant.empty()) return saved.constant;
    const bool is_whole = saved.kind < KITH_F32;
    if (is_whole && kith_convert_number(saved.kind, KITH_I64, &saved.bits))
        return std::to_string(static_cast<int64_t>(saved.bits));
    if (!is_whole && kith_convert_number(saved.kind, KITH_F64, &saved.bits)) {
        double real = 0;
        std::memcpy(&real, &saved.bits, sizeof real);
        char digits[32];
        (void)std::snprintf(digits, sizeof digits, "%.*g", saved.kind == KITH_F32 ? 9 : 17, real);
        return digits;
    }
    return std::to_string(saved.bits);
}

/* Reads values that may be corrupt. After its first failure it gives only zeros. */
/* NOLINTBEGIN(misc-no-recursion): no deeper than deepest_value */
class decoder : public progress {
  public:
    explicit decoder(const kith_stream *from) : in(from) {
    }

    void bytes(void *data, size_t size) {
        require(is_good() && (size == 0 || in->read(data, size, in->ctx) == size));
    }
    uint64_t bits(size_t size) {
        unsigned char all[sizeof(uint64_t)] = {};
        bytes(all, size);
        uint64_t number = 0;
        while (size-- && is_good()) number = number << 8 | all[size];
        return number;
    }
    unsigned tag() {
        return static_cast<unsigned>(bits(1));
    }
    /* The count that follows a tag, which must be this one. */
    uint64_t count_after(unsigned wanted) {
        return require(tag() == wanted) ? bits(sizeof(uint64_t)) : 0;
    }

    /* It grows as the bytes arrive, so a false length takes no memory. */
    void text(std::string &into, uint64_t size) {
        into.clear();
        for (char piece[256]; size && is_good();) {
            const size_t now = size < sizeof piece ? static_cast<size_t>(size) : sizeof piece;
            bytes(piece, now);
            if (is_good()) into.append(piece, now);
            size -= now;
        }
    }

    /* Reads the name of a struct's next member. False at the struct's end. */
    bool next_member(std::string &name) {
        const unsigned kind = tag();
        if (kind && require(kind == KITH_CHARS)) text(name, bits(sizeof(uint64_t)));
        return kind != 0 && is_good();
    }

    /* Reads a bool or a number, whose tag has been read. */
    number number_after(unsigned kind) {
        number saved = {KITH_U8, 0, {}};
        if (kind == constant_tag) {
            text(saved.constant, bits(sizeof(uint64_t)));
            kind = tag();
        }
        if (require(kind >= KITH_BOOL && kind <= KITH_F64))
            saved.kind = static_cast<kith_kind>(kind);
        saved.bits = bits(KITH_KIND_SIZE(saved.kind));
        return saved;
    }

    /* Passes over a value. One that `is_cut_off`, beyond the end of an array, must be zero. */
    void skip(bool is_cut_off) {
        std::string held;
        const unsigned kind = tag();
        if (kind == KITH_CHARS || kind == bytes_tag) {
            text(held, bits(sizeof(uint64_t)));
            if (is_cut_off && held.find_first_not_of('\0') != std::string::npos)
                refuse(kind == KITH_CHARS ? '"' + held + '"' : "not zero");
        } else if (kind == KITH_STRUCT && enter()) {
            while (next_member(held)) within(held.c_str(), 0, [&] { skip(is_cut_off); });
            leave();
        } else if (kind == sequence_tag && enter()) {
            for (uint64_t i = 0, count = bits(sizeof(uint64_t)); i < count && is_good(); i++)
                within(nullptr, i, [&] { skip(is_cut_off); });
            leave();
        } else if (kind == KITH_ENTITY) {
            if (bits(sizeof(kith_entity)) != 0 && is_cut_off) refuse("an entity");
        } else if (const number saved = number_after(kind); saved.bits != 0 && is_cut_off) {
            refuse(text_of(saved));
        }
    }

    /* Calls `read` for a member, or else for the item at an index, which the load can then name. */
    template <class F> void within(const char *member, uint64_t index, F read) {
        const step next = {last, member, index};
        last = &next;
        read();
        last = next.outer;
    }
    /* Passes over a member that is lost, and tells the load. */
    void drop() {
        kith_note_loss(in, path_to(last, false).c_str());
        skip(false);
    }
    /* Fails, and tells the load which value does not fit. */
    void refuse(const std::string &value) {
        if (is_good()) kith_note_misfit(in, path_to(last, true).c_str(), value.c_str());
        require(false);
    }

  private:
    struct step {
        const step *outer;
        const char *member;
        uint64_t index;
    };

    static std::string path_to(const step *end, bool has_indexes) {
        std::string path;
        for (; end; end = end->outer) {
            if (end->member) path.insert(0, '.' + std::string(end->member));
            if (!end->member && has_indexes) path.insert(0, '[' + std::to_string(end->index) + ']');
        }
        return path[0] == '.' ? path.substr(1) : path;
    }

    const kith_stream *in;
    const step *last = nullptr;
};
/* NOLINTEND(misc-no-recursion) */

} // namespace kith::detail
/** @endcond */

#endif
