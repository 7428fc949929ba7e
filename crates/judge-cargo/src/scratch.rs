//! Writes the packages that the tools have Cargo build in place of the user's own.

use crate::cargo::Cargo;
use crate::error::{Error, Result};
use crate::files::{read_toml, update};
use crate::toolchain::Toolchain;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const CRATES_IO: &str = "registry+https://github.com/rust-lang/crates.io-index";

/// One line under `[dependencies]`.
#[derive(Clone, Debug, Deserialize, Hash, PartialEq, Serialize)]
pub struct Dependency(Value);

impl Dependency {
    /// Exactly this version from crates.io, with its default features.
    pub fn from_crates_io(package: &str, version: &str) -> Self {
        Self(json!({"package": package, "version": format!("={version}")}))
    }

    /// The package in `folder`, with its default features.
    pub fn at(package: &str, folder: &Path) -> Self {
        Self(json!({"package": package, "path": folder.to_string_lossy()}))
    }

    /// Exactly this version from a `source` as a lock file writes it. None for an unknown kind.
    pub fn from_source(package: &str, version: &str, source: &str) -> Option<Self> {
        let Self(mut entry) = Self::from_crates_io(package, version);
        match source.split_once('+')? {
            _ if source == CRATES_IO => {}
            ("registry", index) => entry["registry-index"] = index.into(),
            ("sparse", _) => entry["registry-index"] = source.into(),
            ("git", place) => {
                // The form is `URL?branch=NAME#COMMIT`. The lock file keeps the commit.
                let (place, _commit) = place.split_once('#')?;
                let (url, reference) = place.split_once('?').unwrap_or((place, ""));
                if let Some((kind, name)) = reference.split_once('=') {
                    entry[kind] =
                        Some(name.replace("%2F", "/")).filter(|it| !it.contains('%'))?.into();
                }
                entry["git"] = url.into();
            }
            _ => return None,
        }
        Some(Self(entry))
    }

    /// Turns on `features`, and the default ones only `with_defaults`.
    pub fn with_features(mut self, features: &[String], with_defaults: bool) -> Self {
        self.0["features"] = features.into();
        self.0["default-features"] = with_defaults.into();
        self
    }
}

#[derive(Clone, Copy, Debug)]
pub enum TargetKind {
    Binary,
    Library,
    StaticLibrary,
    ProcMacro,
}

/// A package with one target.
#[derive(Clone, Debug)]
pub struct Package {
    /// Its folder in the workspace. Cargo tells two packages of one name apart by this alone, even
    /// in different workspaces.
    pub folder: String,
    /// The dependencies, by the name that the code knows each by.
    pub dependencies: BTreeMap<String, Dependency>,
    manifest: Value,
    /// The crate's root, if that is generated too.
    source: Option<(String, String)>,
}

impl Package {
    /// A package whose target of the same `name` has its root at `path`.
    pub fn new(name: &str, edition: &str, kind: TargetKind, path: &Path) -> Self {
        let mut target = json!({"name": name, "path": path.to_string_lossy()});
        match kind {
            TargetKind::StaticLibrary => target["crate-type"] = json!(["staticlib"]),
            TargetKind::ProcMacro => target["proc-macro"] = true.into(),
            _ => {}
        }
        let mut manifest =
            json!({"package": {"name": name, "version": "0.0.0", "edition": edition}});
        match kind {
            TargetKind::Binary => manifest["bin"] = json!([target]),
            _ => manifest["lib"] = target,
        }
        Self { folder: name.into(), dependencies: BTreeMap::new(), manifest, source: None }
    }

    /// A package whose root is `text`, in a file called `file`.
    pub fn with_source(
        name: &str,
        edition: &str,
        kind: TargetKind,
        file: &str,
        text: &str,
    ) -> Self {
        let source = Some((file.into(), text.into()));
        Self { source, ..Self::new(name, edition, kind, file.as_ref()) }
    }

    /// Gives the package a name of its own, and leaves the target's.
    pub fn named(mut self, name: &str) -> Self {
        self.manifest["package"]["name"] = name.into();
        self
    }

    /// Sets the value at a path of keys in the manifest.
    pub(crate) fn set(&mut self, keys: &[&str], value: impl Into<Value>) {
        let value = value.into();
        if !value.is_null() {
            *keys.iter().fold(&mut self.manifest, |table, &key| &mut table[key]) = value;
        }
    }

    /// Has a root file below `folder` reached by way of `link`, which leads to that folder.
    pub(crate) fn reach_through(&mut self, folder: &Path, link: &Path) {
        for pointer in ["/bin/0/path", "/lib/path"] {
            if let Some(Value::String(path)) = self.manifest.pointer_mut(pointer)
                && let Ok(rest) = Path::new(path).strip_prefix(folder)
            {
                *path = link.join(rest).to_string_lossy().into();
            }
        }
    }

    fn write(&self, folder: &Path, more: Map<String, Value>) -> Result<()> {
        let mut manifest = self.manifest.clone();
        manifest["dependencies"] = json!(self.dependencies);
        more.into_iter().for_each(|(key, value)| manifest[key] = value);
        if let Some((file, text)) = &self.source {
            update(&folder.join(file), text)?;
        }
        write_manifest(folder, &manifest)
    }
}

/// A workspace of generated packages.
#[derive(Clone, Debug)]
pub struct Scratch {
    folder: PathBuf,
    /// The root of the user's workspace that this one follows.
    model: Option<PathBuf>,
    /// The version of Cargo's resolver. 3 prefers versions that suit the compiler, and needs 1.84.
    resolver: &'static str,
}

impl Scratch {
    pub fn at(folder: PathBuf) -> Self {
        Self { folder, model: None, resolver: "3" }
    }

    /// Gives it the locked versions, the patches and the dev profile of the workspace at `root`.
    pub fn following(self, root: &Path) -> Self {
        Self { model: Some(root.into()), ..self }
    }

    /// Writes a workspace that is one package, and returns the path of its manifest.
    pub fn write_alone(&self, package: &Package) -> Result<PathBuf> {
        package.write(&self.folder, self.write_root(&[])?)?;
        Ok(self.folder.join("Cargo.toml"))
    }

    /// Writes a workspace with each package in its own folder, and returns the root's manifest.
    pub fn write(&self, packages: &[Package]) -> Result<PathBuf> {
        for package in packages {
            package.write(&self.folder.join(&package.folder), Map::new())?;
        }
        let members: Vec<_> = packages.iter().map(|package| &*package.folder).collect();
        write_manifest(&self.folder, &self.write_root(&members)?.into())?;
        Ok(self.folder.join("Cargo.toml"))
    }

    /// Writes one package for a judge's `toolchain` to build, with versions that suit it. The
    /// user's Cargo in `folder` chooses those, since an older one takes the newest regardless.
    pub fn write_for(
        &self,
        toolchain: &Toolchain,
        package: &Package,
        folder: &Path,
    ) -> Result<PathBuf> {
        let mut package = package.clone();
        package.set(&["package", "rust-version"], toolchain.version().split('-').next());
        let manifest = Self { resolver: "2", ..self.clone() }.write_alone(&package)?;
        if !self.folder.join("Cargo.lock").exists() {
            self.users_cargo(folder)?.output("generate-lockfile")?;
        }
        Ok(manifest)
    }

    /// Chooses the versions again, among all that the registry has and not only those at hand.
    pub fn lock_anew(&self, folder: &Path) -> Result<()> {
        self.users_cargo(folder)?.online("generate-lockfile").map(drop)
    }

    fn users_cargo(&self, folder: &Path) -> Result<Cargo> {
        let cargo = Cargo::new(&self.folder.join("Cargo.toml"));
        let cargo = cargo.with_toolchain(&Toolchain::for_folder(folder)?).offline_as_in(folder);
        Ok(cargo.env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback"))
    }

    /// Copies the lock file, and returns the tables that Cargo takes only from a workspace's root.
    fn write_root(&self, members: &[&str]) -> Result<Map<String, Value>> {
        let mut tables = Map::new();
        tables.insert("workspace".into(), json!({"members": members, "resolver": self.resolver}));
        let Some(root) = &self.model else {
            // Helper programs are slow without it.
            tables.insert("profile".into(), json!({"dev": {"opt-level": 1}}));
            return Ok(tables);
        };
        let model = read_toml(&root.join("Cargo.toml"));
        if let Some(dev) = model["profile"].get("dev") {
            tables.insert("profile".into(), json!({"dev": dev}));
        }
        for key in ["patch", "replace"] {
            tables.extend(model.get(key).map(|table| (key.into(), with_paths_from(root, table))));
        }
        if let Ok(lock) = fs::read(root.join("Cargo.lock")) {
            update(&self.folder.join("Cargo.lock"), lock)?;
        }
        Ok(tables)
    }
}

/// Makes each `path` in the tables hold from any folder.
fn with_paths_from(root: &Path, value: &Value) -> Value {
    let Some(table) = value.as_object() else { return value.clone() };
    let entry = |(key, value): (&String, &Value)| match value.as_str() {
        Some(path) if key == "path" => (key.clone(), root.join(path).to_string_lossy().into()),
        _ => (key.clone(), with_paths_from(root, value)),
    };
    Value::Object(table.iter().map(entry).collect())
}

fn write_manifest(folder: &Path, manifest: &Value) -> Result<()> {
    let text = toml::to_string(manifest).map_err(|error| Error::Failed(error.to_string()))?;
    update(&folder.join("Cargo.toml"), text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_files_source_becomes_a_dependency() {
        let entry = |source| Dependency::from_source("kit", "1.2.3", source).map(|it| it.0);
        assert_eq!(entry(CRATES_IO), Some(json!({"package": "kit", "version": "=1.2.3"})));
        let git = entry("git+file:///kit?branch=a%2Fb#0123").unwrap();
        assert_eq!([&git["git"], &git["branch"]], ["file:///kit", "a/b"]);
        assert_eq!(entry("git+file:///kit?branch=a%20b#0123"), None);
    }

    #[test]
    fn a_judges_package_is_locked_offline_if_the_users_folder_is() {
        let [user, scratch] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        update(&user.path().join(".cargo/config.toml"), "net.offline = true").unwrap();
        let source = format!("git+file://{}/missing#0123", user.path().display());
        let mut package = Package::with_source("a", "2021", TargetKind::Binary, "a.rs", "");
        let kit = Dependency::from_source("kit", "1.0.0", &source).unwrap();
        package.dependencies.insert("kit".into(), kit);
        let toolchain = Toolchain::for_folder(user.path()).unwrap();
        let locked =
            Scratch::at(scratch.path().into()).write_for(&toolchain, &package, user.path());
        assert!(locked.unwrap_err().to_string().contains("offline mode"));
    }
}
