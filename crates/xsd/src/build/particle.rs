//! Particles, model groups and named groups (XSD 1.1 Structures, 3.7 to 3.9).

use xmlproof_diagnostics::limits;

use super::{Builder, Site, Target};
use crate::codes;
use crate::components::{Compositor, GroupId, ModelGroup, Occurs, Origin, Particle, Space, Term};
use crate::syntax::parse_count;
use crate::vocabulary::Construct::{All, Any, Choice, GroupAll, GroupChoice, GroupRef, LocalElement};

impl<'a> Builder<'a> {
    /// The particle at `site` in a group of kind `parent`. `None` if it may not occur, or is broken.
    pub(super) fn particle(&mut self, site: Site<'a>, parent: Option<Compositor>) -> Option<Particle> {
        let occurs = self.occurs(site);
        let term = match site.construct() {
            LocalElement => self.local_element(site).map(Term::Element),
            Any => {
                let wildcard = self.wildcard(site);
                Some(Term::Wildcard(self.components.add(wildcard)))
            }
            GroupRef => self.referenced_group(site).map(Term::Group),
            _ => self.nested(site.origin(), |builder| builder.model_group(site)).map(Term::Group),
        };
        self.damage += usize::from(term.is_none() || site.is_damaged());
        let particle = Particle { occurs, term: term?, origin: Some(site.origin()) };
        self.check_all_limits(site, particle, parent)?;
        (occurs.max > 0).then_some(particle)
    }

    fn occurs(&mut self, site: Site<'a>) -> Occurs {
        let count = |attribute| site.text(attribute).map_or(1, |text| parse_count(text).unwrap_or(Occurs::UNBOUNDED));
        let (min, max) = (count("minOccurs"), count("maxOccurs"));
        if min > max {
            let implied = if site.value("maxOccurs").is_none() { "the default " } else { "" };
            let message = format!("`minOccurs` is {min}, which is more than {implied}`maxOccurs` of {max}");
            self.contradiction(site, "p-props-correct.2.1", &message);
        }
        Occurs { min, max: max.max(min) }
    }

    fn check_all_limits(&mut self, site: Site<'a>, particle: Particle, parent: Option<Compositor>) -> Option<()> {
        let Occurs { max, .. } = particle.occurs;
        let is_group = matches!(particle.term, Term::Group(_));
        let is_all =
            matches!(particle.term, Term::Group(group) if self.components[group].compositor == Compositor::All);
        let is_1_1 = self.components.is_1_1();
        let message = match parent {
            None if is_all && (max > 1 || (max == 0 && !is_1_1 && site.construct() == All)) => {
                "an <xs:all> must have `maxOccurs` 1"
            }
            Some(Compositor::All) if is_group && !(is_all && particle.occurs == Occurs::ONCE) => {
                "a group in <xs:all> must be an <xs:all> too, and occur exactly once"
            }
            Some(Compositor::All) if max > 1 && !is_1_1 => "in XSD 1.0 a child of <xs:all> may occur at most once",
            Some(Compositor::Sequence | Compositor::Choice) if is_all => {
                "an <xs:all> cannot stand inside a sequence or choice"
            }
            _ => return Some(()),
        };
        self.contradiction(site, "cos-all-limited", message);
        (!is_group).then_some(())
    }

    fn model_group(&mut self, site: Site<'a>) -> GroupId {
        let compositor = match site.construct() {
            All | GroupAll => Compositor::All,
            Choice | GroupChoice => Compositor::Choice,
            _ => Compositor::Sequence,
        };
        let particles = site.children().filter_map(|child| self.particle(child, Some(compositor))).collect();
        self.add_group(compositor, particles, Some(site.origin()))
    }

    /// Adds a group; an empty one in its place if it is past a limit.
    pub(super) fn add_group(
        &mut self,
        compositor: Compositor,
        particles: Vec<Particle>,
        origin: Option<Origin>,
    ) -> GroupId {
        let groups = || {
            particles.iter().filter_map(|particle| {
                if let Term::Group(group) = particle.term { Some(&self.components[group]) } else { None }
            })
        };
        let depth = 1 + groups().map(|group| group.depth).max().unwrap_or(0);
        let size = particles.len() + groups().map(|group| group.size).sum::<usize>();
        let mut emptiable = particles.iter().map(|particle| self.components.is_emptiable(particle));
        let is_emptiable =
            if compositor == Compositor::Choice { emptiable.any(|is| is) } else { emptiable.all(|is| is) };
        match origin {
            Some(origin) if depth > limits::SCHEMA_NESTING => self.report_too_deep(origin),
            Some(origin) if size > limits::CONTENT_MODEL_PARTICLES => {
                let limit = limits::CONTENT_MODEL_PARTICLES;
                self.report_limit(
                    origin,
                    format!("the content model expands to more than the limit of {limit} particles"),
                );
            }
            _ => return self.components.add(ModelGroup { compositor, particles, is_emptiable, depth, size }),
        }
        self.add_group(compositor, Vec::new(), None)
    }

    fn referenced_group(&mut self, site: Site<'a>) -> Option<GroupId> {
        let name = site.value("ref")?;
        let target = self
            .redefined(site, Space::Group, name)
            .map(Target::Definition)
            .or_else(|| self.resolve(site, Space::Group, name))?;
        self.built(target, name.origin).map(GroupId)
    }

    pub(super) fn build_named_group(&mut self, site: Site<'a>) -> Option<GroupId> {
        let damage = self.damage;
        let group = self.model_group(site.children().next()?);
        let Some(previous) = site.definition.and_then(|own| self.definitions[own].previous) else { return Some(group) };
        match self.self_reference(site, Space::Group) {
            Some(reference) if self.occurs(reference) != Occurs::ONCE => {
                let message = "a redefined group must refer to itself with `minOccurs` and `maxOccurs` 1".into();
                self.reject(reference, codes::INVALID_REDEFINITION, "src-redefine.6.1.2", message);
            }
            Some(_) => {}
            None => {
                let replaced =
                    self.built(Target::Definition(previous), site.origin()).filter(|_| self.damage == damage);
                self.pending.groups.extend(replaced.map(|replaced| (group, GroupId(replaced), site.origin())));
            }
        }
        Some(group)
    }

    /// The reference of a redefined group or attribute group to itself. Further ones are reported.
    pub(super) fn self_reference(&mut self, site: Site<'a>, space: Space) -> Option<Site<'a>> {
        let references = site
            .descendants()
            .filter(|node| node.construct().tag() == site.construct().tag())
            .map(|node| site.at(node));
        let own: Vec<_> = references
            .filter(|one| one.value("ref").and_then(|name| self.redefined(*one, space, name)).is_some())
            .collect();
        if let Some(second) = own.get(1) {
            self.reject(
                *second,
                codes::INVALID_REDEFINITION,
                "src-redefine.6.1.1",
                "a redefinition may refer to itself only once".into(),
            );
        }
        own.first().copied()
    }
}
