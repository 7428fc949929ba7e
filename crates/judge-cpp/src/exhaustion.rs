//! The lines with which a translated program says what it ran out of.

/// What a translated program ran out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exhaustion {
    /// The stack of [`Options::stack_bytes`](crate::Options::stack_bytes), or a thread's own.
    Stack,
    /// An allocation failed.
    Memory,
}

impl Exhaustion {
    /// Reads it from the standard error of a program that has failed.
    pub fn reported_in(stderr: &[u8]) -> Option<Self> {
        [Self::Stack, Self::Memory]
            .into_iter()
            .find(|it| stderr.trim_ascii_end().ends_with(it.line().as_bytes()))
    }

    pub(crate) fn line(self) -> &'static str {
        match self {
            Self::Stack => "ran out of stack",
            Self::Memory => "ran out of memory",
        }
    }
}
