//! The crates that a judge has.

use judge_bundle::{Options, ProvidedCrate};
use rstest::rstest;

use crate::workspace::Workspace;

#[rstest]
#[case::compatible("0.2.1", "", &[], true)]
#[case::other_version("0.1.0", "", &[], false)]
#[case::feature_missing("0.2.19", "'i128'", &[], false)]
#[case::feature_there("0.2.19", "'i128'", &["i128".into()], true)]
fn a_crate_stays_outside_if_the_judges_will_do(
    #[case] version: &str,
    #[case] wanted: &str,
    #[case] features: &[String],
    #[case] stays_outside: bool,
) {
    let workspace = Workspace::new(&format!(
        "--- app 2021 kit\nfn main() {{ kit::power(); }}
--- kit 2021\npub fn power() -> u8 {{ numbers::pow(2, 3) }}
--- kit/Cargo.toml\nnumbers = {{ package = 'num-traits', version = '0.2', features = [{wanted}] }}"
    ));
    let offer = ProvidedCrate::new("num-traits", version, features);
    let mut options = Options::default();
    options.crates = vec![offer.clone()];
    let bundle = workspace.bundle("app", &options).unwrap();
    let path = if stays_outside { "{ ::num_traits::pow(" } else { "{ crate::num_traits::pow(" };
    assert!(bundle.source.contains(path), "{}", bundle.source);
    assert_eq!(bundle.source.contains("mod num_traits"), !stays_outside);
    assert_eq!(
        bundle.external_crates,
        Vec::from_iter(stays_outside.then(|| ("num_traits".into(), offer)))
    );
}

#[test]
fn the_needs_of_a_crate_that_is_only_listed_do_not_count() {
    let workspace = Workspace::new(
        "--- app 2021 kit num-traits@0.2\nfn main() { num_traits::pow(2, 3); }
--- kit 2021
--- kit/Cargo.toml\nnum-traits = { version = '0.2', features = ['i128'] }",
    );
    let offer = ProvidedCrate::new("num-traits", "0.2.19", &[]);
    let mut options = Options::default();
    options.crates = vec![offer.clone()];
    let bundle = workspace.bundle("app", &options).unwrap();
    assert_eq!(bundle.external_crates, [("num_traits".into(), offer)]);
}
