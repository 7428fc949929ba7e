//! Which packages of a build can be left to the judge.

use std::collections::{BTreeSet, HashMap};

use cargo_metadata::semver::{Version, VersionReq};
use cargo_metadata::{DependencyKind, Metadata, Package, PackageId};

use super::tree::Node;
use crate::model::{Error, ProvidedCrate};

/// Those that the judge has in a compatible version, with all features that bundled code asks for.
pub(super) fn find<'a>(
    nodes: &'a [Node],
    metadata: &Metadata,
    offers: &'a [ProvidedCrate],
) -> Result<HashMap<&'a PackageId, &'a ProvidedCrate>, Error> {
    let mut provided = HashMap::new();
    for offer in offers {
        let version = offer.version.parse().map_err(|error| {
            let ProvidedCrate { package, version, .. } = offer;
            Error::new(format!(
                "the judge's `{package}` has no exact version in `{version}`: {error}"
            ))
        })?;
        let fits = |node: &&Node| {
            let package = &metadata[node.id];
            package.name == offer.package
                && package.source.as_ref().is_some_and(|source| source.is_crates_io())
                && are_compatible(&package.version, &version)
        };
        provided.extend(nodes.iter().filter(fits).map(|node| (node.id, offer)));
    }
    while let Some(lacking) = first_lacking(nodes, metadata, &provided) {
        // The judge's crates that depend on it would use their own copy's types, so bundle them
        // too.
        let mut bundled = vec![lacking];
        while let Some(id) = bundled.pop() {
            if provided.remove(id).is_some() {
                let uses = |node: &&Node| node.dependencies.iter().any(|edge| edge.1 == id);
                bundled.extend(nodes.iter().filter(uses).map(|node| node.id));
            }
        }
    }
    Ok(provided)
}

fn are_compatible(first: &Version, second: &Version) -> bool {
    let requirement = VersionReq::parse(&format!("^{}", first.min(second)));
    requirement.is_ok_and(|requirement| requirement.matches(first.max(second)))
}

/// A provided package for which bundled code needs a feature that the judge does not enable.
fn first_lacking<'a>(
    nodes: &'a [Node],
    metadata: &Metadata,
    provided: &HashMap<&PackageId, &ProvidedCrate>,
) -> Option<&'a PackageId> {
    let (mut seen, mut bundled) = (BTreeSet::new(), vec![&nodes[0]]);
    while let Some(user) = bundled.pop() {
        for &(_, id) in &user.dependencies {
            let node = nodes.iter().find(|node| node.id == id)?;
            if let Some(offer) = provided.get(id) {
                let available = implied(&metadata[id], &offer.features);
                let mut wanted = requested(&metadata[user.id], &user.features, &metadata[id]);
                if wanted
                    .any(|it| node.features.iter().any(|on| on == it) && !available.contains(it))
                {
                    return Some(id);
                }
            } else if seen.insert(id) && !metadata[id].targets.iter().any(|it| it.is_proc_macro()) {
                bundled.push(node);
            }
        }
    }
    None
}

/// The features of `dependency` that `user` enables, given `user`'s own `features`.
fn requested<'a>(
    user: &'a Package,
    features: &'a [String],
    dependency: &'a Package,
) -> impl Iterator<Item = &'a str> {
    let is_it = |it: &&cargo_metadata::Dependency| {
        dependency.name == it.name && it.kind == DependencyKind::Normal
    };
    user.dependencies.iter().filter(is_it).flat_map(move |declared| {
        let key = declared.rename.as_ref().unwrap_or(&declared.name);
        let entries = features.iter().filter_map(|it| user.features.get(it)).flatten();
        let forwarded = entries.filter_map(move |entry| {
            let (owner, feature) = entry.split_once('/')?;
            (owner.trim_end_matches('?') == key).then_some(feature)
        });
        declared.features.iter().map(String::as_str).chain(forwarded)
    })
}

/// The default features, `features`, and all that they turn on.
fn implied<'a>(package: &'a Package, features: &'a [String]) -> BTreeSet<&'a str> {
    let mut pending: Vec<_> = features.iter().map(String::as_str).chain(["default"]).collect();
    let mut found = BTreeSet::new();
    while let Some(feature) = pending.pop() {
        if found.insert(feature) {
            let entries = package.features.get(feature).into_iter().flatten();
            pending.extend(entries.filter_map(|entry| entry.split('/').next()));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("0.14.0", "0.14.3", true)]
    #[case("2.12.0", "2.11.0", true)]
    #[case("0.13.0", "0.14.0", false)]
    #[case("2.0.0", "1.9.0", false)]
    fn versions_are_compatible_as_cargo_says(
        #[case] used: &str,
        #[case] offered: &str,
        #[case] fit: bool,
    ) {
        assert_eq!(super::are_compatible(&used.parse().unwrap(), &offered.parse().unwrap()), fit);
    }
}
