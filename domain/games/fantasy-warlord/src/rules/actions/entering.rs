//! The form as winter opens: entering the game, and the choice of a card or a quest.

use ledger_engine::prelude::*;

use super::{SPELLS, done, heroes, offer, tactic, usual_spells};
use crate::Board;
use crate::model::{Command, Entrance, Item, Spell, word};
use crate::rules::entry;

/// FW-6: what a newcomer gets who chooses nothing.
fn usual_entry(board: &Board, slot: u32) -> Option<String> {
    let (start, base) = (&board.rules.start, board.map.name(board.rules.base(slot)?));
    let tactic = start.tactic.map(|tactic| format!(", and the tactic {}", words(&word(tactic)))).unwrap_or_default();
    Some(format!(
        "Sent alone, `done` enters you in slot {slot} at {base}, with ${}, a hero, {}{tactic}. `enter` gives the same, \
         but for what you choose.",
        start.money,
        entry::usual_force(board, slot)
    ))
}

fn prices(board: &Board) -> String {
    let prices =
        Item::ALL.into_iter().filter_map(|item| Some(format!("{} ${}", item.kind()?.name(), board.rules.price(item))));
    prices.collect::<Vec<_>>().join(", ")
}

pub(super) fn entries(board: &Board, seat: &SeatId) -> Vec<Action> {
    let (slots, is_due) = (entry::open_slots(board, seat), board.table.awaits(seat));
    let entrance = |slot| Entrance { slot: Some(slot), ..Entrance::default() };
    let mut actions = Vec::new();
    if !board.state.players.contains_key(seat) {
        let mut tactics = entry::learnable(board, seat);
        tactics.retain(|_| board.rules.start.tactic.is_some());
        let starts =
            slots.iter().filter_map(|slot| Some(format!("{slot} at {}", board.map.name(board.rules.base(*slot)?))));
        let advice = [
            format!("Free slots: {}.", starts.collect::<Vec<_>>().join(", ")),
            "Slots 1 to 5 have a home castle. 6 and 7 march in from the east and 8 comes by sea, from a homeland that \
             pays $250 in their second winter, $150 in their third and then $50."
                .into(),
            format!(
                "Put all your choices on the one line, each by its name, as in `enter leader wizard`{}. For other troops, worth up to ${}, add such as \
                 `force 20 MI, 5 HC`.",
                if tactics.is_empty() { "" } else { " or, for your one tactic, `enter tactic pikes`" },
                board.rules.start.points
            ),
            format!("Prices: {}.", prices(board)),
            format!("Only a hero quests, or adds to a siege. {}", usual_spells("enter leader wizard")),
            SPELLS.into(),
        ];
        let advice: Vec<String> = advice.into_iter().chain(tactics.iter().copied().map(tactic)).collect();
        let usual = slots.first().and_then(|slot| usual_entry(board, *slot));
        let bases = slots.iter().filter_map(|slot| Some(Choice::new(slot).at(board.rules.base(*slot)?)));
        let bases: Vec<Choice> = bases.collect();
        let leaders = [Choice::new("hero").narrows("spells", &Spell::ALL[..0]), Choice::new("wizard")];
        let enter = offer("slot", slots, "Enter the game", |slot| Command::Enter(entrance(slot))).map(|action| {
            let action = action.choice("leader", ["hero", "wizard"]).choice("spells", Spell::ALL);
            let action = action.options("slot", bases).label("slot", "Start at").subject("slot");
            let action = action.options("leader", leaders).between("spells", 0, 2);
            action.choice("tactic", tactics).unlisted(&["slot", "spells", "tactic"]).terms(advice)
        });
        actions.extend(enter.map(|enter| if is_due { enter } else { enter.optional() }));
        actions.extend(is_due.then(|| done("Then take an event card").terms(usual)));
    } else {
        actions.extend(
            offer("slot", slots, "Start again", |slot| Command::Restart(entrance(slot)))
                .map(|it| it.ending("You give up all that you hold, and start again.").optional()),
        );
        actions.extend(is_due.then(|| done("Take an event card")));
        let heroes = if is_due { heroes(board, seat) } else { Vec::new() };
        actions.extend(offer("hero", heroes, "Or send a hero on a quest", |hero| Command::Quest { hero }).map(|it| {
            it.subject("hero")
                .term(format!(
                "On a 1 he fights with 2 dice from then on, and on a 2 with 3. On a 3 or 4 he leaves you. A 5 brings the \
                 quest pool and {} dice of dollars, and a 6 a wizard if you have none.",
                board.rules.treasure_dice
            ))
        }));
    }
    actions
}
