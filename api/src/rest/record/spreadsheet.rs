//! The record as CSV: its entries for a spreadsheet, and its events for a program that works on tables.

use ledger_engine::table::{TableEvent, TableEventKind};

use super::csv_file::{CsvFile, Row, cell, number};
use super::event_columns::EventColumns;
use crate::rest::prelude::*;
use crate::web::{EntryQuery, params_besides, query_pairs};

const COLUMNS: [&str; 12] =
    ["seq", "time_utc", "actor", "as", "command", "text", "dice", "total", "voided_by", "replays", "details", "hash"];
/// Without it, Excel reads UTF-8 as the local code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Download the entries as a spreadsheet.
///
/// A row for each entry. Text that a spreadsheet would take for a formula has a `'` before it.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/entries.csv", tag = "dashboards",
    params(EntryQuery, ("separator" = Option<String>, Query, pattern = "^(comma|semicolon)$",
        description = "`comma`, or `semicolon` for Excel in a country that writes decimals with a comma")),
    responses((status = OK, description = "UTF-8 with a byte-order mark", content_type = "text/csv", body = String)))]
pub async fn get_entries_csv(request: HttpRequest, access: Access) -> Response {
    let filter = params_besides::<EntryQuery>(&request, &["separator"])?.checked(&access.campaign)?;
    let (separator, headings) = (separator(&request)?, COLUMNS.map(String::from).into());
    let file = CsvFile { name: format!("{}.csv", access.id()), separator, mark: BYTE_ORDER_MARK, headings };
    Ok(file.send(&request, access, filter, move |access, _, entry| {
        Ok(vec![row(&show(&access.campaign, entry, &access.reader), separator)?])
    }))
}

/// Download the events as a table.
///
/// A row for each event, which pandas and DuckDB load with no casts. With `event`, each field of those types has a
/// column; without it, the fields are JSON in `details`. `limit` counts entries. Void play is there too, unless you give
/// `effective=true`.
#[utoipa::path(get, path = "/v1/campaigns/{campaign}/events.csv", tag = "dashboards", params(EntryQuery),
    responses((status = OK, description = "UTF-8, with commas", content_type = "text/csv", body = String)))]
pub async fn get_events_csv(request: HttpRequest, access: Access, Params(query): Params<EntryQuery>) -> Response {
    let filter = query.checked(&access.campaign)?;
    let columns = EventColumns::of(&access.campaign.setup().rulebook, filter.event_types());
    let name = format!("{}-events.csv", access.id());
    let file = CsvFile { name, separator: b',', mark: "", headings: columns.headings() };
    Ok(file.send(&request, access, filter, move |access, filter, entry| {
        Ok(columns.rows(&access.campaign, filter, &entry))
    }))
}

fn separator(request: &HttpRequest) -> Verdict<u8> {
    let asked = query_pairs(request)?.into_iter().find(|(key, _)| key == "separator");
    match asked.map(|(_, name)| name.to_lowercase()).as_deref() {
        None | Some("comma" | ",") => Ok(b','),
        Some("semicolon" | ";") => Ok(b';'),
        _ => Err(Rejection::malformed("invalid_parameter", "`separator` is `comma` or `semicolon`").at("separator")),
    }
}

fn row(entry: &Entry, separator: u8) -> Verdict<Row> {
    let (mut rolls, mut totals) = (Vec::new(), Vec::new());
    for event in entry.events_of(&[TableEventKind::Rolled])? {
        if let TableEvent::Rolled(roll) = event {
            rolls.push(format!("{} {:?} = {}", roll.dice, roll.faces, roll.total));
            totals.push(roll.total);
        }
    }
    let (notes, text) = (entry.notes.clone().unwrap_or_default(), |text: &str| cell(text, separator));
    Ok(vec![
        entry.seq.to_string(),
        // Spreadsheets know a time only without the `T` and the zone.
        text(&entry.at.get(..19).unwrap_or(&entry.at).replace('T', " ")),
        text(&entry.actor),
        text(entry.for_seat.as_deref().unwrap_or_default()),
        text(entry.command.kind()),
        text(&notes.text),
        text(&rolls.join(" | ")),
        if let [total] = totals[..] { total.to_string() } else { String::new() },
        number(notes.voided_by),
        number(entry.replays),
        text(&entry.command.body().to_string()),
        entry.hash.to_string(),
    ])
}
