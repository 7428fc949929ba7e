// The standard streams and the clocks.

// `fread` would wait for all `n` bytes. Natively each line has gone out by the time a read waits.
ADDRESS $read(ADDRESS p, ADDRESS n) {
    static std::streambuf* b = (std::ios::sync_with_stdio(0), std::cin.rdbuf());
    $u64 d = 0;
    try {
        if (n && b->in_avail() < 1 && ($flush(), b->sgetc() < 0)) return 0;
        // Some programs read once, and count on getting all that has arrived.
        for ($i64 k; d < n && ((k = b->in_avail()) > 0 || (k = !d));) {
            if (!(k = b->sgetn((char*)$at(p) + d, $u64(k) < n - d ? k : n - d))) break;
            d += k;
        }
        return d;
    } catch (...) {
        $stop("error: cannot read the input\n", 1);
    }
}

void $write($local_u32 s, $register ADDRESS p, $register ADDRESS n) {
    if (s > 1 || n > sizeof $output - $output_len) $flush();
    if (s > 1) fwrite($at(p), 1, n, stderr);
    else if (n > sizeof $output) $send($at(p), n);
    else memcpy($output + $output_len, $at(p), n), $output_len += n;
}

$u32 $write_now($u32 s, $u32 p, $u32 n) {
    $write(s, p, n);
    $flush();
    return 0;
}

$u32 $debug_text($u32, $u32 p, $u32 n) {
    return $write_now(2, p, n);
}

// Encodes as UTF-8.
$u32 $debug_char($u32, $u32 c) {
    int n = (c > 127) + (c > 2047) + (c > 65535);
    fputc(n ? 1920 >> n | c >> 6 * n : c, stderr);
    while (n--) fputc(128 | (c >> 6 * n & 63), stderr);
    return 0;
}

template <class t> $u64 $nanos() {
    return std::chrono::duration_cast<std::chrono::nanoseconds>(t::now().time_since_epoch()).count();
}

// Natively an `Instant` can lie before the machine's start.
#define $steady_nanos() ($nanos<std::chrono::steady_clock>() + (1ull << 62))

// C++ can sleep only through `<thread>`, which not every judge has.
void $sleep($u64 n) {
    $flush();
    for ($u64 s = $steady_nanos(); $steady_nanos() - s < n;) {}
}

// In g++'s library this is the calendar's clock, whose other name judges refuse.
#define $epoch_nanos $nanos<std::chrono::high_resolution_clock>
