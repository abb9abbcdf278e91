//! Makes and calls functions, maps and arrays (XPath 3.1, 3.1.5 to 3.2.2 and 3.11).

use std::rc::Rc;

use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::limits;
use xmlproof_diagnostics::wording::count;

use super::{Evaluator, Focus, at_most_one};
use crate::DynamicError;
use crate::cast::convert;
use crate::context::HostFunction;
use crate::error::XPathResult;
use crate::syntax::{Expr, Inline};
use crate::value::{Array, Atom, Closure, Item, Map, Sequence};

impl Item<'_> {
    /// How many arguments it takes, if it can be called.
    pub(crate) fn arity(&self) -> Option<usize> {
        match self {
            Self::Function(closure) => Some(closure.inline.parameters.len()),
            Self::Map(_) | Self::Array(_) => Some(1),
            Self::Atom(_) | Self::Node(_) => None,
        }
    }
}

impl<'a> Array<'a> {
    /// The index that `position` stands for. It may be `beyond` so many places past the last member.
    pub(crate) fn index(&self, position: &Atom<'_>, beyond: usize) -> XPathResult<usize> {
        let number = convert(position.borrowed(), Builtin::Integer)?.promoted(Builtin::Double);
        if number < 1.0 || number > (self.members.len() + beyond) as f64 {
            let size = count(self.members.len() as u64, "member");
            return Err(DynamicError::new(
                "FOAY0001",
                format!("an array of {size} has no position {}", position.text()),
            ));
        }
        Ok(number as usize - 1)
    }
}

fn entry_of<'a>(container: &Item<'a>, key: &Atom<'_>) -> XPathResult<Sequence<'a>> {
    match container {
        Item::Map(map) => Ok(map.get(key).cloned().unwrap_or_default()),
        Item::Array(array) => Ok(array.members[array.index(key, 0)?].clone()),
        _ => Err(not_a_container(container)),
    }
}

fn not_a_container(item: &Item<'_>) -> Box<DynamicError> {
    DynamicError::wrong_type(format!("`?` needs a map or an array, but found {}", item.describe()))
}

fn one_key(atoms: Sequence<'_>) -> XPathResult<Atom<'_>> {
    at_most_one(atoms)?.ok_or_else(|| DynamicError::wrong_type("a key cannot be the empty sequence"))
}

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(super) fn call_host(
        &mut self,
        function: HostFunction,
        arguments: &'a [Expr],
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Sequence<'a>> {
        self.check_stack()?;
        let (arguments, host) = (self.evaluate_each(arguments, focus)?, self.host.clone());
        host.ok_or_else(|| DynamicError::new("XPST0017", "the function has no host to run it"))?.call(
            self,
            function.id,
            arguments,
            focus,
        )
    }

    /// The depth of an item that holds `values`. Dropping an item recurses, so that is limited.
    fn depth_around(&mut self, values: &mut dyn Iterator<Item = &Sequence<'a>>) -> XPathResult<usize> {
        let mut depth = 1;
        for value in values {
            self.spend(4 + value.len())?;
            depth = value.iter().fold(depth, |depth, item| depth.max(item.depth() + 1));
        }
        if depth > limits::XPATH_VALUE_NESTING {
            let limit = limits::XPATH_VALUE_NESTING;
            return Err(DynamicError::limit(format!(
                "maps, arrays and functions nest deeper than the limit of {limit} levels"
            )));
        }
        Ok(depth)
    }

    pub(crate) fn array(&mut self, members: Vec<Sequence<'a>>) -> XPathResult<Sequence<'a>> {
        self.allow_items(members.len())?;
        let depth = self.depth_around(&mut members.iter())?;
        Ok(Item::Array(Rc::new(Array { members, depth })).alone())
    }

    pub(crate) fn map(&mut self, mut map: Map<'a>) -> XPathResult<Sequence<'a>> {
        map.depth = self.depth_around(&mut map.entries.iter().map(|(_, value)| value))?;
        Ok(Item::Map(Rc::new(map)).alone())
    }

    pub(super) fn array_of_items(&mut self, source: &'a Expr, focus: Option<&Focus<'a>>) -> XPathResult<Sequence<'a>> {
        let members = self.evaluate(source, focus)?.iter().cloned().map(Item::alone).collect();
        self.array(members)
    }

    pub(super) fn construct_map(
        &mut self,
        entries: &'a [[Expr; 2]],
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Sequence<'a>> {
        let mut map = Map::default();
        for [key, value] in entries {
            let key = one_key(self.atomized(key, focus)?)?;
            if map.get(&key).is_some() {
                return Err(DynamicError::new("XQDY0137", format!("{} is a key of the map twice", key.describe())));
            }
            map.insert(key, self.evaluate(value, focus)?);
        }
        self.map(map)
    }

    pub(super) fn close_over(&mut self, inline: &'a Inline, focus: Option<&Focus<'a>>) -> XPathResult<Sequence<'a>> {
        let mut captured = Vec::new();
        for (_, value) in &inline.captures {
            captured.push(self.evaluate(value, focus)?);
        }
        if let (true, Expr::Apply(parts), Some(function)) = (inline.is_reference, &inline.body, captured.first())
            && !matches!(&function[..], [function] if function.arity() == Some(parts.len() - 1))
        {
            return Err(DynamicError::wrong_type(format!(
                "expected a function of {}",
                count(parts.len() as u64 - 1, "argument")
            )));
        }
        let focus = focus.filter(|_| inline.is_reference).cloned();
        let held = focus.iter().map(|focus| focus.item.clone()).collect();
        let depth = self.depth_around(&mut captured.iter().chain([&held]))?;
        Ok(Item::Function(Rc::new(Closure { inline, captured, focus, depth })).alone())
    }

    pub(super) fn apply(&mut self, parts: &'a [Expr], focus: Option<&Focus<'a>>) -> XPathResult<Sequence<'a>> {
        let Sequence::One(function) = self.evaluate(&parts[0], focus)? else {
            return Err(DynamicError::wrong_type("only a single function can be called"));
        };
        let arguments = self.evaluate_each(&parts[1..], focus)?;
        self.invoke(&function, arguments)
    }

    pub(crate) fn invoke(
        &mut self,
        function: &Item<'a>,
        mut arguments: Vec<Sequence<'a>>,
    ) -> XPathResult<Sequence<'a>> {
        if function.arity() != Some(arguments.len()) {
            let given = count(arguments.len() as u64, "argument");
            return Err(DynamicError::wrong_type(format!("{} cannot be called with {given}", function.describe())));
        }
        let Item::Function(closure) = function else {
            return entry_of(function, &one_key(self.atomize(arguments.remove(0))?)?);
        };
        let inline = closure.inline;
        self.check_stack()?;
        self.in_frame(inline.frame_size, |evaluator| {
            for ((slot, _), value) in inline.captures.iter().zip(&closure.captured) {
                evaluator.bind(*slot, Ok(value.clone()));
            }
            for ((slot, declared), value) in inline.parameters.iter().zip(arguments) {
                let value = if let Some(declared) = declared { evaluator.convert(value, declared)? } else { value };
                evaluator.bind(*slot, Ok(value));
            }
            let result = evaluator.evaluate(&inline.body, closure.focus.as_ref())?;
            if let Some(declared) = &inline.result { evaluator.convert(result, declared) } else { Ok(result) }
        })
    }

    pub(super) fn lookup(
        &mut self,
        source: &'a Expr,
        key: Option<&'a Expr>,
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Sequence<'a>> {
        let (containers, mut found) = (self.evaluate(source, focus)?, Sequence::Empty);
        let keys = key.filter(|_| !containers.is_empty()).map(|key| self.atomized(key, focus)).transpose()?;
        for container in containers.iter() {
            let values = match (container, &keys) {
                (Item::Map(_) | Item::Array(_), Some(keys)) => keys
                    .iter()
                    .filter_map(Item::atom)
                    .map(|key| entry_of(container, key))
                    .collect::<XPathResult<_>>()?,
                (Item::Map(map), None) => map.entries.iter().map(|(_, value)| value.clone()).collect(),
                (Item::Array(array), None) => array.members.clone(),
                _ => return Err(not_a_container(container)),
            };
            self.spend(1 + values.len())?;
            values.into_iter().try_for_each(|value| self.append(&mut found, value))?;
        }
        Ok(found)
    }
}
