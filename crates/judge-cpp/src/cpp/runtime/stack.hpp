// Rust's own stack, for locals whose address is taken and for frames that were moved to the heap.
// It grows downwards.

$u64 $stack;
// Without `volatile`, a library that never uses its stack forgets this, and ASan reports a leak.
volatile $u64 $stack_block;

// It lies 128 bytes above the usable memory's start: a function that calls no other may use that
// much without moving `$stack`. It is signed, since a huge frame can take `$stack` below zero.
$i64 $stack_limit;

// `$new_stack` starts a stack of at most `n` bytes. `$pass_limit` runs when `$stack` passes the limit.
//
// Windows counts all that `malloc` gives as used, so there the stack is only reserved, and committed
// as it grows. Elsewhere unused pages are free unless the address space is capped. The heap then
// needs it more, so the stack takes at most a third, or `m` bytes.
#ifdef _WIN32
extern "C" void* __stdcall VirtualAlloc(void*, size_t, unsigned long, unsigned long);
void $pass_limit() {
    $i64 l = $stack - 65536;
    if (l < $i64($stack_block)) $out_of_stack();
    $trap_if(($last_allocation_failed = !VirtualAlloc($at(l), $stack_limit - l, 4096, 4)))
    $stack_limit = l + 128;
}
void $new_stack($u64 n, $u64) {
    while (n != size_t(n) || !($stack_block = size_t(VirtualAlloc(0, n, 8192, 4)))) n /= 2;
    $stack_limit = $stack = ($stack_block + n) & -16;
    $pass_limit();
}
#else
#define $pass_limit $out_of_stack
void $new_stack($u64 n, $u64 m) {
    for (; n > m; n /= 2) {
        // Without `volatile`, the compiler drops the allocation and takes it to succeed.
        volatile $u64 p = $malloc(3 * n);
        $free(p);
        if (p) break;
    }
    while (!($stack_block = $malloc(n))) n /= 2;
    $stack_limit = $stack_block + 128;
    $stack = ($stack_block + n) & -16;
}
#endif

#ifdef _WIN32
extern "C" int __stdcall VirtualFree(void*, size_t, unsigned long);
#define $free_stack() VirtualFree($at($stack_block), 0, 32768)
#else
#define $free_stack() $free($stack_block)
#endif

#define $check_stack(s) if ($i64(s) < $stack_limit) $pass_limit()

#define $allocate() $new_stack(MOST_STACK_BYTES, LEAST_STACK_BYTES)

void $swap_stack($u64 p) {
    $u64 s[] = {$stack, $stack_block, $u64($stack_limit)}, t[3];
    memcpy(t, $at(p), 24);
    memcpy($at(p), s, 24);
    $stack = t[0], $stack_block = t[1], $stack_limit = t[2];
}
