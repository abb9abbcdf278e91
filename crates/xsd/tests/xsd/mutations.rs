//! One mistake gives one diagnostic, at the place of the mistake, and a fix that is offered removes it and does no harm.

use std::ops::Range;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use roxmltree::{Document, Node};
use xmlproof_diagnostics::Diagnostic;
use xmlproof_xsd::{Schema, ValidateOptions};

use crate::seeded;

const SAMPLES: [(&str, &str); 2] = [
    (include_str!("documents/shipment.xsd"), include_str!("documents/shipment.xml")),
    (include_str!("documents/library.xsd"), include_str!("documents/library.xml")),
];

#[derive(Clone, Copy, Debug)]
enum Mutation {
    Drop,
    Duplicate,
    Misspell,
    Rename,
    Swap,
    Corrupt,
    DropAttribute,
    RenameAttribute,
    CorruptAttribute,
    MoveBlock,
    AddWrapper,
    DropWrapper,
    MisspellStartTag,
    MisspellEndTag,
}

impl Mutation {
    /// Whether it keeps every value, so that the first fix can and must too.
    fn keeps_values(self) -> bool {
        use Mutation::*;
        matches!(self, Misspell | Swap | MoveBlock | AddWrapper | DropWrapper | MisspellStartTag | MisspellEndTag)
    }
}

/// A mutated document, and the stretches of it in which a diagnostic is at the right place.
struct Mutant {
    text: String,
    places: Vec<Range<usize>>,
}

fn replaced(text: &str, range: Range<usize>, new: &str) -> Mutant {
    let place = range.start..range.start + new.len();
    Mutant { text: [&text[..range.start], new, &text[range.end..]].concat(), places: vec![place] }
}

fn name_of<'a>(text: &'a str, element: Node) -> &'a str {
    text[element.range().start + 1..].split(|c: char| c.is_whitespace() || c == '>' || c == '/').next().unwrap()
}

fn renamed(text: &str, element: Node, local: &str) -> Mutant {
    let (old, source) = (name_of(text, element), &text[element.range()]);
    let new = old.strip_suffix(element.tag_name().name()).unwrap().to_owned() + local;
    let rest = &source[1 + old.len()..];
    let rest = rest.strip_suffix(&format!("</{old}>")).map_or(rest.to_owned(), |inner| format!("{inner}</{new}>"));
    replaced(text, element.range(), &format!("<{new}{rest}"))
}

fn mutate(text: &str, element: Node, mutation: Mutation, pick: usize) -> Option<Mutant> {
    let (range, source, local) = (element.range(), &text[element.range()], element.tag_name().name());
    let attribute = element.attributes().nth(pick % element.attributes().len().max(1));
    let name_range = |element: Node| element.range().start..element.range().start + 2;
    Some(match mutation {
        // A missing child shows at the element found in its place, or else at the parent.
        Mutation::Drop => {
            let next = element
                .next_sibling_element()
                .map(|next| next.range().start - range.len()..next.range().end - range.len());
            Mutant {
                places: next.into_iter().chain([name_range(element.parent_element()?)]).collect(),
                ..replaced(text, range, "")
            }
        }
        Mutation::Duplicate => replaced(text, range, &source.repeat(2)),
        Mutation::Misspell => renamed(text, element, &format!("{local}s")),
        Mutation::Rename => renamed(text, element, "whatever"),
        Mutation::Swap => {
            let next = element.next_sibling_element()?.range();
            replaced(text, range.start..next.end, &[&text[next.clone()], &text[range.end..next.start], source].concat())
        }
        Mutation::Corrupt => {
            let value = element.first_child().filter(|child| child.is_text() && child.next_sibling().is_none())?;
            replaced(text, value.range(), &format!("{}?", &text[value.range()]))
        }
        Mutation::DropAttribute => {
            Mutant { places: vec![name_range(element)], ..replaced(text, attribute?.range(), "") }
        }
        Mutation::RenameAttribute => {
            replaced(text, attribute?.range_qname(), &format!("{}s", &text[attribute?.range_qname()]))
        }
        Mutation::CorruptAttribute => {
            replaced(text, attribute?.range_value(), &format!("{}?", &text[attribute?.range_value()]))
        }
        Mutation::MoveBlock => {
            let mut later = element.next_siblings().filter(Node::is_element).map(|one| one.range());
            let (first_end, second) = (later.nth(pick % 3)?.end, later.next()?);
            let end = later.take(pick / 3).last().map_or(second.end, |last| last.end);
            let parts = [&text[second.start..end], &text[first_end..second.start], &text[range.start..first_end]];
            replaced(text, range.start..end, &parts.concat())
        }
        Mutation::AddWrapper => {
            let end = element.next_siblings().filter(Node::is_element).take(1 + pick % 4).last()?.range().end;
            let name = format!("{}{}", name_of(text, element), if pick < 6 { "s" } else { "Collection" });
            let is_in_scope = element.namespaces().len() == element.parent_element()?.namespaces().len();
            is_in_scope
                .then(|| replaced(text, range.start..end, &format!("<{name}>{}</{name}>", &text[range.start..end])))?
        }
        Mutation::DropWrapper => {
            let is_bare = element.attributes().len() == 0 && !source[..source.find('>')?].contains("xmlns");
            let inside = element.first_element_child()?.range().start..element.last_element_child()?.range().end;
            let has_text = element.children().any(|child| child.is_text() && !child.text().unwrap().trim().is_empty());
            (is_bare && !has_text).then(|| replaced(text, range, &text[inside]))?
        }
        Mutation::MisspellStartTag | Mutation::MisspellEndTag => {
            let name = name_of(text, element);
            source.ends_with(&format!("</{name}>")).then_some(())?;
            let end =
                if matches!(mutation, Mutation::MisspellEndTag) { range.end - 1 } else { range.start + 1 + name.len() };
            replaced(text, end - name.len()..end, &format!("{name}x"))
        }
    })
}

/// The words of its texts and attributes, sorted.
fn values(text: &str) -> Vec<String> {
    let document = Document::parse(text).unwrap();
    let of_node = |node: Node| {
        let texts = node.attributes().map(|one| one.value()).chain(node.text().filter(|_| node.is_text()));
        texts.flat_map(str::split_whitespace).map(String::from).collect::<Vec<_>>()
    };
    let mut values: Vec<_> = document.descendants().flat_map(of_node).collect();
    values.sort();
    values
}

fn errors(schema: &Schema, text: &str) -> Vec<Diagnostic> {
    schema.validate("", text).kept.into_iter().filter(Diagnostic::is_error).collect()
}

/// Whether the first fix gives a valid document with the values of `original`.
fn is_restored(schema: &Schema, original: &str, mutant: &str, error: &Diagnostic) -> bool {
    let mended = error.fixes.first().map(|fix| fix.apply(mutant).unwrap());
    mended.is_some_and(|mended| errors(schema, &mended).is_empty() && values(&mended) == values(original))
}

fn assert_chunks_change_nothing(schema: &Schema, text: &str, size: usize, whole: &[Diagnostic]) {
    let mut validator = schema.validator("", &ValidateOptions::default());
    text.as_bytes().chunks(size).for_each(|chunk| validator.feed(chunk));
    let cut: Vec<_> = validator.finish().kept.into_iter().filter(Diagnostic::is_error).collect();
    // A fix may leave indentation behind that the reader had dropped.
    let outcome = |error: &Diagnostic| {
        let results =
            error.fixes.iter().map(|fix| (fix.title.clone(), fix.apply(text).unwrap().split_whitespace().collect()));
        (error.to_string(), results.collect::<Vec<(_, String)>>())
    };
    assert!(cut.iter().map(outcome).eq(whole.iter().map(outcome)), "in chunks of {size}: {cut:#?}\nwhole: {whole:#?}");
}

fn assert_fixes_remove(schema: &Schema, text: &str, all: &[Diagnostic], diagnostic: &Diagnostic) {
    let count = |all: &[Diagnostic]| {
        all.iter().filter(|other| (&other.message, &other.path) == (&diagnostic.message, &diagnostic.path)).count()
    };
    for fix in &diagnostic.fixes {
        let mended = fix.apply(text).unwrap();
        let is_hopeless = all.len() > 1 && Document::parse(text).is_err();
        assert!(is_hopeless || Document::parse(&mended).is_ok(), "{} broke the XML of {diagnostic}", fix.title);
        assert!(count(&schema.validate("", mended).kept) < count(all), "{} did not remove {diagnostic}", fix.title);
    }
}

/// How many of `tries` mutants were invalid, and what went wrong with those that did not get one well-placed diagnostic.
fn misses(schema: &Schema, text: &str, tries: usize) -> (usize, Vec<String>) {
    use Mutation::*;
    assert_eq!(errors(schema, text), []);
    let document = Document::parse(text).unwrap();
    let elements: Vec<_> = document.root_element().descendants().filter(Node::is_element).skip(1).collect();
    let kinds =
        vec![Drop, Duplicate, Misspell, Rename, Swap, Corrupt, DropAttribute, RenameAttribute, CorruptAttribute];
    let kinds = [kinds, vec![MoveBlock, AddWrapper, DropWrapper, MisspellStartTag, MisspellEndTag]].concat();
    let choice = (0..elements.len(), prop::sample::select(kinds), 0..12usize);
    let (mut runner, mut invalid, mut misses) = (TestRunner::new(seeded(0)), 0, Vec::new());
    for (element, mutation, pick) in (0..tries).map(|_| choice.new_tree(&mut runner).unwrap().current()) {
        let Some(mutant) = mutate(text, elements[element], mutation, pick) else { continue };
        let found = errors(schema, &mutant.text);
        if !found.is_empty() && pick % 3 == 0 {
            assert_chunks_change_nothing(schema, &mutant.text, 1 + pick * pick * pick, &found);
        }
        found.iter().for_each(|diagnostic| assert_fixes_remove(schema, &mutant.text, &found, diagnostic));
        let is_placed = |one: &Diagnostic| {
            mutant.places.iter().any(|place| place.contains(&one.location.range.span().indices().start))
        };
        invalid += usize::from(!found.is_empty());
        let is_harmless = |one| !mutation.keeps_values() || is_restored(schema, text, &mutant.text, one);
        if found.len() > 1 || !found.iter().all(|one| is_placed(one) && is_harmless(one)) {
            let messages: Vec<_> =
                found.iter().take(3).map(|one| (one.to_string(), one.fixes.first().map(|fix| &fix.title))).collect();
            misses.push(format!("{mutation:?} <{}>: {messages:?}", name_of(text, elements[element])));
        }
    }
    (invalid, misses)
}

#[test]
fn one_mutation_gives_one_diagnostic_at_its_place() {
    let (mut invalid, mut missed) = (0, Vec::new());
    for (xsd, text) in SAMPLES {
        let (count, misses) = misses(&Schema::parse(xsd).unwrap(), text, 1_000);
        invalid += count;
        missed.extend(misses);
    }
    println!("{} of {invalid} invalid mutants got one diagnostic at their place", invalid - missed.len());
    assert!(invalid > 1_000 && missed.len() * 50 <= invalid, "{missed:#?}");
    // A key that is lost leaves its references dangling. Nothing else is missed.
    assert!(missed.iter().all(|miss| miss.contains("matches no value of the key")), "{missed:#?}");
}

/// The same measure on other documents. `XMLPROOF_DOCUMENTS` names a file with a schema's path, a tab and a document's path
/// on each line.
#[test]
#[ignore = "needs documents that the repository does not hold"]
fn one_mutation_of_any_documents_gives_one_diagnostic() {
    let list = std::fs::read_to_string(std::env::var("XMLPROOF_DOCUMENTS").unwrap()).unwrap();
    let (mut invalid, mut missed) = (0, Vec::new());
    for (entry, document) in list.lines().filter_map(|line| line.split_once('\t')) {
        let schema = Schema::compile(&[entry], &crate::disk::Disk, &Default::default()).schema.unwrap();
        let bytes = std::fs::read(document).unwrap();
        let (count, misses) = misses(&schema, &xmlproof_xml::decode(document, &bytes).unwrap(), 100);
        invalid += count;
        missed.extend(misses);
    }
    println!("{missed:#?}\n{} of {invalid} invalid mutants got one diagnostic at their place", invalid - missed.len());
    assert!(invalid > 0 && missed.len() * 20 <= invalid);
}
