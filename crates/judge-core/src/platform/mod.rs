//! The only place that touches the outside world: `read`, `write` and `exit`.

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod wasm;

#[cfg(not(target_arch = "wasm32"))]
pub(crate) use native::{exit, read, write_error, write_output};
#[cfg(target_arch = "wasm32")]
pub(crate) use wasm::{exit, read, write_error, write_output};
