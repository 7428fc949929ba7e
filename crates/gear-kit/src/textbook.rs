//! The textbook method: an offset per gear, and a recursive spread. It shares only the reader
//! with `judge_core::gears`.

use itertools::Itertools;
use judge_core::{Input, Result};

pub(crate) const RIGHT: i64 = 2;
pub(crate) const LEFT: i64 = 6;

#[derive(Clone, Debug)]
pub(crate) struct Gears {
    teeth: Vec<Vec<u8>>,
    /// Which tooth of each gear is on top, not reduced modulo 8.
    pub(crate) tops: [i64; 4],
}

impl Gears {
    pub(crate) fn read(input: &mut Input) -> Result<Self> {
        Ok(Self {
            teeth: input.digit_grid(4, 8, 0..=1, "a gear of 8 teeth (0 or 1)")?,
            tops: [0; 4],
        })
    }

    pub(crate) fn tooth(&self, gear: usize, place: i64) -> u8 {
        self.teeth[gear][(self.tops[gear] + place).rem_euclid(8) as usize]
    }

    /// Whether the facing teeth of two neighbours differ.
    pub(crate) fn differ(&self, one: usize, other: usize) -> bool {
        self.tooth(one.min(other), RIGHT) != self.tooth(one.max(other), LEFT)
    }

    /// The neighbours that `gear` drags along, other than the one that it is turned `from`.
    pub(crate) fn dragged(&self, gear: usize, from: usize) -> Vec<usize> {
        let neighbours = (0..4).filter(|&next: &usize| next.abs_diff(gear) == 1 && next != from);
        neighbours.filter(|&next| self.differ(gear, next)).collect()
    }

    pub(crate) fn turn(&mut self, gear: usize, direction: i64) {
        self.spread(gear, gear, direction);
    }

    fn spread(&mut self, gear: usize, from: usize, direction: i64) {
        for next in self.dragged(gear, from) {
            self.spread(next, gear, -direction);
        }
        self.tops[gear] -= direction;
    }

    pub(crate) fn score(&self) -> u32 {
        (0..4).map(|gear| u32::from(self.tooth(gear, 0)) << gear).sum()
    }
}

/// Gears, and the moves to make: a gear from 0, and 1 or -1.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) gears: Gears,
    pub(crate) moves: Vec<(usize, i64)>,
}

impl Puzzle {
    /// Reads `count` moves for `gears`.
    pub(crate) fn read_moves(gears: Gears, count: u64, input: &mut Input) -> Result<Self> {
        const DIRECTION: judge_core::Choices =
            judge_core::Choices::new("a direction (1 or -1)", &["1", "-1"]);
        let moves = (0..count).map(|_| {
            let gear: usize = input.int_in(1..=4, "a gear (1 to 4)")?;
            Ok((gear - 1, [1, -1][input.choice(&DIRECTION)?]))
        });
        Ok(Self { gears, moves: moves.try_collect()? })
    }

    pub fn score(mut self) -> u32 {
        for (gear, direction) in self.moves {
            self.gears.turn(gear, direction);
        }
        self.gears.score()
    }
}
