//! Fills `{model}`, `{field}` and their like in the query of a rule.

use super::identifier;
use crate::yaml::Node;

/// The words that DuckDB does not take as the bare name of a table or column.
const RESERVED: &str = "all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by case \
    cast check collate collation column columns concurrently constraint create cross default deferrable desc describe \
    distinct do else end except false fetch for foreign freeze from full generated glob group having ilike in initially \
    inner intersect into is isnull join lambda lateral leading left like limit map natural not notnull null offset on only \
    or order outer overlaps pivot pivot_longer pivot_wider placing positional primary qualify references returning right \
    select semi show similar some struct summarize symmetric table tablesample then to trailing true try_cast union \
    unique unpack unpivot using variadic verbose when where window with";

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// `query` for the schema `model` and the property whose path is `columns`, which is empty for a schema's own rule.
pub(crate) fn fill_placeholders(query: &str, model: &str, columns: &[&str], server: &Node) -> String {
    let (mut filled, mut rest) = (String::new(), query);
    while let Some((before, inside)) = rest.split_once('{') {
        let (word, after) = inside.split_at(inside.find(|next: char| !next.is_ascii_lowercase()).unwrap_or(0));
        let parts = match word {
            "model" | "table" | "object" => vec![model],
            "field" | "column" | "property" => columns.to_vec(),
            "schema" | "dataset" | "project" | "catalog" | "database" => vec![server.shown_of(word).unwrap_or(model)],
            _ => Vec::new(),
        };
        let Some(after) = after.strip_prefix('}').filter(|_| !parts.is_empty()) else {
            filled.extend([before, "{"]);
            rest = inside;
            continue;
        };
        let before = before.strip_suffix('$').unwrap_or(before);
        let quote = QUOTES.into_iter().find(|&quote| before.ends_with(quote) && after.starts_with(quote));
        let (before, after) =
            if quote.is_some() { (&before[..before.len() - 1], &after[1..]) } else { (before, after) };
        // As in `{model}__item`, or in a longer quoted name.
        let is_joined = |next: char| is_word_character(next) || next == '"';
        let is_fragment = before.ends_with(is_joined) || after.starts_with(is_joined);
        let spell = |part: &&str| {
            if quote == Some('`') || !(is_fragment || is_bare(part)) { identifier(part) } else { (*part).to_owned() }
        };
        filled.extend([before, &parts.iter().map(spell).collect::<Vec<_>>().join(".")]);
        rest = after;
    }
    filled + rest
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn is_bare(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(is_word_character)
        && !RESERVED.split(' ').any(|word| name.eq_ignore_ascii_case(word))
}
