//! What a sheet holds, and what each of its columns means, by the words that people head them with.

use std::collections::{BTreeMap, BTreeSet};

use crate::Id;
use crate::chance::Dice;
use crate::input::{Row, Sheet, heading_of, whole_number};
use crate::table::Attribute;
use crate::table::deck_file::attribute;
use crate::text::{fold, shortened};

/// In the order in which sheets are read, so that a later one can name what an earlier one makes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content {
    Sides,
    Terrain,
    Areas,
    Links,
    Pieces,
    Table,
    /// A result table with columns.
    Grid,
    Cards,
}

/// Each column's own name, and other headings for it.
const HEADINGS: [(&str, &[&str]); 29] = [
    ("id", &["unitid", "pieceid", "code"]),
    ("name", &["unit", "piece", "unitname", "piecename", "formation", "counter", "force", "card", "title"]),
    ("kind", &["type", "arm", "class", "unittype", "trooptype"]),
    ("owner", &["player", "players", "playedby", "playername", "heldby", "controlledby", "controller"]),
    ("side", &["team", "faction", "alliance"]),
    ("commander", &["cinc", "commanderinchief"]),
    (
        "place",
        &["at", "location", "hex", "square", "area", "town", "position", "start", "startsat", "starthex", "where"],
    ),
    ("count", &["strength", "men", "size", "troops", "str", "qty", "quantity"]),
    ("change", &["by", "gain", "gains"]),
    ("losses", &["loss", "lost", "casualties"]),
    ("move", &["movement", "speed", "mp", "mv", "ma", "moves", "allowance", "movementpoints", "movementallowance"]),
    ("sight", &["vision", "spotting", "sightrange"]),
    ("terrain", &["ground", "terraintype"]),
    ("region", &["province", "kingdom"]),
    ("x", &[]),
    ("y", &[]),
    ("links", &["neighbours", "neighbors", "adjacent", "nextto", "connections", "linkedto"]),
    ("road", &["roads", "roadto", "roadsto"]),
    ("from", &["min"]),
    ("to", &["max"]),
    ("cost", &["movementcost", "movecost", "mpcost"]),
    ("hides", &["conceals", "cover"]),
    ("blocks", &["blockssight"]),
    ("impassable", &[]),
    ("barred", &[]),
    ("roll", &["dice", "die", "score", "dieroll", "diceroll", "dr", "modifieddieroll"]),
    ("result", &["outcome"]),
    ("copies", &[]),
    ("text", &["description", "effect"]),
];

/// A column with one of these in its heading is not for players' eyes.
const UMPIRES_OWN: [&str; 10] =
    ["umpire", "gm", "referee", "moderator", "private", "note", "comment", "remark", "email", "mail"];

/// One row, by column. An empty cell is left out.
pub(super) struct Record {
    pub line: u64,
    cells: BTreeMap<Id, String>,
}

pub(super) struct Records {
    pub name: String,
    pub rows: Vec<Record>,
    /// A heading that is dice notation.
    pub dice: Option<String>,
    /// The columns that have anything in them.
    pub filled: BTreeSet<Id>,
    /// The headings of those that are the umpire's own, and are not read.
    pub left_out: Vec<String>,
}

fn known(heading: &str) -> Option<&'static str> {
    let plain = heading_of(heading.split('(').next()?).replace('-', "");
    let plain = plain.strip_prefix("starting").unwrap_or(&plain);
    let found = HEADINGS.iter().find(|(name, others)| *name == plain || others.contains(&plain));
    found.map(|(name, _)| *name).or(is_dice(heading).then_some("roll"))
}

/// What each of a row's cells would mean as a heading. Beside `hex`, a `town` is what the place is called.
fn meanings(row: &Row) -> Vec<Option<&'static str>> {
    let mut meanings: Vec<_> = row.cells.iter().map(|cell| known(cell)).collect();
    let is_twice = meanings.iter().filter(|it| **it == Some("place")).count() == 2 && !meanings.contains(&Some("name"));
    let town = row.cells.iter().position(|cell| ["town", "place", "area"].contains(&&*fold(cell)));
    town.filter(|_| is_twice).into_iter().for_each(|town| meanings[town] = Some("name"));
    meanings
}

pub(super) fn is_umpires(heading: &str) -> bool {
    heading_of(heading).split('-').any(|word| UMPIRES_OWN.contains(&word.trim_end_matches('s')))
}

pub(super) fn is_dice(heading: &str) -> bool {
    heading.contains(['d', 'D']) && Dice::parse(heading).is_ok()
}

/// Whether a row heads a table of two dimensions: it starts with the dice or, with an empty corner, it has only odds.
fn is_a_grid(row: &Row) -> bool {
    let is_odds = |cell: &String| {
        cell.contains(|c: char| c.is_ascii_digit()) && cell.contains([':', '-', '–', '+']) || cell == "0"
    };
    let Some((corner, rest)) = row.cells.split_first() else { return false };
    let columns = || rest.iter().filter(|cell| !cell.is_empty());
    columns().count() >= 2 && (known(corner) == Some("roll") || corner.is_empty() && columns().all(is_odds))
}

pub(super) fn likeness_to_headings(row: &Row) -> Option<usize> {
    let count = row.cells.iter().filter_map(|cell| known(cell)).count();
    Content::by_headings(row, "deck").map(|_| count)
}

impl Content {
    pub fn of(sheet: &Sheet) -> Option<Content> {
        Content::by_headings(sheet.rows.first()?, &fold(&sheet.name))
    }

    fn by_headings(row: &Row, sheet: &str) -> Option<Content> {
        let headings: Vec<&str> = meanings(row).into_iter().flatten().collect();
        let has = |names: &[&str]| names.iter().any(|name| headings.contains(name));
        let is_called = |words: &[&str]| words.iter().any(|word| sheet.contains(word));
        let (is_named, is_of_land) = (has(&["name", "id"]), has(&["terrain", "links", "road", "x", "region"]));
        let is_of_forces = has(&["count", "change", "losses", "move"]) || has(&["kind"]) && !is_of_land;
        let is_of_cards =
            has(&["copies"]) || is_called(&["deck", "card"]) || has(&["text"]) && !is_of_forces && !is_of_land;
        let is_headed = |words: &[&str]| row.cells.iter().any(|cell| words.contains(&&*fold(cell)));
        let has_owners = has(&["owner", "side", "commander"]) || is_headed(&["unit", "piece", "formation", "army"]);
        let is_of_places = is_called(&["town", "place", "objective", "cities"])
            || is_headed(&["town", "area"]) && is_headed(&["hex", "square"]);
        Some(match () {
            () if has(&["result"]) && has(&["roll", "from"]) => Content::Table,
            () if is_a_grid(row) => Content::Grid,
            () if has(&["from"]) && has(&["to"]) => Content::Links,
            () if has(&["cost", "hides", "impassable"])
                && !has(&["place"])
                && (has(&["terrain"]) != is_named)
                && (!is_named || is_called(&["terrain"])) =>
            {
                Content::Terrain
            }
            () if is_named && has(&["place"]) && (is_of_forces || has_owners && !is_of_land && !is_of_places) => {
                Content::Pieces
            }
            () if is_named && has(&["place"]) => Content::Areas,
            () if has(&["side"]) && (has(&["owner"]) && !is_named || is_named && is_called(&["side", "player"])) => {
                Content::Sides
            }
            () if is_named && is_of_cards && !has(&["owner"]) => Content::Cards,
            () if is_named && is_of_forces => Content::Pieces,
            () if (is_named || has(&["place"])) && (is_of_land || has(&["owner", "side"])) => Content::Areas,
            () => return None,
        })
    }

    /// The columns that it reads. Any other is an attribute, under its own heading.
    pub fn columns(self) -> &'static [&'static str] {
        match self {
            Content::Sides => &["side", "owner", "name", "commander"],
            Content::Terrain => &["terrain", "name", "cost", "hides", "blocks", "impassable", "barred", "sight"],
            Content::Areas => &["id", "name", "place", "terrain", "region", "x", "y", "links", "road", "owner", "side"],
            Content::Links => &["from", "to", "road", "kind"],
            Content::Pieces => {
                &["id", "name", "kind", "owner", "side", "place", "count", "change", "losses", "move", "sight"]
            }
            Content::Table | Content::Grid | Content::Cards => &["roll", "from", "to", "result"],
        }
    }
}

impl Records {
    /// A fault comes with its row.
    pub fn of(sheet: &Sheet, content: Content) -> Result<Records, (u64, String)> {
        let (headings, mut columns) = (&sheet.rows[0], Vec::<Option<Id>>::new());
        for (heading, meaning) in headings.cells.iter().zip(meanings(headings)) {
            let own = meaning.filter(|name| content.columns().contains(name)).map(Id::from);
            let column = own.or_else(|| Id::parse(&heading_of(heading).replace('-', "_")).ok());
            if let Some(first) = columns.iter().position(|other| column.is_some() && *other == column) {
                let (first, second) = (shortened(&headings.cells[first]), shortened(heading));
                return Err((
                    headings.line,
                    format!("the headings `{first}` and `{second}` mean the same; rename one"),
                ));
            }
            columns.push(column);
        }
        let record = |row: &Row| {
            let mut cells = BTreeMap::new();
            for (index, cell) in row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
                match columns.get(index).cloned().flatten() {
                    Some(_) if is_umpires(&headings.cells[index]) => {}
                    Some(column) => _ = cells.insert(column, cell.clone()),
                    // Row numbers, which some programs write in a first column with no heading.
                    None if index == 0 && whole_number(cell).is_some() => {}
                    None => {
                        return Err((
                            row.line,
                            format!("`{}` is under no heading; give its column one", shortened(cell)),
                        ));
                    }
                }
            }
            Ok(Record { line: row.line, cells })
        };
        let (rows, dice) = (sheet.body().map(record), headings.cells.iter().find(|it| is_dice(it)).cloned());
        let rows: Vec<Record> = rows.collect::<Result<_, _>>()?;
        let filled = rows.iter().flat_map(|row| row.cells.keys().cloned()).collect();
        let left_out = headings.cells.iter().filter(|it| is_umpires(it)).cloned().collect();
        Ok(Records { name: sheet.name.clone(), rows, dice, filled, left_out })
    }

    pub fn has(&self, column: &str) -> bool {
        self.filled.contains(column)
    }
}

impl Record {
    pub fn text(&self, column: &str) -> Option<&str> {
        self.cells.get(column).map(String::as_str)
    }

    /// The names in a cell, with commas or the like between them.
    pub fn list(&self, column: &str) -> impl Iterator<Item = &str> {
        let names = self.text(column).unwrap_or_default().split([',', ';', '/', '\n', '&']);
        names.flat_map(|name| name.split(" and ")).map(str::trim).filter(|name| !name.is_empty())
    }

    pub fn number(&self, column: &str) -> Result<Option<i64>, String> {
        let read = |cell: &str| {
            whole_number(cell)
                .or_else(|| in_thousands(cell))
                .ok_or_else(|| format!("`{}` under {column} is no whole number", shortened(cell)))
        };
        self.text(column).map(read).transpose()
    }

    pub fn truth(&self, column: &str) -> Result<Option<bool>, String> {
        let read = |cell: &str| {
            let ticked = || matches!(cell, "1" | "0" | "x" | "X" | "✓" | "-").then(|| !matches!(cell, "0" | "-"));
            yes_or_no(cell)
                .or_else(ticked)
                .ok_or_else(|| format!("`{}` under {column} is neither yes nor no", shortened(cell)))
        };
        self.text(column).map(read).transpose()
    }

    /// The cells under headings that `content` does not read.
    pub fn attributes(&self, content: Content) -> impl Iterator<Item = (&Id, Attribute)> {
        let others = self.cells.iter().filter(move |(column, _)| !content.columns().contains(&column.as_str()));
        others.map(|(column, cell)| (column, yes_or_no(cell).map_or_else(|| attribute(cell), Attribute::from)))
    }

    pub fn is_total(&self) -> bool {
        self.cells.values().any(|cell| ["total", "totals", "subtotal", "grand-total"].contains(&&*heading_of(cell)))
    }

    /// A line such as "I Corps" above its units, or a total under them.
    pub fn is_heading_or_total(&self) -> bool {
        let is_total =
            |cell: &String| heading_of(cell).split('-').any(|word| ["total", "totals", "subtotal"].contains(&word));
        self.cells.len() <= 1 || self.text("place").is_none() && self.cells.values().any(is_total)
    }
}

fn yes_or_no(cell: &str) -> Option<bool> {
    match fold(cell).as_str() {
        "yes" | "y" | "true" => Some(true),
        "no" | "n" | "false" => Some(false),
        _ => None,
    }
}

/// Where only a whole number will do, `12,500`, `12.500` and `12 500` can mean only one thing.
fn in_thousands(cell: &str) -> Option<i64> {
    let groups: Vec<&str> = cell.split([',', '.', ' ', '\u{202f}', '\'', '’']).collect();
    let first = groups[0].trim_start_matches(['-', '+']);
    let is_grouped =
        (1..=3).contains(&first.len()) && !first.starts_with('0') && groups[1..].iter().all(|it| it.len() == 3);
    groups.concat().parse::<i32>().ok().filter(|_| is_grouped).map(i64::from)
}
