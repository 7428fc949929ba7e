//! Finds in a preprocessed grader what the compiler's types leave out: the names of parameters and
//! fields, and how an array parameter is declared. The compiler then confirms each finding.

use itertools::Itertools;
use std::collections::BTreeSet;
use std::path::PathBuf;

const TYPE_WORDS: [&str; 10] =
    ["bool", "char", "const", "double", "float", "int", "long", "short", "signed", "unsigned"];

#[derive(Clone, Debug, PartialEq)]
enum Token {
    /// A name, keyword, number or literal.
    Word(String),
    /// A run of operators such as `<<`, or one of `,` and `;`.
    Sign(String),
    Group(char, Vec<Token>),
}

use Token::{Group, Sign, Word};

/// The grader's own code, without the system's headers.
pub(super) struct Outline {
    tokens: Vec<Token>,
    pub(super) files: BTreeSet<PathBuf>,
}

pub(super) struct DeclaredParam {
    pub(super) name: Option<String>,
    /// The same declaration for a variable named `it`, if there is a place for that name.
    pub(super) as_variable: Option<String>,
}

impl Outline {
    pub(super) fn new(preprocessed: &str) -> Self {
        let (mut own, mut files, mut is_own) = (String::new(), BTreeSet::new(), true);
        for line in preprocessed.lines() {
            // `# LINE "FILE" FLAGS`, where the flag 3 marks a system header.
            let marker = line.strip_prefix("# ").and_then(|rest| rest.split_once(' '));
            if let Some((file, flags)) = marker.and_then(|(_, rest)| rest.rsplit_once('"')) {
                is_own = !flags.contains('3');
                files.extend(is_own.then(|| unescape(file.trim_start_matches('"'))));
            } else if is_own && !line.starts_with('#') {
                own.extend([line, "\n"]);
            }
        }
        let files = files.into_iter().filter(|file: &PathBuf| file.is_file()).collect();
        Self { tokens: without_linkage_blocks(tokenize(&mut own.chars().peekable())), files }
    }

    /// Where a function of that name is first declared.
    pub(super) fn position(&self, function: &str) -> Option<usize> {
        let mut pairs = self.tokens.iter().tuple_windows();
        pairs.position(|(name, next)| is_word(name, function) && matches!(next, Group('(', _)))
    }

    /// The parameters of the first function with this name and number of parameters.
    pub(super) fn params(&self, function: &str, count: usize) -> Option<Vec<DeclaredParam>> {
        let lists = self.tokens.iter().tuple_windows().filter_map(|pair| match pair {
            (Word(name), Group('(', list)) if name == function => Some(split_at_commas(list)),
            _ => None,
        });
        let list = lists.into_iter().find(|list| list.len() == count)?;
        Some(list.into_iter().map(declared_param).collect())
    }

    /// The names of a struct's fields.
    pub(super) fn fields(&self, name: &str) -> Option<Vec<String>> {
        let is_keyword = |token: &Token| is_word(token, "struct") || is_word(token, "class");
        let body = self.tokens.iter().enumerate().find_map(|(at, token)| {
            let Group('{', body) = token else { return None };
            let is_named_after = self.tokens.get(at + 1).is_some_and(|next| is_word(next, name));
            match &self.tokens[..at] {
                [.., keyword, tag] if is_keyword(keyword) && is_word(tag, name) => Some(body),
                [.., keyword] if is_keyword(keyword) && is_named_after => Some(body),
                _ => None,
            }
        })?;
        let declarators = data_members(body).into_iter().flat_map(split_at_commas);
        declarators.map(|declarator| last_word(before_default(declarator))).collect()
    }

    /// Whether any function of the grader uses this name.
    pub(super) fn uses(&self, name: &str) -> bool {
        fn occurs(token: &Token, name: &str) -> bool {
            is_word(token, name)
                || matches!(token, Group(_, inner) if inner.iter().any(|token| occurs(token, name)))
        }
        self.tokens.iter().any(|token| matches!(token, Group('{', _)) && occurs(token, name))
    }
}

fn tokenize(text: &mut std::iter::Peekable<std::str::Chars>) -> Vec<Token> {
    let is_in_word = |letter: &char| letter.is_alphanumeric() || "_$.".contains(*letter);
    let is_in_sign = |letter: &char| "+-*/%<>=!&|^~?:".contains(*letter);
    let mut tokens = Vec::new();
    while let Some(first) = text.next() {
        let mut piece = String::from(first);
        match first {
            '(' | '[' | '{' => tokens.push(Group(first, tokenize(text))),
            ')' | ']' | '}' => break,
            '"' | '\'' => {
                while let Some(letter) = text.next_if(|&letter| letter != first && letter != '\n') {
                    piece.push(letter);
                    piece.extend((letter == '\\').then(|| text.next()).flatten());
                }
                piece.extend(text.next());
                tokens.push(Word(piece));
            }
            _ if is_in_word(&first) => {
                let is_separator = |letter: &char| *letter == '\'' && first.is_ascii_digit();
                piece.extend(text.peeking_take_while(|it| is_in_word(it) || is_separator(it)));
                tokens.push(Word(piece));
            }
            _ if first.is_whitespace() => {}
            _ => {
                piece.extend(text.peeking_take_while(|it| is_in_sign(&first) && is_in_sign(it)));
                tokens.push(Sign(piece));
            }
        }
    }
    tokens
}

fn without_linkage_blocks(tokens: Vec<Token>) -> Vec<Token> {
    let mut flat = Vec::new();
    for token in tokens {
        match token {
            Group('{', inner) if flat.last().is_some_and(|last| is_word(last, "\"C\"")) => {
                flat.extend(inner)
            }
            token => flat.push(token),
        }
    }
    flat
}

/// A line marker writes `\\`, `\"`, and with some compilers each byte past ASCII in octal.
fn unescape(file: &str) -> PathBuf {
    let (mut bytes, mut rest) = (Vec::new(), file.as_bytes());
    while let Some((&byte, after)) = rest.split_first() {
        let octal = || u8::from_str_radix(str::from_utf8(after.get(..3)?).ok()?, 8).ok();
        let (byte, length) = match (byte, octal(), after.first()) {
            (b'\\', Some(value), _) => (value, 3),
            (b'\\', None, Some(&escaped)) => (escaped, 1),
            _ => (byte, 0),
        };
        bytes.push(byte);
        rest = &after[length..];
    }
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// A comma between template arguments does not split.
fn split_at_commas(tokens: &[Token]) -> Vec<&[Token]> {
    let mut depth = 0;
    let parts = tokens.split(|token| {
        let Sign(sign) = token else { return false };
        depth = (depth + sign.matches('<').count()).saturating_sub(sign.matches('>').count());
        sign == "," && depth == 0
    });
    parts.filter(|part| !matches!(part, []) && *part != [Word("void".into())]).collect()
}

/// The statements of a struct's body that declare fields.
fn data_members(mut body: &[Token]) -> Vec<&[Token]> {
    let mut members = Vec::new();
    while !body.is_empty() {
        if let [Word(_), Sign(colon), rest @ ..] = body
            && colon == ":"
        {
            body = rest;
            continue;
        }
        let is_function = |tokens: &[Token]| {
            let head = before_default(tokens);
            head.iter().any(|token| matches!(token, Group('(', _)) || is_word(token, "operator"))
        };
        // A function's body ends it with no semicolon, but the braces of an initialiser do not.
        let ends_function = |at: usize| {
            matches!(body[at], Group('{', _))
                && is_function(&body[..at])
                && !body
                    .get(at + 1)
                    .is_some_and(|next| matches!(next, Group('{', _)) || is_sign(next, ","))
        };
        let end = (0..body.len()).find(|&at| is_sign(&body[at], ";") || ends_function(at));
        let statement = &body[..end.unwrap_or(body.len())];
        let is_other = |first| {
            ["friend", "static", "typedef", "using"].iter().any(|word| is_word(first, word))
        };
        if statement.first().is_some_and(|first| !is_other(first)) && !is_function(statement) {
            members.push(statement);
        }
        body = end.map_or(&[], |end| &body[end + 1..]);
    }
    members
}

fn declared_param(tokens: &[Token]) -> DeclaredParam {
    let tokens = before_default(tokens);
    let tokens = tokens.strip_prefix(&[Word("register".into())]).unwrap_or(tokens);
    let bounds_start = tokens.iter().position(|token| matches!(token, Group('[', _)));
    let (head, bounds) = tokens.split_at(bounds_start.unwrap_or(tokens.len()));
    let is_qualifier = |token: &Token| is_word(token, "const") || is_word(token, "struct");
    let (ty, name) = match head {
        [.., Group('(', inner)] => {
            return DeclaredParam { name: last_word(inner), as_variable: None };
        }
        [ty @ .., Word(name)]
            if !TYPE_WORDS.contains(&&**name)
                && !ty.iter().all(is_qualifier)
                && !ty.last().is_some_and(|last| is_sign(last, "::")) =>
        {
            (ty, Some(name.clone()))
        }
        ty => (ty, None),
    };
    DeclaredParam { name, as_variable: Some(format!("{} it {}", spell(ty), spell(bounds))) }
}

fn before_default(tokens: &[Token]) -> &[Token] {
    let mut parts = tokens.split(|token| matches!(token, Sign(sign) if sign.starts_with('=')));
    parts.next().unwrap_or_default()
}

fn last_word(tokens: &[Token]) -> Option<String> {
    tokens
        .iter()
        .rev()
        .find_map(|token| if let Word(word) = token { Some(word.clone()) } else { None })
}

fn spell(tokens: &[Token]) -> String {
    let spelled = tokens.iter().map(|token| match token {
        Word(text) | Sign(text) => text.clone(),
        Group('(', inner) => format!("({})", spell(inner)),
        Group('[', inner) => format!("[{}]", spell(inner)),
        Group(_, inner) => format!("{{{}}}", spell(inner)),
    });
    spelled.format(" ").to_string()
}

fn is_word(token: &Token, word: &str) -> bool {
    matches!(token, Word(text) if text == word)
}

fn is_sign(token: &Token, sign: &str) -> bool {
    matches!(token, Sign(text) if text == sign)
}

#[cfg(test)]
mod tests {
    use super::Outline;
    use rstest::rstest;

    #[rstest]
    #[case("struct R { int a, b[3]; char c[(1 << 2) + 1]; };", "a b c")]
    #[case("typedef struct { int a; } R;", "a")]
    #[case(
        "struct R { int a = -1, b{2}; static int no; R() : a(1), b{2} { f(\"}\"); } int *c; };",
        "a b c"
    )]
    #[case("class R { public: bool operator==(R o) const { return 1; } int a; void f(); };", "a")]
    fn finds_the_fields(#[case] code: &str, #[case] fields: &str) {
        assert_eq!(Outline::new(code).fields("R").unwrap().join(" "), fields);
    }

    #[test]
    fn finds_the_parameters_of_the_right_overload() {
        let code = "int f(void); extern \"C\" { int f(std::pair<int, int> p, unsigned int, \
                    const R, char w[1 << 3][2], int (*g)[6], int[5], int n = 3); }";
        let params = Outline::new(code).params("f", 7).unwrap();
        let names: Vec<_> =
            params.iter().map(|param| param.name.as_deref().unwrap_or("-")).collect();
        assert_eq!(names, ["p", "-", "-", "w", "g", "-", "n"]);
        assert_eq!(params[3].as_variable.as_deref(), Some("char it [1 << 3] [2]"));
        assert_eq!(params[5].as_variable.as_deref(), Some("int it [5]"));
    }
}
