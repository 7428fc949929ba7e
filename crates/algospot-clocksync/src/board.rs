//! The sixteen clocks.

use super::switches::{CLOCKS, MOVED};
use judge_core::{Choices, Input, Result};

/// One hexadecimal digit per clock, clock 0 lowest: the quarter turns that it is short of 12.
#[derive(Clone, Copy)]
pub(crate) struct Board(u64);

impl Board {
    #[inline(always)]
    pub(crate) fn read(input: &mut Input) -> Result<Self> {
        const HOUR: Choices = Choices::new("an hour (3, 6, 9 or 12)", &["12", "9", "6", "3"]);
        let mut board = 0;
        for _ in 0..CLOCKS {
            board = (board | input.choice(&HOUR)? as u64).rotate_right(4);
        }
        Ok(Self(board))
    }

    pub(crate) fn presses_to_twelve(self, clock: usize) -> u64 {
        (self.0 >> (4 * clock)) % 4
    }

    /// Modulo 4, one quarter less is three more, and that sum still fits a digit.
    pub(crate) fn press(&mut self, switch: usize, times: u64) {
        self.0 = (self.0 + MOVED[switch] * times) & 0x3333_3333_3333_3333;
    }

    pub(crate) fn is_solved(self) -> bool {
        self.0 == 0
    }
}
