//! Errors of usage, with a suggestion of what was meant.

/// An error in how the command was used, as opposed to a failure while it ran.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

/// How the user calls the tool. `cargo run`, which the alias uses, names the package.
pub fn judge_command() -> &'static str {
    let is_aliased = std::env::var("CARGO_PKG_NAME").is_ok_and(|name| name == "judge-cli");
    if is_aliased { "cargo judge" } else { "judge" }
}

/// Says that `name` is no known `kind` of thing, and what might have been meant.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> UsageError {
    const LISTED: usize = 8;
    let known: Vec<_> = known.into_iter().collect();
    let typed = name.to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let is_part = !typed.is_empty() && candidate.contains(&typed);
        strsim::normalized_damerau_levenshtein(&typed, &candidate) + f64::from(u8::from(is_part))
    };
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let advice = match nearest {
        None => "there are none yet".to_owned(),
        Some(nearest) if likeness(nearest) >= 0.5 => format!("did you mean `{nearest}`?"),
        Some(_) if known.len() > LISTED => {
            format!("choose from {}, ...", known[..LISTED].join(", "))
        }
        Some(_) => format!("choose from {}", known.join(", ")),
    };
    UsageError(format!("no {kind} is named `{name}`; {advice}"))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("boj-14981", "did you mean `boj-14891`?")]
    #[case("CLOCKSYNC", "did you mean `algospot-clocksync`?")]
    #[case("zzz", "choose from algospot-clocksync, boj-14891")]
    fn suggests_the_nearest_name(#[case] typed: &str, #[case] advice: &str) {
        let message = super::unknown("problem", typed, ["algospot-clocksync", "boj-14891"]);
        assert_eq!(message.0, format!("no problem is named `{typed}`; {advice}"));
    }
}
