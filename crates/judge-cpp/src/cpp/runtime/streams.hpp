// The standard streams.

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
