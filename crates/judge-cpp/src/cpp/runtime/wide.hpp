// 128-bit integers, which arrive as halves and leave through memory.

$inline void $multiply128($register ADDRESS p, $local_u64 a, $local_u64 b, $local_u64 c, $local_u64 d) {
#ifdef __SIZEOF_INT128__
    $u64 h = __uint128_t(a) * c >> 64;
#else
    $u64 l = $u32(a), h = (a >> 32) * $u32(c) + (l * $u32(c) >> 32);
    h = (a >> 32) * (c >> 32) + (h >> 32) + (($u32(h) + l * (c >> 32)) >> 32);
#endif
    $store_u64(p, a * c);
    $store_u64(p + 8, h + a * d + b * c);
}

void $negate128($u64& a, $u64& b) {
    b = -b - !!a;
    a = -a;
}

// `s` asks for signed operands, and `r` for the remainder. Rust has ruled out a zero divisor.
template <bool s, bool r> void $divide128(ADDRESS p, $u64 a, $u64 b, $u64 c, $u64 d) {
    bool n = s && b >> 63, m = s && d >> 63;
    if (n) $negate128(a, b);
    if (m) $negate128(c, d);
#ifdef __SIZEOF_INT128__
    __uint128_t x = __uint128_t(b) << 64 | a, y = __uint128_t(d) << 64 | c;
    x = r ? x % y : x / y;
    a = x, b = x >> 64;
#else
    $u64 x = 0, y = 0;
    for (int i = 128; i--;) {
        y = y * 2 + (x >> 63), x = x * 2 + (b >> 63), b = b * 2 + (a >> 63), a *= 2;
        if (y > d || (y == d && x >= c)) y -= d + (x < c), x -= c, a++;
    }
    if (r) a = x, b = y;
#endif
    if (r ? n : n != m) $negate128(a, b);
    $store_u64(p, a);
    $store_u64(p + 8, b);
}
