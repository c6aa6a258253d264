//! Giving a seat to a bot, and taking it back.

use crate::campaign::{Campaign, RecordEvent, moderators_only};
use crate::record::Sender;
use crate::ruleset::About;
use crate::{Rejection, SeatId, Verdict};

/// A game with no rules of play has nothing for a bot to go by.
pub fn check_has_bots(about: &About) -> Verdict {
    if about.is_freeform {
        return Err(Rejection::refused("no_bots", "a bot plays only a game whose rules the ledger enforces"));
    }
    Ok(())
}

impl Campaign {
    pub(super) fn seat_bot(&self, sender: &Sender, player: Option<SeatId>) -> Verdict<RecordEvent> {
        check_has_bots(&self.setup.rulebook.about)?;
        let player = self.seat_meant(sender, player)?;
        if self.has_bot(&player) {
            return Err(Rejection::conflict("bot_seated", format!("a bot plays {player} already")));
        }
        Ok(RecordEvent::BotSeated { player })
    }

    pub(super) fn unseat_bot(&self, sender: &Sender, player: Option<SeatId>) -> Verdict<RecordEvent> {
        let player = self.seat_meant(sender, player)?;
        self.check_bot(&player).map(|()| RecordEvent::BotUnseated { player })
    }

    pub(super) fn check_bot(&self, seat: &SeatId) -> Verdict {
        if self.has_bot(seat) { Ok(()) } else { Err(Rejection::conflict("no_bot", format!("no bot plays {seat}"))) }
    }

    fn seat_meant(&self, sender: &Sender, named: Option<SeatId>) -> Verdict<SeatId> {
        let Some(player) = named.or(sender.seat().cloned()) else {
            return Err(Rejection::refused("needs_a_seat", "name the player whose seat it is").at("player"));
        };
        self.check_seat(&player).map_err(|error| error.at("player"))?;
        if sender.seat() != Some(&player) {
            moderators_only(sender, "only a moderator does this for another player's seat")?;
        }
        Ok(player)
    }
}
