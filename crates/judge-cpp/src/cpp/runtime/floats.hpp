// The float instructions that no C++ operator or library function matches.

// Keeps a product from being fused with a sum, which would round once instead of twice. Clang
// fuses constants even for a processor without the instruction, but only within one expression.
#if defined __FP_FAST_FMA || defined __FP_FAST_FMAF || defined __FMA__ || defined __ARM_FEATURE_FMA
template <class t> $inline t $rounded(t a) {
    volatile t r = a;
    return r;
}
#elif defined __clang__
template <class t> $inline t $rounded(t a) {
    return a;
}
#else
#define $rounded
#endif

template <class t> t $negate(t a) {
    return -a;
}

template <class t> t $min(t a, t b) {
    return a < b ? a : b < a ? b : a != b ? a + b : std::signbit(a) ? a : b;
}

template <class t> t $max(t a, t b) {
    return a > b ? a : b > a ? b : a != b ? a + b : std::signbit(a) ? b : a;
}

template <class t> t $greatest() {
    return t(-1) < 0 ? t(~0ull >> (65 - 8 * sizeof(t))) : t(-1);
}

// The least float above every `t`.
template <class t> $f64 $beyond() {
    return ($greatest<t>() / 2 + 1) * 2.;
}

template <class t> t $saturate($f64 a) {
    t g = $greatest<t>();
    return a != a ? 0 : a <= ~g ? ~g : a >= $beyond<t>() ? g : t(a);
}

template <class t> t $truncate($f64 a) {
    $trap_if(!(std::trunc(a) >= ~$greatest<t>() && a < $beyond<t>()))
    return t(a);
}

$u32 $f32_to_bits($f32 a) {
    return $get<$u32>(&a);
}

$u64 $f64_to_bits($f64 a) {
    return $get<$u64>(&a);
}

$f32 $f32_from_bits($u32 a) {
    return $get<$f32>(&a);
}

$f64 $f64_from_bits($u64 a) {
    return $get<$f64>(&a);
}
