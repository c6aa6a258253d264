//! What an audit proved and what it did not, in words for a player.

use std::fmt;

use crate::record::PublicKey;

/// How many entries a summary lists of those that today's rules would decide differently.
const MAX_LISTED: usize = 20;

/// The export is not what an honest ledger would have written.
#[derive(Debug, Clone, PartialEq)]
pub struct Broken {
    /// The first bad entry, unless the fault is with the file as a whole.
    pub seq: Option<u64>,
    pub why: String,
}

/// An entry that today's rules would decide differently.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub seq: u64,
    pub how: String,
}

/// What was checked in a sound export.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Findings {
    pub name: String,
    pub entries: u64,
    pub key: PublicKey,
    pub key_pinned: bool,
    /// The keys of the hosts that the campaign was imported from.
    pub former_keys: Vec<PublicKey>,
    /// The entries for which a kept receipt was checked.
    pub receipts: Vec<u64>,
    /// Why each of the other receipts, or the key that was expected, proves nothing, one way or the other.
    pub unchecked: Vec<String>,
    /// Commands and events that this export hides.
    pub hidden: u64,
    /// Dice and cards that were checked against their seeds.
    pub dice: u64,
    pub cards: u64,
    /// Entries whose chance the host could have foreseen.
    pub without_luck: u64,
    pub supplied_dice: u64,
    pub supplied_cards: u64,
    /// Entries in which a moderator changed the table by hand.
    pub overrides: u64,
    /// Entries that a moderator sent for a seat.
    pub for_seats: u64,
    pub by_bots: u64,
    pub rulings: u64,
    /// Rolls in void entries, and those of their dice that no stand-in kept.
    pub void_rolls: u64,
    pub void_dice: u64,
    /// Chains of seeds begun after entry 1.
    pub commitments: u64,
    /// Whether the export held enough for the rules to be run again.
    pub rules_run: bool,
    pub differences: Vec<Difference>,
}

impl Findings {
    fn proved(&self) -> Vec<String> {
        let mut lines = vec![
            format!(
                "The host signed {}, and none has been changed, left out or moved since.",
                count(self.entries, "entry", "entries")
            ),
            format!(
                "{} and {} came from seeds that the host was bound to beforehand.",
                count(self.dice, "die", "dice"),
                count(self.cards, "card", "cards")
            ),
        ];
        lines.extend(self.key_pinned.then(|| "It is signed by the key that you gave.".into()));
        lines.extend(
            self.receipts
                .iter()
                .max()
                .map(|seq| format!("History up to entry {seq} is the same as when you got your receipt.")),
        );
        lines.extend(
            (self.rules_run && self.differences.is_empty())
                .then(|| "Today's rules decide every entry as it was decided.".into()),
        );
        lines
    }

    fn not_proved(&self) -> Vec<String> {
        let lines = [
            (!self.rules_run).then(|| {
                let hidden = count(self.hidden, "secret is", "secrets are");
                format!("{hidden} hidden in this copy. They cannot be changed later, but the secret dice, the cards and the rules can be checked only in a moderator's export, or in anyone's once the game has ended.")
            }),
            (self.rules_run && self.hidden > 0)
                .then(|| "That what is still hidden after the game's end is only private messages.".into()),
            self.receipts.is_empty().then(|| "That the host has not rewritten history and signed it again. Give --receipt with a receipt that you kept.".into()),
            (!self.key_pinned).then(|| format!("That the key is your host's. Compare it, or give it with --key: {}", self.key)),
            (self.without_luck > 0).then(|| {
                format!("That the host did not foresee the chance of {} sent with no `luck`.", count(self.without_luck, "entry", "entries"))
            }),
            Some("That the host never refused or delayed an order, sent one in a player's name, or read a secret.".into()),
        ];
        lines.into_iter().flatten().collect()
    }

    fn counts(&self) -> Vec<String> {
        let counts = [
            ("Supplied dice, from a real table", self.supplied_dice),
            ("Supplied cards", self.supplied_cards),
            ("Overrides by a moderator", self.overrides),
            ("Commands sent by a moderator or a deputy for a player", self.for_seats),
            ("Commands sent by a bot", self.by_bots),
            ("Rulings", self.rulings),
            ("Rolls in void entries", self.void_rolls),
            ("Dice that were thrown and no longer count", self.void_dice),
            ("New commitments to seeds", self.commitments),
            ("Moves to another host", self.former_keys.len() as u64),
        ];
        counts.map(|(what, number)| format!("{what}: {number}")).into()
    }
}

fn count(number: u64, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "The record of {:?} is sound.", self.name)?;
        let mut differences: Vec<String> =
            self.differences.iter().take(MAX_LISTED).map(|it| format!("Entry {}: {}", it.seq, it.how)).collect();
        differences
            .extend(self.differences.len().checked_sub(MAX_LISTED + 1).map(|more| format!("And {} more.", more + 1)));
        let sections = [
            ("Proved", self.proved()),
            ("Not proved", self.not_proved()),
            ("Today's rules would decide these differently, as after a rule has been corrected", differences),
            ("On record", self.counts()),
        ];
        for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
            writeln!(f, "\n{title}:")?;
            lines.iter().try_for_each(|line| writeln!(f, "  - {line}"))?;
        }
        Ok(())
    }
}

impl fmt::Display for Broken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seq {
            Some(seq) => write!(f, "entry {seq}: {}", self.why),
            None => f.write_str(&self.why),
        }
    }
}

impl std::error::Error for Broken {}
