//! Functions on maps (Functions and Operators, 17.1).

use std::rc::Rc;

use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::wording::quote;

use super::higher_order::concatenated;
use super::{
    ATOMS, Call, Function, ITEMS, Parameter, STRING, Wanted, callback, function, integer, one_of, sequence, truth,
};
use crate::DynamicError;
use crate::error::XPathResult;
use crate::value::{Atom, Item, Map, Sequence};

pub(super) const MAP: Parameter = Parameter::One(Wanted::Map);
const KEY: Parameter = one_of(Builtin::AnyAtomicType);

pub(super) const ALL: &[Function] = &[
    function("map:size", &[MAP], |call| integer(call.map(0).entries.len())),
    function("map:keys", &[MAP], |call| sequence(&mut call.map(0).entries.iter().map(|(key, _)| key.clone()))),
    function("map:contains", &[MAP, KEY], |call| truth(call.map(0).get(&call.one_atom(1)).is_some())),
    function("map:get", &[MAP, KEY], |call| Ok(call.map(0).get(&call.one_atom(1)).cloned().unwrap_or_default())),
    function("map:entry", &[KEY, ITEMS], |call| with_entry(call, Map::default(), 0)),
    function("map:put", &[MAP, KEY, ITEMS], |call| with_entry(call, Rc::unwrap_or_clone(call.map(0)), 1)),
    function("map:remove", &[MAP, ATOMS], |call| {
        let (mut removed, mut kept) = (Map::default(), Map::default());
        call.atoms(1).for_each(|key| removed.insert(key.clone(), Sequence::Empty));
        for (key, value) in call.map(0).entries.iter().filter(|(key, _)| removed.get(key).is_none()) {
            kept.insert(key.clone(), value.clone());
        }
        call.evaluator.map(kept)
    }),
    function("map:merge", &[Parameter::Many(Wanted::Map), MAP], merge).last_optional(),
    function("map:find", &[ITEMS, KEY], find),
    function("map:for-each", &[MAP, callback(2)], |call| {
        let map = call.map(0);
        let results = map
            .entries
            .iter()
            .map(|(key, value)| call.invoke(1, vec![key.clone().alone(), value.clone()]))
            .collect::<XPathResult<_>>()?;
        concatenated(call, results)
    }),
];

/// An entry of the options that are the second argument.
pub(super) fn option<'a>(call: &mut Call<'_, 'a>, name: &str, wanted: Parameter) -> XPathResult<Option<Item<'a>>> {
    let Some(value) = call.map(1).get(&Atom::Borrowed(Builtin::String, name)).cloned() else { return Ok(None) };
    Ok(call.evaluator.convert(value, &wanted.sequence_type())?.first().cloned())
}

/// The option `duplicates`: one of `allowed`, and by default `use-first`.
pub(super) fn duplicates(call: &mut Call<'_, '_>, allowed: &[&'static str]) -> XPathResult<&'static str> {
    let Some(given) = option(call, "duplicates", STRING)? else { return Ok("use-first") };
    let given = given.text()?;
    let known = allowed.iter().find(|known| **known == given).copied();
    known.ok_or_else(|| DynamicError::new("FOJS0005", format!("{} is not a way to treat duplicates", quote(&given))))
}

pub(super) fn duplicate_key(key: &Atom<'_>) -> Box<DynamicError> {
    DynamicError::new("FOJS0003", format!("{} is a key twice", key.describe()))
}

fn with_entry<'a>(call: &mut Call<'_, 'a>, mut map: Map<'a>, key: usize) -> XPathResult<Sequence<'a>> {
    map.insert(call.one_atom(key), call.take(key + 1));
    call.evaluator.map(map)
}

fn merge<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let (way, mut merged) =
        (duplicates(call, &["reject", "use-first", "use-last", "use-any", "combine"])?, Map::default());
    for item in call.take(0).iter() {
        for (key, value) in if let Item::Map(map) = item { &map.entries[..] } else { &[] } {
            call.evaluator.spend(key.weight())?;
            match (merged.get(key).cloned(), way) {
                (None, _) | (_, "use-last") => merged.insert(key.clone(), value.clone()),
                (_, "reject") => return Err(duplicate_key(key)),
                (Some(earlier), "combine") => {
                    merged.insert(key.clone(), concatenated(call, vec![earlier, value.clone()])?)
                }
                _ => {}
            }
        }
    }
    call.evaluator.map(merged)
}

fn find<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let (key, mut found) = (call.one_atom(1), Vec::new());
    let mut pending: Vec<_> = call.items(0).iter().rev().cloned().collect();
    while let Some(item) = pending.pop() {
        call.evaluator.spend(1)?;
        call.evaluator.allow_items(pending.len() + found.len())?;
        match item {
            Item::Array(array) => pending.extend(array.members.iter().flat_map(|member| member.iter()).rev().cloned()),
            Item::Map(map) => {
                found.extend(map.get(&key).cloned());
                pending.extend(map.entries.iter().flat_map(|(_, value)| value.iter()).rev().cloned());
            }
            _ => {}
        }
    }
    call.evaluator.array(found)
}
