//! Finds valid values of a type, for messages, fixes and sample documents.
//!
//! Candidates are guessed from the facets and then checked, so a value that is offered is valid.

mod outline;

use hashbrown::HashSet;
use outline::outline;

use crate::datatype::Shape;
use crate::lexical::Syntax;
use crate::pattern::Search;
use crate::value::binary;
use crate::value::calendar::SECONDS_PER_DAY;
use crate::{Atomic, Builtin, Data, Datatype, DateKind, DateTime, Decimal, Duration, Scope};

/// After so many variants in a row without a new value, there are taken to be no more.
const BARREN_VARIANTS: usize = 48;
/// No example is longer, in characters, octets or items.
const LONGEST_EXAMPLE: u64 = 100_000;
/// The items of a longer list repeat.
const DIFFERENT_ITEMS: usize = 16;
const LANGUAGES: [&str; 8] = ["en", "de", "fr", "es", "en-GB", "en-US", "fil", "de-CH-1996"];

impl Datatype {
    /// A valid value, if one can be found. Assertions are not tried on it.
    pub fn example(&self) -> Option<String> {
        let word = if self.builtin.derives_from(Builtin::Name) { self.builtin.example() } else { "text" };
        self.example.get_or_init(|| self.examples(word, &()).next()).clone()
    }

    /// Valid values that all differ, the plainest first. Where free text or a name will do, they are made from
    /// `word`, which should be an XML name. They end when no more can be found.
    pub fn examples<'a>(&'a self, word: &'a str, scope: &'a dyn Scope) -> impl Iterator<Item = String> + 'a {
        let mut guesser = Guesser::new(self, word);
        let (mut keys, mut variants) = (HashSet::new(), 0..);
        std::iter::from_fn(move || {
            let mut is_new = |text: &str| {
                let mut key = Vec::new();
                self.write_key(text, scope, &mut key).is_ok() && keys.insert(key)
            };
            variants.by_ref().take(BARREN_VARIANTS).find_map(|variant| guesser.find(variant, scope, &mut is_new))
        })
    }
}

/// Makes the candidates of one type.
struct Guesser<'a> {
    datatype: &'a Datatype,
    word: &'a str,
    /// Those of its item type or members.
    parts: Vec<Guesser<'a>>,
    search: Option<Search<'a>>,
    /// Whether a search has found nothing within the patterns and lengths.
    is_hopeless: bool,
}

type Judge<'j> = &'j mut dyn FnMut(&str) -> bool;

impl<'a> Guesser<'a> {
    fn new(datatype: &'a Datatype, word: &'a str) -> Self {
        let parts = datatype.item_type().into_iter().chain(datatype.flattened_members());
        Self {
            datatype,
            word,
            parts: parts.map(|part| Self::new(part, word)).collect(),
            search: None,
            is_hopeless: false,
        }
    }

    /// The first candidate of this `variant` that `accept` takes.
    fn find(&mut self, variant: usize, scope: &dyn Scope, accept: Judge<'_>) -> Option<String> {
        let datatype = self.datatype;
        if let Some(enumeration) = &datatype.facets.enumeration {
            return enumeration.values.iter().find(|literal| accept(&literal.text)).map(|literal| literal.text.clone());
        }
        let plain = match datatype.shape {
            Shape::Atomic(syntax) => self.plain(syntax, variant).into_iter().find(|text| accept(text)),
            Shape::List(_) => self.list(variant, scope).filter(|text| accept(text)),
            Shape::Union(_) => self.parts.iter_mut().find_map(|member| member.find(variant, scope, accept)),
        };
        plain.or_else(|| self.matching(variant, accept))
    }

    /// `wanted`, or the nearest length that the type allows.
    fn length_near(&self, wanted: usize) -> usize {
        let lengths = self.datatype.facets.lengths();
        (wanted as u64).max(*lengths.start()).min(*lengths.end()).min(LONGEST_EXAMPLE) as usize
    }

    /// Candidates that heed every facet but the patterns.
    fn plain(&self, syntax: Syntax, variant: usize) -> Vec<String> {
        let builtin = self.datatype.builtin;
        let number = if variant > 0 || builtin == Builtin::Id { (variant + 1).to_string() } else { String::new() };
        let fitted = |stem: &str| {
            let length = self.length_near(stem.chars().count() + number.len());
            let stem = stem.chars().chain(std::iter::repeat('x')).take(length.saturating_sub(number.len()));
            stem.chain(number.chars()).collect()
        };
        let octets = || {
            let counter = (variant + 1).to_le_bytes().into_iter().chain(std::iter::repeat(0));
            counter.take(self.length_near(3)).collect::<Vec<_>>()
        };
        match syntax {
            Syntax::Text | Syntax::NmToken | Syntax::Name | Syntax::NcName | Syntax::QName => {
                let letter = char::from(b'a' + (variant % 26) as u8);
                vec![fitted(self.word), letter.into()]
            }
            Syntax::Language => vec![LANGUAGES[variant % LANGUAGES.len()].into(), fitted("x"), fitted("en-x-")],
            Syntax::Uri => vec![fitted(builtin.example()), fitted(self.word)],
            Syntax::Boolean => ["true", "false", "1", "0"].map(String::from).into(),
            Syntax::Hex => vec![binary::hex_text(&octets())],
            Syntax::Base64 => vec![binary::base64_text(&octets())],
            _ => self.ordered(variant),
        }
    }

    /// Numbers, dates or durations a few steps on from the usual example, and inward from each bound.
    fn ordered(&self, variant: usize) -> Vec<String> {
        let Datatype { builtin, version, facets, .. } = self.datatype;
        let usual = Datatype::builtin(*builtin, *version).parse(builtin.example(), &()).ok();
        let outward = if builtin.integer_range().1.is_some_and(|most| most <= 0) { -1 } else { 1 };
        let usual = usual.iter().flat_map(|value| value.items()).map(|value| (value, outward));
        let bounds = facets.bounds().map(|bound| (&bound.value.value, if bound.is_lower() { 1 } else { -1 }));
        let mut candidates = Vec::new();
        for (start, direction) in usual.chain(bounds) {
            let steps = [variant, variant + 1].map(|steps| Decimal::from(steps as i64 * direction));
            candidates.extend(steps.iter().flat_map(|steps| moved(start, steps)));
        }
        candidates.extend(facets.bounds().map(|bound| bound.text.clone()).chain([variant.to_string()]));
        candidates
    }

    fn list(&mut self, variant: usize, scope: &dyn Scope) -> Option<String> {
        let length = self.length_near(1 + variant / 8);
        let item = &mut self.parts[0];
        let item_type = item.datatype;
        let mut is_item = |text: &str| crate::words(text).count() == 1 && item_type.check(text, scope).is_ok();
        let first = item
            .find(variant, scope, &mut is_item)
            .filter(|first| first.len() as u64 * length as u64 <= 100 * LONGEST_EXAMPLE)?;
        // Items differ where they can, because a list of IDs may not repeat one.
        let later =
            (1..length.min(DIFFERENT_ITEMS)).filter_map(|index| item.find(variant + index, scope, &mut is_item));
        let items: Vec<String> = [first].into_iter().chain(later).collect();
        Some(items.iter().map(String::as_str).cycle().take(length).collect::<Vec<_>>().join(" "))
    }

    /// A candidate that matches the patterns.
    fn matching(&mut self, variant: usize, accept: Judge<'_>) -> Option<String> {
        let datatype = self.datatype;
        if datatype.facets.patterns.is_empty() || self.is_hopeless {
            return None;
        }
        let search = self.search.get_or_insert_with(|| {
            let steps = datatype.facets.patterns.iter().map(|step| step.iter().map(|pattern| &**pattern).collect());
            Search::new(steps.chain([vec![outline(datatype)]]))
        });
        let counts_characters = matches!(datatype.shape, Shape::Atomic(syntax) if syntax.is_textual());
        let lengths = if counts_characters { datatype.facets.lengths() } else { 0..=u64::MAX };
        let [least, most] = [*lengths.start(), *lengths.end()].map(|length| length.min(LONGEST_EXAMPLE) as usize);
        // A few characters read better than the fewest, and give later variants room to differ.
        let preferred = [3 + variant / 8, 1, 0].map(|length| length.max(least));
        let mut matches = preferred.into_iter().filter_map(|least| search.find(least..=most, variant)).peekable();
        self.is_hopeless = matches.peek().is_none();
        let found = matches.find(|text| accept(text))?;
        search.reward();
        Some(found)
    }
}

/// The texts of the values that lie `steps` from `start`, in each unit that suits its type, largest first.
fn moved(start: &Atomic, steps: &Decimal) -> Vec<String> {
    let numbers = |start: Option<Decimal>| {
        let Some(start) = start else { return Vec::new() };
        let finest = start.fraction_digits().min(1_000) as i32 + 1;
        // A large float only notices a step in its leading digits.
        let coarse = 4 - (start.total_digits() - start.fraction_digits()).min(1_000) as i32;
        [0, 1, 2, finest, finest + 3, coarse].map(|places| (&start + &steps.shifted(-places)).to_string()).into()
    };
    let seconds = |unit: u32| Duration::from_seconds(steps.times(unit));
    let months = |unit: u32| Duration::from_months(steps.times(unit));
    match &start.data {
        Data::Decimal(number) => numbers(Some(number.clone())),
        Data::Float(number) => numbers(Decimal::parse(&number.to_string())),
        Data::Double(number) => numbers(Decimal::from_f64(*number)),
        Data::Duration(duration) => [seconds(SECONDS_PER_DAY), months(1), seconds(1)]
            .map(|by| Duration { months: &duration.months + &by.months, seconds: &duration.seconds + &by.seconds })
            .map(|duration| duration.to_string())
            .into(),
        Data::DateTime(moment) => {
            let units = match moment.kind {
                DateKind::GYear => vec![months(12)],
                DateKind::GYearMonth | DateKind::GMonth => vec![months(1)],
                DateKind::Time | DateKind::DateTime => vec![seconds(SECONDS_PER_DAY), seconds(3600), seconds(1)],
                _ => vec![seconds(SECONDS_PER_DAY)],
            };
            let zoned =
                |moment: DateTime| [moment.timezone, Some(0), None].map(|timezone| DateTime { timezone, ..moment });
            units
                .iter()
                .filter_map(|by| moment.checked_add(by))
                .flat_map(zoned)
                .map(|moment| moment.to_string())
                .collect()
        }
        _ => Vec::new(),
    }
}
