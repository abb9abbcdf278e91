//! The README's commands, run as written on the example that it names.

use std::path::Path;

use crate::sandbox::Sandbox;

#[test]
fn the_readme_commands_work_on_the_orders_example() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let (example, sandbox) = (root.join("www/examples/orders"), Sandbox::with(&[]));
    for file in
        glob::glob(&format!("{}/**/*.*", glob::Pattern::escape(example.to_str().unwrap()))).unwrap().map(Result::unwrap)
    {
        sandbox.write(file.strip_prefix(&example).unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
    }
    let readme = std::fs::read_to_string(root.join("README.md")).unwrap();
    let lines = readme.lines().filter_map(|line| line.strip_prefix("xmlproof ")?.split('#').next());
    let codes: Vec<i32> = lines.map(|line| sandbox.run(&line.replace('\'', "")).code).collect();
    // One of the orders has a mistake, which `validate` and `test` find.
    assert_eq!(codes, [1, 0, 1, 0, 0]);
}
