//! A result table: a row for each total and, on a combat table, a column for each odds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Id;
use crate::chance::Dice;
use crate::schema::{Faults, is_default};
use crate::text::fold;

const MAX_COLUMNS: usize = 100;

#[serde_with::apply(BTreeMap => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ResultTable {
    #[schema(examples("2d6"))]
    pub dice: String,
    /// From left to right, such as `1-2`, `1-1` and `2-1`. Each row then has `results`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub columns: Vec<Id>,
    /// From low to high, with no gap. A total beyond either end takes the row at that end.
    pub rows: Vec<ResultRow>,
    /// What each name adds to the roll.
    pub modifiers: BTreeMap<Id, i32>,
    /// How many columns each name shifts to the right.
    pub shifts: BTreeMap<Id, i32>,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ResultRow {
    #[serde_with(skip_apply)]
    pub from: i64,
    /// Left out, the row is for `from` alone.
    pub to: Option<i64>,
    /// In a table with columns, it is empty, and a scenario may leave it out.
    #[serde_with(skip_apply)]
    pub result: String,
    /// One for each column.
    pub results: Vec<String>,
}

/// A row with `results` needs no `result`.
pub(super) fn tidy_row(row: &mut serde_json::Value) {
    let has = |name: &str| row.as_object().is_some_and(|row| row.keys().any(|key| fold(key) == name));
    if has("results") && !has("result") {
        row["result"] = "".into();
    }
}

/// `3-1`, `3:1`, `3/1` or `1.5 to 1`, in hundredths. A `+` or `≥` at an end column says nothing more.
fn ratio(column: &str) -> Option<(u64, u64)> {
    let column = column.trim_start_matches(['≥', '≤', '<', '>']).trim_end_matches('+').replace(" to ", ":");
    let hundredths =
        |text: &str| text.trim().parse::<f32>().ok().map(|it| (it * 100.0).round() as u32).filter(|it| *it > 0);
    let (attack, defence) = column.split_once([':', '-', '–', '/'])?;
    Some((hundredths(attack)?.into(), hundredths(defence)?.into()))
}

impl ResultTable {
    pub fn result(&self, total: i64, column: Option<&Id>) -> &str {
        let row = self.rows.iter().rfind(|row| row.from <= total).or(self.rows.first());
        let cell = row.and_then(|row| match self.columns.iter().position(|it| Some(it) == column) {
            Some(index) => row.results.get(index),
            None => Some(&row.result),
        });
        cell.map_or("", String::as_str)
    }

    /// The place of a column, however its odds are spelt. A sign is never passed over.
    pub(super) fn column_named(&self, name: &str) -> Option<usize> {
        let number = |text: &str| text.replace('−', "-").parse::<i64>().ok();
        let is_meant = |column: &Id| match (ratio(column), number(column)) {
            (Some(odds), _) => ratio(name) == Some(odds),
            (_, Some(difference)) => number(name) == Some(difference),
            _ => fold(column) == fold(name) && !fold(name).is_empty(),
        };
        self.columns.iter().position(|column| *column == name).or_else(|| self.columns.iter().position(is_meant))
    }

    /// The best column that two strengths reach, which rounds in the defender's favour, or else the worst. The columns
    /// must all be odds, with `1-1` among them, or all be differences, with one that has a sign.
    pub(super) fn column_for(&self, attack: u32, defence: u32) -> Option<usize> {
        let odds: Option<Vec<_>> = self.columns.iter().map(|column| ratio(column)).collect();
        let measured: Vec<(i64, bool)> = match odds.filter(|all| all.iter().any(|(a, d)| a == d)) {
            Some(odds) => odds
                .into_iter()
                .map(|(a, d)| ((a * 1000 / d) as i64, u64::from(attack) * d >= a * u64::from(defence)))
                .collect(),
            None if self.columns.iter().any(|column| column.starts_with(['+', '-', '−'])) => {
                let each = self.columns.iter().map(|it| it.replace('−', "-").parse::<i64>().ok());
                each.map(|least| Some((least?, i64::from(attack) - i64::from(defence) >= least?)))
                    .collect::<Option<_>>()?
            }
            None => return None,
        };
        let best = (0..measured.len()).filter(|index| measured[*index].1).max_by_key(|index| measured[*index].0);
        best.or((0..measured.len()).min_by_key(|index| measured[*index].0))
    }

    pub(super) fn check(&self, at: &str, faults: &mut Faults) {
        if let Err(error) = Dice::parse(&self.dice) {
            faults.add(format!("{at}/dice"), error.detail.clone());
        }
        faults.require(!self.rows.is_empty(), format!("{at}/rows"), "give at least one row");
        for (index, column) in self.columns.iter().enumerate().take(MAX_COLUMNS) {
            let detail = format!("there is already a column `{column}`");
            faults.require(self.column_named(column) == Some(index), format!("{at}/columns/{index}"), detail);
        }
        faults.require(
            self.columns.len() <= MAX_COLUMNS,
            format!("{at}/columns"),
            format!("give at most {MAX_COLUMNS} columns"),
        );
        faults.require(
            self.shifts.is_empty() || !self.columns.is_empty(),
            format!("{at}/shifts"),
            "there are no `columns` to shift",
        );
        let mut next = None;
        for (index, row) in self.rows.iter().enumerate() {
            let to = row.to.unwrap_or(row.from);
            let (field, detail) = match self.columns.len() {
                0 => ("result", "give the row's `result`, or give the table `columns`".into()),
                columns => ("results", format!("give `results`, one for each of the {columns} columns")),
            };
            let fits = row.results.len() == self.columns.len() && (row.result.is_empty() || self.columns.is_empty());
            faults.require(fits, format!("{at}/rows/{index}/{field}"), detail);
            faults.require(
                to >= row.from,
                format!("{at}/rows/{index}/to"),
                format!("`to` is below `from` {}", row.from),
            );
            if let Some(next) = next.filter(|next| *next != row.from) {
                let detail = format!("rows run from low to high with no gap or overlap, so this one starts at {next}");
                faults.add(format!("{at}/rows/{index}/from"), detail);
            }
            next = Some(to.saturating_add(1));
        }
    }
}
