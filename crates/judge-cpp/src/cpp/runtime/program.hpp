// The standard streams and the ways to end, in a file that has its own `main`.
//
// The streams are C++'s, since those are known to pass SWEA's filters, and `fwrite` is not.

// Windows would write CRLF for each line end, and stop reading at the byte 0x1A.
#ifdef _WIN32
extern "C" int _setmode(int, int);
#define $use_binary_streams() for (int i = 3; i--;) _setmode(i, 32768)
#else
#define $use_binary_streams()
#endif

char $output[1 << 16];
$u32 $output_len;

void $send(const char* p, $u64 n) {
    if (!std::cout.write(p, n).flush()) {
        std::cerr << "error: cannot write the output\n";
        _Exit(1);
    }
}

void $flush() {
    if ($output_len) $send($output, $output_len);
    $output_len = 0;
}

// Unlike `exit`, it runs no leak check: Rust programs may leak on purpose.
[[noreturn]] void $exit(int s) {
    $flush();
    _Exit(s);
}

[[noreturn]] void $stop(const char* m, int s) {
    $flush();
    std::cerr << m;
    $exit(s);
}

void $write_bytes($local_u32 s, $register const char* p, $local_u64 n) {
    if (s > 1 || n > sizeof $output - $output_len) $flush();
    if (s > 1) std::cerr.write(p, n);
    else if (n > sizeof $output) $send(p, n);
    else memcpy($output + $output_len, p, n), $output_len += n;
}

// Reads all that has arrived, up to `n` bytes, as some programs read only once. It waits only if
// nothing has, and flushes first, since natively each line has gone out by then.
//
// MinGW's `cin` cannot tell how much has arrived. libc++'s has no buffer, so there it uses C's, and
// a file that can seek never makes it wait.
#ifdef _WIN32
extern "C" int _read(int, void*, unsigned);
$u64 $read_bytes(char* p, $u64 n) {
    $flush();
    int k = _read(0, p, n >> 30 ? 1 << 30 : n);
    if (k < 0) throw 0;
    return k;
}
#elif defined _LIBCPP_VERSION
#ifdef __GLIBC__
#define $buffered() (stdin->_IO_read_end - stdin->_IO_read_ptr)
#elif defined __APPLE__
#define $buffered() stdin->_r
#else
#define $buffered() 1
#endif
$u64 $read_bytes(char* p, $u64 n) {
    static char b[1 << 16];
    static bool w = (setvbuf(stdin, b, _IOFBF, sizeof b), ftell(stdin) < 0);
    if (w && n) {
        if ($buffered() < 2) $flush(), ungetc(getchar(), stdin);
        if ($u64($buffered()) < n) n = $buffered();
    }
    n = fread(p, 1, n, stdin);
    if (ferror(stdin)) throw 0;
    return n;
}
#else
$u64 $read_bytes(char* p, $u64 n) {
    static std::streambuf* b = (std::ios::sync_with_stdio(0), std::cin.rdbuf());
    $u64 d = 0;
    if (n && b->in_avail() < 1 && ($flush(), b->sgetc() < 0)) return 0;
    for ($i64 k; d < n && ((k = b->in_avail()) > 0 || (k = !d)); d += k) {
        if (!(k = b->sgetn(p + d, $u64(k) < n - d ? k : n - d))) break;
    }
    return d;
}
#endif
