use crate::Rng;

/// The `main` of a problem's generator: takes `SEED SIZE` from the command line, and prints what
/// `generate` makes of them. A greater size should give a longer input; the least is 1.
pub fn run_generator(generate: impl FnOnce(&mut Rng, usize) -> String) -> std::process::ExitCode {
    use std::io::Write;
    let arguments: Vec<_> = std::env::args().skip(1).map(|text| text.parse::<u64>()).collect();
    let [Ok(seed), Ok(size @ 1..)] = arguments[..] else {
        eprintln!("usage: generator SEED SIZE, with a SIZE of at least 1");
        return 2.into();
    };
    let input = generate(&mut Rng::with_seed(seed), size as usize);
    u8::from(std::io::stdout().write_all(input.as_bytes()).is_err()).into()
}
