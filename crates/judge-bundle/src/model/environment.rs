//! The variables that `env!` sees while Cargo compiles a crate.
//!
//! Those of the user's shell are not among them, since the judge does not have them.

use std::collections::BTreeMap;

use cargo_metadata::{Package, Target};

#[derive(Clone, Default)]
pub(crate) struct Environment(BTreeMap<String, String>);

impl Environment {
    pub(crate) fn of(package: &Package, target: &Target) -> Self {
        fn text(value: Option<impl ToString>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        let version = &package.version;
        let variables = [
            ("CARGO_CRATE_NAME", target.name.replace('-', "_")),
            ("CARGO_MANIFEST_DIR", text(package.manifest_path.parent())),
            ("CARGO_MANIFEST_PATH", package.manifest_path.to_string()),
            ("CARGO_PKG_AUTHORS", package.authors.join(":")),
            ("CARGO_PKG_DESCRIPTION", text(package.description.as_ref())),
            ("CARGO_PKG_HOMEPAGE", text(package.homepage.as_ref())),
            ("CARGO_PKG_LICENSE", text(package.license.as_ref())),
            ("CARGO_PKG_LICENSE_FILE", text(package.license_file.as_ref())),
            ("CARGO_PKG_NAME", package.name.to_string()),
            ("CARGO_PKG_README", text(package.readme.as_ref())),
            ("CARGO_PKG_REPOSITORY", text(package.repository.as_ref())),
            ("CARGO_PKG_RUST_VERSION", text(package.rust_version.as_ref())),
            ("CARGO_PKG_VERSION", version.to_string()),
            ("CARGO_PKG_VERSION_MAJOR", version.major.to_string()),
            ("CARGO_PKG_VERSION_MINOR", version.minor.to_string()),
            ("CARGO_PKG_VERSION_PATCH", version.patch.to_string()),
            ("CARGO_PKG_VERSION_PRE", version.pre.to_string()),
        ];
        let binary = target.is_bin().then(|| ("CARGO_BIN_NAME", target.name.clone()));
        Self(
            variables.into_iter().chain(binary).map(|(name, value)| (name.into(), value)).collect(),
        )
    }

    pub(crate) fn set(&mut self, name: &str, value: &str) {
        self.0.insert(name.to_owned(), value.to_owned());
    }

    pub(crate) fn variables(&self) -> &BTreeMap<String, String> {
        &self.0
    }

    pub(crate) fn get(&self, name: &str) -> Option<String> {
        self.0.get(name).cloned()
    }
}
