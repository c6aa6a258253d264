//! Says where each fault of a new campaign is, by the names on the form in place of a JSON Pointer.

use ledger_engine::Fault;
use ledger_engine::decide::NewCampaign;

use super::request::deck_of;
use crate::console::form::FormFile;
use crate::console::prelude::*;

#[derive(Default)]
pub struct Places {
    players: Vec<String>,
    scenario_file: Option<String>,
    deck_files: Vec<String>,
}

impl Places {
    pub fn of(uploads: &[FormFile]) -> Places {
        let files = |field| uploads.iter().filter(move |upload| upload.field == field).map(|it| it.name.clone());
        Places { scenario_file: files("scenario").next(), deck_files: files("decks").collect(), ..Places::default() }
    }

    pub fn with_players(self, new: &NewCampaign) -> Places {
        let players = new.players.iter().map(|seat| seat.name.clone().unwrap_or_else(|| seat.id.to_string()));
        Places { players: players.collect(), ..self }
    }

    pub fn named_in(&self, mut problem: Problem) -> Problem {
        let document = &mut problem.document;
        if let Some(pointer) = document.pointer.take().filter(|_| document.faults.is_empty()) {
            document.detail = self.sentence(&pointer, &document.detail);
        }
        for Fault { pointer, detail } in &mut document.faults {
            *detail = self.sentence(&std::mem::take(pointer), detail);
        }
        if let Some(first) = document.faults.first() {
            document.detail = first.detail.clone();
        }
        problem
    }

    fn sentence(&self, pointer: &str, detail: &str) -> String {
        let steps: Vec<String> =
            pointer.split('/').skip(1).map(|it| it.replace("~1", "/").replace("~0", "~")).collect();
        let lacks_player = pointer.starts_with("/scenario") && detail.contains("no player `");
        let cure = if lacks_player { " (to seat them, type that as a player’s short name)" } else { "" };
        match self.place(&steps.iter().map(String::as_str).collect::<Vec<_>>()) {
            Some(place) => format!("{place}: {detail}{cure}"),
            None => detail.into(),
        }
    }

    fn place(&self, steps: &[&str]) -> Option<String> {
        let file = self.scenario_file.as_ref().map_or("the scenario".into(), |name| format!("`{name}`"));
        Some(match steps {
            [] | ["players"] => return None,
            ["name"] if self.scenario_file.is_none() || !self.players.is_empty() => "the campaign’s name".into(),
            ["email"] => "the moderator’s email".into(),
            ["players", index, field]
                if let Some(player) = index.parse().ok().and_then(|at: usize| self.players.get(at)) =>
            {
                format!("{player}’s {}", if *field == "id" { "short name" } else { field })
            }
            ["options", option, ..] => format!("the reading “{}”", label(option)),
            ["scenario", "decks", deck, rest @ ..] => {
                let own = self.deck_files.iter().find(|name| deck_of(name) == *deck);
                let card = if let ["cards", index, ..] = rest { index.parse::<usize>().ok() } else { None };
                let card = card.map(|index| format!("card {} of ", index + 1)).unwrap_or_default();
                format!("{card}the deck `{deck}`, in {}", own.map_or(file, |name| format!("`{name}`")))
            }
            ["scenario"] => format!("in {file}"),
            ["scenario", rest @ ..] | rest => format!("in {file}, at `{}`", rest.join(".")),
        })
    }
}
