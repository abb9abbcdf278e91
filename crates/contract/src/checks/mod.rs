//! What a contract asks of records, and whether they meet it.
//!
//! `plan` lists the checks in the order that reports show them. Each has a [`Probe`] that `observe` feeds record by
//! record, and `verdict` turns what was counted into a result. No check depends on another.

mod formats;
mod keys;
mod observe;
mod offence;
mod offenders;
mod options;
mod plan;
mod property;
mod quality;
mod service_level;
mod streaming;
mod values;
mod verdict;

use hashbrown::{HashMap, HashSet};
use xmlproof_datatypes::DateTime;

pub(crate) use observe::{Observer, RecordInContext};
pub(crate) use plan::{Context, Plan};
pub(crate) use property::python_list;
pub(crate) use verdict::Totals;

use crate::model::Threshold;
use crate::records::FieldId;
use crate::report::{Check, Offender};
use crate::sql::Query;
use crate::yaml::Node;

/// A check on its way to a result.
pub(crate) struct Planned {
    pub check: Check,
    /// The position of its schema in the layout. A service level may have none.
    pub schema: Option<usize>,
    probe: Probe,
    threshold: Threshold,
    /// What `diagnostics.constraint` or its like shows, as entries of a mapping.
    details: Node,
    is_in_percent: bool,
    /// Whether what it measures would give a classified value away.
    is_sensitive: bool,
    /// The severity of a rule whose miss is only a warning.
    advisory: Option<String>,
    tally: Tally,
}

/// What a check measures, with what it must remember between records.
enum Probe {
    /// Nothing: the result is known.
    Settled,
    /// The number of records, before filters.
    AnyRecords,
    /// The number of records that pass the filter.
    RowCount,
    /// Whether a top-level field ever occurs.
    Presence(FieldId),
    /// The records in which a field offends.
    Values { field: FieldId, offence: offence::Offence },
    /// The records in which an object has the wrong properties.
    Object { field: FieldId, offence: offence::Offence },
    /// The keys that are seen more than once, and the records that have them.
    Duplicates { key: Vec<FieldId>, is_repeated: HashMap<Box<str>, bool>, rows: u64 },
    /// The records whose key matches no target.
    References {
        from: Vec<FieldId>,
        to: Vec<FieldId>,
        targets: HashSet<Box<str>>,
        unmatched: HashMap<String, Unmatched>,
    },
    /// The age of the newest or oldest value of a field.
    Age { field: FieldId, of_newest: bool, limit_seconds: u64, found: Option<DateTime> },
    /// The first value of a query.
    Sql(Query),
}

/// The records with one key that no target has matched so far.
struct Unmatched {
    /// The position of the first among all records.
    order: u64,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    count: u64,
    /// The number of the record that was counted last, from 1.
    last_counted: u64,
    offenders: Vec<Offender>,
    samples: Vec<Node>,
    /// The offenders in the items of a record that is still being read, if it has had any.
    pending: Option<Vec<Offender>>,
}

impl Planned {
    pub fn is_settled(&self) -> bool {
        matches!(self.probe, Probe::Settled)
    }

    /// The query that it is waiting to have answered.
    pub fn query(&self) -> Option<&Query> {
        if let Probe::Sql(query) = &self.probe { Some(query) } else { None }
    }

    /// Whether it reports values that cannot be read, which the other checks pass over.
    pub fn is_type_check(&self) -> bool {
        matches!(self.probe, Probe::Values { offence: offence::Offence::Unreadable, .. })
    }

    /// Whether it says something only of records that exist, unlike a count of them or a query.
    pub fn needs_records(&self) -> bool {
        !matches!(self.probe, Probe::Settled | Probe::RowCount | Probe::Age { .. } | Probe::Sql(_))
    }

    /// Whether it judges values, rather than which elements exist and of what type.
    pub fn reads_values(&self) -> bool {
        !matches!(self.probe, Probe::Settled | Probe::AnyRecords | Probe::Presence(_)) && !self.is_type_check()
    }
}
