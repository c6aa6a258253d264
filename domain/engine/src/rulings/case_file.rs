//! Reading disputes and rulings: one dispute's case file, and past rulings as precedents.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;

use crate::campaign::{Campaign, Describe, Dispute, DisputeStatus, History, StateView, StatementKind};
use crate::record::{Entry, Reader};
use crate::text::fold;
use crate::{Actor, Verdict};

/// All that bears on one dispute, as the reader may see it.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct CaseFile {
    pub dispute: Dispute,
    /// The entry challenged, or its stand-in.
    pub entry: Entry,
    /// The state just before that entry. Left out for entry 1.
    pub before: Option<StateView>,
    pub after: StateView,
    /// What the entry's author could see when they first sent its command. For the author and moderators.
    pub author_saw: Option<StateView>,
    /// The order as it was written, if it came as text. For the author and moderators.
    pub order_text: Option<String>,
}

/// A past ruling: a remedy, or a dispute upheld or dismissed without one.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Precedent {
    pub seq: u64,
    #[schema(format = DateTime)]
    pub at: String,
    /// Who made it, or proposed it.
    pub by: Actor,
    /// The proposal by which all the players agreed to it.
    pub proposal: Option<u64>,
    /// `rewind`, `strike`, `amend`, `reinterpret`, `uphold` or `dismiss`.
    #[serde(rename = "type")]
    pub kind: String,
    pub reason: String,
    /// The entry that it was about.
    pub target: Option<u64>,
    pub dispute: Option<u64>,
    /// What that dispute claimed.
    pub claim: Option<String>,
    /// False once it has been undone or appealed.
    pub in_force: bool,
}

impl Campaign {
    /// Every dispute, oldest first, as `reader` may see it.
    pub fn disputes(&self, reader: &Reader) -> Vec<Dispute> {
        self.record.docket.disputes.values().map(|dispute| self.dispute_for(dispute, reader)).collect()
    }

    fn dispute_for(&self, dispute: &Dispute, reader: &Reader) -> Dispute {
        let mut shown = Dispute { seq: self.record.stand_in(dispute.seq).unwrap_or(dispute.seq), ..dispute.clone() };
        let docket = &self.record.docket;
        let viewer = if docket.is_about_a_message(dispute.id) {
            reader.clone()
        } else {
            self.effective_reader(reader, dispute.id)
        };
        if !viewer.is_in(&docket.audience(dispute.id)) {
            shown.reason.clear();
            shown.statements.iter_mut().filter(|said| said.proposal.is_none()).for_each(|said| said.text.clear());
        }
        shown
    }

    /// `order_text` finds the text from which an entry was made.
    pub fn case_file(
        &self,
        id: u64,
        reader: &Reader,
        history: &dyn History,
        describe: Describe,
        order_text: impl FnOnce(u64) -> Option<String>,
    ) -> Verdict<CaseFile> {
        let dispute = self.dispute_for(self.record.docket.dispute(id)?, reader);
        let (entry, origin) = (history.entry(dispute.seq)?, self.record.origin(dispute.seq));
        let just_before = |seq: u64, reader| (seq > 1).then(|| self.view_at(seq - 1, reader, history)).transpose();
        let sender = entry.sender();
        let author = Reader::from(&if sender.is_bot() { sender.author() } else { sender.actor });
        let is_privy = *reader == Reader::Moderator || *reader == author;
        Ok(CaseFile {
            before: just_before(entry.seq, reader)?,
            after: self.view_at(entry.seq, reader, history)?,
            author_saw: if is_privy { just_before(origin, &author)? } else { None },
            order_text: is_privy.then(|| order_text(origin)).flatten(),
            entry: self.annotate(entry, reader, describe),
            dispute,
        })
    }

    /// The rulings, oldest first, in which every word of `search` occurs: in the type, the reason, or the dispute.
    pub fn precedents(&self, search: &str, reader: &Reader) -> Vec<Precedent> {
        let disputes: BTreeMap<u64, Dispute> = self.disputes(reader).into_iter().map(|it| (it.id, it)).collect();
        let (record, said_in) =
            (&self.record, |dispute, seq| disputes.get(&dispute)?.statements.iter().find(|it| it.seq == seq));
        let remedies = record.rulings.values().map(|ruling| Precedent {
            seq: ruling.seq,
            at: ruling.at.clone(),
            by: ruling.actor.clone(),
            kind: format!("{:?}", ruling.ruled.remedy).to_lowercase(),
            proposal: ruling.proposal,
            reason: ruling
                .ruled
                .dispute
                .and_then(|id| said_in(id, ruling.seq))
                .map_or(&ruling.ruled.reason, |said| &said.text)
                .clone(),
            target: ruling.ruled.target,
            dispute: ruling.ruled.dispute,
            claim: None,
            in_force: record.in_effect(ruling.seq).is_some(),
        });
        let findings = disputes.values().flat_map(|dispute| {
            dispute.statements.iter().filter(|said| !record.rulings.contains_key(&said.seq)).filter_map(move |said| {
                let kind = match said.kind {
                    StatementKind::Upheld => "uphold",
                    StatementKind::Dismissed => "dismiss",
                    _ => return None,
                };
                Some(Precedent {
                    seq: said.seq,
                    at: said.at.clone(),
                    by: said.by.clone(),
                    kind: kind.into(),
                    proposal: None,
                    reason: said.text.clone(),
                    target: record.docket.disputes.get(&dispute.id).map(|raised| raised.seq),
                    dispute: Some(dispute.id),
                    claim: None,
                    in_force: dispute.status != DisputeStatus::Open && dispute.settled_by == Some(said.seq),
                })
            })
        });
        let words: Vec<String> = search.split_whitespace().map(fold).collect();
        let found = remedies.chain(findings).filter_map(|precedent| {
            let dispute = precedent.dispute.and_then(|id| disputes.get(&id));
            let said = dispute.iter().flat_map(|it| &it.statements).map(|said| &said.text).join(" | ");
            let text = fold(&format!("{} | {} | {said}", precedent.kind, precedent.reason));
            words
                .iter()
                .all(|word| text.contains(word))
                .then(|| Precedent { claim: dispute.map(|it| it.reason.clone()), ..precedent })
        });
        found.sorted_by_key(|precedent| precedent.seq).collect()
    }
}
