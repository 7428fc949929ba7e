//! Turns tokens into text: the solution with its header, then each library under its notice.

mod atoms;
mod layout;
mod minify;
mod text;

use itertools::Itertools;
use quote::quote;

pub(crate) use self::text::{Edit, Text};
use crate::model::{Part, Sources};

pub(crate) struct Printer<'a> {
    pub(crate) sources: &'a Sources,
    pub(crate) header: &'a str,
    pub(crate) minify: bool,
}

impl Printer<'_> {
    pub(crate) fn print(&self, parts: &[Part]) -> Text {
        let quoting = minify::quoting_macros(parts);
        let mut text = Text::default();
        if !self.header.is_empty() {
            text.source = format!("{}\n", self.header);
        }
        for (at, Part { module, tokens, notice, .. }) in parts.iter().enumerate() {
            let tokens = module
                .as_ref()
                .map_or_else(|| tokens.clone(), |name| quote!(pub mod #name { #tokens }));
            let atoms = atoms::flatten(tokens, self.sources, &quoting, !self.minify);
            let (code, starts) = if self.minify {
                minify::print(&atoms)
            } else {
                layout::print(&atoms, module.is_some())
            };
            if !self.minify && !text.source.is_empty() {
                text.source.push('\n');
            }
            if at == 1 && !self.minify {
                text.source += &divider(&parts[1..]);
            }
            text.parts.push(text.source.len());
            text.source += notice;
            let (base, trimmed) = (text.source.len(), code.len() - code.trim_start().len());
            let read = atoms.iter().zip(starts).filter(|(atom, _)| atom.origin.is_some());
            text.tokens.extend(read.map(|(atom, start)| (base + start - trimmed, atom.span)));
            text.source.extend([code.trim(), "\n"]);
        }
        text
    }
}

/// The comment that shows a reader where the solution ends, and which modules follow it.
fn divider(parts: &[Part]) -> String {
    let libraries = parts.iter().filter(|part| !part.is_shim());
    match libraries.filter_map(|part| part.module.as_ref()).join(", ") {
        names if names.is_empty() => "// ---- The solution ends here. ----\n\n".into(),
        names => format!("// ---- The solution ends here. Inlined libraries: {names} ----\n\n"),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::testing::Sample;

    #[test]
    fn the_solution_reads_as_written() {
        let body = "/// Doc.\nfn main() {\n    // Why.\n    let a = 1; // Note.\n\
                    \n    kit::f(a, /* b */ 2);\n}\n";
        let app = format!("// Header.\n\n{body}\n// Gone.\nfn unused() {{}}\n");
        let kit = "// Gone.\npub fn f() {\n    g(); // Gone.\n}\n";
        let library = "// ---- The solution ends here. Inlined libraries: kit ----\n\n\
            pub mod kit {\n\tpub fn f() {\n\t\tg();\n\t}\n}\n";
        let expected = format!("// Header.\n\n#![allow(warnings)]\n{body}\n{library}");
        assert_eq!(Sample::new(&app, kit).bundle().unwrap().source, expected);
    }

    #[rstest]
    #[case::comment("a / *b", "a/ *b")]
    #[case::and("a & &b && c", "a& &b&&c")]
    #[case::less("a < -b", "a< -b")]
    #[case::float("1. ..2.", "1. ..2.")]
    #[case::prefix(r#"m!(b "x")"#, r#"m!(b "x")"#)]
    #[case::quoted("stringify!(a + b*c)", "stringify!(a + b*c)")]
    fn minifying_keeps_tokens_apart(#[case] code: &str, #[case] expected: &str) {
        let app = format!("fn main() {{ {code} }}");
        let mut sample = Sample::new(&app, "");
        sample.options.minify = true;
        assert_eq!(
            sample.bundle().unwrap().source,
            format!("#![allow(warnings)]fn main(){{{expected}}}\n")
        );
    }
}
