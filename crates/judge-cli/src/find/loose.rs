//! A `.rs` file that belongs to no package. It gets one of its own, under `target/` beside it.

use super::overrides::Overrides;
use super::{link, scan};
use crate::store;
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use judge_problem::{
    Case, Cases, Example, Judge, Judges, Language, LocalPackage, Problem, ProvidedCrate, Role,
    Settings, Sources, digest, judge_command, path_list, short_path,
};
use serde_json::{Map, json};
use std::collections::{BTreeMap, BTreeSet};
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
    let judge = match (overrides.judge.name.as_ref().or(settings.judge.as_ref()), &linked[..]) {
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
        sources: package(file, &examples, judge, overrides.edition.as_ref().or(edition.as_ref()))?,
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
pub(crate) fn solution_served_by(file: &Path) -> Option<PathBuf> {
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

/// Writes a manifest that has the judge's crates which the files name.
fn package(
    file: &Path,
    examples: &BTreeMap<Role, Example>,
    judge: &Judge,
    edition: Option<&String>,
) -> Result<Sources> {
    let (root, rust) = (file.parent().unwrap_or(file), judge.compiler(Language::Rust));
    let edition = edition.map_or_else(|| judge.edition_to_write_in().to_string(), String::clone);
    let named_in = |file: &Path| {
        let roots = scan::path_roots(file);
        rust.crates.iter().filter(move |provided| roots.contains(&provided.library_name()))
    };
    let table = |crates: &mut dyn Iterator<Item = &ProvidedCrate>| {
        let entry = |it: &ProvidedCrate| json!({"version": format!("={}", it.version), "features": it.features});
        crates.map(|it| (it.name.clone(), entry(it))).collect::<Map<_, _>>()
    };
    let dependencies = table(&mut named_in(file));
    // Cargo tells packages apart by name, and all of a folder's share one build folder.
    let key = format!("{:?} {} {edition}", file.file_name(), judge.name);
    let package = format!("solution-{:08x}", digest::of(key.as_bytes()) as u32);
    let example_tables = examples.values().map(|it| json!({"name": it.name, "path": it.main_file}));
    let manifest = toml::to_string(&json!({
        "package": {"name": package, "edition": edition, "resolver": "3"},
        "bin": [{"name": package, "path": file}],
        "example": example_tables.collect_vec(),
        "dependencies": dependencies,
        "dev-dependencies": table(&mut examples.values().flat_map(|it| named_in(&it.main_file))),
        "profile": {"dev": {"opt-level": 1}},
        "workspace": {},
    }))?;
    let folder = root.join("target/judge/loose").join(&package);
    let manifest_path = folder.join("Cargo.toml");
    if !root.join("target").exists() {
        store::create_folder(&root.join("target"))?;
        store::create(&root.join("target/.gitignore"), b"*\n")?;
    }
    if !fs::read_to_string(&manifest_path).is_ok_and(|old| old == manifest) {
        store::replace(&manifest_path, manifest.as_bytes())?;
        if let Some(lock) = largest_lock_file_beside(&folder).filter(|_| !dependencies.is_empty()) {
            store::replace(&folder.join("Cargo.lock"), &fs::read(lock)?)?;
        }
    }
    Ok(Sources {
        is_library: false,
        workspace_root: folder,
        binary: package.clone(),
        package,
        main_file: file.into(),
        features: Vec::new(),
        no_default_features: false,
        // So that a panic or a `dbg!` prints the same in every copy of the folder.
        rustc_flags: vec![format!("--remap-path-prefix={}=", root.display())],
        dependencies: dependencies.keys().cloned().collect(),
        local_packages: vec![LocalPackage {
            manifest_path: manifest_path.clone(),
            library: None,
            build_script: None,
        }],
        manifest_path,
        batch_key: String::new(),
        build_advice: Some(format!(
            "It was built in edition {edition}, with the crates of the judge `{}`; --edition and --judge choose others. \
             Any other crate needs a package, which `{} new` makes",
            judge.name,
            judge_command()
        )),
        edition,
    })
}

/// Starting from a neighbour's lock file reuses its compiled crates, and often needs no network.
fn largest_lock_file_beside(folder: &Path) -> Option<PathBuf> {
    let locks =
        folder.parent()?.read_dir().ok()?.flatten().map(|entry| entry.path().join("Cargo.lock"));
    locks.filter_map(|lock| Some((lock.metadata().ok()?.len(), lock))).max().map(|(_, lock)| lock)
}
