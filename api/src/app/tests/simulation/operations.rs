//! What people ask of the service. Each operation is sent again and again until it gets an answer that is not 503.

use std::cell::Cell;
use std::rc::Rc;

use ledger_engine::Code;
use ledger_engine::campaign::{Campaign, Request};
use ledger_engine::decide::NewCampaign;
use ledger_engine::record::{Entry, Sender};
use ledger_engine::ruleset::BotRng;
use ledger_engine::table::TableEventKind;
use ledger_present::orders::Mode;
use ledger_store::{Error, Idempotency, Submission};
use serde_json::{Value, json};

use crate::app::App;
use crate::app::mail::receive;
use crate::app::orders::{self, OrderOptions};
use crate::mail::MailOutcome;

/// An open table whose gold the model follows.
pub const TABLE: &str = "table";
/// A game of any ruleset, between automatic players.
pub const GAME: &str = "game";
pub const SEATS: [&str; 2] = ["ann", "bo"];

#[derive(Debug, Clone)]
pub enum Operation {
    /// Its key makes a repeat safe.
    Command {
        campaign: &'static str,
        who: String,
        command: Value,
        key: u64,
    },
    /// Two orders in one message, which adjust the sender's gold by `amount` and by `-amount - 1`.
    Mail {
        who: &'static str,
        amount: i64,
    },
    /// A text of three rolls, each labelled `text NUMBER`. The flag is set once the first has been cast.
    Rolls {
        who: &'static str,
        number: u64,
        has_cast: Rc<Cell<bool>>,
    },
    Create(String),
    Erase(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Answer {
    Entries {
        entries: Vec<Entry>,
        repeated: bool,
    },
    /// A repeat found its work done.
    Done,
    Refused(Code),
}

impl Operation {
    /// `number` is the operation's own, and marks its entry: as an amount, a reason or a message.
    pub fn at_table(number: u64, entries: &[Entry], rng: &mut BotRng) -> Operation {
        let (seat, mark) = (*rng.among(&SEATS).unwrap(), format!("operation {number}"));
        let recent = (entries.len() as u64).saturating_sub(rng.below(12).into());
        let last = |kind| entries.iter().rfind(|entry| entry.command.kind() == kind);
        let kind = match entries.last().map(|entry| entry.command.kind()) {
            Some("propose") if rng.one_in(2) => 24,
            Some("time_out") if rng.one_in(2) => 26,
            _ => rng.below(28),
        };
        let (who, command) = match kind {
            20..=21 => return Operation::Rolls { who: seat, number, has_cast: Rc::default() },
            22..=23 => {
                let unseal = json!({"type": "unseal", "round": format!("round {}", number / 10)});
                let wishes =
                    [json!({"type": "end", "winners": [seat]}), unseal, json!({"type": "claim", "area": "acre"})];
                let seq =
                    last(*rng.among(&["time_out", "adjust", "adjust"]).unwrap()).map_or(recent, |entry| entry.seq);
                let remedy = json!({"type": "amend", "seq": seq, "command": rng.among(&wishes), "reason": mark});
                (seat, json!({"type": "propose", "remedy": remedy}))
            }
            24..=25 if let Some(proposal) = last("propose") => {
                let other = SEATS.into_iter().find(|seat| proposal.actor != *seat).unwrap();
                (other, json!({"type": "agree", "proposal": proposal.seq}))
            }
            26..=27
                if let Some(time_out) = entries
                    .iter()
                    .filter(|it| it.has_event(TableEventKind::TimedOut))
                    .nth_back(rng.below(2) as usize) =>
            {
                ("moderator", json!({"type": "strike", "seq": time_out.seq, "reason": mark}))
            }
            0..=2 => return Operation::Mail { who: seat, amount: 1_000_000 + 2 * number as i64 },
            3..=5 => ("moderator", json!({"type": "strike", "seq": recent, "reason": mark})),
            6 => ("moderator", json!({"type": "rewind", "to": recent, "reason": mark})),
            7 => (seat, json!({"type": "dispute", "seq": recent, "reason": mark})),
            8..=9 => (seat, json!({"type": "seal", "round": format!("round {}", number / 10), "text": mark})),
            10..=12 => (seat, json!({"type": "roll", "dice": "2d6", "label": mark, "secret": rng.one_in(3)})),
            // Large enough to be stored in chunks, and to bring on a snapshot.
            13 if rng.one_in(4) => (seat, json!({"type": "say", "text": mark + &*" ".repeat(40_000) + "."})),
            _ => (seat, json!({"type": "adjust", "track": "gold", "by": number + 1})),
        };
        Operation::Command { campaign: TABLE, who: who.into(), command, key: number }
    }

    pub fn in_game(number: u64, game: &Campaign, rng: &mut BotRng) -> Operation {
        let seat = rng.among(game.awaiting()).cloned().unwrap_or("ann".into());
        let strike = json!({"type": "strike", "seq": game.seq().saturating_sub(3), "reason": "A slip."});
        let (who, command) = match game.bot_order(&seat, rng).filter(|_| !rng.one_in(6)) {
            Some(command) => (seat.to_string(), command),
            None => ("moderator".into(), strike),
        };
        Operation::Command { campaign: GAME, who, command, key: number }
    }

    /// Fails only if storage does.
    pub async fn send(self, app: Rc<App>) -> Result<Answer, Error> {
        match self.try_send(&app).await {
            Err(Error::Rejected(refusal)) => Ok(Answer::Refused(refusal.code.clone())),
            sent => sent,
        }
    }

    async fn try_send(self, app: &App) -> Result<Answer, Error> {
        let store = &app.store;
        match self {
            Operation::Command { campaign, who, command, key } => {
                let request = Request::new(Sender::new(&*who), command);
                let idempotency = Some(Idempotency::new(&who, &key.to_be_bytes(), b""));
                let submission = Submission { request, idempotency, expected_seq: None, dry_run: false };
                let answered = store.submit(&store.campaign(campaign).await?, submission).await?;
                let answer: Value = serde_json::from_slice(&answered.json).unwrap();
                let entries = serde_json::from_str(&answer["entries"].to_string()).unwrap();
                Ok(Answer::Entries { entries, repeated: answered.repeated })
            }
            Operation::Mail { who, amount } => {
                let to = app.mailer.address_of(&store.campaign(TABLE).await?.contact(who).unwrap());
                let head =
                    format!("From: {who}@example.org\nTo: {to}\nSubject: Orders\nMessage-ID: <{amount}@example.org>");
                let raw = format!("{head}\n\nadjust gold by {amount}\nadjust gold by {}\n", -amount - 1);
                let received = receive(app, raw.into()).await?;
                assert!(received.orders.problems.is_empty(), "{received:?}");
                Ok(match received.outcome {
                    MailOutcome::Duplicate => Answer::Done,
                    _ => Answer::Entries { entries: received.orders.entries, repeated: false },
                })
            }
            Operation::Rolls { who, number, has_cast } => {
                has_cast.set(false);
                let key = Idempotency::new(who, &number.to_be_bytes(), b"");
                let mut tx = store.begin(&store.campaign(TABLE).await?).await;
                if tx.first_answer(key)?.is_some() {
                    return Ok(Answer::Done);
                }
                let text = format!("roll 2d6 # text {number}\n").repeat(3);
                let options = OrderOptions::new(Sender::new(who), Mode::Strict);
                has_cast.set(true);
                let entries = orders::run(store, &mut tx, &text, &options).await?.entries;
                tx.remember(key, b"");
                tx.commit().await.map(|()| Answer::Entries { entries, repeated: false })
            }
            Operation::Create(id) => {
                let mut new = NewCampaign::new(&id, "open-table", &SEATS);
                new.id = Some(id.into());
                store.create(new).await.map(|_| Answer::Done)
            }
            Operation::Erase(id) => store.erase(&id).await.map(|()| Answer::Done),
        }
    }
}
