// The module's memory. Its limits are filled in as text.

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

// Fills `n` zeroed bytes from `a` with copies of the `p` before them.
void $repeat($u32 a, $u32 p, $u32 n) {
    for ($u8* b = $memory + a; n--; b++) if ($u8 c = *(b - p)) *b = c;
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
bool $add_pages($u32 n) {
    void* p = n > MAX_PAGES - $pages ? 0 : realloc($memory, ($pages + n) * 65536ull + 1);
    if (p) $memory = ($u8*)p, $pages += n;
    return p;
}

$u32 $memory_grow($u32 n) {
    $u32 p = $pages;
    if (!$add_pages(n)) return -1;
    $clear($memory + p * 65536ull, n * 65536ull);
    return p;
}

void $memory_copy($u32 d, $u32 s, $u32 n) {
    memmove($memory + d, $memory + s, n);
}

// A zeroed block of a few pages may be one of thousands that are hardly used.
void $memory_fill($u32 d, $u32 v, $u32 n) {
    if (v || n < 1 << 14) memset($memory + d, v, n);
    else $clear($memory + d, n);
}

$u32 $memory_compare($u32 a, $u32 b, $u32 n) {
    return memcmp($memory + a, $memory + b, n);
}
