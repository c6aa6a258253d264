//! Issuing and revoking the tokens that read several campaigns.

use ledger_store::{IssuedReadToken, ReadGrant};

use super::idempotency::{Replied, repeat};
use super::tokens::MAX_TOKENS;
use super::{Admin, App, Reply, RequestKey};
use crate::prelude::*;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "club wall"})))]
pub struct NewReadToken {
    /// Whom or what it is for.
    pub name: Id,
    /// The ids of the campaigns that it reads. Left out, all that there are or will be.
    pub campaigns: Option<Vec<Id>>,
}

impl App {
    pub fn read_tokens(&self, _: &Admin) -> Vec<ReadGrant> {
        self.ledger.read_grants()
    }

    pub async fn issue_read_token(&self, admin: &Admin, new: NewReadToken) -> Replied<IssuedReadToken> {
        let (key, _lock) = (admin.key.as_ref(), self.keyed_request.lock().await);
        if let Some(repeat) = repeat(key, |key| self.ledger.first_answer(key))? {
            return Ok(repeat);
        }
        // A program whose list came out empty must not be given everything.
        if new.campaigns.as_ref().is_some_and(Vec::is_empty) {
            let detail = "name at least one campaign, or leave `campaigns` out for all of them";
            return Err(Rejection::refused("no_campaigns", detail).at("campaigns").into());
        }
        if self.ledger.read_grants().len() >= MAX_TOKENS {
            let detail = format!("there are at most {MAX_TOKENS} read-only tokens; revoke one");
            return Err(Rejection::refused("too_many_tokens", detail).into());
        }
        let campaigns = new.campaigns.map(|ids| ids.into_iter().collect());
        self.store.issue_read_token(new.name, campaigns, |issued| remembering(key, issued)).await.map(Reply::First)
    }

    pub async fn revoke_read_token(&self, admin: &Admin, id: &str) -> Replied<()> {
        let (key, _lock) = (admin.key.as_ref(), self.keyed_request.lock().await);
        if let Some(repeat) = repeat(key, |key| self.ledger.first_answer(key))? {
            return Ok(repeat);
        }
        self.store.revoke_read_token(id, remembering(key, &())).await.map(Reply::First)
    }
}

fn remembering(key: Option<&RequestKey>, answer: &impl Serialize) -> WriteBatch {
    key.map(|key| key.stored().remembering(&key.encrypt(answer))).unwrap_or_default()
}
