//! Compares the C++ with the wasmi interpreter, on random modules.

use super::compiler::{SANITIZED, STRICT};
use super::generator::{self, FUNCTIONS, interesting_bits};
use super::{Call, run};
use crate::wasm::Module;
use fastrand::Rng;
use rstest::rstest;
use wasmi::{Engine, Linker, Store};
use wast::parser::{self, ParseBuffer};

const CALLS_PER_FUNCTION: usize = 20;

#[rstest]
#[case::optimised(STRICT, 0..4)]
#[case::sanitized(SANITIZED, 4..8)]
#[ignore = "needs g++"]
fn random_modules_agree_with_wasmi(#[case] flags: &str, #[case] seeds: std::ops::Range<u64>) {
    seeds
        .zip(["i32", "i64"].iter().cycle())
        .for_each(|(seed, address)| compare(seed, address, flags));
}

fn compare(seed: u64, address: &str, flags: &str) {
    let mut rng = Rng::with_seed(seed);
    let text = generator::module(&mut rng, address);
    let buffer = ParseBuffer::new(&text).unwrap();
    let wasm = parser::parse::<wast::Wat>(&buffer).unwrap().encode().unwrap();
    let module = Module::parse(&wasm).unwrap();
    let names = (0..FUNCTIONS * CALLS_PER_FUNCTION)
        .flat_map(|turn| [format!("f{}", turn % FUNCTIONS), "state".into()]);

    let mut store = Store::new(&Engine::default(), ());
    let reference = wasmi::Module::new(store.engine(), &wasm).unwrap();
    let instance =
        Linker::new(store.engine()).instantiate_and_start(&mut store, &reference).unwrap();
    let (mut calls, mut expected) = (Vec::new(), Vec::new());
    for name in names {
        let (a, b) = (interesting_bits(&mut rng) as u32, interesting_bits(&mut rng));
        let function = instance.get_typed_func::<_, (u64, u32)>(&store, &name).unwrap();
        let results = function.call(&mut store, (a, b)).ok();
        calls.push(Call { function: module.exports[&*name], args: vec![a.into(), b] });
        expected.push((name, results.map(|(first, second)| vec![first, second.into()])));
    }

    let returned = expected.iter().filter(|(name, outcome)| name != "state" && outcome.is_some());
    assert!(returned.count() >= FUNCTIONS, "seed {seed} traps too often to test anything");
    for (actual, (name, expected)) in run(&module, &calls, flags).into_iter().zip(expected) {
        assert_eq!(actual, expected, "seed {seed}, function {name}");
    }
}
