//! A moderator's spreadsheets as changes to a scenario: pieces, areas, links, terrain, sides, decks and tables.
//!
//! Every fault is reported at once with its row, so that nothing is half loaded.

mod columns;
mod forces;
mod lookup;
mod places;
mod tables;

use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::deck_file::{cards, id_for};
use super::{Map, Setting, Table};
use crate::input::{Sheet, read_sheets};
use crate::text::listed;
use crate::{Fault, Grounds, Rejection, SeatId, Verdict};
use columns::{Content, Records, likeness_to_headings};
use lookup::Lookup;

const MAX_FAULTS: usize = 50;

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Materials {
    /// The `scenario` of a `revise`.
    #[schema(value_type = Object)]
    pub changes: Value,
    /// What each sheet was taken for, and what was passed over.
    pub notes: Vec<String>,
}

struct Loader<'a> {
    table: &'a Table,
    setting: &'a Setting,
    players: Lookup,
    places: Lookup,
    materials: Materials,
    faults: Vec<Fault>,
    /// The sheet in hand, as a fault names it.
    sheet: String,
}

/// `files` are names with their bytes, and `seats` are ids with their names.
pub fn read_materials(
    files: &[(&str, &[u8])],
    setting: &Setting,
    table: &Table,
    seats: &[(&SeatId, &str)],
) -> Verdict<Materials> {
    let mut loader = Loader {
        table,
        setting,
        players: Lookup::of_players(seats),
        places: Lookup::of_places(&setting.map),
        materials: Materials { changes: json!({}), notes: Vec::new() },
        faults: Vec::new(),
        sheet: String::new(),
    };
    let mut sheets = Vec::new();
    for (file, bytes) in files {
        // Google Sheets calls a download `Workbook - Sheet.csv`.
        let stem = file.rsplit_once('.').map_or(*file, |(stem, _)| stem).rsplit(" - ").next().unwrap_or_default();
        let read =
            read_sheets(stem, bytes, likeness_to_headings).map_err(|it| it.introduced(&format!("in `{file}`")))?;
        for sheet in read {
            let title =
                if sheet.name == stem { format!("`{file}`") } else { format!("`{file}`, sheet `{}`", sheet.name) };
            match Content::of(&sheet) {
                Some(content) => sheets.push((content, title, sheet)),
                None => loader
                    .materials
                    .notes
                    .push(format!("{title}: passed over, since it has no headings that are known.")),
            }
        }
    }
    if sheets.is_empty() {
        let detail = "no sheet has headings that are known; for pieces, head the columns name, owner, place and count";
        return Err(Rejection::malformed("invalid_sheet", detail));
    }
    sheets.sort_by_key(|(content, ..)| *content);
    for (content, title, sheet) in sheets {
        loader.sheet = title;
        loader.load(content, &sheet);
    }
    if loader.faults.is_empty() && loader.materials.changes == json!({}) {
        return Err(Rejection::malformed("invalid_sheet", "there are headings here, but no rows under them"));
    }
    Rejection::for_faults(Grounds::Refused, "invalid_sheet", loader.faults).map(|()| loader.materials)
}

/// The result tables of these files, by id, for a campaign that is yet to be created.
pub fn read_tables(files: &[(&str, &[u8])]) -> Verdict<Value> {
    let setting = Setting::shared(Default::default(), std::sync::Arc::new(()));
    let table = Table::new(&setting.scenario, Vec::new(), Default::default());
    let mut changes = read_materials(files, &setting, &table, &[])?.changes;
    let detail = "there is no result table here; put the dice in the top left corner, and the rolls under them";
    changes.get_mut("tables").map(Value::take).ok_or_else(|| Rejection::malformed("invalid_sheet", detail))
}

impl Loader<'_> {
    fn load(&mut self, content: Content, sheet: &Sheet) {
        if content == Content::Cards {
            return self.deck(sheet);
        } else if content == Content::Grid {
            return self.grid(sheet);
        }
        let records = match Records::of(sheet, content) {
            Ok(records) => records,
            Err((line, detail)) => return self.fault(line, &detail),
        };
        let (count, what) = match content {
            Content::Sides => (self.sides(&records), "rows of sides"),
            Content::Terrain => (self.terrain(&records), "terrains"),
            Content::Areas => (self.areas(&records), "places"),
            Content::Links => (self.links(&records), "links"),
            Content::Pieces => (self.pieces(&records), "pieces"),
            Content::Table | Content::Grid | Content::Cards => (self.result_table(&records), "rows of a result table"),
        };
        self.note(&format!("{count} {what}"));
        let attributes: Vec<_> = records.filled.iter().filter(|it| !content.columns().contains(&it.as_str())).collect();
        match content {
            _ if attributes.is_empty() => {}
            Content::Pieces => self.note(&format!("each piece's own side will read its {}", listed(attributes))),
            Content::Areas => self.note(&format!("everyone will read each place's {}", listed(attributes))),
            _ => self.note(&format!("not read: {}", listed(attributes))),
        }
        records.left_out.iter().for_each(|heading| self.note_left_out(heading));
    }

    fn note_left_out(&mut self, heading: &str) {
        self.note(&format!("`{heading}` is left out, as your own"));
    }

    fn deck(&mut self, sheet: &Sheet) {
        match cards(sheet) {
            Ok(cards) => {
                let deck = id_for(&sheet.name);
                self.note(&format!("{} cards of the deck `{deck}`", cards.iter().map(|it| it.copies).sum::<u32>()));
                self.materials.changes["decks"][deck] = json!({"cards": cards});
            }
            Err(error) => {
                self.faults.push(Fault { pointer: String::new(), detail: format!("{}, {error}", self.sheet) })
            }
        }
    }

    fn note(&mut self, note: &str) {
        self.materials.notes.push(format!("{}: {note}.", self.sheet));
    }

    fn fault(&mut self, line: u64, detail: &str) {
        let detail = format!("{}, row {line}: {detail}", self.sheet);
        self.faults.extend((self.faults.len() < MAX_FAULTS).then(|| Fault { pointer: String::new(), detail }));
    }

    /// Reads each row, and returns how many there were. A row that says `false` is passed over.
    fn each(
        &mut self,
        records: &Records,
        mut read: impl FnMut(&mut Self, &columns::Record) -> Result<bool, String>,
    ) -> usize {
        let mut count = 0;
        for record in &records.rows {
            match read(self, record) {
                Ok(true) => count += 1,
                Ok(false) => self.note(&format!("row {} is passed over, as a heading or a total", record.line)),
                Err(detail) => self.fault(record.line, &detail),
            }
            if self.faults.len() >= MAX_FAULTS {
                break;
            }
        }
        count
    }

    fn map(&self) -> &Map {
        &self.setting.map
    }
}
