//! Reads from a file's path which case it belongs to, and as which half.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Half {
    Input,
    Answer,
}

/// The ways of naming a case's files. Where two cases want one name, the earlier form gets it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    /// `NAME.in`, `NAME.out`, `NAME.ans`.
    Extension,
    /// `in/NAME`, `out/NAME`.
    Folder,
    /// `sample_input1.txt`, `sample_output1.txt`.
    Word,
    /// Polygon's `01` and `01.a`, and COCI's `task.in.1` and `task.out.1`.
    Numbered,
}

pub(super) struct Label {
    pub(super) half: Half,
    /// A key that all files of one case share.
    pub(super) key: (Form, String),
    /// The case's name, if this is its input.
    pub(super) name: String,
    /// Whether the file can only be meant as half of a case.
    pub(super) is_unmistakable: bool,
}

const LONG_WORDS: [(&str, Half); 6] = [
    ("input", Half::Input),
    ("output", Half::Answer),
    ("answer", Half::Answer),
    ("expected", Half::Answer),
    ("expected_output", Half::Answer),
    ("expected-output", Half::Answer),
];

pub(super) fn label(folders: &[String], file: &str) -> Option<Label> {
    common_label(folders, file).or_else(|| numbered_label(folders, file))
}

fn numbered_label(folders: &[String], file: &str) -> Option<Label> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (half, name) = match file.rsplitn(3, '.').collect::<Vec<_>>()[..] {
        [number] if is_number(number) => (Half::Input, number.to_owned()),
        ["a" | "A", number] if is_number(number) => (Half::Answer, number.to_owned()),
        // COCI's numbers can end in a letter, as in `task.in.1a`.
        [number, word, task] if number.starts_with(|letter: char| letter.is_ascii_digit()) => {
            (short_word(word)?, format!("{task}.{number}"))
        }
        _ => return None,
    };
    let name = folders.iter().map(|folder| format!("{folder}/")).collect::<String>() + &name;
    Some(Label { half, key: (Form::Numbered, name.clone()), name, is_unmistakable: false })
}

fn common_label(folders: &[String], file: &str) -> Option<Label> {
    let (bare, last_extension) = file.rsplit_once('.').unwrap_or((file, ""));
    // Notepad adds `.txt`.
    let is_text = last_extension.eq_ignore_ascii_case("txt");
    let stem = if is_text { bare } else { file };
    let by_extension =
        stem.rsplit_once('.').and_then(|(name, extension)| Some((name, short_word(extension)?)));
    let stem = by_extension.map_or(stem, |(name, _)| name);

    let mut parents = folders.to_vec();
    let half_folder =
        folders.iter().enumerate().rev().find_map(|(at, folder)| Some((at, folder_word(folder)?)));
    let by_folder = half_folder.map(|(at, half)| {
        parents.remove(at);
        half
    });
    let path =
        |file: &str| parents.iter().map(|folder| format!("{folder}/")).collect::<String>() + file;
    let by_word = without_word(stem);
    let (form, half, key) = match (by_folder, by_extension) {
        (Some(half), extension) => (
            Form::Folder,
            extension.map_or(half, |(_, half)| half),
            by_word.map_or(stem.into(), |(key, _)| key),
        ),
        (None, Some((_, half))) => (Form::Extension, half, stem.into()),
        (None, None) => {
            let is_data =
                is_text || last_extension.is_empty() || long_word(last_extension).is_some();
            let (key, half) = by_word.filter(|_| is_data)?;
            (Form::Word, half, key)
        }
    };
    Some(Label {
        half,
        key: (form, path(&key)),
        name: path(stem),
        is_unmistakable: form == Form::Extension
            && folders.is_empty()
            && (!is_text || last_extension == "txt"),
    })
}

fn short_word(word: &str) -> Option<Half> {
    match &*word.to_ascii_lowercase() {
        "in" => Some(Half::Input),
        "out" | "ans" => Some(Half::Answer),
        _ => None,
    }
}

fn long_word(word: &str) -> Option<Half> {
    LONG_WORDS.iter().find(|(long, _)| word.eq_ignore_ascii_case(long)).map(|&(_, half)| half)
}

fn folder_word(name: &str) -> Option<Half> {
    long_word(name.trim_end_matches(['s', 'S'])).or(short_word(name))
}

/// `stem` with a placeholder for the word that tells which half it is. A short word must stand apart.
fn without_word(stem: &str) -> Option<(String, Half)> {
    let lower = stem.to_ascii_lowercase();
    let is_letter = |letter: char| letter.is_ascii_alphabetic();
    let long = LONG_WORDS.iter().filter_map(|&(word, half)| Some((lower.rfind(word)?, word, half)));
    let words = ["in", "out", "ans"].into_iter().flat_map(|word| lower.match_indices(word));
    let short = words.filter_map(|(at, word)| {
        let stands_apart =
            !lower[..at].ends_with(is_letter) && !lower[at + word.len()..].starts_with(is_letter);
        stands_apart.then_some((at, word, short_word(word)?))
    });
    let last_and_longest = |&(at, word, _): &(usize, &str, Half)| (at + word.len(), word.len());
    let (at, word, half) =
        long.max_by_key(last_and_longest).or(short.max_by_key(last_and_longest))?;
    Some((format!("{}\0{}", &stem[..at], &stem[at + word.len()..]), half))
}
