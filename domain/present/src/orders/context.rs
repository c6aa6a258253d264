//! Holds a mail's orders to the chat around them, which may say that they are secret, a part of a private letter, or not
//! meant now. The ledger cannot obey chat, so it asks.

use ledger_engine::text::shortened;
use serde_json::Value;

use super::Language;
use super::chat::Word;
use super::english::{CONDITIONS, Clause, clauses, is_sign_off, words};
use super::hints::IF_CHAT;
use super::script::{Ask, Order, Remark};

/// A shorter line of chat is a name or a greeting.
const LEAST_SENTENCE_WORDS: usize = 3;
const MAX_ITEM_WORDS: usize = 8;
/// Chat is compared with so many of the orders above it.
const MAX_LOOKED_BACK: usize = 20;
/// In a heading, these say that the orders under it are only spoken of.
const SUPPOSING: &str = "should, shouldve, could, couldve, might, would have, wouldve, against, not, dont, didnt, never, \
    rejected, considered, considering, thinking, thought, tempted, wish, maybe, perhaps, option, alternative, \
    alternatively, example, eg, suggest, suggestion, advice, were you, you wrote, you said, sent, did, last turn, last time, \
    last week, last round, previous, old, ignore, draft, provisional, tentative, later, tomorrow, if, unless, in case";
const LEADING_IN: &str =
    "could, might, should, i sent, you sent, i wrote, i said, i ordered, something like, how about";
/// Anywhere in a mail, these say so.
const MUSING: &str = "not my orders, not my final, not final, just checking, just asking, be legal, be allowed, \
    thinking out loud, thinking aloud, before i send, just an idea, just a thought, hypothetically, dont run, do not run";
const RETRACTING: &str = "scratch that, cancel that, ignore that, forget that, strike that, belay that, disregard that, \
    change that, make that, ignore the above, actually no, no wait, on second thought, on second thoughts, on reflection, \
    changed my mind, oops, whoops, i meant, sorry i mean, no i mean, correction";
/// An employer's footer has one of these, and asks for privacy whatever the mail holds.
const LEGAL: &str = "intended recipient, intended recipients, intended solely, intended only, privileged, addressee, \
    in error, any attachments";

/// Some lines of chat that make one sentence or more. Lines count from 1.
pub(super) struct Chat {
    pub first: usize,
    pub last: usize,
    pub text: String,
    /// It looks like an order.
    pub is_in_doubt: bool,
}

pub(super) struct Context<'r> {
    pub language: &'r Language<'r>,
    pub orders: &'r [Order],
    pub chat: &'r [Chat],
}

impl Order {
    fn last_line(&self) -> usize {
        self.line + self.text.matches('\n').count()
    }

    /// An order of one word is how a turn is ended.
    pub(super) fn is_bare(&self) -> bool {
        self.ask.as_command().as_object().is_some_and(|fields| fields.len() == 1)
    }

    fn is_message(&self) -> bool {
        self.ask.as_command()["type"] == "say"
    }

    /// `say to all:` leaves no doubt of who is to read it.
    fn is_unaddressed_message(&self) -> bool {
        self.is_message() && !words(&self.text).take(2).eq(["say", "to"]) && self.ask.as_command()["to"].is_null()
    }
}

impl Context<'_> {
    pub fn problems(&self) -> Vec<Remark> {
        let paragraphs = self.chat.chunk_by(|above, below| above.last + 1 == below.first);
        let own = paragraphs.filter(|paragraph| !paragraph.iter().any(|chat| Clause::of(&chat.text).has(LEGAL)));
        let of_chat = own.flatten().filter_map(|chat| {
            let detail = self.secrecy(chat).or_else(|| self.supposition(chat)).or_else(|| self.too_soon(chat));
            let detail = detail
                .or_else(|| self.second_thoughts(chat))
                .or_else(|| self.addition(chat))
                .or_else(|| self.fragment(chat))?;
            Some(Remark { line: chat.first, detail })
        });
        let letters = (0..self.orders.len()).filter_map(|index| self.private_letter(index));
        of_chat.chain(letters).collect()
    }

    /// The orders above some chat, and those below.
    fn around(&self, chat: &Chat) -> (&[Order], &[Order]) {
        self.orders.split_at(self.orders.partition_point(|order| order.line < chat.first))
    }

    /// Whether all would hear of an order that its sender could have kept from them. A built-in game decides that for
    /// its own orders.
    fn is_exposed(&self, order: &Order) -> bool {
        let (command, book) = (order.ask.as_command(), self.language.book);
        let has_a_choice = book.about.is_freeform || ["roll", "show"].iter().any(|verb| command["type"] == *verb);
        order.is_unaddressed_message()
            || has_a_choice && !order.is_message() && !order.is_bare() && self.language.is_open(command)
    }

    fn secrecy(&self, chat: &Chat) -> Option<String> {
        let ((above, below), language) = (self.around(chat), self.language);
        let said = shortened(&chat.text);
        if let Some(reader) = below.first().filter(|it| it.is_unaddressed_message()).and(language.addressee(&chat.text))
        {
            let cure = format!("write `say to {reader}: …`, or `say to all: …`");
            return Some(format!("`{said}` makes the message below seem private, and it would go to everyone; {cure}"));
        }
        let is_secret = |order: &Order| order.ask.as_command().is_object() && !language.is_open(order.ask.as_command());
        let above = if chat.text.ends_with(':') { &[] } else { above };
        let distance = |order: &&Order| order.line.abs_diff(chat.last).min(order.last_line().abs_diff(chat.first));
        let nearest =
            [below.first(), above.iter().rfind(|it| !it.is_bare())].into_iter().flatten().min_by_key(distance);
        if nearest.is_none_or(is_secret) || !language.asks_for_secrecy(&chat.text) {
            return None;
        }
        let exposed = below.iter().chain(above).find(|order| self.is_exposed(order))?;
        let cure = match exposed.ask.as_command()["type"].as_str() {
            Some("say") => "write `say to PLAYER: …`, or `say to all: …`",
            Some("roll") => "to hide it, write `secret roll …`; to roll openly, take this line out",
            _ => {
                "to seal orders, put them between the lines `seal:` and `end`; to give them openly, take this line out"
            }
        };
        Some(format!("`{said}` asks for privacy, but `{}` would run in public; {cure}", shortened(&exposed.text)))
    }

    /// "If Bo attacks:", "What I should have done:", "I could do".
    fn supposition(&self, chat: &Chat) -> Option<String> {
        let has_effect = |order: &&Order| match &order.ask {
            Ask::Command { check, .. } => !check && !order.is_message(),
            _ => false,
        };
        let headed = self.around(chat).1.first().filter(|order| order.line <= chat.last + 2);
        let is_condition = |word: &String| CONDITIONS.has(word) && word != "but" && word != "only" || word == "else";
        let sentence = clauses(&chat.text).last().filter(|_| chat.text.ends_with(':') && headed.is_some());
        if sentence.is_some_and(|sentence| sentence.words.iter().take(2).any(is_condition)) {
            let cure = "give only the orders that you mean now, or put them all between the lines `seal:` and `end`";
            return Some(format!("the ledger cannot judge a condition; {cure}"));
        }
        let ending = Clause::of(chat.text.rsplit([',', ';', '.', '!', '?']).next()?);
        // With no colon, only the last few words can lead into an order.
        let last_words = Clause { words: ending.words[ending.words.len().saturating_sub(2)..].to_vec() };
        let supposes = if chat.text.ends_with(':') { ending.has(SUPPOSING) } else { last_words.has(LEADING_IN) };
        let mused = || self.orders.iter().find(has_effect).filter(|_| clauses(&chat.text).any(|it| it.has(MUSING)));
        let order = headed.filter(|order| supposes && has_effect(order)).or_else(mused)?;
        let cure =
            "if it is to run now, take that line out; to try it, put `check` before it; if not, put `#` before it";
        let (said, order) = (shortened(&chat.text), shortened(&order.text));
        Some(format!("`{said}` makes it unclear whether `{order}` is meant; {cure}"))
    }

    /// "Actually no, scratch that."
    fn second_thoughts(&self, chat: &Chat) -> Option<String> {
        let mut above = self.around(chat).0.iter().rev().filter(|order| order.ask.as_command().is_object());
        let said = Clause::of(&chat.text);
        let is_named = |word: String| said.words.contains(&word) && self.language.classes(&word) == [Word::Thing];
        let is_starred = chat.text.starts_with('*') && said.words.len() <= 2 && self.names_a_thing(chat);
        let order = if is_starred || clauses(&chat.text).any(|clause| clause.has(RETRACTING)) {
            above.next()
        } else {
            let mut recent = above.take(MAX_LOOKED_BACK).filter(|_| chat.is_in_doubt);
            recent.find(|order| !order.is_message() && words(&order.text).any(is_named))
        }?;
        let (said, order) = (shortened(&chat.text), shortened(&order.text));
        Some(format!("`{said}` may take back `{order}`; send only the orders that you mean, and {IF_CHAT}"))
    }

    fn names_a_thing(&self, chat: &Chat) -> bool {
        self.language.classes(&chat.text).contains(&Word::Thing)
    }

    /// "Okay Comet", "fleet too": a few words about something on the table, straight above an order.
    fn fragment(&self, chat: &Chat) -> Option<String> {
        self.around(chat).1.first().filter(|order| order.line == chat.last + 1 && !chat.is_in_doubt)?;
        let is_short = words(&chat.text).count() <= LEAST_SENTENCE_WORDS && !chat.text.ends_with([':', ',', '!', '?']);
        (is_short && self.names_a_thing(chat))
            .then(|| format!("`{}` may be an order, and is not understood; {IF_CHAT}", shortened(&chat.text)))
    }

    /// "10 bowmen too", "and a ship", straight under an order.
    fn addition(&self, chat: &Chat) -> Option<String> {
        let order = self.around(chat).0.last().filter(|order| order.last_line() + 1 == chat.first)?;
        let (command, classes) = (order.ask.as_command(), self.language.classes(&chat.text));
        let goes_on = chat.text.starts_with(char::is_numeric)
            || ["and ", "plus ", "also "].iter().any(|it| chat.text.starts_with(it));
        let names_something = classes.iter().skip(1).any(|class| matches!(class, Word::Term | Word::Thing));
        let is_an_item =
            goes_on && names_something && !classes.contains(&Word::Conversational) && classes.len() <= MAX_ITEM_WORDS;
        (is_an_item && command.is_object() && !order.is_bare() && command["text"].is_null()).then(|| {
            format!("`{}` seems to add to the order above it; write it as an order of its own", shortened(&chat.text))
        })
    }

    /// A turn must not end on a "Done!" that was about something else.
    fn too_soon(&self, chat: &Chat) -> Option<String> {
        let [order] = self.orders else { return None };
        let is_promise = |clause: Clause| {
            clause.has("orders, moves, move, turn")
                && clause.has("to follow, will follow, to come, will send, ill send")
        };
        let is_of_the_game = Clause::of(&chat.text).has("turn, phase, round, orders, move, moves, nothing, pass, me");
        let is_exclaimed = order.line == chat.last + 1
            && order.text.ends_with('!')
            && words(&chat.text).count() >= LEAST_SENTENCE_WORDS
            && !is_of_the_game;
        (order.is_bare() && (is_exclaimed || clauses(&chat.text).any(is_promise))).then(|| {
            format!(
                "beside this line, `{}` may be chat; if it is your order, send it by itself",
                shortened(&order.text)
            )
        })
    }

    /// A private message of one line may be the start of a letter, whose later lines read as orders.
    fn private_letter(&self, index: usize) -> Option<Remark> {
        let (message, rest) = (&self.orders[index], &self.orders[index + 1..]);
        let command = message.ask.as_command();
        let text = command["text"].as_str().filter(|_| message.is_message() && command["to"] != Value::Null)?;
        if message.text.lines().last().is_some_and(super::is_end_of_block) {
            return None;
        }
        let is_open =
            |order: &&Order| !order.is_message() && !order.is_bare() && self.language.is_open(order.ask.as_command());
        let end = rest.iter().find(|order| !is_open(order)).map_or(usize::MAX, |order| order.line);
        let later = &self.chat[self.chat.partition_point(|chat| chat.first < message.line)..];
        let is_prose = |chat: &&Chat| words(&chat.text).count() >= LEAST_SENTENCE_WORDS && !is_sign_off(&chat.text);
        let prose = later.iter().take_while(|chat| chat.first < end).find(is_prose);
        let leads_on = text.ends_with([',', ':']);
        let doubtful = match (rest.first().filter(is_open), prose) {
            (Some(order), Some(chat)) if chat.first < order.line && chat.text.ends_with(':') => {
                (!Clause::of(&chat.text).has("orders, moves, turn")).then_some(&order.text)
            }
            (Some(order), Some(chat)) => {
                let touches = rest.iter().take_while(is_open).any(|order| order.last_line() + 1 == chat.first);
                (chat.first < order.line || touches || Clause::of(&chat.text).has("you, your, we"))
                    .then_some(&order.text)
            }
            (Some(order), None) => {
                let announces = Clause::of(text).has("plan, idea, follows, following, below, suggest, what i, this is");
                (leads_on || announces && order.line == message.last_line() + 1).then_some(&order.text)
            }
            (None, chat) => {
                chat.filter(|chat| leads_on || chat.first == message.last_line() + 1).map(|chat| &chat.text)
            }
        }?;
        let cure = "if so, start the message on the line after the colon and put `end` on a line after it; if not, put it \
            above the message";
        let detail = format!("`{}` may belong to the text above it, which is private; {cure}", shortened(doubtful));
        Some(Remark { line: message.line, detail })
    }
}
