//! Every key of the one tree. Numbers are big-endian, so that keys sort as their numbers do.
//!
//! | Prefix | Then | Value |
//! |---|---|---|
//! | (none) | | the name of the journal's present generation; no scan or backup meets it |
//! | `a` | | the text of the file `admin-token` |
//! | `b` | | the store's revision, which every commit writes |
//! | `c` | campaign id | its number, seed secret, contacts and listing |
//! | `e` | number, seq | the entry, as `log/stored.rs` lays it out |
//! | `f` | position of the last of them | the entries of one group of commits, in the feed's order |
//! | `g` | number, seq | a snapshot of the game |
//! | `i` | number, digest of caller and key | digest of the request, then the first answer |
//! | `k` | | the signing key |
//! | `m` | number, seq | a snapshot of the state of the record |
//! | `n` | number | nothing: marks the number of an erased campaign, which is never used again |
//! | `o` | number, seq | the text from which an entry was made |
//! | `p` | number | nothing: marks an import or an erasure that has not finished |
//! | `q` | | nothing: marks a restore whose campaigns do not all have new seeds yet |
//! | `r` | | the service's last run |
//! | `t` | digest of a token | what it grants |
//! | `u` | digest of a read-only token | the campaigns that it reads |
//! | `x` | keyspace name, 0, key | whatever the keyspace's owner keeps |
//! | `~` | another key, index | one chunk of that key's value |

use std::ops::RangeInclusive;

use ledger_engine::record::Digest;

pub type Key = Vec<u8>;

pub const ADMIN_TOKEN: &[u8] = b"a";
pub const CAMPAIGNS: &[u8] = b"c";
pub const FEED: &[u8] = b"f";
/// Chunks sort after every other key.
pub const CHUNKS: &[u8] = b"~";
pub const ENTRIES: &[u8] = b"e";
pub const ERASED: &[u8] = b"n";
pub const GENERATION: &[u8] = b"";
pub const READ_TOKENS: &[u8] = b"u";
pub const RESTORING: &[u8] = b"q";
pub const REVISION: &[u8] = b"b";
pub const RUN: &[u8] = b"r";
pub const KEYSPACES: &[u8] = b"x";
pub const SIGNING_KEY: &[u8] = b"k";
pub const UNFINISHED: &[u8] = b"p";
pub const TOKENS: &[u8] = b"t";

pub fn campaign(id: &str) -> Key {
    [CAMPAIGNS, id.as_bytes()].concat()
}

pub fn entry(number: u64, seq: u64) -> Key {
    numbered(ENTRIES[0], number, &seq.to_be_bytes())
}

pub fn entries(number: u64, seqs: &RangeInclusive<u64>) -> RangeInclusive<Key> {
    entry(number, *seqs.start())..=entry(number, *seqs.end())
}

pub fn erased(number: u64) -> Key {
    numbered(ERASED[0], number, &[])
}

pub fn feed(position: u64) -> Key {
    numbered(FEED[0], position, &[])
}

pub fn idempotency(number: u64, key: &Digest) -> Key {
    numbered(b'i', number, &key.0)
}

pub fn source(number: u64, seq: u64) -> Key {
    numbered(b'o', number, &seq.to_be_bytes())
}

pub fn unfinished(number: u64) -> Key {
    numbered(UNFINISHED[0], number, &[])
}

pub fn game(number: u64, seq: u64) -> Key {
    numbered(b'g', number, &seq.to_be_bytes())
}

pub fn record(number: u64, seq: u64) -> Key {
    numbered(b'm', number, &seq.to_be_bytes())
}

pub fn token(digest: &Digest) -> Key {
    [TOKENS, &digest.0].concat()
}

pub fn read_token(digest: &Digest) -> Key {
    [READ_TOKENS, &digest.0].concat()
}

pub fn chunk(key: &[u8], index: u32) -> Key {
    [CHUNKS, key, &index.to_be_bytes()].concat()
}

/// The prefixes of all that is kept under a campaign's number.
pub fn all_of(number: u64) -> [Key; 5] {
    [b'e', b'g', b'i', b'm', b'o'].map(|prefix| numbered(prefix, number, &[]))
}

/// Whether a key's value, or the value that it is a chunk of, can be made again from the entries.
pub fn is_cache(key: &[u8]) -> bool {
    matches!(key.strip_prefix(CHUNKS).unwrap_or(key), [b'g' | b'm', ..])
}

/// The first key after this one.
pub fn after(key: &[u8]) -> Key {
    [key, &[0]].concat()
}

/// The first key after all that start with `prefix`.
pub fn beyond(prefix: &[u8]) -> Key {
    let last = prefix.iter().rposition(|byte| *byte < u8::MAX).expect("every prefix starts with a letter");
    [&prefix[..last], &[prefix[last] + 1]].concat()
}

/// The number with which a key ends.
pub fn last_number(key: &[u8]) -> u64 {
    key.last_chunk().copied().map_or(0, u64::from_be_bytes)
}

/// The number of the campaign whose entry this is the key of.
pub fn campaign_of_entry(key: &[u8]) -> Option<u64> {
    key.strip_prefix(ENTRIES)?.first_chunk().copied().map(u64::from_be_bytes)
}

fn numbered(prefix: u8, number: u64, rest: &[u8]) -> Key {
    [&[prefix][..], &number.to_be_bytes(), rest].concat()
}
