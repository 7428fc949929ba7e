// The integer instructions that no C++ operator matches.

// rustc chose not to branch here. Given `c ? a : b`, g++ often does, and mispredicts.
$u32 $select32($u32 a, $u32 b, bool c) {
    return b ^ ((a ^ b) & -$u32(c));
}

$u64 $select64($u64 a, $u64 b, bool c) {
    return b ^ ((a ^ b) & -$u64(c));
}

template <class t> t $divide(t a, t b) {
    $trap_if(!b || (t(-1) < 0 && b == t(-1) && a == t(1ull << (sizeof a * 8 - 1))))
    return a / b;
}

template <class t> t $remainder(t a, t b) {
    $trap_if(!b)
    return t(-1) < 0 && b == t(-1) ? 0 : a % b;
}

template <class t> t $rotate_left(t a, t b) {
    return a << b % (sizeof a * 8) | a >> -b % (sizeof a * 8);
}

template <class t> t $rotate_right(t a, t b) {
    return a >> b % (sizeof a * 8) | a << -b % (sizeof a * 8);
}

$u32 $leading_zeros32($u32 a) {
    return a ? __builtin_clz(a) : 32;
}

$u64 $leading_zeros64($u64 a) {
    return a ? __builtin_clzll(a) : 64;
}

$u32 $trailing_zeros32($u32 a) {
    return a ? __builtin_ctz(a) : 32;
}

$u64 $trailing_zeros64($u64 a) {
    return a ? __builtin_ctzll(a) : 64;
}

// The compiler's own count is a library call unless it is told of the instruction.
$u64 $count_ones64($u64 a) {
    a -= a >> 1 & ~0ull / 3;
    a = (a & ~0ull / 5) + (a >> 2 & ~0ull / 5);
    return ((a + (a >> 4)) & ~0ull / 17) * (~0ull / 255) >> 56;
}

$u32 $count_ones32($u32 a) {
    return $count_ones64(a);
}
