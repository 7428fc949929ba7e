//! What the `judge` command and the test kit share.

mod toolchain;

pub use toolchain::Toolchain;
