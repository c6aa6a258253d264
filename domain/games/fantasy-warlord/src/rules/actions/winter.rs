//! The form of the winter: cards and purchases.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Sample, capital};

use super::{SPELLS, card_effects, done, militia, offer, tactic, usual_spells};
use crate::Board;
use crate::model::{Command, EventCard, Force, Item, Kind, Play, Private, Purchase, WinterOrder, word};
use crate::rules::entry;
use crate::rules::winter::{cards, purchases, upkeep};

pub(super) fn card_plays(board: &Board, seat: &SeatId) -> Vec<Action> {
    let discard = |summary| Action::new(&Command::Discard {}, summary);
    let Some((_, card)) = cards::held(&board.table, seat) else { return vec![discard("Discard your card")] };
    let effect = card_effects::effect(card, board.rules);
    let play = match cards::judge(board, seat, card, &Play::default()) {
        Ok(play) => play,
        Err(refusal) => {
            let why = format!("{}. No card can be kept for a later winter.", capital(&refusal.detail));
            return vec![discard("Discard your card").term(why).term(effect)];
        }
    };
    let action = Action::new(&Command::Play(play), format!("Play your card: {}", card.about().1)).term(effect);
    let action = match card.targets(board, seat) {
        Some(targets) => action.choice("hex", targets).target("hex"),
        None => action,
    };
    let mut action = match card {
        EventCard::Tactic => {
            let open = entry::learnable(board, seat);
            action.choice("tactic", &open).unlisted(&["tactic"]).terms(open.into_iter().map(tactic))
        }
        EventCard::Tax => action.choice("tax", [true, false]),
        EventCard::Wizard => action.term(usual_spells("play")).term(SPELLS),
        _ => action,
    };
    let unused = ["card", "tactic", "tax", "hex"].into_iter().filter(|field| !action.choices.contains_key(*field));
    action.omit = unused.chain(action.example["spells"].is_null().then_some("spells")).map(String::from).collect();
    let discard = cards::may_discard(board, seat).then(|| discard("Or discard it").term("No card can be kept."));
    [action].into_iter().chain(discard).collect()
}

/// What is left for purchases after maintenance and those already ordered.
pub(crate) fn budget(board: &Board, seat: &SeatId, private: &Private) -> i64 {
    board.money(seat) - upkeep::due(board, seat) - private.committed
}

/// FW-41 and FW-44.
fn discounts(board: &Board, seat: &SeatId) -> impl Iterator<Item = String> {
    let allowance = purchases::mercenary_allowance(board, seat);
    let hire = format!("Your card hires up to ${allowance} worth of LC, HC or HI at half price: `buy 5 mercenary HC`.");
    let crusades = board.state.this_year.crusade && board.is_mainlander(seat);
    (allowance > 0)
        .then_some(hire)
        .into_iter()
        .chain(crusades.then(|| "The crusade halves the price of LI and MI.".into()))
}

pub(super) fn winter_orders(board: &Board, seat: &SeatId, private: &Private) -> Vec<Action> {
    let (budget, is_first) = (budget(board, seat, private), private.purchases.is_empty());
    let is_open = |item: &Item| board.rules.price(*item) <= budget && private.purchases.len() < purchases::MAX_ORDERS;
    let buy = |item: Item, summary: &str| {
        offer("hex", purchases::places(board, seat, item), summary, |hex| Command::Buy(Purchase::of(item, 1, &hex)))
            .map(|action| {
                action
                    .options("item", [Choice::new(item).price(board.rules.price(item))])
                    .subject("hex")
                    .budget(budget, "dollars")
            })
            .map(|action| action.omit(&["number", "spells"]))
    };
    let at_price = |item: Item, summary: &str| format!("{summary} for ${}", board.rules.price(item));
    let mut actions = Vec::new();
    let recruits = Item::ALL.into_iter().filter(|item| !matches!(item, Item::Ship | Item::Road | Item::City));
    let is_wizard = |order: &WinterOrder| matches!(order, WinterOrder::Buy(it) if it.item == Item::Wizard);
    let has_wizard = board.has_wizard(seat) || private.purchases.iter().any(is_wizard);
    let recruits: Vec<Item> = recruits.filter(is_open).filter(|item| *item != Item::Wizard || !has_wizard).collect();
    if let Some(item) = recruits.iter().find(|item| **item != Item::Wizard) {
        let summary = format!("Buy troops or leaders, with ${budget} to spend after maintenance");
        let priced = |item: &Item| {
            let name = capital(&item.kind().map_or_else(|| word(item), |kind| kind.title().into()));
            let upkeep =
                item.kind().map(|kind| format!(" and ${} a year", board.rules.upkeep(kind))).unwrap_or_default();
            let hex = purchases::places(board, seat, *item).into_iter().next()?;
            Some(Sample::new(
                &Command::Buy(Purchase::of(*item, 1, &hex)),
                format!("{name}, ${}{upkeep}", board.rules.price(*item)),
            ))
        };
        let number = |item: &Item| {
            let (name, price) =
                (item.kind().map_or_else(|| word(item), |kind| kind.title().into()), board.rules.price(*item));
            let most = if *item == Item::Wizard { 1 } else { (budget / price.max(1)) as u32 };
            Choice::new(item).label(capital(&name)).price(price).count(0, most)
        };
        let action = buy(*item, &summary).map(|action| {
            let action =
                action.counts("item", Counting::Commands, recruits.iter().map(number)).label("item", "How many");
            action.label("hex", "Where").choice("item", &recruits).unlisted(&["item"])
        });
        let wizard = recruits.contains(&Item::Wizard).then(|| [usual_spells("buy wizard"), SPELLS.into()]);
        let terms = wizard.into_iter().flatten().chain(discounts(board, seat));
        actions.extend(action.map(|action| action.variants(recruits.iter().filter_map(priced)).terms(terms)));
    }
    let ship = format!("{} and ${} a year", at_price(Item::Ship, "Build a ship"), board.rules.upkeep(Kind::Ship));
    actions.extend(is_open(&Item::Ship).then(|| buy(Item::Ship, &ship)).flatten());
    // An earlier order may have taken the hex, so these are offered only before any.
    let works = [
        (
            Item::Road,
            "Build a road",
            "One hex an order. MI, BW and HI go a hex further on a march that is all by road.",
        ),
        (Item::City, "Found a city", "It starts with one building, and counts as a road."),
    ];
    for (item, summary, term) in works {
        let action = (is_first && is_open(&item)).then(|| buy(item, &at_price(item, summary))).flatten();
        actions.extend(action.map(|action| action.term(term)));
    }
    actions.extend(militia(board, seat).filter(|_| is_first));
    let stack = board.parties_of(seat).find_map(|(hex, party)| Some((hex.clone(), party.force.iter().next()?.0)));
    let camps = board.parties_of(seat).filter(|(_, party)| party.force.iter().next().is_some());
    let camps: Vec<Choice> =
        camps.map(|(hex, party)| Choice::new(hex).narrows("pieces", party.force.iter().map(|it| it.0))).collect();
    let disband = stack.map(|(hex, kind)| Command::Disband { hex, pieces: Force::of(kind, 1) });
    actions.extend(
        disband.map(|command| Action::new(&command, "Disband troops or ships").options("hex", camps).optional()),
    );
    actions.extend((!is_first).then(|| Action::new(&Command::Cancel {}, "Take back your purchases").optional()));
    let more = (!is_first).then(|| "Before it, you can still `buy road at HEX` or `buy city at HEX`.".into());
    actions.push(done("Finish your purchases").terms(more));
    actions
}
