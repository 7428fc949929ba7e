// Floats to and from decimal text, for `platform/floats.rs`. A float arrives as `m * 2^e`.

// Writes `n` digits to `p`, and gives the exponent that goes with a point before them.
int $significant_digits(char* p, int n, $f64 v) {
    char t[1100];
    snprintf(t, sizeof t, "%#.*e", n - 1, v);
    *p = *t;
    memcpy(p + 1, t + 2, n - 1);
    return atoi(t + n + 2) + 1;
}

// The least 16-bit limit means none. No float has digits after the 1,074th decimal.
$u32 $exact_digits($u64 p, $u64 n, $u64 m, int e, int l) {
    char t[1500], *d = (char*)$at(p);
    $f64 v = std::ldexp($f64(m), e);
    if (l == -32768) return $u32($significant_digits(d, n, v)) << 16 | n;
    if (l < -1074) l = -1074;
    snprintf(t, sizeof t, "%.*f", -l, v);
    $u32 k = 0;
    for (char* c = t + strspn(t, "0."); *c; c++) if (*c > 47 && k++ < n) *d++ = *c;
    return (k + l) << 16 | (k < n ? k : n);
}

// Of the shortest numbers that read back as the float, the nearer one; of two as near, the upper.
// With 50 digits, the rounding of the last one cannot reach the 18th. The search starts at a
// length that is close for most floats, and goes up or down from there.
$u32 $shortest_digits($u64 p, $u64 m, int e, bool s) {
    char d[50], t[40];
    $f64 v = std::ldexp($f64(m), e);
    int x = $significant_digits(d, 50, v), n = 0, y = 0;
    for (int b = s ? 6 : 15, k = b; k; k = n ? n - 1 : k + 1) {
        int u = d[k] > 52, f = 0;
        $u64 a = 0;
        for (int i = 0; i < k; i++) a = a * 10 + d[i] - 48;
        for (int i = 0; i < 2 && !f; i++, u = !u) {
            snprintf(t, sizeof t, "%llue%d", a + u, x - k);
            f = (s ? strtof(t, 0) : strtod(t, 0)) == v;
        }
        if (f) {
            // Nines may have become one more digit.
            n = strcspn(t, "e");
            y = x + n - k;
            while (t[n - 1] == 48) n--;
            memcpy($at(p), t, n);
        }
        if (f ? k > b : n) break;
    }
    return $u32(y) << 16 | n;
}

// C also takes blanks, hexadecimal and a NaN with brackets, none of which has only these characters.
$u64 $parse_float($u64 p, $u64 n, bool s) {
    char *t = (char*)calloc(n + 1, 1), *e;
    $trap_if(!t)
    memcpy(t, $at(p), n);
    $u64 r = s ? $f32_to_bits(strtof(t, &e)) : $f64_to_bits(strtod(t, &e));
    if (e != t + n || strspn(t, "0123456789+-.eEinfatyINFATY") < n) r = -1;
    free(t);
    return r;
}
