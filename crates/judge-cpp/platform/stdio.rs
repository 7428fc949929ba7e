//! The standard streams. Threads take turns, so no lock is needed. The host buffers the output,
//! and ends the program if a stream fails.

use crate::io::{self, BufRead, Lines, Read, SpecReadByte, Write};
use crate::marker::PhantomData;
use crate::{fmt, host};

pub(crate) use crate::sys::thread_local::run_destructors as cleanup;

macro_rules! stable {
    ($($item:item)*) => { $(#[stable(feature = "rust1", since = "1.0.0")] $item)* };
}

const BUFFER_BYTES: usize = 1 << 16;
static mut BUFFER: [u8; BUFFER_BYTES] = [0; BUFFER_BYTES];
static mut START: usize = 0;
static mut END: usize = 0;

#[inline]
fn unread() -> &'static [u8] {
    // SAFETY: `START <= END <= BUFFER_BYTES`.
    unsafe { BUFFER.get_unchecked(START..END) }
}

#[inline]
fn fill() -> &'static [u8] {
    // SAFETY: the host writes within the buffer.
    unsafe {
        if START == END {
            (START, END) = (0, host::read(BUFFER.as_mut_ptr(), BUFFER_BYTES));
        }
    }
    unread()
}

#[inline]
fn consume(len: usize) {
    // SAFETY: it stays at or before `END`.
    unsafe { START += len.min(unread().len()) }
}

/// # Safety
///
/// `buffer` has room for `len` bytes.
unsafe fn read(buffer: *mut u8, len: usize) -> usize {
    if unread().is_empty() {
        return host::read(buffer, len);
    }
    let len = len.min(unread().len());
    buffer.copy_from_nonoverlapping(unread().as_ptr(), len);
    consume(len);
    len
}

fn read_to_end(bytes: &mut Vec<u8>) -> usize {
    let start = bytes.len();
    loop {
        bytes.reserve(32);
        let room = bytes.spare_capacity_mut();
        // SAFETY: the new length covers only what was read.
        unsafe {
            match read(room.as_mut_ptr().cast(), room.len()) {
                0 => return bytes.len() - start,
                len => bytes.set_len(bytes.len() + len),
            }
        }
    }
}

struct Stream<const NUMBER: i32>;

impl<const NUMBER: i32> Stream<NUMBER> {
    fn put(bytes: &[u8]) {
        // SAFETY: the host only reads them.
        unsafe { host::write(NUMBER, bytes.as_ptr(), bytes.len()) }
    }

    fn print(text: fmt::Arguments<'_>) {
        fmt::write(&mut Self, text).unwrap();
    }
}

impl<const NUMBER: i32> fmt::Write for Stream<NUMBER> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        Self::put(text.as_bytes());
        Ok(())
    }
}

macro_rules! handles {
    ($($open:ident $handle:ident $lock:ident),*) => {$(
        stable! {
            pub struct $handle(());

            pub struct $lock<'a>(PhantomData<&'a ()>);

            pub fn $open() -> $handle {
                $handle(())
            }
        }

        impl $handle {
            #[stable(feature = "rust1", since = "1.0.0")]
            pub fn lock(&self) -> $lock<'static> {
                $lock(PhantomData)
            }
        }

        handles!(@common $handle, $handle);
        handles!(@common $lock, $lock<'_>);
    )*};
    (@common $name:ident, $handle:ty) => {
        stable! {
            impl fmt::Debug for $handle {
                fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                    out.write_str(concat!(stringify!($name), " { .. }"))
                }
            }

            impl IsTerminal for $handle {}
        }
    };
}

macro_rules! readers {
    ($($reader:ty),*) => {$(
        #[stable(feature = "rust1", since = "1.0.0")]
        impl Read for $reader {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                // SAFETY: that is the buffer's length.
                Ok(unsafe { read(buffer.as_mut_ptr(), buffer.len()) })
            }

            fn read_to_end(&mut self, bytes: &mut Vec<u8>) -> io::Result<usize> {
                Ok(read_to_end(bytes))
            }

            fn read_to_string(&mut self, text: &mut String) -> io::Result<usize> {
                // SAFETY: it only appends.
                unsafe { io::append_to_string(text, |bytes| Ok(read_to_end(bytes))) }
            }
        }

        impl SpecReadByte for $reader {
            #[inline]
            fn spec_read_byte(&mut self) -> Option<io::Result<u8>> {
                let byte = *fill().first()?;
                consume(1);
                Some(Ok(byte))
            }
        }
    )*};
}

macro_rules! writers {
    ($number:expr => $($writer:ty),*) => {$(
        #[stable(feature = "rust1", since = "1.0.0")]
        impl Write for $writer {
            fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
                self.write_all(bytes).map(|()| bytes.len())
            }

            fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
                Ok(Stream::<{ $number }>::put(bytes))
            }

            fn write_vectored(&mut self, parts: &[io::IoSlice<'_>]) -> io::Result<usize> {
                parts.iter().map(|part| self.write(part)).sum()
            }

            fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> io::Result<()> {
                Ok(Stream::<{ $number }>::print(text))
            }

            fn flush(&mut self) -> io::Result<()> {
                Ok(host::flush())
            }
        }
    )*};
}

handles!(stdin Stdin StdinLock, stdout Stdout StdoutLock, stderr Stderr StderrLock);
readers!(Stdin, &Stdin, StdinLock<'_>);
writers!(host::STDOUT => Stdout, &Stdout, StdoutLock<'_>);
writers!(host::STDERR => Stderr, &Stderr, StderrLock<'_>);

impl Stdin {
    stable! {
        pub fn read_line(&self, line: &mut String) -> io::Result<usize> {
            self.lock().read_line(line)
        }

        pub fn lines(self) -> Lines<StdinLock<'static>> {
            self.lock().lines()
        }
    }
}

stable! {
    impl BufRead for StdinLock<'_> {
        #[inline]
        fn fill_buf(&mut self) -> io::Result<&[u8]> {
            Ok(fill())
        }

        #[inline]
        fn consume(&mut self, len: usize) {
            consume(len);
        }
    }

    pub trait IsTerminal {
        #[stable(feature = "rust1", since = "1.0.0")]
        fn is_terminal(&self) -> bool {
            false
        }
    }

    impl IsTerminal for crate::fs::File {}
}

#[unstable(feature = "print_internals", issue = "none")]
pub fn _print(text: fmt::Arguments<'_>) {
    Stream::<{ host::STDOUT }>::print(text);
}

#[unstable(feature = "print_internals", issue = "none")]
pub fn _eprint(text: fmt::Arguments<'_>) {
    Stream::<{ host::STDERR }>::print(text);
}

pub(crate) use _eprint as attempt_print_to_stderr;

/// std's panic handler asks for the test harness's capture, and there is none.
#[unstable(feature = "internal_output_capture", issue = "none")]
pub fn try_set_output_capture(_: Capture) -> Result<Capture, crate::thread::AccessError> {
    Ok(None)
}

#[unstable(feature = "internal_output_capture", issue = "none")]
pub use try_set_output_capture as set_output_capture;

type Capture = Option<crate::sync::Arc<crate::sync::Mutex<Vec<u8>>>>;
