// The memory of a module without relocations, such as those of the WebAssembly test suite: an address
// is a place in one growing array. Its limits are filled in as text.

// Nothing takes its address, so the compiler knows that a store leaves it alone.
$u8* $memory;

// `a` is `base + offset`. With no brackets, the sum is a pointer's and needs no wrapping.
#define $at(a) ($memory + a)

$u32 $pages = INITIAL_PAGES;

#define $memory_size() ADDRESS($pages)

// Untouched pages cost nothing. The spare byte keeps an empty memory from being null.
void $allocate() {
    $memory = ($u8*)calloc($pages * 65536ull + 1, 1);
    $trap_if(($last_allocation_failed = !$memory))
}

// Writes only where it must, so that a page that is never used never becomes resident.
void $clear($u8* p, $u64 n) {
    for ($u64 k; n; p += k, n -= k) {
        k = n < 4096 ? n : 4096;
        if (*p || memcmp(p, p + 1, k - 1)) memset(p, 0, k);
    }
}

// Reserving ahead would count against a limit on address space, and large blocks move cheaply.
bool $add_pages($u64 n) {
    void* p = n > MAX_PAGES - $pages ? 0 : realloc($memory, ($pages + n) * 65536ull + 1);
    if (p) $memory = ($u8*)p, $pages += n;
    $last_allocation_failed = !p;
    return p;
}

ADDRESS $memory_grow(ADDRESS n) {
    $u32 p = $pages;
    if (!$add_pages(n)) return -1;
    $clear($memory + p * 65536ull, n * 65536ull);
    return p;
}

// A zeroed block of a few pages may be one of thousands that are hardly used.
void $memory_fill(ADDRESS d, $u32 v, ADDRESS n) {
    if (v || n < 1 << 14) memset($memory + d, v, n);
    else $clear($memory + d, n);
}
