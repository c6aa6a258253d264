//! What a seat may do now. Each example has passed the same guards as a real order.

pub(crate) mod in_battle;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Sample, capital};

use super::entry;
use super::seasons::{bids, cities, march, quests, sea, siege, storms, wilderness};
use super::winter::{cards, purchases, upkeep};
use crate::model::{
    Command, Entrance, EventCard, Fleet, Force, InBattle, Item, Kind, Levy, March, Orders, Play, Private, Purchase,
    Sail, Season, ShipActions, Spell, Step, StormPlan, Tactic, WILDERNESS, WinterAtSea, WinterOrder, word,
};
use crate::{Board, text};

const SPELLS: &str = "Spells, each once a battle: fireball shoots with three dice, ward shields a friend from shots, hold \
    stops an enemy moving, and mist stops a pursuit.";

const MAX_SHIPS_LISTED: u32 = 50;

pub(crate) fn list(board: &Board, seat: &SeatId, private: &Private) -> Vec<Action> {
    let state = &board.state;
    let mut actions = match (&state.battle, state.step) {
        (_, Step::Entries) => entries(board, seat),
        _ if !board.table.awaits(seat) => Vec::new(),
        (Some(battle), _) => in_battle::list(board, battle, seat, private),
        _ if !state.in_storms.is_empty() => Vec::from_iter(storms::pending(board).map(|fleet| storm(board, &fleet))),
        (_, Step::Cards) => card_plays(board, seat),
        (_, Step::Vote) => {
            let terms = "If all on the mainland vote yes, they may not fight each other this year, and buy LI and MI at half \
                         price. To refuse, write `vote no`.";
            vec![
                Action::new(&Command::Vote { yes: true }, "Vote on the crusade")
                    .choice("yes", [true, false])
                    .term(terms)
                    .unlisted(&["yes"]),
            ]
        }
        (_, Step::Discovery) => {
            let cards = cards::in_hand(&board.table, seat, WILDERNESS);
            let card = cards.first().cloned().unwrap_or_else(|| "none".into());
            let finds = cards.iter().map(|card| wilderness::foretold(board, card)).collect::<Vec<_>>();
            let action = Action::new(&Command::Choose { card }, "Choose the hex's card").terms(finds);
            vec![action.choice("card", cards).subject("card")]
        }
        (_, Step::Purchases) => winter_orders(board, seat, private),
        (_, Step::Bids) => vec![bid("Seal your bid")],
        (_, Step::Moves) => moves(board, seat),
        (_, Step::Events | Step::Raids) => Vec::new(),
    };
    if bids::may_file_early(board) && state.battle.is_none() && state.players.contains_key(seat) {
        let action = bid("File early: your bid for the next season");
        let before_done = actions.len().saturating_sub(1);
        actions.insert(before_done, if private.early_bid.is_some() { action.optional() } else { action.early() });
    }
    let orders = Orders { bid: Some(1), ..Orders::default() };
    actions.push(
        Action::new(&Command::Standing(orders), "Choose to fight battles by hand, or a bid for when you are late")
            .term("`standing battle manual` fights them by hand.")
            .blank()
            .label("bid", "Your bid, if you are late")
            .options(
                "battle",
                [
                    Choice::new(InBattle::Plan).label("By the standing plan"),
                    Choice::new(InBattle::Manual).label("By hand, on the battlefield"),
                ],
            )
            .label("battle", "Fight battles")
            .initial("bid", private.standing.general.bid)
            .initial("battle", private.standing.general.battle)
            .optional(),
    );
    if !state.former.contains(seat) {
        actions.push(
            Action::new(&Command::Leave {}, "Leave the game")
                .ending("You leave the game, and give up all that you hold.")
                .optional(),
        );
    }
    actions
}

fn storm(board: &Board, fleet: &Fleet) -> Action {
    let (ships, beaches) = (fleet.party.force.ships(), storms::beaches(board, fleet));
    let least = if beaches.is_empty() { ships } else { 0 };
    let example = Command::FaceStorm(StormPlan { ride: least, ..StormPlan::default() });
    Action::new(&example, format!("Say how many ships ride out the storm in {}", board.map.name(&fleet.sea)))
        .choice("ride", least..=ships.min(least + MAX_SHIPS_LISTED))
        .choice("beach", beaches)
        .omit(&["stands", "leaders"])
        .term(
            "A ship that rides sinks on 4 to 6, and may sail on. One that beaches sinks on a 6, and has had its move.",
        )
}

/// FW-32 and FW-33.
fn storm_risk(board: &Board) -> Option<String> {
    let needed = storms::needed(board.state.season)?;
    Some(format!(
        "This season a sea has a storm on {needed} or more. Unless your standing orders say otherwise, your ships then \
         beach, and each sinks on a 6."
    ))
}

/// FW-14.
fn fleet_at_risk(board: &Board, seat: &SeatId) -> Option<&'static str> {
    let is_last_chance = board.state.season == Season::Fall && board.readings.winter_at_sea == WinterAtSea::Lost;
    let is_at_sea = board.parties_of(seat).any(|(place, _)| board.is_sea(place));
    (is_last_chance && is_at_sea).then_some("Winter is next, and a fleet that is still at sea is lost with all aboard.")
}

/// FW-19: what winter would take from the armies where they stand.
pub(crate) fn attrition(board: &Board, seat: &SeatId) -> Option<String> {
    let is_ahead = match board.state.season {
        Season::Fall => board.state.year < board.rules.years,
        season => season == Season::Winter && board.state.step != Step::Purchases,
    };
    let losses =
        upkeep::losses(board, seat).into_iter().map(|(hex, lost)| format!("{} at {hex}", counted(lost, "stand")));
    let (losses, percent) = (Names::join(losses), upkeep::ATTRITION_PERCENT);
    (is_ahead && !losses.is_empty()).then(|| {
        format!("Winter takes {percent}% of each army outside your cities and castles. You stand to lose {losses}")
    })
}

/// FW-56 to FW-58, and FW-87.
fn tactic(tactic: Tactic) -> String {
    let gives = match tactic {
        Tactic::Skirmishing => "LI and LC may skirmish, and evade a charge",
        Tactic::Slingers => "LI may shoot, as slingers",
        Tactic::CompositeBows => "LC may shoot, as horse archers",
        Tactic::Longbow => "you may field longbowmen, who shoot across the whole field",
        Tactic::FlankTurn => "units may wheel to a flank",
        Tactic::Shieldwall => "MI and HI who stand still take half the harm",
        Tactic::Lances => "HC may fight as knights, who are stronger",
        Tactic::Pikes => "HI may fight as pikemen, who are hard for cavalry to kill",
        Tactic::Militia => "you may turn a building into $40 of LI or MI",
        Tactic::SiegeEngines => "you may besiege castles, as you cannot without it",
        Tactic::Siegecraft => "+1 to your siege rolls, and -1 to those against you",
        Tactic::WallEngines => "-1 to siege rolls against you, unless you have siegecraft",
        Tactic::Strengthen => "-2 to siege rolls against your home castle",
        Tactic::SuperiorSiegecraft => "+2 to your siege rolls",
        Tactic::MassiveEngines => "+5 to your siege rolls",
    };
    format!("Tactic {}: {gives}.", words(&word(tactic)))
}

/// FW-6, for an order that brings a wizard.
fn usual_spells(order: &str) -> String {
    let usual = Names::join(Spell::USUAL.map(word));
    format!("A wizard knows {usual}, unless you name two spells: `{order} spells ward, hold`.")
}

fn bid(summary: &str) -> Action {
    Action::new(&Command::Bid { number: 1 }, summary)
        .choice("number", 0..=bids::ONE_DIE)
        .label("number", "Your bid")
        .term("The highest bid moves first. You pay it in dollars for each leader who moves; with 0, nothing moves.")
}

fn done(summary: &str) -> Action {
    Action::new(&Command::Done {}, summary)
}

/// An action whose example is the first of its choices, if it has any.
fn offer<T: Clone + serde::Serialize>(
    field: &str,
    choices: Vec<T>,
    summary: &str,
    command: impl Fn(T) -> Command,
) -> Option<Action> {
    Some(Action::new(&command(choices.first()?.clone()), summary).choice(field, choices))
}

/// A number for each kind in `force`, which starts at all of it.
fn numbers(force: &Force) -> Vec<Choice> {
    force.iter().map(|(kind, count)| Choice::new(kind).label(capital(kind.title())).count(count, count)).collect()
}

pub(crate) fn heroes(board: &Board, seat: &SeatId) -> Vec<PieceId> {
    board.leaders_of(seat).map(|(leader, _)| leader.clone()).filter(|leader| board.is_hero(leader)).collect()
}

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

fn entries(board: &Board, seat: &SeatId) -> Vec<Action> {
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

fn card_plays(board: &Board, seat: &SeatId) -> Vec<Action> {
    let discard = |summary| Action::new(&Command::Discard {}, summary);
    let Some((_, card)) = cards::held(&board.table, seat) else { return vec![discard("Discard your card")] };
    let effect = text::cards::effect(card, board.rules);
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

pub(crate) fn levies(board: &Board, seat: &SeatId) -> Vec<Levy> {
    let levies = board.cities().map(|(hex, _)| Levy { city: hex.clone(), buildings: 1, stands: None });
    levies.filter(|levy| cities::judge_militia(board, seat, levy).is_ok()).collect()
}

fn militia(board: &Board, seat: &SeatId) -> Option<Action> {
    let cities = levies(board, seat).into_iter().map(|levy| levy.city).collect();
    offer("city", cities, "Raise militia", |city| Command::Militia(Levy { city, buildings: 1, stands: None }))
        .map(|it| it.subject("city"))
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

fn winter_orders(board: &Board, seat: &SeatId, private: &Private) -> Vec<Action> {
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

fn moves(board: &Board, seat: &SeatId) -> Vec<Action> {
    let mut actions = Vec::new();
    for (leader, at) in board.leaders_of(seat) {
        let step = |to: AreaId| March { leaders: vec![leader.clone()], path: vec![to], stands: None, except: None };
        let mut steps = board.map.neighbours(at).to_vec();
        steps.retain(|to| march::judge(board, seat, &step(to.clone())).is_ok());
        let ready = board.unmoved(seat, at);
        let hexes = ready.only(Kind::is_stand).speed(false);
        let advice = [
            format!(
                "The first hex may be {}.",
                steps.iter().map(|to| board.map.name(to)).collect::<Vec<_>>().join(" or ")
            ),
            format!(
                "To go further, name each hex entered, joined by `-`. Off the road, the slowest here goes {hexes} a season."
            ),
            "All the stands there go too, unless you add such as `with 10 MI, 4 LC` or `except HI`.".into(),
        ];
        let march = offer("path", steps, &format!("March {leader} from {at}"), |to| Command::March(step(to)));
        let group = march::group(board, seat, std::slice::from_ref(leader), None);
        actions.extend(march.zip(group.ok()).map(|(action, group)| {
            let routes = march::routes(board, seat, &group).into_iter().map(|path| {
                let end = &path[path.len() - 1];
                let is_held = board
                    .table
                    .pieces_at(end)
                    .any(|(_, piece)| piece.owner.as_ref().map_or(!board.holds(seat, end), |owner| owner != seat));
                let warning = if is_held { ", where others stand: it may mean a battle" } else { "" };
                Choice::new(&path).at(end).label(format!("{}{warning}", board.map.name(end)))
            });
            let leaders = board.leaders_of(seat).filter(|(other, hex)| {
                *hex == at && *other != leader && !board.state.this_season.moved_leaders.contains(*other)
            });
            let all: Vec<&PieceId> = [leader].into_iter().chain(leaders.map(|it| it.0)).collect();
            let together = (all.len() > 1).then(|| Choice::new(&all).at(at).label(Names::join(&all)));
            let action = action.options("leaders", [Choice::new([leader]).on(leader)].into_iter().chain(together));
            let action = action.counts("stands", Counting::Map, numbers(&group.party.force)).options("path", routes);
            let action =
                action.label("path", "To").subject("leaders").target("path").omit(&["except"]).unlisted(&["path"]);
            action.terms(advice).terms(
                (all.len() > 1).then(|| format!("Leaders may go together: `march {} to HEX`.", Names::join(&all))),
            )
        }));
        let stands = ready.first(ready.ships().saturating_mul(board.rules.ship_capacity), &Kind::STANDS);
        let voyage = |land: AreaId| {
            // One kind of stand keeps the example on a line. Left out, all of them sail.
            let first = stands.iter().take(1).collect();
            let (leaders, stands) = (vec![leader.clone()], (stands.stands() < ready.stands()).then_some(first));
            Sail { leaders, land: Some(land), stands, ..Sail::default() }
        };
        let is_in_reach = |hex: &AreaId| hex != at && sea::judge(board, seat, &voyage(hex.clone())).is_ok();
        let coasts = board.hexes_where(|hex| ready.ships() > 0 && board.is_coastal(hex) && is_in_reach(hex));
        actions.extend(
            offer("land", coasts, &format!("Sail with {leader} from {at}"), |land| Command::Sail(voyage(land))).map(
                |action| {
                    let aboard = numbers(&ready.only(Kind::is_stand))
                        .into_iter()
                        .zip(ready.only(Kind::is_stand).iter().collect::<Vec<_>>());
                    let aboard = aboard.map(|(choice, (kind, most))| choice.count(stands.get(kind), most));
                    let action = action.options("leaders", [Choice::new([leader]).on(leader)]).counts(
                        "stands",
                        Counting::Map,
                        aboard,
                    );
                    let waiting = board.parties_of(seat).filter(|(hex, _)| {
                        let may_fetch = board.readings.ship_actions == ShipActions::AnyTwo;
                        may_fetch
                            && *hex != at
                            && !board.is_sea(hex)
                            && board.is_coastal(hex)
                            && board.unmoved(seat, hex).stands() > 0
                    });
                    let waiting: Vec<Choice> = waiting.map(|(hex, _)| Choice::new(hex)).collect();
                    let hint = (!waiting.is_empty())
                        .then(|| "To load at another coast on the way, add `fetching from HEX`.".into());
                    let action = action.options("fetch", waiting).label("fetch", "On the way, load at").terms(hint);
                    let action = action.terms(storm_risk(board));
                    action.subject("leaders").target("land").omit(&["seas", "cargo"])
                },
            ),
        );
    }
    let castles = board.castles().filter(|hex| siege::judge_sally(board, seat, hex).is_ok()).cloned().collect();
    actions.extend(
        offer("castle", castles, "Sally against the besiegers", |castle| Command::Sally { castle })
            .map(|it| it.subject("castle")),
    );
    let mut questers = heroes(board, seat);
    questers.retain(|hero| quests::check_at_ruins(board, seat, hero).is_ok());
    actions.extend(
        offer("hero", questers, "Quest in the ruins", |hero| Command::Quest { hero }).map(|it| it.subject("hero")),
    );
    let sackable = |destroying| cities::sackable(board, seat, destroying);
    actions.extend(
        offer("city", sackable(false), "Pillage a city", |city| Command::Pillage { city })
            .map(|it| it.subject("city").term("You get $25 a building now. It neither pays nor grows next winter.")),
    );
    actions.extend(
        offer("city", sackable(true), "Destroy a building", |city| Command::Destroy { city })
            .map(|it| it.subject("city").term("You gain nothing, and whoever takes the city next gets less.")),
    );
    actions.extend(militia(board, seat));
    let warning = fleet_at_risk(board, seat);
    let mut end = done("End your turn").forfeits(warning).terms(warning.map(String::from));
    if board.state.this_season.bids.get(seat) == Some(&0) {
        end = end.term("Your bid is 0, so nothing of yours can move this season.");
    }
    if board.state.season == Season::Fall {
        end = end.terms(attrition(board, seat).map(|loss| format!("{loss}.")));
        end = end.term(format!("Send no bid now: {}.", bids::after_fall(board)));
    }
    actions.push(end);
    actions
}
