//! The items of a crate and its modules, and which of them a path means.

use anyhow::{Context, Result};
use itertools::Itertools;
use std::fs;
use std::path::Path;
use syn::ext::IdentExt;
use syn::{Attribute, Expr, Ident, Item, ItemMod, Lit, Meta, UseTree, Visibility};

/// Keeps a module that names its own file from being read for ever.
const DEEPEST_MODULE: usize = 32;

pub(super) struct Items(Vec<Located>);

pub(super) struct Located {
    /// The path of its module from the crate's root.
    pub(super) module: Vec<String>,
    pub(super) item: Item,
}

impl Items {
    pub(super) fn read(crate_root: &Path) -> Result<Self> {
        let mut items = Self(Vec::new());
        let folder = crate_root.parent().unwrap_or(crate_root);
        items.add(parse(crate_root)?, &[], [folder; 2])?;
        Ok(items)
    }

    /// Adds a module's items, and those of its inner modules. `folders` are where a `#[path]`
    /// starts, and where the other modules' files are.
    fn add(&mut self, items: Vec<Item>, module: &[String], folders: [&Path; 2]) -> Result<()> {
        for item in items.into_iter().filter(|item| !is_only_for_tests(attributes(item))) {
            match item {
                Item::Mod(inner) if module.len() < DEEPEST_MODULE => {
                    self.add_module(inner, module, folders)?;
                }
                item => self.0.push(Located { module: module.into(), item }),
            }
        }
        Ok(())
    }

    fn add_module(&mut self, inner: ItemMod, outer: &[String], folders: [&Path; 2]) -> Result<()> {
        let module = [outer, &[inner.ident.to_string()]].concat();
        let folder = folders[1].join(inner.ident.unraw().to_string());
        if let Some((_, items)) = inner.content {
            return self.add(items, &module, [&folder; 2]);
        }
        let own_file = path_attribute(&inner.attrs).map(|path| folders[0].join(path));
        let usual_files = [folder.with_extension("rs"), folder.join("mod.rs")];
        // A module that a `cfg` leaves out need have no file. Otherwise rustc reports it.
        let Some(file) = own_file.iter().chain(&usual_files).find(|file| file.is_file()) else {
            return Ok(());
        };
        let beside = file.parent().unwrap_or(&folder);
        self.add(parse(file)?, &module, [beside, if own_file.is_some() { beside } else { &folder }])
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Located> {
        self.0.iter()
    }

    /// The type, trait or constant that `path` names in `module`, unless it could be several.
    pub(super) fn find(&self, path: &syn::Path, module: &[String]) -> Option<&Located> {
        let segments = path.segments.iter().map(|segment| segment.ident.to_string()).collect_vec();
        let (name, qualifiers) = segments.split_last()?;
        if qualifiers.first().is_some_and(|first| ["std", "core", "alloc"].contains(&&**first)) {
            return None;
        }
        let is_named = |it: &&Located| defined_name(&it.item).is_some_and(|ident| ident == name);
        let is_near = |it: &&Located| match qualifiers.last().map(String::as_str) {
            None | Some("self") => it.module == module,
            Some("crate") => it.module.is_empty(),
            Some("super") => module.split_last().is_some_and(|(_, outer)| it.module == outer),
            Some(_) => it.module.last() == qualifiers.last(),
        };
        let namesakes = || self.iter().filter(is_named);
        namesakes().exactly_one().ok().or_else(|| namesakes().filter(is_near).exactly_one().ok())
    }

    /// The names by which another crate finds the item `name` of `module` in this crate's root.
    pub(super) fn root_names(&self, module: &[String], name: &Ident) -> Vec<String> {
        let exported = self.iter().flat_map(|located| match &located.item {
            Item::Use(import) if located.module.is_empty() && is_public(&import.vis) => {
                self.imported_names(&import.tree, None, module.last(), name)
            }
            _ => Vec::new(),
        });
        module.is_empty().then(|| name.to_string()).into_iter().chain(exported).unique().collect()
    }

    pub(super) fn public_path(&self, module: &[String], name: &Ident) -> String {
        let in_root = self.root_names(module, name).into_iter().next();
        in_root.unwrap_or_else(|| module.iter().cloned().chain([name.to_string()]).join("::"))
    }

    /// What `tree`, which follows `from::`, calls the item `name` of the module `owner`.
    fn imported_names(
        &self,
        tree: &UseTree,
        from: Option<String>,
        owner: Option<&String>,
        name: &Ident,
    ) -> Vec<String> {
        let is_from_owner = from.as_ref() == owner;
        // A module with no such item of its own passes on another's.
        let is_meant = |imported: &Ident| {
            let is_own = |it: &Located| {
                it.module.last() == from.as_ref()
                    && match &it.item {
                        Item::Fn(function) => function.sig.ident == *name,
                        item => defined_name(item) == Some(name),
                    }
            };
            imported == name && (is_from_owner || !self.iter().any(is_own))
        };
        match tree {
            UseTree::Path(path) => {
                let from = Some(path.ident.to_string()).filter(|it| it != "crate" && it != "self");
                self.imported_names(&path.tree, from, owner, name)
            }
            UseTree::Group(group) => group
                .items
                .iter()
                .flat_map(|tree| self.imported_names(tree, from.clone(), owner, name))
                .collect(),
            UseTree::Name(it) if is_meant(&it.ident) => vec![name.to_string()],
            UseTree::Rename(it) if is_meant(&it.ident) && it.rename != "_" => {
                vec![it.rename.to_string()]
            }
            UseTree::Glob(_) if is_from_owner => vec![name.to_string()],
            _ => Vec::new(),
        }
    }
}

pub(super) fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

pub(super) fn is_only_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        attribute.path().is_ident("cfg")
            && attribute.parse_args::<Ident>().is_ok_and(|name| name == "test")
    })
}

fn parse(file: &Path) -> Result<Vec<Item>> {
    let failed = || format!("cannot read {}", file.display());
    let text = fs::read_to_string(file).with_context(failed)?;
    Ok(syn::parse_file(&text).with_context(failed)?.items)
}

fn defined_name(item: &Item) -> Option<&Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        _ => None,
    }
}

fn attributes(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Trait(item) => &item.attrs,
        Item::Type(item) => &item.attrs,
        _ => &[],
    }
}

fn path_attribute(attributes: &[Attribute]) -> Option<String> {
    attributes.iter().find_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("path") => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(path), .. }) => Some(path.value()),
            _ => None,
        },
        _ => None,
    })
}
