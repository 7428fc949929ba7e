// The integer instructions that no C++ operator matches.

// rustc chose not to branch here. Given `c ? a : b`, g++ often does, and mispredicts. Without
// optimisation the macros are much faster than the functions, but they repeat `b`.
#define $select_macro32(a, b, c) ($u32(b) + (($u32(a) - b) & -$u32(bool(c))))
#define $select_macro64(a, b, c) ($u64(b) + (($u64(a) - b) & -$u64(bool(c))))

$inline $u32 $select32($local_u32 a, $local_u32 b, $register bool c) {
    return $select_macro32(a, b, c);
}

$inline $u64 $select64($local_u64 a, $local_u64 b, $register bool c) {
    return $select_macro64(a, b, c);
}

template <class t> $inline t $divide($register t a, $register t b) {
    $trap_if(!b || (t(-1) < 0 && b == t(-1) && a == t(1ull << (sizeof a * 8 - 1))))
    return a / b;
}

template <class t> $inline t $remainder($register t a, $register t b) {
    $trap_if(!b)
    return t(-1) < 0 && b == t(-1) ? 0 : a % b;
}

template <class t> $inline t $rotate_left($register t a, $register t b) {
    return a << b % (sizeof a * 8) | a >> -b % (sizeof a * 8);
}

template <class t> $inline t $rotate_right($register t a, $register t b) {
    return a >> b % (sizeof a * 8) | a << -b % (sizeof a * 8);
}

$inline $u32 $leading_zeros32($local_u32 a) {
    return a ? __builtin_clz(a) : 32;
}

$inline $u64 $leading_zeros64($local_u64 a) {
    return a ? __builtin_clzll(a) : 64;
}

$inline $u32 $trailing_zeros32($local_u32 a) {
    return a ? __builtin_ctz(a) : 32;
}

$inline $u64 $trailing_zeros64($local_u64 a) {
    return a ? __builtin_ctzll(a) : 64;
}

// The compiler's own count is a library call unless it is told of the instruction.
$inline $u64 $count_ones64($local_u64 a) {
    a -= a >> 1 & ~0ull / 3;
    a = (a & ~0ull / 5) + (a >> 2 & ~0ull / 5);
    return ((a + (a >> 4)) & ~0ull / 17) * (~0ull / 255) >> 56;
}

$inline $u32 $count_ones32($local_u32 a) {
    return $count_ones64(a);
}
