//! A judge passes no arguments, which leaves the program's name.

use crate::ffi::OsString;

pub type Args = crate::array::IntoIter<OsString, 1>;

pub fn args() -> Args {
    [OsString::from("solution")].into_iter()
}
