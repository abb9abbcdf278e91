//! Element, attribute list, entity and notation declarations (3.2, 3.3, 4.2 and 4.7).

use std::ops::Range;

use super::{Dtd, Entity, Expansion, Replacement, collapse_spaces};
use crate::chars::is_name_char;
use crate::codes::{MALFORMED_DOCTYPE, MALFORMED_NAME};
use crate::syntax::cursor::Cursor;
use crate::syntax::problem::Problem;
use crate::syntax::reference::{self, Reference};

/// `None` once a mistake has been reported, which ends the declaration.
pub type Step<T = ()> = Option<T>;

const TOKENIZED_TYPES: [&str; 7] = ["ID", "IDREF", "IDREFS", "ENTITY", "ENTITIES", "NMTOKEN", "NMTOKENS"];

pub fn read(cursor: &mut Cursor, dtd: &mut Dtd, expansion: &mut Expansion) -> Step {
    if cursor.eat("<!ELEMENT") {
        element(cursor)?;
    } else if cursor.eat("<!ATTLIST") {
        attribute_list(cursor, dtd, expansion)?;
    } else if cursor.eat("<!ENTITY") {
        entity(cursor, dtd)?;
    } else if cursor.eat("<!NOTATION") {
        space(cursor)?;
        name_without_colon(cursor)?;
        space(cursor)?;
        external_id(cursor, true)?;
    } else {
        return expected(cursor, "`<!ELEMENT`, `<!ATTLIST`, `<!ENTITY` or `<!NOTATION`");
    }
    cursor.skip_space();
    expect(cursor, ">")
}

pub fn expected<T>(cursor: &mut Cursor, what: &str) -> Step<T> {
    let (span, is_at_reference) = (cursor.next_span(), cursor.is_at("%"));
    cursor.error(|_| {
        let problem = Problem::new(MALFORMED_DOCTYPE, span, format!("expected {what} in the DOCTYPE"));
        if is_at_reference {
            problem.help("here a parameter entity may only stand between declarations")
        } else {
            problem
        }
    });
    None
}

pub fn expect(cursor: &mut Cursor, literal: &str) -> Step {
    if cursor.eat(literal) { Some(()) } else { expected(cursor, &format!("`{literal}`")) }
}

pub fn space(cursor: &mut Cursor) -> Step {
    if cursor.skip_space() { Some(()) } else { expected(cursor, "a space") }
}

pub fn name<'a>(cursor: &mut Cursor<'a>) -> Step<&'a str> {
    Some(cursor.name()).filter(|name| !name.is_empty()).or_else(|| expected(cursor, "a name"))
}

fn name_without_colon<'a>(cursor: &mut Cursor<'a>) -> Step<&'a str> {
    let start = cursor.at;
    let name = name(cursor)?;
    if name.contains(':') {
        let message = "the name of an entity or a notation cannot hold a colon";
        cursor.error(|cursor| Problem::new(MALFORMED_NAME, cursor.span_from(start), message));
    }
    Some(name)
}

fn name_token<'a>(cursor: &mut Cursor<'a>) -> Step<&'a str> {
    Some(cursor.take_while(is_name_char)).filter(|token| !token.is_empty()).or_else(|| expected(cursor, "a name token"))
}

/// Takes a text in quotes, and returns where it is without them.
fn literal(cursor: &mut Cursor) -> Step<Range<usize>> {
    let Some(mark) = ["\"", "'"].into_iter().find(|mark| cursor.eat(mark)) else { return expected(cursor, "a quote") };
    let start = cursor.at;
    let Some(end) = cursor.find(mark) else {
        let span = cursor.span(start - 1..start);
        cursor.error(|_| Problem::new(MALFORMED_DOCTYPE, span, "this quote is never closed"));
        return None;
    };
    cursor.at = end + 1;
    Some(start..end)
}

pub fn external_id(cursor: &mut Cursor, is_system_optional: bool) -> Step {
    if cursor.eat("PUBLIC") {
        space(cursor)?;
        let id = literal(cursor)?;
        let is_allowed =
            |character: char| character.is_ascii_alphanumeric() || " \r\n-'()+,./:=?;!*#@$_%".contains(character);
        if let Some(index) = cursor.text[id.clone()].find(|character| !is_allowed(character)) {
            let span = cursor.span(id.start + index..cursor.text.ceil_char_boundary(id.start + index + 1));
            cursor.error(|_| Problem::new(MALFORMED_DOCTYPE, span, "a public identifier cannot hold this character"));
        }
        let after = cursor.at;
        cursor.skip_space();
        if is_system_optional && cursor.is_at(">") {
            return Some(());
        }
        cursor.at = after;
    } else if !cursor.eat("SYSTEM") {
        return expected(cursor, "`SYSTEM` or `PUBLIC`");
    }
    space(cursor)?;
    literal(cursor).map(drop)
}

fn element(cursor: &mut Cursor) -> Step {
    space(cursor)?;
    name(cursor)?;
    space(cursor)?;
    if cursor.eat("EMPTY") || cursor.eat("ANY") {
        return Some(());
    } else if !cursor.eat("(") {
        return expected(cursor, "`EMPTY`, `ANY` or `(`");
    }
    cursor.skip_space();
    if !cursor.eat("#PCDATA") {
        return children(cursor);
    }
    if further_choices(cursor, name)? > 0 {
        return expect(cursor, "*");
    }
    cursor.eat("*");
    Some(())
}

/// Reads `| b | c)`, and counts the choices.
fn further_choices<'a>(cursor: &mut Cursor<'a>, choice: fn(&mut Cursor<'a>) -> Step<&'a str>) -> Step<usize> {
    let mut count = 0;
    loop {
        cursor.skip_space();
        if cursor.eat(")") {
            return Some(count);
        } else if !cursor.eat("|") {
            return expected(cursor, "`|` or `)`");
        }
        cursor.skip_space();
        choice(cursor)?;
        count += 1;
    }
}

/// Reads a content model after its first `(`.
fn children(cursor: &mut Cursor) -> Step {
    let repeat = |cursor: &mut Cursor| ["?", "*", "+"].into_iter().any(|mark| cursor.eat(mark));
    // For each open group, the separator that it has used.
    let mut groups = vec![None];
    loop {
        cursor.skip_space();
        if cursor.eat("(") {
            groups.push(None);
            continue;
        }
        name(cursor)?;
        repeat(cursor);
        cursor.skip_space();
        while cursor.eat(")") {
            groups.pop();
            repeat(cursor);
            if groups.is_empty() {
                return Some(());
            }
            cursor.skip_space();
        }
        match (cursor.peek(), groups.last_mut()) {
            (Some(next @ (b'|' | b',')), Some(used)) if used.is_none_or(|used| used == next) => {
                (*used, cursor.at) = (Some(next), cursor.at + 1);
            }
            _ => return expected(cursor, "`)` or the group's separator"),
        }
    }
}

fn attribute_list(cursor: &mut Cursor, dtd: &mut Dtd, expansion: &mut Expansion) -> Step {
    space(cursor)?;
    let element = name(cursor)?;
    // Looked up once, as a long name may have many attributes.
    let mut list = dtd.attribute_lists.remove(element).unwrap_or_default();
    let mut definitions = || {
        while cursor.skip_space() && !cursor.is_at(">") {
            let attribute = name(cursor)?;
            space(cursor)?;
            let is_tokenized = attribute_type(cursor)?;
            space(cursor)?;
            let default = default_value(cursor, dtd, expansion)?;
            if dtd.accepts_declarations() && !list.is_tokenized.contains_key(attribute) {
                dtd.changes_attributes |= is_tokenized || default.is_some();
                list.is_tokenized.insert(attribute.into(), is_tokenized);
                if let Some(mut value) = default {
                    if is_tokenized {
                        collapse_spaces(&mut value, 0);
                    }
                    list.defaults.push((attribute.into(), value.into()));
                }
            }
        }
        Some(())
    };
    let step = definitions();
    dtd.attribute_lists.insert(element.into(), list);
    step
}

/// Reads an attribute's type, and tells whether its values are tokens.
fn attribute_type(cursor: &mut Cursor) -> Step<bool> {
    let start = cursor.at;
    let is_notation = match cursor.name() {
        "CDATA" => return Some(false),
        keyword if TOKENIZED_TYPES.contains(&keyword) => return Some(true),
        "NOTATION" => space(cursor).and(Some(true))?,
        "" => false,
        _ => {
            cursor.at = start;
            return expected(cursor, "an attribute type, such as `CDATA`,");
        }
    };
    let choice = if is_notation { name } else { name_token };
    expect(cursor, "(")?;
    cursor.skip_space();
    choice(cursor)?;
    further_choices(cursor, choice).and(Some(true))
}

fn default_value(cursor: &mut Cursor, dtd: &Dtd, expansion: &mut Expansion) -> Step<Option<String>> {
    if cursor.eat("#REQUIRED") || cursor.eat("#IMPLIED") {
        return Some(None);
    } else if cursor.eat("#FIXED") {
        space(cursor)?;
    }
    let (written, mut value) = (literal(cursor)?, String::new());
    if dtd.accepts_declarations() {
        expansion.normalize(dtd, cursor, written, &mut value);
    }
    Some(Some(value))
}

fn entity(cursor: &mut Cursor, dtd: &mut Dtd) -> Step {
    space(cursor)?;
    let is_parameter = cursor.eat("%");
    if is_parameter {
        space(cursor)?;
    }
    let entity = name_without_colon(cursor)?;
    space(cursor)?;
    let replacement = if cursor.is_at("\"") || cursor.is_at("'") {
        Replacement::Internal(entity_value(cursor)?.into())
    } else {
        external_id(cursor, false)?;
        if cursor.skip_space() && !is_parameter && cursor.eat("NDATA") {
            space(cursor)?;
            name(cursor)?;
            Replacement::Unparsed
        } else {
            Replacement::External
        }
    };
    let accepts = dtd.accepts_declarations();
    let names = if is_parameter { &mut dtd.parameter } else { &mut dtd.general };
    if accepts && !names.contains_key(entity) {
        names.insert(entity.into(), dtd.entities.len());
        dtd.entities.push(Entity { replacement, is_declared_in_entity: cursor.reference.is_some() });
    }
    Some(())
}

/// The replacement text: character references are replaced now, and entity references when it is used (4.5).
fn entity_value(cursor: &mut Cursor) -> Step<String> {
    let (written, mut text) = (literal(cursor)?, String::new());
    let after = std::mem::replace(&mut cursor.at, written.start);
    while let Some(length) = cursor.text[cursor.at..written.end].find(['&', '%']) {
        let start = cursor.at + length;
        cursor.push_literal(cursor.at..start, &mut text);
        cursor.at = start;
        if cursor.eat("%") {
            cursor.error(|cursor| {
                let message = "`%` cannot stand in an entity's value in the internal subset";
                Problem::new(MALFORMED_DOCTYPE, cursor.span_from(start), message)
                    .rule("wfc-pes-in-internal-subset")
                    .replace_with("&#37;")
            });
        } else if let Reference::Character(character) = reference::read(cursor) {
            text.push(character);
        } else {
            text.push_str(&cursor.text[start..cursor.at]);
        }
    }
    cursor.push_literal(cursor.at..written.end, &mut text);
    cursor.at = after;
    Some(if cursor.findings.is_damaged { String::new() } else { text })
}
