// Fatal errors. 101 is the status of a Rust program that panics.

// A failed allocation may be handled, as by `try_reserve`. If it is not, a trap follows.
bool $last_allocation_failed;

[[noreturn]] void $trap() {
    $stop($last_allocation_failed ? "OUT_OF_MEMORY\n" : "panicked\n", 101);
}

#define $trap_if(c) if (c) $trap();

[[noreturn]] void $out_of_stack() {
    $stop("OUT_OF_STACK\n", 101);
}

#define $out_of_stack_if(c) if (c) $out_of_stack()

[[noreturn]] void $deadlock() {
    $stop("a thread waits for another, which can never end: in a C++ build, "
        "each thread runs to its end when it is spawned\n", 101);
}
