//! Traces a place in a bundle back to the source that it came from.

use std::collections::HashMap;

use crate::model::{Bundle, Origin, Origins, Sources};
use crate::print::Text;

impl Bundle {
    /// The source file and line of the code at a line and column of [`Self::source`].
    ///
    /// Both count from 1, and a column counts characters, as in rustc's messages. A column in the
    /// indentation stands for the line's first token. Code that the bundler wrote counts for the
    /// token before it on its line. A line with no token from a source, such as a comment, gives
    /// `None`.
    pub fn origin(&self, line: usize, column: usize) -> Option<Origin> {
        let mut lines = self.source.split_inclusive('\n');
        let start: usize = lines.by_ref().take(line.checked_sub(1)?).map(str::len).sum();
        let text = lines.next()?;
        let before = text.chars().take(column.saturating_sub(1));
        let offset = start + before.map(char::len_utf8).sum::<usize>();

        let Origins { files, tokens } = &self.origins;
        let first_from = |at| tokens.partition_point(|&(token_start, ..)| token_start < at);
        let on_line = &tokens[first_from(start)..first_from(start + text.len())];
        let nearest = on_line.iter().rfind(|&&(token_start, ..)| token_start <= offset);
        let &(_, file, line) = nearest.or(on_line.first())?;
        Some(Origin { file: files[file].clone(), line })
    }
}

/// Records the file and line of each printed token, since a span means nothing on another thread.
pub(crate) fn of(text: &Text, sources: &Sources) -> Origins {
    let (mut origins, mut indices) = (Origins::default(), HashMap::new());
    for &(offset, span) in text.tokens() {
        let Some(file) = sources.file(span) else { continue };
        let index = *indices.entry(&file.path).or_insert_with(|| {
            origins.files.push(file.path.clone());
            origins.files.len() - 1
        });
        origins.tokens.push((offset, index, span.start().line));
    }
    origins
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::testing::Sample;

    const APP: &str = "// Header.\n\nfn unused() {}\n\nfn main() {\n    \"한글한글한글\";\n    first();\n    kit::f();\n}\n";
    const KIT: &str = "fn unused() {}\n\n/// Gone.\npub fn f() {\n    second();\n}\n";

    #[rstest]
    fn a_token_is_traced_to_its_line(
        #[values(false, true)] minify: bool,
        #[values(("한글", "app.rs", 6), ("first", "app.rs", 7), ("second", "kit.rs", 5))]
        (word, file, line): (&str, &str, usize),
    ) {
        let mut sample = Sample::new(APP, KIT);
        sample.options.minify = minify;
        let bundle = sample.bundle().unwrap();
        let (row, text) = (1..).zip(bundle.source.lines()).find(|it| it.1.contains(word)).unwrap();
        let column = text[..text.find(word).unwrap()].chars().count() + 1;
        let origin = bundle.origin(row, column).unwrap();
        assert!(origin.file.is_absolute() && origin.file.ends_with(file), "{origin:?}");
        assert_eq!(origin.line, line);
        assert!(minify || bundle.origin(row, 1) == Some(origin));
    }

    #[test]
    fn a_line_without_code_has_no_origin() {
        let bundle = Sample::new(APP, KIT).bundle().unwrap();
        assert_eq!([0, 1, 2, 99].map(|line| bundle.origin(line, 1)), [None, None, None, None]);
    }
}
