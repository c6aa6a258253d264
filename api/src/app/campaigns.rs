//! A campaign's life: creating or importing it, archiving it, and erasing it.

use std::collections::BTreeMap;

use ledger_engine::campaign::Status;
use ledger_engine::decide::{NewCampaign, PlayerHandle, check_email};
use ledger_engine::record::Receipt;
use ledger_engine::ruleset::Seat;
use ledger_store::{Caller, Created, ListedPlayer, PendingCampaign, Tokens, Upload, blocking};

use super::idempotency::{Replied, repeat};
use super::{Access, Admin, App, Reply, RequestKey, contacts};
use crate::deadlines::{DeadlineAction, timer_of};
use crate::images::archive::{Archive, HANDLES, RECORD};
use crate::images::{self, Image};
use crate::prelude::*;

/// The most that the record in an archive unpacks to.
const MAX_RECORD_BYTES: u64 = 1 << 30;
/// While a scenario is checked and recorded, it takes about this many times its size.
const MEMORY_PER_BYTE: usize = 40;

/// A new campaign's tokens and secret addresses. The tokens are shown this once.
#[derive(Serialize, ToSchema)]
#[schema(as = Founding)]
pub struct CreatedCampaign {
    id: Id,
    pub tokens: Tokens,
    /// Each seat's secret address, to which it mails its orders.
    mail: BTreeMap<SeatId, String>,
    receipt: Receipt,
    #[serde(skip)]
    pub campaign: Arc<Campaign>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Campaign)]
pub struct Summary {
    id: Id,
    name: String,
    ruleset: String,
    status: Status,
    /// The last entry.
    seq: u64,
    #[schema(value_type = Vec<Seat>)]
    players: Vec<Player>,
    awaiting: Vec<SeatId>,
    /// Empty while the game goes on, and if nobody won. In a draw, all who share it.
    winners: Vec<SeatId>,
    public: bool,
    /// Whether the admin has made it read-only.
    archived: bool,
    supplied_chance: bool,
    /// False if it was created with no moderator, until its players call in a referee.
    moderated: bool,
    #[schema(format = DateTime)]
    created_at: String,
    #[schema(format = DateTime)]
    updated_at: String,
    /// When the command that ended the game was first played, or `null` while it goes on.
    #[schema(required, format = DateTime)]
    ended_at: Option<String>,
}

/// A [`Seat`] with its handle, which the record does not hold.
#[derive(Serialize)]
struct Player {
    #[serde(flatten)]
    seat: Seat,
    handle: Option<PlayerHandle>,
}

impl Summary {
    pub fn of(handle: &CampaignHandle) -> Summary {
        // Seats are only ever added, so a listing that is read after the head has them all.
        Summary::with(&handle.head(), handle.listing().players, handle.is_archived())
    }

    pub(super) fn with(campaign: &Campaign, players: Vec<ListedPlayer>, archived: bool) -> Summary {
        let setup = campaign.setup();
        Summary {
            id: setup.id.clone(),
            name: setup.name.clone(),
            ruleset: setup.rulebook.about.id.clone(),
            status: campaign.status(),
            seq: campaign.seq(),
            players: campaign
                .seats()
                .iter()
                .cloned()
                .zip(players)
                .map(|(seat, it)| Player { seat, handle: it.handle })
                .collect(),
            awaiting: campaign.awaiting().to_vec(),
            winners: campaign.winners().to_vec(),
            public: setup.public,
            archived,
            supplied_chance: setup.supplied_chance,
            moderated: campaign.has_moderator(),
            created_at: setup.created_at.clone(),
            updated_at: campaign.updated_at().into(),
            ended_at: campaign.ended_at().map(str::to_owned),
        }
    }
}

impl App {
    /// Unloads idle campaigns ahead of reading a new one's request, of this size.
    pub async fn make_room(&self, bytes: usize) -> Result<(), Error> {
        let ledger = self.ledger.clone();
        blocking(move || {
            ledger.make_room(bytes * MEMORY_PER_BYTE);
            Ok(())
        })
        .await
    }

    pub async fn create(
        &self,
        admin: &Admin,
        new: NewCampaign,
        moderator_email: Option<&str>,
    ) -> Replied<CreatedCampaign> {
        let begin = async || {
            let moderator_email = moderator_email.map(|email| contacts::checked(&self.mailer, email)).transpose()?;
            if moderator_email.is_some() && !new.moderated {
                return Err(Rejection::refused(
                    "no_moderator",
                    "a campaign with no moderator takes no moderator's email",
                )
                .into());
            }
            // The rules report an address that is malformed, with the request's other faults.
            for (index, email) in new.players.iter().map(|seat| check_email(seat.email.as_deref()?).ok()).enumerate() {
                let checked = email.map(|email| contacts::check_not_secret(&self.mailer, &email)).transpose();
                checked.map_err(|error| error.at("email").at(index.to_string()).at("players"))?;
            }
            let mut pending = self.store.begin_create(new).await?;
            if let Some(email) = moderator_email {
                contacts::set_email(&self.mailer, &mut pending.tx, &Actor::Moderator, &email)?;
            }
            Ok(pending)
        };
        self.add_campaign(admin.key.as_ref(), begin).await
    }

    /// Somewhere to put an export as it arrives, for [`import`](Self::import).
    pub fn upload(&self, _: &Admin) -> Result<Upload, Error> {
        self.store.upload()
    }

    pub async fn import(&self, admin: &Admin, upload: Upload) -> Replied<CreatedCampaign> {
        let _alone = self.import.lock().await;
        let begin = async || {
            let record = self.store.upload()?;
            let (upload, Attachments { pictures, handles }) = blocking(move || unpack(upload, record)).await?;
            let mut pending = self.store.begin_import(upload).await?;
            for (seat, handle) in handles {
                let given = PlayerHandle::read(&handle).and_then(|handle| pending.tx.set_handle(&seat, handle));
                given.map_err(|error| error.introduced(&format!("in `{HANDLES}`")))?;
            }
            pictures.into_iter().for_each(|(sender, image)| images::keep(&mut pending.tx, &sender, image));
            Ok(pending)
        };
        self.add_campaign(admin.key.as_ref(), begin).await
    }

    async fn add_campaign(
        &self,
        key: Option<&RequestKey>,
        begin: impl AsyncFnOnce() -> Result<PendingCampaign, Error>,
    ) -> Replied<CreatedCampaign> {
        let _lock = self.lock_for(key).await;
        if let Some(repeat) = repeat(key, |key| self.ledger.first_answer(key))? {
            return Ok(repeat);
        }
        let mut pending = begin().await?;
        let Created { handle, tokens, receipt } = &pending.created;
        let address = |seat: &SeatId| Some((seat.clone(), self.mailer.address_of(&handle.contact(seat)?)));
        let (id, mail) = (receipt.campaign.clone(), tokens.players.keys().filter_map(address).collect());
        let answer =
            CreatedCampaign { id, tokens: tokens.clone(), mail, receipt: receipt.clone(), campaign: handle.head() };
        key.iter().for_each(|key| pending.remember(key.stored(), &key.encrypt(&answer)));
        pending.commit().await.map(|_| Reply::First(answer))
    }

    /// Archiving stops the deadline's clock, and coming back does not start it.
    pub async fn set_archived(&self, admin: &Admin, id: &str, archived: bool) -> Replied<Summary> {
        let access = Access { key: admin.key.clone(), ..self.access(Some(Caller::Admin), id).await? };
        let work = async |tx: &mut Transaction| {
            let mut timer = timer_of(&self.ledger, tx.campaign(), tx.history())?;
            if archived && timer.as_ref().is_some_and(|timer| !timer.is_spent()) {
                DeadlineAction::Pause.apply(&self.ledger, &Actor::Ledger, &mut timer, tx)?;
            }
            tx.set_archived(archived);
            Ok(Summary { archived, ..Summary::of(&access.handle) })
        };
        self.transact(&access, work).await
    }

    /// A repeat must not erase another campaign that has been given the same id since.
    pub async fn erase(&self, admin: &Admin, id: &str) -> Replied<()> {
        let key = admin.key.as_ref();
        let _lock = self.lock_for(key).await;
        if let Some(key) = key
            && let Some(first) = self.ledger.first_answer(key.stored())?
        {
            return Ok(Reply::Repeat(first));
        }
        self.store.erase(id).await?;
        if let Some(key) = key {
            self.store.write(key.stored().remembering(&[])).await?;
        }
        Ok(Reply::First(()))
    }
}

/// What an archive holds beside the record.
#[derive(Default)]
struct Attachments {
    pictures: Vec<(Actor, Image)>,
    handles: BTreeMap<SeatId, String>,
}

/// The export in an archive, put in `record`, and what came with it. Any other upload is the export itself.
fn unpack(upload: Upload, mut record: Upload) -> Result<(Upload, Attachments), Error> {
    let Some(mut archive) = Archive::open(upload.file(), RECORD) else { return Ok((upload, Attachments::default())) };
    archive.read(RECORD, MAX_RECORD_BYTES, |part| record.add(part))?;
    Ok((record, Attachments { pictures: archive.images()?, handles: archive.json(HANDLES)?.unwrap_or_default() }))
}
