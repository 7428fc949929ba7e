// What generated code can call on. A file gets only the definitions that it uses, in this order.
//
// A definition is one line, or runs from a line that ends in `{` to a lone `}`. It defines its
// first new `$` name, and uses only earlier ones. Those names are shortened along with the
// generated ones, to names that start with a capital. The memory's limits are filled in as text.

typedef unsigned char $u8;
typedef unsigned short $u16;
typedef unsigned $u32;
typedef unsigned long long $u64;
typedef signed char $i8;
typedef short $i16;
typedef int $i32;
typedef long long $i64;
typedef float $f32;
typedef double $f64;

// 101 is the status of a Rust program that panics.
[[noreturn]] void $trap() {
    fputs("panicked, or ran out of memory or stack\n", stderr);
    exit(101);
}

#define $trap_if(c) if (c) $trap();
#define $jump_if(c, l) if (c) goto l;

// ---- Memory ----

// Nothing takes its address, so the compiler knows that a store leaves it alone.
$u8* $memory;

$u32 $pages = INITIAL_PAGES;

// Untouched pages cost nothing. The spare byte keeps an empty memory from being null.
void $allocate() {
    $memory = ($u8*)calloc($pages * 65536ull + 1, 1);
    $trap_if(!$memory)
}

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

template <class t> t $get(const void* p) {
    t v;
    memcpy(&v, p, sizeof v);
    return v;
}

template <class t> void $put(void* p, t v) {
    memcpy(p, &v, sizeof v);
}

// `a` is `base + offset`. With no brackets, the sum is a pointer's and needs no wrapping.
#define $load_u8(a) (*($memory + a))
#define $load_i8(a) $i8(*($memory + a))
#define $load_u16(a) $get<$u16>($memory + a)
#define $load_i16(a) $get<$i16>($memory + a)
#define $load_u32(a) $get<$u32>($memory + a)
#define $load_i32(a) $get<$i32>($memory + a)
#define $load_u64(a) $get<$u64>($memory + a)
#define $load_f32(a) $get<$f32>($memory + a)
#define $load_f64(a) $get<$f64>($memory + a)
#define $store_u8(a, v) *($memory + a) = $u8(v)
#define $store_u16(a, v) $put<$u16>($memory + a, v)
#define $store_u32(a, v) $put<$u32>($memory + a, v)
#define $store_u64(a, v) $put<$u64>($memory + a, v)
#define $store_f32(a, v) $put<$f32>($memory + a, v)
#define $store_f64(a, v) $put<$f64>($memory + a, v)
#define $memory_size() $pages

// Writes only where it must, so that a page that is never used never becomes resident.
void $clear($u8* p, $u64 n) {
    for ($u64 k; n; p += k, n -= k) {
        k = n < 4096 ? n : 4096;
        if (*p || memcmp(p, p + 1, k - 1)) memset(p, 0, k);
    }
}

// Reserving ahead would count against a limit on address space, and large blocks move cheaply.
$u32 $memory_grow($u32 n) {
    if (n > MAX_PAGES - $pages) return -1;
    void* p = realloc($memory, ($pages + n) * 65536ull + 1);
    if (!p) return -1;
    $memory = ($u8*)p;
    $clear($memory + $pages * 65536ull, n * 65536ull);
    $pages += n;
    return $pages - n;
}

void $memory_copy($u32 d, $u32 s, $u32 n) {
    memmove($memory + d, $memory + s, n);
}

void $memory_fill($u32 d, $u32 v, $u32 n) {
    if (v || n < 1 << 20) memset($memory + d, v, n);
    else $clear($memory + d, n);
}

$u32 $memory_compare($u32 a, $u32 b, $u32 n) {
    return memcmp($memory + a, $memory + b, n);
}

// ---- The process ----

$u32 $input($u32 p, $u32 n) {
    n = fread($memory + p, 1, n, stdin);
    return !n && ferror(stdin) ? -1 : n;
}

$u32 $output($u32 s, $u32 p, $u32 n) {
    FILE* f = s == 1 ? stdout : stderr;
    return fwrite($memory + p, 1, n, f) < n || fflush(f) ? -1 : 0;
}

$u32 $debug_text($u32, $u32 p, $u32 n) {
    $output(2, p, n);
    return 0;
}

// Encodes as UTF-8.
$u32 $debug_char($u32, $u32 c) {
    int n = (c > 127) + (c > 2047) + (c > 65535);
    fputc(n ? 1920 >> n | c >> 6 * n : c, stderr);
    while (n--) fputc(128 | (c >> 6 * n & 63), stderr);
    return 0;
}

// ---- Integers ----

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

// ---- 128-bit integers, which arrive as halves and leave through memory ----

void $multiply128($u32 p, $u64 a, $u64 b, $u64 c, $u64 d) {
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
template <bool s, bool r> void $divide128($u32 p, $u64 a, $u64 b, $u64 c, $u64 d) {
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

// ---- Floats ----

// Keeps a product from being fused with a sum, which would round once instead of twice.
template <class t> t $rounded(t a) {
#if defined __FP_FAST_FMA || defined __FP_FAST_FMAF
    volatile
#endif
    t r = a;
    return r;
}

template <class t> t $negate(t a) {
    return -a;
}

template <class t> t $min(t a, t b) {
    return a < b ? a : b < a ? b : a != b ? a + b : std::signbit(a) ? a : b;
}

template <class t> t $max(t a, t b) {
    return a > b ? a : b > a ? b : a != b ? a + b : std::signbit(a) ? b : a;
}

// The least float above every `t`.
template <class t> $f64 $beyond() {
    return (std::numeric_limits<t>::max() / 2 + 1) * 2.;
}

template <class t> t $saturate($f64 a) {
    typedef std::numeric_limits<t> l;
    return a != a ? 0 : a <= l::min() ? l::min() : a >= $beyond<t>() ? l::max() : t(a);
}

template <class t> t $truncate($f64 a) {
    $trap_if(!(std::trunc(a) >= std::numeric_limits<t>::min() && a < $beyond<t>()))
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
