//! Draws a puzzle move by move.

use crate::textbook::{Gears, Puzzle};
use itertools::Itertools;
use judge_core::Output;

pub(crate) fn draw(Puzzle { mut gears, moves }: Puzzle, output: &mut Output) {
    output.line("Start");
    draw_rings(&gears, output);
    for (number, (gear, direction)) in (1..).zip(moves) {
        let before = gears.clone();
        gears.turn(gear, direction);
        let contacts = (0..4).tuple_windows().map(|(left, right)| {
            let state = if before.differ(left, right) { "differed" } else { "matched" };
            format!("{}-{} {state}", left + 1, right + 1)
        });
        let turns = (0..4).map(|gear| (gear + 1, before.tops[gear] - gears.tops[gear]));
        let turns = turns.filter(|&(_, turn)| turn != 0);
        writeln!(output, "Move {number}: gear {} {}", gear + 1, way(direction));
        writeln!(output, "  contacts: {}", contacts.format(", "));
        let turns = turns.map(|(gear, turn)| format!("gear {gear} {}", way(turn)));
        writeln!(output, "  turned:   {}", turns.format(", "));
        draw_rings(&gears, output);
    }
    let terms = (0..4).map(|gear| format!("{}*{}", gears.tooth(gear, 0), 1 << gear));
    writeln!(output, "Score from the top teeth: {} = {}", terms.format(" + "), gears.score());
}

fn way(direction: i64) -> &'static str {
    if direction > 0 { "clockwise" } else { "counter-clockwise" }
}

fn draw_rings(gears: &Gears, output: &mut Output) {
    let mut rows = [const { String::new() }; 5];
    for gear in 0..4 {
        let [n, ne, e, se, s, sw, w, nw] =
            std::array::from_fn(|place| gears.tooth(gear, place as i64));
        let contact = match gear {
            0 => "  ",
            _ if gears.differ(gear - 1, gear) => " != ",
            _ => " == ",
        };
        let gap = " ".repeat(contact.len());
        rows[0] += &format!("{gap}    {n}    ");
        rows[1] += &format!("{gap} {nw}     {ne} ");
        rows[2] += &format!("{contact}{w}  ({})  {e}", gear + 1);
        rows[3] += &format!("{gap} {sw}     {se} ");
        rows[4] += &format!("{gap}    {s}    ");
    }
    writeln!(output, "\n{}\n", rows.iter().map(|row| row.trim_end()).format("\n"));
}
