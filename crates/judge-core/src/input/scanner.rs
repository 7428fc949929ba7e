//! Streams the input through one buffer, and splits it into tokens a byte at a time.
//!
//! The fast paths read whole words from the buffer instead. They take a token only when they see
//! an ASCII blank after it, and leave everything else to this module.

const CAPACITY: usize = 1 << 16;
/// Lets a fast path look ahead from anywhere in the buffer.
const LOOKAHEAD: usize = 32;
/// Follows the buffered input. No fast path accepts it, so none has to look for the end.
const SENTINEL: u8 = 0xff;

/// Repeats a byte through a word, by multiplication.
pub(super) const ONES: u64 = 0x0101_0101_0101_0101;

/// The longest number or choice, in bytes.
pub(crate) const SHORT_TOKEN: usize = 64;

/// No-break, narrow no-break, figure, zero-width and ideographic spaces, and the byte order mark.
const WIDE_BLANKS: [&str; 6] =
    ["\u{a0}", "\u{202f}", "\u{2007}", "\u{200b}", "\u{3000}", "\u{feff}"];

/// A table, because comparisons would branch on which blank it is.
const IS_BLANK: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte <= b' ' {
        table[byte as usize] = byte.is_ascii_whitespace();
        byte += 1;
    }
    table
};

pub(crate) fn is_blank(byte: u8) -> bool {
    IS_BLANK[usize::from(byte)]
}

/// Fills a buffer as `platform::read` does.
pub(crate) type Source<'a> = &'a mut dyn FnMut(&mut [u8]) -> Option<usize>;

pub(crate) struct Scanner<'a> {
    buffer: [u8; CAPACITY + LOOKAHEAD],
    /// Never 0: a refill keeps the byte before the cursor, which tells where a line starts.
    at: usize,
    end: usize,
    source: Source<'a>,
    /// Once set, nothing more is read from the source.
    pub(crate) exhausted: bool,
    pub(crate) unreadable: bool,
    /// Newlines are counted in bulk; `line` is right for this place in the buffer.
    counted: usize,
    line: u64,
    /// The start of the current token, with one spare byte to detect a token that is too long.
    token: [u8; SHORT_TOKEN + 1],
    token_len: usize,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(source: Source<'a>) -> Self {
        Self {
            buffer: [SENTINEL; CAPACITY + LOOKAHEAD],
            at: 1,
            end: 1,
            source,
            exhausted: false,
            unreadable: false,
            counted: 1,
            line: 1,
            token: [0; SHORT_TOKEN + 1],
            token_len: 0,
        }
    }

    /// The byte at `offset` from the cursor. Those after a sentinel are stale.
    #[inline]
    pub(crate) fn byte(&self, offset: usize) -> u8 {
        self.ahead()[offset]
    }

    /// Eight such bytes, the first one lowest.
    #[inline]
    pub(super) fn word(&self, offset: usize) -> u64 {
        word(&self.ahead()[offset..])
    }

    #[inline]
    fn ahead(&self) -> &[u8] {
        // This lets the compiler drop the bounds check of each offset.
        assert!(self.at <= CAPACITY);
        &self.buffer[self.at..][..LOOKAHEAD]
    }

    /// The next `len` bytes, if they have arrived.
    #[inline]
    pub(super) fn buffered(&self, len: usize) -> Option<&[u8]> {
        self.buffer[self.at..self.end].get(..len)
    }

    pub(crate) fn advance(&mut self, len: usize) {
        self.at += len;
    }

    /// Keeps CRLF and trailing spaces on the fast paths.
    #[inline(always)]
    pub(crate) fn skip_ascii_blanks(&mut self) {
        while is_blank(self.byte(0)) {
            self.at += 1;
        }
    }

    /// Moves to the next token, and says whether there is one.
    #[inline(never)]
    pub(crate) fn next_token(&mut self) -> bool {
        self.token_len = 0;
        loop {
            self.skip_ascii_blanks();
            if self.byte(0).is_ascii_graphic() {
                return true;
            }
            match self.blank_len() {
                0 => return self.at < self.end,
                len => self.at += len,
            }
        }
    }

    /// Takes the current token's next byte.
    pub(super) fn token_byte(&mut self) -> Option<u8> {
        if !self.byte(0).is_ascii_graphic() && (self.blank_len() > 0 || self.at == self.end) {
            return None;
        }
        let byte = self.byte(0);
        self.at += 1;
        if let Some(slot) = self.token.get_mut(self.token_len) {
            *slot = byte;
            self.token_len += 1;
        }
        Some(byte)
    }

    /// Takes the buffered bytes up to the first one that `is_end` picks.
    pub(super) fn take_until(&mut self, is_end: impl Fn(&u8) -> bool) -> &[u8] {
        let rest = &self.buffer[self.at..self.end];
        let taken = &rest[..rest.iter().position(is_end).unwrap_or(rest.len())];
        let kept = taken.len().min(self.token.len() - self.token_len);
        self.token[self.token_len..][..kept].copy_from_slice(&taken[..kept]);
        self.token_len += kept;
        self.at += taken.len();
        taken
    }

    /// Makes the cursor the start of a token, blank or not. Says whether it starts a line too.
    pub(super) fn start_token_here(&mut self) -> bool {
        self.token_len = 0;
        matches!(self.buffer[self.at - 1], b'\n' | SENTINEL)
    }

    pub(crate) fn follows_newline(&self) -> bool {
        self.buffer[self.at - 1] == b'\n'
    }

    pub(super) fn peek(&mut self) -> Option<u8> {
        self.fill(1);
        self.buffer[self.at..self.end].first().copied()
    }

    /// All of the current token, unless that is longer than [`SHORT_TOKEN`].
    #[inline(never)]
    pub(crate) fn short_token(&mut self) -> &[u8] {
        while self.token_len <= SHORT_TOKEN && self.token_byte().is_some() {}
        &self.token[..self.token_len]
    }

    /// The cursor's line, from 1.
    #[inline(never)]
    pub(crate) fn line(&mut self) -> u64 {
        self.line += count_newlines(&self.buffer[self.counted..self.at]);
        self.counted = self.at;
        self.line
    }

    /// The length of the blank at the cursor, or 0. Reads no further than it must to tell.
    #[inline(never)]
    fn blank_len(&mut self) -> usize {
        self.fill(1);
        let first = self.byte(0);
        if first.is_ascii() {
            return usize::from(is_blank(first));
        }
        WIDE_BLANKS.iter().find(|blank| self.is_next(blank)).map_or(0, |blank| blank.len())
    }

    /// Whether `text` comes next. Reads a byte only if all before it match, so as not to block.
    #[inline(never)]
    fn is_next(&mut self, text: &str) -> bool {
        text.bytes().enumerate().all(|(offset, byte)| {
            self.fill(offset + 1);
            self.byte(offset) == byte
        })
    }

    /// Reads until `len` bytes are buffered or the input ends.
    #[inline(never)]
    fn fill(&mut self, len: usize) {
        while self.end - self.at < len && !self.exhausted {
            self.line();
            self.buffer.copy_within(self.at - 1..self.end, 0);
            (self.at, self.counted, self.end) = (1, 1, 1 + self.end - self.at);
            let read = (self.source)(&mut self.buffer[self.end..CAPACITY]);
            self.unreadable = read.is_none();
            self.exhausted = read.unwrap_or(0) == 0;
            self.end += read.unwrap_or(0);
            self.buffer[self.end] = SENTINEL;
        }
    }
}

/// The first eight of `bytes`, the first one lowest.
#[inline]
pub(super) fn word(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(bytes[..8].try_into().unwrap_or_default())
}

/// Works on words, so that it stays fast in a C++ build, which has no vector instructions.
fn count_newlines(bytes: &[u8]) -> u64 {
    // 248 bytes are the most whole words whose count fits in a byte. The compiler does not unroll
    // so many, which keeps the code small.
    let mut blocks = bytes.chunks_exact(248);
    let mut count = 0;
    for block in &mut blocks {
        let mut others = 0;
        for bytes in block.chunks_exact(8) {
            let difference = word(bytes) ^ (ONES * u64::from(b'\n'));
            others += ((((difference & (ONES * 0x7f)) + ONES * 0x7f) | difference) >> 7) & ONES;
        }
        count += 248 - (others.wrapping_mul(ONES) >> 56);
    }
    count + blocks.remainder().iter().filter(|&&byte| byte == b'\n').count() as u64
}
