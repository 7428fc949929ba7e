mod name;

use crate::terminal::{self, short_path};
use anstream::println;
use anyhow::{Context, Result, ensure};
use judge_workspace::{Language, Workspace};
use name::Name;
use std::fs;
use std::path::Path;

/// What the templates inherit from the workspace.
const LIBRARIES: [&str; 2] = ["judge-core", "judge-testkit"];

#[derive(clap::Args)]
pub(super) struct Args {
    /// JUDGE-ID in lower case, such as boj-1000, swea-1206 or atcoder-abc300-a
    problem: String,
}

impl Args {
    pub(super) fn run(self, workspace: &Workspace) -> Result<()> {
        let name = Name::parse(&self.problem, &workspace.judges)?;
        let folder = workspace.root().join("crates").join(name.whole);
        ensure!(
            !workspace.has_package(name.whole) && folder.symlink_metadata().is_err(),
            "{} already exists; choose another name, or delete it first",
            name.whole
        );
        let manifest = workspace.root().join("Cargo.toml");
        check_libraries(&manifest)?;
        create(&name, workspace.root(), &folder).with_context(|| {
            format!("cannot create {}; check the permissions", short_path(&folder))
        })?;
        let data_dir = workspace.data_dir().join(name.whole);
        if let Err(error) = register(&name, &manifest, &data_dir) {
            fs::remove_dir_all(&folder)?;
            return Err(error);
        }
        let (judge, problem) = (terminal::judge(), name.whole);
        println!("Created {} and {}. Next:", short_path(&folder), short_path(&data_dir));
        println!("  check the link and the limits in {}", short_path(&folder.join("Cargo.toml")));
        println!("  write the solution in {}", short_path(&folder.join("src/main.rs")));
        println!("  {judge} add {problem} sample");
        println!("  {judge} test {problem}");
        println!("  {judge} bundle {problem}");
        Ok(())
    }
}

fn check_libraries(manifest: &Path) -> Result<()> {
    let manifest: toml::Table = toml::from_str(&fs::read_to_string(manifest)?)?;
    let has = |library| manifest.get("workspace")?.get("dependencies")?.get(library);
    ensure!(
        LIBRARIES.into_iter().all(|library| has(library).is_some()),
        "a new problem is written on {}; in the workspace's Cargo.toml, list \"crates/*\" in \
         `members`, and add:\n  [workspace.dependencies]\n{}",
        LIBRARIES.join(" and "),
        LIBRARIES
            .map(|name| format!("  {name}.path = \"<this project's checkout>/crates/{name}\""))
            .join("\n")
    );
    Ok(())
}

/// Builds the crate outside `crates`, where half of one would break Cargo, and moves it in whole.
fn create(name: &Name, root: &Path, folder: &Path) -> Result<()> {
    let staging = tempfile::tempdir_in(root)?;
    let staged = staging.path().join(name.whole);
    for (path, text) in files(name) {
        let path = staged.join(path);
        fs::create_dir_all(path.parent().unwrap_or(&staged))?;
        fs::write(path, text)?;
    }
    fs::create_dir_all(folder.parent().unwrap_or(root))?;
    Ok(fs::rename(staged, folder)?)
}

fn register(name: &Name, manifest: &Path, data_dir: &Path) -> Result<()> {
    ensure!(
        Workspace::load(Some(manifest))?.has_package(name.whole),
        "the workspace would not include the new crate; add \"crates/*\" to its members"
    );
    fs::create_dir_all(data_dir).with_context(|| format!("cannot create {}", short_path(data_dir)))
}

fn files(name: &Name) -> [(&'static str, String); 5] {
    macro_rules! template {
        ($file:literal) => {
            include_str!(concat!("../../../../templates/", $file, ".template"))
        };
    }
    let judge = name.judge;
    let [main, reference, generator] = if judge.numbered_cases {
        [
            template!("numbered/main.rs"),
            template!("numbered/reference.rs"),
            template!("numbered/generator.rs"),
        ]
    } else {
        [
            template!("single/main.rs"),
            template!("single/reference.rs"),
            template!("single/generator.rs"),
        ]
    };
    let setting = |key: &str, value: Option<toml::Value>| {
        value.map_or(String::new(), |value| format!("{key} = {value}\n"))
    };
    let number = |number: u64| i64::try_from(number).ok().map(toml::Value::from);
    let link = name.link();
    let rust_version =
        setting("rust-version", judge.compiler(Language::Rust).version.as_deref().map(Into::into));
    let settings = [
        setting("judge", Some(judge.name.as_str().into())),
        setting("url", link.as_deref().map(Into::into)),
        setting("time-limit-ms", number(judge.time_limit_ms)),
        setting("memory-limit-mb", judge.memory_limit_mb.and_then(number)),
    ];
    let manifest = template!("Cargo.toml")
        .replace("{{name}}", name.whole)
        .replace("{{rust-version}}\n", &rust_version)
        .replace("{{settings}}\n", &settings.concat());
    let title =
        link.map_or(name.whole.into(), |link| format!("{}: <{}>", name.whole, link.escape_debug()));
    [
        ("Cargo.toml", manifest),
        ("src/main.rs", main.replace("{{title}}", &title)),
        ("examples/reference.rs", reference.into()),
        ("examples/generator.rs", generator.into()),
        ("tests/cases.rs", template!("cases.rs").into()),
    ]
}
