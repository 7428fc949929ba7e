//! Builds the user's programs for this machine, with a judge's flags.
//!
//! A program is built from trimmed packages, which list only the crates that its code names. Where
//! those would not do, its real package is built instead.

mod flags;
mod scan;

mod request;

mod resolution;

mod trimmed;

mod attempt;
mod diagnostics;

pub use flags::{Flags, Profile};
pub use request::{Member, Origin, Request, Target};

use self::attempt::Attempt;
use self::resolution::Resolution;
use self::trimmed::Trimmer;
use crate::compilation::{Compilation, is_local};
use crate::error::{Error, Result, cannot_write};
use crate::events::{Event, report};
use crate::files::update;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use tempfile::TempDir;

/// A program or a static library, in a folder of its own.
#[derive(Debug)]
pub struct Built {
    pub folder: TempDir,
    pub file: OsString,
}

/// What became of each request, by its name. None means that it does not compile.
type Outcomes = BTreeMap<String, Result<Option<Built>>>;

/// Builds each program, and gives None for one that does not compile. [`Event::Diagnostics`] has
/// then said why. Programs that can share a Cargo command do, which keeps all processors busy.
pub fn build(requests: &[Request]) -> Vec<Result<Option<Built>>> {
    let (mut batches, mut namesakes) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for (place, request) in requests.iter().enumerate() {
        let package = request.member().map(|member| {
            // Cargo applies feature flags to every package that it is given.
            let has_flags = !member.features.is_empty() || member.no_default_features;
            let flags =
                has_flags.then_some((&member.id, &member.features, member.no_default_features));
            (&member.batch_key, member.has_dependencies, flags)
        });
        // Cargo would put two programs of one name at one path.
        let namesake =
            *namesakes.entry((&request.root, &request.name)).and_modify(|it| *it += 1).or_insert(0);
        let key = (&request.root, &request.flags, request.target(), package, namesake);
        batches.entry(key).or_default().push((place, request));
    }
    let mut results = BTreeMap::new();
    for entries in batches.into_values() {
        let batch: Vec<_> = entries.iter().map(|&(_, request)| request).collect();
        let mut outcomes = each_or_all(&batch, build_batch(&batch));
        for (place, request) in entries {
            results.insert(place, outcomes.remove(&request.name).unwrap_or(Ok(None)));
        }
    }
    results.into_values().collect()
}

fn build_batch(batch: &[&Request]) -> Result<Outcomes> {
    let resolution = match batch[0].member() {
        None => Resolution::default(),
        Some(member) if !member.has_dependencies => return build_whole(batch),
        Some(member) => match Resolution::of(batch, member) {
            Err(Error::Failed(words)) => {
                report(Event::Diagnostics(&words));
                return Ok(Outcomes::new());
            }
            resolved => resolved?,
        },
    };
    Ok(build_trimmed(batch, &resolution, &BTreeSet::new()))
}

fn build_whole(batch: &[&Request]) -> Result<Outcomes> {
    let Some(member) = batch.first().and_then(|it| it.member()) else { return Ok(Outcomes::new()) };
    conclude(batch, attempt::whole(batch, member)?, |rest| attempt::whole(rest, member))
}

/// `missed` are the crates that an earlier attempt left out, and rustc then asked for.
fn build_trimmed(
    batch: &[&Request],
    resolution: &Resolution,
    missed: &BTreeSet<String>,
) -> Outcomes {
    let trimmer = Trimmer::new(resolution, missed);
    let mut groups = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    for &request in batch {
        let trimmed = trimmer.trim(request);
        let group = groups.entry(trimmed.as_ref().map(|it| it.has_downloads)).or_default();
        group.0.push(request);
        group.1.extend(trimmed);
    }
    let build_group = |group: &[&Request], programs: Vec<trimmed::Trimmed>| {
        if programs.is_empty() {
            return build_whole(group);
        }
        let attempt = attempt::trimmed(group, &programs)?;
        let unresolved = attempt.compilation.unresolved_names();
        let omitted = programs.iter().flat_map(|program| &program.omitted);
        let mut more = missed.clone();
        more.extend(omitted.filter(|name| unresolved.contains(name.as_str())).cloned());
        if more.len() > missed.len() {
            drop(attempt);
            return Ok(build_trimmed(group, resolution, &more));
        }
        if group[0].member().is_some() && may_be_due_to_trimming(&attempt) {
            drop(attempt);
            return build_whole(group);
        }
        conclude(group, attempt, |rest| {
            let programs: Vec<_> = rest.iter().filter_map(|it| trimmer.trim(it)).collect();
            attempt::trimmed(rest, &programs)
        })
    };
    let groups = groups.into_values();
    groups
        .flat_map(|(group, programs)| each_or_all(&group, build_group(&group, programs)))
        .collect()
}

/// Whether the build failed in some other way than by an error in the user's own code.
fn may_be_due_to_trimming(Attempt { compilation, scratch, .. }: &Attempt) -> bool {
    let names_scratch = |it: &Path| compilation.diagnostics().contains(&*it.to_string_lossy());
    !compilation.succeeded
        && (compilation.failed_package().is_none()
            || compilation.errors().any(|error| !is_local(&error.package_id))
            || compilation.errors().any(|error| error.message.code.is_none())
                && scratch.as_deref().is_some_and(names_scratch))
}

/// Reports the diagnostics, and takes the programs that were built.
fn conclude(
    batch: &[&Request],
    mut attempt: Attempt,
    build_again: impl FnOnce(&[&Request]) -> Result<Attempt>,
) -> Result<Outcomes> {
    diagnostics::pass_on(&attempt.compilation, &batch[0].root);
    if let [only] = batch {
        update(
            &only.inputs_file(),
            serde_json::to_vec(&attempt.compilation.inputs).unwrap_or_default(),
        )?;
    }
    let mut built = batch.to_vec();
    built.retain(|request| product(&attempt.compilation, request).is_some());
    // Only a command that succeeds tells whether the programs that it reused are current.
    if !attempt.compilation.succeeded && !built.is_empty() {
        drop(attempt);
        attempt = build_again(&built)?;
        if !attempt.compilation.succeeded {
            diagnostics::pass_on(&attempt.compilation, &batch[0].root);
            built.clear();
        }
    }
    let outcome = |it: &Request| product(&attempt.compilation, it).map(copy_out).transpose();
    Ok(built.into_iter().map(|request| (request.name.clone(), outcome(request))).collect())
}

fn product<'a>(compilation: &'a Compilation, request: &Request) -> Option<&'a Path> {
    let Target::Wrapper(_) = request.target() else { return compilation.executable(&request.name) };
    let artifact = compilation.artifacts.iter().rfind(|it| it.target.name == request.name)?;
    Some(artifact.filenames.first()?.as_ref())
}

/// The next build may replace the file, since another package's program can have the same name.
fn copy_out(product: &Path) -> Result<Built> {
    let folder = tempfile::tempdir().map_err(cannot_write(&tempfile::env::temp_dir()))?;
    let file = product.file_name().unwrap_or_default().to_owned();
    let copy = folder.path().join(&file);
    fs::copy(product, &copy).map_err(cannot_write(&copy))?;
    Ok(Built { folder, file })
}

/// Makes an error of the whole batch each request's own.
fn each_or_all(batch: &[&Request], outcomes: Result<Outcomes>) -> Outcomes {
    outcomes.unwrap_or_else(|error| {
        batch.iter().map(|it| (it.name.clone(), Err(error.clone()))).collect()
    })
}
