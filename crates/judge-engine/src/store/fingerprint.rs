//! What a file to submit was made from, so that it can be told when it is out of date.

use judge_problem::{Problem, digest, relative_path};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// By path from the root, so that a workspace can be moved or copied.
type Digests = BTreeMap<PathBuf, Option<u64>>;

#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Fingerprint {
    sources: Digests,
    /// The manifests and the lock file. They change for many reasons, so only their `meaning`
    /// decides.
    cargo_files: Digests,
    meaning: u64,
    scope: Scope,
    /// Of the judge and the settings, with those that flags gave.
    settings: u64,
}

/// What tells the parts of Cargo's files that matter to one problem.
#[derive(Clone, Default, Deserialize, Serialize)]
struct Scope {
    workspace_root: PathBuf,
    manifests: Vec<PathBuf>,
    package: String,
    binary: String,
    dependencies: Vec<String>,
    judge: String,
}

impl Fingerprint {
    pub(crate) fn new(problem: &Problem, source_files: &BTreeSet<PathBuf>) -> Self {
        let (root, sources) = (&problem.root, &problem.sources);
        let relative = |path: &PathBuf| relative_path(root, path);
        let scope = Scope {
            workspace_root: relative(&sources.workspace_root),
            manifests: sources
                .local_packages
                .iter()
                .map(|it| relative(&it.manifest_path))
                .collect(),
            package: sources.package.clone(),
            binary: sources.binary.clone(),
            dependencies: sources.dependencies.clone(),
            judge: problem.judge.name.clone(),
        };
        let of_workspace = ["Cargo.toml", "Cargo.lock"].map(|name| scope.workspace_root.join(name));
        Self {
            sources: digests(root, source_files.iter().chain(&problem.config_files).map(relative)),
            cargo_files: digests(root, scope.manifests.iter().cloned().chain(of_workspace)),
            meaning: scope.meaning(root),
            scope,
            settings: settings_digest(problem),
        }
    }

    pub(super) fn has_settings_of(&self, problem: &Problem) -> bool {
        self.settings == settings_digest(problem)
    }

    pub(super) fn sources(&self, root: &Path) -> Vec<PathBuf> {
        self.sources.keys().map(|source| root.join(source)).collect()
    }

    pub(crate) fn has_source(&self, root: &Path, path: &Path) -> bool {
        let real = path.canonicalize().ok();
        real.is_some()
            && self.sources.keys().any(|source| root.join(source).canonicalize().ok() == real)
    }

    /// The first file that has changed in a way that matters.
    pub(crate) fn first_change(&self, root: &Path) -> Option<PathBuf> {
        let changed = |files: &Digests| {
            let mut files = files.iter().map(|(path, &known)| (root.join(path), known));
            files.rfind(|(path, known)| digest::of_file(path) != *known).map(|(path, _)| path)
        };
        let in_cargo_files =
            || changed(&self.cargo_files).filter(|_| self.scope.meaning(root) != self.meaning);
        changed(&self.sources).or_else(in_cargo_files)
    }

    /// Takes Cargo's files as they now are, and says whether they had changed. This spares the next
    /// check from parsing them.
    pub(super) fn refresh(&mut self, root: &Path) -> bool {
        let now = digests(root, self.cargo_files.keys().cloned());
        std::mem::replace(&mut self.cargo_files, now) != self.cargo_files
    }
}

fn settings_digest(Problem { judge, settings, sources, .. }: &Problem) -> u64 {
    let all =
        (&judge.name, settings, &sources.edition, &sources.features, sources.no_default_features);
    digest::of(format!("{all:?}").as_bytes())
}

fn digests(root: &Path, files: impl Iterator<Item = PathBuf>) -> Digests {
    files.map(|path| (path.clone(), digest::of_file(&root.join(path)))).collect()
}

impl Scope {
    fn meaning(&self, root: &Path) -> u64 {
        let read = |path: PathBuf| -> Value {
            let text = fs::read_to_string(root.join(path)).unwrap_or_default();
            toml::from_str(&text).unwrap_or_default()
        };
        let (lock, top) = (
            read(self.workspace_root.join("Cargo.lock")),
            read(self.workspace_root.join("Cargo.toml")),
        );
        let used = self.locked_dependencies(&lock);
        let downloaded = used.iter().filter(|it| !it["source"].is_null());
        let shared = top["workspace"]["dependencies"].as_object().into_iter().flatten().filter(
            |(key, it)| {
                used.iter().any(|used| used["name"] == it["package"].as_str().unwrap_or(key))
            },
        );
        let packages = self.manifests.iter().map(|path| self.relevant_part(read(path.clone())));
        let judge = |name: &str| {
            without(&top["workspace"]["metadata"]["judge"][name], &["template", "every-binary"])
        };
        let all = json!([
            downloaded.map(|it| [&it["name"], &it["version"], &it["source"]]).collect::<Vec<_>>(),
            shared.collect::<Vec<_>>(),
            packages.collect::<Vec<_>>(),
            [
                &top["workspace"]["package"],
                &top["workspace"]["resolver"],
                &top["patch"],
                &top["replace"]
            ],
            [judge("default"), judge(&self.judge)],
        ]);
        digest::of(all.to_string().as_bytes())
    }

    fn relevant_part(&self, manifest: Value) -> Value {
        let unrelated =
            ["workspace", "profile", "dev-dependencies", "bin", "example", "test", "bench"];
        let mut binaries = manifest["bin"].as_array().into_iter().flatten();
        json!([without(&manifest, &unrelated), binaries.find(|it| it["name"] == self.binary)])
    }

    /// The lock file's entries that the package's own build can use.
    fn locked_dependencies<'a>(&self, lock: &'a Value) -> Vec<&'a Value> {
        let all = || lock["package"].as_array().into_iter().flatten();
        // An edge is `NAME`, or `NAME VERSION` where that is needed.
        let behind = |package: &'a Value| {
            let edges =
                package["dependencies"].as_array().into_iter().flatten().filter_map(Value::as_str);
            edges.flat_map(move |edge| {
                all().filter(move |it| {
                    edge.split(' ').zip([&it["name"], &it["version"]]).all(|(a, b)| b == a)
                })
            })
        };
        let own = all().filter(|it| it["name"] == self.package && it["source"].is_null());
        let is_needed = |it: &&Value| self.dependencies.iter().any(|name| it["name"] == *name);
        let (mut found, mut next): (Vec<_>, _) =
            (own.flat_map(behind).filter(is_needed).collect(), 0);
        while let Some(&package) = found.get(next) {
            for other in behind(package) {
                if !found.iter().any(|&known| std::ptr::eq(known, other)) {
                    found.push(other);
                }
            }
            next += 1;
        }
        found
    }
}

fn without(table: &Value, keys: &[&str]) -> Map<String, Value> {
    let mut table = table.as_object().cloned().unwrap_or_default();
    table.retain(|key, _| !keys.contains(&key.as_str()));
    table
}
