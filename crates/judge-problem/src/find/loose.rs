//! A `.rs` file that belongs to no package. It gets one of its own, under `target/` beside it.

use super::overrides::Overrides;
use super::{link, loose_package, scan};
use crate::{
    Case, Cases, Example, Judges, Problem, Role, Settings, judge_command, path_list, short_path,
};
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde_json::Map;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// `file` is an absolute path.
pub(super) fn problem(file: &Path, judges: &Judges, overrides: &Overrides) -> Result<Problem> {
    let shown = short_path(file);
    let text =
        fs::read_to_string(file).with_context(|| format!("cannot read {shown} as UTF-8 text"))?;
    let name = file.to_str().and(file.file_stem()).and_then(|stem| stem.to_str());
    let name = name.with_context(|| format!("Cargo takes only paths in UTF-8; rename {shown}"))?;
    let root = file.parent().unwrap_or(file);

    let (own_case, beside): (Vec<_>, Vec<_>) =
        Cases::directly_in(root)?.into_iter().partition(|case| case.name == name);
    let (mut settings, edition) =
        settings_in(&text).with_context(|| format!("fix the `// judge:` comments in {shown}"))?;
    let mut notes = Vec::from_iter(unclaimed_cases_note(root, name, &beside)?);
    let linked = scan::comment_words(&text)
        .into_iter()
        .filter_map(|word| Some((link::judge_of_problem(&word, judges)?, word)));
    let linked = linked.unique_by(|(judge, _)| &judge.name).collect_vec();
    let judge = match (overrides.judge.as_ref().or(settings.judge.as_ref()), &linked[..]) {
        (None, [(first, _), others @ ..]) => {
            notes.extend(others.first().map(|(other, _)| {
                let (first, other) = (&first.name, &other.name);
                format!("its comments link to problems of {first} and {other}; {first} is first, and --judge picks another")
            }));
            first
        }
        (name, _) => judges.get(name.map(String::as_str))?,
    };
    if judge.calls_solution {
        bail!(
            "{0} calls your function, and such a problem is a package; run `{1} init` in an empty folder, then \
             `{1} new {0}-ID`, and move this code to its src/lib.rs",
            judge.name,
            judge_command()
        );
    }
    settings.url = settings.url.or(linked.first().map(|(_, link)| link.clone()));

    let examples = Role::ALL.into_iter().filter_map(|role| {
        let main_file = root.join(format!("{name}-{role}.rs"));
        let example = Example { name: role.to_string(), main_file, required_features: Vec::new() };
        example.main_file.is_file().then_some((role, example))
    });
    let examples = examples.collect();
    let cases_dir = root.join("judge-data").join(name);
    Ok(Problem {
        name: name.into(),
        argument: quoted(&shown),
        sources: loose_package::sources(
            file,
            judge,
            overrides.edition.as_ref().or(edition.as_ref()),
        ),
        judge: judge.clone(),
        settings,
        settings_file: file.into(),
        folder: root.into(),
        examples,
        example_prefix: root.join(format!("{name}-")),
        other_cases: own_case,
        cases_file: None,
        snapshots_dir: cases_dir.join("snapshots"),
        cases_dir,
        root: root.into(),
        target_dir: root.join("target"),
        notes,
    })
}

/// The settings that the file's comments give, and its edition.
fn settings_in(text: &str) -> Result<(Settings, Option<String>)> {
    let mut table: Map<_, _> = toml::from_str(&scan::setting_lines(text).join("\n"))?;
    let edition = table.remove("edition").map(|year| year.to_string().replace('"', ""));
    let settings = Settings::parse(&table.into())?;
    ensure!(
        settings.grader.is_none() && settings.features.is_empty(),
        "a grader and features need a package, which `{} new` makes",
        judge_command()
    );
    Ok((settings, edition))
}

/// Names those of the `cases` in `folder` that no solution there runs, since they may be meant for `name`.
fn unclaimed_cases_note(folder: &Path, name: &str, cases: &[Case]) -> Result<Option<String>> {
    let files =
        folder.read_dir()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    let solutions: BTreeSet<_> =
        files.filter_map(|file| Some(file.strip_suffix(".rs")?.to_owned())).collect();
    let is_unclaimed = |case: &&Case| {
        let mut starts =
            case.name.char_indices().map(|(end, _)| &case.name[..end]).chain([&*case.name]);
        case.has_answer()
            && starts.rfind(|&start| solutions.contains(start)).is_none_or(|owner| owner == name)
    };
    let inputs = cases.iter().filter(is_unclaimed).filter_map(Case::input_path).collect_vec();
    let place = short_path(&folder.join("judge-data").join(name));
    Ok(path_list(&inputs).map(|inputs| {
        format!("not run: {inputs}; move such cases into {place}/ if they are this problem's")
    }))
}

/// Whether the file has a `main`, and is no helper of another such as `1000-generator.rs`.
pub(super) fn is_solution(file: &Path) -> bool {
    solution_served_by(file).is_none()
        && fs::read_to_string(file).is_ok_and(|text| scan::has_main(&text))
}

/// `1000.rs` for `1000-generator.rs`, `1000.in` or `judge-data/1000/a.in`, if it is there.
pub fn solution_served_by(file: &Path) -> Option<PathBuf> {
    let helpers = Role::ALL.into_iter().map(|role| format!("-{role}.rs"));
    let endings = helpers.chain([".in", ".out", ".ans"].map(String::from));
    let beside = endings
        .filter_map(|ending| Some(format!("{}.rs", file.to_str()?.strip_suffix(&ending)?).into()));
    let above = file.ancestors().filter_map(|folder| {
        let data = folder.parent().filter(|it| it.ends_with("judge-data"))?;
        Some(data.with_file_name(format!("{}.rs", folder.file_name()?.to_str()?)))
    });
    beside.chain(above).find(|solution: &PathBuf| solution.is_file())
}

/// As a shell needs it.
pub(super) fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.into(), Into::into)
}
