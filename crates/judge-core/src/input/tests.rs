//! The fast paths against a reader that is plainly right, however the input is cut into reads.

use crate::gears::{GearTrain, Move};
use crate::run::capture;
use crate::{Choices, Input, Outcome, Output, Result};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use proptest::{collection::vec, sample::Index, sample::select};
use std::fmt::Display;
use std::io::Read;
use std::str::FromStr;

const BLANKS: [char; 7] = [' ', '\n', '\r', '\t', '\u{a0}', '\u{3000}', '\u{feff}'];
const BUFFER: usize = 1 << 16;

fn seeded() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases: 400, rng_seed, failure_persistence: None, ..Default::default() }
}

/// Joins tokens with blanks. Half the texts are indented so that they cross the buffer's end.
fn text(token: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let gap = prop_oneof![
        4 => select(&[" ", "\n"][..]).prop_map(String::from),
        1 => vec(select(&BLANKS[..]), 1..4).prop_map(String::from_iter),
    ];
    let indent = prop_oneof![Just(0), BUFFER - 100..BUFFER];
    (indent, vec((token, gap), 0..40), any::<bool>()).prop_map(|(indent, tokens, cut)| {
        let body: String = tokens.into_iter().map(|(token, gap)| token + &gap).collect();
        let body = if cut { body.trim_end_matches(BLANKS) } else { &body };
        " \n\n\n".repeat(indent / 4) + &" ".repeat(indent % 4) + body
    })
}

fn read_sizes() -> impl Strategy<Value = Vec<usize>> {
    prop_oneof![Just(vec![1]), Just(vec![BUFFER]), vec(1..40_usize, 1..8)]
}

fn number() -> impl Strategy<Value = String> {
    let digits = vec(0..10_u8, 0..22).prop_map(|digits| digits.iter().join(""));
    let edges = [i64::MIN.into(), i64::MAX.into(), u64::MAX.into(), 255, 0_i128];
    prop_oneof![
        20 => (any::<i64>(), 0..64_u32).prop_map(|(bits, shift)| (bits >> shift).to_string()),
        20 => (any::<u64>(), 0..64_u32).prop_map(|(bits, shift)| (bits >> shift).to_string()),
        2 => (select(edges.to_vec()), -1..=1_i128).prop_map(|(edge, off)| (edge + off).to_string()),
        2 => (select(&["", "-", "+", "--"][..]), digits, select(&["", "", "x", ":", "/", "é"][..]))
            .prop_map(|(sign, digits, tail)| format!("{sign}{digits}{tail}")),
    ]
}

fn run_in_pieces(
    text: impl AsRef<[u8]>,
    sizes: &[usize],
    mut read_one: impl FnMut(&mut Input, &mut Output) -> Result<()>,
) -> Outcome {
    let (mut rest, mut sizes) = (text.as_ref(), sizes.iter().cycle());
    let mut source = |buffer: &mut [u8]| {
        let len = buffer.len().min(*sizes.next()?);
        rest.read(&mut buffer[..len]).ok()
    };
    capture(&mut source, |input, output| {
        loop {
            read_one(input, output)?;
        }
    })
}

/// Each token, with its line.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.split('\n'));
    let all = lines.flat_map(|(line, text)| text.split(BLANKS).map(move |token| (line, token)));
    all.filter(|(_, token)| !token.is_empty())
}

/// Asserts that `outcome` shows every token that `parse` takes, and then the first it refuses.
fn assert_reads<T: Display>(text: &str, outcome: &Outcome, parse: impl Fn(&str) -> Option<T>) {
    let good = tokens(text).map_while(|(_, token)| parse(token));
    assert_eq!(outcome.stdout, good.map(|value| format!("{value}\n")).join(""));
    let complaint = match tokens(text).find(|(_, token)| parse(token).is_none()) {
        Some((line, token)) => format!("error: line {line}: expected it, found \"{token}\""),
        None => "error: end of input: expected it, found nothing".into(),
    };
    assert!(outcome.stderr.starts_with(&complaint), "{:?} is not {complaint:?}", outcome.stderr);
}

fn assert_reads_ints<T>(text: &str, sizes: &[usize])
where
    T: TryFrom<i64> + FromStr + PartialOrd + Display + crate::Print,
{
    let outcome =
        run_in_pieces(text, sizes, |input, output| input.int::<T>("it").map(|n| output.line(n)));
    assert_reads(text, &outcome, |token| token.parse::<T>().ok());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn integers_read_as_std_parses_them(text in text(number()), sizes in read_sizes()) {
        assert_reads_ints::<i128>(&text, &sizes);
        assert_reads_ints::<i64>(&text, &sizes);
        assert_reads_ints::<u64>(&text, &sizes);
        assert_reads_ints::<i8>(&text, &sizes);
    }

    #[test]
    fn words_are_the_tokens(text in text(number()), sizes in read_sizes()) {
        let outcome =
            run_in_pieces(&text, &sizes, |input, output| input.word("it").map(|w| output.line(w)));
        assert_reads(&text, &outcome, |token| Some(token.to_owned()));
    }

    #[test]
    fn choices_read_as_a_search_finds_them(
        text in text(prop_oneof![
            20 => select(&["12", "3", "-1", "1", "Q", "push"][..]),
            1 => select(&["123", "-", "13", "q", "S", "1Q", "pus", "-12", "3é"][..]),
        ].prop_map(String::from)),
        sizes in read_sizes(),
    ) {
        // "12", "1" and "Q" contest one slot.
        const ALLOWED: &[&str] = &["12", "3", "-1", "1", "Q", "push"];
        const CHOICES: Choices = Choices::new("it", ALLOWED);
        let outcome = run_in_pieces(&text, &sizes, |input, output| {
            input.choice(&CHOICES).map(|index| output.line(index))
        });
        assert_reads(&text, &outcome, |token| ALLOWED.iter().position(|&known| known == token));
    }

    #[test]
    fn spaced_gears_read_as_packed_ones(
        teeth in vec(select(&["0", "1"][..]), 32),
        gaps in vec(prop_oneof![30 => Just(' '), 1 => select(&BLANKS[..])], 32),
        indent in BUFFER - 70..BUFFER,
        sizes in read_sizes(),
    ) {
        let show = |input: &mut Input, output: &mut Output| {
            GearTrain::read(input).map(|train| writeln!(output, "{train:?}"))
        };
        let packed = teeth.chunks(8).map(|gear| gear.concat()).join("\n");
        let spaced = teeth.iter().zip(gaps).map(|(tooth, gap)| format!("{tooth}{gap}")).join("");
        let expected = run_in_pieces(&packed, &[1], show).stdout;
        prop_assert!(expected.starts_with("GearTrain"));
        prop_assert_eq!(run_in_pieces(" ".repeat(indent) + &spaced, &sizes, show).stdout, expected);
    }

    #[test]
    fn rows_read_whole_as_they_do_byte_by_byte(
        rows in (1..30_usize).prop_flat_map(|width| vec(vec(2..=7_u8, width), 1..4)),
        separator in select(&["", " "][..]),
        damage in vec((any::<Index>(), select(&b"1289 \n\t:/\x10\xb2"[..])), 0..2),
    ) {
        let width = rows[0].len();
        let mut bytes = rows.iter().map(|row| row.iter().join(separator) + "\n").join("").into_bytes();
        damage.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        let show = |input: &mut Input, output: &mut Output| {
            input.has_more();
            input.digits(width, 2..=7, "it").map(|row| output.line(row))
        };
        let outcome = run_in_pieces(&bytes, &[BUFFER], show);
        if damage.is_empty() {
            let spaced = rows.iter().map(|row| row.iter().join(" ") + "\n").join("");
            prop_assert_eq!(&outcome.stdout, &spaced);
        }
        prop_assert_eq!(outcome, run_in_pieces(&bytes, &[1], show));
    }

    #[test]
    fn lines_read_as_std_splits_them(
        lines in vec(vec(select(&[" ", "a", "é", "\t"][..]), 0..30), 0..20),
        ending in select(&["\n", "\r\n"][..]),
        sizes in read_sizes(),
    ) {
        let join = |ending| lines.iter().map(|line| line.concat() + ending).join("");
        let outcome = run_in_pieces(join(ending), &sizes, |input, output| {
            input.line("it").map(|line| output.line(line))
        });
        prop_assert_eq!(outcome.stdout, join("\n"));
        let outcome = crate::run_on("\u{feff}".to_owned() + &join(ending), |input, output| {
            while let Some(line) = input.next_line()? {
                output.line(line);
            }
            Ok(())
        });
        prop_assert_eq!(outcome.stdout, join("\n"));
    }

    #[test]
    fn damage_gives_one_line_however_the_input_is_cut(
        damage in vec((any::<Index>(), select(&b"-019 \n\0\xc2\xe2\xef\xff"[..])), 1..4),
        sizes in read_sizes(),
    ) {
        let gears = "0 1 0 1 1 1 0 0\r\n".repeat(3) + "01101001";
        let mut bytes = format!("-1234567890\u{a0}{gears}\n3 -1 0.5 낱말\n").repeat(3).into_bytes();
        damage.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        let read_all = |input: &mut Input, output: &mut Output| {
            let (number, mut train) = (input.int::<i32>("it")?, GearTrain::read(input)?);
            train.turn(Move::read(input)?);
            let (float, word) = (input.parse::<f64>("it")?, input.word("it")?);
            writeln!(output, "{number} {train:?} {float} {word}");
            Ok(())
        };
        let outcome = run_in_pieces(&bytes, &sizes, read_all);
        prop_assert_eq!((outcome.status, outcome.stderr.lines().count()), (1, 1));
        prop_assert_eq!(outcome, run_in_pieces(&bytes, &[1], read_all));
    }
}

#[test]
fn a_failed_read_is_not_the_end_of_the_input() {
    let mut reads = [Some(1), None].into_iter();
    let mut source = |buffer: &mut [u8]| {
        buffer[0] = b'7';
        reads.next()?
    };
    let outcome = capture(&mut source, |input, _| input.count("N").map(drop));
    assert_eq!((outcome.status, &*outcome.stderr), (1, "error: cannot read the input\n"));
}

#[rstest::rstest]
#[case::int("-12\n", |input: &mut Input| input.int::<i32>("it").map(drop))]
#[case::ints("1 2\r\n", |input: &mut Input| input.ints::<u8>(2, "it").map(drop))]
#[case::float("0.5\n", |input: &mut Input| input.parse::<f64>("it").map(drop))]
#[case::hangul("예\n", |input: &mut Input| input.word("it").map(drop))]
#[case::starts_like_a_blank("¿\n", |input: &mut Input| input.word("it").map(drop))]
#[case::line("a b\n", |input: &mut Input| input.next_line().map(drop))]
#[case::digits("01234567\n", |input: &mut Input| input.digits(8, 0..=9, "it").map(drop))]
#[case::grid("가\n", |input: &mut Input| input.char_grid(1, 1, "it").map(drop))]
fn a_reply_is_read_without_waiting_for_more(
    #[case] reply: &str,
    #[case] read: fn(&mut Input) -> Result<()>,
    #[values(1, BUFFER)] piece: usize,
) {
    let mut pieces = reply.as_bytes().chunks(piece);
    let mut judge = |buffer: &mut [u8]| pieces.next().expect("it would wait").read(buffer).ok();
    let outcome = capture(&mut judge, |input, output| {
        output.flush();
        read(input)
    });
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
}

#[test]
fn an_endless_token_is_refused() {
    let mut endless = |buffer: &mut [u8]| {
        buffer.fill(b'0');
        Some(buffer.len())
    };
    assert_eq!(capture(&mut endless, |input, _| input.count("N").map(drop)).status, 1);
    assert_eq!(
        capture(&mut endless, |input, _| input.digits(9, 0..=9, "a row").map(drop)).status,
        1
    );
    let word = capture(&mut endless, |input, _| input.word("a name").map(drop));
    assert!(word.stderr.starts_with("error: line 1: expected text of at most 16 MiB"));
    assert_eq!(capture(&mut endless, |input, _| input.parse::<f64>("X").map(drop)), word);
}
