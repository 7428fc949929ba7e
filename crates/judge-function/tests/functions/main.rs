//! These need g++ and `nm`. The CLI's tests run the same fixtures as submitted files.

mod library;
mod mistakes;
mod programs;
mod stubs;
mod tables;
