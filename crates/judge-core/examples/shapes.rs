//! A small solution for each everyday shape of problem. The input's first word picks one.

use itertools::Itertools;
use judge_core::{Error, Input, Output, Result, decimals};

/// N numbers, sorted.
fn numbers(input: &mut Input, output: &mut Output) -> Result<()> {
    let n = input.int("N")?;
    output.joined(input.ints::<i64>(n, "A")?.into_iter().sorted_unstable(), " ");
    Ok(())
}

/// A grid of characters, mirrored.
fn grid(input: &mut Input, output: &mut Output) -> Result<()> {
    let (height, width) = (input.int("H")?, input.int("W")?);
    for row in input.char_grid(height, width, "a row")? {
        output.joined(row.iter().rev(), "");
    }
    Ok(())
}

/// BOJ 11719: every line as it stands.
fn lines(input: &mut Input, output: &mut Output) -> Result<()> {
    while let Some(line) = input.next_line()? {
        output.line(line);
    }
    Ok(())
}

/// BOJ 10757: the sum of two numbers of up to 10,000 digits.
fn big(input: &mut Input, output: &mut Output) -> Result<()> {
    let (a, b): (String, String) = (input.parse("A")?, input.parse("B")?);
    let (mut sum, mut carry) = (Vec::new(), 0);
    for column in a.bytes().rev().zip_longest(b.bytes().rev()) {
        let (a, b) = column.or(b'0', b'0');
        carry += (a - b'0') + (b - b'0');
        sum.push(carry % 10);
        carry /= 10;
    }
    sum.extend((carry > 0).then_some(carry));
    output.joined(sum.iter().rev(), "");
    Ok(())
}

/// BOJ 1008: A / B, in full and to three places.
fn floats(input: &mut Input, output: &mut Output) -> Result<()> {
    let quotient = input.parse::<f64>("A")? / input.parse::<f64>("B")?;
    output.line((quotient, decimals(quotient, 3)));
    Ok(())
}

/// Finds a number from 1 to 100 by asking.
fn interactive(input: &mut Input, output: &mut Output) -> Result<()> {
    let (mut low, mut high) = (1, 100);
    while low < high {
        let middle = (low + high) / 2;
        output.line(('?', middle));
        output.flush();
        match input.parse("< or >")? {
            '>' => low = middle + 1,
            _ => high = middle,
        }
    }
    output.line(('!', low));
    Ok(())
}

/// Stops at the first number whose square passes N.
fn exit(input: &mut Input, output: &mut Output) -> Result<()> {
    let n = input.count("N")?;
    if let Some(root) = (1..=n).find(|root| root * root > n) {
        output.line(root);
        output.flush();
        std::process::exit(0);
    }
    Ok(())
}

/// Quotients, until a zero makes it panic.
fn panic(input: &mut Input, output: &mut Output) -> Result<()> {
    while input.has_more() {
        output.line(100 / input.int::<i32>("a divisor")?);
    }
    Ok(())
}

/// As in SWEA 1954: `#t`, and then a grid.
fn numbered_grids(input: &mut Input, output: &mut Output) -> Result<()> {
    for case in 1..=input.count("T")? {
        let n: u32 = input.int("N")?;
        output.numbered_lines(case, (0..n).map(|row| (row * n..(row + 1) * n).collect_vec()));
    }
    Ok(())
}

/// As in SWEA 1206: ten cases, and no T.
fn ten_cases(input: &mut Input, output: &mut Output) -> Result<()> {
    for case in 1..=10 {
        output.numbered(case, 2 * input.int::<i32>("N")?);
    }
    Ok(())
}

/// A check of the solution's own.
fn tree(input: &mut Input, _: &mut Output) -> Result<()> {
    if input.count("N")? != input.count("M")? + 1 {
        return Err(Error::expected("a tree"));
    }
    Ok(())
}

fn main() {
    judge_core::run(|input, output| match &*input.word("a shape")? {
        "numbers" => numbers(input, output),
        "grid" => grid(input, output),
        "lines" => lines(input, output),
        "big" => big(input, output),
        "floats" => floats(input, output),
        "interactive" => interactive(input, output),
        "exit" => exit(input, output),
        "panic" => panic(input, output),
        "numbered-grids" => numbered_grids(input, output),
        "ten-cases" => ten_cases(input, output),
        "tree" => tree(input, output),
        _ => Err(Error::expected("a known shape")),
    })
}
