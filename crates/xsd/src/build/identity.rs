//! Identity constraints and the small path language of their selectors and fields (XSD 1.1 Structures, 3.11).

use xmlproof_diagnostics::wording::{count, quote};
use xmlproof_xml::is_ncname;

use super::{Builder, Site, Target};
use crate::codes;
use crate::components::{
    Components, ConstraintId, ConstraintKind, IdentityConstraint, NameTest, NamespaceId, Path, Paths, Space,
};
use crate::syntax::Value;
use crate::vocabulary::Construct::{Field, Key, KeyRef, Selector};

fn kind_of(site: Site) -> ConstraintKind {
    match site.construct() {
        Key => ConstraintKind::Key,
        KeyRef => ConstraintKind::KeyRef(None),
        _ => ConstraintKind::Unique,
    }
}

impl<'a> Builder<'a> {
    /// Builds the constraint that `site` defines; none if it only refers to one.
    pub(super) fn identity_constraint(&mut self, site: Site<'a>) -> Option<ConstraintId> {
        if site.value("ref").is_some() {
            self.forbid_beside_ref(site, "src-identity-constraint.4", &["name", "refer"]);
            return None;
        }
        let Some(local) = site.value("name") else {
            self.contradiction(site, "src-identity-constraint.1", "an identity constraint needs a `name`");
            return None;
        };
        let name = self.components.names.intern(site.document.namespace, local.text);
        let fields = site.children_of(&[Field]).map(|field| self.paths(field)).collect();
        let selector = self.paths(site.child(&[Selector]).unwrap_or(site));
        let id = self.components.add(IdentityConstraint {
            name,
            kind: kind_of(site),
            selector,
            fields,
            origin: site.origin(),
        });
        if let Some((_, Some(first))) =
            self.components.globals.insert((Space::Constraint, name), (id.0, Some(site.origin())))
        {
            let message = format!("the identity constraint {} is defined twice", quote(local.text));
            let error =
                self.components.error(local.origin, codes::DUPLICATE_DEFINITION, "sch-props-correct.2", message);
            self.findings.push(error.with_related("the other definition", self.components.sources.location(first)));
        }
        Some(id)
    }

    fn paths(&mut self, site: Site<'a>) -> Paths {
        let Some(Value { text, origin }) = site.value("xpath") else {
            return Paths { text: "".into(), branches: Vec::new(), origin: site.origin() };
        };
        let branches =
            text.split('|').map(|branch| self.path(site, branch)).collect::<Result<_, _>>().unwrap_or_else(|help| {
                let message = format!("{} is not a valid {}", quote(text), site.construct().tag());
                self.findings.push(
                    self.components.error(origin, codes::INVALID_XPATH, "c-selector-xpath", message).with_help(help),
                );
                Vec::new()
            });
        Paths { text: text.into(), branches, origin }
    }

    fn path(&mut self, site: Site<'a>, text: &str) -> Result<Path, String> {
        let deep = text.trim_ascii().strip_prefix('.').and_then(|rest| rest.trim_ascii().strip_prefix("//"));
        let mut path = Path { is_deep: deep.is_some(), steps: Vec::new(), attribute: None };
        for step in deep.unwrap_or(text).split('/').map(str::trim_ascii) {
            let on_axis = |axis| step.strip_prefix(axis)?.trim_ascii().strip_prefix("::");
            if path.attribute.is_some() {
                return Err("an attribute can only be the last step".into());
            } else if let Some(name) = step.strip_prefix('@').or(on_axis("attribute")) {
                if site.construct() == Selector {
                    return Err("a selector picks elements: name the attribute in <xs:field>".into());
                }
                path.attribute = Some(self.name_test(site, name, NamespaceId::NONE)?);
            } else if step != "." {
                let default = self.xpath_default_namespace(site);
                path.steps.push(self.name_test(site, on_axis("child").unwrap_or(step), default)?);
            }
        }
        Ok(path)
    }

    fn name_test(&mut self, site: Site<'a>, text: &str, default: NamespaceId) -> Result<NameTest, String> {
        let (namespace, local) = match text.trim_ascii().split_once(':') {
            None if text.trim_ascii() == "*" => return Ok(NameTest::Any),
            Some((prefix, local)) if is_ncname(prefix) && !local.starts_with(':') => (
                site.namespace_of(prefix).ok_or_else(|| format!("the prefix {} is not declared", quote(prefix)))?,
                local,
            ),
            _ => (default, text.trim_ascii()),
        };
        match local {
            "*" => Ok(NameTest::Namespace(namespace)),
            _ if is_ncname(local) => Ok(NameTest::Name(self.components.names.intern(namespace, local))),
            _ => Err("only names, `*` and `.` joined by `/` are allowed, after an optional `.//`".into()),
        }
    }

    fn named_constraint(&mut self, site: Site<'a>, name: Value<'a>) -> Option<ConstraintId> {
        let Target::Component(number) = self.resolve(site, Space::Constraint, name)? else { return None };
        Some(ConstraintId(number))
    }

    /// Resolves `refer` and `ref`, and gives each element its constraints.
    pub(super) fn link_constraints(&mut self) {
        for (element, site, built) in std::mem::take(&mut self.waiting_constraints) {
            if let Some(reference) = built.filter(|_| site.construct() == KeyRef) {
                self.components[reference].kind = ConstraintKind::KeyRef(self.referred_key(reference, site));
            }
            let constraint = built.or_else(|| self.shared_constraint(site));
            let own = &mut self.components[element].constraints;
            own.extend(constraint.filter(|constraint| !own.contains(constraint)));
        }
        let Components { constraints, path_ends, names, .. } = &mut self.components;
        for path in constraints.iter().flat_map(IdentityConstraint::paths) {
            if let Some(NameTest::Name(name)) = path.steps.last() {
                path_ends.resize(names.count(), false);
                path_ends[name.index()] = true;
            }
        }
    }

    fn shared_constraint(&mut self, site: Site<'a>) -> Option<ConstraintId> {
        let shared = self.named_constraint(site, site.value("ref")?)?;
        if std::mem::discriminant(&self.components[shared].kind) != std::mem::discriminant(&kind_of(site)) {
            self.contradiction(site, "src-identity-constraint.5", "`ref` must name a constraint of the same kind");
        }
        Some(shared)
    }

    fn referred_key(&mut self, reference: ConstraintId, site: Site<'a>) -> Option<ConstraintId> {
        let Some(name) = site.value("refer") else {
            self.contradiction(site, "src-identity-constraint.3", "a key reference needs `refer`");
            return None;
        };
        let key = self.named_constraint(site, name)?;
        let [own, wanted] = [reference, key].map(|constraint| self.components[constraint].fields.len() as u64);
        let message = match self.components[key].kind {
            ConstraintKind::KeyRef(_) => format!("{} is a key reference itself, not a key", quote(name.text)),
            _ if own != wanted => {
                format!("{} has {}, but this reference has {own}", quote(name.text), count(wanted, "field"))
            }
            _ => return Some(key),
        };
        self.report(name.origin, codes::INVALID_DECLARATION, "c-props-correct.2", message);
        None
    }
}
