//! The state as one reader may see it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Campaign, History};
use crate::Verdict;
use crate::record::Reader;
use crate::table::{Game, TableView};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Active,
    Paused,
    Ended,
}

impl Status {
    pub(super) fn of(game: &Game, is_paused: bool) -> Status {
        match (game.table.has_ended(), is_paused) {
            (true, _) => Status::Ended,
            (_, true) => Status::Paused,
            _ => Status::Active,
        }
    }
}

/// A campaign just after one entry, holding only what the reader may see.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = State)]
pub struct StateView {
    pub seq: u64,
    pub status: Status,
    #[serde(flatten)]
    #[schema(inline)]
    pub table: TableView,
    /// The ruleset's own part. What only one seat knows is under `private`.
    #[schema(value_type = Object)]
    pub game: Value,
}

impl Campaign {
    pub fn view(&self, reader: &Reader) -> StateView {
        self.view_of(self, reader)
    }

    /// The state just after an earlier entry, as `reader` may see it now.
    pub fn view_at(&self, seq: u64, reader: &Reader, history: &dyn History) -> Verdict<StateView> {
        self.check_seq(seq)?;
        let mut game = if seq == self.seq() { self.game.clone() } else { self.game_at(seq, history)? };
        game.table.seats = self.record.seats_at(seq);
        Ok(self.view_of_game(seq, &game, Status::of(&game, self.record.was_paused(seq)), reader))
    }

    /// The state of this campaign at another time, as `reader` may see it now.
    pub fn view_of(&self, then: &Campaign, reader: &Reader) -> StateView {
        self.view_of_game(then.seq(), &then.game, then.status(), reader)
    }

    fn view_of_game(&self, seq: u64, game: &Game, status: Status, reader: &Reader) -> StateView {
        let viewer = self.effective_reader(reader, seq);
        let seen = game.seen_by(&self.setup, &viewer);
        let game = self.setup.rulebook.rules.view(&seen.own);
        StateView { seq, status, table: seen.table.view(&viewer), game }
    }
}

impl StateView {
    /// The JSON Patch (RFC 6902) that turns this state into `later`.
    pub fn changes_to(mut self, mut later: StateView) -> Vec<Value> {
        // Most of a large state is pieces that have not changed, and a tree of them would take 100 MiB.
        let unchanged = self.table.pieces.extract_if(.., |id, piece| later.table.pieces.get(id) == Some(piece));
        for id in unchanged.map(|(id, _)| id).collect::<Vec<_>>() {
            later.table.pieces.remove(&id);
        }
        json_patch::diff(&json!(self), &json!(later)).iter().map(|step| json!(step)).collect()
    }
}
