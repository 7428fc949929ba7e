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
use crate::{Choices, Input, Result};
use itertools::Itertools;

const GEARS: usize = 4;
const TEETH: usize = 8;
/// The teeth that face the neighbours, counted clockwise from the top.
const RIGHT: usize = 2;
const LEFT: usize = 6;
/// All teeth of the first gear.
const FIRST_GEAR: u32 = 0x1111_1111;

/// The four gears. Bit `4 * tooth + gear` is one tooth, so a rotation by 4 bits turns all gears.
#[derive(Clone, Copy, Debug)]
pub struct GearTrain(u32);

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
        const GEAR: Choices = Choices::new("a gear (1 to 4)", &["1", "2", "3", "4"]);
        const DIRECTION: Choices = Choices::new("a direction (1 or -1)", &["1", "-1"]);
        let gear = input.choice(&GEAR)?;
        let direction = match input.choice(&DIRECTION)? {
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
            .map(|gear| Ok(read_gear(input)? << gear))
            .fold_ok(Self(0), |train, teeth| Self(train.0 | teeth))
    }

    /// Turns one gear, and those that it drags along, by one tooth. Takes constant time.
    #[inline]
    pub fn turn(&mut self, Move { gear, direction }: Move) {
        let teeth = self.0;
        let differing = ((teeth >> (GEARS * RIGHT)) ^ (teeth >> (GEARS * LEFT + 1))) & 0b111;
        let turning = TURNING[gear % GEARS][differing as usize];
        // Every second gear turns the same way.
        let clockwise = 0x5555_5555 << ((gear + direction as usize) % 2);
        let turned = (teeth.rotate_left(4) & clockwise) | (teeth.rotate_right(4) & !clockwise);
        self.0 ^= (teeth ^ turned) & turning;
    }

    /// 1, 2, 4 and 8 for each gear, from the left, whose top tooth is S.
    #[inline]
    pub fn score(self) -> u32 {
        self.0 & 0b1111
    }
}

/// The teeth that move, by the gear that is turned and by which of the three contacts differ.
const TURNING: [[u32; 8]; GEARS] = {
    let mut table = [[0; 8]; GEARS];
    let mut entry = 0;
    while entry < 8 * GEARS * GEARS {
        let (differing, gear, other) = (entry % 8, entry / 8 % GEARS, entry / 8 / GEARS);
        let contacts_between = (1_usize << gear).abs_diff(1 << other);
        if differing & contacts_between == contacts_between {
            table[gear][differing] |= FIRST_GEAR << other;
        }
        entry += 1;
    }
    table
};

/// One gear, in the place of the first.
#[inline]
fn read_gear(input: &mut Input) -> Result<u32> {
    input.scanner.skip_ascii_blanks();
    read_spaced_gear(&mut input.scanner).map_or_else(|| read_any_gear(input), Ok)
}

/// Takes `0 1 0 1 0 1 0 1` as two words.
#[inline]
fn read_spaced_gear(scanner: &mut Scanner) -> Option<u32> {
    const TOOTH_BITS: u64 = 0x0001_0001_0001_0001;
    let halves = [0, 8].map(|at| scanner.word(at) ^ u64::from_le_bytes(*b"0 0 0 0 "));
    if (halves[0] | (halves[1] & (u64::MAX >> 8))) & !TOOTH_BITS != 0 || !is_blank(scanner.byte(15))
    {
        return None;
    }
    scanner.advance(16);
    // The product moves bit 16 * k to bit 48 + 4 * k.
    let gather = |half: u64| ((half & TOOTH_BITS).wrapping_mul(0x1_0010_0100_1000) >> 48) as u32;
    Some(gather(halves[0]) | (gather(halves[1]) << 16))
}

#[cold]
#[inline(never)]
fn read_any_gear(input: &mut Input) -> Result<u32> {
    let mut teeth = 0;
    input.each_digit(TEETH, 0..=1, "a gear of 8 teeth (0 or 1)", |tooth| {
        teeth = (teeth | u32::from(tooth)).rotate_right(4);
    })?;
    Ok(teeth)
}
