// Types, and the one way to fail.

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
