//! The switches, and the order in which they are forced.

pub(crate) const CLOCKS: usize = 16;

/// The clocks that each switch moves.
const SWITCHES: [&[usize]; 10] = [
    &[0, 1, 2],
    &[3, 7, 9, 11],
    &[4, 10, 14, 15],
    &[0, 4, 5, 6, 7],
    &[6, 7, 8, 10, 12],
    &[0, 2, 14, 15],
    &[3, 14, 15],
    &[4, 5, 7, 14, 15],
    &[1, 2, 3, 4, 5],
    &[3, 4, 5, 9, 13],
];

/// `switch` is the last one that can still move `clock`.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) clock: usize,
    pub(crate) switch: usize,
}

/// Fails to compile if the table ever leaves a choice.
pub(crate) const STEPS: [Step; SWITCHES.len()] = {
    let mut steps = [Step { clock: 0, switch: 0 }; SWITCHES.len()];
    let mut undecided = (1 << SWITCHES.len()) - 1;
    let mut done = 0;
    while done < steps.len() {
        let mut clock = 0;
        while (switches_of(clock) & undecided).count_ones() != 1 {
            clock += 1;
            assert!(clock < CLOCKS, "no clock has a single undecided switch");
        }
        let switch = (switches_of(clock) & undecided).trailing_zeros() as usize;
        steps[done] = Step { clock, switch };
        undecided ^= 1 << switch;
        done += 1;
    }
    steps
};

/// One bit for each switch that moves `clock`.
const fn switches_of(clock: usize) -> u32 {
    let (mut switches, mut switch) = (0, 0);
    while switch < SWITCHES.len() {
        switches |= (((MOVED[switch] >> (4 * clock)) & 1) as u32) << switch;
        switch += 1;
    }
    switches
}

/// For each switch, a 3 in the hexadecimal digit of every clock that it moves.
pub(crate) const MOVED: [u64; SWITCHES.len()] = {
    let mut moved = [0; SWITCHES.len()];
    let mut switch = 0;
    while switch < SWITCHES.len() {
        let mut clocks = SWITCHES[switch];
        while let [clock, rest @ ..] = clocks {
            moved[switch] |= 3 << (4 * *clock);
            clocks = rest;
        }
        switch += 1;
    }
    moved
};
