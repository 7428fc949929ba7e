//! Reads from a file's path which case it belongs to, and as what.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Input,
    Answer,
}

/// In the order in which they get a name that two cases want.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    /// `NAME.in`, `NAME.out`, `NAME.ans`.
    Extension,
    /// `in/NAME`, `out/NAME`.
    Folder,
    /// `sample_input1.txt`, `sample_output1.txt`.
    Word,
}

pub(super) struct Label {
    pub(super) role: Role,
    /// The same for the files of one case.
    pub(super) key: (Form, String),
    /// The case's name, if this is its input.
    pub(super) name: String,
    /// Whether the file can only be meant as half of a case.
    pub(super) is_unmistakable: bool,
}

const LONG_ROLES: [(&str, Role); 6] = [
    ("input", Role::Input),
    ("output", Role::Answer),
    ("answer", Role::Answer),
    ("expected", Role::Answer),
    ("expected_output", Role::Answer),
    ("expected-output", Role::Answer),
];

pub(super) fn label(folders: &[String], file: &str) -> Option<Label> {
    let (bare, last_extension) = file.rsplit_once('.').unwrap_or((file, ""));
    // Notepad adds `.txt`.
    let is_text = last_extension.eq_ignore_ascii_case("txt");
    let stem = if is_text { bare } else { file };
    let by_extension =
        stem.rsplit_once('.').and_then(|(name, extension)| Some((name, short_role(extension)?)));
    let stem = by_extension.map_or(stem, |(name, _)| name);

    let mut parents = folders.to_vec();
    let role_folder =
        folders.iter().enumerate().rev().find_map(|(at, folder)| Some((at, folder_role(folder)?)));
    let by_folder = role_folder.map(|(at, role)| {
        parents.remove(at);
        role
    });
    let path =
        |file: &str| parents.iter().map(|folder| format!("{folder}/")).collect::<String>() + file;
    let by_word = role_word(stem);
    let (form, role, key) = match (by_folder, by_extension) {
        (Some(role), extension) => (
            Form::Folder,
            extension.map_or(role, |(_, role)| role),
            by_word.map_or(stem.into(), |(key, _)| key),
        ),
        (None, Some((_, role))) => (Form::Extension, role, stem.into()),
        (None, None) => {
            let is_data =
                is_text || last_extension.is_empty() || long_role(last_extension).is_some();
            let (key, role) = by_word.filter(|_| is_data)?;
            (Form::Word, role, key)
        }
    };
    Some(Label {
        role,
        key: (form, path(&key)),
        name: path(stem),
        is_unmistakable: form == Form::Extension
            && folders.is_empty()
            && (!is_text || last_extension == "txt"),
    })
}

fn short_role(word: &str) -> Option<Role> {
    match &*word.to_ascii_lowercase() {
        "in" => Some(Role::Input),
        "out" | "ans" => Some(Role::Answer),
        _ => None,
    }
}

fn long_role(word: &str) -> Option<Role> {
    LONG_ROLES.iter().find(|(long, _)| word.eq_ignore_ascii_case(long)).map(|&(_, role)| role)
}

fn folder_role(name: &str) -> Option<Role> {
    long_role(name.trim_end_matches(['s', 'S'])).or(short_role(name))
}

/// `stem` with a placeholder for the word that gives its role. A short word must stand apart.
fn role_word(stem: &str) -> Option<(String, Role)> {
    let lower = stem.to_ascii_lowercase();
    let is_letter = |letter: char| letter.is_ascii_alphabetic();
    let long = LONG_ROLES.iter().filter_map(|&(word, role)| Some((lower.rfind(word)?, word, role)));
    let words = ["in", "out", "ans"].into_iter().flat_map(|word| lower.match_indices(word));
    let short = words.filter_map(|(at, word)| {
        let stands_apart =
            !lower[..at].ends_with(is_letter) && !lower[at + word.len()..].starts_with(is_letter);
        stands_apart.then_some((at, word, short_role(word)?))
    });
    let last_and_longest = |&(at, word, _): &(usize, &str, Role)| (at + word.len(), word.len());
    let (at, word, role) =
        long.max_by_key(last_and_longest).or(short.max_by_key(last_and_longest))?;
    Some((format!("{}\0{}", &stem[..at], &stem[at + word.len()..]), role))
}
