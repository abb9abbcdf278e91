//! Turns a query that counts rows into one that also says which rows those are.
//!
//! Each table gains the column [`ROW`], which is carried up through subqueries. The new query gives the count again,
//! so where it has changed the meaning, or DuckDB refuses it, the rule simply has no offenders.

use std::ops::Range;

use super::tokens::{Token, tokens};

/// The column that numbers the rows of all tables.
pub(super) const ROW: &str = "\"number of row\"";
/// The most subqueries between the count and its table.
const DEEPEST: usize = 8;
/// Words that can follow a table, and so are not its alias.
const AFTER_TABLE: &str = "where join inner left right full cross natural semi anti asof positional on using group having \
    order limit offset qualify window union except intersect tablesample pivot unpivot";

/// A query whose value is a number of rows.
pub(super) struct Counting<'a> {
    query: &'a str,
    select: Select<'a>,
    /// The expression that counts.
    count: Range<usize>,
    /// What the expression itself asks of a row.
    conditions: Vec<String>,
}

/// The clauses of one `SELECT`.
struct Select<'a> {
    with: Vec<Token<'a>>,
    columns: Vec<Token<'a>>,
    /// From the word `FROM` to the end.
    source: Vec<Token<'a>>,
}

impl<'a> Select<'a> {
    fn read(query: &'a str, part: Range<usize>) -> Option<Self> {
        let mut with = tokens(query, part)?;
        let mut columns = with.split_off(with.iter().position(|token| token.is("select"))?).split_off(1);
        let source = columns.split_off(columns.iter().position(|token| token.is("from"))?);
        let select = Self { with, columns, source };
        (!select.has("union except intersect")).then_some(select)
    }

    fn has(&self, words: &str) -> bool {
        self.source.iter().any(|token| token.is(words))
    }

    /// Its first table or subquery, and what it calls that.
    fn first_table(&self) -> Option<(&Token<'a>, Option<&'a str>)> {
        let table = self.source.get(1)?;
        let alias = self.source[2..].iter().find(|token| !token.is("as"));
        let alias = alias.filter(|token| token.is_name() && !token.is(AFTER_TABLE));
        Some((table, alias.or(Some(table).filter(|table| table.is_name())).map(|token| token.text)))
    }

    /// The number of the row of its first table.
    fn row(&self) -> Option<String> {
        Some(self.first_table()?.1.map_or(ROW.into(), |name| format!("{name}.{ROW}")))
    }
}

impl<'a> Counting<'a> {
    pub fn read(query: &'a str) -> Option<Self> {
        let select = Select::read(query, 0..query.len()).filter(|select| !select.has("group having qualify"))?;
        let text = |tokens: &[Token<'_>]| Some(&query[tokens.first()?.range.start..tokens.last()?.range.end]);
        let [function, brackets, rest @ ..] = &select.columns[..] else { return None };
        let mut conditions = match &tokens(query, brackets.inside()?)?[..] {
            [] => Vec::new(),
            [all] if function.is("count") && all.is("* 1") => Vec::new(),
            [distinct, ..] if distinct.is("distinct") => Vec::new(),
            counted if function.is("count") => vec![format!("({}) IS NOT NULL", text(counted)?)],
            condition if function.is("count_if countif") => vec![text(condition)?.into()],
            case @ [first, ..] if function.is("sum") && first.is("case") && gives_one_or_zero(case) => {
                vec![format!("({}) = 1", text(case)?)]
            }
            _ => return None,
        };
        let (last, rest) = match rest {
            [filter, clause, rest @ ..] if filter.is("filter") => {
                let clause_tokens = tokens(query, clause.inside()?)?;
                conditions.push(text(&clause_tokens[usize::from(clause_tokens.first()?.is("where"))..])?.into());
                (clause, rest)
            }
            _ => (brackets, rest),
        };
        let is_alias = rest.len() <= 2 && rest.iter().all(Token::is_name);
        let count = function.range.start..last.range.end;
        let counts = function.is("count") || (function.is("count_if countif sum") && !conditions.is_empty());
        (is_alias && counts).then_some(Self { query, select, count, conditions })
    }

    /// A query for the count and then the numbers of the first `most` rows, with spaces between them.
    /// `None` if it counts a whole table, where no row is more at fault than another.
    pub fn with_rows(&self, most: usize) -> Option<String> {
        let (query, select) = (self.query, &self.select);
        let mut edits = self.carry_row()?;
        if edits.is_empty() && self.conditions.is_empty() && !select.has("where join") {
            return None;
        }
        let conditions: String = self.conditions.iter().map(|condition| format!(" AND ({condition})")).collect();
        let rows = format!("min({}, {most}) FILTER (WHERE true{conditions})", select.row()?);
        let columns = format!("concat_ws(' ', {}, array_to_string({rows}, ' ')) ", &query[self.count.clone()]);
        edits.push((self.count.start..select.source[0].range.start, columns));
        tiny_sort::stable::sort_by_key(&mut edits, |(range, _)| usize::MAX - range.start);
        let mut rewritten = query.to_owned();
        edits.into_iter().for_each(|(range, text)| rewritten.replace_range(range, &text));
        Some(rewritten)
    }

    /// Replacements that make each subquery on the way to the first table pass [`ROW`] on.
    fn carry_row(&self) -> Option<Vec<(Range<usize>, String)>> {
        let (mut edits, mut named) = (Vec::<(Range<usize>, String)>::new(), self.select.with.clone());
        let mut table = self.select.first_table()?.0.clone();
        while let Some(part) = table.inside().or_else(|| take_definition(&mut named, &table)) {
            let inner = Select::read(self.query, part).filter(|_| edits.len() < DEEPEST)?;
            // A group has its last row stand for it, as that is the one that repeats the others.
            let row = if inner.has("group") { format!("max({})", inner.row()?) } else { inner.row()? };
            let at = inner.source[0].range.start;
            let comma = if inner.columns.last()?.is(",") { "" } else { "," };
            edits.push((at..at, format!("{comma} {row} AS {ROW} ")));
            table = inner.first_table()?.0.clone();
            named.extend(inner.with);
        }
        Some(edits)
    }
}

/// The query that the clauses `with` call `table`. It is taken out, so that a name inside it means something earlier.
fn take_definition(with: &mut Vec<Token<'_>>, table: &Token<'_>) -> Option<Range<usize>> {
    let is_it = |name: &Token<'_>| name.text.trim_matches('"').eq_ignore_ascii_case(table.text.trim_matches('"'));
    let position = with.windows(2).rposition(|pair| is_it(&pair[0]) && pair[1].is("as"))?;
    with.split_off(position).iter().find_map(Token::inside)
}

fn gives_one_or_zero(case: &[Token<'_>]) -> bool {
    let is_result = |three: &[Token<'_>]| three[1].is("0 1") && three[2].is("when else end");
    case.windows(3).filter(|three| three[0].is("then else")).all(is_result)
        && case.last().is_some_and(|end| end.is("end"))
}
