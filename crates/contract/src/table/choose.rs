//! Which element is a row, when the user does not say.

use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::wording::{near_miss, one_of, quote};
use xmlproof_diagnostics::{Diagnostic, Location, Setting};
use xmlproof_xml::split_qname;

use super::survey::{DOCUMENT, Path};
use crate::codes::TABLE_NO_RECORD;

/// The lines and entries of widely used formats. They are the rows even where each document has only one.
const LINES: &[&str] = &[
    // UBL
    "InvoiceLine",
    "CreditNoteLine",
    "DebitNoteLine",
    "OrderLine",
    "DespatchLine",
    // CII, Factur-X and FatturaPA
    "IncludedSupplyChainTradeLineItem",
    "DettaglioLinee",
    // ISO 20022
    "Ntry",
    "CdtTrfTxInf",
    "DrctDbtTxInf",
    "TxInfAndSts",
    // JUnit and KML
    "testcase",
    "Placemark",
];

/// The names that could be the rows, the likeliest first. The last resort is a row for each document.
pub(super) fn candidates(paths: &[Path]) -> Vec<&str> {
    // The values of each path that would be plain cells of its rows. Children come after their parents.
    let mut plain: Vec<u64> = paths.iter().map(|path| path.values).collect();
    for (index, path) in paths.iter().enumerate().skip(1).rev().filter(|(_, path)| !path.repeats) {
        plain[path.parent] += plain[index];
    }
    let all: u64 = paths.iter().map(|path| path.values).sum();
    let mut of_name: HashMap<&str, u64> = HashMap::new();
    for (path, values) in paths.iter().zip(&plain).filter(|(path, _)| !path.is_attribute) {
        *of_name.entry(&path.name).or_default() += values;
    }
    let rank = |index: usize| {
        let path = &paths[index];
        // A repeated note is no record, unless it is most of what there is.
        let is_substantial = plain[index] > path.count || 2 * plain[index] >= all;
        match path {
            Path { is_attribute: true, .. } => None,
            _ if LINES.contains(&&*path.name) && !path.children.is_empty() => Some(0),
            Path { repeats: true, .. } if is_substantial => Some(1),
            Path { may_repeat: true, .. } if is_substantial => Some(2),
            Path { parent: DOCUMENT, .. } => Some(3),
            _ => path.repeats.then_some(4),
        }
    };
    let mut ranked: Vec<_> = (1..paths.len())
        .filter_map(|index| Some((rank(index)?, Reverse(of_name[&*paths[index].name]), index)))
        .collect();
    tiny_sort::stable::sort(&mut ranked);
    let mut seen = HashSet::new();
    ranked.into_iter().map(|(.., index)| &*paths[index].name).filter(|name| seen.insert(*name)).collect()
}

/// The name of the rows: `wanted` without its prefix, or else the first of `candidates`.
pub(super) fn record<'a>(
    paths: &'a [Path],
    wanted: Option<&str>,
    candidates: &[&'a str],
) -> Result<&'a str, Box<Diagnostic>> {
    let refusal = |message| Diagnostic::error(TABLE_NO_RECORD, message, Location::default());
    let Some(wanted) = wanted.map(|wanted| split_qname(wanted).1).filter(|_| !candidates.is_empty()) else {
        return candidates
            .first()
            .copied()
            .ok_or_else(|| refusal("there is no document to make a table of".into()).into());
    };
    let names = || paths[1..].iter().filter(|path| !path.is_attribute).map(|path| &*path.name);
    names().find(|name| *name == wanted).ok_or_else(|| {
        let meant = near_miss(wanted, names(), |name| name).map(quote);
        let help = format!("choose {}", meant.unwrap_or_else(|| one_of(candidates.iter().map(|name| quote(name)))));
        refusal(format!("no document has an element {}", quote(wanted)))
            .with_help(help)
            .with_setting(Setting::Record)
            .into()
    })
}
