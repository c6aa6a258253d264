//! An entry as it is stored, from which most readers are served with no parsing.
//!
//! | Bytes | Hold |
//! |---|---|
//! | 4 | CRC-32 of the key and of all that follows |
//! | 1 | 1 if the entry has a secret, else 0 |
//! | 1 | the edition of the wording of its sentences, or 0 if they are not stored |
//! | 4 | the length of the entry's JSON |
//! | | the entry's JSON |
//! | | the words of its notes, as a JSON object; or, if it has a secret, its [`Redactions`] |

use std::io::Write as _;

use ledger_engine::campaign::{Campaign, Describe, Period};
use ledger_engine::record::{Entry, Notes, Reader};
use serde::Serialize;

use super::redactions::Redactions;
use crate::kv::{Key, keys, to_json};

const HEAD_BYTES: usize = 10;
/// Raise it when sentences are reworded or laid out anew, and those stored before are no longer used.
const WORDING: u8 = 9;
/// That of the example campaigns' sentences in this wording.
#[cfg(test)]
pub(super) const WORDING_DIGEST: &str = "a731ffcdb911e48a";
/// Longer sentences mostly repeat a long message.
const MAX_SENTENCES_BYTES: usize = 16 << 10;
/// Packing so many entries takes over a millisecond, and is worth more threads.
pub(crate) const MANY: usize = 64;

/// Entries as they will be stored, each under its key.
pub(crate) type Packed = Vec<(Key, Vec<u8>)>;

pub(crate) struct StoredEntry<'a> {
    seq: u64,
    has_secret: bool,
    json: &'a [u8],
    sentences: Option<&'a [u8]>,
}

/// The part of an entry's notes that is stored. The rest follows from the state of the record.
#[derive(Serialize)]
pub(super) struct Words {
    headline: String,
    text: String,
}

impl Words {
    /// As JSON, if they are worth storing.
    pub fn json_of(notes: Notes) -> Option<Vec<u8>> {
        (notes.text.len() <= MAX_SENTENCES_BYTES).then(|| to_json(&Words::from(notes)))
    }
}

impl From<Notes> for Words {
    fn from(Notes { headline, text, .. }: Notes) -> Words {
        Words { headline, text }
    }
}

/// `campaign` is as it stands after these entries, and `number` is its number in the store.
pub(crate) fn pack_all(number: u64, entries: &[Entry], campaign: &Campaign, describe: Describe) -> Packed {
    let pack_one = |entry: &Entry| {
        let key = keys::entry(number, entry.seq);
        let bytes = pack(&key, entry, campaign, describe);
        (key, bytes)
    };
    let pack_each = |entries: &[Entry]| -> Packed { entries.iter().map(pack_one).collect() };
    if entries.len() < MANY {
        return pack_each(entries);
    }
    let (first, second) = entries.split_at(entries.len() / 2);
    std::thread::scope(|scope| {
        let helper = scope.spawn(|| pack_each(second));
        let mut packed = pack_each(first);
        packed.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        packed
    })
}

/// `campaign` is as it stands after the entry, or after the entry's commit.
pub(crate) fn pack(key: &[u8], entry: &Entry, campaign: &Campaign, describe: Describe) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(1024);
    bytes.resize(HEAD_BYTES, 0);
    serde_json::to_writer(&mut bytes, entry).expect("an entry is plain JSON");
    let length = (bytes.len() - HEAD_BYTES) as u32;
    let has_secret = entry.items().any(|item| item.audience().is_some());
    bytes[4] = has_secret.into();
    bytes[6..HEAD_BYTES].copy_from_slice(&length.to_be_bytes());
    let words = |seen: &Entry| Words::json_of(describe(campaign, seen));
    if let Some(sentences) =
        if has_secret { Redactions::pack(entry, &bytes[HEAD_BYTES..], words) } else { words(entry) }
    {
        bytes[5] = WORDING;
        bytes.extend(sentences);
    }
    let checksum = checksum(key, &bytes[4..]);
    bytes[..4].copy_from_slice(&checksum);
    bytes
}

fn checksum(key: &[u8], rest: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(key);
    hasher.update(rest);
    hasher.finalize().to_be_bytes()
}

impl<'a> StoredEntry<'a> {
    /// `None` if the bytes are not what was stored under this key.
    pub fn unpack(key: &[u8], bytes: &'a [u8]) -> Option<StoredEntry<'a>> {
        let (head, rest) = bytes.split_first_chunk::<HEAD_BYTES>()?;
        let (json, sentences) = rest.split_at_checked(u32::from_be_bytes(*head.last_chunk()?) as usize)?;
        let (seq, has_secret, sentences) =
            (keys::last_number(key), head[4] != 0, (head[5] == WORDING).then_some(sentences));
        (head[..4] == checksum(key, &bytes[4..])).then_some(StoredEntry { seq, has_secret, json, sentences })
    }

    pub fn len(&self) -> usize {
        self.json.len()
    }

    pub fn entry(&self) -> Option<Entry> {
        serde_json::from_str(std::str::from_utf8(self.json).ok()?).ok()
    }

    /// Its time, unless that needs parsing. The JSON starts with `campaign`, which has no quote in it, `seq` and `at`.
    fn at(&self) -> Option<&str> {
        let mut parts = self.json.split(|byte| *byte == b'"');
        let (name, at) = (parts.nth(7)?, parts.nth(1)?);
        str::from_utf8(at).ok().filter(|at| name == b"at" && !at.contains('\\'))
    }

    /// Appends the entry as `reader` may see it, as far as the words of its notes. If those are not stored, it appends
    /// nothing.
    fn splice(&self, campaign: &Campaign, reader: &Reader, out: &mut Vec<u8>) -> Option<()> {
        let (json, mut words) = (self.json.strip_suffix(b"}")?, self.sentences?);
        if self.has_secret {
            words = Redactions::unpack(words)?.redact(json, reader, campaign.is_opened(self.seq), out)?;
        } else {
            out.extend_from_slice(json);
        }
        out.extend_from_slice(br#","notes":"#);
        out.extend_from_slice(words);
        out.pop().map(drop)
    }

    /// Appends the JSON of what [`Campaign::annotate`] gives. `period` is the entry's.
    pub fn show(
        &self,
        campaign: &Campaign,
        period: &Period,
        reader: &Reader,
        describe: Describe,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        let played_at = campaign.first_played(self.seq).or_else(|| self.at());
        let Some(played_at) = played_at.filter(|_| self.splice(campaign, reader, out).is_some()) else {
            out.extend(to_json(&campaign.annotate(self.entry()?, reader, describe)));
            return Some(());
        };
        let Period { turn, phase, .. } = period;
        write!(out, r#","turn":{turn},"phase":"#).ok()?;
        serde_json::to_writer(&mut *out, phase).ok()?;
        out.extend_from_slice(br#","played_at":"#);
        serde_json::to_writer(&mut *out, played_at).ok()?;
        if let Some(ruling) = campaign.voided_by(self.seq) {
            write!(out, r#","voided_by":{ruling}"#).ok()?;
            campaign.stand_in(self.seq).map_or(Ok(()), |seq| write!(out, r#","stand_in":{seq}"#)).ok()?;
        }
        out.extend_from_slice(b"}}");
        Some(())
    }
}
