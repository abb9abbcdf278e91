//! Tables of the workspace's documents.

use xmlproof_protocol::table::Tabulate;
use xmlproof_worker::Run;

use crate::schemas::{put, session};

#[test]
fn a_table_has_the_documents_with_one_root_and_hides_no_broken_one() {
    let mut session = session(&[("a.xml", "<o><i>1</i><i>2</i></o>"), ("b.xml", "<o><i>3</i></o>"), ("c.xml", "<c/>")]);
    let job = Tabulate { path: "b.xml".into(), record: Some("gone".into()), json_lines: false, schema: None };
    let made = job.clone().run(&mut session);
    let grid = made.grid.unwrap();
    assert_eq!((made.documents, made.other_documents), (vec!["a.xml".into(), "b.xml".into()], 1));
    assert_eq!((&*grid.record, grid.total, &*grid.rows[2][1].as_ref().unwrap().1.file), ("i", 3, "b.xml"));

    put(&mut session, "d.xml", "not XML");
    let made = job.run(&mut session);
    assert_eq!((made.grid, &*made.diagnostics[0].location.file), (None, "d.xml"));
}
