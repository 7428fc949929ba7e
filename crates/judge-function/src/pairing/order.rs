//! Tells from their names when parameters or fields are not in the grader's order.

use crate::model::{match_key, without_prefix};
use heck::ToSnakeCase;

/// Finds each Rust name that C++ has at another place, and gives both places, Rust's first.
///
/// The names are equal but for their spelling, as `row` and `mRow` are. Failing that, one may
/// shorten the other, as `r` or `col` does, if that shows two names in each other's places.
pub(super) fn misplaced<'a>(
    cpp: &'a [Option<&str>],
    rust: &'a [&str],
) -> impl Iterator<Item = (usize, usize)> + 'a {
    let fits = |test: fn(&str, &str) -> bool, rust_at: usize, cpp_at: usize| {
        cpp[cpp_at].is_some_and(|name| test(name, rust[rust_at]))
    };
    let places = (0..rust.len()).flat_map(|at| (0..cpp.len()).map(move |other| (at, other)));
    places.filter(move |&(at, other)| {
        let is_moved = |test, at, other| fits(test, at, other) && !fits(test, at, at);
        is_moved(is_same, at, other) || is_moved(is_akin, at, other) && is_moved(is_akin, other, at)
    })
}

fn is_same(cpp: &str, rust: &str) -> bool {
    [cpp, without_prefix(cpp)].map(match_key).contains(&match_key(rust))
}

/// Whether each word of one name starts a word of the other, or is started by one.
fn is_akin(cpp: &str, rust: &str) -> bool {
    let [cpp, rust] = [without_prefix(cpp), rust.trim_start_matches("r#")].map(words);
    let is_within = |part: &[String], whole: &[String]| {
        let has =
            |word: &String| whole.iter().any(|it| it.starts_with(word) || word.starts_with(it));
        !part.is_empty() && part.iter().all(has)
    };
    is_within(&cpp, &rust) || is_within(&rust, &cpp)
}

/// The words of a name in lower case. A number at its end is a word of its own.
fn words(name: &str) -> Vec<String> {
    let (stem, number) = name.split_at(name.trim_end_matches(|it: char| it.is_ascii_digit()).len());
    let stem = stem.to_snake_case();
    stem.split('_').chain([number]).filter(|word| !word.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case::swapped("mRow mCol", "col row", Some((0, 1)))]
    #[case::one_moved("mRow mCol", "y _row", Some((1, 0)))]
    #[case::rotated("a b c", "b c a", Some((0, 1)))]
    #[case::initials("mRow mCol", "c r", Some((0, 1)))]
    #[case::longer("mRow mCol", "column row_index", Some((0, 1)))]
    #[case::one_word("mStartRow mStartCol", "col row", Some((0, 1)))]
    #[case::numbered("mRow1 mRow2", "r2 r1", Some((0, 1)))]
    #[case::in_order("mRow mCol", "row col", None)]
    #[case::other_names("mRow mCol", "y x", None)]
    #[case::a_chance_initial("mId mCount", "code n", None)]
    #[case::only_the_case_differs("N n", "n count", None)]
    #[case::unnamed("? ?", "col row", None)]
    fn names_show_a_swap(
        #[case] cpp: &str,
        #[case] rust: &str,
        #[case] places: Option<(usize, usize)>,
    ) {
        let cpp: Vec<_> = cpp.split(' ').map(|name| Some(name).filter(|&it| it != "?")).collect();
        let rust: Vec<_> = rust.split(' ').collect();
        assert_eq!(super::misplaced(&cpp, &rust).next(), places);
    }
}
