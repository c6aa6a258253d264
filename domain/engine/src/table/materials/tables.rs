//! A sheet of one result table: a roll or a range of rolls, and its result or its result in each column.

use serde_json::json;

use super::Loader;
use super::columns::{Records, is_dice, is_umpires};
use crate::Id;
use crate::input::Sheet;
use crate::table::deck_file::id_for;
use crate::table::{ResultRow, ResultTable};
use crate::text::{listed, shortened};

impl Loader<'_> {
    pub(super) fn result_table(&mut self, records: &Records) -> usize {
        let mut rows: Vec<ResultRow> = Vec::new();
        let count = self.each(records, |_, row| {
            let totals = match row.text("roll") {
                Some(cell) => range(cell)?,
                None => (row.number("from")?.ok_or("this row has no roll")?, row.number("to")?),
            };
            let result = row.text("result").ok_or("this row has no result")?;
            add_row(&mut rows, totals, result.into(), Vec::new()).map(|()| true)
        });
        let line = records.rows.first().map_or(1, |row| row.line);
        self.keep_table(&records.name, line, records.dice.clone(), ResultTable { rows, ..ResultTable::default() });
        count
    }

    /// A table as a rulebook prints it: the columns along the top, and the rolls down the side. The notes under it
    /// are passed over.
    pub(super) fn grid(&mut self, sheet: &Sheet) {
        let headings = &sheet.rows[0];
        let headed = (1..headings.cells.len()).filter(|at| !headings.cells[*at].is_empty());
        let (own, places): (Vec<usize>, Vec<usize>) = headed.partition(|at| is_umpires(&headings.cells[*at]));
        own.iter().for_each(|at| self.note_left_out(&headings.cells[*at]));
        let columns: Result<Vec<Id>, String> = places.iter().map(|at| column(&headings.cells[*at])).collect();
        let mut table = match columns {
            Ok(columns) => ResultTable { columns, ..ResultTable::default() },
            Err(detail) => return self.fault(headings.line, &detail),
        };
        for row in sheet.body() {
            let cell = |at: usize| row.cells.get(at).filter(|cell| !cell.is_empty());
            let is_a_note =
                cell(0).is_none_or(|roll| !roll.starts_with(|c: char| c.is_ascii_digit() || "-−<>≤≥".contains(c)));
            if is_a_note
                && row.cells.iter().filter(|cell| !cell.is_empty()).count() <= 2.min(places.len().saturating_sub(1))
            {
                self.note(&format!("row {} is passed over, as a note", row.line));
                continue;
            }
            let stray =
                (1..row.cells.len()).find_map(|at| cell(at).filter(|_| !places.contains(&at) && !own.contains(&at)));
            let results = places.iter().map(|at| cell(*at).map_or(NO_EFFECT.into(), String::clone)).collect();
            let added = match (cell(0), stray) {
                (None, _) => Err("this row has no roll".into()),
                (_, Some(stray)) => Err(format!("`{}` is under no column; give it a heading", shortened(stray))),
                (Some(roll), None) => {
                    range(roll).and_then(|totals| add_row(&mut table.rows, totals, String::new(), results))
                }
            };
            added.err().into_iter().for_each(|detail| self.fault(row.line, &detail));
        }
        self.note(&format!("a table of {} rows, with the columns {}", table.rows.len(), listed(&table.columns)));
        self.keep_table(&sheet.name, headings.line, Some(headings.cells[0].clone()).filter(|it| is_dice(it)), table);
    }

    /// The table is named after its sheet. Its dice are its first heading, or else follow from its rows.
    fn keep_table(&mut self, name: &str, line: u64, dice: Option<String>, table: ResultTable) {
        let ends =
            table.rows.first().zip(table.rows.last()).map(|(first, last)| (first.from, last.to.unwrap_or(last.from)));
        let dice = dice.or(match ends {
            Some((1, sides @ (4 | 6 | 8 | 10 | 12 | 20 | 100))) => Some(format!("1d{sides}")),
            Some((dice @ 2.., most)) if most == dice * 6 => Some(format!("{dice}d6")),
            _ => None,
        });
        match dice {
            Some(dice) => self.materials.changes["tables"][id_for(name)] = json!(ResultTable { dice, ..table }),
            None => self.fault(line, "head the rolls with their dice, such as `1d6` or `2d6`"),
        }
    }
}

/// What an empty cell of a table with columns stands for.
const NO_EFFECT: &str = "-";

/// A spreadsheet turns `3-1` into a date and `3:1` into a time, and what was typed cannot be told from those.
fn column(heading: &str) -> Result<Id, String> {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let parts: Vec<String> = heading.split(['-', ':', '/', '.', ' ']).map(str::to_lowercase).collect();
    let is_number = |part: &String| part.parse::<u32>().is_ok();
    let is_mangled = parts.len() > 1 && parts.iter().any(is_number) && parts.iter().any(|it| MONTHS.contains(&&**it))
        || parts.len() > 2 && parts.iter().all(is_number) && !heading.contains('.')
        || parts.len() > 1 && parts.iter().any(|it| it.len() > 1 && it.starts_with('0') && is_number(it))
        || heading.parse::<f64>().is_ok_and(|number| number > 30_000.0 || number.fract() != 0.0 && heading.len() > 6);
    if is_mangled {
        return Err(format!(
            "the column `{}` may have been turned into a date or a time; write it as `3 to 1`",
            shortened(heading)
        ));
    }
    Id::parse(heading)
}

fn add_row(
    rows: &mut Vec<ResultRow>,
    (from, to): (i64, Option<i64>),
    result: String,
    results: Vec<String>,
) -> Result<(), String> {
    let next = rows.last().map(|last| last.to.unwrap_or(last.from) + 1);
    rows.push(ResultRow { from, to: to.filter(|to| *to != from), result, results });
    match next.filter(|next| *next != from) {
        Some(next) => Err(format!("rows run from low to high with no gap, so this one starts at {next}")),
        None => Ok(()),
    }
}

/// `7`, `2-6`, `2 to 6`, `12+` or `2 or less`. A total beyond either end takes that end's row anyway.
fn range(cell: &str) -> Result<(i64, Option<i64>), String> {
    let numbers = cell.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let numbers: Vec<i64> = numbers.filter_map(|digits| digits.parse::<u16>().ok().map(i64::from)).collect();
    let sign = if cell.trim_start_matches(['<', '≤', '=', ' ']).starts_with(['-', '−']) { -1 } else { 1 };
    match numbers[..] {
        [only] if only < 10_000 => Ok((sign * only, None)),
        [from, to] if sign * from <= to && !cell.contains(['.', '/']) => Ok((sign * from, Some(to))),
        _ => Err(format!("`{}` is no roll, and may have been turned into a date; write `2 to 6`", shortened(cell))),
    }
}
