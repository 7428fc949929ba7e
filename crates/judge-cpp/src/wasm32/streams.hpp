// The output functions of the wasm32 route.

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
    std::cerr.put(n ? 1920 >> n | c >> 6 * n : c);
    while (n--) std::cerr.put(128 | (c >> 6 * n & 63));
    return 0;
}
