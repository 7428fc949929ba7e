// An address is a pointer, and the heap is the C library's. Sizes are filled in as text.

alignas(STATIC_ALIGNMENT) $u8 $memory[STATIC_BYTES];

#define $at(a) (($u8*)size_t(a))
#define $static(a) $u64(size_t($memory) + a)

// Turns the addresses in the data into pointers. Byte `m + i` marks one at `a + i`, for `n` bytes.
void $relocate($u64 a, $u64 m, $u64 n) {
    for ($u64 v; n--; a++) {
        if (!$memory[m++]) continue;
        memcpy(&v, $memory + a, 8);
        v = $static(v);
        memcpy($memory + a, &v, 8);
    }
}

// A 32-bit judge must not get a shorter block than was asked for.
#define $block(n, c) n = n == size_t(n) ? size_t(c) : 0; $last_allocation_failed = !n; return n;

$u64 $malloc($u64 n) {
    $block(n, malloc(n))
}

$u64 $calloc($u64 n) {
    $block(n, calloc(n, 1))
}

$u64 $resize($u64 p, $u64 n) {
    $block(n, realloc($at(p), n))
}

void $free($u64 p) {
    free($at(p));
}

$inline void $memory_fill($local_u64 d, $local_u32 v, $local_u64 n) {
    memset($at(d), v, n);
}
