//! Known-wrong solutions, kept to prove that the cases catch them.

use crate::textbook::{Gears, Puzzle};

#[derive(Clone, Copy, Debug)]
pub enum Mistake {
    /// Turns a gear first, and only then compares it with its neighbours.
    ComparesAfterTurning,
    /// Wraps an offset with `(offset + 8) % 8`, which stays negative below -8.
    NegativeOffset,
    /// Spreads left and right with two calls that each turn the first gear.
    TurnsTwice,
    /// Never clears the array of directions between moves.
    StaleDirections,
}

impl Mistake {
    /// The mistaken score, or -1 where the program would have indexed out of bounds.
    pub fn score(self, Puzzle { mut gears, moves }: Puzzle) -> i64 {
        let mut directions = [0; 4];
        for (gear, direction) in moves {
            match self {
                Self::ComparesAfterTurning => turn_then_compare(&mut gears, gear, gear, direction),
                Self::NegativeOffset => {
                    gears.turn(gear, direction);
                    if gears.tops.iter().any(|top| (top + 8) % 8 < 0) {
                        return -1;
                    }
                }
                Self::TurnsTwice => {
                    let is_between = gears.dragged(gear, gear).len() == 2;
                    gears.turn(gear, direction);
                    gears.tops[gear] -= direction * i64::from(is_between);
                }
                Self::StaleDirections => {
                    let mut turned = gears.clone();
                    turned.turn(gear, direction);
                    for (gear, direction) in directions.iter_mut().enumerate() {
                        if turned.tops[gear] != gears.tops[gear] {
                            *direction = gears.tops[gear] - turned.tops[gear];
                        }
                        gears.tops[gear] -= *direction;
                    }
                }
            }
        }
        gears.score().into()
    }
}

fn turn_then_compare(gears: &mut Gears, gear: usize, from: usize, direction: i64) {
    gears.tops[gear] -= direction;
    for next in gears.dragged(gear, from) {
        turn_then_compare(gears, next, gear, -direction);
    }
}
