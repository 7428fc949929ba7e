// Output and the ways to end, in a file whose `main` is the judge's.

// Output shares C's buffer with the judge's own, so that the two stay in order.
void $write_bytes($u32 s, const char* p, $u64 n) {
    fwrite(p, 1, n, s > 1 ? stderr : stdout);
}

#define $flush()

// Unlike `_Exit`, it flushes what the judge has printed.
#define $exit exit

// The message is dropped, since a judge may refuse every I/O function.
#define $stop(m, s) exit(s)
