//! Sheets of sides and pieces: an order of battle, or the results of a battle.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Loader;
use super::columns::{Content, Record, Records};
use super::lookup::Lookup;
use crate::table::deck_file::id_for;
use crate::table::{Amount, Side, Table};
use crate::text::{fold, shortened};
use crate::{Id, PieceId, SeatId};

const NOBODY: [&str; 7] = ["nobody", "none", "neutral", "umpire", "moderator", "gm", ""];
/// Attributes that a tick or a 1 makes true.
const FLAGS: [&str; 6] = ["dummy", "hidden", "hq", "stealthy", "hostile", "secret"];

impl Loader<'_> {
    pub(super) fn sides(&mut self, records: &Records) -> usize {
        self.each(records, |loader, row| {
            let side = row.text("side").ok_or("this row names no side")?;
            let players = row.list("owner").chain(row.list("name")).map(|name| loader.player(name));
            let players = players.collect::<Result<Vec<_>, _>>()?;
            let commander = match row.truth("commander") {
                Ok(is_ticked) => players.first().cloned().filter(|_| is_ticked == Some(true)),
                Err(_) => row.text("commander").map(|name| loader.player(name)).transpose()?,
            };
            players.iter().chain(&commander).try_for_each(|player| loader.enlist(player, side))?;
            if let Some(commander) = commander {
                let id = loader.side_id(side);
                loader.materials.changes["sides"][id]["commander"] = json!(commander);
            }
            Ok(true)
        })
    }

    fn player(&self, name: &str) -> Result<SeatId, String> {
        self.players.find("player", name).map(SeatId::from)
    }

    /// A side as the sheets so far leave it.
    fn side(&self, id: &str) -> Option<Side> {
        let mut side = json!(self.table.sides.all.get(id));
        self.materials.changes["sides"].get(id).into_iter().for_each(|change| json_patch::merge(&mut side, change));
        serde_json::from_value(side).ok()
    }

    fn side_ids(&self) -> Vec<String> {
        let new = self.materials.changes["sides"].as_object().into_iter().flat_map(|sides| sides.keys().cloned());
        self.table.sides.all.keys().map(Id::to_string).chain(new).collect()
    }

    fn side_id(&self, name: &str) -> String {
        let is_called_so =
            |id: &String| self.side(id).and_then(|side| side.name).is_some_and(|it| fold(&it) == fold(name));
        let id = id_for(name);
        let id = id.strip_prefix("the-").unwrap_or(&id);
        let is_a_seats = self.table.seats.iter().any(|seat| fold(seat) == fold(id));
        self.side_ids().into_iter().find(is_called_so).unwrap_or(if is_a_seats {
            format!("{id}-side")
        } else {
            id.into()
        })
    }

    fn enlist(&mut self, player: &SeatId, name: &str) -> Result<(), String> {
        let id = self.side_id(name);
        let is_theirs = |other: &String| self.side(other).is_some_and(|side| side.players.contains(player));
        match self.side_ids().into_iter().find(is_theirs) {
            Some(other) if other == id => Ok(()),
            Some(other) => Err(format!("{player} is on the side `{other}`, and so cannot be on `{}`", shortened(name))),
            None => {
                let mut side = self.side(&id).unwrap_or(Side { name: Some(name.into()), ..Side::default() });
                side.players.push(player.clone());
                self.materials.changes["sides"][id] = json!(side);
                Ok(())
            }
        }
    }

    /// A player, or a side's commander or else its first player. `None` is for nobody.
    pub(super) fn owner(&self, name: &str) -> Result<Option<SeatId>, String> {
        let leader = self.side(&self.side_id(name)).and_then(|side| side.commander.or(side.players.first().cloned()));
        match self.player(name) {
            Err(_) if leader.is_some() || NOBODY.contains(&&*fold(name)) => Ok(leader),
            player => player.map(Some),
        }
    }

    /// A row changes the piece of its name, if its owner has one, and else makes a new piece.
    pub(super) fn pieces(&mut self, records: &Records) -> usize {
        let mut known = Lookup::default();
        self.table.pieces.keys().for_each(|id| known.add(id, short(id)));
        // In an order of battle, two armies may each have a First Brigade.
        let mut namesakes: BTreeMap<String, usize> = BTreeMap::new();
        records.rows.iter().filter_map(name_of).for_each(|name| *namesakes.entry(id_for(name)).or_default() += 1);
        let has_player_commanders = !records.has("owner")
            && records.rows.iter().filter_map(|row| row.text("commander")).any(|name| self.player(name).is_ok());
        let count = self.each(records, |loader, row| {
            if row.is_heading_or_total() {
                return Ok(false);
            }
            let name = name_of(row).ok_or("this piece has no name; give it one, or remove the row")?;
            let (player, side) = loader.allegiance(row, records, has_player_commanders);
            let owner = loader.owner_in((player, side), records)?;
            let owner_of = |id: &str| loader.table.pieces.get(id).map(|piece| piece.owner.clone());
            let is_shared = namesakes[&id_for(name)] > 1 || known.all(name).len() > 1;
            let fits = |id: &&Id| owner.is_none() || owner_of(id) == owner;
            let found: Vec<&Id> = known.all(name).iter().filter(fits).collect();
            let (id, mut piece) = match found[..] {
                [id] => (PieceId::from(id.clone()), json!({})),
                [] if !records.has("place") || owner.is_none() && change(row)?.is_some() => {
                    return known.find("piece", name).map(|_| false);
                }
                [] => {
                    let is_shared = is_shared || !known.all(name).is_empty();
                    loader.new_piece(row, records, name, owner.clone(), is_shared)?
                }
                _ => {
                    return Err(format!(
                        "more than one player has a `{}`; add a column for its owner",
                        shortened(name)
                    ));
                }
            };
            if !loader.materials.changes["pieces"][id.as_str()].is_null() {
                return Err(format!("an earlier row has `{}` too; give each piece its own name", shortened(name)));
            }
            loader.fill(&mut piece, row)?;
            for (column, meaning) in [("commander", player), ("army", side)] {
                let attributes = piece.get_mut("attributes").and_then(Value::as_object_mut);
                attributes.filter(|_| meaning == row.text(column)).map(|it| it.remove(column));
            }
            loader.materials.changes["pieces"][id.as_str()] = piece;
            Ok(true)
        });
        self.note_resets();
        count
    }

    /// `None` if the row does not say. A sheet that is called after a player or a side is theirs.
    fn owner_in(
        &mut self,
        (player, side): (Option<&str>, Option<&str>),
        records: &Records,
    ) -> Result<Option<Option<SeatId>>, String> {
        let Some(name) = player.or(side) else {
            return Ok(self.owner(&records.name).ok().filter(|_| !records.has("owner") && !records.name.is_empty()));
        };
        let owner = self.owner(name).map_err(|detail| match player {
            Some(_) => detail,
            None => format!("no player is on the side `{}`; name one under the heading `player`", shortened(name)),
        })?;
        if let Some((owner, side)) = owner.as_ref().zip(side).filter(|_| player.is_some()) {
            self.enlist(owner, side)?;
        }
        Ok(Some(owner))
    }

    /// A row's player and side. With no column for one, a `commander` who is a player will do, or an `army`.
    fn allegiance<'r>(
        &self,
        row: &'r Record,
        records: &Records,
        has_player_commanders: bool,
    ) -> (Option<&'r str>, Option<&'r str>) {
        let means_a_player = |name: &&str| self.player(name).is_ok() || self.players.has_one_like(name);
        let commander = row.text("commander").filter(|name| has_player_commanders && means_a_player(name));
        let army = row.text("army").filter(|_| !records.has("side") && self.table.sides.all.is_empty());
        (row.text("owner").or(commander), row.text("side").or(army))
    }

    fn new_piece(
        &self,
        row: &Record,
        records: &Records,
        name: &str,
        owner: Option<Option<SeatId>>,
        is_shared: bool,
    ) -> Result<(PieceId, Value), String> {
        if row.text("place").is_none() {
            return Err(format!("`{}` has no place; say where it starts", shortened(name)));
        }
        let cure =
            if records.has("owner") { "name its player, or write `nobody`" } else { "add a column headed `player`" };
        let owner = owner.ok_or_else(|| format!("`{}` has no owner; {cure}", shortened(name)))?;
        let plain = Id::parse(&id_for(name))?;
        Table::check_piece_name(&plain)?;
        let id = match &owner {
            owner if is_shared && self.table.sides.has_fog => Table::secret_id(owner.as_ref(), &plain),
            Some(owner) if is_shared => format!("{owner}-{plain}").into(),
            _ => plain.into(),
        };
        Ok((id, json!({"kind": "unit", "owner": owner})))
    }

    fn place(&self, typed: &str) -> Result<Id, String> {
        let is_lettered = |label: &str| label.starts_with(char::is_alphabetic);
        let label = || self.map().ids().find(|id| self.map().hex(id).is_some());
        let is_a_label = typed.len() <= 5 && typed.ends_with(char::is_numeric);
        self.places.find("place", typed).map_err(|detail| match label() {
            Some(label) if is_a_label && is_lettered(label) != is_lettered(typed) => {
                format!("there is no hex `{typed}`, as the map's are labelled like `{label}`; fit its grid again, with other labels")
            }
            _ => detail,
        })
    }

    /// Says how many pieces on the table a sheet would put elsewhere or give a new count, as an old order of battle would.
    fn note_resets(&mut self) {
        let changes = self.materials.changes["pieces"].as_object().into_iter().flatten();
        let is_reset = |(id, change): &(&String, &Value)| {
            self.table.pieces.get(id.as_str()).is_some_and(|piece| {
                change["at"].as_str().is_some_and(|at| piece.at != at)
                    || change["count"].as_u64().is_some_and(|count| count != u64::from(piece.count))
            })
        };
        if let count @ 2.. = changes.filter(is_reset).count() {
            self.note(&format!(
                "{count} pieces that are in play take the sheet's place and count, whatever has happened to them"
            ));
        }
    }

    fn fill(&self, piece: &mut Value, row: &Record) -> Result<(), String> {
        if let Some(place) = row.text("place") {
            piece["at"] = if self.places.is_empty() { id_for(place).into() } else { json!(self.place(place)?) };
        }
        row.text("kind").into_iter().for_each(|kind| piece["kind"] = id_for(kind).into());
        row.text("name")
            .filter(|_| row.text("id").is_some())
            .into_iter()
            .for_each(|it| piece["attributes"]["name"] = it.into());
        let is_new = piece.get("owner").is_some();
        match (change(row)?, row.number("count")) {
            (Some(change), _) if !is_new => piece["count"] = change.into(),
            (_, Ok(Some(count))) if is_new && count < 1 => {
                return Err(format!("a new piece has a count of 1 or more, not {count}"));
            }
            (_, count) => count?.into_iter().for_each(|count| piece["count"] = count.into()),
        }
        for column in ["move", "sight"] {
            row.number(column)?.into_iter().for_each(|number| piece["attributes"][column] = number.into());
        }
        for (name, value) in row.attributes(Content::Pieces) {
            match FLAGS.contains(&name.as_str()).then(|| row.truth(name)).transpose()?.flatten() {
                Some(is_set) if name == "secret" => piece["secret"] = is_set.into(),
                Some(is_set) => piece["attributes"][name.as_str()] = json!(is_set.then_some(true)),
                None => piece["attributes"][name.as_str()] = json!(value),
            }
        }
        Ok(())
    }
}

fn short(id: &str) -> &str {
    id.rsplit(':').next().unwrap_or(id)
}

fn name_of(row: &Record) -> Option<&str> {
    row.text("id").or(row.text("name"))
}

/// The row's `change` or `losses`, or a `count` below nothing, as an amount with its sign.
fn change(row: &Record) -> Result<Option<String>, String> {
    let is_signed = row.text("count").is_some_and(|count| count.starts_with(['-', '−', '+']));
    let columns = ["losses", "change"].into_iter().chain(is_signed.then_some("count"));
    let Some((column, cell)) = columns.into_iter().find_map(|column| Some((column, row.text(column)?))) else {
        return Ok(None);
    };
    // A workbook keeps 5% as 0.05.
    let share = cell.parse::<f64>().ok().filter(|share| *share != 0.0 && share.abs() < 1.0);
    let amount = match (share, row.number(column)) {
        (Some(share), _) => Amount::Percent((share * 100.0).round() as i64),
        (None, Ok(number)) => Amount::Number(number.unwrap_or(0)),
        (None, Err(_)) => Amount::read(&cell.into()).map_err(|error| error.detail.clone())?,
    };
    let signed = |size: i64| if column == "losses" { -size.abs() } else { size };
    Ok(Some(match amount {
        Amount::Number(size) => format!("{:+}", signed(size)),
        Amount::Percent(size) => format!("{:+}%", signed(size)),
    }))
}
