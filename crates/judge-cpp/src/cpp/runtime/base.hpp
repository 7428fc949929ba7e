// Types, and the shorthands that every file uses.

typedef unsigned char $u8;
typedef unsigned short $u16;
typedef unsigned $u32;
typedef unsigned long long $u64;
typedef signed char $i8;
typedef short $i16;
typedef int $i32;
typedef long long $i64;

// x87 keeps extra bits between operations. Storing each result would still round twice.
#if __FLT_EVAL_METHOD__ == 2 || __FLT_EVAL_METHOD__ < 0
#error "x87 arithmetic does not round as Rust does: choose a 64-bit compiler"
#else
#define $exactly_rounded
#endif

typedef $exactly_rounded float $f32;
typedef $exactly_rounded double $f64;

// A judge may compile without optimisation, where g++ still obeys `always_inline` and `register`.
// C++17 has no `register`.
#define $inline inline __attribute__((always_inline))

#if __cplusplus < 201703
#define $register register
#else
#define $register
#endif

#define $local_u32 $register $u32
#define $local_u64 $register $u64
#define $local_f32 $register $f32
#define $local_f64 $register $f64

#define $jump_if(c, l) if (c) goto l;
