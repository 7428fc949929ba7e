//! Buffered output.

use crate::Print;
use std::fmt;

const CAPACITY: usize = 1 << 15;

pub(crate) type Sink<'a> = &'a mut dyn FnMut(&[u8]);

/// Standard output, buffered. Writing takes time linear in the bytes written and cannot fail:
/// [`run`](crate::run) ends the program if the stream is closed.
///
/// ```
/// let outcome = judge_core::run_on("", |_, output| {
///     output.line(("sum", -3));
///     output.line([1, 2, 3]);
///     output.joined(4..7, ",");
///     writeln!(output, "{:.2}", 0.5);
///     Ok(())
/// });
/// assert_eq!(outcome.stdout, "sum -3\n1 2 3\n4,5,6\n0.50\n");
/// ```
pub struct Output<'a> {
    buffer: [u8; CAPACITY],
    len: usize,
    pub(crate) sink: Sink<'a>,
}

impl<'a> Output<'a> {
    #[inline]
    pub(crate) fn new(sink: Sink<'a>) -> Self {
        Self { buffer: [0; CAPACITY], len: 0, sink }
    }

    /// Writes `value` and nothing else.
    pub fn put(&mut self, value: impl Print) {
        value.print(self);
    }

    /// Writes `value` and a newline.
    #[inline]
    pub fn line(&mut self, value: impl Print) {
        self.put(value);
        self.put("\n");
    }

    /// Writes `values` with `separator` between them, and a newline.
    pub fn joined(&mut self, values: impl IntoIterator<Item = impl Print>, separator: &str) {
        for (index, value) in values.into_iter().enumerate() {
            if index > 0 {
                self.put(separator);
            }
            self.put(value);
        }
        self.put("\n");
    }

    /// Lets `write!` and `writeln!` format into the output, with no result to handle.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        self.put(fmt::format(arguments));
    }

    /// Writes `bytes` as they are: a row of a character grid, say.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        match bytes {
            &[byte] => self.word(byte.into(), 1),
            _ => self.many_bytes(bytes),
        }
    }

    #[inline(never)]
    fn many_bytes(&mut self, bytes: &[u8]) {
        if let Some(room) = self.buffer.get_mut(self.len..self.len + bytes.len()) {
            room.copy_from_slice(bytes);
            self.len += bytes.len();
        } else {
            self.flush();
            (self.sink)(bytes);
        }
    }

    /// Writes the lowest `len` bytes of `word`, with no branch on `len`.
    #[inline]
    pub(crate) fn word(&mut self, word: u64, len: usize) {
        let at = if self.len > CAPACITY - 8 {
            self.flush();
            0
        } else {
            self.len
        };
        self.buffer[at..at + 8].copy_from_slice(&word.to_le_bytes());
        self.len = at + len;
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn flush(&mut self) {
        (self.sink)(&self.buffer[..self.len]);
        self.len = 0;
    }
}
