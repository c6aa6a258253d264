//! Reads one value of each type: names, choices, numbers, dice and text.

use ledger_engine::Grounds;
use ledger_engine::chance::is_mere_label;
use ledger_engine::input::read_date;
use ledger_engine::text::{listed, no_such, number_word, shortened};
use serde_json::Value;

use super::fields::FILLERS;
use super::grammar::Type;
use super::parser::{Bounds, MAX_WORDS, Parser, Why};
use super::tokens::{DOUBLE_QUOTES, Kind, Token, is_blank, key, plain_dashes};
use super::vocabulary::{NameKind, Naming};

pub(super) const NOTHING: [&str; 4] = ["none", "nothing", "nobody", "null"];

impl Parser<'_> {
    /// `noun` is what an error calls the value.
    pub(super) fn value(&mut self, takes: &Type, noun: &str, bounds: &Bounds) -> Option<Value> {
        let is_plain = matches!(takes, Type::Prose | Type::Dice | Type::Either(_));
        if !is_plain && let Some(value) = self.attempt(|parser| parser.bracketed(takes, noun)) {
            return Some(value);
        }
        self.attempt(|parser| parser.bare(takes, noun, bounds))
    }

    fn bracketed(&mut self, takes: &Type, noun: &str) -> Option<Value> {
        self.eat(Kind::Open).then_some(())?;
        let value = self.bare(takes, noun, &Bounds { in_brackets: true, ..Bounds::default() })?;
        if self.eat(Kind::Close) { Some(value) } else { self.miss(Why::Wanted("`)`".into())) }
    }

    fn bare(&mut self, takes: &Type, noun: &str, bounds: &Bounds) -> Option<Value> {
        match takes {
            Type::Name(Naming::Only(NameKind::Round)) if let Some(round) = self.round() => Some(round.into()),
            Type::Name(naming) => self.name(*naming, noun).map(Value::from),
            Type::Prose => self.prose(noun, bounds),
            Type::Dice => self.dice(bounds),
            Type::Date => self.date(bounds),
            Type::Choice(choices) => self.choice(choices, noun),
            Type::Integer => self.integer(noun),
            Type::Flag => self.yes_or_no(),
            Type::Null => self.eat_word(&NOTHING).then_some(Value::Null),
            Type::List(item) => self.list(item, noun, bounds),
            Type::Tuple(items) => self.tuple(items, noun, bounds),
            Type::Map(keys, values) => self.map(keys, values, noun, bounds),
            Type::Object(object) => self.object(object, bounds),
            Type::Either(types) => self.either(types, noun, bounds),
            Type::Order(sources) => self.inner_order(sources, bounds),
        }
    }

    /// Whether what comes next is a name or a choice that this type is known to take.
    pub(super) fn is_at_known(&mut self, takes: &Type) -> bool {
        match takes {
            Type::Name(naming) => self.known_name(*naming).is_some(),
            Type::Choice(choices) => self.known_choice(choices).is_some(),
            Type::List(item) => self.is_at_known(item),
            Type::Either(types) => types.iter().any(|takes| self.is_at_known(takes)),
            _ => false,
        }
    }

    /// The spellings that may come next, each with its key and its number of tokens, the longest first.
    fn spellings(&self) -> Vec<(String, String, usize)> {
        if let Some(token) = self.peek().filter(|token| token.kind == Kind::Quoted) {
            return vec![(token.text.clone(), token.key.clone(), 1)];
        }
        let typed = |words: usize| self.tokens[self.at..][..words].iter().map(|word| &*word.text).collect::<Vec<_>>();
        self.runs()
            .into_iter()
            .enumerate()
            .map(|(last, key)| (typed(last + 1).join(" "), key, last + 1))
            .rev()
            .collect()
    }

    pub(super) fn known_name(&self, naming: Naming) -> Option<(Vec<String>, usize)> {
        self.spellings().into_iter().find_map(|(typed, key, words)| {
            let ids = self.language.vocabulary.find(&typed, &key, naming);
            (!ids.is_empty()).then(|| (ids.into_iter().map(|id| id.to_string()).collect(), words))
        })
    }

    /// A name that is not known is taken as typed: it may be new, and if not, the rules say what there is.
    fn name(&mut self, naming: Naming, noun: &str) -> Option<String> {
        let naming = naming.sort().filter(|_| self.wary).map_or(naming, Naming::Only);
        let typed = self.peek().filter(|token| matches!(token.kind, Kind::Word | Kind::Quoted));
        let Some(typed) = typed.map(|token| token.text.replace(['\u{a0}', '\u{202f}'], " ")) else {
            return self.miss(Why::Wanted(format!("the {noun}")));
        };
        let has_map = self.language.vocabulary.has_map;
        let is_new = naming == Naming::Only(NameKind::New) || naming == Naming::Only(NameKind::Area) && !has_map;
        // In a built-in game, `choose 2nd` names no kingdom.
        let may_be_name = !self.wary && (self.language.book.about.is_freeform || ordinal(&key(&typed)).is_none());
        let (mut ids, words) = self.known_name(naming).or_else(|| (is_new || may_be_name).then(|| (vec![typed], 1)))?;
        if ids.len() > 1 {
            return self.miss(Why::Said(format!("the {noun} could be any of {}; say which", listed(ids))));
        }
        self.at += words;
        ids.pop()
    }

    /// A round's name runs to the colon, and with none before the colon it is the current round.
    fn round(&mut self) -> Option<String> {
        let (vocabulary, rest) = (&self.language.vocabulary, &self.tokens[self.at..]);
        let is_part = |token: &&Token| matches!(token.kind, Kind::Word | Kind::Arrow | Kind::Comma);
        let name: Vec<&Token> = rest.iter().take(MAX_WORDS + 1).take_while(is_part).collect();
        let ends_there = rest.get(name.len()).map_or(name.is_empty(), |next| next.kind == Kind::Colon);
        let known = |name: &[&Token]| {
            let key: String = name.iter().filter(|it| it.kind == Kind::Word).map(|it| &*it.key).collect();
            // `seal 2` and `seal round 2` are for `round-2`, if there is one.
            vocabulary.round(&key).or_else(|| vocabulary.round(&format!("round{key}")))
        };
        let (round, length) = match name.first().zip(name.last()) {
            _ if !ends_there => {
                (1..=name.len()).rev().find_map(|words| Some((known(&name[..words])?.to_string(), words)))?
            }
            None => (vocabulary.current_round().to_string(), 0),
            Some((first, last)) => {
                let typed =
                    || self.line[first.span.start..last.span.end].split_whitespace().collect::<Vec<_>>().join(" ");
                (known(&name).map_or_else(typed, |known| known.to_string()), name.len())
            }
        };
        self.at += length;
        Some(round)
    }

    /// A choice may be plural or singular. After a count it may be shortened, as in `2 sp`.
    pub(super) fn known_choice<'c>(&self, choices: &'c [String]) -> Option<(&'c String, usize)> {
        let whole = self.spellings().into_iter().find_map(|(_, typed, words)| {
            let other = typed.strip_suffix('s').map_or_else(|| format!("{typed}s"), String::from);
            let synonym = self.language.book.rules.synonyms().iter().find(|(word, _)| key(word) == typed);
            let spellings = [
                typed.clone(),
                other,
                typed.replace("men", "man"),
                synonym.map_or_else(|| typed.clone(), |it| key(it.1)),
            ];
            spellings
                .iter()
                .find_map(|typed| choices.iter().find(|choice| key(choice) == *typed))
                .map(|choice| (choice, words))
        });
        let is_counted = self.tokens[..self.at].last().is_some_and(|last| last.text.parse::<u32>().is_ok());
        let short = self.peek().filter(|_| is_counted && !self.wary && !self.is_at_word(&FILLERS));
        whole.or_else(|| Some((shortened_choice(&short?.key, choices)?, 1)))
    }

    pub(super) fn choice(&mut self, choices: &[String], noun: &str) -> Option<Value> {
        if let Some((choice, words)) = self.known_choice(choices) {
            self.at += words;
            return Some(choice.as_str().into());
        }
        self.miss(match self.peek().filter(|token| token.kind == Kind::Word && choices.len() > 1) {
            Some(token) => Why::Said(no_such(noun, &token.text, choices)),
            None => Why::Wanted(format!("the {noun} ({})", listed(choices))),
        })
    }

    /// `3`, `+3`, `- 3`, and `#12` for an entry.
    pub(super) fn integer(&mut self, noun: &str) -> Option<Value> {
        let number = self.attempt(|parser| {
            let sign = parser.peek().filter(|token| ["-", "+"].contains(&&*token.text)).map(|token| token.text.clone());
            let is_entry = parser.is_at(Kind::Hash) && parser.rest()[1..].starts_with(|c: char| c.is_ascii_digit());
            parser.at += usize::from(sign.is_some() || is_entry);
            let digits = parser.peek().filter(|token| token.kind == Kind::Word)?;
            // "Rewind two turns" names no entry.
            let may_be_spelt =
                sign.is_none() && digits.key.len() > 2 && !["entry", "dispute", "proposal"].contains(&noun);
            // Only an amount is followed by no other number, so only there is `1,200` surely one.
            let thousands = parser.tokens.get(parser.at + 2).filter(|next| {
                let between = &parser.line[digits.span.end..next.span.start];
                noun == "by" && between == "," && next.text.len() == 3 && next.text.parse::<u16>().is_ok()
            });
            let rest = thousands.map_or("", |next| &next.text);
            let plain = digits.text.trim_start_matches('$');
            let number = format!("{}{plain}{rest}", sign.unwrap_or_default()).parse::<i64>();
            let spelt = || number_word(&digits.key).filter(|_| may_be_spelt);
            let nth = || ordinal(&digits.key).filter(|_| may_be_spelt || plain.starts_with(char::is_numeric));
            let number = number.ok().or_else(|| spelt().or_else(nth).map(i64::from));
            parser.at += if rest.is_empty() { 1 } else { 3 };
            number
        });
        number.map(Value::from).or_else(|| self.miss(Why::Wanted(format!("the {noun}, as a whole number"))))
    }

    /// `2`, `2x`, `2 x` or `a`, in front of a word.
    pub(super) fn count(&mut self) -> Option<i64> {
        self.attempt(|parser| {
            let digits = parser.peek().filter(|token| token.kind == Kind::Word)?.text.trim_end_matches(['x', '×']);
            let is_before_word =
                parser.tokens.get(parser.at + 1).is_some_and(|next| next.text.starts_with(char::is_alphabetic));
            let count = if parser.is_at_word(&["a", "an"]) && is_before_word {
                1
            } else {
                // A key has no sign or point, and `-1` is not 1.
                let is_plain = digits.starts_with(char::is_alphabetic) || digits.chars().all(char::is_alphanumeric);
                digits.parse::<u32>().ok().or_else(|| number_word(&key(digits)).filter(|_| is_plain))?
            };
            parser.at += 1;
            parser.eat_word(&["x"]);
            (parser.is_at(Kind::Word) || parser.is_at(Kind::Quoted)).then_some(count.into())
        })
    }

    pub(super) fn yes_or_no(&mut self) -> Option<Value> {
        let is_yes = self.eat_word(&["yes", "true", "on"]);
        if is_yes || self.eat_word(&["no", "false", "off"]) {
            return Some(is_yes.into());
        }
        self.miss(Why::Wanted("`yes` or `no`".into()))
    }

    pub(super) fn prose(&mut self, noun: &str, bounds: &Bounds) -> Option<Value> {
        let is_dash = |parser: &Self| ["- ", "– ", "— "].iter().any(|dash| parser.rest().starts_with(dash));
        if !self.eat(Kind::Colon) && is_dash(self) {
            self.at += 1;
        }
        let quoted = self.attempt(|parser| {
            let text = parser.peek().filter(|token| token.kind == Kind::Quoted)?.text.clone();
            parser.at += 1;
            parser.eat(Kind::Stop);
            let goes_on = parser.is_at(Kind::Comma) && !bounds.at_comma && {
                parser.at += 1;
                let goes_on = !parser.is_at_stop(bounds);
                parser.at -= 1;
                goes_on
            };
            (parser.is_at_end(bounds) && !goes_on).then_some(text)
        });
        // A quote that is still open at the end of the line goes on to the next.
        let is_open_quote = self.is_at(Kind::Word) && self.rest().starts_with(DOUBLE_QUOTES);
        let text = match (quoted, self.block) {
            (Some(text), _) => Some(text),
            (None, Some(block)) if is_open_quote || self.peek().is_none() => {
                self.at = self.tokens.len();
                Some(block.to_owned())
            }
            (None, None) if is_open_quote => {
                self.at = self.tokens.len();
                return self.miss(Why::NoText(format!("the quote that closes the {noun}")));
            }
            (None, _) => self.free_text(bounds),
        };
        text.map(Value::from).or_else(|| self.miss(Why::NoText(format!("the {noun}"))))
    }

    /// The rest of the line as typed, or as much of it as `bounds` allow.
    pub(super) fn free_text(&mut self, bounds: &Bounds) -> Option<String> {
        let text = self.span(|parser| {
            bounds.in_brackets && parser.is_at(Kind::Close)
                || bounds.at_because && parser.is_at_word(&["because"])
                || bounds.at_comma && parser.is_at(Kind::Comma)
                || bounds.at_semicolon && parser.is_at(Kind::Semicolon)
        });
        text.map(String::from)
    }

    /// The text from here to where `ends`, which is not asked inside brackets.
    fn span(&mut self, ends: impl Fn(&Self) -> bool) -> Option<&str> {
        let (first, mut depth) = (self.at, 0_usize);
        while self.peek().is_some() && (depth > 0 || !ends(self)) {
            depth = (depth + usize::from(self.is_at(Kind::Open))).saturating_sub(self.is_at(Kind::Close).into());
            self.at += 1;
        }
        let taken = &self.tokens[first..self.at];
        Some(&self.line[taken.first()?.span.start..taken.last()?.span.end])
    }

    /// As typed, since only the rules know today's date. Words that name no day are not taken for one.
    fn date(&mut self, bounds: &Bounds) -> Option<Value> {
        let quoted = self.peek().filter(|token| token.kind == Kind::Quoted).map(|token| token.text.clone());
        self.at += usize::from(quoted.is_some());
        let is_over = |next: &Self| next.is_at(Kind::Stop) || next.is_at(Kind::Semicolon) || next.is_at_stop(bounds);
        let is_day = |word: &str| word.contains(char::is_numeric) || read_date(word, Default::default()).is_ok();
        let is_date = |text: &&str| text.split(is_blank).any(is_day);
        let date = quoted.or_else(|| self.span(is_over).filter(is_date).map(|text| text.trim_end_matches(',').into()));
        date.map(Value::from).or_else(|| self.miss(Why::Wanted("a date, such as `1 March`".into())))
    }

    fn dice(&mut self, bounds: &Bounds) -> Option<Value> {
        let quoted = self.peek().filter(|token| token.kind == Kind::Quoted).map(|token| token.text.clone());
        self.at += usize::from(quoted.is_some());
        let dice = quoted.or_else(|| {
            let ends = [Kind::Hash, Kind::Comma, Kind::Semicolon, Kind::Stop];
            let is_closed = |parser: &Self| bounds.in_brackets && parser.is_at(Kind::Close);
            let start = self.at;
            // In `2d6 3 times`, the 3 is not part of the dice.
            let is_repeat = |next: &Self| {
                let follows = |word: &str| next.tokens.get(next.at + 1).is_some_and(|after| after.key == word);
                next.at > start
                    && next.peek().is_some_and(|it| it.text.bytes().all(|c| c.is_ascii_digit()))
                    && follows("times")
            };
            // A comma may part named modifiers.
            let is_between_terms = |next: &Self| {
                next.is_at(Kind::Comma)
                    && next.tokens.get(next.at + 1).is_some_and(|it| it.text.starts_with(['+', '-']))
            };
            let typed = self.span(|next| {
                let is_at_mark = ends.iter().any(|end| next.is_at(*end)) && !is_between_terms(next);
                is_at_mark || next.is_at_stop(bounds) || is_closed(next) || is_repeat(next)
            })?;
            Some(plain_dashes(typed).split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
        });
        let Some(dice) = dice else { return self.miss(Why::Wanted("the dice".into())) };
        let scenario = &self.language.campaign.setting().scenario;
        let Some(error) = scenario.read_roll(&dice, None).err().filter(|error| error.grounds == Grounds::Malformed)
        else {
            return Some(dice.into());
        };
        let mut cuts = dice.match_indices(' ').take(MAX_WORDS).map(|(at, _)| dice.split_at(at));
        let cut = cuts.by_ref().filter(|(dice, _)| scenario.read_roll(dice, None).is_ok()).last();
        let is_whole_line = self.peek().is_none() && self.line.len() <= "roll ".len() + dice.len() + 1;
        self.miss(Why::Said(match cut.filter(|(_, label)| is_mere_label(label)) {
            Some((dice, label)) if is_whole_line => {
                format!("a label needs a `#`; did you mean `roll {dice} #{}`?", shortened(label))
            }
            Some((dice, _)) => format!("the dice end after `{dice}`; a label comes last in the order, after a `#`"),
            None => error.to_string(),
        }))
    }

    /// The type that reads most, and of those the first.
    fn either(&mut self, types: &[Type], noun: &str, bounds: &Bounds) -> Option<Value> {
        let (start, mut best) = (self.at, None::<(Value, usize)>);
        for takes in types {
            // An enum's variant that holds a value is an object of one field, which must be named.
            let is_unnamed_variant = matches!(takes, Type::Object(object)
                if matches!(&object.fields[..], [only] if only.required && !only.is_tag()
                    && !self.runs().contains(&only.key) && !self.is_at(Kind::Open)));
            let value = if is_unnamed_variant { None } else { self.value(takes, noun, bounds) };
            if let Some(value) = value.filter(|_| best.as_ref().is_none_or(|(_, end)| self.at > *end)) {
                best = Some((value, self.at));
            }
            self.at = start;
        }
        let (value, end) = best.or_else(|| self.miss(Why::Wanted(format!("the {noun}"))))?;
        self.at = end;
        Some(value)
    }
}

/// `2nd` or `second`.
fn ordinal(key: &str) -> Option<u32> {
    const SPELT: [&str; 8] = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"];
    let written = ["st", "nd", "rd", "th"].iter().find_map(|ending| key.strip_suffix(ending)?.parse().ok());
    written.or_else(|| (1..).zip(SPELT).find(|(_, word)| *word == key).map(|(number, _)| number))
}

/// The one choice that starts with these letters, or else that holds them in order: `kn` and `wl`.
fn shortened_choice<'c>(letters: &str, choices: &'c [String]) -> Option<&'c String> {
    let only = |fits: &dyn Fn(&str) -> bool| {
        let mut fitting = choices.iter().filter(|choice| fits(&key(choice)));
        fitting.next().filter(|_| fitting.next().is_none() && letters.len() >= 2)
    };
    let holds = |choice: &str| {
        let mut rest = choice.chars();
        letters.len() == 2
            && choice.chars().next() == letters.chars().next()
            && letters.chars().all(|letter| rest.any(|c| c == letter))
    };
    only(&|choice| choice.starts_with(letters)).or_else(|| only(&holds))
}
