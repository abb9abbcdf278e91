//! The shared types of a contract as named complex types, and the elements that they list as global ones.

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::wording::quote;

use super::{Exporter, legal_name};
use crate::model::{Property, custom};

impl<'a> Exporter<'a> {
    /// The properties of `object`. A shared type has those of its bases first, each in place of the one that it replaces.
    pub(super) fn with_inherited<'p>(&self, object: Property<'p>, is_shared: bool) -> Vec<Property<'p>>
    where
        'a: 'p,
    {
        let bases = self.types.position_for(object).filter(|_| is_shared).map(|base| self.types.with_bases(base));
        let (mut all, mut positions) = (Vec::new(), HashMap::<&str, usize>::new());
        for holder in bases.into_iter().flatten().rev().map(|base| self.types.get(base)).chain([object]) {
            let inherited = all.len();
            for property in holder.properties() {
                match *positions.entry(property.physical_name()).or_insert(all.len()) {
                    replaced if replaced < inherited => all[replaced] = property,
                    _ => all.push(property),
                }
            }
        }
        all
    }

    /// The name in the XSD of the shared type that `object` refers to.
    pub(super) fn shared_type(&mut self, object: Property<'_>) -> Option<String> {
        let (written, position) = (object.custom(custom::TYPE)?, self.types.position_for(object));
        let name = quote(written.shown());
        if position.is_none() {
            self.warn(written.span, format!("the contract has no type {name}, so it is left out"));
        } else if let Some(own) = object.properties().next() {
            self.warn(own.span(), format!("this has the type {name}, so its own properties are left out"));
        }
        Some(self.use_type(position?))
    }

    fn use_type(&mut self, position: usize) -> String {
        if !self.names_of_types.contains_key(&position) {
            let name = self.claim_type_name(&legal_name(self.types.get(position).name(), false));
            self.names_of_types.insert(position, name);
            self.used_types.push(position);
        }
        self.names_of_types[&position].clone()
    }

    /// Declares those of the target namespace whose names are not `taken`.
    pub(super) fn listed_elements(&mut self, taken: &mut HashSet<String>) {
        for (position, namespace, name) in self.types.listed_elements() {
            let name = legal_name(name, false);
            if namespace == self.target && taken.insert(name.clone()) {
                let type_name = self.use_type(position);
                self.xml.leaf("xs:element", &[("name", Some(&name)), ("type", Some(&type_name))], "");
            }
        }
    }

    /// Writes each type that has been used, and those that these use.
    pub(super) fn shared_types(&mut self) {
        let mut written = 0;
        while let Some(&position) = self.used_types.get(written) {
            let (shared, name) = (self.types.get(position), self.use_type(position));
            self.enclosing_namespace = Some(shared.custom_text(custom::NAMESPACE).unwrap_or_default());
            if !self.with_inherited(shared, true).is_empty() {
                self.complex_type(shared, Some(&name), &name);
            } else {
                self.open_type(&name);
            }
            written += 1;
        }
    }

    /// An object without properties allows anything.
    fn open_type(&mut self, name: &str) {
        self.within("xs:complexType", &[("name", Some(name))], |this| {
            this.within("xs:complexContent", &[("mixed", Some("true"))], |this| {
                this.xml.leaf("xs:extension", &[("base", Some("xs:anyType"))], "");
            });
        });
    }
}
