/** @file
 * How the hooks that kith.hpp makes write a value; docs/save-format.md has the bytes. Each value
 * says what it is, so a later build can skip a member or widen a number. It is all private. */
#ifndef KITH_CPP_ENCODING_HPP
#define KITH_CPP_ENCODING_HPP

#include <kith/kith.h>

#include <cstring>
#include <string>

/** @cond PRIVATE */
namespace kith::detail {

/* A value begins with its kith_kind, or with one of these. */
enum : unsigned { sequence_tag = 32, bytes_tag = 33 };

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

  private:
    const kith_stream *out;
};

/* Reads values that may be corrupt. After its first failure it gives only zeros. */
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

    /* NOLINTNEXTLINE(misc-no-recursion): no deeper than deepest_value */
    void skip() {
        std::string unused;
        const unsigned kind = tag();
        if (kind == KITH_CHARS || kind == bytes_tag) {
            text(unused, bits(sizeof(uint64_t)));
        } else if (kind == KITH_STRUCT && enter()) {
            while (next_member(unused)) skip();
            leave();
        } else if (kind == sequence_tag && enter()) {
            for (uint64_t left = bits(sizeof(uint64_t)); left && is_good(); left--) skip();
            leave();
        } else if (require(kind >= KITH_BOOL && kind <= KITH_ENTITY)) {
            bits(KITH_KIND_SIZE(kind));
        }
    }

    /* Reads a number of a kind that is narrower than `wanted`, and whose values that has. A double
     * holds any such exactly. */
    double narrower(unsigned kind, kith_kind wanted) {
        const bool is_signed = kind >= KITH_I8 && kind <= KITH_I64;
        const bool is_unsigned = kind >= KITH_U8 && kind <= KITH_U64;
        const bool fits = wanted >= KITH_F32 ? is_signed || is_unsigned || kind == KITH_F32
                                             : is_unsigned || (is_signed && wanted <= KITH_I64);
        if (!require(fits && KITH_KIND_SIZE(kind) < KITH_KIND_SIZE(wanted))) return 0;
        const size_t size = KITH_KIND_SIZE(kind);
        const auto number = static_cast<uint32_t>(bits(size));
        if (kind == KITH_F32) {
            float real = 0;
            std::memcpy(&real, &number, sizeof real);
            return static_cast<double>(real);
        }
        const bool is_negative = is_signed && number >> (8 * size - 1) != 0;
        return number - (is_negative ? static_cast<double>(uint64_t{1} << 8 * size) : 0);
    }

  private:
    const kith_stream *in;
};

} // namespace kith::detail
/** @endcond */

#endif
