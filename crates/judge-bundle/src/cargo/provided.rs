//! Which packages of a build can be left to the judge.

use std::collections::{BTreeSet, HashMap};

use cargo_metadata::semver::{Version, VersionReq};
use cargo_metadata::{DependencyKind, Metadata, Package, PackageId};

use super::tree::Node;
use crate::model::{Error, ProvidedCrate};

/// Those that the judge has in a compatible version.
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
    Ok(provided)
}

fn are_compatible(first: &Version, second: &Version) -> bool {
    let requirement = VersionReq::parse(&format!("^{}", first.min(second)));
    requirement.is_ok_and(|requirement| requirement.matches(first.max(second)))
}

/// The `provided` packages that must be inlined after all if `user` is: those of which it needs a
/// feature that the judge does not enable.
pub(super) fn insufficient_for<'a>(
    user: &Node<'a>,
    nodes: &[Node<'a>],
    metadata: &Metadata,
    provided: &HashMap<&PackageId, &ProvidedCrate>,
) -> BTreeSet<&'a PackageId> {
    let lacks_feature = |node: &&Node| {
        provided.get(node.id).is_some_and(|offer| {
            let available = implied(&metadata[node.id], &offer.features);
            let mut wanted = requested(&metadata[user.id], &user.features, &metadata[node.id]);
            wanted.any(|it| node.features.iter().any(|on| on == it) && !available.contains(it))
        })
    };
    let direct = nodes.iter().filter(|node| user.depends_on(node.id));
    let mut pending: Vec<_> = direct.filter(lacks_feature).map(|node| node.id).collect();
    let mut found = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if provided.contains_key(id) && found.insert(id) {
            // The judge's crates that depend on it would use their own copy's types.
            pending.extend(nodes.iter().filter(|node| node.depends_on(id)).map(|node| node.id));
        }
    }
    found
}

/// The features of `dependency` that `user` enables, given `user`'s own `features`.
fn requested<'a>(
    user: &'a Package,
    features: &'a [String],
    dependency: &'a Package,
) -> impl Iterator<Item = &'a str> {
    let is_it = |it: &&cargo_metadata::Dependency| {
        dependency.name == it.name && it.kind != DependencyKind::Build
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
