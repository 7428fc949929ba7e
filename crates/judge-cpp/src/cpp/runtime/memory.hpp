// Filling, reading and writing memory, however it is addressed.

// A digit from '0' is six bits of data. One from 'p' is an octal digit of a distance to skip.
void $unpack(const char* p) {
    for ($u32 a = 0, b = 0, n = 0, s = 0; *p; p++) {
        $u32 c = *p - 48;
        if (c > 63) {
            s = s * 8 + c - 64;
            n = 0;
        } else {
            a += s;
            s = 0;
            b = b << 6 | c;
            if ((n += 6) > 7) $memory[a++] = b >> (n -= 8);
        }
    }
}

// Fills `n` zeroed bytes from `a` with copies of the `p` before them.
void $repeat($u32 a, $u32 p, $u32 n) {
    for ($u8* b = $memory + a; n--; b++) if ($u8 c = *(b - p)) *b = c;
}

template <class t> t $get(const void* p) {
    t v;
    memcpy(&v, p, sizeof v);
    return v;
}

// Types that may be unaligned and may alias. Unlike `memcpy`, they cost nothing without optimisation.
#define $unaligned __attribute__((may_alias, aligned(1)))

typedef $u16 $unaligned $unaligned_u16;
typedef $u32 $unaligned $unaligned_u32;
typedef $u64 $unaligned $unaligned_u64;
typedef $f32 $unaligned $unaligned_f32;
typedef $f64 $unaligned $unaligned_f64;

#define $load_u8(a) (*$at(a))
#define $load_u16(a) (*($unaligned_u16*)$at(a))
#define $load_u32(a) (*($unaligned_u32*)$at(a))
#define $load_u64(a) (*($unaligned_u64*)$at(a))
#define $load_f32(a) (*($unaligned_f32*)$at(a))
#define $load_f64(a) (*($unaligned_f64*)$at(a))
#define $load_i8(a) $i8($load_u8(a))
#define $load_i16(a) $i16($load_u16(a))
#define $load_i32(a) $i32($load_u32(a))
#define $store_u8(a, v) $load_u8(a) = $u8(v)
#define $store_u16(a, v) $load_u16(a) = $u16(v)
#define $store_u32(a, v) $load_u32(a) = $u32(v)
#define $store_u64(a, v) $load_u64(a) = v
#define $store_f32(a, v) $load_f32(a) = v
#define $store_f64(a, v) $load_f64(a) = v

#define $memory_copy(d, s, n) memmove($at(ADDRESS(d)), $at(ADDRESS(s)), ADDRESS(n))

$inline $u32 $memory_compare($register ADDRESS a, $register ADDRESS b, $register ADDRESS n) {
    return memcmp($at(a), $at(b), n);
}
