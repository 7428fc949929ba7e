//! The textbook method: try 0 to 3 presses of every switch.

use judge_core::{Choices, Input, Output, Result};

/// The statement's table once more, in another form, so that tests catch a typo in either copy.
pub(crate) const LINKED: [&[u8; 16]; 10] = [
    b"xxx.............",
    b"...x...x.x.x....",
    b"....x.....x...xx",
    b"x...xxxx........",
    b"......xxx.x.x...",
    b"x.x...........xx",
    b"...x..........xx",
    b"....xx.x......xx",
    b".xxxxx..........",
    b"...xxx...x...x..",
];

pub type Hours = [u8; 16];

pub fn press(hours: &mut Hours, switch: usize) {
    for (hour, &link) in hours.iter_mut().zip(LINKED[switch]) {
        if link == b'x' {
            *hour = *hour % 12 + 3;
        }
    }
}

/// The fewest presses of the switches from `switch` on.
pub fn search(mut hours: Hours, switch: usize) -> Option<i32> {
    if switch == LINKED.len() {
        return (hours == [12; 16]).then_some(0);
    }
    let totals = (0..4).filter_map(|presses| {
        let rest = search(hours, switch + 1);
        press(&mut hours, switch);
        Some(presses + rest?)
    });
    totals.min()
}

pub fn answer_with(
    input: &mut Input,
    output: &mut Output,
    fewest_presses: impl Fn(Hours) -> Option<i32>,
) -> Result<()> {
    for _ in 0..input.count("the number of cases")? {
        output.line(fewest_presses(read(input)?).unwrap_or(-1));
    }
    Ok(())
}

pub fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    answer_with(input, output, |hours| search(hours, 0))
}

pub(crate) fn read(input: &mut Input) -> Result<Hours> {
    const HOUR: Choices = Choices::new("an hour (3, 6, 9 or 12)", &["3", "6", "9", "12"]);
    let mut hours = [0; 16];
    for hour in &mut hours {
        *hour = [3, 6, 9, 12][input.choice(&HOUR)?];
    }
    Ok(hours)
}
