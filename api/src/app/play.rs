//! Playing: one command, or a text of orders.

use ledger_engine::campaign::Request;
use ledger_engine::chance::Supplied;
use ledger_engine::decide::Decision;
use ledger_present::orders::Mode;
use ledger_store::{Answered, Idempotency, Submission};

use super::idempotency::Replied;
use super::orders::{self, OrderOptions, OrdersOutcome};
use super::{Access, App, Permission, Reply, to_json};
use crate::deadlines::check_proposed;
use crate::images;
use crate::prelude::*;

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"command": {"type": "roll", "dice": "2d6+1", "label": "siege"}, "luck": "any text"})))]
pub struct CommandRequest {
    pub command: Value,
    /// Refused with 409 unless this is the last entry.
    pub expected_seq: Option<u64>,
    /// The seat that a moderator or its deputy acts for. The entry shows both.
    #[serde(rename = "as")]
    pub for_seat: Option<SeatId>,
    /// Your own text, mixed into the dice so that the host cannot foresee them. At most 1,024 bytes.
    pub luck: Option<String>,
    /// Faces and card ids from a real table, in order. Moderator only, in a campaign with `supplied_chance`.
    pub supplied: Option<Vec<Supplied>>,
}

/// How a text of orders is to be taken.
#[derive(Default)]
pub struct OrderText<'a> {
    pub text: &'a str,
    pub luck: String,
    pub dry_run: bool,
    /// The text is refused unless this is the last entry.
    pub expected_seq: Option<u64>,
    /// The seat that a moderator acts for.
    pub for_seat: Option<SeatId>,
}

impl Access {
    fn sender_for(&self, seat: Option<SeatId>) -> Verdict<Sender> {
        let sender = self.authorize(Permission::Play)?;
        Ok(Sender { for_seat: seat.filter(|seat| *seat != sender.actor), ..sender })
    }
}

impl App {
    pub async fn submit(
        &self,
        access: &Access,
        command: CommandRequest,
        dry_run: bool,
        idempotency: Option<Idempotency>,
    ) -> Result<Answered, Error> {
        let CommandRequest { command, expected_seq, for_seat, luck, supplied } = command;
        let request = Request::new(access.sender_for(for_seat)?, command).with_luck(luck.unwrap_or_default());
        images::check_named(&self.ledger, access.id(), &request.sender.actor, &request.command)?;
        check_proposed(&self.ledger, &access.campaign, access.handle.history(), &request.command)?;
        let request = request.supplying(supplied).read_by(access.reader.clone());
        self.store.submit(&access.handle, Submission { request, expected_seq, idempotency, dry_run }).await
    }

    /// What a command would do to the campaign as the caller found it, with the game that it would leave.
    pub async fn preview(&self, access: &Access, command: Value) -> Result<Decision, Error> {
        let request = Request::new(access.authorize(Permission::Play)?, command);
        self.ledger.preview(&access.handle, &access.campaign, &request).await
    }

    /// A text that makes no entry writes nothing, and does not use up its key.
    pub async fn send_orders(
        &self,
        access: &Access,
        orders: OrderText<'_>,
        key: Option<Idempotency>,
    ) -> Replied<OrdersOutcome> {
        let OrderText { text, luck, dry_run, expected_seq, for_seat } = orders;
        let (sender, key) = (access.sender_for(for_seat)?, key.filter(|_| !dry_run));
        let options =
            OrderOptions { reader: access.reader.clone(), luck, dry_run, ..OrderOptions::new(sender, Mode::Strict) };
        let mut tx = self.store.begin(&access.handle).await;
        if let Some(first) = key.map(|key| tx.first_answer(key)).transpose()?.flatten() {
            return Ok(Reply::Repeat(first));
        }
        tx.expect(expected_seq)?;
        let outcome = orders::run(&self.ledger, &mut tx, text, &options).await?;
        if outcome.receipt.is_some() {
            key.into_iter().for_each(|key| tx.remember(key, &to_json(&outcome)));
            tx.commit().await?;
        }
        Ok(Reply::First(outcome))
    }
}
