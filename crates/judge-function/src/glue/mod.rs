//! Writes the code that joins the two sides: a Rust shim, and C++ wrappers with the judge's
//! signatures. Each call between them passes only one pointer, to a list of addresses, so no
//! calling convention for structs or containers is involved.

mod caller;
mod shim;
mod wrappers;

pub(crate) use caller::json_caller;
pub(crate) use shim::shim;
pub(crate) use wrappers::wrappers;

/// How the shim meets the wrappers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    /// The shim is a static library.
    Native,
    /// The shim is translated to C++, and stands just before the wrappers in one file.
    File,
}

fn export_name(number: usize) -> String {
    format!("judge_{number}")
}

fn callback_name(number: usize) -> String {
    format!("judge_callback_{number}")
}
