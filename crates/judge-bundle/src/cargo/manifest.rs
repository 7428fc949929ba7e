//! What a `Cargo.toml` says and `cargo metadata` does not report.

use std::fs;
use std::path::Path;

use toml::{Table, Value};

use crate::model::lints;

/// A manifest's tables. One that cannot be read is empty here, and Cargo reports what is wrong.
#[derive(Default)]
pub(super) struct Manifest(Table);

impl Manifest {
    pub(super) fn read(path: &Path) -> Self {
        Self(fs::read_to_string(path).ok().and_then(|text| text.parse().ok()).unwrap_or_default())
    }

    /// The table at a path of keys, unless it is missing or empty.
    pub(super) fn table(&self, keys: &[&str]) -> Option<&Table> {
        let table = keys.iter().try_fold(&self.0, |table, key| table.get(*key)?.as_table());
        table.filter(|table| !table.is_empty())
    }

    pub(super) fn is_package_without_dependencies(&self) -> bool {
        let has = |key| self.table(&[key]).is_some();
        has("package") && !has("dependencies") && !has("target")
    }

    /// Whether `[lints]` lets code through that rustc alone could reject.
    pub(super) fn relaxes_lints(&self, workspace: &Self) -> bool {
        let is_inherited = self.table(&["lints"]).is_some_and(|it| it.contains_key("workspace"));
        let levels = match is_inherited {
            true => workspace.table(&["workspace", "lints", "rust"]),
            false => self.table(&["lints", "rust"]),
        };
        levels.into_iter().flatten().any(|(lint, setting)| {
            let level = setting.get("level").unwrap_or(setting);
            !lints::only_warns(lint) && !matches!(Value::as_str(level), Some("deny" | "forbid"))
        })
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::allowed("lints.rust.overflowing_literals = 'allow'", true)]
    #[case::with_priority(
        "lints.rust.unconditional_panic = { level = 'warn', priority = 1 }",
        true
    )]
    #[case::inherited("lints.workspace = true", true)]
    #[case::not_inherited("package.description = 'lints'", false)]
    #[case::stricter("lints.rust.unsafe_code = 'deny'", false)]
    #[case::only_a_warning("lints.rust.dead_code = 'allow'\nlints.clippy.all = 'allow'", false)]
    fn tells_when_a_denied_lint_may_be_allowed(#[case] text: &str, #[case] expected: bool) {
        let workspace = "workspace.lints.rust.arithmetic_overflow = 'allow'";
        let [own, workspace] = [text, workspace].map(|it| Manifest(it.parse().unwrap()));
        assert_eq!(own.relaxes_lints(&workspace), expected);
    }
}
