//! The figure that decides the game, which only its ruleset can work out.

use std::sync::Arc;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::Rulebook;
use ledger_engine::table::Game;

/// Follows the ruleset's own state beside a chart's table.
pub(super) struct Scorer {
    pub name: Id,
    book: Arc<Rulebook>,
    game: Game,
}

impl Scorer {
    /// `None` for a game that no one figure decides.
    pub fn new(campaign: &Campaign) -> Option<Scorer> {
        let book = &campaign.setup().rulebook;
        let name = book.rules.score_name()?.into();
        Some(Scorer {
            name,
            book: book.clone(),
            game: Game { own: book.rules.begin(), ..campaign.game_for(campaign, &Reader::Observer) },
        })
    }

    /// Each seat's score just after an entry in effect, which has left the table as `table`.
    pub fn follow(&mut self, entry: &Entry, table: &Table, seats: &[SeatId]) -> Verdict<Vec<i64>> {
        let Scorer { book, game, .. } = self;
        for event in entry.events.iter().filter(|event| book.schemas.event.has(event.kind())) {
            book.rules.apply(&mut game.own, event)?;
        }
        game.table = table.clone();
        Ok(book.rules.scores(game, seats))
    }
}
