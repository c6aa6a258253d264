//! Names and numbers as a sentence gives them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::SeatId;
use crate::schema::is_default;
use crate::table::{Map, Sighting, Table};

/// A player's place in a campaign.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Seat {
    pub id: SeatId,
    pub name: String,
    /// A bot gives its orders.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bot: bool,
}

/// What people call the things that events name by id.
pub struct Names<'a> {
    pub seats: &'a [Seat],
    pub map: &'a Map,
    pub table: &'a Table,
}

impl Names<'_> {
    /// Or a side's name.
    pub fn seat<'a>(&'a self, id: &'a str) -> &'a str {
        let side = || self.table.sides.all.get(id).and_then(|side| side.name.as_deref()).unwrap_or(id);
        self.seats.iter().find(|seat| seat.id == id).map_or_else(side, |seat| &seat.name)
    }

    pub fn area<'a>(&'a self, id: &'a str) -> &'a str {
        self.map.name(id)
    }

    /// A text with the map's name for each place whose id is a code, such as `A3`. What is between backticks stays.
    pub fn with_places(&self, text: &str) -> String {
        let mut is_quoted = false;
        let parts = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '-' && c != '_').flat_map(|part| {
            let (word, mark) = part.split_at(part.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
            let word = if !is_quoted && word.ends_with(char::is_numeric) { self.area(word) } else { word };
            is_quoted ^= mark.ends_with('`');
            [word, mark]
        });
        parts.collect()
    }

    pub fn card<'a>(&'a self, id: &'a str) -> &'a str {
        self.table.cards.card(id).or_else(|| self.table.cards.kinds().get(id)).map_or(id, |card| &card.name)
    }

    /// "Ann", "Ann and Bo", "Ann, Bo and Cy".
    pub fn seats(&self, ids: &[impl AsRef<str>]) -> String {
        Names::join(ids.iter().map(|id| self.seat(id.as_ref())))
    }

    pub fn areas(&self, ids: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        Names::join(ids.into_iter().map(|id| self.area(id.as_ref()).to_owned()))
    }

    /// "a force of The Allies (4000 infantry)". Its place and its turn are left to the caller.
    pub fn sighting(&self, sighting: &Sighting) -> String {
        let facts = &sighting.facts;
        let force = ["count", "kind"].into_iter().filter_map(|fact| facts.get(fact)).map(|it| words(&it.to_string()));
        let force = Some(force.collect::<Vec<_>>().join(" ")).filter(|force| !force.is_empty());
        let others = facts.iter().filter_map(|(name, value)| match name.as_str() {
            "count" | "kind" => None,
            "name" => Some(value.to_string()),
            "owner" => Some(format!("under {}", self.seat(&value.to_string()))),
            _ if value.is_true() => Some(words(name)),
            _ => Some(format!("{} {value}", words(name))),
        });
        let facts: Vec<String> = force.into_iter().chain(others).collect();
        let whose = sighting.side.as_ref().map_or("nobody", |side| self.seat(side));
        if facts.is_empty() {
            format!("a force of {whose}")
        } else {
            format!("a force of {whose} ({})", facts.join(", "))
        }
    }

    /// The sentence that ends a game.
    pub fn ending(&self, winners: &[SeatId]) -> String {
        match winners {
            [] => "The game is over, with no winner.".into(),
            [winner] => format!("The game is over: {} won.", self.seat(winner)),
            _ => format!("The game is over: {} share the victory.", self.seats(winners)),
        }
    }

    /// Words with commas between, and "and" before the last.
    pub fn join<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
        let words: Vec<String> = words.into_iter().map(|word| word.as_ref().to_owned()).collect();
        match words.split_last() {
            Some((last, first @ [_, ..])) => format!("{} and {last}", first.join(", ")),
            _ => words.concat(),
        }
    }
}

/// An id such as `end_turn` as words.
pub fn words(id: &str) -> String {
    id.replace('_', " ")
}

/// An id as words that start a line.
pub fn capital(id: &str) -> String {
    crate::text::capitalised(&words(id))
}

/// "a card", "3 cards".
pub fn cards(count: usize) -> String {
    if count == 1 { "a card".into() } else { format!("{count} cards") }
}

/// "1 flag", "3 flags".
pub fn counted(count: u32, thing: &str) -> String {
    counted_as(count, thing, &format!("{thing}s"))
}

/// "1 die", "3 dice".
pub fn counted_as(count: u32, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
