//! Pictures that people bring. They are kept beside the record, which holds only their SHA-256.
//!
//! Each is kept under its sender, so naming a digest neither fetches another's picture nor tells that there is one.

pub mod archive;
mod scaling;

use base64::prelude::{BASE64_STANDARD, Engine};
use ledger_engine::campaign::History;
use ledger_engine::table::Game;

use crate::erasure::key;
use crate::prelude::*;
pub use scaling::{Image, MAX_FILE_BYTES, Purpose};

/// Both are by campaign, sender and digest. The sizes can be counted without reading a picture.
const IMAGES: Keyspace = Keyspace("images");
const SIZES: Keyspace = Keyspace("image-sizes");
const MAX_BYTES_EACH: usize = 64 << 20;

fn prefix(campaign: &str, sender: &Actor) -> String {
    key(campaign, &format!("{}\0", Actor::or_moderator(sender.seat())))
}

/// Whether `sender` has room for these.
pub fn check_room(ledger: &Ledger, campaign: &str, sender: &Actor, images: &[Image]) -> Result<(), Error> {
    let kept = ledger.scan::<usize>(SIZES, prefix(campaign, sender), usize::MAX)?.into_iter().map(|(_, bytes)| bytes);
    if kept.chain(images.iter().map(|image| image.bytes.len())).sum::<usize>() > MAX_BYTES_EACH {
        let detail = format!("one person keeps at most {} MiB of pictures in a campaign", MAX_BYTES_EACH >> 20);
        return Err(Rejection::refused("too_many_pictures", detail).into());
    }
    Ok(())
}

pub fn keep(tx: &mut Transaction, sender: &Actor, image: Image) {
    let key = format!("{}{}", prefix(tx.id(), sender), image.digest());
    tx.batch.put(SIZES, &key, &image.bytes.len());
    tx.batch.put_bytes(IMAGES, key, image.bytes);
}

/// Whether a command may have `pictures`.
pub fn carries_pictures(command: &Value) -> bool {
    command["type"] == "say" || command["type"] == "publish"
}

/// Refuses a message or a story that names a picture which its sender has not uploaded.
pub fn check_named(ledger: &Ledger, campaign: &str, sender: &Actor, command: &Value) -> Result<(), Error> {
    let named = command["pictures"].as_array().filter(|_| carries_pictures(command));
    for digest in named.into_iter().flatten().filter_map(Value::as_str) {
        if ledger.get_bytes(SIZES, prefix(campaign, sender) + digest)?.is_none() {
            let detail = "you have not uploaded this picture; post it to `/images`, and give the `image` of the answer";
            return Err(Rejection::refused("unknown_image", detail).at("pictures").at("command").into());
        }
    }
    Ok(())
}

/// A picture of the message in entry `seq`, if `reader` may read that. They count from 1.
pub fn of_entry(
    ledger: &Ledger,
    campaign: &Campaign,
    history: &dyn History,
    reader: &Reader,
    (seq, number): (u64, usize),
) -> Result<Image, Error> {
    campaign.check_seq(seq)?;
    let entry = campaign.filter(history.entry(seq)?, reader);
    let missing = |detail: &str| Rejection::missing("unknown_picture", detail);
    let digest = entry.pictures().into_iter().nth(number.wrapping_sub(1));
    let digest = digest.ok_or_else(|| missing("this entry has no such picture that you may see"))?;
    let image = get(ledger, &campaign.setup().id, &entry.actor, &digest)?;
    Ok(image.ok_or_else(|| missing("this picture stayed behind when the campaign was imported"))?)
}

fn get(ledger: &Ledger, campaign: &str, sender: &Actor, digest: &Digest) -> Result<Option<Image>, Error> {
    Ok(ledger.get_bytes(IMAGES, format!("{}{digest}", prefix(campaign, sender)))?.map(|bytes| Image { bytes }))
}

/// The sender and digest of each of a campaign's.
pub fn list(ledger: &Ledger, campaign: &str) -> Result<Vec<(Actor, Digest)>, Error> {
    let keys = ledger.scan::<usize>(SIZES, key(campaign, ""), usize::MAX)?.into_iter().map(|(key, _)| key);
    let named = keys.filter_map(|key| {
        let mut parts = std::str::from_utf8(&key).ok()?.rsplit('\0');
        let digest = serde_json::from_value(parts.next()?.into()).ok()?;
        Some((parts.next()?.into(), digest))
    });
    Ok(named.collect())
}

/// One of the moderator's, if it is that of the map, or of a piece or a card that `reader` sees in `seen`.
pub fn of_table(
    ledger: &Ledger,
    campaign: &str,
    seen: &Game,
    reader: &Reader,
    digest: &Digest,
) -> Result<Image, Error> {
    let (scenario, table) = (&seen.setting.scenario, &seen.table);
    let is_seen = |name: &str| {
        let hands =
            table.seats.iter().map(|seat| table.cards.hand(seat)).flat_map(|it| it.cards.iter().chain(&it.face_up));
        let mut cards =
            hands.chain(table.cards.decks().values().flat_map(|deck| deck.discards.iter().chain(&deck.removed)));
        table.pieces.values().any(|piece| piece.kind == name)
            || table
                .sightings(reader)
                .values()
                .any(|it| it.facts.get("kind").and_then(|kind| kind.text()) == Some(name))
            || cards.any(|card| table.cards.kind(card) == name)
    };
    let may_see = *reader == Reader::Moderator
        || scenario.map.image.as_ref().is_some_and(|map| map.image == *digest)
        || scenario.pictures.iter().any(|(name, image)| image == digest && is_seen(name));
    let image = if may_see { get(ledger, campaign, &Actor::Moderator, digest)? } else { None };
    Ok(image.ok_or_else(|| Rejection::missing("unknown_image", "there is no such image that you may see"))?)
}

/// Gives the moderator's images as `data:` addresses, for a map that must stand alone.
pub fn inline<'a>(ledger: &'a Ledger, campaign: &'a Campaign) -> impl Fn(&Digest) -> Option<String> + 'a {
    |digest| Some(get(ledger, &campaign.setup().id, &Actor::Moderator, digest).ok()??.data_url())
}

impl Image {
    pub fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.media_type(), BASE64_STANDARD.encode(&self.bytes))
    }
}
