//! The entries that a report tells.

use std::collections::VecDeque;

use ledger_engine::campaign::History;
use ledger_engine::prelude::*;
use ledger_engine::table::TableEventKind;

use crate::sentences::narrate;

/// A report tells at most this many entries, the latest.
const MAX_ENTRIES: u64 = 300;
/// Earlier entries are also left out once the later ones' sentences come to this much.
const MAX_TOLD_BYTES: usize = 2 << 20;

/// A report shows so many steps of an entry that has a summary, half from its start and half from its end.
const MAX_STEPS: usize = 40;

/// One entry in plain sentences.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Happening {
    pub seq: u64,
    #[schema(format = DateTime)]
    pub at: String,
    /// The outcome in one line.
    pub headline: String,
    /// Each step, with the dice.
    pub sentences: Vec<String>,
    /// The headline stands for all the sentences, and is not merely the first of them.
    #[serde(skip)]
    pub is_summarised: bool,
    #[serde(skip)]
    pub has_dice: bool,
    /// The place in `sentences`, from 0, of the story that the moderator published. That is in Markdown.
    pub story: Option<usize>,
    /// How many pictures go with its message. `/entries/{seq}/pictures/1` is the first.
    #[serde(skip_serializing_if = "is_default")]
    pub pictures: usize,
    /// The ruling that voided it.
    pub voided_by: Option<u64>,
    /// The entry that it was played again in place of.
    pub replays: Option<u64>,
}

/// The entries after `after`, and how many of the earliest are left out for length.
pub(super) fn since(
    campaign: &Campaign,
    reader: &Reader,
    after: u64,
    history: &dyn History,
) -> Verdict<(Vec<Happening>, u64)> {
    let mut skipped = after.max(campaign.seq().saturating_sub(MAX_ENTRIES));
    let (mut happened, mut bytes, mut finished) = (VecDeque::new(), 0, Vec::new());
    let mut is_preparing =
        campaign.setting().scenario.holds_orders() && campaign.at(skipped.max(1), history)?.turn() == 0;
    let size = |told: &Happening| told.sentences.iter().map(String::len).sum::<usize>();
    let seen = |entry: Entry| campaign.filter(entry, reader);
    history.each(skipped + 1..=campaign.seq(), &mut |entry| {
        let (seq, at, replays, voided_by) = (entry.seq, entry.at.clone(), entry.replays, campaign.voided_by(entry.seq));
        let entry = seen(entry);
        let (told, pictures) = (narrate(campaign, &entry), entry.pictures().len());
        let is_known = match replays.filter(|original| *original <= after) {
            Some(original) => narrate(campaign, &seen(history.entry(original)?)).sentences == told.sentences,
            None => false,
        };
        // A void entry's stand-in tells it as it now is.
        if !told.has_news || is_known || campaign.stand_in(seq).is_some() {
            return Ok(());
        }
        let (headline, is_summarised) = (told.outcome(), told.summary.is_some());
        let told = Happening {
            seq,
            at,
            headline,
            sentences: told.sentences,
            is_summarised,
            has_dice: told.has_dice,
            story: told.story,
            pictures,
            voided_by,
            replays,
        };
        // A published turn leads its letter. Who was done is no news by then, nor how the table was prepared.
        is_preparing &= !entry.has_event(TableEventKind::PhaseBegan);
        if entry.has_event(TableEventKind::Published) {
            happened.retain(|earlier: &Happening| !finished.contains(&earlier.seq));
            bytes = happened.iter().map(size).sum();
        } else if entry.command.kind() == "done" || is_preparing && entry.has_event(TableEventKind::Revised) {
            finished.push(seq);
        }
        bytes += size(&told);
        while let Some(earliest) = happened.pop_front_if(|_| bytes > MAX_TOLD_BYTES) {
            (bytes, skipped) = (bytes - size(&earliest), earliest.seq);
        }
        happened.push_back(told);
        Ok(())
    })?;
    Ok((happened.into(), skipped - after))
}

impl Happening {
    /// What is told under "What happened", after its number.
    pub(super) fn news(&self) -> String {
        let void = self.voided_by.map(|ruling| format!("[VOID by ruling {ruling}] "));
        let remark = void.or_else(|| self.replays.map(|seq| format!("[in place of {seq}] "))).unwrap_or_default();
        remark + &*if self.is_summarised { self.headline.clone() } else { self.sentences.join("\n") }
    }

    /// What follows at the end of the report.
    pub(super) fn details(&self) -> Option<String> {
        let adds_something = self.is_summarised && self.has_dice && self.sentences != [self.headline.as_str()];
        (adds_something && self.voided_by.is_none()).then(|| {
            let Some(left_out @ 2..) = self.sentences.len().checked_sub(MAX_STEPS) else {
                return self.sentences.join("\n");
            };
            let (first, rest) = self.sentences.split_at(MAX_STEPS / 2);
            format!("{}\n({left_out} steps are left out here.)\n{}", first.join("\n"), rest[left_out..].join("\n"))
        })
    }
}
