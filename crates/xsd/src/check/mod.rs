//! The rules on schemas that need finished components (the "Constraints" sections of XSD 1.1 Structures).

mod assertions;
mod content;
mod declarations;
mod extension;
mod inclusion;
mod mismatch;
mod restriction;
mod selectors;
mod structural;

use crate::components::{AttributeId, ComplexType, Components, GroupId, Origin, TypeId, ValueConstraint};
use crate::findings::Findings;

/// What building found that is no component, or that is fit to be checked only if it was built whole.
#[derive(Default)]
pub(crate) struct Pending {
    /// Complex types derived by restriction, each with where it names its base.
    pub restrictions: Vec<(TypeId, Origin)>,
    /// Redefined groups that must restrict the group which they replace.
    pub groups: Vec<(GroupId, GroupId, Origin)>,
    /// Every attribute group, with the one that it replaces if it must restrict that.
    pub attribute_groups: Vec<(ComplexType, Option<ComplexType>, Origin)>,
    /// Default and fixed values that stand on a reference to an attribute.
    pub use_values: Vec<(AttributeId, Box<ValueConstraint>)>,
}

struct Checker<'a> {
    components: &'a Components,
    findings: &'a mut Findings,
    is_strict: bool,
}

pub(crate) fn check(components: &Components, pending: &Pending, is_strict: bool, findings: &mut Findings) {
    let mut checker = Checker { components, findings, is_strict };
    checker.check_declarations(pending);
    checker.check_content_models();
    checker.check_restrictions(pending);
    checker.check_extensions();
    if checker.findings.error_count() == 0 {
        checker.check_selectors();
    }
}
