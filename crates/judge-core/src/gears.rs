//! Four gears in a row, each with eight teeth that are N (0) or S (1).
//!
//! A turning gear turns its neighbour the other way if their facing teeth differ before anything
//! moves.
//!
//! ```
//! use judge_core::gears::{GearTrain, Move};
//!
//! let outcome = judge_core::run_on("00000001 01000000 00000000 00000000  1 1", |input, output| {
//!     let mut train = GearTrain::read(input)?;
//!     train.turn(Move::read(input)?);
//!     Ok(output.line(train.score()))
//! });
//! assert_eq!(outcome.stdout, "1\n");
//! ```

use crate::input::{Scanner, is_blank};
use crate::{Input, Result};
use itertools::Itertools;

const GEARS: usize = 4;
const TEETH: usize = 8;
/// The teeth that face the neighbours, counted clockwise from the top.
const RIGHT: usize = 2;
const LEFT: usize = 6;
/// All teeth of the first gear.
const FIRST_GEAR: u64 = u64::from_le_bytes([1; TEETH]);

/// The four gears. Bit `gear` of byte `tooth` is one tooth, so a rotation by a byte turns all
/// gears.
#[derive(Clone, Copy, Debug)]
pub struct GearTrain(u64);

/// One gear, and the way to turn it.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    gear: usize,
    direction: Direction,
}

#[derive(Clone, Copy, Debug)]
enum Direction {
    Clockwise,
    CounterClockwise,
}

impl Move {
    /// Reads a gear (1 to 4) and a direction (1 is clockwise, -1 counter-clockwise).
    #[inline(always)]
    pub fn read(input: &mut Input) -> Result<Self> {
        input.scanner.skip_ascii_blanks();
        let (found, len) = match Self::read_fast(&input.scanner) {
            Some(fast) => fast,
            None => (Self::read_tokens(input)?, 0),
        };
        // Advancing in one place for both paths lets the cursor stay in a register.
        input.scanner.advance(len);
        Ok(found)
    }

    /// A move written as `3 1` or `3 -1`, and its length with the blank after it.
    #[inline(always)]
    fn read_fast(scanner: &Scanner) -> Option<(Self, usize)> {
        let gear = usize::from(scanner.byte(0).wrapping_sub(b'1'));
        let has_minus = scanner.byte(2) == b'-';
        let direction = if has_minus { Direction::CounterClockwise } else { Direction::Clockwise };
        let last = 2 + usize::from(has_minus);
        let is_plain = gear < GEARS
            && scanner.byte(1) == b' '
            && scanner.byte(last) == b'1'
            && is_blank(scanner.byte(last + 1));
        is_plain.then_some((Self { gear, direction }, last + 2))
    }

    #[cold]
    fn read_tokens(input: &mut Input) -> Result<Self> {
        let gear = input.slow_choice("a gear (1 to 4)", &["1", "2", "3", "4"])?;
        let direction = match input.slow_choice("a direction (1 or -1)", &["1", "-1"])? {
            0 => Direction::Clockwise,
            _ => Direction::CounterClockwise,
        };
        Ok(Self { gear, direction })
    }
}

impl GearTrain {
    /// Reads four gears, each clockwise from its top, as one token of 8 digits or 8 tokens of one.
    #[inline]
    pub fn read(input: &mut Input) -> Result<Self> {
        (0..GEARS)
            .map(|gear| {
                let teeth = input.digit_array(0..=1, "a gear of 8 teeth (0 or 1)")?;
                Ok(u64::from_le_bytes(teeth) << gear)
            })
            .fold_ok(Self(0), |train, teeth| Self(train.0 | teeth))
    }

    /// Turns one gear, and those that it drags along, by one tooth. Takes constant time.
    #[inline]
    pub fn turn(&mut self, Move { gear, direction }: Move) {
        let teeth = self.0;
        let differing = ((teeth >> (8 * RIGHT)) ^ (teeth >> (8 * LEFT + 1))) & 0b111;
        let turning = TURNING[gear % GEARS][differing as usize];
        // Every second gear turns the same way.
        let clockwise = (FIRST_GEAR * 0b0101) << ((gear + direction as usize) % 2);
        let turned = (teeth.rotate_left(8) & clockwise) | (teeth.rotate_right(8) & !clockwise);
        self.0 ^= (teeth ^ turned) & turning;
    }

    /// 1, 2, 4 and 8 for each gear, from the left, whose top tooth is S.
    pub fn score(self) -> u32 {
        self.0 as u32 & 0b1111
    }
}

/// [`turning`] for every gear and every state of the three contacts.
const TURNING: [[u64; 8]; GEARS] = {
    let mut table = [[0; 8]; GEARS];
    let mut gear = 0;
    while gear < GEARS {
        let mut differing = 0;
        while differing < 8 {
            table[gear][differing] = turning(gear, differing);
            differing += 1;
        }
        gear += 1;
    }
    table
};

/// The teeth that move when `gear` is turned. Bit `g` of `differing` is set if the facing teeth of
/// gears `g` and `g + 1` differ.
const fn turning(gear: usize, differing: usize) -> u64 {
    let mut teeth = FIRST_GEAR << gear;
    let mut left = gear;
    while left > 0 && differing & (1 << (left - 1)) != 0 {
        left -= 1;
        teeth |= FIRST_GEAR << left;
    }
    let mut right = gear;
    while differing & (1 << right) != 0 {
        right += 1;
        teeth |= FIRST_GEAR << right;
    }
    teeth
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_path_reads_what_the_tokens_say() {
        let outcome = |text: &[u8], read: fn(&mut Input) -> Result<Move>| {
            crate::run_on(text, |input, output| {
                read(input).map(|it| output.line((it.gear, it.direction as u8)))
            })
        };
        for text in (0..5).map(|_| *b"0145- \n").multi_cartesian_product() {
            assert_eq!(outcome(&text, Move::read), outcome(&text, Move::read_tokens), "{text:?}");
        }
    }
}
