//! Counted content models against a matcher that simply tries every way to cut the children.

use std::collections::BTreeSet;

use proptest::prelude::*;
use xmlproof_xsd::Version;

use crate::{compile, seeded};

#[derive(Clone, Debug)]
enum Term {
    Element(char),
    Sequence(Vec<Particle>),
    Choice(Vec<Particle>),
}

#[derive(Clone, Debug)]
struct Particle {
    term: Term,
    min: usize,
    max: Option<usize>,
}

impl Particle {
    fn markup(&self) -> String {
        let occurs = format!(
            r#"minOccurs="{}" maxOccurs="{}""#,
            self.min,
            self.max.map_or("unbounded".into(), |max| max.to_string())
        );
        let inner = |particles: &[Self]| particles.iter().map(Self::markup).collect::<String>();
        match &self.term {
            Term::Element(name) => format!(r#"<xs:element name="{name}" {occurs}/>"#),
            Term::Sequence(particles) => format!("<xs:sequence {occurs}>{}</xs:sequence>", inner(particles)),
            Term::Choice(particles) => format!("<xs:choice {occurs}>{}</xs:choice>", inner(particles)),
        }
    }

    /// Every index at which a match can end, given those at which it can start.
    fn ends(&self, children: &[char], mut starts: BTreeSet<usize>) -> BTreeSet<usize> {
        let mut ends = BTreeSet::new();
        for round in 0..=self.max.unwrap_or(children.len() + self.min) {
            ends.extend(starts.iter().filter(|_| round >= self.min));
            starts = match &self.term {
                Term::Element(name) => {
                    starts.iter().filter(|&&at| children.get(at) == Some(name)).map(|at| at + 1).collect()
                }
                Term::Sequence(particles) => particles.iter().fold(starts, |starts, next| next.ends(children, starts)),
                Term::Choice(particles) => {
                    particles.iter().flat_map(|option| option.ends(children, starts.clone())).collect()
                }
            };
        }
        ends
    }

    fn accepts(&self, children: &[char]) -> bool {
        self.ends(children, [0].into()).contains(&children.len())
    }
}

fn counted(term: impl Strategy<Value = Term>) -> impl Strategy<Value = Particle> {
    (term, 0..3usize, prop::option::weighted(0.8, 0..2usize)).prop_map(|(term, min, more)| Particle {
        term,
        min,
        max: more.map(|more| min.max(1) + more),
    })
}

fn model() -> impl Strategy<Value = Particle> {
    let element = counted(prop::char::range('a', 'c').prop_map(Term::Element));
    let particle = element.prop_recursive(2, 5, 2, |inner| {
        let particles = prop::collection::vec(inner, 1..3);
        counted(prop_oneof![particles.clone().prop_map(Term::Sequence), particles.prop_map(Term::Choice)])
    });
    counted(particle.prop_map(|particle| Term::Sequence(vec![particle])))
}

/// Every sequence of up to five children, and longer runs.
fn sequences() -> Vec<Vec<char>> {
    let short = (0..=5).flat_map(|length| {
        (0..3u32.pow(length)).map(move |number| {
            (0..length).map(|place| char::from(b'a' + (number / 3u32.pow(place) % 3) as u8)).collect()
        })
    });
    short
        .chain(
            ["a", "b", "c", "ab", "aab"]
                .into_iter()
                .flat_map(|unit| (6..11).map(move |times| unit.repeat(times).chars().collect())),
        )
        .collect()
}

fn document(children: &[char]) -> String {
    format!("<r>{}</r>", children.iter().map(|child| format!("<{child}/>")).collect::<String>())
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn an_unambiguous_model_accepts_exactly_its_language(model in model()) {
        let schema = compile(&format!(r#"<xs:element name="r"><xs:complexType>{}</xs:complexType></xs:element>"#, model.markup()), Version::V1_0).schema;
        prop_assume!(schema.is_some());
        let mut validator = schema.unwrap().validator("r.xml", &Default::default());
        for children in sequences() {
            prop_assert_eq!(validator.validate(document(&children)).is_valid(), model.accepts(&children), "{:?}", children);
        }
    }

    #[test]
    fn an_accepted_restriction_allows_nothing_new(base in model(), derived in model(), is_1_1 in any::<bool>()) {
        let body = format!(
            r#"<xs:complexType name="B"><xs:choice minOccurs="0" maxOccurs="3">{}</xs:choice></xs:complexType>
               <xs:complexType name="D"><xs:complexContent><xs:restriction base="B">{}</xs:restriction></xs:complexContent></xs:complexType>"#,
            base.markup(), derived.markup(),
        );
        let base = Particle { term: Term::Choice(vec![base]), min: 0, max: Some(3) };
        if compile(&body, if is_1_1 { Version::V1_1 } else { Version::V1_0 }).schema.is_some() {
            prop_assert_eq!(sequences().into_iter().find(|children| derived.accepts(children) && !base.accepts(children)), None);
        }
    }
}
