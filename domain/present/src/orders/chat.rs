//! Tells chat from orders, and from orders that went astray.
//!
//! A line that reads as an order is chat if it gets there only by taking ordinary words for names or for free text. A
//! line that does not is still taken to be meant as one if the game's words in it outweigh the others.

use ledger_engine::chance::Dice;
use ledger_engine::text::{nearest, number_word};
use serde_json::Value;

use super::english::{
    AFTER_SAY, CONVERSATIONAL, Clause, GAME_NOUNS, NEUTRAL, OTHER_VERBS, PRAISE, ends_sentence, is_sign_off,
    starts_small, words,
};
use super::grammar::Type;
use super::parser::{MAX_WORDS, Parser};
use super::tokens::{DOUBLE_QUOTES, Kind, Token, key, tokens};
use super::vocabulary::NameKind;
use super::{Ask, Language};

const FREE_TEXT: [&str; 5] = ["text", "reason", "message", "label", "name"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    /// One of the sender's verbs, in any form.
    Verb,
    /// A word that may be a verb misspelt, or stand for one.
    NearVerb,
    /// A piece, a place, a card or some dice.
    Thing,
    /// A word of the game that is a word of daily life too, a player's name or a number.
    Term,
    Neutral,
    Conversational,
    Other,
}

/// The text that takes the end of an order's line, with the field that it fills.
pub(super) fn closing_text<'c>(line: &str, command: &'c Value) -> Option<(&'static str, &'c str)> {
    let fields =
        [command, &command["remedy"]].into_iter().flat_map(|object| FREE_TEXT.map(|name| (name, &object[name])));
    fields.filter_map(|(name, text)| Some((name, text.as_str()?))).find(|(_, text)| line.ends_with(text))
}

fn names_in<'c>(value: &'c Value, names: &mut Vec<&'c str>) {
    match value {
        Value::String(name) => names.push(name),
        Value::Array(items) => items.iter().for_each(|item| names_in(item, names)),
        Value::Object(fields) => {
            let is_name = |field: &str| !FREE_TEXT.contains(&field) && !["type", "dice", "until"].contains(&field);
            fields.iter().filter(|(field, _)| is_name(field)).for_each(|(_, value)| names_in(value, names));
        }
        _ => {}
    }
}

impl Language<'_> {
    /// Whether a line of mail that reads as `ask` was meant so.
    pub(super) fn is_meant(&self, line: &str, ask: &Ask) -> bool {
        match ask {
            Ask::Help { topic: Some(topic) } => !self.usages(Some(topic)).is_empty() || NEUTRAL.has(&key(topic)),
            Ask::Help { topic: None } => true,
            Ask::Status => words(line).skip(1).all(|word| NEUTRAL.has(&word) || word == "report"),
            Ask::Map => words(line).skip(1).all(|word| NEUTRAL.has(&word)),
            Ask::Look { .. } | Ask::Table { .. } | Ask::Discards => true,
            Ask::Command { command, .. } => line.ends_with('}') || self.is_meant_as(line, command),
        }
    }

    fn is_meant_as(&self, line: &str, command: &Value) -> bool {
        let text = closing_text(line, command).map(|(_, text)| text);
        let head = line[..line.len() - text.map_or(0, str::len)].trim_end();
        if let Some(text) = text.filter(|_| !head.ends_with([':', '#']) && !head.to_lowercase().ends_with("because")) {
            let fields = command.as_object().map_or(0, |fields| fields.len());
            match command["type"].as_str() {
                Some("say") if fields == 2 => return is_message(line, text),
                Some("seal") if !self.is_round(command["round"].as_str().unwrap_or_default()) => return false,
                Some(tag) if fields == 2 && (tag == "take_back" || !tag.contains('_')) => return false,
                _ => {}
            }
        }
        let head = Parser::new(self, head).before_remark();
        let (mut names, classes) = (self.unknown_names(command), self.classes(head));
        let is_quoted = |name: &str| head.contains(DOUBLE_QUOTES) && tokens(head).iter().any(|it| it.is_quoted(name));
        names.retain(|name| !name.contains(|c: char| c.is_numeric()) && !is_quoted(name));
        let is_small_word = |word: String| NEUTRAL.has(&word) || CONVERSATIONAL.has(&word);
        if names.iter().any(|name| name.len() > 1 && words(name).next().is_some_and(is_small_word)) {
            return false;
        }
        let has = |word: &str| words(head).any(|typed| typed == word);
        if names.is_empty() || classes.contains(&Word::Thing) || head.contains(['=', ':']) || has("as") && has("at") {
            return !words(head).eq(["show", "me"]);
        }
        let is_a_sentence = !starts_small(line) && names.iter().any(|name| starts_small(name));
        !is_a_sentence && !line.ends_with(['!', '?']) && (names.len() == 1 || has("at") || has("to"))
    }

    /// The words that a command takes for names, and that name nothing yet.
    pub(super) fn unknown_names<'c>(&self, command: &'c Value) -> Vec<&'c str> {
        let is_term = |key: String| self.grammar.terms.contains(&key) && !NEUTRAL.has(&key);
        let mut names = Vec::new();
        names_in(command, &mut names);
        // One of a field's own few values is no name, even if it is as small a word as `against`.
        let verbs = || self.grammar.verbs.iter().filter(|verb| command["type"] == *verb.tag);
        let fields = || verbs().flat_map(|verb| &verb.object.fields).filter(|it| matches!(it.takes, Type::Choice(_)));
        let is_choice = |name: &str| fields().any(|field| field.required && command[&field.name] == name);
        names.retain(|name| !self.vocabulary.has_id(name) && !is_term(key(name)) && !is_choice(name));
        names
    }

    fn is_round(&self, name: &str) -> bool {
        self.vocabulary.round(&key(name)).is_some() || name.contains(|c: char| c.is_numeric())
    }

    /// Whether text that is not an order was meant as one, in any of its sentences.
    pub(super) fn is_nearly_an_order(&self, text: &str) -> bool {
        let (before_remark, has_remark) = text.split_once(" #").map_or((text, false), |(before, _)| (before, true));
        let mut start = 0;
        let ends = before_remark.match_indices(' ').map(|(at, _)| at).filter(|at| ends_sentence(&before_remark[..*at]));
        let mut sentences =
            ends.chain([before_remark.len()]).map(|end| &before_remark[std::mem::replace(&mut start, end)..end]);
        let is_signature = is_sign_off(text) && words(text).nth(3).is_none() || is_contact_line(text);
        !is_signature && sentences.any(|it| self.outweighs(it.trim(), has_remark) || self.qualifies_held_orders(it))
    }

    /// Whether a sentence takes back an order that is held, or puts a condition on one. No umpire would read it.
    pub(super) fn qualifies_held_orders(&self, sentence: &str) -> bool {
        if !self.campaign.setting().scenario.holds_orders() || self.moderates {
            return false;
        }
        let all: Vec<String> = words(sentence).collect();
        let has = |wanted: &[&str]| all.iter().any(|word| wanted.contains(&&**word));
        let is_named = |word: &String| {
            let sort = |name: &str| self.vocabulary.sort_of(name).filter(|_| name != "me");
            sort(word).or_else(|| sort(word.strip_suffix('s')?)).is_some_and(|sort| sort <= NameKind::Piece)
        };
        let is_of_the_game = all.iter().any(is_named) || has(&["enemy", "road", "contact", "order", "orders", "move"]);
        let is_condition = all.iter().take(3).any(|word| ["if", "unless", "otherwise", "provided"].contains(&&**word));
        let takes_back =
            has(&["cancel", "scratch", "belay", "disregard", "countermand", "instead", "forget", "ignore"]);
        is_of_the_game && (is_condition || takes_back) || takes_back && has(&["that"])
    }

    fn outweighs(&self, sentence: &str, has_remark: bool) -> bool {
        use Word::{Conversational, NearVerb, Neutral, Other, Term, Thing, Verb};
        let mut classes = self.classes(sentence);
        classes.retain(|class| *class != Neutral);
        let count = |class| classes.iter().filter(|other| **other == class).count();
        let has_verb = count(Verb) + count(NearVerb) > 0;
        let is_chained = count(Verb) > 1
            && (sentence.contains(',') && !ends_sentence(sentence)
                || words(sentence).any(|word| word == "then" || word == "and"));
        let nouns = words(sentence).skip(1).filter(|word| word == "move").count();
        let game = 2 * count(Thing)
            + count(Term)
            + nouns
            + [has_verb, is_chained, has_remark].into_iter().filter(|it| *it).count();
        let addresses = words(sentence).filter(|word| word.starts_with("you")).count();
        let other = count(Other) + count(Conversational) + addresses;
        // "Please move a1", but not "why did you move a1".
        let acts_on_a_thing = classes
            .windows(2)
            .enumerate()
            .any(|(index, pair)| pair == [Verb, Thing] && (index == 0 || classes[index - 1] != Conversational));
        let soon_names_a_thing =
            classes.iter().take(6).take_while(|class| **class != Conversational).any(|it| *it == Thing);
        let is_addressed = sentence.rsplit_once(',').is_some_and(|(_, last)| {
            words(last).count() == 1 && words(last).all(|word| self.vocabulary.sort_of(&word) == Some(NameKind::Seat))
        });
        let is_prose = ends_sentence(sentence) && !starts_small(sentence) && count(Thing) == 0;
        let is_jotted = starts_small(sentence) && !ends_sentence(sentence) && !sentence.ends_with(',');
        match &classes[..] {
            _ if is_comment(sentence) => false,
            // "My orders for this turn:"
            _ if sentence.ends_with(':') && count(Thing) == 0 && Clause::of(sentence).has("orders, moves") => false,
            // "roll for the siege"
            [Verb, Other] if is_jotted && words(sentence).any(|word| word == "for") => true,
            // "retreat if I am down to 1 man", "propose we end the game"
            [Verb | NearVerb, ..]
                if is_jotted
                    && (sentence.starts_with("propose ") || words(sentence).nth(1).as_deref() == Some("if")) =>
            {
                true
            }
            // "plya it"
            [Verb | NearVerb, Conversational] if is_jotted && words(sentence).count() == 2 => true,
            &[class @ (Verb | NearVerb)] => self.is_lone_verb(sentence, class),
            &[class @ (Verb | NearVerb), Other] if !ends_sentence(sentence) => {
                let is_slip = |word: String| nearest(&word, &self.grammar.terms).is_some_and(|term| *term != word);
                words(sentence).count() == 2
                    && (class == Verb || starts_small(sentence))
                    && !sentence.ends_with([',', '%'])
                    || class == Verb && words(sentence).next_back().is_some_and(is_slip)
            }
            _ if acts_on_a_thing => true,
            // "Show some mercy, Bo"
            _ if is_addressed && count(Thing) == 0 && count(Term) == 1 => false,
            // "Gold +5 for taxes"
            [Term, ..]
                if sentence
                    .split(' ')
                    .nth(1)
                    .is_some_and(|by| by.starts_with(['+', '-']) && by.parse::<i64>().is_ok()) =>
            {
                true
            }
            // "Claim St Vith"
            [Verb, rest @ ..] if !is_prose && is_titled(sentence) && rest.len() <= 3 && count(Conversational) == 0 => {
                true
            }
            [Verb | NearVerb, ..] if soon_names_a_thing => true,
            [Verb, ..]
                if words(sentence).any(|word| word == "as")
                    && words(sentence).any(|word| word == "at")
                    && count(Conversational) == 0 =>
            {
                true
            }
            [Verb | NearVerb, Term, ..] if !is_prose && count(Conversational) == 0 && other <= 3 => true,
            // "play royal favor face down", "propose end winner Bo"
            [Verb, Verb, ..] | [Verb, .., Term]
                if starts_small(sentence) && count(Conversational) == 0 && addresses == 0 && other <= 2 =>
            {
                true
            }
            _ if !has_verb && is_only_names(sentence, &classes) => false,
            _ if count(Thing) > 0 && addresses == 0 && other <= 2 + count(Thing) => true,
            _ if is_prose => game >= 2 + 2 * other,
            _ if !has_verb => game > other + 1,
            _ => game >= 2 && game > other + usize::from(other > 2),
        }
    }

    /// `figth`, or "OK, all done!". "Move on" is no order, and "Sally" under a letter is a name.
    fn is_lone_verb(&self, sentence: &str, class: Word) -> bool {
        let is_whole = |word: String| {
            let verb = nearest(&word, self.verb_words()).map_or(word.clone(), String::from);
            Parser::new(self, &verb).command_if_any(&self.own_verbs()).is_some()
        };
        let is_polite = |word: &String| {
            ["all", "also", "and", "i", "im", "now", "ok", "please", "thank", "thanks", "then"].contains(&&**word)
        };
        let rest: Vec<String> = words(sentence).filter(|word| !is_polite(word)).collect();
        let is_garbled = |word: &str| {
            self.verb_words()
                .any(|verb| is_jumbled(word, verb) || word.strip_prefix(verb).is_some_and(|it| it.len() > 2))
        };
        match &rest[..] {
            [word] if starts_small(sentence) && (class == Word::Verb || is_garbled(word)) => true,
            [word] => !sentence.ends_with('?') && is_whole(word.clone()),
            _ => false,
        }
    }

    /// What each word or name of a text is.
    pub(super) fn classes(&self, text: &str) -> Vec<Word> {
        let spaced = text.replace(['/', '*', '`', '?', '@', '•'], " ");
        let mut tokens = tokens(&spaced);
        tokens.retain(|token| matches!(token.kind, Kind::Word | Kind::Quoted));
        let (mut classes, mut rest) = (Vec::new(), &tokens[..]);
        while let Some(first) = rest.first() {
            let keys = rest.iter().take(MAX_WORDS).scan(String::new(), |run, token| {
                run.push_str(&token.key);
                Some(run.clone())
            });
            let names = keys.enumerate().skip(1).filter_map(|(last, key)| Some((self.vocabulary.sort_of(&key)?, last)));
            let is_first = classes.iter().all(|class| *class == Word::Neutral);
            let (class, last) = match names.last().filter(|_| !NEUTRAL.has(&first.key)) {
                Some((sort, last)) => (class_of(sort), last),
                // "royal favor"
                None if !is_first && self.is_nearly_a_card(rest) => (Word::Thing, 1),
                // "Could you move a1" asks the ledger.
                None if first.key == "you" && is_first && !classes.is_empty() => (Word::Neutral, 0),
                None => (self.class(first, is_first), 0),
            };
            classes.push(class);
            rest = &rest[last + 1..];
        }
        classes
    }

    fn is_nearly_a_card(&self, tokens: &[Token]) -> bool {
        matches!(tokens, [one, next, ..] if one.key.len() > 2 && next.key.len() > 2
            && self.vocabulary.sort_near(&format!("{}{}", one.key, next.key), self.grammar) == Some(NameKind::Card))
    }

    fn class(&self, token: &Token, is_first: bool) -> Word {
        let (key, is_capitals) = (token.key.as_str(), token.text.len() > 1 && !token.text.contains(char::is_lowercase));
        let sort = self.vocabulary.sort_of(key);
        let is_verb = |stem: &str| self.verb_words().any(|verb| verb == stem);
        let is_term = |key: &str| {
            self.grammar.terms.contains(key) || GAME_NOUNS.has(key) || self.vocabulary.sort_of(key).is_some()
        };
        if !(is_capitals && sort.is_some()) {
            if NEUTRAL.has(key) || !key.contains(char::is_alphanumeric) {
                return Word::Neutral;
            } else if CONVERSATIONAL.has(key) {
                return Word::Conversational;
            }
        }
        let may_be_verb = is_first || sort.is_none_or(|sort| sort == NameKind::Term);
        if may_be_verb && stems(key).any(|stem| is_verb(&stem)) {
            Word::Verb
        } else if is_first
            && sort.is_none_or(|sort| sort == NameKind::Term)
            && stems(key).any(|stem| OTHER_VERBS.has(&stem))
        {
            Word::NearVerb
        } else if let Some(sort) = sort {
            class_of(sort)
        } else if key.contains(|c: char| c.is_ascii_digit()) {
            numbered(&token.text)
        } else if is_capitals && key.len() == 2
            || number_word(key).is_some()
            || stems(key).any(|stem| is_term(&stem) || is_term(&format!("{stem}s")))
        {
            Word::Term
        } else if is_first
            && self.verb_words().any(|verb| is_slip_of(key, verb) || key.strip_prefix(verb).is_some_and(is_term))
        {
            Word::NearVerb
        } else if token.text.contains('-')
            && token.text.split('-').all(|part| self.vocabulary.starts_an_area(part, self.grammar))
        {
            Word::Thing
        } else {
            match self.vocabulary.sort_near(key, self.grammar) {
                // "Pairs" may be Paris, and "pairs" is less likely to be.
                Some(sort) if !starts_small(&token.text) && !is_first => class_of(sort),
                Some(_) => Word::Term,
                None => Word::Other,
            }
        }
    }
}

/// A whole sentence that passes a remark on the game: "Nice move to Calais.", "That Comet is a menace."
fn is_comment(sentence: &str) -> bool {
    let clause = Clause::of(sentence);
    let is_description = |first: &str| {
        ["that", "those", "your", "what", "how"].contains(&first)
            && clause.has("is, was, are, were")
            && !clause.has("to")
    };
    let opens_so = clause.words.first().is_some_and(|first| PRAISE.has(first) || is_description(first));
    ends_sentence(sentence) && opens_so && !clause.has("i, ill, my, now, then, so, please")
}

/// A telephone number or a postcode, as in a signature.
fn is_contact_line(line: &str) -> bool {
    let is_number = |part: &str| part.chars().filter(char::is_ascii_digit).count() >= 9 && !part.contains(',');
    let is_phone = line.split(char::is_alphabetic).any(is_number)
        && (line.contains(['+', '('])
            || words(line).any(|word| ["tel", "phone", "mob", "mobile", "cell", "fax", "m", "t"].contains(&&*word)));
    let last = line.rsplit(' ').next().unwrap_or_default().as_bytes();
    is_phone || matches!(last, [b'0'..=b'9', b'A'..=b'Z', b'A'..=b'Z']) && !starts_small(line)
}

/// A greeting or a signature: "Bo and Cy,", "Ann, Paris".
fn is_only_names(sentence: &str, classes: &[Word]) -> bool {
    let has_more = sentence.contains(|c: char| c.is_numeric() || c == '-' || c == '>')
        || words(sentence).any(|word| word == "to" || GAME_NOUNS.has(&word));
    !has_more && (classes.len() < 2 || sentence.contains(',') || classes.iter().all(|class| *class == Word::Term))
}

/// Whether all that follows a sentence's first word is a name, by its capitals.
fn is_titled(sentence: &str) -> bool {
    let mut rest = sentence.split(' ').skip(1).peekable();
    rest.peek().is_some()
        && rest.all(|word| word.starts_with(char::is_uppercase))
        && sentence.contains(char::is_lowercase)
}

fn class_of(sort: NameKind) -> Word {
    if matches!(sort, NameKind::Piece | NameKind::Area | NameKind::Card) { Word::Thing } else { Word::Term }
}

/// `a3`, `0407` and `2d6` name things. A plain number may be a count, and "14th" or "8pm" is neither.
fn numbered(word: &str) -> Word {
    let word = word.to_lowercase();
    let ending = word.trim_start_matches(|c: char| c.is_ascii_digit() || "+-$:.".contains(c));
    match ending {
        "" if word.starts_with('0') && word.len() >= 4 && !word.contains([':', '.']) => Word::Thing,
        "" | "x" => Word::Term,
        "st" | "nd" | "rd" | "th" | "am" | "pm" | "s" | "mm" | "%" => Word::Other,
        _ if word.len() <= 20 || Dice::parse(&word).is_ok() => Word::Thing,
        _ => Word::Other,
    }
}

/// A word as it is, and without each ending that it may have.
fn stems(word: &str) -> impl Iterator<Item = String> {
    let cut = ["s", "es", "ing", "ed", "d"].into_iter().filter_map(|ending| word.strip_suffix(ending));
    let cut = cut.filter(|stem| stem.len() > 2).flat_map(|stem| [stem.to_owned(), format!("{stem}e")]);
    [word.to_owned(), word.replace("men", "man")].into_iter().chain(cut)
}

fn is_slip_of(word: &str, verb: &str) -> bool {
    let allowed = if verb.len() > 6 { 2 } else { 1 };
    word.len() > 1 && word.len().abs_diff(verb.len()) <= allowed && strsim::osa_distance(word, verb) <= allowed
        || is_jumbled(word, verb)
}

pub(super) fn is_jumbled(word: &str, verb: &str) -> bool {
    word.len() == verb.len() && verb.chars().all(|c| word.matches(c).count() == verb.matches(c).count())
}

/// Whether what follows a bare `say` is a message, as in "say Good luck", and not the rest of a sentence.
fn is_message(line: &str, text: &str) -> bool {
    let opening: Vec<String> = words(text).take(2).collect();
    let is_greeting_for_another =
        !text.contains(':') && opening.get(1).is_some_and(|word| ["to", "from", "for"].contains(&&**word));
    let is_supposing = ["i", "we", "im", "id", "ive"].contains(&opening.first().map_or("", String::as_str));
    let is_set_off = line[..line.len() - text.len()].contains(',') || text.starts_with(',');
    if is_set_off || is_supposing && (!starts_small(line) || text.contains('?')) {
        return false;
    }
    !starts_small(text)
        || starts_small(line) && !is_greeting_for_another && !opening.first().is_some_and(|word| AFTER_SAY.has(word))
}
