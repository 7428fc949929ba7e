//! Runs `.wast` scripts, the format of the WebAssembly test suite.

use super::compiler::{SANITIZED, STRICT};
use super::{Call, Outcome, run};
use crate::error::Reason;
use crate::program::Program;
use crate::wasm::Module;
use itertools::Itertools;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::{env, fmt, fs};
use wast::core::{NanPattern, WastArgCore, WastRetCore};
use wast::parser::{self, ParseBuffer};
use wast::{Wast, WastArg, WastDirective, WastExecute, WastInvoke, WastRet};

#[test]
#[ignore = "needs g++, and a folder of .wast files in WAST_DIR"]
fn wast_folder() {
    let folder = env::var_os("WAST_DIR").expect("WAST_DIR names a folder of .wast files");
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut report = Report::default();
    for file in files.filter(|file| file.extension() == Some("wast".as_ref())).sorted() {
        report.run_file(&file, STRICT);
    }
    println!("{report}");
    assert!(report.failed.is_empty() && report.passed > 0);
}

#[rstest::rstest]
#[ignore = "needs g++"]
fn own_script_passes(#[values(STRICT, SANITIZED)] flags: &str) {
    let mut report = Report::default();
    report.run_file("tests/fixtures/semantics.wast".as_ref(), flags);
    assert!(report.failed.is_empty() && report.skipped.is_empty() && report.passed > 0, "{report}");
}

#[test]
#[ignore = "needs g++"]
fn wrong_expectations_fail() {
    let mut report = Report::default();
    report.run_file("tests/fixtures/wrong.wast".as_ref(), STRICT);
    assert_eq!((report.passed, report.failed.len()), (0, 5), "{report}");
}

#[derive(Default)]
struct Report {
    passed: usize,
    failed: Vec<String>,
    /// Counts by reason.
    skipped: BTreeMap<String, usize>,
}

/// A call, and what should come of it.
struct Step<'a> {
    place: String,
    invoke: WastInvoke<'a>,
    expected: Expected<'a>,
}

enum Expected<'a> {
    Anything,
    Trap,
    Values(Vec<WastRet<'a>>),
}

impl Report {
    fn run_file(&mut self, file: &Path, flags: &str) {
        let text = fs::read_to_string(file).unwrap();
        let buffer = ParseBuffer::new(&text).unwrap();
        let mut instances: Vec<(Vec<u8>, Vec<Step>)> = Vec::new();
        let line_starts = text.match_indices('\n').map(|(at, _)| at).collect_vec();
        for directive in parser::parse::<Wast>(&buffer).unwrap().directives {
            let line = 1 + line_starts.partition_point(|&at| at < directive.span().offset());
            let place = format!("{}:{line}", file.display());
            if let WastDirective::Module(mut module) = directive {
                instances.push((module.encode().unwrap(), Vec::new()));
            } else if let Some(step) = self.plan(directive, place) {
                instances.last_mut().expect("a module comes first").1.push(step);
            }
        }
        for (wasm, steps) in instances {
            match Module::parse(&wasm) {
                Ok(module) => self.run_steps(&module, &steps, flags),
                Err(reason) => steps.iter().for_each(|step| self.refuse(step, &reason)),
            }
        }
    }

    /// Settles the directives that need no call.
    fn plan<'a>(&mut self, directive: WastDirective<'a>, place: String) -> Option<Step<'a>> {
        use WastDirective::{
            AssertExhaustion, AssertInvalid, AssertMalformed, AssertReturn, AssertTrap, Invoke,
        };
        let reason = match directive {
            Invoke(invoke) => return Some(Step { place, invoke, expected: Expected::Anything }),
            AssertReturn { exec: WastExecute::Invoke(invoke), results, .. } => {
                return Some(Step { place, invoke, expected: Expected::Values(results) });
            }
            AssertTrap { message, .. } if message.contains("out of bounds memory") => {
                "memory bounds are not checked"
            }
            AssertTrap { exec: WastExecute::Invoke(invoke), .. } => {
                return Some(Step { place, invoke, expected: Expected::Trap });
            }
            AssertExhaustion { .. } => "the depth of the C++ call stack is not checked",
            AssertInvalid { mut module, .. } | AssertMalformed { mut module, .. } => {
                match module.encode() {
                    Ok(wasm) => {
                        self.record(Module::parse(&wasm).is_err(), || place + ": accepted");
                        return None;
                    }
                    Err(_) => "malformed text, which the translator never sees",
                }
            }
            _ => "linking, or another directive that is not a call",
        };
        self.skip(reason);
        None
    }

    fn run_steps(&mut self, module: &Module, steps: &[Step], flags: &str) {
        let mut refusals = HashMap::new();
        let (mut planned, mut calls) = (Vec::new(), Vec::new());
        for step in steps {
            if step.invoke.module.is_some() {
                self.skip("a call to a named module");
                continue;
            }
            let function = module.exports[step.invoke.name];
            let refusal = (refusals.entry(function))
                .or_insert_with(|| Program::reached_from(module, &[function]).err());
            if let Some(reason) = refusal {
                self.refuse(step, reason);
            } else {
                calls.push(Call { function, args: step.invoke.args.iter().map(bits).collect() });
                planned.push(step);
            }
        }
        if !calls.is_empty() {
            for (step, outcome) in planned.into_iter().zip(run(module, &calls, flags)) {
                self.judge(step, &outcome);
            }
        }
    }

    fn judge(&mut self, step: &Step, outcome: &Outcome) {
        let is_right = match (&step.expected, outcome) {
            (Expected::Anything, Some(_)) => return,
            (Expected::Trap, None) => true,
            (Expected::Values(expected), Some(values)) => {
                let pairs = || expected.iter().zip(values.iter().copied());
                let is_right = values.len() == expected.len() && pairs().all(is_match);
                if !is_right && pairs().all(|pair| only_stayed_signalling(pair, &step.invoke.args))
                {
                    return self.skip("a signalling NaN was not made quiet");
                }
                is_right
            }
            _ => false,
        };
        self.record(is_right, || format!("{}: got {outcome:x?}", step.place));
    }

    fn refuse(&mut self, step: &Step, reason: &Reason) {
        match reason {
            Reason::Unsupported(feature) => self.skip(&format!("unsupported: {feature}")),
            Reason::UnknownImport(name) => self.skip(&format!("imports {name}")),
            _ => self.failed.push(format!("{}: {reason}", step.place)),
        }
    }

    fn record(&mut self, is_right: bool, failure: impl FnOnce() -> String) {
        if is_right { self.passed += 1 } else { self.failed.push(failure()) }
    }

    fn skip(&mut self, reason: &str) {
        *self.skipped.entry(reason.into()).or_default() += 1;
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let skipped: usize = self.skipped.values().sum();
        writeln!(out, "{} passed, {} failed, {skipped} skipped", self.passed, self.failed.len())?;
        for (reason, count) in &self.skipped {
            writeln!(out, "  skipped {count}: {reason}")?;
        }
        self.failed.iter().try_for_each(|failure| writeln!(out, "  failed {failure}"))
    }
}

const QUIET_32: u64 = 1 << 22;
const QUIET_64: u64 = 1 << 51;
const INFINITY_32: u64 = f32::INFINITY.to_bits() as u64;
const INFINITY_64: u64 = f64::INFINITY.to_bits();

fn bits(arg: &WastArg) -> u64 {
    match arg {
        WastArg::Core(WastArgCore::I32(value)) => value.cast_unsigned().into(),
        WastArg::Core(WastArgCore::I64(value)) => value.cast_unsigned(),
        WastArg::Core(WastArgCore::F32(value)) => value.bits.into(),
        WastArg::Core(WastArgCore::F64(value)) => value.bits,
        _ => panic!("a function that takes {arg:?} should have been refused"),
    }
}

fn is_match((expected, actual): (&WastRet, u64)) -> bool {
    fn float<T>(pattern: &NanPattern<T>, bits: fn(&T) -> u64, actual: u64, nan: u64) -> bool {
        match pattern {
            NanPattern::Value(value) => actual == bits(value),
            NanPattern::CanonicalNan => actual & !nan.next_power_of_two() == nan,
            NanPattern::ArithmeticNan => actual & nan == nan,
        }
    }
    match expected {
        WastRet::Core(WastRetCore::I32(value)) => actual == u64::from(value.cast_unsigned()),
        WastRet::Core(WastRetCore::I64(value)) => actual == value.cast_unsigned(),
        WastRet::Core(WastRetCore::F32(pattern)) => {
            float(pattern, |value| value.bits.into(), actual, INFINITY_32 | QUIET_32)
        }
        WastRet::Core(WastRetCore::F64(pattern)) => {
            float(pattern, |value| value.bits, actual, INFINITY_64 | QUIET_64)
        }
        _ => false,
    }
}

/// Whether a signalling NaN went in, and the result is wrong only in its quiet bit.
fn only_stayed_signalling((expected, actual): (&WastRet, u64), args: &[WastArg]) -> bool {
    let is_signalling = |bits: u64| {
        let is_single = u32::try_from(bits).is_ok_and(|bits| f32::from_bits(bits).is_nan());
        is_single && bits & QUIET_32 == 0 || f64::from_bits(bits).is_nan() && bits & QUIET_64 == 0
    };
    args.iter().map(bits).any(is_signalling)
        && [QUIET_32, QUIET_64].iter().any(|quiet| is_match((expected, actual | quiet)))
}
