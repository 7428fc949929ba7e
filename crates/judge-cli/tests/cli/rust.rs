//! What the command hands to the bundler, and makes of its reply.

use crate::sandbox::{SUM, Sandbox};

#[test]
fn a_proc_macro_is_refused_with_the_way_out() {
    let sandbox = Sandbox::sum("[dependencies]\nmagic.path = '../magic'");
    sandbox.write(
        "crates/magic/Cargo.toml",
        "[package]\nname = 'magic'\nedition = '2021'\n[lib]\nproc-macro = true\n",
    );
    let identity = "#[proc_macro] pub fn same(tokens: proc_macro::TokenStream) -> proc_macro::TokenStream { tokens }";
    sandbox.write("crates/magic/src/lib.rs", identity);
    sandbox.write("crates/boj-1/src/main.rs", format!("magic::same! {{ {SUM} }}"));
    sandbox.judge("bundle").expect(1, "magic").expect(1, "--lang cpp");
}
