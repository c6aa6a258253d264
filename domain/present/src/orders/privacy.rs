//! Knows the ways in which people say that something is not for everyone.

use ledger_engine::text::nearest;

use super::Language;
use super::chat::is_jumbled;
use super::english::{CONVERSATIONAL, Clause, GREETINGS, NEGATIONS, PRIVACY, clauses, ends_sentence, words};
use super::tokens::key;
use super::vocabulary::NameKind;

/// A heading over secret orders that has no colon is at most this long.
const MAX_HEADING_WORDS: usize = 5;
/// A nickname shares so many letters with the start of a name.
const NICKNAME_LETTERS: usize = 3;
const OTHERS: &str =
    "others, anyone, anybody, everyone, else, the rest, him, her, them, players, enemy, nobody, no one";

impl Language<'_> {
    /// Whether chat says that the orders beside it are not for everyone: "Sealed orders:", "please keep these hidden".
    pub fn asks_for_secrecy(&self, text: &str) -> bool {
        let is_heading = text.ends_with(':') || words(text).count() <= MAX_HEADING_WORDS && !ends_sentence(text);
        let calls_them_secret = |clause: Clause| {
            let is_of_orders = clause.has("order, orders, moves, these, following, below, above")
                || clause.has("keep, kept, treat, stay, stays, do, make, roll") && clause.has("this, that, it, them")
                || clause.has("this is, that is, thats, one is, bit is, part is, move is, please");
            has_secret_word(&clause) && (is_heading || is_of_orders || clause.words.len() <= 2)
        };
        let names_a_round =
            text.contains(':') && words(text).next().is_some_and(|first| nearest(&first, ["seal"]).is_some());
        names_a_round || clauses(text).any(calls_them_secret) || self.confides(text)
    }

    /// Whether a text says that it is for one reader, or must be kept from another.
    pub(super) fn confides(&self, text: &str) -> bool {
        self.marks_private(text) || clauses(text).any(|clause| self.forbids_telling(&clause))
    }

    /// Whether a few words mark a text as one player's: "(private, Bo only)", "this bit is just for Cy".
    pub(super) fn marks_private(&self, text: &str) -> bool {
        clauses(text).any(|clause| {
            let all = &clause.words;
            let is_marked = clause.has("only, eyes") && !clause.has("if only") || has_secret_word(&clause);
            let is_sentence = all.iter().any(|word| CONVERSATIONAL.has(word) && word != "is");
            let is_label = all.len() <= MAX_HEADING_WORDS + 1 && is_marked && !is_sentence;
            let is_restricted = |at: usize| {
                let (before, after) = (&all[..at], &all[at + 1..]);
                let before = before.strip_suffix(&["the".to_owned()]).unwrap_or(before);
                match before {
                    [.., word, link] if link == "for" && ["just", "only", "not", "meant"].contains(&&**word) => true,
                    [.., link] if link == "for" || link == "to" => {
                        after.iter().take(2).any(|word| ["only", "alone", "eyes"].contains(&&**word))
                    }
                    _ => false,
                }
            };
            (0..all.len()).any(|at| self.names_a_reader(&all[at]) && (is_label || is_restricted(at)))
        })
    }

    fn forbids_telling(&self, clause: &Clause) -> bool {
        let names_others = clause.has(OTHERS) || clause.words.iter().any(|word| self.names_a_reader(word));
        let is_command = !clause.has("i dont, i do not, i never, we dont, you dont, you never, tell me, show me");
        let tells = ["tell", "show", "reveal", "share", "forward", "mention", "publish", "post", "copy", "breathe"];
        let is_forbidden =
            |pair: &[String]| ["dont", "not", "never"].contains(&&*pair[0]) && tells.contains(&&*pair[1]);
        let must_not = "mustnt, shouldnt, must not, should not, cant let, dont let, do not let, dont want, do not want, \
            id rather, nobody else, no one else, not to";
        clause.words.windows(2).any(is_forbidden) && is_command
            || clause.has(must_not) && clause.has("see, seeing, know, knowing, read, find out") && names_others
            || clause.has("keep, kept")
                && (clause.has("to yourself, quiet, dark, under wraps, under your hat")
                    || clause.has("this from, these from, it from, that from") && names_others)
            || clause.has("between us, between ourselves, between the two")
                && clause.has("this, just, keep, stay, stays, only, strictly")
            || clause.has(
                "between you and me, between you and i, between me and you, off the record, not a word, your eyes only, \
                 for your eyes, just for you, for you only, for you alone, mums the word, tell nobody, tell no one, \
                 not for the others, not for everyone, not for publication, not public",
            )
    }

    /// A seat's name, perhaps with the `s` of "Bo's".
    fn names_a_reader(&self, word: &str) -> bool {
        let is_seat = |word: &str| word != "me" && self.vocabulary.sort_of(word) == Some(NameKind::Seat);
        is_seat(word) || word.strip_suffix('s').is_some_and(is_seat)
    }

    /// The other player whom a text opens by addressing, by name or nickname: "Hi Bo,", "Bobby, listen".
    pub(super) fn addressee(&self, text: &str) -> Option<String> {
        let opening = text.split([',', ':', '!', '—', '–', '\n']).next()?;
        let mut rest = words(opening).skip_while(|word| GREETINGS.has(word));
        let called = rest.next().filter(|_| rest.next().is_none())?;
        let is_known = self.vocabulary.sort_of(&called).is_some() || CONVERSATIONAL.has(&called);
        let is_like = |name: &str| {
            let name = key(name);
            let shared = name.chars().zip(called.chars()).take_while(|(one, other)| one == other).count();
            let left_over = called.chars().count() - shared;
            let is_pet_name = called.ends_with(['y', 'e', 'o', 's']) && left_over <= 3 || left_over == 0;
            name == called || !is_known && shared >= NICKNAME_LETTERS && is_pet_name
        };
        let mut others = self.campaign.seats().iter().filter(|seat| Some(&seat.id) != self.seat.as_ref());
        others.find(|seat| seat.name.split(' ').chain([&*seat.id]).any(is_like)).map(|seat| seat.id.to_string())
    }
}

/// "Secret" counts, but not in "no secrets"; nor does the "pm" of a time.
fn has_secret_word(clause: &Clause) -> bool {
    clause.words.iter().enumerate().any(|(at, word)| {
        let before = &clause.words[at.saturating_sub(3)..at];
        let is_other_sense = match (before.last(), word.as_str()) {
            (Some(last), "pm") => last.starts_with(char::is_numeric),
            (last, "confidence") => last.is_none_or(|last| !["in", "strict", "strictest"].contains(&&**last)),
            _ => false,
        };
        (PRIVACY.has(word) || is_jumbled(word, "seal")) && !is_other_sense && !before.iter().any(|it| NEGATIONS.has(it))
    })
}
