use crate::textbook::press;
use fastrand::Rng;
use itertools::Itertools;

/// `size` boards: half of them solvable, a quarter one clock off that, and the rest random.
pub fn generate(rng: &mut Rng, size: usize) -> String {
    let mut input = format!("{size}\n");
    for _ in 0..size {
        let mut hours = [12; 16];
        for switch in 0..10 {
            (0..rng.u8(..4)).for_each(|_| press(&mut hours, switch));
        }
        match rng.u8(..4) {
            0 => hours.fill_with(|| 3 * rng.u8(1..=4)),
            1 => hours[rng.usize(..16)] = 3 * rng.u8(1..=4),
            _ => {}
        }
        input += &(hours.iter().join(" ") + "\n");
    }
    input
}
