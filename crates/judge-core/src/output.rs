//! Buffered output, and the trait of what it can write.

use std::fmt;

const CAPACITY: usize = 1 << 15;

/// A value that [`Output`] can write: a number, a character or a string, or a pair, triple,
/// array, slice or `Vec` of those, with spaces between the parts.
pub trait Print {
    /// Writes the value.
    fn print(&self, output: &mut Output);
}

/// Takes bytes, and whether to flush after them.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(&[u8], bool);

/// Standard output, buffered. Writing takes time linear in the bytes written and cannot fail:
/// [`run`](crate::run) ends the program if the stream is closed.
///
/// ```
/// let outcome = judge_core::run_on("", |_, output| {
///     output.line(("sum", -3));
///     output.line([1, 2, 3]);
///     output.joined(4..7, ",");
///     writeln!(output, "{:03}", 5);
///     Ok(())
/// });
/// assert_eq!(outcome.stdout, "sum -3\n1 2 3\n4,5,6\n005\n");
/// ```
pub struct Output<'a> {
    buffer: [u8; CAPACITY],
    len: usize,
    pub(crate) sink: Sink<'a>,
    pub(crate) was_flushed: bool,
}

impl<'a> Output<'a> {
    pub(crate) fn new(sink: Sink<'a>) -> Self {
        Self { buffer: [0; CAPACITY], len: 0, sink, was_flushed: false }
    }

    /// Writes `value` and nothing else.
    pub fn put(&mut self, value: impl Print) {
        value.print(self);
        #[cfg(target_arch = "wasm64")]
        self.hand_over_to_std();
    }

    /// Writes `value` and a newline.
    pub fn line(&mut self, value: impl Print) {
        value.print(self);
        self.bytes(b"\n");
    }

    /// Writes `values` with `separator` between them, and a newline.
    pub fn joined(&mut self, values: impl IntoIterator<Item = impl Print>, separator: &str) {
        for (index, value) in values.into_iter().enumerate() {
            if index > 0 {
                self.append(separator.as_bytes());
            }
            value.print(self);
        }
        self.bytes(b"\n");
    }

    /// Lets `write!` and `writeln!` format into the output, with no result to handle.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        self.put(fmt::format(arguments));
    }

    /// Writes `bytes` as they are.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.append(bytes);
        #[cfg(target_arch = "wasm64")]
        self.hand_over_to_std();
    }

    /// Sends all that was written so far, with one system call. Call it after each question of an
    /// interactive problem, and before `process::exit` or `println!`.
    ///
    /// A solution that has flushed ends without waiting for its input to end, because its judge
    /// may be waiting too.
    pub fn flush(&mut self) {
        self.drain(true);
        self.was_flushed = true;
    }

    /// Ends every public call that writes. In a C++ build a panic runs no destructor, so this
    /// buffer would be lost. std's stdout is still flushed, and writing to it costs no system call.
    #[cfg(target_arch = "wasm64")]
    fn hand_over_to_std(&mut self) {
        self.drain(false);
    }

    #[inline]
    pub(crate) fn append(&mut self, bytes: &[u8]) {
        match bytes {
            &[byte] => self.append_word(byte.into(), 1),
            _ => self.append_many(bytes),
        }
    }

    #[inline(never)]
    fn append_many(&mut self, bytes: &[u8]) {
        if let Some(room) = self.buffer.get_mut(self.len..self.len + bytes.len()) {
            room.copy_from_slice(bytes);
            self.len += bytes.len();
        } else {
            self.drain(false);
            (self.sink)(bytes, false);
        }
    }

    /// Writes the lowest `len` bytes of `word`, with no branch on `len`.
    #[inline]
    pub(crate) fn append_word(&mut self, word: u64, len: usize) {
        let at = if self.len > CAPACITY - 8 {
            self.drain(false);
            0
        } else {
            self.len
        };
        self.buffer[at..at + 8].copy_from_slice(&word.to_le_bytes());
        self.len = at + len;
    }

    #[inline(never)]
    fn drain(&mut self, flush: bool) {
        (self.sink)(&self.buffer[..self.len], flush);
        self.len = 0;
    }
}

/// Also runs as a panic unwinds, which keeps the answers before it.
impl Drop for Output<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}
