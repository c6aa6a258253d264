//! Refuses an order that can be read, but may not be what its sender meant, where a wrong guess would tell a secret or
//! drop a part of it. Each refusal gives a spelling for each meaning.

use ledger_engine::ruleset::Seat;
use ledger_engine::text::{nearest, shortened};
use serde_json::Value;

use super::chat::Word;
use super::english::{GREETINGS, PRIVACY, words};
use super::forms::Form;
use super::parser::{MAX_WORDS, Parser};
use super::tokens::{Kind, key, quote};
use super::vocabulary::{NameKind, Naming};

/// A message names its reader within so many words of its start.
const OPENING_WORDS: usize = 5;
const LEADS_TO_A_READER: [&str; 11] = ["to", "for", "note", "say", "ps", "p", "s", "nb", "a", "message", "only"];
/// A remark is searched for another order at so many places.
const MAX_SEARCHED: usize = 40;

impl Parser<'_> {
    /// `form` is the one by which the command was read.
    pub(super) fn guard(&self, command: &Value, form: &Form) -> Result<(), String> {
        match command["type"].as_str().unwrap_or_default() {
            "say" if command["to"].is_null() => self.guard_public_message(command, form),
            "publish" => self.guard_story(command["text"].as_str().unwrap_or_default()),
            "show" if command["to"].is_null() => guard_whole_hand(command, form),
            "seal" if self.is_outermost() && !self.language.campaign.setting().scenario.holds_orders() => {
                self.guard_round(command["round"].as_str().unwrap_or_default(), form)
            }
            "play" => guard_use(command),
            "add_cards" => self.guard_new_cards(command),
            _ => Ok(()),
        }?;
        self.guard_secret_remark(command)?;
        if self.is_outermost() && command["text"].is_null() { self.guard_remark() } else { Ok(()) }
    }

    fn guard_public_message(&self, command: &Value, form: &Form) -> Result<(), String> {
        let text = command["text"].as_str().unwrap_or_default();
        let is_unmarked = self.line.strip_suffix(text).is_some_and(|head| !head.trim_end().ends_with(':'));
        let reader = match words(&form.head).nth(2) {
            // `say to all but Bo: …`
            Some(_) if is_unmarked && words(text).take(OPENING_WORDS).any(|word| self.seat_at(&[word]).is_some()) => {
                Some("PLAYER, PLAYER".into())
            }
            // A seat may be called so.
            Some(all) => self.seat_at(&[all]).map(|seat| quote(&seat)),
            None => self
                .reader_of(text)
                .or_else(|| self.language.addressee(text))
                .or_else(|| self.language.confides(text).then(|| "PLAYER".into())),
        };
        let holds_a_message = |line: &str| {
            let all: Vec<String> = words(line.split(':').next().unwrap_or_default()).collect();
            line.contains(':') && all.windows(3).any(|it| it[..2] == ["say", "to"] && self.seat_at(&it[2..]).is_some())
        };
        let reader = reader.or_else(|| text.lines().any(holds_a_message).then(|| "PLAYER".into()));
        let has_fog = self.language.campaign.setting().scenario.fog.is_some();
        if has_fog && reader.is_none() && !form.is_spelt_out {
            return Err(
                "the enemy would read this too; write `say to all: …`, or name a side, a player or the moderator"
                    .into(),
            );
        }
        reader.map_or(Ok(()), |reader| {
            Err(format!(
                "this would go to everyone, but seems to be private; write `say to {reader}: …`, or `say to all: …`"
            ))
        })
    }

    /// Everyone reads a story, so none may hold what seems to be a note for some.
    fn guard_story(&self, text: &str) -> Result<(), String> {
        let is_addressed = |(index, line): &(usize, &str)| {
            let line = line.replace(" - ", ":");
            let Some((address, _)) = line.split_once([':', '—', '–']) else {
                return self.language.marks_private(&line);
            };
            let address: Vec<String> = words(address).take(OPENING_WORDS + 1).collect();
            let reader = (0..address.len()).find(|at| self.seat_at(&address[*at..]).is_some());
            let leads_in = |word: &String| LEADS_TO_A_READER.contains(&&**word) || PRIVACY.has(word);
            self.language.marks_private(&line.replace(':', "."))
                || reader.is_some_and(|at| at == 0 && *index == 0 || at > 0 && address[..at].iter().all(leads_in))
        };
        text.lines().enumerate().find(is_addressed).map_or(Ok(()), |(_, line)| {
            let cure = "write it as `note to PLAYER: …` above the `publish`, or reword it";
            Err(format!("everyone would read `{}`, which seems to be private; {cure}", shortened(line)))
        })
    }

    /// Whom a message seems to be for, if it opens by naming them or closes with "to" and their name.
    fn reader_of(&self, text: &str) -> Option<String> {
        let first_line = text.lines().next().unwrap_or_default();
        let opening: Vec<String> = words(first_line).take(OPENING_WORDS + MAX_WORDS).collect();
        let before = opening.iter().take_while(|word| GREETINGS.has(word) || PRIVACY.has(word)).count();
        let named = (0..=before.min(OPENING_WORDS)).find_map(|at| self.seat_at(opening.get(at..)?));
        let mut closing: Vec<String> = words(first_line).rev().take(MAX_WORDS).collect();
        closing.reverse();
        let after_to = closing.iter().rposition(|word| word == "to").map_or(&[][..], |to| &closing[to + 1..]);
        let after_to = after_to.strip_suffix(&["only".to_owned()]).unwrap_or(after_to);
        let closes_with = || self.seat_at(after_to).filter(|_| after_to.len() <= 3 && !text.ends_with(['.', '!', '?']));
        // Up to a colon, any name or a slip for one is an address: "note for Bo:", "Boo:".
        let address = first_line.split_once([':', '：']).map(|(address, _)| words(address).collect::<Vec<_>>());
        let address = address.filter(|address| address.len() <= OPENING_WORDS).unwrap_or_default();
        let addressed = || {
            let is_near = |seat: &&Seat| {
                address.last().is_some_and(|last| nearest(last, seat.name.split(' ').chain([&*seat.id])).is_some())
            };
            let slip = || self.language.campaign.seats().iter().find(is_near).map(|seat| seat.id.to_string());
            (0..address.len()).find_map(|at| self.seat_at(&address[at..])).or_else(slip)
        };
        let is_private = text.starts_with('@')
            && opening.first().is_none_or(|word| word != "all" && word != "everyone")
            || opening[..before].iter().chain(&address).any(|word| PRIVACY.has(word));
        if address.iter().any(|word| ["but", "except", "not", "without"].contains(&&**word)) && addressed().is_some() {
            return Some("PLAYER, PLAYER".into());
        }
        named.or_else(addressed).or_else(closes_with).or_else(|| is_private.then(|| "PLAYER".into()))
    }

    /// The seat whose name these words start with.
    fn seat_at(&self, words: &[String]) -> Option<String> {
        let mut keys =
            (1..=words.len().min(MAX_WORDS)).map(|length| words[..length].concat()).filter(|key| key != "me");
        keys.find_map(|key| {
            self.language.vocabulary.find(&key, &key, Naming::Only(NameKind::Seat)).first().map(|id| id.to_string())
        })
    }

    fn guard_round(&self, round: &str, form: &Form) -> Result<(), String> {
        let vocabulary = &self.language.vocabulary;
        let is_new = vocabulary.round(&key(round)).is_none();
        let is_quoted = self.tokens.iter().any(|token| token.is_quoted(round));
        let after_name = self.tokens.iter().skip_while(|token| token.text != round).nth(1);
        if is_new && !is_quoted {
            let is_known = |word: String| matches!(vocabulary.sort_of(&word), Some(NameKind::Piece | NameKind::Area));
            let holds_an_order = round.contains(':')
                || words(round).any(is_known) && self.language.classes(round).contains(&Word::Thing);
            if holds_an_order || after_name.is_some_and(|next| next.text.parse::<u32>().is_ok()) {
                return Err(format!(
                    "everyone reads a round's name, and it is not clear where this one ends; write `seal ROUND: TEXT`, \
                     or `seal: TEXT` for the round `{}`",
                    vocabulary.current_round()
                ));
            }
        }
        let (Some(seat), Some((current, sealed))) = (&self.seat, vocabulary.open_rounds.first()) else { return Ok(()) };
        let is_over = !is_new && vocabulary.open_rounds.iter().all(|(open, _)| open != round);
        let digits = |name: &str| name.replace(|c: char| !c.is_numeric(), "");
        let is_slip = is_new && digits(round) == digits(current) && nearest(round, [current]).is_some();
        if form.is_spelt_out || is_over || current == round || sealed.contains(seat) && !is_slip {
            return Ok(());
        }
        let round = if round.contains(' ') { quote(round) } else { round.into() };
        Err(format!(
            "the open round is `{current}`; write `seal: …` for that one, or `seal ahead {round}: …` for a later round"
        ))
    }

    fn guard_new_cards(&self, command: &Value) -> Result<(), String> {
        let ids = command["cards"].as_array().into_iter().flatten().filter_map(|card| card["id"].as_str());
        let is_deck = |id: &&str| !self.language.vocabulary.find(id, &key(id), Naming::Only(NameKind::Deck)).is_empty();
        match ids.filter(is_deck).find(|id| !self.tokens.iter().any(|token| token.is_quoted(id))) {
            Some(deck) => Err(format!(
                "`{deck}` is a deck, and `add cards` makes new cards; for a new card of that name, write {}",
                quote(deck)
            )),
            None => Ok(()),
        }
    }

    /// A remark changes nothing, so one that asks for secrecy would leave the order open.
    fn guard_secret_remark(&self, command: &Value) -> Result<(), String> {
        let kind = command["type"].as_str().unwrap_or_default();
        let is_open = command["secret"].is_null()
            && command["to"].is_null()
            && command["face_down"].is_null()
            && self.is_outermost();
        let typed = &self.line[self.before_remark().len()..];
        let remark: Vec<String> = words(typed).take(3).collect();
        let is_a_request = |part: &str| {
            let part: Vec<String> = words(part).take(3).collect();
            match &part.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["face", "down", ..] | ["in", "secret" | "private", ..] => true,
                [only] | [only, "please" | "roll" | "move"] => PRIVACY.has(only),
                ["to", _, ..] => kind == "show" && self.seat_at(&part[1..]).is_some(),
                _ => false,
            }
        };
        let asks_for_secrecy = typed.split([',', ';']).any(is_a_request) || self.language.confides(typed);
        let is_conditional = remark.iter().take(2).any(|word| ["if", "unless", "when", "provided"].contains(&&**word));
        match kind {
            "move" | "halt" | "hide" if is_conditional && self.language.campaign.setting().scenario.holds_orders() => {
                Err("nobody reads a remark, and the order would run whatever happens; tell the umpire with `seal: TEXT`".into())
            }
            "roll" | "consult" | "place" if is_open && asks_for_secrecy => {
                Err("a remark does not hide an order; write `secret` before the `#`, or take the word out".into())
            }
            "show" | "play" if is_open && asks_for_secrecy => Err(
                "a remark does not hide a card, and everyone would see this one; write `play CARD face down`, or `show CARD to PLAYER`"
                    .into(),
            ),
            _ if self.is_outermost() && asks_for_secrecy && self.language.book.about.is_freeform && self.language.is_open(command) && command["text"].is_null() => {
                Err("a remark does not hide an order, and everyone would see this one; put it in a `seal: …`, or take the remark out".into())
            }
            _ => Ok(()),
        }
    }

    /// A label or a remark takes the rest of its line, and so would swallow a second order there.
    fn guard_remark(&self) -> Result<(), String> {
        let remark = self.tokens.iter().skip_while(|token| token.kind != Kind::Hash).skip(1);
        let remark: Vec<_> = remark.take(MAX_SEARCHED).collect();
        let last_hash = remark.iter().rposition(|token| token.kind == Kind::Hash);
        let starts = (1..remark.len()).filter(|at| remark[at - 1].kind == Kind::Semicolon || Some(*at) < last_hash);
        let mut rests = starts.map(|at| &self.line[remark[at].span.start..]);
        // The second order's own remark is not searched again.
        let is_order = |rest: &&str| self.language.is_order(rest.split(['#', ';']).next().unwrap_or_default().trim());
        match rests.find(is_order) {
            Some(second) => {
                Err(format!("`{}` would be part of the remark; put each order on its own line", shortened(second)))
            }
            None => Ok(()),
        }
    }
}

/// A use takes any words, and so would swallow those that were meant to hide the card or to remove it.
fn guard_use(command: &Value) -> Result<(), String> {
    let purpose = command["for"].as_str().unwrap_or_default();
    let is_open = command["face_down"].is_null();
    match words(purpose)
        .find(|word| is_open && (PRIVACY.has(word) || ["down", "facedown", "headline", "hidden"].contains(&&**word)))
    {
        Some(_) => Err("everyone would see this card; to hide it, write just `play CARD face down`".into()),
        None => Ok(()),
    }
}

fn guard_whole_hand(command: &Value, form: &Form) -> Result<(), String> {
    if form.is_spelt_out || command["cards"].as_array().is_some_and(|cards| !cards.is_empty()) {
        return Ok(());
    }
    Err("say what to show, or to whom: `show CARD`, `show my hand to PLAYER`, or `show my hand to all`".into())
}
