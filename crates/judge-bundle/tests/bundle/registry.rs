//! Crates that competitive programmers use, at the versions in `fixtures/registry.lock`.

use std::path::Path;
use std::thread;

use itertools::Itertools;
use judge_bundle::Edition::{self, *};
use judge_cargo::{Toolchain, Wanted};
use rstest::rstest;

use crate::workspace::{Workspace, fixture, options};

#[rstest]
fn prints_what_cargo_builds(
    #[values("ac-library", "itertools-adaptors", "num-traits", "proconio")] name: &str,
) {
    let variants = [
        options(&[E2021], false, true),
        options(&[E2024], true, true),
        options(&[E2021], false, false),
    ];
    Workspace::new(&fixture(&format!("registry/{name}.txt"))).check(&variants, "rustc".as_ref());
}

#[test]
fn itertools_is_small_and_credited_once() {
    let workspace = Workspace::new(&fixture("registry/itertools-adaptors.txt"));
    let source = workspace.bundle("app", &options(&[E2021], true, true)).unwrap().source;
    assert!(source.len() <= 13_000, "{} bytes", source.len());
    assert_eq!(source.matches("Permission is hereby granted").count(), 1);
    assert!(source.contains("// itertools 0.16") && !source.contains("// either"));
}

#[test]
fn itertools_in_small_groups() {
    sweep(5, &[E2021, E2015, E2024], "rustc".as_ref());
}

#[test]
#[ignore = "takes over a minute, and needs Rust 1.63, which scripts/setup provides"]
fn itertools_one_use_at_a_time_on_the_oldest_judge() {
    sweep(
        1,
        &[E2015],
        &Toolchain::installed(Wanted::Release("1.63")).expect("Rust 1.63 is installed").rustc(),
    );
}

/// Bundles each group of uses on its own, so that other groups cannot keep what it needs.
/// Groups take turns at the editions, and at being minified.
fn sweep(group_size: usize, editions: &[Edition], rustc: &Path) {
    let program = |uses: &[&str]| {
        let prints = uses.iter().map(|it| format!("println!(\"{{:?}}\", {it});\n")).join("");
        let numbers = "fn v() -> std::vec::IntoIter<i32> { vec![3, 1, 4, 1, 5].into_iter() }";
        format!("use itertools::*;\n{numbers}\nfn main() {{\n{prints}}}")
    };
    let uses = fixture("itertools-uses.txt");
    let uses = uses.lines().collect_vec();
    let workspace = Workspace::new(&format!("--- app 2021 itertools@0.16\n{}", program(&uses)));
    let expected = workspace.expected();
    let expected = expected.lines().collect_vec();
    let groups =
        uses.chunks(group_size).zip_eq(expected.chunks(group_size)).enumerate().collect_vec();
    for (at, (uses, _)) in &groups {
        workspace.append(&format!("app/src/bin/group{at}.rs"), &program(uses));
    }
    let check = |&(at, (uses, expected)): &(usize, (&[&str], &[&str]))| {
        let options = options(&[editions[at % editions.len()]], at % 2 == 1, true);
        let bundle = workspace.bundle(&format!("group{at}"), &options).unwrap();
        assert_eq!(workspace.printed(&bundle, rustc).lines().collect_vec(), expected, "{uses:?}");
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for share in groups.chunks(groups.len().div_ceil(cores)) {
            scope.spawn(|| share.iter().for_each(check));
        }
    });
}
