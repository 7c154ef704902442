// Many A+B as a strong contestant writes it: standard input mapped, no validation, eight digits
// read at a step, and four printed at a step from a table.
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

#define INLINE static inline __attribute__((always_inline))

static char output[(1 << 16) + 64];
static uint32_t table[10000];

INLINE uint64_t read_number(const char *&at) {
    static constexpr uint64_t kPowers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    auto fold = [](uint64_t word) {
        word = ((word & 0x0f0f0f0f0f0f0f0f) * 2561 >> 8) & 0x00ff00ff00ff00ff;
        word = (word * 6553601 >> 16) & 0x0000ffff0000ffff;
        return word * 42949672960001 >> 32;
    };
    for (uint64_t x = 0;; at += 8) {
        uint64_t word;
        memcpy(&word, at, 8);
        if (uint64_t stops = ~word & 0x1010101010101010) {
            int count = __builtin_ctzll(stops) / 8;
            at += count + 1;
            return x * kPowers[count] + fold(word << (56 - 8 * count) << 8);
        }
        x = x * 100000000 + fold(word);
    }
}

INLINE void put_four(char *&out, uint32_t x) {
    memcpy(out, &table[x], 4);
    out += 4;
}

INLINE void put_eight(char *&out, uint32_t x) {
    put_four(out, x / 10000);
    put_four(out, x % 10000);
}

// Below 10^8, without leading zeros and without a branch on the length.
INLINE void put_leading(char *&out, uint32_t x) {
    uint64_t word = table[x / 10000] | uint64_t(table[x % 10000]) << 32;
    int zeros = __builtin_ctzll((word & 0x0f0f0f0f0f0f0f0f) | 1ull << 56) / 8;
    word >>= 8 * zeros;
    memcpy(out, &word, 8);
    out += 8 - zeros;
}

INLINE void put_number(char *&out, uint64_t x) {
    constexpr uint64_t kEight = 100000000;
    if (x < kEight) return put_leading(out, x);
    if (x < kEight * kEight) {
        put_leading(out, x / kEight);
    } else {
        put_leading(out, x / (kEight * kEight));
        put_eight(out, x / kEight % kEight);
    }
    put_eight(out, x % kEight);
}

static void flush(const char *end) {
    for (const char *at = output; at < end;) {
        ssize_t len = write(1, at, end - at);
        if (len <= 0) exit(2);
        at += len;
    }
}

int main() {
    for (uint32_t i = 0; i < 10000; i++)
        table[i] = 0x30303030 | i / 1000 | (i / 100 % 10) << 8 | (i / 10 % 10) << 16 | (i % 10) << 24;
    struct stat info;
    if (fstat(0, &info)) return 2;
    // A zeroed page behind the file makes the eight-byte loads safe.
    void *room = mmap(nullptr, info.st_size + 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    auto at = static_cast<const char *>(mmap(room, info.st_size, PROT_READ, MAP_PRIVATE | MAP_FIXED, 0, 0));
    char *out = output;
    for (const char *end = at + info.st_size; at < end;) {
        uint64_t a = read_number(at);
        put_number(out, a + read_number(at));
        *out++ = '\n';
        if (out >= output + (1 << 16)) flush(out), out = output;
    }
    flush(out);
}
