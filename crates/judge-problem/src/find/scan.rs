//! Looks through the text of a loose file, which need not compile.

pub(super) fn has_main(text: &str) -> bool {
    windows(&Pieces::of(text).code).any(|[_, before, name, _]| [before, name] == ["fn", "main"])
}

/// The words of the comments, without the brackets and quotes that may surround a link.
pub(super) fn comment_words(text: &str) -> Vec<String> {
    let comments = Pieces::of(text).comments;
    let words =
        comments.split(|letter: char| !letter.is_ascii_graphic() || "<>()[]\"'`*".contains(letter));
    words.map(|word| word.trim_matches(['/', '!', '.', ','])).map(String::from).collect()
}

/// The `KEY = VALUE` of each comment that reads `// judge: KEY = VALUE`.
pub(super) fn setting_lines(text: &str) -> Vec<String> {
    let is_key =
        |key: &str| key.trim().chars().all(|it| it.is_ascii_lowercase() || "-_".contains(it));
    let comments = Pieces::of(text).comments;
    let lines = comments
        .lines()
        .filter_map(|line| line.trim_start_matches(['/', '!', ' ']).strip_prefix("judge:"));
    lines
        .filter(|line| line.split_once('=').is_some_and(|(key, _)| is_key(key)))
        .map(String::from)
        .collect()
}

fn windows(code: &[String]) -> impl Iterator<Item = [&str; 4]> {
    let at =
        |place: Option<usize>| place.and_then(|place| code.get(place)).map_or("", String::as_str);
    (0..code.len()).map(move |n| [n.checked_sub(2), n.checked_sub(1), Some(n), Some(n + 1)].map(at))
}

#[derive(Default)]
struct Pieces {
    /// Names, `::`, literals and single marks.
    code: Vec<String>,
    comments: String,
}

impl Pieces {
    fn of(text: &str) -> Self {
        use rustc_lexer::TokenKind::{BlockComment, Colon, LineComment, Whitespace};
        let (mut pieces, mut rest) = (Self::default(), text);
        for token in rustc_lexer::tokenize(text) {
            let piece;
            (piece, rest) = rest.split_at(token.len);
            match (token.kind, pieces.code.last_mut()) {
                (LineComment | BlockComment { .. }, _) => pieces.comments.extend([piece, "\n"]),
                (Whitespace, _) => {}
                (Colon, Some(last))
                    if last == ":"
                        && !text[..text.len() - rest.len() - 1].ends_with(char::is_whitespace) =>
                {
                    last.push(':')
                }
                _ => pieces.code.push(piece.into()),
            }
        }
        pieces
    }
}
