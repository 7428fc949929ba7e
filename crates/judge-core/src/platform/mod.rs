//! The only place that touches the outside world: `read`, `write` and `exit`.

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod wasm;

#[cfg(not(target_arch = "wasm32"))]
pub(crate) use native::{exit, read, write_error, write_output};
#[cfg(target_arch = "wasm32")]
pub(crate) use wasm::{exit, read, write_error, write_output};

/// In a C++ build a panic unwinds nothing, but what `write_output` has taken still gets out, and
/// taking it costs no system call.
pub(crate) const KEEPS_OUTPUT_AT_PANIC: bool = cfg!(target_arch = "wasm64");
