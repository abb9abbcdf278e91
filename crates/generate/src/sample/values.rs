//! Supplies the text of attributes and simple elements. Each place in the schema gives a new value while it has one.

use std::sync::Arc;

use fastrand::Rng;
use hashbrown::{HashMap, HashSet};
use xmlproof_datatypes::{Data, Datatype, Decimal, QName};
use xmlproof_xsd::components::Components;

/// The literals that are tried for one value.
const LITERALS_TRIED: usize = 8;

/// A value in a draft, and where others for the same place come from.
#[derive(Clone)]
pub(super) struct Slot<'a> {
    pub datatype: &'a Arc<Datatype>,
    /// The name of its element or attribute, of which free text is made.
    pub word: &'a str,
    pub text: String,
    pub is_fixed: bool,
}

impl<'a> Slot<'a> {
    /// Its value, if that is an enumerated QName, whose prefix belongs to the schema and must be chosen anew.
    pub fn qualified_name(&self) -> Option<&'a QName> {
        listed_names(self.datatype).find(|(text, _)| *text == self.text).map(|(_, name)| name)
    }

    /// The bytes by which identity constraints compare it.
    pub fn key(&self) -> Vec<u8> {
        let mut key = Vec::new();
        if self.datatype.write_key(&self.text, &(), &mut key).is_err() {
            key.extend(self.text.bytes());
        }
        key
    }
}

fn listed_names(datatype: &Datatype) -> impl Iterator<Item = (&str, &QName)> {
    let literals = datatype.facets().enumeration.iter().flat_map(|enumeration| &enumeration.values);
    literals.map_while(|literal| match literal.value.value.items() {
        [only] if let Data::QName(name) = &only.data => Some((literal.text.as_str(), &**name)),
        _ => None,
    })
}

/// Roughly the quoted strings of an XPath expression, and its numbers with their neighbours.
fn literals(test: &str) -> Vec<String> {
    let parts = || test.split(['\'', '"']);
    let words = parts().step_by(2).flat_map(|code| code.split(|next: char| !next.is_alphanumeric() && next != '.'));
    let numbers = words.filter_map(Decimal::parse).flat_map(|number| [-1, 0, 1].map(|step| &number + &step.into()));
    parts().skip(1).step_by(2).map(String::from).chain(numbers.map(|number| number.to_string())).collect()
}

/// The values of one type for one word.
struct CandidateValues<'a> {
    found: Vec<String>,
    more: Box<dyn Iterator<Item = String> + 'a>,
    /// How many the current draft has taken.
    taken: usize,
}

pub(super) struct Values<'a> {
    /// The strings and numbers in the schema's XPath tests, which are often just what those ask for.
    literals: Vec<String>,
    supplies: HashMap<(*const Datatype, &'a str), CandidateValues<'a>>,
    /// The types for which no value was found, which is slow to find out.
    barren: HashSet<*const Datatype>,
}

impl<'a> Values<'a> {
    pub fn new(components: &Components) -> Self {
        let mut literals: Vec<_> = components.test_ids().flat_map(|test| literals(&components[test].text)).collect();
        tiny_sort::stable::sort(&mut literals);
        literals.dedup();
        Self { literals, supplies: HashMap::new(), barren: HashSet::new() }
    }

    /// Any value: half of the time a literal of the schema's tests, if one suits the type.
    pub fn random(&mut self, datatype: &'a Arc<Datatype>, word: &'a str, random: &mut Rng) -> Option<String> {
        let tries = if random.bool() && !self.literals.is_empty() { LITERALS_TRIED } else { 0 };
        let mut drawn = (0..tries).map(|_| &self.literals[random.u32(..) as usize % self.literals.len()]);
        let literal = drawn.find(|text| datatype.check(text, &()).is_ok()).cloned();
        literal.or_else(|| self.next(datatype, word, random.u8(..12).saturating_sub(4).into()))
    }

    /// Starts again from the plainest values, for a new draft.
    pub fn rewind(&mut self) {
        self.supplies.values_mut().for_each(|supply| supply.taken = 0);
    }

    /// The next value after passing over `skipped`. When the type has no more, they come round again.
    pub fn next(&mut self, datatype: &'a Arc<Datatype>, word: &'a str, skipped: usize) -> Option<String> {
        if self.barren.contains(&Arc::as_ptr(datatype)) {
            return None;
        }
        let supply = self.supplies.entry((Arc::as_ptr(datatype), word)).or_insert_with(|| {
            let names: Vec<_> = listed_names(datatype).map(|(text, _)| text.to_owned()).collect();
            let examples = names.is_empty().then(|| datatype.examples(word, &())).into_iter().flatten();
            CandidateValues { found: names, more: Box::new(examples.fuse()), taken: 0 }
        });
        supply.taken += skipped + 1;
        supply.found.extend(supply.more.by_ref().take(supply.taken.saturating_sub(supply.found.len())));
        self.barren.extend(supply.found.is_empty().then_some(Arc::as_ptr(datatype)));
        Some(supply.found[(supply.taken - 1).checked_rem(supply.found.len())?].clone())
    }
}
