use fastrand::Rng;
use itertools::Itertools;

/// Four lines of eight teeth, with `separator` between the teeth.
pub(crate) fn random_gears(rng: &mut Rng, separator: &str) -> String {
    (0..4).map(|_| (0..8).map(|_| rng.u8(0..=1)).join(separator) + "\n").collect()
}

/// `count` lines of a gear and a direction.
pub(crate) fn random_moves(rng: &mut Rng, count: usize) -> String {
    (0..count).map(|_| format!("{} {}\n", rng.u8(1..=4), [1, -1][rng.usize(..2)])).collect()
}
