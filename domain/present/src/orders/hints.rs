//! What to tell the sender of a line that is not an order. A hint mends the spelling, and never changes the meaning.

use std::collections::BTreeSet;

use ledger_engine::campaign::ProposalStatus;
use ledger_engine::chance::Dice;
use ledger_engine::record::Reader;
use ledger_engine::ruleset::Action;
use ledger_engine::text::{nearest, shortened};

use super::Language;
use super::english::{Clause, GREETINGS, NEUTRAL, is_sign_off, words};
use super::grammar::Verb;
use super::line::without_manners;
use super::parser::{MAX_WORDS, Parser};
use super::tokens::{is_blank, key};
use super::vocabulary::NameKind;

/// How many words may come before an order in a line that looks like one: "I would like to roll 2d6".
const MAX_LEADING_WORDS: usize = 5;
const MAX_ANSWER_WORDS: usize = 8;
const UNDO: &str = "`take back` undoes your last order, and `propose strike ENTRY` an older one";
pub(super) const IF_CHAT: &str = "if it is chat, leave it out or put `#` before it";

/// A line without the `-`, `*`, `•` or `1.` that makes it an item of a list.
pub(super) fn without_bullet(line: &str) -> &str {
    let Some((first, rest)) = line.split_once(is_blank) else { return line };
    let is_number = first.trim_start_matches('(').strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u16>().is_ok());
    if is_number || ["-", "–", "*", "•", "·"].contains(&first) { rest.trim_start_matches(is_blank) } else { line }
}

/// The line without its first word, without its first two, and so on, while those are only manners.
fn later_starts(line: &str) -> impl Iterator<Item = &str> {
    let cuts = line.match_indices(is_blank).take(MAX_LEADING_WORDS).map(|(at, _)| line.split_at(at));
    let is_manners = |word: String| word != "no" && NEUTRAL.has(&word) || word == "you";
    cuts.take_while(move |(before, _)| words(before).all(is_manners)).map(|(_, rest)| rest.trim_start())
}

/// The order for a line that is only dice.
fn as_roll(line: &str) -> Option<String> {
    let dice = line.split('#').next()?;
    (dice.contains(['d', 'D']) && Dice::parse(dice).is_ok()).then(|| format!("roll {line}"))
}

/// The order for a line such as `PM Bo: at dawn`.
fn as_message(line: &str) -> Option<String> {
    let (first, rest) = line.split_once(is_blank)?;
    let is_verb = ["tell", "whisper", "message", "msg", "pm", "dm"].contains(&first.to_lowercase().as_str());
    is_verb.then(|| format!("say to {}", rest.trim_start_matches("to ")))
}

impl<'a> Language<'a> {
    /// The order that a line of mail would be but for a slip, or why it is not the sender's to give.
    pub(super) fn hint(&self, line: &str) -> Option<String> {
        if self.qualifies_held_orders(line) && !self.starts_with_verb(line) {
            let cure = "to take an order back write `halt PIECE` or a new `move`, and for a condition `seal: TEXT`";
            return Some(format!(
                "the umpire would not see `{}`, and your other orders stand; {cure}",
                shortened(line)
            ));
        }
        if let Some(advice) = self.advice(line) {
            return Some(advice);
        }
        let own = self.own_verbs();
        let bare = without_bullet(line).trim_matches(|c: char| is_blank(c) || "*_`\"“”/".contains(c));
        let bare = bare.strip_suffix('?').or(without_manners(bare)).unwrap_or(bare);
        if let Some(message) = as_message(bare).filter(|meant| meant.contains(':') && self.is_order(meant)) {
            return Some(format!("did you mean `{}`?", shortened(&message)));
        }
        let is_plain = |guess: &str| self.is_plainly_an_order(guess, &own) || self.chain(guess, None).is_some();
        let mut guesses = [bare]
            .into_iter()
            .chain(later_starts(bare))
            .map(String::from)
            .chain(self.respelt(bare))
            .chain(as_roll(bare))
            .chain(self.verb_first(bare));
        if let Some(meant) = guesses.find(|guess| guess != line && is_plain(guess)) {
            return Some(format!("did you mean `{}`? An order starts its line", shortened(&meant)));
        }
        if without_bullet(line) != line && self.starts_with_verb(bare) && self.is_nearly_an_order(bare) {
            return Some("an order starts its line, so leave out the number or mark before it".into());
        }
        let is_moderators =
            !self.starts_with_verb(line) && self.is_plainly_an_order(line, &self.grammar.verbs_for(true));
        is_moderators.then(|| format!("only the moderator can order `{}`", shortened(line)))
    }

    /// What is more use to the sender than the fault that the parser finds.
    pub(super) fn advice(&self, line: &str) -> Option<String> {
        let undo = (key(line) == "undo").then(|| UNDO.into());
        undo.or_else(|| self.answer_to_a_proposal(line))
            .or_else(|| self.on_a_table(line))
            .or_else(|| self.passing(line))
            .or_else(|| self.bare_answer(line))
            .or_else(|| self.bare_answer(line.split_once(". ")?.0))
    }

    /// For `pass` or `no thanks`, while the game waits for the sender.
    fn passing(&self, line: &str) -> Option<String> {
        let answer = key(without_manners(line).unwrap_or(line));
        (["pass", "ipass", "no", "none", "nothing", "skip"].contains(&&*answer) && !self.is_order(line))
            .then_some(())?;
        let due: Vec<&Action> = self.offered().iter().filter(|action| !action.optional).collect();
        let ending = due.iter().find(|action| action.kind == self.book.rules.turn_ending());
        let action = ending.or(due.last())?;
        let bare = action.kind.replace('_', " ");
        Some(match self.is_order(&bare) {
            true => format!("to do nothing here, write `{bare}`"),
            false => format!("the game needs an order here, such as `{}`", self.write_for_seat(&action.example)),
        })
    }

    pub(super) fn offered(&self) -> &[Action] {
        let seat = self.seat.as_ref().filter(|_| !self.book.about.is_freeform);
        self.offered.get_or_init(|| seat.map(|seat| self.campaign.game_actions(seat)).unwrap_or_default())
    }

    /// For `peace` or `castle in Kent` with no verb, or `pillage` with nothing more, while the game offers such an order.
    fn bare_answer(&self, line: &str) -> Option<String> {
        let answer = without_manners(line).unwrap_or(line).trim_end_matches(['.', '!']);
        let is_civility = GREETINGS.has(&key(answer)) || is_sign_off(answer);
        let is_a_player = self.vocabulary.sort_of(&key(answer)) == Some(NameKind::Seat);
        if is_civility || is_a_player || words(answer).nth(MAX_ANSWER_WORDS).is_some() || self.is_order(line) {
            return None;
        }
        let meant = if self.starts_with_verb(answer) {
            self.write_for_seat(&self.offered().iter().find(|action| key(&action.kind) == key(answer))?.example)
        } else {
            let due = self.offered().iter().filter(|action| !action.optional || action.is_early);
            let verbs: BTreeSet<&str> =
                due.flat_map(|it| [&*it.kind, it.kind.split('_').next().unwrap_or_default()]).collect();
            let (own, mut guesses) =
                (self.own_verbs(), verbs.iter().map(|verb| format!("{} {answer}", verb.replace('_', " "))));
            guesses.find(|guess| self.is_plainly_an_order(guess, &own))?
        };
        Some(format!("did you mean `{}`?", shortened(&meant)))
    }

    /// How this game's turn is ended, for a sender who has used another game's word.
    pub(super) fn turn_ending(&self, word: &str) -> Option<String> {
        let verb = &self.own_verbs().into_iter().find(|verb| verb.tag == self.book.rules.turn_ending())?.tag;
        let word = without_manners(word).unwrap_or(word);
        let is_meant = ["done", "end", "endturn"].contains(&&*key(word)) && self.seat.is_some();
        is_meant.then(|| format!("to end your turn, write `{}`", verb.replace('_', " ")))
    }

    /// For "Sure, agreed!", while a proposal waits for the sender.
    fn answer_to_a_proposal(&self, line: &str) -> Option<String> {
        let (seat, clause) = (self.seat.as_ref()?, Clause::of(line));
        let answers =
            clause.words.len() <= MAX_ANSWER_WORDS && clause.has("agree, agreed, accept, accepted, decline, declined");
        let mut proposals = answers.then(|| self.campaign.proposals(&Reader::Seat(seat.clone())))?.into_iter();
        let id = proposals.rfind(|it| it.status == ProposalStatus::Open && !it.agreed.contains(seat))?.id;
        Some(format!("to answer proposal {id}, write `agree {id}` or `decline {id}` on a line of its own"))
    }

    /// For `roll on the crt 4 against 3`.
    fn on_a_table(&self, line: &str) -> Option<String> {
        let rest = line.strip_prefix("roll on ").or(line.strip_prefix("Roll on "))?;
        let rest = rest.strip_prefix("the ").unwrap_or(rest);
        let is_a_table = self.vocabulary.sort_of(&words(rest).next()?) == Some(NameKind::Table);
        is_a_table.then(|| format!("did you mean `consult {}`?", shortened(rest)))
    }

    /// Whether a line reads as an order with only known names, and is more than one short word or a piece of free text.
    fn is_plainly_an_order(&self, line: &str, verbs: &[&'a Verb]) -> bool {
        let mut parser = Parser::new(self, line);
        parser.wary = true;
        parser.command_if_any(verbs).is_some_and(|command| {
            let mut fields = command.as_object().into_iter().flatten().map(|(field, _)| field.as_str());
            let is_compound = command["type"].as_str().is_some_and(|tag| tag.contains('_'));
            let ask = super::Ask::command(command.clone());
            self.is_meant(line, &ask)
                && (is_compound && command["reason"].is_null()
                    || fields.any(|field| !["type", "text", "reason"].contains(&field)))
        })
    }

    /// For `hussars attack G5` and `a1 to Paris`, which start with the piece.
    fn verb_first(&self, line: &str) -> Vec<String> {
        let mut cuts = line.match_indices(' ').take(MAX_WORDS).map(|(at, _)| (&line[..at], &line[at + 1..]));
        let named = cuts.find(|(piece, _)| self.vocabulary.sort_of(&key(piece)) == Some(NameKind::Piece));
        let Some((piece, rest)) = named else { return Vec::new() };
        let Some((verb, object)) = rest.split_once(' ') else { return Vec::new() };
        let piece = piece.replace(' ', "-");
        let verb =
            if ["charge", "charges", "fire", "fires"].contains(&verb) { "attack" } else { verb.trim_end_matches('s') };
        vec![
            format!("move {piece} {rest}"),
            format!("{verb} {piece} {object}"),
            format!("{verb} {object} with {piece}"),
        ]
    }

    /// The line with its first word corrected to the nearest verb.
    fn respelt(&self, line: &str) -> Option<String> {
        let (first, rest) = line.split_once(is_blank).unwrap_or((line, ""));
        let stem = first.to_lowercase();
        if let Some(message) = as_message(line) {
            return Some(message);
        }
        let verbs = self.own_verbs().into_iter().map(|verb| verb.tag.as_str()).chain(super::line::QUESTION_WORDS);
        let stem = ["ing", "ed"].iter().find_map(|ending| stem.strip_suffix(ending)).unwrap_or(first);
        let verb = nearest(first, verbs.clone()).or_else(|| nearest(stem, verbs))?;
        Some(format!("{} {rest}", verb.replace('_', " ")).trim_end().into())
    }

    pub(super) fn no_such_verb(&self, line: &str) -> String {
        let Some(first) = line.split(is_blank).next().filter(|first| !first.is_empty()) else {
            return "an order is missing here; put it on the same line".into();
        };
        let own = self.own_verbs();
        let later = later_starts(line).find(|guess| self.is_plainly_an_order(guess, &own)).map(String::from);
        let cure = match later.or_else(|| self.respelt(line)).or_else(|| as_roll(line)) {
            _ if let Some(cure) = self.turn_ending(line).or_else(|| self.bare_answer(line)) => cure,
            Some(meant) => format!("did you mean `{}`?", shortened(&meant)),
            None if key(first) == "undo" => UNDO.into(),
            None => "`help` lists the orders, and a remark starts with `#`".into(),
        };
        format!("there is no order `{}`; {cure}", shortened(first))
    }
}
