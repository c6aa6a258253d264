//! The pieces that a ruleset has figures for, and the guards on an order that names one.
//!
//! A secret piece, or one of a kind that the ruleset does not know, is a moderator's marker and takes no part in play.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::Value;

use crate::table::{Piece, Table};
use crate::text::{fold, listed, nearest, shortened};
use crate::{Id, PieceId, Rejection, Verdict};

/// A piece, with the scenario's figures for its kind.
#[derive(derive_more::Deref)]
pub struct Tile<'a, T> {
    pub id: &'a PieceId,
    pub spec: &'a T,
    #[deref(forward)]
    piece: &'a Piece,
}

pub struct Forces<'a, T> {
    /// In order of id.
    tiles: Vec<Tile<'a, T>>,
    /// In order of area, and then of id.
    by_area: Vec<Tile<'a, T>>,
}

impl<'a, T> Forces<'a, T> {
    pub fn new(table: &'a Table, kinds: &'a BTreeMap<Id, T>) -> Self {
        let tiles: Vec<_> = table
            .open_pieces()
            .filter_map(|(id, piece)| Some(Tile { id, piece, spec: kinds.get(&piece.kind)? }))
            .collect();
        Forces { by_area: tiles.iter().copied().sorted_by_key(|tile| &tile.piece.at).collect(), tiles }
    }

    pub fn get(&self, id: &str) -> Option<Tile<'a, T>> {
        self.tiles.iter().find(|tile| tile.id == id).copied()
    }

    pub fn at(&self, area: &str) -> &[Tile<'a, T>] {
        let onward = &self.by_area[self.by_area.partition_point(|tile| tile.at.as_str() < area)..];
        &onward[..onward.iter().take_while(|tile| tile.at == area).count()]
    }

    pub fn of(&self, seat: &str) -> impl Iterator<Item = Tile<'a, T>> {
        self.tiles.iter().filter(move |tile| tile.is_owned_by(seat)).copied()
    }

    /// Everyone else's, and nobody's.
    pub fn against(&self, seat: &str) -> impl Iterator<Item = Tile<'a, T>> {
        self.tiles.iter().filter(move |tile| !tile.is_owned_by(seat)).copied()
    }

    /// The seat's own unit that an order names. `rule` is cited if it is another's.
    pub fn own(&self, seat: &str, name: &str, rule: &'static str) -> Verdict<Tile<'a, T>> {
        self.named(name, &self.of(seat).collect::<Vec<_>>(), |unit, yours| {
            Rejection::rule(rule, "not_your_unit", format!("{unit} is not yours; your units are {yours}"))
        })
    }

    /// The enemy unit that an order names. `rule` is cited if it is the seat's own.
    pub fn enemy(&self, seat: &str, name: &str, rule: &'static str) -> Verdict<Tile<'a, T>> {
        self.named(name, &self.against(seat).collect::<Vec<_>>(), |unit, enemies| {
            Rejection::rule(rule, "not_an_enemy", format!("{unit} is your own; the enemy's units are {enemies}"))
        })
    }

    /// The units in each hex by which a command names one.
    pub fn named_by_hex(table: &'a Table, kinds: &'a BTreeMap<Id, T>, command: &Value) -> Vec<String> {
        let single = ["unit", "target", "next_target"].into_iter().map(|field| &command[field]);
        let names = single.chain(command["units"].as_array().into_iter().flatten()).filter_map(Value::as_str);
        let hexes = names.filter(|name| !table.pieces.contains_key(*name)).map(fold);
        let units_at = |hex: String| {
            let there =
                table.open_pieces().filter(|(_, piece)| kinds.contains_key(&piece.kind) && fold(&piece.at) == hex);
            there.map(|(id, _)| id.to_string()).collect::<Vec<_>>()
        };
        hexes.flat_map(units_at).collect()
    }

    /// A unit is named by its id, by the hex in which it stands alone, or by its kind if no other that fits is of it.
    fn named(
        &self,
        name: &str,
        fitting: &[Tile<'a, T>],
        unfit: impl FnOnce(&PieceId, String) -> Rejection,
    ) -> Verdict<Tile<'a, T>> {
        let meant: Vec<Tile<T>> = self.get(name).map(|tile| vec![tile]).unwrap_or_else(|| {
            let typed = fold(name);
            let named = self.tiles.iter().filter(|tile| fold(tile.id) == typed || fold(&tile.at) == typed);
            let named: Vec<Tile<T>> = named.copied().collect();
            let of_kind = || fitting.iter().filter(|tile| fold(&tile.kind) == typed).copied().collect();
            if named.is_empty() { of_kind() } else { named }
        });
        let ids = || fitting.iter().map(|tile| tile.id);
        let placed = |tiles: &[Tile<T>]| listed(tiles.iter().map(|tile| format!("{} at {}", tile.id, tile.at)));
        match meant[..] {
            [] if nearest(name, ids()).is_none() && !fitting.is_empty() => {
                let places = placed(fitting);
                Err(Rejection::refused(
                    "unknown_unit",
                    format!("no unit is at or called `{}` now; choose from {places}", shortened(name)),
                ))
            }
            [] => Err(Rejection::unknown("unknown_unit", "unit", name, ids())),
            [only] if ids().any(|id| id == only.id) => Ok(only),
            [only] => Err(unfit(only.id, if fitting.is_empty() { "all gone".into() } else { listed(ids()) })),
            _ => {
                let detail = format!("`{name}` could be several units; say which: {}", placed(&meant));
                Err(Rejection::refused("ambiguous_unit", detail))
            }
        }
    }
}

/// The kind in a scenario's list that a player means: `Ram Riders` is `ram_riders`, and so is `ram rider`.
pub fn kind_named<'a, T>(kinds: &'a BTreeMap<Id, T>, what: &str, name: &str) -> Verdict<(&'a Id, &'a T)> {
    let found = kinds.get_key_value(name).or_else(|| kinds.iter().find(|(kind, _)| fold(kind) == fold(name)));
    let start = fold(name).replace("man", "men");
    let longer =
        || kinds.iter().filter(|(kind, _)| start.len() > 4 && fold(kind).starts_with(&start)).exactly_one().ok();
    found.or_else(longer).ok_or_else(|| Rejection::unknown("unknown_kind", what, name, kinds.keys()))
}

impl<T> Clone for Tile<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Tile<'_, T> {}
