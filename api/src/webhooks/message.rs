//! What is posted for an entry, signed as the Standard Webhooks specification says.

use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::{DateTime, Utc};
use hmac::{Hmac, KeyInit, Mac};
use ledger_domain::record::Entry;
use serde_json::{Value, json};
use sha2::Sha256;

use super::{Format, Signed};

const SECRET_PREFIX: &str = "whsec_";
/// Discord refuses a message of over 2,000 characters.
const MAX_DISCORD_UNITS: usize = 1990;
/// Discord's flag for a message whose links get no preview.
const SUPPRESS_EMBEDS: u32 = 1 << 2;

pub(super) struct Message {
    pub headers: [(&'static str, String); 3],
    pub body: String,
}

pub fn new_secret() -> String {
    format!("{SECRET_PREFIX}{}", BASE64_STANDARD.encode(rand::random::<[u8; 32]>()))
}

impl Message {
    /// `entry` is as the webhook's view shows it. The id is the same at every attempt, and the timestamp is not.
    pub fn new(signed: &Signed, campaign_name: &str, entry: &Entry, now: DateTime<Utc>) -> Message {
        let body = match signed.webhook.format {
            Format::Standard => json!({"type": "entry.recorded", "timestamp": entry.at, "data": entry}),
            Format::Discord => discord(campaign_name, entry.seq, entry.notes.as_ref().map_or("", |notes| &notes.text)),
        };
        let (id, timestamp, body) =
            (format!("msg_{}_{}", signed.webhook.id, entry.seq), now.timestamp(), body.to_string());
        let signature = sign(&signed.secret, &id, timestamp, &body);
        let headers =
            [("webhook-id", id), ("webhook-timestamp", timestamp.to_string()), ("webhook-signature", signature)];
        Message { headers, body }
    }
}

fn sign(secret: &str, id: &str, timestamp: i64, body: &str) -> String {
    let key = BASE64_STANDARD.decode(secret.trim_start_matches(SECRET_PREFIX)).expect("we made this secret");
    let mut mac = Hmac::<Sha256>::new_from_slice(&key).expect("HMAC takes a key of any length");
    mac.update(format!("{id}.{timestamp}.{body}").as_bytes());
    format!("v1,{}", BASE64_STANDARD.encode(mac.finalize().into_bytes()))
}

/// `allowed_mentions` is what keeps `@everyone` in a player's text from pinging anybody.
fn discord(campaign_name: &str, seq: u64, text: &str) -> Value {
    let whole = format!("**{}** #{seq}: {}", plain(campaign_name), plain(text));
    let mut units = 0;
    let cut = whole.char_indices().find(|(_, letter)| {
        units += letter.len_utf16();
        units > MAX_DISCORD_UNITS
    });
    let content = cut.map_or(whole.clone(), |(end, _)| format!("{}…", &whole[..end]));
    json!({"content": content, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS})
}

/// Text on one line with no Markdown in force, so that a player cannot make it look like a second entry.
fn plain(text: &str) -> String {
    let mut plain = String::new();
    for letter in text.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        plain.extend("\\*_~`|[]<>".contains(letter).then_some('\\'));
        plain.push(letter);
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The signature was made by the specification's own Python library, `standardwebhooks`.
    #[test]
    fn a_signature_is_the_reference_librarys() {
        let signature = sign("whsec_Y2FtcGFpZ24gbGVkZ2VyIHRlc3Qga2V5", "msg_1_8", 1_798_192_800, r#"{"roll":"2d6"}"#);
        assert_eq!(signature, "v1,4Rc/lRcLAg/mP66pS+Lb9AKuGnHcQ6o2uS5suOOnNz8=");
    }

    #[test]
    fn a_discord_message_is_plain_short_and_pings_nobody() {
        let message = discord("Acre_1", 8, "Bo said: @everyone <@&5>\n**Acre** [won](x)");
        assert_eq!(message["content"], r"**Acre\_1** #8: Bo said: @everyone \<@&5\> \*\*Acre\*\* \[won\](x)");
        assert_eq!(message["allowed_mentions"], json!({"parse": []}));
        let long = discord("Acre", 8, &"🎲".repeat(3000));
        assert!((1900..=2000).contains(&long["content"].as_str().unwrap().encode_utf16().count()));
    }
}
