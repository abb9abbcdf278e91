//! The SQL types of numbers, which are exact and as wide as the data needs.

use crate::records::{Datum, Field, FieldId, Record, Scalar};

/// The digits that 64 bits always hold, and those that DuckDB's widest exact types do.
const NARROW: usize = 18;
const WIDE: usize = 38;

/// By field: the most digits that a value has had before the point, and after it.
#[derive(Default)]
pub(super) struct Digits(Vec<(usize, usize)>);

/// What a type is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Reading text, which DuckDB does a hundred times faster for a narrow decimal.
    Loading,
    /// Calculating, where the product of two narrow decimals could overflow.
    Querying,
}

impl Digits {
    pub fn measure(&mut self, record: &Record, fields: usize) {
        self.0.resize(fields, (0, 0));
        for cell in &record.cells {
            let (whole, fraction) = match &cell.datum {
                Datum::Decimal(number) => (number.total_digits() - number.fraction_digits(), number.fraction_digits()),
                // No exact type holds `INF` or `NaN`.
                Datum::Float(_) => (WIDE + 1, 0),
                _ => continue,
            };
            let most = &mut self.0[cell.field];
            *most = (most.0.max(whole), most.1.max(fraction));
        }
    }

    /// The type of the numeric field `id`.
    pub fn sql_type(&self, id: FieldId, field: &Field, purpose: Purpose) -> String {
        let (whole, scale) = self.0.get(id).copied().unwrap_or_default();
        let digits = whole + scale;
        match field.scalar {
            Some(Scalar::Integer) if digits <= NARROW && !field.is_wide => "BIGINT".into(),
            Some(Scalar::Integer) if digits <= WIDE => "HUGEINT".into(),
            // It is no wider than it must be, because DuckDB rounds where two types together need more than 38 digits.
            Some(Scalar::Decimal) if digits <= WIDE => {
                format!("DECIMAL({}, {scale})", digits.max(NARROW + usize::from(purpose == Purpose::Querying)))
            }
            _ => "DOUBLE".into(),
        }
    }
}
