//! Reads one order. Each way of reading it is tried in turn; if none fits, the one that got furthest explains why.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ledger_engine::SeatId;
use ledger_engine::input::{Syntax, parse_document};
use ledger_engine::text::{nearest, shortened};
use serde_json::Value;

use super::Language;
use super::forms::Form;
use super::grammar::{Source, Verb};
use super::tokens::{Kind, Token, key, tokens};

/// The most words in a name, a verb or a choice that is typed without quotes.
pub(super) const MAX_WORDS: usize = 6;
/// `propose amend 5 to move ...` is three deep.
const MAX_ORDERS_DEEP: usize = 3;

pub(super) struct Parser<'a> {
    pub language: &'a Language<'a>,
    pub line: &'a str,
    pub tokens: Vec<Token>,
    pub at: usize,
    /// Takes only names that are known, as when guessing what was meant.
    pub wary: bool,
    /// Refuses what may not be meant as it reads.
    pub is_guarded: bool,
    /// Whose order it is.
    pub seat: Option<SeatId>,
    /// The text of the lines that follow, for an order that asks for it.
    pub block: Option<&'a str>,
    pub last_semicolon: Option<usize>,
    /// How many items each count in a list stands for, by its token.
    pub repeats: BTreeMap<usize, usize>,
    orders_deep: usize,
    verb: Option<&'a Verb>,
    furthest: Option<Miss<'a>>,
    /// Why a guard refused the order. Then no other way of reading it is taken.
    refusal: Option<String>,
}

/// What ends a value, besides the end of the line.
#[derive(Clone, Default)]
pub(super) struct Bounds {
    /// The keys of words that belong to something around it.
    pub stops: Vec<String>,
    /// A comma belongs to a list around it.
    pub at_comma: bool,
    /// A semicolon belongs to something around it.
    pub at_semicolon: bool,
    /// Another value follows with no word between, so a list goes on only after a comma or a dash.
    pub at_space: bool,
    pub in_brackets: bool,
    /// It is in an amendment's command, whose free text ends at `because`.
    pub at_because: bool,
}

pub(super) enum Why {
    /// Something of this description should have come.
    Wanted(String),
    Said(String),
    /// The free text, which may be on the lines that follow.
    NoText(String),
    LeftOver,
}

pub(super) struct Miss<'a> {
    at: usize,
    why: Why,
    verb: Option<&'a Verb>,
}

/// Why a line is not an order.
pub(super) struct Unread {
    pub detail: String,
    pub wants_text: bool,
}

/// Whether a form starts with another word than its verb's name.
fn is_borrowed(verb: &Verb, form: &Form) -> bool {
    !key(&verb.tag).starts_with(&form.head_key)
}

impl<'a> Parser<'a> {
    pub fn new(language: &'a Language<'a>, line: &'a str) -> Parser<'a> {
        let tokens = tokens(line);
        let last_semicolon = tokens.iter().rposition(|token| token.kind == Kind::Semicolon);
        let (block, repeats, verb, furthest, refusal) = Default::default();
        Parser {
            language,
            line,
            tokens,
            at: 0,
            wary: false,
            is_guarded: true,
            seat: language.seat.clone(),
            block,
            last_semicolon,
            repeats,
            orders_deep: 0,
            verb,
            furthest,
            refusal,
        }
    }

    /// Reads the rest of the line as one command.
    pub fn command(&mut self, verbs: &[&'a Verb]) -> Result<Value, Unread> {
        if self.rest().starts_with('{') {
            return self.json(verbs).map_err(|detail| Unread { detail, wants_text: false });
        }
        let command = self.order(verbs, &Bounds::default());
        let verdict = self.check_repeats().and(self.refusal.take().map_or(Ok(()), Err));
        verdict.map_err(|detail| Unread { detail, wants_text: false })?;
        command.ok_or_else(|| self.explain())
    }

    /// As [`command`](Self::command), when nobody will be told why it fails.
    pub fn command_if_any(&mut self, verbs: &[&'a Verb]) -> Option<Value> {
        self.order(verbs, &Bounds::default()).filter(|_| self.refusal.is_none())
    }

    pub fn is_outermost(&self) -> bool {
        self.orders_deep == 1
    }

    /// The line up to a `#` that is not in quotes.
    pub fn before_remark(&self) -> &'a str {
        let is_entry = |at: usize| self.line[at + 1..].starts_with(|c: char| c.is_ascii_digit());
        let hash = self.tokens.iter().find(|token| token.kind == Kind::Hash && !is_entry(token.span.start));
        hash.map_or(self.line, |hash| &self.line[..hash.span.start])
    }

    fn json(&self, verbs: &[&Verb]) -> Result<Value, String> {
        let command = parse_document(self.rest(), Syntax::Json).map_err(|error| error.to_string())?;
        let verb = verbs.iter().find(|verb| command["type"] == *verb.tag);
        let verb = verb.ok_or("a command in JSON needs the `type` of an order; `help` lists them")?;
        verb.source.normal(self.language, &command).map(|_| command)
    }

    /// The forms whose first words come next: the longest first, and a verb's own before one that borrows its name.
    pub fn heads(&self, verbs: &[&'a Verb]) -> Vec<(usize, &'a Verb, &'a Form)> {
        let runs = self.runs();
        let forms = verbs.iter().flat_map(|verb| verb.object.forms.iter().map(move |form| (*verb, form)));
        let mut heads: Vec<_> = forms
            .filter_map(|(verb, form)| Some((runs.iter().position(|run| *run == form.head_key)? + 1, verb, form)))
            .collect();
        heads.sort_by_cached_key(|(words, verb, form)| (Reverse(*words), verb.source as u8, is_borrowed(verb, form)));
        heads
    }

    pub fn inner_order(&mut self, sources: &[Source], bounds: &Bounds) -> Option<Value> {
        let verbs = self.language.grammar.verbs.iter().filter(|verb| sources.contains(&verb.source));
        let bounds = Bounds {
            at_because: sources.contains(&Source::Table) && !sources.contains(&Source::Record) && !bounds.in_brackets,
            ..bounds.clone()
        };
        self.order(&verbs.collect::<Vec<_>>(), &bounds)
    }

    fn order(&mut self, verbs: &[&'a Verb], bounds: &Bounds) -> Option<Value> {
        let heads = self.heads(verbs);
        if heads.is_empty() || self.orders_deep == MAX_ORDERS_DEEP {
            return self.miss(Why::Wanted("an order".into()));
        }
        let outer = self.verb;
        self.orders_deep += 1;
        let (_, first, first_form) = heads[0];
        let command = heads.into_iter().find_map(|(words, verb, form)| {
            let read = |parser: &mut Self| {
                parser.at += words;
                parser.verb = Some(verb);
                let mut command = parser.fields(&verb.object, Some(form), bounds)?;
                command["type"] = verb.tag.as_str().into();
                parser.finish(bounds)?;
                if let Err(detail) = verb.source.normal(parser.language, &command) {
                    return parser.miss(Why::Said(detail));
                }
                if parser.is_guarded && parser.refusal.is_none() {
                    parser.refusal = parser.guard(&command, form).err();
                }
                Some(command)
            };
            // A fault is told in terms of the verb that was typed.
            let is_second_choice = is_borrowed(verb, form)
                && !is_borrowed(first, first_form)
                && verb.source == first.source
                && verb.tag != first.tag;
            if is_second_choice { self.quietly(read) } else { self.attempt(read) }
        });
        self.orders_deep -= 1;
        self.verb = outer;
        command
    }

    /// Only a full stop or a comment may follow an order.
    fn finish(&mut self, bounds: &Bounds) -> Option<()> {
        if self.orders_deep == 1 {
            let _ = self.eat(Kind::Comma) || self.eat(Kind::Semicolon) || self.eat(Kind::Stop);
        }
        let has_ended = self.peek().is_none_or(|token| token.kind == Kind::Hash);
        if has_ended || self.orders_deep > 1 && self.is_at_end(bounds) { Some(()) } else { self.miss(Why::LeftOver) }
    }

    fn explain(&mut self) -> Unread {
        let Miss { at, why, verb } =
            self.furthest.take().unwrap_or(Miss { at: self.at, why: Why::LeftOver, verb: None });
        let found = self.tokens.get(at).filter(|token| !matches!(token.kind, Kind::Hash | Kind::Stop));
        let wants_text = matches!(why, Why::NoText(_));
        let cause = match (why, found) {
            (Why::Said(detail), _) => return Unread { detail, wants_text },
            (Why::Wanted(what), Some(token)) => format!("expected {what}, but found `{}`", shortened(&token.text)),
            (Why::Wanted(what) | Why::NoText(what), _) => format!("{what} is missing"),
            (Why::LeftOver, _) => self.left_over(at, verb),
        };
        let cure = verb.map_or("`help` lists the orders".into(), |verb| format!("write `{}`", verb.usage()));
        Unread { detail: format!("{cause}; {cure}"), wants_text }
    }

    fn left_over(&self, at: usize, verb: Option<&Verb>) -> String {
        let Some(token) = self.tokens.get(at) else { return "the order is incomplete".into() };
        let rest = shortened(&self.line[token.span.start..]);
        let fields = verb.into_iter().flat_map(|verb| &verb.object.fields).map(|field| field.name.as_str());
        let with_previous = format!("{} {}", self.tokens[at.saturating_sub(1)].text, token.text);
        let name = || self.language.vocabulary.nearest(&with_previous).filter(|name| name.contains([' ', '-', '_']));
        match nearest(&token.text, fields).or_else(|| name().map(|name| name.as_str())) {
            Some(meant) if meant == token.text => {
                format!(
                    "`{meant}` is given twice, or follows a word that is not known; if it is part of a name, put that in quotes"
                )
            }
            Some(meant) => format!("`{rest}` was not understood (did you mean `{meant}`?)"),
            None if token.key == "and"
                || self.tokens[at.saturating_sub(1)].kind == Kind::Comma && !self.language.book.about.is_freeform =>
            {
                format!("`{rest}` was not understood (give it an order of its own, on the next line)")
            }
            None if !self.language.book.about.is_freeform => format!("`{rest}` was not understood"),
            None => format!("`{rest}` was not understood (a new name with spaces needs quotes, and a remark a `#`)"),
        }
    }

    /// Notes why this way of reading fails here. At one place, the first reason stands unless a later one is surer.
    pub fn miss<T>(&mut self, why: Why) -> Option<T> {
        let weight = |why: &Why| match why {
            Why::Said(_) => 3,
            Why::NoText(_) => 2,
            Why::Wanted(_) => 1,
            Why::LeftOver => 0,
        };
        if self.furthest.as_ref().is_none_or(|miss| (miss.at, weight(&miss.why)) < (self.at, weight(&why))) {
            self.furthest = Some(Miss { at: self.at, why, verb: self.verb });
        }
        None
    }

    /// Goes back to where it was if `read` fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let value = read(self);
        if value.is_none() {
            self.at = start;
        }
        value
    }

    /// As [`attempt`](Self::attempt), for something that need not be there: its failure explains nothing.
    pub fn quietly<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let furthest = self.furthest.take();
        let value = self.attempt(read);
        self.furthest = furthest;
        value
    }

    pub fn peek(&self) -> Option<&Token> {
        self.tokens.get(self.at)
    }

    pub fn is_at(&self, kind: Kind) -> bool {
        self.peek().is_some_and(|token| token.kind == kind)
    }

    pub fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.is_at(kind);
        self.at += usize::from(is_there);
        is_there
    }

    pub fn is_at_word(&self, keys: &[&str]) -> bool {
        self.peek().is_some_and(|token| token.kind == Kind::Word && keys.contains(&token.key.as_str()))
    }

    pub fn eat_word(&mut self, keys: &[&str]) -> bool {
        let is_there = self.is_at_word(keys);
        self.at += usize::from(is_there);
        is_there
    }

    /// The keys of the next word, of the next two words, and so on.
    pub fn runs(&self) -> Vec<String> {
        let words = self.tokens[self.at..].iter().take(MAX_WORDS).take_while(|token| token.kind == Kind::Word);
        let runs = words.scan(String::new(), |run, word| {
            run.push_str(&word.key);
            Some(run.clone())
        });
        runs.collect()
    }

    pub fn rest(&self) -> &'a str {
        self.peek().map_or("", |token| &self.line[token.span.start..])
    }

    pub fn is_at_stop(&self, bounds: &Bounds) -> bool {
        self.runs().iter().any(|run| bounds.stops.contains(run))
    }

    /// Whether no value can start here.
    pub fn is_at_end(&self, bounds: &Bounds) -> bool {
        !(self.is_at(Kind::Word) || self.is_at(Kind::Quoted) || self.is_at(Kind::Open)) || self.is_at_stop(bounds)
    }
}
