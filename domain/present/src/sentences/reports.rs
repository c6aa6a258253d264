//! Sentences for what a screened table tells: how pieces have changed, and what has been sighted.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::table::{Attribute, Card, Sighting, Update};
use ledger_engine::text::capitalised;

use super::table::setting;

/// One event is told in so many lines. The state has the rest.
const MAX_LINES: usize = 120;

/// A line for each move, change and sighting.
pub(super) fn lines(names: &Names, update: &Update, sightings: &BTreeMap<Id, Sighting>) -> Option<String> {
    let mut marches: BTreeMap<&[AreaId], Vec<&PieceId>> = BTreeMap::new();
    update.moves.iter().for_each(|(id, path)| marches.entry(path).or_default().push(id));
    let moves = marches.into_iter().map(|(path, pieces)| match path {
        [.., before, turn, to] if before == to => {
            format!("{} went as far as {}, and fell back to {}.", Names::join(pieces), names.area(turn), names.area(to))
        }
        _ => format!(
            "{} moved from {} to {}.",
            Names::join(pieces),
            names.area(&path[0]),
            names.area(&path[path.len() - 1])
        ),
    });
    let changes = update.pieces.iter().map(|(id, piece)| {
        let was = update.former_counts.get(id).map(|was| format!(" ({:+})", i64::from(piece.count) - i64::from(*was)));
        let facts = piece.attributes.iter().chain(&piece.secrets);
        let facts = facts
            .map(|(name, value)| format!(", {}", if value.is_true() { words(name) } else { setting(name, value) }));
        let (kind, at) = (words(&piece.kind), names.area(&piece.at));
        format!("{id} is {} {kind}{} at {at}{}.", piece.count, was.unwrap_or_default(), facts.collect::<String>())
    });
    let gone = (!update.gone.is_empty()).then(|| format!("Gone: {}.", Names::join(&update.gone)));
    let all = moves.chain(changes).chain(gone).chain(sighted(names, sightings.values()));
    let mut lines: Vec<String> = all.take(MAX_LINES + 1).collect();
    lines.get_mut(MAX_LINES).into_iter().for_each(|last| *last = "And more, which the state holds.".into());
    Some(lines.join("\n")).filter(|text| !text.is_empty())
}

/// A line for each place: those in sight first, and then the latest.
pub fn sighted<'a>(names: &Names, sightings: impl IntoIterator<Item = &'a Sighting>) -> Vec<String> {
    let mut places: BTreeMap<_, BTreeMap<String, usize>> = BTreeMap::new();
    for it in sightings {
        *places
            .entry((!it.current, std::cmp::Reverse(it.turn), &it.at))
            .or_default()
            .entry(names.sighting(it))
            .or_default() += 1;
    }
    let line = |((is_old, turn, at), forces): ((bool, std::cmp::Reverse<u32>, &AreaId), BTreeMap<String, usize>)| {
        let forces = forces.into_iter().map(|(force, count)| match count {
            1 => force,
            _ => force.replacen("a force", &format!("{count} forces"), 1),
        });
        let when = match (is_old, turn.0) {
            (false, _) => "in sight".into(),
            (true, 0) => "last seen at the start,".into(),
            (true, turn) => format!("last seen on turn {turn},"),
        };
        format!("{} at {}: {}.", capitalised(&when), names.area(at), Names::join(forces))
    };
    places.into_iter().map(line).collect()
}

pub fn feature((name, value): (&Id, &Attribute)) -> String {
    if value.is_true() { words(name) } else { setting(name, value) }
}

/// "a1 (3 army, morale 2)". A kind that the id gives is not repeated.
pub fn described(id: &str, piece: &Piece) -> String {
    let kind = match piece.count {
        1 => (!id.contains(piece.kind.as_str())).then(|| words(&piece.kind)),
        count => Some(format!("{count} {}", words(&piece.kind))),
    };
    let open = piece.attributes.iter().map(feature);
    let secrets = piece.secrets.iter().map(|(name, value)| format!("secret {}", setting(name, value)));
    let facts: Vec<String> =
        kind.into_iter().chain(open).chain(secrets).chain(piece.secret.then(|| "hidden".into())).collect();
    if facts.is_empty() { id.into() } else { format!("{id} ({})", facts.join(", ")) }
}

/// What a card says. A game of our own says in the text all that its values mean, but for the value itself.
pub fn card_text(card: &Card, with_values: bool) -> String {
    let is_told = |name: &Id| {
        if card.text.is_empty() || with_values { name != "rank" && name != "suit" } else { name == "value" }
    };
    let values = card.attributes.iter().filter(|(name, _)| is_told(name)).map(feature);
    values.chain((!card.text.is_empty()).then(|| card.text.clone())).collect::<Vec<_>>().join(", ")
}
