// Stands in for std's allocator, which takes 12 KB as C++ and copies a growing `Vec` that has
// nothing behind it, tripling the memory that it needs. Every operation takes constant time.
//
// A block is named by its payload's address, a multiple of 8. The word before that holds its size,
// plus 1 if it is free and 2 if the block before it is. A free block starts with the next and the
// previous one in its bin and ends with its size, so that neighbours merge. A used block of size 0
// ends the heap.

$u32 $heap_end;
$u32 $bins[64];
$u64 $filled_bins;

$u32 $block_size($u32 n) {
    return n < 12 ? 16 : (n + 11) & -8;
}

// One bin for each small size, then two for each power of two.
$u32 $bin($u32 n) {
    $u32 k = 31 - $leading_zeros32(n);
    return k < 7 ? n / 8 : k > 30 ? 63 : 2 * k + 2 + (n >> (k - 1) & 1);
}

void $unlist($u32 b, $u32 n) {
    $u32 x = $load_u32(b), p = $load_u32(b + 4);
    if (x) $store_u32(x + 4, p);
    if (p) $store_u32(p, x);
    else if (!($bins[$bin(n)] = x)) $filled_bins ^= 1ull << $bin(n);
}

// The size of the block at `b` if it is free, or else 0.
$u32 $free_size($u32 b) {
    $u32 h = $load_u32(b - 4);
    return h & 1 ? h - 1 : 0;
}

// Makes a free block of `n` bytes that follow a used one.
void $release($u32 b, $u32 n) {
    if ($u32 f = $free_size(b + n)) $unlist(b + n, f), n += f;
    $u32 k = $bin(n), x = $bins[k];
    $store_u32(b - 4, n + 1);
    $store_u32(b, x);
    $store_u32(b + 4, 0);
    $store_u32(b + n - 8, n);
    $store_u32(b + n - 4, $load_u32(b + n - 4) | 2);
    if (x) $store_u32(x + 4, b);
    $bins[k] = b;
    $filled_bins |= 1ull << k;
}

void $free_block($u32 b) {
    $u32 h = $load_u32(b - 4), p = h & 2 ? $load_u32(b - 8) : 0;
    if (p) $unlist(b - p, p);
    $release(b - p, p + (h & -8));
}

// Of `n` bytes that are in no bin, uses `w` and releases the rest.
void $use($u32 b, $u32 n, $u32 w) {
    if (n - w < 16) w = n, $store_u32(b + n - 4, $load_u32(b + n - 4) & ~2);
    else $release(b + w, n - w);
    $store_u32(b - 4, w | ($load_u32(b - 4) & 2));
}

// Makes the heap end in a free block of at least `n` bytes. If other code has grown the memory,
// the heap goes on behind that.
bool $extend($u32 n) {
    $u32 b = $pages << 16, j = b == $heap_end, h = j ? $load_u32(b - 4) : 0;
    $u32 f = h ? $load_u32(b - 8) : 0, k = (n > f ? (n - f) >> 16 : 0) + $pages / 32 + 2;
    if ($pages + k > 65535 || !$add_pages(k)) return 0;
    if (!j) b += 8;
    $heap_end = $pages << 16;
    $store_u32($heap_end - 4, 0);
    $store_u32(b - 4, ($heap_end - b) | h);
    $free_block(b);
    return 1;
}

// A block aligned to more than 8 sits inside a larger one, just after that one's address.
$u32 $alloc($u32 n, $u32 a) {
    $u32 w = $block_size(a > 8 ? n + a : n), k = $bin(w), b;
    while (!(b = $bins[k]) || $free_size(b) < w) {
        if ($u64 l = $filled_bins & -2ull << k) k = $trailing_zeros64(l);
        else if (!$extend(w)) return 0;
    }
    n = $free_size(b);
    $unlist(b, n);
    $use(b, n, w);
    if (a <= 8) return b;
    n = (b + a) & -a;
    $store_u32(n - 4, b);
    return n;
}

$u32 $alloc_zeroed($u32 n, $u32 a) {
    $u32 p = $alloc(n, a);
    if (p) $memory_fill(p, 0, n);
    return p;
}

$u32 $block_of($u32 p, $u32 a) {
    return a > 8 ? $load_u32(p - 4) : p;
}

void $dealloc($u32 p, $u32, $u32 a) {
    $free_block($block_of(p, a));
}

$u32 $realloc($u32 p, $u32 o, $u32 a, $u32 n) {
    $u32 b = $block_of(p, a), s = $load_u32(b - 4) & -8;
    $u32 w = $block_size(p - b + n), f = $free_size(b + s);
    if (s + f < w && b + s + f == $heap_end && $extend(w - s)) f = $free_size(b + s);
    if (s + f >= w) {
        if (f) $unlist(b + s, f);
        $use(b, s + f, w);
        return p;
    }
    $u32 q = $alloc(n, a);
    if (q) $memory_copy(q, p, o < n ? o : n), $dealloc(p, o, a);
    return q;
}
