//! What is stored with an entry that has secrets, so that each reader's copy is spliced together with no parsing.

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;
use ledger_engine::campaign::opens_at_the_end;
use ledger_engine::record::{Audience, Digest, Entry, Item, Reader};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// Each copy is put into words when the entry is stored. Past so many bytes in all, only the moderator's is.
const MAX_NARRATED_BYTES: usize = 128 << 10;

/// A bit for each of an entry's secrets, which is set if that is hidden.
type Hidden = u128;

/// What is hidden from a reader during the game, and once it has ended.
type HiddenByStage = [Hidden; 2];

#[derive(Serialize, Deserialize)]
pub(super) struct Redactions<'a> {
    /// Each one's place in the entry's JSON, and the digest that stands for it.
    secrets: Vec<(Range<usize>, [u8; 32])>,
    /// The seats that know any of them.
    #[serde(borrow)]
    seats: Vec<(&'a str, HiddenByStage)>,
    others: HiddenByStage,
    /// The words of its notes, each with the copies that they are for.
    #[serde(borrow)]
    words: Vec<(Vec<Hidden>, &'a [u8])>,
}

/// `secrets` has each one's audience, and whether the game's end opens it.
fn hidden_from(secrets: &[(&Audience, bool)], reader: &Reader) -> HiddenByStage {
    [false, true].map(|is_opened| {
        let sees = |(audience, opens): &(&Audience, bool)| reader.is_in(audience) || is_opened && *opens;
        secrets.iter().rev().fold(0, |hidden, secret| hidden << 1 | Hidden::from(!sees(secret)))
    })
}

fn is_secret(item: &Item) -> bool {
    item.audience().is_some()
}

impl<'a> Redactions<'a> {
    /// `json` is the entry's, and `words` puts one copy of it into words.
    pub fn pack(entry: &Entry, json: &[u8], words: impl Fn(&Entry) -> Option<Vec<u8>>) -> Option<Vec<u8>> {
        let found = entry.items().zip(places(json)?).filter(|(item, _)| is_secret(item));
        let (items, places): (Vec<_>, Vec<_>) =
            found.map(|(item, place)| ((item.audience(), opens_at_the_end(item)), place)).unzip();
        if items.len() > Hidden::BITS as usize {
            return None;
        }
        let secrets = places.into_iter().map(|place| (place.clone(), Digest::of(&json[place]).0)).collect();
        let knowers: BTreeSet<_> = items.iter().flat_map(|(audience, _)| audience.iter().flatten()).collect();
        let seats = knowers.into_iter().map(|seat| (seat.as_str(), hidden_from(&items, &Reader::Seat(seat.clone()))));
        let (seats, others) = (seats.collect_vec(), hidden_from(&items, &Reader::Observer));
        let mut copies: BTreeSet<Hidden> =
            seats.iter().flat_map(|(_, hidden)| *hidden).chain(others).chain([0]).collect();
        if copies.len() * json.len() > MAX_NARRATED_BYTES {
            copies.retain(|hidden| *hidden == 0);
        }
        let narrated = copies.into_iter().filter_map(|hidden| {
            let mut copy = entry.clone();
            let secret_items = copy.items_mut().filter(|item| is_secret(item)).enumerate();
            secret_items.filter(|(index, _)| hidden >> index & 1 == 1).for_each(|(_, item)| *item = item.hidden());
            Some((words(&copy)?, hidden))
        });
        let alike = narrated.into_group_map();
        let words = alike.iter().map(|(words, copies)| (copies.clone(), &words[..])).sorted().collect();
        postcard::to_stdvec(&Redactions { secrets, seats, others, words }).ok()
    }

    pub fn unpack(bytes: &'a [u8]) -> Option<Redactions<'a>> {
        postcard::from_bytes(bytes).ok()
    }

    /// Appends the entry's JSON with all hidden that `reader` may not see, and returns the words for that copy. If they are
    /// not stored, it appends nothing.
    pub fn redact(&self, json: &[u8], reader: &Reader, is_opened: bool, out: &mut Vec<u8>) -> Option<&'a [u8]> {
        let hidden = match reader {
            Reader::Moderator => [0, 0],
            Reader::Seat(own) => self.seats.iter().find(|(seat, _)| own == *seat).map_or(self.others, |it| it.1),
            Reader::Observer => self.others,
        }[usize::from(is_opened)];
        let (_, words) = self.words.iter().find(|(copies, _)| copies.contains(&hidden))?;
        let mut done = 0;
        for (_, (place, digest)) in self.secrets.iter().enumerate().filter(|(index, _)| hidden >> index & 1 == 1) {
            out.extend_from_slice(&json[done..place.start]);
            out.extend_from_slice(Item::hidden_text(Digest(*digest)).as_bytes());
            done = place.end;
        }
        out.extend_from_slice(&json[done..]);
        Some(words)
    }
}

/// Where the command and each event lie in an entry's JSON.
fn places(json: &[u8]) -> Option<impl Iterator<Item = Range<usize>>> {
    #[derive(Deserialize)]
    struct Items<'a> {
        #[serde(borrow)]
        command: &'a RawValue,
        events: Vec<&'a RawValue>,
    }
    let Items { command, events } = serde_json::from_slice(json).ok()?;
    Some([command].into_iter().chain(events).map(|item| {
        let start = item.get().as_ptr().addr() - json.as_ptr().addr();
        start..start + item.get().len()
    }))
}
