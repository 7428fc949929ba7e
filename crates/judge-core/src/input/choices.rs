//! Reads a token that is one of a few.

use super::Input;
use super::scanner::is_blank;
use crate::{Error, Result};

const SLOTS: usize = 32;

/// The tokens allowed in some place, for [`Input::choice`].
///
/// This is the fastest way to read tokens of one or two bytes that start differently.
///
/// ```
/// use judge_core::Choices;
///
/// const TURN: Choices = Choices::new("a turn (L or R)", &["L", "R"]);
///
/// let outcome = judge_core::run_on("R\n", |input, output| Ok(output.line(input.choice(&TURN)?)));
/// assert_eq!(outcome.stdout, "1\n");
/// ```
pub struct Choices {
    expected: &'static str,
    tokens: &'static [&'static str],
    /// The bytes of each short token, in the slot that its first byte picks.
    spellings: [u32; SLOTS],
    indices: [u32; SLOTS],
    has_two_bytes: bool,
}

impl Choices {
    /// Allows `tokens`. `expected` names them in an error message.
    pub const fn new(expected: &'static str, tokens: &'static [&'static str]) -> Self {
        let (mut spellings, mut indices) = ([u32::MAX; SLOTS], [0; SLOTS]);
        let mut has_two_bytes = false;
        // Backwards, so that the earlier of two tokens gets a slot that both hash to.
        let mut index = tokens.len();
        while index > 0 {
            index -= 1;
            let spelling = match *tokens[index].as_bytes() {
                [first @ b'!'..=b'~'] => first as u32,
                [first @ b'!'..=b'~', second @ b'!'..=b'~'] => {
                    has_two_bytes = true;
                    first as u32 | ((second as u32) << 8)
                }
                _ => continue,
            };
            spellings[spelling as usize % SLOTS] = spelling;
            indices[spelling as usize % SLOTS] = index as u32;
        }
        Self { expected, tokens, spellings, indices, has_two_bytes }
    }
}

impl Input<'_> {
    /// Reads one of `choices`, and gives its index. A number may have a `+` before it.
    #[inline(always)]
    pub fn choice(&mut self, choices: &Choices) -> Result<usize> {
        self.scanner.skip_ascii_blanks();
        let (index, len) = match self.fast_choice(choices) {
            Some(found) => found,
            None => (self.slow_choice(choices.expected, choices.tokens)?, 0),
        };
        // Advancing in one place for both paths lets the cursor stay in a register.
        self.scanner.advance(len);
        Ok(index)
    }

    /// The token's index, and its length with the blank after it.
    #[inline(always)]
    fn fast_choice(&self, choices: &Choices) -> Option<(usize, usize)> {
        let scanner = &self.scanner;
        // Computed without a branch, which the processor would often mispredict.
        let len = 1 + usize::from(choices.has_two_bytes & (scanner.byte(1) > b' '));
        let spelling = scanner.word(0) as u32 & if len == 2 { 0xffff } else { 0xff };
        let slot = usize::from(scanner.byte(0)) % SLOTS;
        let is_found = choices.spellings[slot] == spelling && is_blank(scanner.byte(len));
        is_found.then_some((choices.indices[slot] as usize, len + 1))
    }

    #[cold]
    pub(crate) fn slow_choice(&mut self, expected: &'static str, tokens: &[&str]) -> Result<usize> {
        self.scanner.next_token();
        let found = self.scanner.short_token();
        let index = tokens.iter().position(|token| match (found, token.as_bytes()) {
            ([b'+', unsigned @ ..], token @ [b'0'..=b'9', ..]) => unsigned == token,
            (found, token) => found == token,
        });
        index.ok_or(Error::bad_token(expected))
    }
}
