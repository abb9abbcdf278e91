//! Words the mistakes in an element's children: what was found, what was expected, and the edit that mends it.

use xmlproof_diagnostics::wording::{all_of, one_of};
use xmlproof_diagnostics::{Code, Diagnostic, Fix, LIMIT_EXCEEDED, Setting, Span, limits};
use xmlproof_xml::EndTag;

use super::found::Found;
use super::guess::Repair;
use crate::components::{Content, Derivations, ElementId, NamespaceId, Origin, Term};
use crate::content::{ContentModel, Cursor, Leaf};
use crate::validate::report::{Spot, Wording};
use crate::validate::run::Frame;
use crate::validate::skeleton::Skeletons;
use crate::{Schema, codes, edits, phrases};

const RULE: &str = "cvc-complex-type.2.4";

/// Explains the children of one parent, from one point in its model.
pub(in crate::validate) struct Explainer<'a> {
    say: Wording<'a>,
    schema: &'a Schema,
    frame: &'a Frame<'a>,
    model: &'a ContentModel,
    parent: &'a str,
    cursor: &'a Cursor,
}

/// A found element that is `meant` with another name or namespace.
fn misnamed(
    say: Wording,
    found: &Found,
    meant: ElementId,
    (code, rule): (Code, &'static str),
    message: String,
) -> Diagnostic {
    let (names, meant) = (&say.components.names, &say.components[meant]);
    let error = |code, message| say.error(code, rule, message, Spot::Far(found.name), Some(meant.origin));
    let renaming = found.renaming(meant.name, say);
    if names.local(meant.name) != found.local {
        return Diagnostic {
            fixes: renaming.into_iter().collect(),
            ..error(code, message).with_help(format!("expected {}", say.tag(meant.name)))
        };
    }
    let [actual, wanted] = [&found.uri, names.namespace_uri(meant.name)].map(phrases::namespace);
    let mut error = error(codes::WRONG_NAMESPACE, format!("{} is in {actual}, but must be in {wanted}", found.tag));
    if !meant.is_global && names.namespace(meant.name) == NamespaceId::NONE {
        error.help = Some(
            "the schema's local elements are unqualified, since it lacks `elementFormDefault=\"qualified\"`".into(),
        );
    }
    error.fixes.extend(found.rebinding().or(renaming));
    error
}

impl Wording<'_> {
    /// A root that is like none of the schema's.
    pub(super) fn unknown_root(self, found: &Found) -> Diagnostic {
        let error = self.undeclared(found, true).with_setting(Setting::Payload);
        let help =
            error.help.as_ref().map(|help| format!("{help}; if {} is a wrapper, check the payload in it", found.tag));
        Diagnostic { help, ..error }
    }

    /// An element that needed a global declaration.
    pub(in crate::validate) fn undeclared(self, found: &Found, is_root: bool) -> Diagnostic {
        let (say, components) = (self, self.components);
        let place =
            if found.uri.is_empty() { String::new() } else { format!(" in {}", phrases::namespace(&found.uri)) };
        let message = format!(
            "the schema declares no {} {}{place}",
            if is_root { "root element" } else { "global element" },
            found.tag
        );
        if let Some(meant) = found.meant {
            return misnamed(say, found, meant, (codes::UNDECLARED_ELEMENT, "cvc-elt.1"), message);
        }
        let error = say.error(codes::UNDECLARED_ELEMENT, "cvc-elt.1", message, Spot::Far(found.name), None);
        let roots = components
            .global_elements()
            .filter(|&one| !components[one].is_abstract)
            .map(|one| say.tag(components[one].name));
        match (is_root, one_of(roots)) {
            (true, none) if none.is_empty() => {
                error.with_help("the schema has no global element that could be the root")
            }
            (true, roots) => error.with_help(format!("expected {roots}")),
            (false, _) => {
                error.with_help("a strict wildcard admits it, which needs one: add the schema that declares it")
            }
        }
    }
}

impl<'a> Explainer<'a> {
    pub fn new(say: Wording<'a>, schema: &'a Schema, frame: &'a Frame<'a>, depth: usize, cursor: &'a Cursor) -> Self {
        let parent = say.context.element(depth - 1).map_or("", |parent| parent.name());
        Self { say, schema, frame, model: &frame.plan.model, parent, cursor }
    }

    /// What can fill a leaf: its wildcard, or the elements that may stand for its own.
    fn fillers(&self, leaf: Leaf) -> impl Iterator<Item = Term> {
        let term = self.model.particle(leaf).term;
        let head = if let Term::Element(head) = term { Some(head) } else { None };
        let mut stand_ins = head.into_iter().flat_map(|head| self.say.components.stand_ins(head)).map(Term::Element);
        [stand_ins.next().unwrap_or(term)].into_iter().chain(stand_ins)
    }

    fn phrase(&self, term: Term) -> String {
        let components = self.say.components;
        match term {
            Term::Element(one) if components[one].is_abstract => {
                format!("a substitute for {}", self.say.tag(components[one].name))
            }
            Term::Element(one) => self.say.tag(components[one].name),
            Term::Wildcard(wildcard) => components.wildcard_phrase(wildcard, "element"),
            Term::Group(_) => "a group".into(),
        }
    }

    /// All that can fill the leaves. Only those that a list shows get worded.
    fn options(&self, leaves: impl IntoIterator<Item = Leaf>) -> impl Iterator<Item = String> {
        leaves
            .into_iter()
            .flat_map(|leaf| self.fillers(leaf))
            .collect::<Vec<_>>()
            .into_iter()
            .map(|term| self.phrase(term))
    }

    /// One thing for each leaf.
    fn each_of(&self, leaves: &[Leaf]) -> String {
        all_of(leaves.iter().map(|&leaf| self.fillers(leaf).take(1).map(|term| self.phrase(term)).collect()))
    }

    fn expectation(&self) -> String {
        let open = self.model.open_content(self.cursor).map(|open| self.phrase(Term::Wildcard(open.wildcard)));
        let end = self.model.can_end(self.cursor).then(|| format!("the end of <{}>", self.parent));
        let options = one_of(self.options(self.model.expected(self.cursor)).chain(open).chain(end));
        if options.is_empty() { "its content model allows nothing here".into() } else { format!("expected {options}") }
    }

    fn model_origin(&self) -> Option<Origin> {
        let (components, type_id) = (self.say.components, self.frame.plan.type_id);
        if let Content::Elements(content) = components.content(type_id) {
            content.particle.origin
        } else {
            components[type_id].origin
        }
    }

    /// Names what is missing: all of `leaves`, or if that is one, any leaf that would do as well.
    fn lacking(&self, leaves: &[Leaf], is_goal: impl Fn(&Cursor) -> bool) -> String {
        let will_do = |leaf: &Leaf| {
            let mut cursor = self.cursor.clone();
            self.model.step_to(&mut cursor, *leaf) && is_goal(&cursor)
        };
        let mut distinct = leaves.to_vec();
        distinct.dedup();
        match distinct[..] {
            [_] if leaves.len() == 1 && !self.model.is_unordered() => {
                one_of(self.options(self.model.expected(self.cursor).into_iter().filter(will_do)))
            }
            [leaf] if leaves.len() > 1 => format!("{} more of {}", leaves.len(), one_of(self.options([leaf]))),
            _ => self.each_of(&distinct),
        }
    }

    fn addition_title(&self, leaves: &[Leaf], skeletons: &Skeletons) -> String {
        format!("add {}{}", self.each_of(leaves), if skeletons.is_unfilled { ", to be filled in" } else { "" })
    }

    /// A refusal that may be wrong, since not every way to count the children was followed.
    fn uncountable(&self, spot: Spot) -> Diagnostic {
        let message = format!(
            "the nested repeats of <{}> can be counted in more than the limit of {} ways",
            self.parent,
            limits::WAYS_TO_COUNT
        );
        self.say.error(LIMIT_EXCEEDED, RULE, message, spot, self.model_origin())
    }

    /// The leaf that has the child's name: the one that was matched last, or else the first.
    fn own_leaf(&self, found: &Found) -> Option<Leaf> {
        let leaves = || self.model.declarations(found.symbol).map(|(leaf, _)| leaf);
        leaves().find(|&leaf| Some(leaf) == self.cursor.last()).or_else(|| leaves().next())
    }

    /// An error at a child, with what was expected in its place.
    pub fn at_child(&self, found: &Found, code: Code, message: String) -> Diagnostic {
        let origin =
            self.own_leaf(found).and_then(|leaf| self.model.particle(leaf).origin).or_else(|| self.model_origin());
        self.say.error(code, RULE, message, Spot::Far(found.name), origin).with_help(self.expectation())
    }

    pub fn refused(&self, found: &Found, repair: &Repair) -> Diagnostic {
        let (say, components, parent, tag) = (self.say, self.say.components, self.parent, &found.tag);
        if self.cursor.is_approximate() {
            return self.uncountable(Spot::Far(found.name));
        }
        let own = self.own_leaf(found);
        let origin = own.and_then(|leaf| self.model.particle(leaf).origin).or_else(|| self.model_origin());
        let error = |code, message, origin| {
            say.error(code, RULE, message, Spot::Far(found.name), origin).with_help(self.expectation())
        };
        let not_allowed =
            format!("{tag} is not allowed {}in <{parent}>", if own.is_some() { "at this place " } else { "" });
        let (error, fix) = match (repair, own) {
            (Repair::Rename(meant), _) if found.meant == Some(*meant) => {
                return misnamed(say, found, *meant, (codes::UNEXPECTED_ELEMENT, RULE), not_allowed);
            }
            (Repair::Rename(meant), _) => {
                let is_only_choice = self
                    .model
                    .expected(self.cursor)
                    .into_iter()
                    .filter(|&leaf| self.model.particle(leaf).occurs.min > 0)
                    .count()
                    == 1;
                let fix = found.renaming(components[*meant].name, say).filter(|_| is_only_choice);
                (error(codes::UNEXPECTED_ELEMENT, not_allowed, self.model_origin()), fix)
            }
            (Repair::Insert(leaves), _) => {
                let lacking = self
                    .lacking(leaves, |cursor| self.model.step(components, &mut cursor.clone(), found.symbol).is_some());
                let origin = leaves.first().and_then(|&leaf| self.model.particle(leaf).origin);
                let fix = say
                    .skeletons(self.schema, self.model, leaves)
                    .and_then(|added| found.insertion(self.addition_title(leaves, &added), &added.elements));
                (error(codes::MISSING_ELEMENT, format!("<{parent}> lacks {lacking} before {tag}"), origin), fix)
            }
            (Repair::Fetch(late), _) => (
                error(
                    codes::MISPLACED_ELEMENT,
                    format!("{tag} must come after {}", say.tag(components[*late].name)),
                    origin,
                ),
                None,
            ),
            (Repair::Postpone, _) => {
                (error(codes::MISPLACED_ELEMENT, format!("{tag} comes too early in <{parent}>"), origin), None)
            }
            (Repair::Remove, Some(leaf)) if self.model.is_unordered() || self.cursor.last() == Some(leaf) => {
                let occurs = self.model.particle(leaf).occurs;
                (
                    error(
                        codes::SURPLUS_ELEMENT,
                        format!("there is one {tag} too many: it may occur {occurs} here"),
                        origin,
                    ),
                    found.removal(),
                )
            }
            (_, Some(leaf)) => {
                match self.cursor.last().filter(|&last| {
                    self.model.order(last) > self.model.order(leaf) && self.model.can_precede(leaf, last)
                }) {
                    Some(last) => (
                        error(
                            codes::MISPLACED_ELEMENT,
                            format!("{tag} must come before {}", one_of(self.options([last]))),
                            origin,
                        ),
                        None,
                    ),
                    None => (
                        error(codes::UNEXPECTED_ELEMENT, not_allowed, origin),
                        found.removal().filter(|_| *repair == Repair::Remove),
                    ),
                }
            }
            (_, None) => {
                let error = error(codes::UNEXPECTED_ELEMENT, not_allowed, origin);
                match self.derived_type_with(found) {
                    Some(name) => (
                        error.with_help(format!("it belongs to a derived type: give <{parent}> `xsi:type=\"{name}\"`")),
                        None,
                    ),
                    None => (error, found.removal()),
                }
            }
        };
        Diagnostic { fixes: fix.into_iter().collect(), ..error }
    }

    /// The name of a type that extends the parent's with this child.
    fn derived_type_with(&self, found: &Found) -> Option<String> {
        let (components, own) = (self.say.components, self.frame.plan.type_id);
        let extensions = components
            .type_ids()
            .filter(|&one| components[one].base == own && components[one].method == Derivations::EXTENSION);
        let mut fitting = extensions.filter(|&one| self.schema.model(one).declarations(found.symbol).next().is_some());
        found.symbol.name.and_then(|_| fitting.find_map(|one| Some(self.say.name(components[one].name?))))
    }

    /// The parent ends while it still needs children.
    pub fn incomplete(&self, tag: &EndTag) -> Diagnostic {
        if self.cursor.is_approximate() {
            return self.uncountable(Spot::Element);
        }
        let can_end = |cursor: &Cursor| self.model.can_end(cursor);
        let leaves = self.model.shortest_way(self.cursor, can_end).map(|(leaves, _)| leaves).unwrap_or_default();
        let lacking = if leaves.is_empty() { "children".into() } else { self.lacking(&leaves, can_end) };
        let origin = leaves.first().map_or_else(|| self.model_origin(), |&leaf| self.model.particle(leaf).origin);
        let mut error = self.say.error(
            codes::MISSING_ELEMENT,
            RULE,
            format!("<{}> lacks {lacking}", self.parent),
            Spot::Element,
            origin,
        );
        let added = self.say.skeletons(self.schema, self.model, &leaves).filter(|added| !added.elements.is_empty());
        error
            .fixes
            .extend(added.map(|added| self.appending(self.addition_title(&leaves, &added), &added.elements, tag)));
        Diagnostic { help: Some(self.expectation()).filter(|help| *help != format!("expected {lacking}")), ..error }
    }

    fn appending(&self, title: String, elements: &[String], tag: &EndTag) -> Fix {
        let context = self.say.context;
        if tag.name_span.is_none() {
            return Fix::replace(title, context.range(tag.span), format!(">{}</{}>", elements.concat(), self.parent));
        }
        let outer = edits::indentation(tag.span.start, context);
        let step = if outer.ends_with('\t') {
            "\t"
        } else if outer.contains('\n') {
            "  "
        } else {
            ""
        };
        let text: String = elements.iter().flat_map(|element| [outer, step, element]).collect();
        Fix::replace(title, context.range(Span::at(tag.span.start - outer.len() as u64)), text)
    }
}
