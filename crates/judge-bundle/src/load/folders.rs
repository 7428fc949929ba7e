//! Where rustc looks for a module's file.

use std::path::{Path, PathBuf};

use quote::ToTokens;
use syn::{ItemMod, Meta, parse_quote};

use crate::tokens::{Tokens, name, split_commas, stream, string_value, trees};

#[derive(Clone)]
pub(super) struct Folders {
    /// Where `mod name;` is looked for.
    children: PathBuf,
    /// What `#[path]` is relative to.
    base: PathBuf,
}

impl Folders {
    /// The folders of a file whose modules lie beside it: a crate root, a `mod.rs`, or a file that
    /// `#[path]` or `include!` names.
    pub(super) fn beside(file: &Path) -> Self {
        Self::both(file.with_file_name(""))
    }

    fn both(folder: PathBuf) -> Self {
        Self { children: folder.clone(), base: folder }
    }

    pub(super) fn of_inline(&self, module: &ItemMod) -> Self {
        Self::both(self.explicit(module).unwrap_or_else(|| self.children.join(name(&module.ident))))
    }

    /// The file of `mod name;`, if it exists, and the folders inside it.
    pub(super) fn file_of(&self, module: &ItemMod) -> Option<(PathBuf, Self)> {
        let folder = self.children.join(name(&module.ident));
        let expected = self.expected_file(module);
        let (file, folders) = if self.explicit(module).is_some() {
            (expected.clone(), Self::beside(&expected))
        } else if expected.is_file() {
            (expected, Self { children: folder, base: self.children.clone() })
        } else {
            (folder.join("mod.rs"), Self::both(folder))
        };
        file.is_file().then_some((file, folders))
    }

    pub(super) fn expected_file(&self, module: &ItemMod) -> PathBuf {
        self.explicit(module).unwrap_or_else(|| self.children.join(name(&module.ident) + ".rs"))
    }

    fn explicit(&self, module: &ItemMod) -> Option<PathBuf> {
        let attribute = module.attrs.iter().find(|attribute| attribute.path().is_ident("path"))?;
        let value = trees(attribute.meta.require_name_value().ok()?.value.to_token_stream());
        Some(self.base.join(string_value(value.first()?)?))
    }
}

/// One module for each `#[cfg_attr(platform, path = "...")]`, and one for the other platforms.
pub(super) fn split_by_platform(mut module: ItemMod) -> Vec<ItemMod> {
    let mut choices = Vec::new();
    module.attrs.retain(|attribute| {
        let Meta::List(list) = &attribute.meta else { return true };
        let tokens = trees(list.tokens.clone());
        match split_commas(&tokens).collect::<Vec<_>>()[..] {
            [platform, path] if list.path.is_ident("cfg_attr") && path.is_word(0, "path") => {
                choices.push((stream(platform), stream(path)));
                false
            }
            _ => true,
        }
    });
    let mut variants = Vec::new();
    for (platform, path) in choices {
        let mut variant = module.clone();
        variant.attrs.extend([parse_quote!(#[cfg(#platform)]), parse_quote!(#[#path])]);
        variants.push(variant);
        module.attrs.push(parse_quote!(#[cfg(not(#platform))]));
    }
    variants.push(module);
    variants
}
