//! Finds the field that a relationship or a service level names.

use super::{Field, FieldId, Layout};

impl Layout {
    /// The child of `parent` that has this name or physical name.
    pub fn child(&self, parent: FieldId, name: &str) -> Option<FieldId> {
        self.among(&self[parent].children, name)
    }

    /// The schema that has this name or physical name.
    pub fn schema_called(&self, name: &str) -> Option<FieldId> {
        self.among(self.declared_schemas(), name)
    }

    /// The field that `reference` names; or else the last one on the way to it, if there is any.
    ///
    /// It is `schema.property.inner`, or by ids `/schema/ID/properties/ID`. The name of an only schema may be left out.
    pub fn resolve(&self, reference: &str) -> Result<FieldId, Option<FieldId>> {
        if let Some(steps) = reference.trim_start_matches(['#', '/']).strip_prefix("schema/") {
            return self.by_ids(steps);
        }
        match (self.by_names(self.declared_schemas(), reference), self.declared_schemas()) {
            (Err(None), &[only]) => self.by_names(&self[only].children, reference),
            (found, _) => found,
        }
    }

    /// Expands the shared types on the way to the field that `reference` names.
    pub fn reach(&mut self, reference: &str) {
        while let Ok(last) | Err(Some(last)) = self.resolve(reference)
            && self[last].unexpanded.is_some()
            && self.expand(last).is_ok()
        {}
    }

    /// A name may itself hold dots.
    fn by_names<'a>(&'a self, mut candidates: &'a [FieldId], mut rest: &str) -> Result<FieldId, Option<FieldId>> {
        let mut last = None;
        loop {
            if let Some(found) = self.among(candidates, rest) {
                return Ok(found);
            }
            let step = |(dot, _)| Some((self.among(candidates, rest[..dot].trim_end_matches("[]"))?, dot));
            let (found, dot): (FieldId, usize) = rest.match_indices('.').find_map(step).ok_or(last)?;
            (last, candidates, rest) = (Some(found), &self[found].children, &rest[dot + 1..]);
        }
    }

    /// A part without an `id` answers to its name.
    fn by_ids(&self, steps: &str) -> Result<FieldId, Option<FieldId>> {
        let (mut last, mut candidates) = (None, self.declared_schemas());
        for step in steps.split("/properties/") {
            let with_id = candidates.iter().copied().find(|&id| self[id].id.as_deref() == Some(step));
            let found = with_id.or_else(|| self.among(candidates, step)).ok_or(last)?;
            (last, candidates) = (Some(found), &self[found].children);
        }
        last.ok_or(None)
    }

    fn among(&self, fields: &[FieldId], name: &str) -> Option<FieldId> {
        let find = |spelling: fn(&Field) -> &str| fields.iter().copied().find(|&id| spelling(&self[id]) == name);
        find(|field| &field.name).or_else(|| find(|field| &field.physical_name))
    }
}
