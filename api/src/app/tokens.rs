//! Issuing, rotating and revoking a campaign's tokens, and exchanging an invitation for one.

use ledger_store::{Grant, Issued, Role};

use super::idempotency::Replied;
use super::{Access, App, Permission};
use crate::invitations::{Invitation, TOKEN_NAME};
use crate::prelude::*;

pub(super) const MAX_TOKENS: usize = 1000;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"role": "moderator", "name": "deputy"})))]
pub struct NewToken {
    pub role: Role,
    /// The seat, for a player's token.
    pub player: Option<SeatId>,
    /// Whom or what it is for.
    pub name: Option<Id>,
}

impl App {
    /// The tokens that the caller may see, rotate and revoke. An observer's may be shared, so it manages none.
    pub fn tokens(&self, access: &Access) -> Verdict<Vec<Grant>> {
        access.authorize(Permission::Play)?;
        let mut grants = self.ledger.grants(access.id());
        grants.retain(|grant| access.reader.knows(&Actor::or_moderator(grant.player.as_ref())));
        Ok(grants)
    }

    pub async fn issue_token(&self, access: &Access, new: NewToken) -> Replied<Issued> {
        access.authorize(Permission::Moderate)?;
        let work = async |tx: &mut Transaction| {
            check_room(tx)?;
            Ok(tx.issue(new.role, new.player, new.name.map(|name| name.to_string()))?)
        };
        self.transact(access, work).await
    }

    pub async fn rotate_token(&self, access: &Access, id: &str) -> Replied<Issued> {
        let work = async |tx: &mut Transaction| {
            let Grant { role, player, name, .. } = self.revoke(access, tx, id)?;
            Ok(tx.issue(role, player, name)?)
        };
        self.transact(access, work).await
    }

    pub async fn revoke_token(&self, access: &Access, id: &str) -> Replied<()> {
        self.transact(access, async |tx| Ok(self.revoke(access, tx, id).map(drop)?)).await
    }

    /// Revokes a token and, if an invitation gave it, the others that its holder's invitations gave. One mailed link
    /// gives each browser a token of its own, and nobody can tell which is a stranger's.
    ///
    /// If the caller's own token is among them, they get a new one, so that nobody locks themself out.
    pub async fn revoke_link(&self, access: &Access, id: &str) -> Replied<Option<Issued>> {
        let work = async |tx: &mut Transaction| {
            let grants = self.tokens(access)?;
            let link = grants.iter().find(|grant| grant.id == id);
            let link =
                link.ok_or_else(|| Rejection::missing("unknown_token", "that link is gone already, or is not yours"))?;
            let is_invited = |grant: &Grant| grant.name.as_deref() == Some(TOKEN_NAME) && grant.player == link.player;
            let mut replacement = None;
            for grant in grants.iter().filter(|other| other.id == id || is_invited(link) && is_invited(other)) {
                let Grant { role, player, name, .. } = tx.revoke(&grant.id)?;
                if access.is_by(grant) {
                    replacement = Some(tx.issue(role, player, name.filter(|name| name != TOKEN_NAME))?);
                }
            }
            Ok(replacement)
        };
        self.transact(access, work).await
    }

    /// Exchanges an invitation for a token. Its code is all the authority that it needs.
    pub async fn accept_invitation(&self, invitation: Invitation, code: &str) -> Result<String, Error> {
        let mut tx = self.store.begin(&self.ledger.campaign(&invitation.campaign).await?).await;
        // It is read again under the lock, so that two browsers cannot both be the last.
        let invitation = Invitation::find(&self.ledger, code)?.unwrap_or(invitation);
        invitation.check(&self.ledger, &tx)?;
        check_room(&tx)?;
        let seat = invitation.reader().seat().cloned();
        let role = if seat.is_some() { Role::Player } else { Role::Moderator };
        let Issued { token, grant } = tx.issue(role, seat, Some(TOKEN_NAME.into()))?;
        invitation.spend(&mut tx, code, &grant);
        tx.commit().await.map(|()| token)
    }

    fn revoke(&self, access: &Access, tx: &mut Transaction, id: &str) -> Verdict<Grant> {
        if self.tokens(access)?.iter().all(|grant| grant.id != id) {
            access.authorize(Permission::Moderate)?;
        }
        tx.revoke(id)
    }
}

/// Refuses one token too many.
pub(super) fn check_room(tx: &Transaction) -> Verdict {
    if tx.token_count() < MAX_TOKENS {
        return Ok(());
    }
    Err(Rejection::refused("too_many_tokens", format!("a campaign has at most {MAX_TOKENS} tokens; revoke one")))
}
