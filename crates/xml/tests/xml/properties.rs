//! What holds for every document.

use proptest::prelude::*;
use xmlproof_xml::{Formatter, Layout, Reader, format};

use crate::documents::{config, damaged, well_formed};
use crate::log::Log;

fn content_by_roxmltree(node: roxmltree::Node) -> String {
    let expanded = |uri: Option<&str>, local: &str| uri.map_or(local.into(), |uri| format!("{{{uri}}}{local}"));
    if !node.is_element() {
        return node.text().filter(|_| node.is_text()).unwrap_or_default().into();
    }
    let attributes: String =
        node.attributes().map(|it| format!(" {}={}", expanded(it.namespace(), it.name()), it.value())).collect();
    let children: String = node.children().map(content_by_roxmltree).collect();
    format!("<{}{attributes}>{children}</>", expanded(node.tag_name().namespace(), node.tag_name().name()))
}

fn parse(text: &str) -> Result<roxmltree::Document<'_>, roxmltree::Error> {
    roxmltree::Document::parse_with_options(text, roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() })
}

/// The values of the elements without child elements, and all text that is not blank.
fn values(text: &str) -> Vec<String> {
    let is_value = |node: &roxmltree::Node| {
        let parent = node.parent().unwrap();
        let has_text = parent.children().any(|child| child.is_text() && !xmlproof_xml::is_blank(child.text().unwrap()));
        has_text || !parent.children().any(|child| child.is_element())
    };
    parse(text)
        .unwrap()
        .descendants()
        .filter(|node| node.is_text() && is_value(node))
        .map(content_by_roxmltree)
        .collect()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_reader_agrees_with_roxmltree(document in well_formed()) {
        prop_assert_eq!(Log::content_of(document.as_str()), content_by_roxmltree(parse(&document).unwrap().root_element()));
    }

    #[test]
    fn results_do_not_depend_on_where_chunks_are_cut(document in damaged(), size in 1..400usize) {
        let whole = Log::of(document.as_slice());
        prop_assert_eq!(&Log::of_chunks(document.chunks(1)), &whole);
        prop_assert_eq!(&Log::of_chunks(document.chunks(size)), &whole);
    }

    #[test]
    fn a_reader_that_is_reset_forgets_the_last_document(first in damaged(), second in damaged()) {
        let (mut reader, mut log) = (Reader::new("first.xml"), Log::default());
        reader.feed(&first, &mut Log::default());
        reader.reset("doc.xml");
        reader.read(&second.as_slice().into(), &mut log);
        prop_assert_eq!(log, Log::of(second.as_slice()));
    }

    #[test]
    fn every_fix_fits_the_text(document in damaged()) {
        let text = String::from_utf8_lossy(&document).replace('\u{FEFF}', "");
        for fix in Log::of(text.as_str()).diagnostics.iter().flat_map(|diagnostic| &diagnostic.fixes) {
            prop_assert!(fix.apply(&text).is_some_and(|repaired| repaired != text), "{fix:?}");
        }
    }

    #[test]
    fn formatting_keeps_the_meaning_and_is_idempotent(document in well_formed(), minify: bool) {
        let layout = if minify { Layout::Minified } else { Layout::Indented(3) };
        let formatted = format("", document.as_str(), layout).unwrap();
        prop_assert_eq!(&format("", formatted.as_str(), layout).unwrap(), &formatted);
        prop_assert_eq!(values(&formatted), values(&document));
        let without_space = |text: &str| Log::content_of(text).replace([' ', '\n', '\t'], "");
        prop_assert_eq!(without_space(&formatted), without_space(&document));
    }

    #[test]
    fn a_formatted_stream_equals_the_formatted_whole(document in damaged(), size in 1..100usize) {
        let mut formatter = Formatter::new("", Layout::default());
        document.chunks(size).for_each(|chunk| formatter.feed(chunk));
        prop_assert_eq!(formatter.finish(), format("", document, Layout::default()));
    }
}
