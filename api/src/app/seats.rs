//! Adding a seat, handing one to a new player, and saying who holds it.

use ledger_engine::campaign::{RecordCommand, Request, Status};
use ledger_engine::decide::{NewSeat, PlayerHandle, check_has_bots};
use ledger_engine::record::Receipt;
use ledger_store::{Contact, Role};

use super::idempotency::Replied;
use super::{Access, App, Permission, Summary, contacts, tokens};
use crate::address_book::name_of;
use crate::deadlines::give_notice;
use crate::mail::Mailer;
use crate::prelude::*;
use crate::webhooks::remove_for_seat;

#[derive(Serialize, ToSchema)]
pub struct SeatAnswer {
    entries: Vec<Entry>,
    receipt: Receipt,
    /// The new player's token.
    pub token: String,
    /// The new player's secret address.
    mail: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"handle": "Ann"})))]
pub struct HandleChange {
    /// With `null`, the seat has none, and is in no standings.
    #[schema(required)]
    pub handle: Option<String>,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "Cy", "email": "cy@example.org"})))]
pub struct Replacement {
    /// Left out, the seat keeps its name.
    pub name: Option<String>,
    /// Where the catch-up report goes.
    pub email: Option<String>,
    /// The newcomer's. The former player's goes, unless the game is over.
    pub handle: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Replaced {
    entries: Vec<Entry>,
    receipt: Receipt,
    /// The newcomer's token.
    pub token: String,
    /// The newcomer's secret address.
    mail: String,
}

impl App {
    pub async fn add_seat(&self, access: &Access, new: NewSeat) -> Replied<SeatAnswer> {
        let NewSeat { id, name, email, handle, bot } = new;
        let sender = access.authorize(Permission::Moderate)?;
        let contact = Contact::new(email.map(|email| contacts::checked(&self.mailer, &email)).transpose()?);
        if bot {
            check_has_bots(&access.campaign.setup().rulebook.about).map_err(|error| error.at("bot"))?;
        }
        let seat_bot =
            bot.then(|| Request::new(sender.clone(), json!(RecordCommand::SeatBot { player: Some(id.clone()) })));
        let request = Request::new(sender, json!(RecordCommand::AddSeat { player: id.clone(), name }));
        let work = async |tx: &mut Transaction| {
            // A new seat may be dealt cards, and after that nothing can be refused.
            tokens::check_room(tx)?;
            let handle = free_handle(tx, &id, handle.as_deref())?;
            let mut entries = Vec::new();
            for request in [&request].into_iter().chain(&seat_bot) {
                entries.extend(tx.decide(request, None).await?.entries);
            }
            let campaign = tx.campaign().clone();
            let mail = self.mailer.address_of(&contact);
            tx.set_contact(&Actor::from(&id), contact)?;
            tx.set_handle(&id, handle)?;
            let token = tx.issue(Role::Player, Some(id), None)?.token;
            let entries = entries.into_iter().map(|entry| show(&campaign, entry, &access.reader)).collect();
            Ok(SeatAnswer { entries, receipt: self.ledger.receipt(&campaign), token, mail })
        };
        self.transact(access, work).await
    }

    pub async fn hand_over(&self, access: &Access, seat: &str, newcomer: Replacement) -> Replied<Replaced> {
        let (by, seat) = (access.authorize(Permission::Moderate)?, contacts::correspondent(&access.campaign, seat)?);
        let work = async |tx: &mut Transaction| {
            let first = tx.campaign().seq() + 1;
            let token = replace(&self.mailer, tx, by, &seat, newcomer).await?;
            let (campaign, entries) = (tx.campaign(), tx.history().entries(first..=tx.campaign().seq())?);
            let entries = entries.into_iter().map(|entry| show(campaign, entry, &access.reader)).collect();
            let mail = tx.contact(&seat).map(|contact| self.mailer.address_of(contact)).unwrap_or_default();
            Ok(Replaced { entries, receipt: self.ledger.receipt(campaign), token, mail })
        };
        self.transact(access, work).await
    }

    /// It works in a campaign that has ended or is archived too. Players cannot, or a loser could leave the standings.
    pub async fn change_handle(&self, access: &Access, seat: &str, change: HandleChange) -> Replied<Summary> {
        access.authorize(Permission::Organise)?;
        let who = contacts::correspondent(&access.campaign, seat)?;
        let work = async |tx: &mut Transaction| {
            let handle = free_handle(tx, &who, change.handle.as_deref())?;
            tx.set_handle(&who, handle)?;
            Ok(Summary::with(tx.campaign(), tx.listing().players, access.handle.is_archived()))
        };
        self.transact(access, work).await
    }
}

/// Reads a handle that no other seat has.
fn free_handle(tx: &Transaction, seat: &str, typed: Option<&str>) -> Verdict<Option<PlayerHandle>> {
    let (players, at) = (tx.listing().players, |error: Rejection| error.at("handle"));
    let Some(handle) = PlayerHandle::read(typed.unwrap_or_default()).map_err(at)? else { return Ok(None) };
    handle
        .check_free(players.iter().filter(|player| player.id != seat).flat_map(|player| &player.handle))
        .map_err(at)?;
    Ok(Some(handle))
}

/// Ends every token, address and webhook of a seat, tells the table, and returns the newcomer's token.
pub(super) async fn replace(
    mailer: &Mailer,
    tx: &mut Transaction,
    by: Sender,
    who: &Actor,
    newcomer: Replacement,
) -> Result<String, Error> {
    let (ledger, campaign) = (&mailer.ledger, tx.campaign().clone());
    let Some(seat) = who.seat() else {
        let detail = "the moderator has no seat; issue a moderator's token instead";
        return Err(Rejection::missing("unknown_player", detail).into());
    };
    let email = newcomer.email.map(|email| contacts::checked(mailer, &email)).transpose()?;
    let handle = free_handle(tx, seat, newcomer.handle.as_deref())?;
    if handle.is_some() || campaign.status() != Status::Ended {
        tx.set_handle(seat, handle)?;
    }
    let mut old = ledger.grants(&campaign.setup().id);
    old.retain(|grant| grant.player.as_ref() == Some(seat));
    if old.is_empty() {
        tokens::check_room(tx)?;
    }
    old.iter().try_for_each(|grant| tx.revoke(&grant.id).map(drop))?;
    let token = tx.issue(Role::Player, Some(seat.clone()), None)?.token;

    let text = format!("A new player has taken over from {}.", name_of(&campaign, who));
    let rename = newcomer.name.map(|name| RecordCommand::RenameSeat { player: seat.clone(), name });
    let unseat = campaign.has_bot(seat).then(|| RecordCommand::UnseatBot { player: Some(seat.clone()) });
    for command in [RecordCommand::Say { text, to: None, pictures: Vec::new() }].into_iter().chain(unseat).chain(rename)
    {
        tx.decide(&Request::new(by.clone(), json!(command)), None).await?;
    }
    // Neither their absence nor the trust that another put in them passes to the newcomer.
    for (away, _) in campaign.absences().filter(|(away, absence)| *away == seat || absence.deputy.as_ref() == Some(who))
    {
        let sender = Sender { for_seat: Some(away.clone()), ..by.clone() };
        tx.decide(&Request::new(sender, json!(RecordCommand::Back {})), None).await?;
    }
    contacts::reset(mailer, tx, who, email)?;
    remove_for_seat(ledger, tx, seat)?;
    give_notice(ledger, tx, seat)?;
    Ok(token)
}
