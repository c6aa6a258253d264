//! The answers that are kept so that a request takes effect once, however often it is sent.

use ledger_engine::Rejection;
use ledger_engine::record::Digest;
use serde::{Deserialize, Serialize};

use crate::kv::{Write, keys};
use crate::{Error, Keyspace, Ledger, PendingCampaign, Transaction, WriteBatch};

/// The keys of requests that belong to no campaign, or that make or erase one. They may outlive it.
const GLOBAL: Keyspace = Keyspace("idempotency");

#[derive(Debug, Clone, Copy)]
pub struct Idempotency {
    key: Digest,
    body: Digest,
}

#[derive(Serialize, Deserialize)]
struct GlobalRecord {
    body: Digest,
    /// The number of the campaign that was made, under which the answer is kept.
    made: Option<u64>,
    /// If none was made: the answer, in hex.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    answer: String,
}

impl Idempotency {
    pub fn new(caller: &str, key: &[u8], body: &[u8]) -> Idempotency {
        Idempotency { key: Digest::of([caller.as_bytes(), b"\0", key].concat()), body: Digest::of(body) }
    }

    fn answer_in(self, stored: &[u8]) -> Result<Vec<u8>, Error> {
        let detail = "this Idempotency-Key was used for a different request; send a new key with a new request";
        let answer = stored.strip_prefix(&self.body.0);
        Ok(answer.ok_or_else(|| Rejection::refused("idempotency_key_reused", detail))?.into())
    }

    fn write(self, made: Option<u64>, answer: &[u8], writes: &mut WriteBatch) {
        let record = GlobalRecord { body: self.body, made, answer: hex::encode(answer) };
        writes.put(GLOBAL, format!("\0{}", self.key), &record);
    }

    /// The writes that keep the answer to a request which belongs to no campaign, for [`Ledger::first_answer`].
    pub fn remembering(self, answer: &[u8]) -> WriteBatch {
        let mut writes = WriteBatch::default();
        self.write(None, answer, &mut writes);
        writes
    }
}

impl Transaction {
    /// The answer that this key has had, if any. The same key with another body is refused.
    pub fn first_answer(&self, idempotency: Idempotency) -> Result<Option<Vec<u8>>, Error> {
        // Under the campaign's lock, its own keys are all durable.
        let stored = self.ledger.0.disk.get(&keys::idempotency(self.row.number, &idempotency.key))?;
        stored.map(|stored| idempotency.answer_in(&stored)).transpose()
    }

    /// Keeps the answer for a repeat of this key, in the same commit as what it answers.
    pub fn remember(&mut self, idempotency: Idempotency, answer: &[u8]) {
        let key = keys::idempotency(self.row.number, &idempotency.key);
        self.writes.push(Write::Append(key, [&idempotency.body.0, answer].concat()));
    }
}

impl PendingCampaign {
    /// As [`Transaction::remember`], for [`Ledger::first_answer`] to find.
    pub fn remember(&mut self, idempotency: Idempotency, answer: &[u8]) {
        self.tx.remember(idempotency, answer);
        idempotency.write(Some(self.tx.row.number), &[], &mut self.tx.batch);
    }
}

impl Ledger {
    /// As [`Transaction::first_answer`], for a request that no campaign's lock covers. An erasure's answer is empty,
    /// and that of a campaign which has since been erased is gone with it.
    pub fn first_answer(&self, idempotency: Idempotency) -> Result<Option<Vec<u8>>, Error> {
        let Some(GlobalRecord { body, made, answer }) = self.get(GLOBAL, format!("\0{}", idempotency.key))? else {
            return Ok(None);
        };
        let stored = match made {
            Some(number) => self.0.disk.get(&keys::idempotency(number, &idempotency.key))?.map(|bytes| bytes.to_vec()),
            None => Some([&body.0[..], &hex::decode(answer).unwrap_or_default()].concat()),
        };
        stored.map(|stored| idempotency.answer_in(&stored)).transpose()
    }
}
