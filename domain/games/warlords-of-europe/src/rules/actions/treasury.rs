//! The form of the group phases, and of reinforcements: what there is to spend, and what it buys.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Sample, capital};
use serde_json::json;

use crate::Board;
use crate::model::{Command, Die, Force, Levy, MercenaryUpkeep, Muster, Phase, Private, Unit};
use crate::rules::cards::{Effect, MERCHANT};
use crate::rules::economy::income;
use crate::rules::economy::muster::{self, Upkeep};
use crate::rules::economy::placing::Plan;

/// More would not fit a line.
const MAX_EXAMPLE_CARDS: usize = 5;

/// One of each unit that is in stock and costs no more than `gold`, for each of these fiefs.
fn levies(board: &Board, seat: &SeatId, gold: i64, fiefs: &[AreaId]) -> Vec<Levy> {
    let is_for_sale =
        |unit: &Unit| board.rules.price(*unit) <= gold && muster::check_stock(board, seat, Force::of(*unit, 1)).is_ok();
    let mut units: Vec<Unit> = Unit::ALL.into_iter().filter(is_for_sale).collect();
    units.sort_by_key(|unit| unit.is_mercenary());
    fiefs.iter().flat_map(|fief| units.iter().map(|unit| Levy::new(1, *unit, fief))).collect()
}

pub(super) fn reinforcement(board: &Board, seat: &SeatId) -> Action {
    let mut levies = levies(board, seat, board.gold(seat), &board.castles_of(seat));
    levies.retain(|levy| levy.unit != Unit::Warlord || board.readings.warlord_is_soldier);
    let example = Command::Reinforce { units: levies.first().cloned().into_iter().collect() };
    Action::new(&example, format!("Spend up to {} gold on units for your castles", board.gold(seat)))
        .variants(priced(board, &levies, |units| Command::Reinforce { units }))
        .counts("units", Counting::Items, for_sale(board, seat, board.gold(seat), &levies))
        .budget(board.gold(seat), "gold")
        .choice("units", levies)
        .unlisted(&["units"])
}

/// A number for each of these, by fief.
fn for_sale(board: &Board, seat: &SeatId, gold: i64, levies: &[Levy]) -> Vec<Choice> {
    let choice = |levy: &Levy| {
        let (fief, price) = (levy.fief.as_ref()?, board.rules.price(levy.unit));
        let most = board.stock(seat, levy.unit).min((gold / price.max(1)) as u32);
        let heading =
            format!("In {}{}", board.map.name(fief), if board.castle(fief).is_some() { ", a castle" } else { "" });
        Some(Choice::new(levy).label(capital(levy.unit.kind())).group(heading).at(fief).price(price).count(0, most))
    };
    levies.iter().filter_map(choice).collect()
}

/// An order for one of each regular unit among these, with its price.
fn priced(board: &Board, levies: &[Levy], order: impl Fn(Vec<Levy>) -> Command) -> Vec<Sample> {
    let first = Unit::REGULAR.into_iter().filter_map(|unit| levies.iter().find(|levy| levy.unit == unit));
    let sample = |levy: &Levy| {
        let summary = format!("{}, {} gold", capital(levy.unit.kind()), board.rules.price(levy.unit));
        Sample::new(&order(vec![levy.clone()]), summary)
    };
    first.map(sample).collect()
}

pub(super) fn list(board: &Board, seat: &SeatId, private: &Private, phase: Phase, is_due: bool) -> Vec<Action> {
    let (prices, hand) = (&board.rules.prices, &board.table.cards.hand(seat).cards);
    let income = if board.has_passed(seat, Phase::Income) { 0 } else { income::expected(board, seat) };
    let gold = board.gold(seat) + income;
    match phase {
        Phase::Income => {
            let mut cards = board.held(seat, Effect::Taxation);
            cards.retain(|_| !board.castles_of(seat).is_empty());
            let kinds = cards.iter().take(MAX_EXAMPLE_CARDS).map(|card| board.table.cards.kind(card).into());
            let summary = if cards.is_empty() {
                "Take your income, which also comes if you leave this out"
            } else {
                "Play Taxation cards, and take your income"
            };
            let action = Action::new(&Command::Tax { cards: kinds.collect() }, summary);
            vec![
                action
                    .terms((!cards.is_empty()).then(|| "`tax` alone keeps your cards.".into()))
                    .choice("cards", cards),
            ]
        }
        Phase::Buying => vec![purchases(board, seat, gold_to_spend(board, seat, private) + income, income)],
        Phase::Initiative => {
            let price = prices.larger_die;
            let is_affordable = |die: &Die| (i64::from(die.upgrades()) - hand.len() as i64) * i64::from(price) <= gold;
            let action = Action::new(
                &json!({"type": "initiative", "die": Die::D8}),
                "Choose your die for the next order of play",
            );
            let dice = || Die::ALL.into_iter().filter(is_affordable);
            let action = action.choice("die", dice()).choice("cards", hand).omit(&["gold"]).budget(gold, "gold");
            let action = action
                .options("die", dice().map(|die| Choice::new(die).label(die.to_string()).price(die.upgrades() * price)))
                .options("cards", hand.iter().map(|card| Choice::new(card).price(-i64::from(price))))
                .label("cards", "Cards to pay with");
            let terms = format!(
                "A d8 is free, a d10 costs {price} gold, and a d12 {}. The highest roll goes first. Keep that gold back from your `muster`.",
                2 * price
            );
            let card = hand.first().map(|card| {
                format!("A card pays for one size: `initiative d10 cards {}`", board.table.cards.kind(card))
            });
            vec![action.unlisted(&["die", "cards"]).term(terms).terms(card)]
        }
        _ => {
            let will_afford = !is_due && gold >= prices.merchant_card.into() && board.may_draw(seat, MERCHANT);
            let summary = format!(
                "Buy a Merchant card, if you keep {} gold for it; it pays gold with a later income",
                prices.merchant_card
            );
            let buy =
                (will_afford || board.may_buy_merchant(seat)).then(|| Action::new(&Command::BuyMerchant {}, summary));
            let skip = if buy.is_some() { "Or buy no Merchant card" } else { "Buy no Merchant card" };
            buy.into_iter().chain([Action::new(&Command::SkipMerchant {}, skip)]).collect()
        }
    }
}

/// The seat's gold once its mercenaries are paid.
pub(crate) fn gold_to_spend(board: &Board, seat: &SeatId, private: &Private) -> i64 {
    board.gold(seat) - Upkeep::of(board, seat, &[], &private.orders(None).casualty_order()).unwrap_or_default().gold
}

/// `gold` is what there will be to spend, of which `income` is yet to come.
fn purchases(board: &Board, seat: &SeatId, gold: i64, income: i64) -> Action {
    let (mut fiefs, prices) = (board.fiefs(seat), &board.rules.prices);
    fiefs.sort_by_key(|fief| board.castle(fief).is_none());
    let plan = || Plan::new(board, seat);
    let mut units = levies(board, seat, gold, &fiefs);
    units.retain(|levy| plan().recruit(levy).is_ok());
    let sites = |price: u32, is_legal: &dyn Fn(&AreaId) -> bool| -> Vec<AreaId> {
        fiefs.iter().filter(|fief| gold >= price.into() && is_legal(fief)).cloned().collect()
    };
    let start = sites(prices.start_castle, &|fief| plan().start(fief).is_ok());
    let finish = sites(prices.finish_castle, &|fief| plan().finish(fief).is_ok());
    let muster = |units| Command::Muster(Muster { units, ..Muster::default() });
    let works = |verb: &str, price: u32, sites: &[AreaId]| {
        let fiefs = sites.iter().map(|fief| board.map.name(fief)).collect::<Vec<_>>().join(" or ");
        let example = json!({"type": "muster", verb: [sites.first()?]});
        Some(Sample::new(&example, format!("{} a castle, {price} gold, in {fiefs}", capital(verb))))
    };
    let summary = match income {
        0 => format!("Buy units and castles; you have {gold} gold after upkeep"),
        _ => format!(
            "Buy units and castles; with the fiefs that you hold now, you will have {gold} gold. Conquests add more, and \
             the Pope’s card may add or take a little"
        ),
    };
    let advice = [
        "Put all that you buy in one `muster`, with commas between; a later one replaces it. `muster` alone buys nothing.".to_owned(),
        "A fief without a castle takes one new unit a round, and no knight or warlord.".into(),
        format!(
            "Mercenaries go anywhere, for {} gold more, and then {} a round: `mercenary archer`.",
            prices.mercenary_premium,
            if board.readings.mercenary_upkeep == MercenaryUpkeep::OneGold { "1 gold" } else { "as much again" }
        ),
    ];
    // With more than one, the example shows where a number goes.
    let example = units.first().map(|one| {
        let two = Levy { count: 2, ..one.clone() };
        let may_buy = board.rules.cost(two.force()) <= gold && board.stock(seat, two.unit) >= 2;
        if may_buy && plan().recruit(&two).is_ok() { two } else { one.clone() }
    });
    Action::new(&muster(Vec::from_iter(example)), summary)
        .variants(priced(board, &units, muster))
        .variants(works("start", prices.start_castle, &start))
        .variants(works("finish", prices.finish_castle, &finish))
        .terms(advice.into_iter().filter(|_| !units.is_empty()))
        .counts("units", Counting::Items, for_sale(board, seat, gold, &units))
        .subject("units")
        .options("start", start.iter().map(|fief| Choice::new(fief).price(prices.start_castle)))
        .options("finish", finish.iter().map(|fief| Choice::new(fief).price(prices.finish_castle)))
        .label("start", "Start a castle in")
        .label("finish", "Finish the castle in")
        .budget(gold, "gold")
        .choice("units", units)
        .choice("start", start)
        .choice("finish", finish)
        .unlisted(&["units", "start", "finish"])
}
