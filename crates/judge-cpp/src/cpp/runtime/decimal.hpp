// The floats that `platform/floats.rs` cannot parse by itself.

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
