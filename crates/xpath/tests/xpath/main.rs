//! XPath through its public API. Most cases are lines of `cases/*.txt`, written `expression => result`.

mod axes;
mod explanations;
mod fixture;
mod limits;
mod mistakes;
mod queries;

use fixture::outcome;

fn check(cases: &str, outcome: fn(&str) -> String) {
    let lines = cases.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let wrong: Vec<_> = lines
        .filter_map(|line| {
            let (expression, expected) = line.split_once(" =>").expect("a case has a result");
            let found = outcome(expression);
            (found != expected.trim_start()).then(|| format!("{line}\n    found {found}"))
        })
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn operators() {
    check(include_str!("cases/operators.txt"), outcome);
}

#[test]
fn paths() {
    check(include_str!("cases/paths.txt"), outcome);
}

#[test]
fn types() {
    check(include_str!("cases/types.txt"), outcome);
}

#[test]
fn functions() {
    check(include_str!("cases/functions.txt"), outcome);
}

#[test]
fn expressions_can_be_shared_by_threads() {
    let expression = fixture::compile("matches(@id, '^o')").unwrap();
    let (tree, order) = fixture::order();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert_eq!(expression.holds(Some((&tree, order)), None, fixture::now()), Ok(true)));
        }
    });
}
