//! The files of a new problem, copied from a crate of the user's.

use super::draft::{Draft, INTERACTOR};
use crate::store::table_at;
use anyhow::{Context, Result};
use judge_problem::short_path;
use judge_problem::{Role, relative_path};
use rustc_lexer::TokenKind;
use std::fs;
use std::path::{Component, Path, PathBuf};
use toml_edit::visit_mut::{VisitMut, visit_table_like_kv_mut};
use toml_edit::{DocumentMut, Item, KeyMut, Value};
use walkdir::{DirEntry, WalkDir};

/// Each path in the new crate at `folder`, and its contents.
pub(super) fn files(
    template: &Path,
    folder: &Path,
    draft: &Draft,
) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let manifest_path = template.join("Cargo.toml");
    let read = || {
        anyhow::Ok((
            template.canonicalize()?,
            fs::read_to_string(&manifest_path)?.parse::<DocumentMut>()?,
        ))
    };
    let (template, mut manifest) = read().with_context(|| {
        format!(
            "cannot read {}; `template` must name a crate's folder, from the workspace's root",
            short_path(&manifest_path)
        )
    })?;
    let old_name = manifest.get("package").and_then(|package| package.get("name")?.as_str());
    let old_name = old_name
        .with_context(|| format!("the template {} is no package", short_path(&template)))?
        .to_owned();
    let mut mover = Mover { template: &template, folder };

    let mut files = Vec::new();
    for entry in
        WalkDir::new(&template).min_depth(1).follow_links(true).into_iter().filter_entry(is_copied)
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(&template)?;
            let bytes = fs::read(entry.path())
                .with_context(|| format!("cannot read {}", short_path(entry.path())))?;
            let source =
                str::from_utf8(&bytes).ok().filter(|_| path.extension() == Some("rs".as_ref()));
            let bytes =
                source.map(|source| mover.mend_source(path, source).into_bytes()).unwrap_or(bytes);
            let is_named =
                |role: &Role| path == Path::new(&format!("examples/{old_name}-{role}.rs"));
            let renamed = Role::ALL
                .into_iter()
                .find(is_named)
                .map(|role| draft.example_path(&role.to_string()));
            files.push((renamed.map_or(path.into(), PathBuf::from), bytes));
        }
    }
    let is_interactor = |path: &Path| path.to_string_lossy().ends_with("interactor.rs");
    if draft.is_interactive && !files.iter().any(|(path, _)| is_interactor(path)) {
        files.push((draft.example_path("interactor").into(), INTERACTOR.into()));
    }
    mover.visit_document_mut(&mut manifest);
    let has_library = template.join("src/lib.rs").is_file() || manifest.contains_key("lib");
    rename(&mut manifest, draft, &old_name, has_library)?;
    files.push(("Cargo.toml".into(), manifest.to_string().into()));
    Ok(files)
}

fn is_copied(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_left_out =
        entry.depth() == 1 && ["Cargo.toml", "Cargo.lock", "target", ".git"].contains(&&*name);
    !is_left_out && !name.ends_with(".snap")
}

fn rename(
    manifest: &mut DocumentMut,
    draft: &Draft,
    old_name: &str,
    has_library: bool,
) -> Result<()> {
    // Only a workspace's root may have these.
    for key in ["workspace", "profile", "patch"] {
        manifest.remove(key);
    }
    let binaries = manifest.get_mut("bin").and_then(Item::as_array_of_tables_mut);
    for binary in binaries.into_iter().flat_map(|tables| tables.iter_mut()) {
        if binary.get("name").and_then(Item::as_str) == Some(old_name) {
            binary["name"] = draft.name.as_str().into();
        }
    }
    if has_library {
        // The solution calls its library by that name.
        table_at(manifest.as_item_mut(), &["lib"])["name"]
            .or_insert(old_name.replace('-', "_").into());
    }
    let (package, settings) = (["package"], ["package", "metadata", "judge"]);
    for (keys, pairs) in [(&package[..], &draft.identity()[..]), (&settings, &draft.settings())] {
        let table = table_at(manifest.as_item_mut(), keys);
        for (key, value) in pairs {
            match value {
                Some(value) => table[key] = value.to_string().parse::<Value>()?.into(),
                // The template's own title and link are not this problem's.
                None if ["description", "url"].contains(key) => table[key] = Item::None,
                None => {}
            }
        }
    }
    Ok(())
}

/// Mends the relative paths that lead out of the template.
struct Mover<'a> {
    template: &'a Path,
    folder: &'a Path,
}

impl Mover<'_> {
    /// `path` starts at the crate's subfolder `start`.
    fn mended(&self, start: &Path, path: &str) -> Option<String> {
        let mut target = self.template.join(start);
        for part in Path::new(path).components() {
            match part {
                Component::ParentDir => drop(target.pop()),
                Component::Normal(name) => target.push(name),
                Component::CurDir => {}
                Component::Prefix(_) | Component::RootDir => return None,
            }
        }
        let way = (!target.starts_with(self.template))
            .then(|| relative_path(&self.folder.join(start), &target))?;
        Some(way.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// In `#[path = "..."]`, `include!("...")` and the like.
    fn mend_source(&self, file: &Path, mut rest: &str) -> String {
        let (mut text, mut last_name) = (String::new(), "");
        for token in rustc_lexer::tokenize(rest) {
            let piece;
            (piece, rest) = rest.split_at(token.len);
            let takes_path = last_name.starts_with("include")
                || last_name == "path" && rest.trim_start().starts_with(']');
            let path =
                piece.strip_prefix('"').and_then(|it| it.strip_suffix('"')).filter(|_| takes_path);
            match path.and_then(|path| self.mended(file.parent()?, path)) {
                Some(path) => text += &format!("{path:?}"),
                None => text += piece,
            }
            if matches!(token.kind, TokenKind::Ident | TokenKind::Literal { .. }) {
                last_name = piece;
            }
        }
        text
    }
}

impl VisitMut for Mover<'_> {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut, item: &mut Item) {
        let path = item.as_str().filter(|_| ["path", "build"].contains(&key.get()));
        match path.and_then(|path| self.mended(Path::new(""), path)).zip(item.as_value_mut()) {
            Some((path, value)) => {
                let decor = value.decor().clone();
                *value = path.into();
                *value.decor_mut() = decor;
            }
            None => visit_table_like_kv_mut(self, key, item),
        }
    }
}
