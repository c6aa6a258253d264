//! Trying house rules on a campaign in memory, for the console's workbench and for `check`.

use ledger_engine::campaign::Request;
use ledger_engine::prelude::*;
use ledger_engine::record::Sender;
use ledger_present::orders::{Ask, Mode, language};
use ledger_present::sentences::narrate;

use crate::MemoryCampaign;
pub use crate::simulate::play_at_random;

/// One order of a trial, with what the record would say of it, or why it is refused.
pub struct Step {
    pub order: String,
    pub outcome: Result<Vec<String>, String>,
}

/// Gives each order of a moderator's text. One with `as PLAYER` is sent by that player, and has only their rights.
pub fn give_orders(game: &mut MemoryCampaign, text: &str) -> Verdict<Vec<Step>> {
    let script = language(game.campaign(), &Reader::Moderator).read(text, Mode::Strict)?;
    let line = |number: usize| text.lines().nth(number - 1).unwrap_or_default().trim().to_owned();
    let unread =
        script.problems.iter().map(|it| (it.line, Step { order: line(it.line), outcome: Err(it.detail.clone()) }));
    let steps = script.orders.into_iter().filter_map(|order| {
        let Ask::Command { command, for_seat, .. } = order.ask else { return None };
        let before = game.entries().len();
        let sent = game.submit(&Request::new(Sender::new(Actor::or_moderator(for_seat.as_ref())), command));
        let outcome = match sent {
            Ok(_) => Ok(story(game, before)),
            Err(refusal) => Err(refusal.for_moderator.clone().unwrap_or(refusal.to_string())),
        };
        Some((order.line, Step { order: line(order.line), outcome }))
    });
    Ok(std::collections::BTreeMap::from_iter(unread.chain(steps)).into_values().collect())
}

/// The sentences of the entries after the `first` so many, with every secret marked as one.
pub fn story(game: &MemoryCampaign, first: usize) -> Vec<String> {
    let campaign = game.campaign();
    let sentences = |entry: &Entry| {
        let mut public = entry.clone();
        public.events.retain(|event| event.audience().is_none());
        let public = narrate(campaign, &public).into_lines();
        narrate(campaign, entry)
            .into_lines()
            .into_iter()
            .map(move |line| if public.contains(&line) { line } else { format!("[secret] {line}") })
    };
    game.entries()[first..].iter().flat_map(sentences).collect()
}
