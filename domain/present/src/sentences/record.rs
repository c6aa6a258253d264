//! Sentences for messages, disputes and rulings.

use ledger_engine::campaign::{
    Absence, DisputeStatus, ProposalStatus, RecordCommandKind, RecordEvent as E, RecordEventKind, RemedyKind, Reroll,
    Ruled, SET_UP,
};
use ledger_engine::input::show_date;
use ledger_engine::record::Item;
use ledger_engine::ruleset::{Names, Rulebook, Seat, counted};
use ledger_engine::table::Script;
use serde::Deserialize;
use serde_json::Value;

use super::{Narration, holder, quoted};
use crate::orders::in_words;

impl Narration<'_> {
    pub(super) fn record_event(&self, event: &E) -> Option<String> {
        let (names, sender) = (&self.names, &self.sender);
        Some(match event {
            E::Created(_) => return None,
            E::Imported { .. } => "The campaign moved here from another host.".into(),
            E::Restored {} => "The service was restored from a backup.".into(),
            E::SeatAdded { name, .. } => format!("{name} joined."),
            E::SeatRenamed { player, name } => format!("The seat “{player}” is now called {name}."),
            E::BotSeated { player } => format!("A bot now plays for {}.", names.seat(player)),
            E::BotUnseated { player } => format!("The bot no longer plays for {}.", names.seat(player)),
            E::Said { text, to, pictures } => {
                let to = to.as_ref().map(|to| match &to[..] {
                    [] => " to the moderator".into(),
                    _ => format!(" to {}", Names::join(to.iter().map(|id| holder(names, id)))),
                });
                let with =
                    (!pictures.is_empty()).then(|| format!(", with {}", counted(pictures.len() as u32, "picture")));
                format!("{sender} said{}{}: {}", to.unwrap_or_default(), with.unwrap_or_default(), quoted(text))
            }
            E::WentAway { player, absence } => away(names, player, absence),
            E::CameBack { player } => format!("{} is back.", names.seat(player)),
            E::Paused { reason } => format!("{sender} paused play{}", because(reason)),
            E::Resumed {} => format!("{sender} resumed play."),
            E::Disputed { seq, reason, pause } => {
                let paused = if *pause { " Play is paused until it is settled." } else { "" };
                format!("{sender} disputed entry {seq}{}{paused}", because(reason))
            }
            E::Testified { dispute, text } => format!("{sender} testified in dispute {dispute}{}", because(text)),
            E::AppealWithdrawn { dispute, reason } => {
                format!("{sender} withdrew the appeal in dispute {dispute}{}", because(reason))
            }
            E::Argued { text, .. } if text.trim().is_empty() => return None,
            E::Argued { text, .. } => format!("In private: {}", quoted(text)),
            E::Settled { dispute, status, reason } => {
                let outcome = match status {
                    DisputeStatus::Open => "reopened",
                    DisputeStatus::Upheld => "upheld",
                    DisputeStatus::Dismissed => "dismissed",
                    DisputeStatus::Withdrawn => "withdrawn",
                };
                // A ruling has given its reason already.
                format!(
                    "Dispute {dispute} was {outcome}{}",
                    because(if self.entry.has_event(RecordEventKind::Ruled) { "" } else { reason })
                )
            }
            E::Appealed { dispute, reason } => format!("{sender} appealed dispute {dispute}{}", because(reason)),
            E::Proposed { player, remedy } => {
                let reason = because(remedy["reason"].as_str().unwrap_or_default());
                let dice = if remedy["chance"] == "reroll" {
                    ", and to roll and draw afresh for all the play since"
                } else {
                    ""
                };
                format!("{} proposed to {}{dice}{reason}", names.seat(player), proposed(self.book, names, remedy))
            }
            E::ProposedCommand { command } => replacement(self.book, command),
            E::Agreed { proposal, player } => format!("{} agreed to proposal {proposal}.", names.seat(player)),
            E::ProposalClosed { proposal, status } => match status {
                ProposalStatus::Open => return None,
                ProposalStatus::Carried => format!("Proposal {proposal} was carried."),
                ProposalStatus::Declined => format!("Proposal {proposal} was declined."),
                ProposalStatus::Lapsed => format!("Proposal {proposal} lapsed."),
            },
            E::RefereeCalled {} => {
                "There is now a referee: the moderator’s link, and the host, read every secret and can rule.".into()
            }
            E::DeadlineAgreed { text } => format!("The agreed deadline is {}", quoted(text)),
            E::RollShown { seq, rolls } => {
                let rolls = rolls.iter().filter_map(|roll| serde_json::from_value(roll.clone()).ok());
                format!(
                    "{sender} showed the secret roll of entry {seq}. {}",
                    rolls.map(|it| self.rolled(&it)).collect::<Vec<_>>().join(" ")
                )
            }
            E::Ruled(ruled) if self.entry.command.is(RecordCommandKind::TakeBack) => {
                format!("{sender} took back entry {}.", ruled.target.unwrap_or(ruled.base + 1))
            }
            E::Ruled(ruled) => ruling(ruled),
            E::Fell { seq, reason } => format!("Entry {seq} fell: {}.", in_print(reason.trim_end_matches('.'))),
        })
    }
}

pub(crate) fn away(names: &Names, seat: &str, absence: &Absence) -> String {
    let meanwhile = match &absence.deputy {
        Some(deputy) => format!("Their deputy, {}, may see their hand and gives their orders.", holder(names, deputy)),
        None if absence.play_on => "The game plays on without them.".into(),
        None => "Any deadline waits for them, within their allowance.".into(),
    };
    format!("{} is away until {}. {meanwhile}", names.seat(seat), show_date(absence.until))
}

/// The end of a sentence, with the reason if there is one.
fn because(reason: &str) -> String {
    if reason.trim().is_empty() { ".".into() } else { format!(": {}", quoted(reason)) }
}

fn ruling(ruled: &Ruled) -> String {
    let target = ruled.target.unwrap_or(ruled.base + 1);
    let remedy = match (ruled.remedy, ruled.target) {
        (RemedyKind::Rewind, _) => format!("took the game back to just after entry {}", ruled.base),
        (RemedyKind::Strike, _) => format!("struck entry {target}"),
        (RemedyKind::Amend, _) => format!("amended entry {target}"),
        (RemedyKind::Reinterpret, Some(from)) => format!("changed a reading from entry {from}"),
        (RemedyKind::Reinterpret, None) => "changed a reading".into(),
    };
    let mut text = format!("A ruling {remedy}{}", because(&ruled.reason));
    for (seqs, state) in
        [(&ruled.voids, "void"), (&ruled.restores, "in effect again"), (&ruled.dropped, "no longer legal")]
    {
        match seqs[..] {
            [] => {}
            [only] => text += &format!(" Entry {only} is {state}."),
            _ => text += &format!(" Entries {} are {state}.", ranges(seqs)),
        }
    }
    let dice = if ruled.chance == Reroll::Reroll { ", with new dice and cards" } else { "" };
    match ruled.replayed {
        0 => text,
        1 => format!("{text} The next entry is played in its place{dice}."),
        count => format!("{text} The next {count} entries are played in their place{dice}."),
    }
}

/// "3, 4 and 7 to 12".
fn ranges(seqs: &[u64]) -> String {
    Names::join(seqs.chunk_by(|one, next| one + 1 == *next).flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        _ => run.iter().map(u64::to_string).collect(),
    }))
}

/// What a proposal asks for, to follow "to".
pub fn proposed(book: &Rulebook, names: &Names, remedy: &Value) -> String {
    match remedy["type"].as_str().unwrap_or_default() {
        "rewind" => format!("go back to just after entry {}", remedy["to"]),
        "reinterpret" if remedy["option"] == Script::OPTION => "change the house rules".into(),
        "reinterpret" => format!("read {} as {}", plain(&remedy["option"]), plain(&remedy["value"])),
        kind @ ("strike" | "amend") => format!("{kind} entry {}", remedy["seq"]),
        "referee" => "call in a referee, who would read every secret, as would the host".into(),
        "deadline" => format!("have the deadline “{}”", plain(&remedy["text"])),
        "end" => {
            let winners: Vec<String> = remedy["winners"].as_array().into_iter().flatten().map(plain).collect();
            match &winners[..] {
                [] => "end the game with no winner".into(),
                [winner] => format!("end the game, with {} as the winner", names.seat(winner)),
                _ => format!("end the game in a draw between {}", names.seats(&winners)),
            }
        }
        _ => format!("give the order “{}”", in_words(book, false, remedy)),
    }
}

fn replacement(book: &Rulebook, command: &Value) -> String {
    if command["type"] == SET_UP {
        return "The game would be set up again.".into();
    }
    let order = format!("The order in its place would be {}", quoted(&in_words(book, true, command)));
    // Here what is left out means all, which nobody would guess.
    let shown = match (command["cards"].as_array().is_none_or(Vec::is_empty), command["to"].is_null()) {
        _ if command["type"] != "show" => "",
        (true, true) => " That shows the whole hand to everyone.",
        (true, false) => " That shows the whole hand.",
        (false, true) => " That shows them to everyone.",
        (false, false) => "",
    };
    order + shown
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A refusal marks names with backticks, and a sentence with quotes.
fn in_print(refusal: &str) -> String {
    let marks = ["", "“", "”"].into_iter().chain(["“", "”"].into_iter().cycle());
    marks.zip(refusal.split('`')).flat_map(<[&str; 2]>::from).collect()
}

/// The scenario is passed over, since reading a large one takes far more memory than its text.
pub(super) fn beginning(created: &Item, game: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Created {
        name: String,
        players: Vec<Seat>,
    }
    let Created { name, players } = created.parse().ok()?;
    Some(format!("{name} began ({game}), with {}.", Names::join(players.iter().map(|seat| &seat.name))))
}
