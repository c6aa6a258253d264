//! Who may read a campaign, and who may do what in it.

use ledger_engine::decide::no_moderator;
use ledger_store::{Caller, Grant};

use super::{App, RequestKey};
use crate::prelude::*;

/// The code of a refusal that another token might lift, since there was no valid one.
pub const NO_VALID_TOKEN: &str = "no_valid_token";
pub const NO_TOKEN: &str = "send your token in a header: `Authorization: Bearer TOKEN`";

/// What a use case asks of its caller.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    Play,
    /// A moderator's, and the admin's even where nobody moderates. It touches no secret and no play.
    Organise,
    Moderate,
    Administer,
}

/// Proof that the caller is the admin.
pub struct Admin {
    pub(super) key: Option<RequestKey>,
}

/// A caller who may read the campaign in the path.
#[derive(Clone)]
pub struct Access {
    pub caller: Option<Caller>,
    pub handle: Arc<CampaignHandle>,
    /// The campaign when the request arrived.
    pub campaign: Arc<Campaign>,
    /// Whose view the answer is. For a moderator, `?as=` chooses another's.
    pub reader: Reader,
    /// With one, a use case that writes takes effect once, however often the request is sent.
    pub key: Option<RequestKey>,
}

/// Every use case asks this. It returns who the caller is in that campaign's record.
fn authorize(caller: Option<&Caller>, campaign: &str, needed: Permission) -> Verdict<Sender> {
    let caller = caller.ok_or_else(|| Rejection::forbidden(NO_VALID_TOKEN, NO_TOKEN))?;
    match (needed, caller.sender(campaign)) {
        (Permission::Administer, _) if !matches!(caller, Caller::Admin) => {
            Err(Rejection::forbidden("admin_only", "this needs the admin's token"))
        }
        (_, None) => Err(Rejection::forbidden(
            "read_only",
            "this token may only read this campaign; use a player's or a moderator's",
        )),
        (Permission::Organise | Permission::Moderate, Some(sender)) if !sender.moderates() => {
            Err(Rejection::forbidden("moderator_only", "this needs a moderator's token"))
        }
        (_, Some(sender)) => Ok(sender),
    }
}

impl Admin {
    pub fn of(caller: Option<&Caller>, key: Option<RequestKey>) -> Verdict<Admin> {
        authorize(caller, "", Permission::Administer).map(|_| Admin { key })
    }
}

impl App {
    /// Opens a campaign to a caller who may read it. One with no token is not told whether a private campaign exists.
    pub async fn access(&self, caller: Option<Caller>, id: &str) -> Result<Access, Error> {
        let reader = match (caller.as_ref().map(|caller| caller.reader(id)), self.ledger.is_public(id)) {
            (Some(Some(reader)), _) => reader,
            (None, None | Some(false)) => return Err(Rejection::forbidden(NO_VALID_TOKEN, NO_TOKEN).into()),
            (_, Some(false)) => {
                return Err(Rejection::forbidden("other_campaign", "this token is for another campaign").into());
            }
            _ => Reader::Observer,
        };
        let handle = self.ledger.campaign(id).await?;
        let campaign = handle.head();
        Ok(Access { caller, reader: campaign.allowed(reader), campaign, handle, key: None })
    }
}

impl Access {
    pub fn id(&self) -> &Id {
        &self.campaign.setup().id
    }

    pub fn authorize(&self, needed: Permission) -> Verdict<Sender> {
        let sender = authorize(self.caller.as_ref(), self.id(), needed)?;
        let is_the_hosts =
            matches!(needed, Permission::Organise | Permission::Administer) && sender.actor == Actor::Admin;
        if sender.moderates() && !is_the_hosts && !self.campaign.has_moderator() {
            return Err(no_moderator());
        }
        Ok(sender)
    }

    /// Whether this is the token that the caller holds.
    pub fn is_by(&self, grant: &Grant) -> bool {
        matches!(&self.caller, Some(Caller::Member(own)) if own.id == grant.id)
    }

    /// Refuses anyone but a moderator who is looking as one.
    pub fn check_sees_all(&self) -> Verdict {
        let refusal = || Rejection::forbidden("moderator_only", "this is the moderator's; use their link or token");
        (self.reader == Reader::Moderator).then_some(()).ok_or_else(refusal)
    }

    /// Narrows a moderator's view to a seat's, or anyone's to an `observer`'s.
    pub fn look_as(&mut self, name: &str) -> Verdict {
        if !self.reader.knows(name) && name != "observer" {
            let lack = if self.campaign.has_moderator() { "" } else { ", and this campaign has none" };
            let detail = format!("only a moderator looks through another's eyes{lack}; leave out `as`");
            return Err(Rejection::forbidden("moderator_only", detail));
        }
        let seats = self.campaign.seats().iter().map(|seat| &seat.id);
        self.reader = match seats.clone().find(|seat| *seat == name) {
            Some(seat) => Reader::Seat(seat.clone()),
            None if name == "observer" => Reader::Observer,
            None => return Err(Rejection::unknown("unknown_player", "player", name, seats).at("as")),
        };
        Ok(())
    }
}
