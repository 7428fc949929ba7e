//! One number for everything that a problem's verdicts depend on.

use judge_problem::{Case, Problem, Role, digest};
use judge_runner::Program;
use judge_runner::{Rules, snapshot};
use object::read::elf::{ElfFile64, SectionHeader};
use object::{Endianness, Object, ObjectSection};
use std::{env, fs};

/// The number for a run of `program` on `cases`, or `None` if something is unknown. That is so with
/// a checker or an interactor of the user's, which may read any file.
pub(super) fn of_run(
    problem: &Problem,
    program: &Program,
    rules: &Rules,
    cases: &[Case],
) -> Option<u64> {
    if problem.has(Role::Interactor)
        || problem.has(Role::Checker) && !problem.has_self_contained_checker
    {
        return None;
    }
    let programs: Vec<_> =
        [program].into_iter().chain(&rules.checker).map(of_program).collect::<Option<_>>()?;
    let orphans = snapshot::orphans(&problem.snapshots_dir, cases);
    let cases: Vec<_> = cases.iter().map(of_case).collect::<Option<_>>()?;
    // Another release may judge differently.
    let tool = env::current_exe().and_then(|path| path.metadata()?.modified()).ok()?;
    let all = format!(
        "{programs:?} {cases:?} {orphans:?} {:?} {:?} {tool:?}",
        problem.settings, problem.judge
    );
    Some(digest::of(all.as_bytes()))
}

fn of_case(case: &Case) -> Option<String> {
    let input = digest::of_reader(case.open_input().ok()?).ok()?;
    let answer = if case.has_answer() {
        Some(digest::of_reader(case.open_answer().ok()?).ok()?)
    } else {
        None
    };
    let snapshot = case.snapshot.as_deref().and_then(digest::of_file);
    Some(format!("{:?}", (&case.name, input, answer, snapshot, case.time_limit, case.comparison)))
}

/// A hash of what is loaded into memory. Symbols and the build id change with code that is never called.
fn of_program(program: &Program) -> Option<u64> {
    let bytes = fs::read(program.path()).ok()?;
    let Ok(elf) = ElfFile64::<Endianness>::parse(&*bytes) else { return Some(digest::of(&bytes)) };
    let mut parts = vec![(elf.entry(), 0, 0)];
    for section in elf.sections() {
        let is_loaded =
            section.elf_section_header().sh_flags(elf.endian()).contains(object::elf::SHF_ALLOC);
        if is_loaded && section.name() != Ok(".note.gnu.build-id") {
            parts.push((section.address(), section.size(), digest::of(section.data().ok()?)));
        }
    }
    // A file can be stripped of its section table.
    Some(digest::of(
        if parts.len() > 1 { format!("{parts:?}").into_bytes() } else { bytes.clone() }.as_slice(),
    ))
}
