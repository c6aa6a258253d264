//! A person's one public name across campaigns. It is kept beside the record, so it can be changed or taken away.

use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::text::fold;
use crate::{Rejection, Verdict};

/// Two handles are one person's if they differ only in case, accents, spaces, hyphens and underscores.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct PlayerHandle {
    text: Box<str>,
    key: Box<str>,
}

impl PlayerHandle {
    pub const MAX_CHARS: usize = 40;

    /// Reads a handle as people write one, perhaps with an `@` before it. Blank text is none.
    pub fn read(text: &str) -> Verdict<Option<PlayerHandle>> {
        let refuse = |detail: &str| Err(Rejection::refused("invalid_handle", detail));
        let words = text.trim().trim_start_matches('@').split_whitespace();
        let text: String = words.collect::<Vec<_>>().join(" ").nfc().collect();
        // These can make one handle look like another.
        let turns_text = |letter: char| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if text.is_empty() {
            Ok(None)
        } else if text.nfkc().any(|letter| letter == '@') {
            refuse("a handle is public, so it cannot be an email address or hold an `@`; give a name such as `Ann`")
        } else if text.chars().count() > Self::MAX_CHARS
            || !text.contains(char::is_alphanumeric)
            || text.contains(|letter: char| letter.is_control() || turns_text(letter))
        {
            refuse(&format!("a handle is up to {} characters, with at least one letter or digit", Self::MAX_CHARS))
        } else {
            Ok(Some(text.into()))
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The same for every spelling.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Refuses it for a seat if the campaign's `others` have it.
    pub fn check_free<'a>(&self, mut others: impl Iterator<Item = &'a PlayerHandle>) -> Verdict {
        if others.any(|other| other.key == self.key) {
            let detail = format!("another seat of this campaign has the handle `{self}`; a person counts once in each");
            return Err(Rejection::conflict("handle_taken", detail));
        }
        Ok(())
    }
}

/// For a handle that has been stored. Outside input goes through [`PlayerHandle::read`].
impl From<String> for PlayerHandle {
    fn from(text: String) -> PlayerHandle {
        PlayerHandle { key: fold(&text).into(), text: text.into() }
    }
}

impl From<PlayerHandle> for String {
    fn from(handle: PlayerHandle) -> String {
        handle.text.into()
    }
}

impl fmt::Display for PlayerHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handle_is_one_however_it_is_typed() {
        for typed in ["Zoë Ng", " @zoe_ng ", "ZOE\u{308}\u{a0} NG", "zoe-ng"] {
            assert_eq!(PlayerHandle::read(typed).unwrap().unwrap().key(), "zoeng", "{typed}");
        }
        assert_eq!(PlayerHandle::read(" @Zoe\u{308}\n Ng").unwrap().unwrap().as_str(), "Zoë Ng");
        assert_eq!(PlayerHandle::read(" "), Ok(None));
    }

    #[test]
    fn no_handle_is_an_address_or_too_long() {
        let (longest, too_long) = ("é".repeat(40), "é".repeat(41));
        assert!(PlayerHandle::read(&longest).is_ok());
        for typed in ["ann@example.org", "Ann <ann＠example.org>", "..", "a\u{0}", "\u{202e}nnA", &too_long] {
            assert_eq!(PlayerHandle::read(typed).unwrap_err().code, "invalid_handle", "{typed}");
        }
    }
}
