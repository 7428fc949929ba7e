/// Ends a panic with the status that it has in any Rust program.
#[inline(always)]
fn guarded(call: impl FnOnce()) {
    if std::panic::catch_unwind(std::panic::AssertUnwindSafe(call)).is_err() {
        std::process::exit(101);
    }
}

/// No Rust `main` ends the program, so C++ has the last unfinished line sent.
#[no_mangle]
extern "C" fn judge_flush() {
    let _ = std::io::Write::flush(&mut std::io::stdout());
}
