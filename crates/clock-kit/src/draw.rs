//! Draws each board through the ten forced steps.

use crate::textbook::{Hours, LINKED, press, read};
use itertools::Itertools;
use judge_core::{Input, Output, Result};

pub fn explain(input: &mut Input, output: &mut Output) -> Result<()> {
    for case in 1..=input.count("the number of cases")? {
        let hours = read(input)?;
        writeln!(output, "{}Case {case}", if case > 1 { "\n" } else { "" });
        explain_board(hours, output);
    }
    Ok(())
}

fn explain_board(mut hours: Hours, output: &mut Output) {
    draw(hours, &[], output);
    let mut undecided = (0..LINKED.len()).collect_vec();
    let mut total = 0;
    while let Some((clock, switch)) = forced_step(&undecided) {
        undecided.retain(|&other| other != switch);
        let presses = usize::from((12 - hours[clock]) / 3);
        writeln!(
            output,
            "Step {:2}: clock {clock:2} shows {:2}, and only switch {switch} can still move it: {}",
            LINKED.len() - undecided.len(),
            hours[clock],
            ["leave it", "press once", "press twice", "press 3 times"][presses],
        );
        (0..presses).for_each(|_| press(&mut hours, switch));
        total += presses;
        if presses > 0 {
            let moved = LINKED[switch].iter().positions(|&link| link == b'x').collect_vec();
            draw(hours, &moved, output);
        }
    }
    let stuck = hours.iter().positions(|&hour| hour != 12).collect_vec();
    if stuck.is_empty() {
        return writeln!(output, "Every clock shows 12. Answer: {total}");
    }
    draw(hours, &stuck, output);
    for clock in stuck {
        let hour = hours[clock];
        writeln!(
            output,
            "Clock {clock} cannot be set: it shows {hour}, and every switch is decided."
        );
    }
    output.line("Answer: -1");
}

/// The first clock that just one of the `undecided` switches moves, and that switch.
fn forced_step(undecided: &[usize]) -> Option<(usize, usize)> {
    (0..16).find_map(|clock| {
        let movers = undecided.iter().filter(|&&switch| LINKED[switch][clock] == b'x');
        Some((clock, *movers.exactly_one().ok()?))
    })
}

fn draw(hours: Hours, marked: &[usize], output: &mut Output) {
    output.line("");
    for first in (0..hours.len()).step_by(4) {
        let mut cells = (first..first + 4).map(|clock| match hours[clock] {
            hour if marked.contains(&clock) => format!("[{hour:2}]"),
            hour => format!(" {hour:2} "),
        });
        writeln!(output, "  clocks {first:2}-{:<2} | {}", first + 3, cells.join(" ").trim_end());
    }
    output.line("");
}
