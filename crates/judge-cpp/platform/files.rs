//! A file system that has only the standard streams.
//!
//! Opening is always inlined. The optimiser can then tell which of its outcomes a call has, and
//! leaves no refusal or warning for the others.

pub use super::unsupported::*;
use crate::fs::TryLockError;
use crate::host::{lacks, notes};
use crate::io::{self, BorrowedCursor, IoSlice, IoSliceMut, Read, SeekFrom, Write};
use crate::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum File {
    Stdin,
    Stdout,
}

#[derive(Clone, Debug)]
pub struct OpenOptions {
    write: bool,
    append: bool,
}

impl OpenOptions {
    #[inline]
    pub fn new() -> Self {
        Self { write: false, append: false }
    }

    #[inline]
    pub fn write(&mut self, write: bool) {
        self.write = write;
    }

    #[inline]
    pub fn append(&mut self, append: bool) {
        self.append = append;
    }

    pub fn read(&mut self, _: bool) {}

    // std allows these only together with `write` or `append`.
    pub fn truncate(&mut self, _: bool) {}

    pub fn create(&mut self, _: bool) {}

    pub fn create_new(&mut self, _: bool) {}
}

#[inline(always)]
fn stream_at(path: &Path) -> Option<File> {
    let is = |name: &str| path.as_os_str().as_encoded_bytes() == name.as_bytes();
    if is("/dev/stdin") { Some(File::Stdin) } else { is("/dev/stdout").then_some(File::Stdout) }
}

#[inline(always)]
fn not_found() -> io::Error {
    notes::missing_file();
    io::const_error!(io::ErrorKind::NotFound, "No such file or directory")
}

#[inline(always)]
pub fn exists(path: &Path) -> io::Result<bool> {
    Ok(stream_at(path).ok_or_else(not_found).is_ok())
}

#[inline(always)]
pub fn stat(path: &Path) -> io::Result<FileAttr> {
    Err(if stream_at(path).is_some() { io::Error::UNSUPPORTED_PLATFORM } else { not_found() })
}

pub use self::stat as lstat;

macro_rules! refused {
    ($(fn $name:ident($($parameter:ty),*) -> $result:ty;)*) => {$(
        pub fn $name(&self, $(_: $parameter),*) -> $result {
            lacks::files()
        }
    )*};
}

impl File {
    #[inline(always)]
    pub fn open(path: &Path, options: &OpenOptions) -> io::Result<Self> {
        match (stream_at(path), options.write || options.append) {
            (Some(Self::Stdin), false) => Ok(Self::Stdin),
            (Some(Self::Stdout), true) => Ok(Self::Stdout),
            (_, false) => Err(not_found()),
            (_, true) => lacks::writing_files(),
        }
    }

    fn require(&self, stream: Self) -> io::Result<()> {
        let error = io::const_error!(io::ErrorKind::Uncategorized, "Bad file descriptor");
        if *self == stream { Ok(()) } else { Err(error) }
    }

    pub fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        self.require(Self::Stdin)?;
        io::stdin().read(buffer)
    }

    pub fn read_vectored(&self, buffers: &mut [IoSliceMut<'_>]) -> io::Result<usize> {
        io::default_read_vectored(|buffer| self.read(buffer), buffers)
    }

    pub fn read_buf(&self, cursor: BorrowedCursor<'_>) -> io::Result<()> {
        io::default_read_buf(|buffer| self.read(buffer), cursor)
    }

    pub fn is_read_vectored(&self) -> bool {
        false
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        self.require(Self::Stdout)?;
        io::stdout().write(bytes)
    }

    pub fn write_vectored(&self, parts: &[IoSlice<'_>]) -> io::Result<usize> {
        parts.iter().map(|part| self.write(part)).sum()
    }

    pub fn is_write_vectored(&self) -> bool {
        false
    }

    pub fn flush(&self) -> io::Result<()> {
        io::stdout().flush()
    }

    pub fn duplicate(&self) -> io::Result<Self> {
        Ok(*self)
    }

    pub fn size(&self) -> Option<io::Result<u64>> {
        None
    }

    refused! {
        fn file_attr() -> io::Result<FileAttr>;
        fn fsync() -> io::Result<()>;
        fn datasync() -> io::Result<()>;
        fn lock() -> io::Result<()>;
        fn lock_shared() -> io::Result<()>;
        fn try_lock() -> Result<(), TryLockError>;
        fn try_lock_shared() -> Result<(), TryLockError>;
        fn unlock() -> io::Result<()>;
        fn truncate(u64) -> io::Result<()>;
        fn seek(SeekFrom) -> io::Result<u64>;
        fn tell() -> io::Result<u64>;
        fn set_permissions(FilePermissions) -> io::Result<()>;
        fn set_times(FileTimes) -> io::Result<()>;
    }
}
