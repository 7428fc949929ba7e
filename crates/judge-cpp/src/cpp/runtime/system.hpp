// The standard streams and the clocks, as Rust calls them.

ADDRESS $read(ADDRESS p, ADDRESS n) {
    try {
        return $read_bytes((char*)$at(p), n);
    } catch (...) {
        $stop("error: cannot read the input\n", 1);
    }
}

#define $write(s, p, n) $write_bytes(s, (char*)$at(ADDRESS(p)), ADDRESS(n))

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
