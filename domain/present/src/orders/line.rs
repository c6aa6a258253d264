//! Reads one line by itself.

use ledger_engine::chance::Supplied;
use ledger_engine::prelude::*;
use serde_json::Value;

use super::chat::closing_text;
use super::english::words;
use super::grammar::{Source, Type, Verb};
use super::parser::{Bounds, Parser, Unread};
use super::passage::has_order_marks;
use super::tokens::{Kind, key, tokens};
use super::vocabulary::{NameKind, Naming};
use super::{Ask, Language};

pub(super) const QUESTION_WORDS: [&str; 5] = ["help", "status", "check", "map", "look"];
const SEAT: Type = Type::Name(Naming::Only(NameKind::Seat));

impl<'a> Language<'a> {
    /// The verbs that begin an order in this sender's mail. "Mark" under a player's letter is a name.
    pub(super) fn own_verbs(&self) -> Vec<&'a Verb> {
        let is_in_use = |verb: &Verb| self.book.rules.is_in_use(&self.campaign.setting().scenario, &verb.tag);
        self.grammar.verbs.iter().filter(|verb| (verb.for_players || self.moderates) && is_in_use(verb)).collect()
    }

    /// The first word of each.
    pub(super) fn verb_words(&self) -> impl Iterator<Item = &'a str> {
        self.own_verbs().into_iter().flat_map(|verb| verb.first_words.iter().map(String::as_str))
    }

    pub(super) fn starts_with_verb(&self, line: &str) -> bool {
        let mut parser = Parser::new(self, line);
        let is_question = parser.is_at_word(&QUESTION_WORDS);
        if parser.eat_word(&["as"]) {
            let is_seat = parser.is_at_known(&SEAT);
            let is_named = parser.value(&SEAT, "player", &Bounds::default()).is_some();
            parser.eat(Kind::Colon);
            return self.acts_for_others
                && is_named
                && (is_seat && parser.peek().is_none() || !parser.heads(&self.own_verbs()).is_empty());
        }
        is_question || line.starts_with("{\"") || !parser.heads(&self.own_verbs()).is_empty()
    }

    /// Whether a line of mail, standing alone, is an order or the first line of one.
    pub fn is_order(&self, line: &str) -> bool {
        self.starts_with_verb(line)
            && match self.ask(line, None) {
                Ok(ask) => self.is_meant(line, &ask),
                Err(_) => self.opens_block(line),
            }
    }

    /// Whether the lines under this one are an order's text, up to an `end`.
    pub fn opens_block(&self, line: &str) -> bool {
        (line.ends_with(':') || words(line).take(4).any(|word| word == "seal"))
            && self.starts_with_verb(line)
            && self.ask(line, None).is_err_and(|unread| unread.wants_text)
            && self.ask(line, Some("…")).map_or(true, |ask| self.is_meant(line, &ask))
    }

    /// Whether a line is an order, if perhaps one with a fault that its sender must hear of.
    pub(super) fn is_surely_an_order(&self, line: &str) -> bool {
        let mut parser = Parser::new(self, line);
        parser.is_guarded = false;
        let is_for_a_seat = parser.preamble().0.is_some() && self.acts_for_others && self.starts_with_verb(line);
        let command = parser.command_if_any(&self.own_verbs());
        let is_meant = |command| self.is_meant(line, &Ask::command(command));
        let is_seat = |word: &str| word != "me" && self.vocabulary.sort_of(word) == Some(NameKind::Seat);
        // A message that is meant for one player must not be dropped for a slip in their name.
        let is_addressed = words(line)
            .next()
            .is_some_and(|verb| verb == "say" || (verb == "note" || verb == "courier") && self.starts_with_verb(line))
            && (has_order_marks(line)
                || matches!(&words(line).skip(1).take(2).collect::<Vec<_>>()[..], [to, seat] if to == "to" && is_seat(seat)))
            && self.ask(line, None).is_err();
        is_for_a_seat
            || is_addressed
            || line.starts_with("{\"")
            || command.is_some_and(is_meant)
            || self.opens_block(line)
    }

    /// Whether a line is an order that everyone would hear of.
    pub fn is_open_order(&self, line: &str) -> bool {
        self.ask(line, None).is_ok_and(|ask| self.is_open(ask.as_command()) && self.is_meant(line, &ask))
    }

    /// Whether everyone would hear of a command.
    pub(super) fn is_open(&self, command: &Value) -> bool {
        let is_held = ["move", "halt", "hide", "split", "merge", "done"].iter().any(|verb| command["type"] == *verb)
            && self.campaign.setting().scenario.holds_orders();
        let is_secret = command["type"] == "seal" || command["secret"] == true || command["to"].is_array() || is_held;
        command.is_object() && !is_secret && command["face_down"] != true && command["type"] != "conditional"
    }

    /// Why one seat cannot mean these two orders in a row.
    pub(super) fn clash(&self, first: &Ask, second: &Ask) -> Option<&str> {
        match (first, second) {
            (
                Ask::Command { command: first, for_seat, check: false, .. },
                Ask::Command { command: second, for_seat: same, check: false, .. },
            ) if for_seat == same => self.book.rules.rules_out(first, second),
            _ => None,
        }
    }

    fn place_named(&self, typed: &str) -> Result<AreaId, Unread> {
        let detail = match self.vocabulary.find(typed, &key(typed), Naming::Only(NameKind::Area))[..] {
            [only] => return Ok(only.clone().into()),
            [] if typed.is_empty() => "say where to look, as in `look paris`".into(),
            [] => no_such("place", typed, self.campaign.setting().map.ids()),
            ref several => format!("say which place: {}", listed(several)),
        };
        Err(Unread { detail, wants_text: false })
    }

    pub(super) fn ask(&self, line: &str, block: Option<&str>) -> Result<Ask, Unread> {
        let with_real_dice =
            without_real_dice(line).and_then(|(order, values)| match self.ask_plainly(&order, block) {
                Ok(Ask::Command { command, for_seat, check, .. })
                    if closing_text(&order, &command).is_none_or(|(field, _)| field == "label") =>
                {
                    Some(Ask::Command { command, for_seat, check, supplied: Some(values) })
                }
                _ => None,
            });
        let plainer = || {
            let polite = without_manners(line);
            let order = self.without_origin(polite.unwrap_or(line)).or(polite.map(String::from))?;
            self.ask_plainly(&order, block).ok().filter(|ask| !order.contains('#') && self.is_definite(&order, ask))
        };
        with_real_dice.or_else(plainer).map_or_else(|| self.ask_plainly(line, block), Ok)
    }

    /// Whether an order can be picked out from other words: it has only known names and no free text, and says enough.
    /// "Done, thanks" does, and "Leave, thanks" not.
    pub(super) fn is_definite(&self, order: &str, ask: &Ask) -> bool {
        let command = ask.as_command();
        let Some((kind, fields)) = command["type"].as_str().zip(command.as_object()) else { return false };
        let is_the_games = || {
            !self.book.about.is_freeform
                && !self.moderates
                && self.grammar.verbs.iter().any(|verb| verb.tag == kind && verb.source == Source::Ruleset)
                && !self.offered().iter().any(|action| action.kind == kind && action.is_final)
        };
        let ends_turn = self.book.about.is_freeform && kind == self.book.rules.turn_ending();
        let says_enough = fields.len() > 1 || ends_turn || is_the_games();
        says_enough && closing_text(order, command).is_none() && self.unknown_names(command).is_empty()
    }

    /// `move a1 from Paris to Reims` as `move a1 to Reims`, since a piece's name says where it is.
    fn without_origin(&self, line: &str) -> Option<String> {
        let (head, rest) = line.split_once(" from ")?;
        let ((verb, piece), (origin, tail)) = (head.split_once(' ')?, rest.split_once(" to ")?);
        let naming = if self.book.about.is_freeform { Naming::Only } else { Naming::Rather };
        let is_a = |name: &str, sort| !self.vocabulary.find(name, &key(name), naming(sort)).is_empty();
        (["move", "march"].contains(&&*key(verb)) && is_a(piece, NameKind::Piece) && is_a(origin, NameKind::Area))
            .then(|| format!("{head} to {tail}"))
    }

    fn ask_plainly(&self, line: &str, block: Option<&str>) -> Result<Ask, Unread> {
        let mut parser = Parser::new(self, line);
        parser.block = block;
        if parser.eat_word(&["help"]) {
            let topic = parser.rest().trim_end_matches(['.', '?', '!']);
            return Ok(Ask::Help { topic: (!topic.is_empty()).then(|| topic.into()) });
        } else if parser.eat_word(&["status"]) {
            return Ok(Ask::Status);
        } else if parser.eat_word(&["map"]) {
            return Ok(Ask::Map);
        } else if parser.eat_word(&["look"]) {
            parser.eat_word(&["at", "through"]);
            let typed = parser.rest().trim_end_matches(['.', '?', '!']);
            let is_of_cards =
                ["discards", "thediscards", "removedcards", "theremovedcards", "discardpile"].contains(&&*key(typed));
            let named = |sort| self.vocabulary.find(typed, &key(typed), Naming::Only(sort)).pop().cloned();
            return match self.place_named(typed) {
                Err(_) if is_of_cards || named(NameKind::Deck).is_some() => Ok(Ask::Discards),
                Err(_) if let Some(table) = named(NameKind::Table) => Ok(Ask::Table { table }),
                place => place.map(|place| Ask::Look { place }),
            };
        }
        let (for_seat, check) = parser.preamble();
        let verbs = self.grammar.verbs_for(!self.moderates || for_seat.is_some());
        if parser.heads(&verbs).is_empty() && !parser.rest().starts_with('{') {
            return Err(Unread { detail: self.no_such_verb(parser.rest()), wants_text: false });
        }
        let mut command = parser.command(&verbs)?;
        // Of two copies, the one that all have seen is used up, so that the other stays a secret.
        let uses_up = ["play", "discard", "remove_card"].iter().any(|verb| command["type"] == *verb)
            && command["keep"] != true
            && command["face_down"] != true;
        let face_up = command["card"].as_str().and_then(|card| self.vocabulary.face_up_copy(card));
        if let Some(copy) = face_up.filter(|_| uses_up && for_seat.is_none() && self.book.about.is_freeform) {
            command["card"] = copy.as_str().into();
        }
        Ok(Ask::Command { command, for_seat, check, supplied: None })
    }
}

/// A line without its closing "please" or "thanks".
pub(super) fn without_manners(line: &str) -> Option<&str> {
    let line = line.trim_end_matches(['.', '!']);
    let mut ends = line.rmatch_indices(' ').take(2).map(|(at, _)| line.split_at(at));
    let (order, _) =
        ends.find(|(_, last)| ["please", "pls", "thanks", "thankyou", "cheers"].contains(&&*key(last.trim())))?;
    Some(order.trim_end_matches([' ', ',', '.', '!', '-', '–', '—']))
}

/// Parts `roll 2d6 with real dice 3, 4 # siege` into the order without those words, and the values.
fn without_real_dice(line: &str) -> Option<(String, Vec<Supplied>)> {
    let tokens = tokens(line);
    let is_word =
        |at: usize, keys: &[&str]| tokens.get(at).is_some_and(|it| it.kind == Kind::Word && keys.contains(&&*it.key));
    let at =
        (1..tokens.len()).rfind(|at| is_word(*at, &["real"]) && is_word(at + 1, &["dice", "die", "cards", "card"]))?;
    let start = tokens[at - usize::from(is_word(at - 1, &["with", "using"]))].span.start;
    let (order, rest) = (line[..start].trim_end_matches([' ', ',', '(']), &line[tokens[at + 1].span.end..]);
    let (values, label) = rest.split_at(rest.find('#').unwrap_or(rest.len()));
    let values = Supplied::list(values.trim_matches([' ', ':', '=', '.', '(', ')']));
    // In a label, only numbers show that these words are more than a remark.
    let is_remark = order.contains('#') && !matches!(values[..], [Supplied::Face(_), ..]);
    (!is_remark).then(|| (format!("{order} {label}").trim_end().into(), values))
}

impl Parser<'_> {
    /// Reads `as PLAYER` and `check`, where they come before an order.
    pub(super) fn preamble(&mut self) -> (Option<SeatId>, bool) {
        let check = self.eat_word(&["check"]);
        self.eat(Kind::Colon);
        let seat = self.eat_word(&["as"]).then(|| self.value(&SEAT, "player", &Bounds::default())).flatten();
        let for_seat = seat.as_ref().and_then(Value::as_str).map(SeatId::from);
        let _ = self.eat(Kind::Colon) || self.eat(Kind::Comma);
        self.seat = for_seat.clone().or(self.seat.take());
        (for_seat, check | self.eat_word(&["check"]))
    }
}
