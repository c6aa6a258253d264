//! The functions that a script can call, and what they share. The manual's reference is made from this list.

use ledger_engine::prelude::*;
use ledger_engine::record::Audience;
use ledger_engine::text::shortened;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::limits::Meter;
use super::sandbox::failure;
use super::{HOOKS, REFUSED, acting, reading};
use crate::{Event, Step, Turn};

/// The code with which a function stops the script, with nothing wrong.
pub const FINISHED: &str = "script_finished";

pub struct Function {
    /// Such as `adjust(seat, track, by)`.
    pub signature: &'static str,
    pub about: &'static str,
    pub run: fn(&mut Call) -> Verdict<Value>,
}

pub const fn function(signature: &'static str, about: &'static str, run: fn(&mut Call) -> Verdict<Value>) -> Function {
    Function { signature, about, run }
}

/// What the functions of one hook have done, and have left to be done.
#[derive(Default)]
pub struct Outcome {
    /// It judges a player's order, so a track that would pass its bound refuses that order.
    pub is_for_an_order: bool,
    pub has_acted: bool,
    pub has_read_secrets: bool,
    /// It has said who is awaited, so the table must not.
    pub has_taken_over: bool,
    pub steps: Vec<Step>,
}

pub struct Call<'a> {
    pub turn: Turn<'a>,
    pub function: &'a Function,
    pub arguments: Vec<Value>,
    /// Of the arguments.
    pub bytes: usize,
    pub meter: &'a mut Meter,
    pub outcome: &'a mut Outcome,
}

pub fn all() -> impl Iterator<Item = &'static Function> {
    reading::FUNCTIONS.iter().chain(acting::FUNCTIONS)
}

impl Function {
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    pub fn parameters(&self) -> impl Iterator<Item = &'static str> {
        self.signature.split(['(', ',', ' ', ')']).skip(1).filter(|name| !name.is_empty())
    }

    /// What the table refuses is the script's failure, unless it is an answer to the order's sender.
    pub fn call(&self, call: &mut Call) -> Verdict<Value> {
        (self.run)(call).map_err(|error| match &*error.code {
            _ if error.is_beyond_the_rules() => error,
            REFUSED | FINISHED => error,
            "out_of_bounds" if call.outcome.is_for_an_order => Rejection::refused(REFUSED, error.detail.clone()),
            _ => failure(format!("in `{}`, {}", self.signature, error.detail)),
        })
    }
}

impl Call<'_> {
    /// The argument of this name. One that the function does not have is `()`.
    pub fn value(&self, name: &str) -> &Value {
        self.function.parameters().position(|it| it == name).map_or(&Value::Null, |index| &self.arguments[index])
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Verdict<T> {
        T::deserialize(self.value(name)).map_err(|_| {
            failure(match self.value(name) {
                Value::Null => format!("`{name}` is missing: it got `()`"),
                other => format!("`{name}` cannot be {}", shortened(&other.to_string())),
            })
        })
    }

    /// The id of a piece, a place or a card, which may be given as its id or as its map.
    pub fn id<T: DeserializeOwned>(&self, name: &str) -> Verdict<T> {
        self.value(name).get("id").and_then(|id| T::deserialize(id).ok()).map_or_else(|| self.get(name), Ok)
    }

    /// One id, or a list of them.
    pub fn ids<T: DeserializeOwned>(&self, name: &str) -> Verdict<Vec<T>> {
        match self.value(name) {
            Value::Array(_) => self.get(name),
            Value::Null => Ok(Vec::new()),
            _ => self.id(name).map(|one| vec![one]),
        }
    }

    pub fn seat(&self) -> Verdict<SeatId> {
        self.turn.table().seat(&self.get::<SeatId>("seat")?).cloned()
    }

    /// Seats and sides, as seats. The moderator is in every audience.
    pub fn seats(&self) -> Verdict<Vec<SeatId>> {
        let mut seats = self.turn.table().sides.expand(&self.ids("seats")?);
        seats.retain(|seat| *seat != Actor::Moderator.as_str());
        self.turn.seats_named(&seats, "seats").map(|()| seats)
    }

    pub fn area(&self, name: &str) -> Verdict<AreaId> {
        self.id::<AreaId>(name).and_then(|area| self.turn.map.place(&area).map(|()| area))
    }

    /// Comes before the script is given anything that only `audience` knows. A preview for anyone else stops here.
    pub fn learn(&mut self, audience: &Audience) -> Verdict {
        self.outcome.has_read_secrets |= audience.is_some();
        self.turn.tell_script(audience)
    }

    /// Comes before anything that goes on record.
    pub fn begin_act(&mut self) -> Verdict {
        self.meter.acts(1, self.bytes).map_err(failure)?;
        if !std::mem::replace(&mut self.outcome.has_acted, true) {
            self.turn.emit_own(Event::ScriptRan {});
        }
        Ok(())
    }
}

/// The manual's page of hooks and functions, in Markdown.
pub fn reference() -> String {
    fn table<'a>(heads: &str, rows: impl Iterator<Item = (&'a str, &'a str)>) -> String {
        let rows: String = rows.map(|(signature, about)| format!("| `{signature}` | {about} |\n")).collect();
        format!("| {heads} |\n|---|---|\n{rows}")
    }
    let rows = |functions: &'static [Function]| functions.iter().map(|it| (it.signature, it.about));
    format!(
        "# What a script can use\n\n`campaign-ledger check --reference` prints this page. [House rules](house-rules.md) \
         explains it.\n\nSeats, places, cards and phases are ids, as text. Where a function wants a piece, a place or a \
         card, its map will do too.\n`seats` is a list of seats or sides, or just one.\n\n## Hooks\n\n{}\n## Reading\n\n{}\n\
         ## Acting\n\n{}",
        table("Define | It is called", HOOKS.iter().copied()),
        table("Call | It gives", rows(reading::FUNCTIONS)),
        table("Call | It does", rows(acting::FUNCTIONS)),
    )
}
