//! Finds valid values of a type.

use crate::Datatype;

impl Datatype {
    /// A valid value, if one can be found.
    pub fn example(&self) -> Option<String> {
        let listed = self.facets.enumeration.iter().flat_map(|all| &all.values).map(|literal| literal.text.as_str());
        let bounds = self.facets.bounds().map(|bound| bound.text.as_str());
        listed
            .chain([self.builtin.example()])
            .chain(bounds)
            .find(|text| self.check(text, &()).is_ok())
            .map(String::from)
    }
}
