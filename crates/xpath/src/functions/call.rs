//! Evaluates and converts the arguments of a call, and hands them to the function's body.

use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;
use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::wording::{count, quote};

use super::{CODEPOINT_COLLATION, Function, Matcher, Parameter, Wanted, numbers};
use crate::DynamicError;
use crate::cast::{convert, untyped_to};
use crate::error::XPathResult;
use crate::evaluate::{Evaluator, Focus};
use crate::syntax::Expr;
use crate::tree::Node;
use crate::value::{Array, Atom, Item, Map, Sequence};

/// A call whose arguments have the types of the signature. One that was left out reads as the empty sequence.
pub(crate) struct Call<'c, 'a> {
    pub evaluator: &'c mut Evaluator<'a>,
    pub arguments: &'c mut [Sequence<'a>],
    pub matcher: Option<&'a Matcher>,
    pub focus: Option<&'c Focus<'a>>,
}

impl Function {
    #[inline(never)]
    pub fn call<'a>(
        &self,
        evaluator: &mut Evaluator<'a>,
        arguments: &'a [Expr],
        matcher: Option<&'a Matcher>,
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Sequence<'a>> {
        let mut values = SmallVec::<[Sequence<'a>; 3]>::new();
        for (index, argument) in arguments.iter().enumerate() {
            let (parameter, items) = (self.parameter(index), evaluator.evaluate(argument, focus)?);
            let is_text = matches!(parameter.wanted(), Wanted::Atomic(Builtin::String | Builtin::AnyAtomicType));
            let mut items = match parameter.wanted() {
                Wanted::Number | Wanted::Atomic(_) | Wanted::Collation => evaluator.atomize(items)?,
                _ => items,
            };
            match &items {
                // A body reads any text alike, so most arguments need no conversion.
                Sequence::One(Item::Atom(Atom::Borrowed(_, text))) if is_text => evaluator.spend(text.len() / 16)?,
                _ => items = self.converted(evaluator, index, items)?,
            }
            values.push(items);
        }
        let result = (self.body)(&mut Call { evaluator, arguments: &mut values, matcher, focus })?;
        evaluator.spend(if let Sequence::One(Item::Atom(atom)) = &result { atom.weight() } else { result.len() })?;
        Ok(result)
    }

    fn converted<'a>(
        &self,
        evaluator: &mut Evaluator<'a>,
        index: usize,
        mut items: Sequence<'a>,
    ) -> XPathResult<Sequence<'a>> {
        let parameter = self.parameter(index);
        if !matches!(parameter.wanted(), Wanted::Item) {
            evaluator.spend(items.iter().map(|item| item.atom().map_or(1, Atom::weight)).sum())?;
        }
        parameter.convert(&mut items).map_err(|error| {
            DynamicError::new(error.code, format!("in argument {} of `{}`, {error}", index + 1, self.name))
        })?;
        Ok(items)
    }
}

impl Parameter {
    fn convert(self, items: &mut Sequence<'_>) -> XPathResult<()> {
        if matches!((self, items.len()), (Self::One(_), 0) | (Self::One(_) | Self::Optional(_), 2..)) {
            let found = count(items.len() as u64, "item");
            return Err(DynamicError::wrong_type(format!("expected one item, but found {found}")));
        }
        match (self.wanted(), items) {
            (Wanted::Item | Wanted::Atomic(Builtin::AnyAtomicType), _) | (_, Sequence::Empty) => Ok(()),
            (wanted, Sequence::One(item)) => wanted.convert(item),
            (wanted, Sequence::Many(items)) => Rc::make_mut(items).iter_mut().try_for_each(|item| wanted.convert(item)),
        }
    }
}

impl Wanted {
    fn convert(self, item: &mut Item<'_>) -> XPathResult<()> {
        let expected = match (self, &mut *item) {
            (Self::Node, Item::Node(_))
            | (Self::Map, Item::Map(_))
            | (Self::Array, Item::Array(_))
            | (Self::Item, _) => return Ok(()),
            (Self::Function(arity), function)
                if function.arity().is_some_and(|own| arity.is_none_or(|arity| own == arity)) =>
            {
                return Ok(());
            }
            (Self::Atomic(builtin), Item::Atom(atom)) => {
                return convert(std::mem::replace(atom, Atom::Boolean(false)), builtin).map(|fit| *atom = fit);
            }
            (Self::Number, Item::Atom(atom)) if atom.numeric_type().is_some() => return Ok(()),
            (Self::Number, Item::Atom(atom)) if atom.is_untyped() => {
                return untyped_to(atom.clone(), Builtin::Double).map(|fit| *atom = fit);
            }
            (Self::Collation, Item::Atom(atom)) if atom.as_str() == Some(CODEPOINT_COLLATION) => return Ok(()),
            (Self::Collation, Item::Atom(atom)) => {
                return Err(DynamicError::limit(format!(
                    "the collation {} is not supported: only code points are",
                    quote(&atom.text())
                )));
            }
            (Self::Number, _) => "a number".into(),
            (Self::Node, _) => "a node".into(),
            (Self::Map, _) => "a map".into(),
            (Self::Array, _) => "an array".into(),
            (Self::Function(Some(arity)), _) => format!("a function of {}", count(arity as u64, "argument")),
            _ => String::from("a function"),
        };
        Err(DynamicError::wrong_type(format!("{} is not {expected}", item.describe())))
    }
}

impl<'a> Call<'_, 'a> {
    pub fn has(&self, index: usize) -> bool {
        index < self.arguments.len()
    }

    #[inline]
    pub fn items(&self, index: usize) -> &[Item<'a>] {
        self.arguments.get(index).map_or(&[], |items| items)
    }

    pub fn take(&mut self, index: usize) -> Sequence<'a> {
        self.arguments.get_mut(index).map(std::mem::take).unwrap_or_default()
    }

    pub fn atoms(&self, index: usize) -> impl Iterator<Item = &Atom<'a>> {
        self.items(index).iter().filter_map(Item::atom)
    }

    #[inline]
    pub fn atom(&self, index: usize) -> Option<&Atom<'a>> {
        if let Sequence::One(Item::Atom(atom)) = self.arguments.get(index)? { Some(atom) } else { None }
    }

    /// An argument that the signature requires.
    pub fn one_atom(&self, index: usize) -> Atom<'a> {
        self.atom(index).cloned().unwrap_or(Atom::Boolean(false))
    }

    pub fn node(&self, index: usize) -> Option<Node<'a>> {
        self.items(index).first()?.node()
    }

    pub fn map(&self, index: usize) -> Rc<Map<'a>> {
        if let [Item::Map(map)] = self.items(index) { map.clone() } else { Rc::default() }
    }

    pub fn array(&self, index: usize) -> Rc<Array<'a>> {
        if let [Item::Array(array)] = self.items(index) { array.clone() } else { Rc::default() }
    }

    /// Calls the function that is the argument at `index`.
    pub fn invoke(&mut self, index: usize, arguments: Vec<Sequence<'a>>) -> XPathResult<Sequence<'a>> {
        self.evaluator.invoke(&self.arguments[index][0], arguments)
    }

    /// A string argument. The empty sequence is the empty string.
    #[inline]
    pub fn text(&self, index: usize) -> &str {
        self.atom(index).and_then(Atom::as_str).unwrap_or_default()
    }

    /// Some bytes of the first argument as a string, without a copy where that is borrowed.
    #[inline]
    pub fn part(&self, bytes: Range<usize>) -> XPathResult<Sequence<'a>> {
        Ok(match self.atom(0) {
            Some(Atom::Borrowed(_, text)) => Atom::Borrowed(Builtin::String, &text[bytes]),
            _ if bytes.is_empty() => Atom::Borrowed(Builtin::String, ""),
            _ => Atom::string(&self.text(0)[bytes]),
        }
        .alone())
    }

    pub fn double(&self, index: usize) -> f64 {
        self.atom(index).map_or(f64::NAN, |atom| atom.promoted(Builtin::Double))
    }

    /// The indices, among `length`, that the start at `index` and the optional length after it select.
    pub fn window(&self, index: usize, length: usize) -> Range<usize> {
        let start = numbers::round_half_up(self.double(index));
        let end =
            if self.has(index + 1) { start + numbers::round_half_up(self.double(index + 1)) } else { f64::INFINITY };
        let to_index = |position: f64| ((position - 1.0) as usize).min(length);
        if start < end { to_index(start)..to_index(end) } else { 0..0 }
    }
}
