//! Version, help and completions.

use crate::sandbox::Sandbox;

#[test]
fn version_is_the_package_version() {
    let run = Sandbox::with(&[]).run("--version").exits(0);
    assert_eq!(run.stdout, format!("xmlproof {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn wrong_usage_could_not_check() {
    Sandbox::with(&[]).run("valdate").exits(2).says("validate");
}

#[test]
fn completions_know_the_subcommands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let run = Sandbox::with(&[]).run(&format!("completions {shell}")).exits(0);
        assert!(run.stdout.contains("to-xml"), "{shell}");
    }
}
