// Seeds for the crate getrandom. They differ from run to run, but are not fit for cryptography.

// SplitMix64, started from the clock and from the buffer's address.
$u32 $entropy($u64 p, $u64 n) {
    static $u64 s = $epoch_nanos() ^ p << 20;
    while (n--) {
        $u64 z = s += 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        $at(p)[n] = (z ^ z >> 27) * 0x94d049bb133111eb >> 56;
    }
    return 0;
}
