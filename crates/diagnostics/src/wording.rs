//! Phrases that messages share, so that they read alike and stay short.

const LONGEST_QUOTE: usize = 80;
const LONGEST_LIST: usize = 8;
/// A suggestion is a courtesy, and must not make a thousand errors slow.
const MOST_CANDIDATES: usize = 3_000;

/// The user's text in backticks: on one line, with control characters escaped, and cut short when long.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from("`");
    let mut characters = text.chars();
    for character in characters.by_ref().take(LONGEST_QUOTE) {
        if character.is_control() {
            quoted.extend(character.escape_default());
        } else {
            quoted.push(character);
        }
    }
    quoted + if characters.next().is_some() { "…`" } else { "`" }
}

/// "a, b or c". A long list ends with a count of the rest.
pub fn one_of(items: impl IntoIterator<Item = String>) -> String {
    list(items, "or")
}

/// "a, b and c". A long list ends with a count of the rest.
pub fn all_of(items: impl IntoIterator<Item = String>) -> String {
    list(items, "and")
}

fn list(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(LONGEST_LIST).collect();
    // Counting would word each item, which a list of known length is spared.
    let rest = if let (least, Some(most)) = items.size_hint()
        && least == most
    {
        least
    } else {
        items.count()
    };
    let last = if rest > 0 { format!("{rest} more") } else { shown.pop().unwrap_or_default() };
    if shown.is_empty() { last } else { format!("{} {conjunction} {last}", shown.join(", ")) }
}

/// "1 item" or "3 items".
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The candidates for a list. If that will be cut short, those that are most like `typed` come first.
pub fn nearest_first<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut candidates: Vec<_> = candidates.into_iter().collect();
    if candidates.len() > LONGEST_LIST && !typed.is_empty() {
        let letters = |text: &str| text.chars().take(LONGEST_QUOTE).flat_map(char::to_lowercase).collect::<String>();
        let typed = letters(typed);
        let shared =
            |one: &str| one.chars().zip(typed.chars()).take_while(|(a, b)| a.to_ascii_lowercase() == *b).count();
        // Those that start alike win a tie, and in a very long list only they are compared.
        tiny_sort::stable::sort_by_key(&mut candidates, |one| std::cmp::Reverse(shared(one)));
        let compared = candidates.iter().take(MOST_CANDIDATES);
        let mut nearest: Vec<_> = compared.map(|&one| (strsim::osa_distance(&typed, &letters(one)), one)).collect();
        tiny_sort::stable::sort_by_key(&mut nearest, |(distance, _)| *distance);
        candidates.iter_mut().zip(nearest).for_each(|(place, (_, one))| *place = one);
    }
    candidates
}

/// The candidate that `typed` is most likely a misspelling of, if any is close.
pub fn near_miss<T>(typed: &str, candidates: impl IntoIterator<Item = T>, spelling: impl Fn(&T) -> &str) -> Option<T> {
    if typed.len() > 4 * LONGEST_QUOTE {
        return None;
    }
    let typed = typed.to_lowercase();
    let allowed = (typed.chars().count() + 1) / 3;
    candidates
        .into_iter()
        .filter(|candidate| spelling(candidate).len().abs_diff(typed.len()) <= 2 * allowed)
        .take(MOST_CANDIDATES)
        .map(|candidate| (strsim::osa_distance(&typed, &spelling(&candidate).to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed.min(4))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
