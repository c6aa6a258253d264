//! The open table's events and papers in words.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::Survey;
use ledger_engine::table::{Fog, OnContact, Talk, Terrain};
use serde_json::Value;

use super::orders::in_force;
use crate::{Contact, Dispatch, Encounter, Event, OpenTable, Order, Private, Reaction, Stage};

/// A route is told by so many of its places.
const MAX_PLACES: usize = 12;

pub fn sentence(event: &Event, names: &Names) -> Option<String> {
    Some(match event {
        Event::Finished { player } => format!("{} is done.", names.seat(player)),
        Event::ConditionalLeft { player, conditional } => {
            format!("{} left a secret order: {}.", names.seat(player), conditional.in_words(names))
        }
        Event::ConditionalsCancelled { player } => format!("{} has no conditional orders now.", names.seat(player)),
        Event::ConditionMet { player, .. } => format!("{} had left an order for this.", names.seat(player)),
        Event::Reacted { reaction } => {
            let Reaction { attacker, at, cards, .. } = reaction.as_ref()?;
            let cards = Names::join(cards.iter().map(|card| names.card(card)));
            format!("The ledger will count {cards} in {}’s roll at {}.", names.seat(attacker), names.area(at))
        }
        Event::Ordered { player, order, form } => {
            format!("{} ordered “{}”.", names.seat(player), in_its_form(order, form, names))
        }
        Event::Told { text } => text.clone(),
        Event::Asked { player } => format!("{} has a choice to make.", names.seat(player)),
        Event::QuestionPut { question, .. } => question.text.clone(),
        Event::Answered { player } => format!("{} has chosen.", names.seat(player)),
        Event::Chose { option, .. } => format!("The choice was “{option}”."),
        Event::ScriptRan {} | Event::Remembered { .. } | Event::Suspended { .. } | Event::Postponed { .. } => {
            return None;
        }
        Event::StageBegan { stage: Stage::Closed } => "The orders are with the umpire.".into(),
        Event::StageBegan { .. } | Event::SightingsNamed { .. } => return None,
        Event::OrderHeld { player, pieces, order, turns } => {
            let time = if *turns > 0 { format!(" That takes {}.", counted(*turns, "turn")) } else { String::new() };
            format!("{} ordered {} to {}.{time}", names.seat(player), Names::join(pieces), order.in_words(names))
        }
        Event::ProseHeld { player, text } => format!("{} wrote to the umpire: “{}”", names.seat(player), text.trim()),
        Event::OrderRefused { piece, reason, .. } if reason.is_empty() => {
            format!("The umpire refused the order for {piece}.")
        }
        Event::OrderRefused { piece, reason, .. } => {
            format!("The umpire refused the order for {piece}: “{}”", reason.trim())
        }
        Event::CourierSent { dispatch: Dispatch { from, to, text, .. }, .. } => {
            format!("{} sent a courier to {}: “{}”", names.seat(from), names.seats(to), text.trim())
        }
        Event::CourierRouted { id, to } if to.is_empty() => format!("The courier {id} will never arrive."),
        Event::CourierRouted { id, to } => {
            format!("The courier {id} will reach {} with the next report.", names.seats(to))
        }
        Event::NoteLeft { to, text } => {
            format!("A note for {} will go with the next report: “{}”", names.seats(to), text.trim())
        }
        Event::Disclosed { to, pieces, track, values, .. } => {
            let pieces = pieces.iter().map(|(id, piece)| {
                let whose = piece.owner.as_ref().map_or("nobody", |owner| names.seat(owner));
                format!("{whose}’s {id} ({} {}) is at {}", piece.count, words(&piece.kind), names.area(&piece.at))
            });
            let values = values.iter().map(|(holder, value)| {
                let whose = holder.seat().map_or("the".into(), |seat| format!("{}’s", names.seat(seat)));
                format!("{whose} {} is {value}", words(track.as_deref().unwrap_or_default()))
            });
            let facts = Some(pieces.chain(values).collect::<Vec<_>>().join("; ")).filter(|facts| !facts.is_empty());
            format!("The umpire tells {}: {}.", names.seats(to), facts.as_deref().unwrap_or("nothing is there"))
        }
        Event::OrdersResolved { resolution } => {
            let contacts = resolution.contacts.iter().map(|contact| format!("\n{}", contact.in_words(names)));
            let moved = counted(resolution.marches.len() as u32, "piece");
            format!(
                "The orders were carried out: {moved} moved, with {}.{}",
                counted(resolution.contacts.len() as u32, "contact"),
                contacts.collect::<String>()
            )
        }
        Event::Briefed { player, notes, deliveries, encounters, overruled, .. } => {
            let overruled = overruled
                .iter()
                .map(|piece| format!("The commander’s order for {piece} stood over {}’s.", names.seat(player)));
            let reader = names.seat(player);
            let notes = notes.iter().map(|note| format!("A private note for {reader}: “{}”", note.trim()));
            let deliveries = deliveries.iter().map(|it| {
                format!(
                    "A courier reaches {reader} from {}, sent on turn {}: “{}”",
                    names.seat(&it.from),
                    it.turn,
                    it.text.trim()
                )
            });
            let lines: Vec<String> = notes
                .chain(deliveries)
                .chain(overruled)
                .chain(encounters.iter().map(|it| it.in_words(names)))
                .collect();
            Some(lines.join("\n")).filter(|text| !text.is_empty())?
        }
    })
}

fn whereabouts(places: &[AreaId], names: &Names) -> String {
    format!("{} {}", if places.len() > 1 { "between" } else { "at" }, names.areas(places))
}

fn intent(on_contact: OnContact) -> Option<&'static str> {
    match on_contact {
        OnContact::Halt => None,
        OnContact::Attack => Some("attack"),
        OnContact::Defend => Some("defend"),
        OnContact::Withdraw => Some("withdraw"),
    }
}

impl Order {
    /// "march to Wavre by Ligny, and attack on contact"
    pub fn in_words(&self, names: &Names) -> String {
        let way = match &self.route[..] {
            [_, between @ .., to] => {
                let shown = between.iter().take(MAX_PLACES).map(|place| names.area(place));
                let more = (between.len() > MAX_PLACES).then_some("others");
                let by = (!between.is_empty()).then(|| format!(" by {}", Names::join(shown.chain(more))));
                format!("march to {}{}", names.area(to), by.unwrap_or_default())
            }
            _ if self.hide => "stay and hide".into(),
            _ => "stay".into(),
        };
        intent(self.on_contact).map_or(way.clone(), |verb| format!("{way}, and {verb} on contact"))
    }
}

impl Contact {
    /// "At Wavre" or "Between Ligny and Wavre".
    pub fn title(&self, names: &Names) -> String {
        ledger_engine::text::capitalised(&whereabouts(&self.places, names))
    }

    /// What a piece in it did or means to do, if anything.
    pub fn conduct(&self, piece: &str) -> Option<String> {
        let piece = self.pieces.get(piece)?;
        if piece.is_dummy {
            Some("a dummy, now removed".into())
        } else {
            intent(piece.on_contact).map(|verb| format!("ordered to {verb}"))
        }
    }

    pub fn in_words(&self, names: &Names) -> String {
        let mut sides = std::collections::BTreeMap::<&str, Vec<String>>::new();
        for (id, piece) in &self.pieces {
            let side = piece.owner.as_ref().map_or("nobody", |owner| names.seat(names.table.sides.side_of(owner)));
            sides
                .entry(side)
                .or_default()
                .push(self.conduct(id).map_or(id.to_string(), |conduct| format!("{id} ({conduct})")));
        }
        let sides: Vec<String> =
            sides.iter().map(|(side, pieces)| format!("{} of {side}", Names::join(pieces))).collect();
        format!("{}: {}.", self.title(names), sides.join(", against "))
    }
}

impl Encounter {
    fn in_words(&self, names: &Names) -> String {
        let (who, place) = (Names::join(&self.pieces), whereabouts(&self.places, names));
        match &self.sides[..] {
            _ if self.only_dummies => format!("The force that {who} met {place} was only a dummy."),
            [] => format!("Contact {place}: {who} met a hostile force."),
            sides => format!("Contact {place}: {who} met {}.", names.seats(sides)),
        }
    }
}

pub fn own_lines(position: &Position<OpenTable>, own: &Private, names: &Names) -> Vec<String> {
    let standing = own.orders.iter().filter(|(id, _)| position.table.pieces.contains_key(*id));
    let orders = standing.map(|(id, order)| format!("Your order for {id} stands: {}.", order.in_words(names)));
    let waiting = own.conditionals.iter().map(|it| format!("Your conditional order: {}.", it.in_words(names)));
    orders.chain(waiting).chain(own.prose.iter().map(|text| format!("Your orders in prose: {text}"))).collect()
}

pub fn umpires_lines(position: &Position<OpenTable>, private: &Privates<Private>, names: &Names) -> Vec<String> {
    let papers = private.get(&Actor::Moderator).cloned().unwrap_or_default();
    let mut lines: Vec<String> = match &papers.resolution {
        Some(resolution) => resolution.contacts.iter().map(|contact| contact.in_words(names)).collect(),
        None => Vec::new(),
    };
    lines.extend(
        private.iter().filter_map(|(seat, own)| Some(format!("{} writes: {}", names.seat(seat), own.prose.as_ref()?))),
    );
    lines.extend(papers.dispatches.iter().map(|(id, it)| {
        format!("Courier {id}, from {} to {}: {}", names.seat(&it.from), names.seats(&it.to), it.text)
    }));
    let orders = in_force(position.table, private.iter()).into_iter().filter(|_| papers.resolution.is_none());
    lines.extend(
        orders.map(|(id, (seat, order))| format!("{} orders {id} to {}.", names.seat(seat), order.in_words(names))),
    );
    lines
}

pub fn survey(position: &Position<OpenTable>) -> Survey {
    let scenario = position.scenario;
    let terrain: std::collections::BTreeMap<_, _> =
        scenario.terrain.iter().map(|(id, it)| (id.clone(), effects(it))).collect();
    let mut key: Vec<String> = scenario.about.lines().filter(|line| !line.trim().is_empty()).map(Into::into).collect();
    if scenario.holds_orders() {
        key.push("All pieces move at the same time, and halt where they meet the enemy. A piece has `move` points a turn, and can always take one step.".into());
        key.push("A route stands from turn to turn. A piece that is in a place with the enemy leaves it only on a new order.".into());
        key.extend(terrain.iter().map(|(id, effects)| format!("{}: {effects}.", ledger_engine::ruleset::capital(id))));
        let roads = position.map.areas().values().any(|area| !area.roads.is_empty()) && !terrain.contains_key("road");
        key.push(format!("Any other step costs 1{}.", if roads { ", as does one along a road" } else { "" }));
        let couriers = &scenario.couriers;
        key.extend(couriers.speed.map(|speed| format!("A courier rides {} a turn.", counted(speed, "step"))));
        key.extend(couriers.turns.map(|turns| format!("A courier takes at least {}.", counted(turns, "turn"))));
        key.extend(
            (couriers.talk == Talk::Side)
                .then(|| "You can talk to your own side and the umpire. Reach others by courier.".into()),
        );
        key.extend(
            (couriers.talk == Talk::None).then(|| "You can talk only to the umpire. Reach others by courier.".into()),
        );
    }
    key.extend(scenario.fog.iter().map(sight));
    Survey { terrain, key, ..Survey::default() }
}

fn sight(fog: &Fog) -> String {
    let rounding = (fog.rounding > 1).then(|| format!(" Sighted numbers are to the nearest {}.", fog.rounding));
    let sharing = if fog.shared { "Your side shares what it sees." } else { "You know only what your own pieces see." };
    format!(
        "A piece sees {} away, unless it has its own `sight`. {sharing}{}",
        counted(fog.sight, "step"),
        rounding.unwrap_or_default()
    )
}

fn effects(terrain: &Terrain) -> String {
    let entry = if terrain.impassable { "impassable".into() } else { format!("costs {}", terrain.cost.unwrap_or(1)) };
    let costs = terrain.costs.iter().map(|(kind, cost)| format!("{cost} for {}", words(kind)));
    let others = [
        (!terrain.barred.is_empty()).then(|| format!("closed to {}", Names::join(&terrain.barred))),
        terrain.hides.then(|| "hides those in it".into()),
        terrain.blocks.then(|| "blocks sight".into()),
        (terrain.sight != 0).then(|| format!("sight {:+}", terrain.sight)),
    ];
    [entry].into_iter().chain(costs).chain(others.into_iter().flatten()).collect::<Vec<_>>().join(", ")
}

/// A script's order in its form, without the optional parts that it leaves out.
fn in_its_form(order: &Value, form: &str, names: &Names) -> String {
    fn shown(value: &Value, names: &Names) -> String {
        match value {
            Value::Array(items) => Names::join(items.iter().map(|item| shown(item, names))),
            Value::String(id) => {
                [names.area(id), names.card(id), names.seat(id)].into_iter().find(|it| it != id).unwrap_or(id).into()
            }
            other => other.to_string(),
        }
    }
    let fill = |word: &str| match word.strip_prefix('{').and_then(|it| it.strip_suffix('}')) {
        Some(field) => order.get(field).map(|value| shown(value, names)),
        None => Some(word.into()),
    };
    let parts = form.split(['[', ']']).filter_map(|part| part.split_whitespace().map(fill).collect::<Option<Vec<_>>>());
    parts.flatten().collect::<Vec<_>>().join(" ")
}
