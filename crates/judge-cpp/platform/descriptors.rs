//! `std::os::fd`, which templates import whether or not they use it. It is here so that a program
//! is refused only if it reaches a descriptor, and by that name.
#![stable(feature = "rust1", since = "1.0.0")]

use crate::host::lacks;
use crate::{fs, io};

#[stable(feature = "rust1", since = "1.0.0")]
pub type RawFd = i32;

#[stable(feature = "rust1", since = "1.0.0")]
pub trait FromRawFd {
    #[stable(feature = "rust1", since = "1.0.0")]
    unsafe fn from_raw_fd(descriptor: RawFd) -> Self;
}

#[stable(feature = "rust1", since = "1.0.0")]
pub trait IntoRawFd {
    #[stable(feature = "rust1", since = "1.0.0")]
    fn into_raw_fd(self) -> RawFd;
}

#[stable(feature = "rust1", since = "1.0.0")]
pub trait AsRawFd {
    #[stable(feature = "rust1", since = "1.0.0")]
    fn as_raw_fd(&self) -> RawFd;
}

#[stable(feature = "rust1", since = "1.0.0")]
impl FromRawFd for fs::File {
    unsafe fn from_raw_fd(_: RawFd) -> Self {
        lacks::descriptors()
    }
}

#[stable(feature = "rust1", since = "1.0.0")]
impl IntoRawFd for fs::File {
    fn into_raw_fd(self) -> RawFd {
        lacks::descriptors()
    }
}

macro_rules! as_raw_fd {
    ($($handle:ty),*) => {$(
        #[stable(feature = "rust1", since = "1.0.0")]
        impl AsRawFd for $handle {
            fn as_raw_fd(&self) -> RawFd {
                lacks::descriptors()
            }
        }
    )*};
}

as_raw_fd!(fs::File, io::Stdin, io::Stdout, io::Stderr);
as_raw_fd!(io::StdinLock<'_>, io::StdoutLock<'_>, io::StderrLock<'_>);

/// `std::os::unix`, as far as it is another name for this module.
#[stable(feature = "rust1", since = "1.0.0")]
pub mod unix {
    #[stable(feature = "rust1", since = "1.0.0")]
    pub use crate::os::{fd as io, fd as prelude};
}
