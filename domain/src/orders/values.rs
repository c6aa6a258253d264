//! Reads one value of each type: names, numbers, text, lists, paths and counts.

use serde_json::{Map, Value};

use super::grammar::Type;
use super::parser::{Bounds, MAX_WORDS, Parser, Why};
use super::tokens::{DOUBLE_QUOTES, Kind, is_blank, key, plain_dashes};
use super::vocabulary::{Naming, Sort};
use crate::Grounds;
use crate::input::hint::{listed, no_such, shortened};

/// `3 sp` in a list stands for three items.
const MAX_REPEATS: i64 = 200;
const NOTHING: [&str; 4] = ["none", "nothing", "nobody", "null"];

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
            Type::Name(naming) => self.name(*naming, noun).map(Value::from),
            Type::Prose => self.prose(noun, bounds),
            Type::Dice => self.dice(bounds),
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

    fn known_name(&self, naming: Naming) -> Option<(Vec<String>, usize)> {
        self.spellings().into_iter().find_map(|(typed, key, words)| {
            let ids = self.language.vocabulary.find(&typed, &key, naming);
            (!ids.is_empty()).then(|| (ids.into_iter().map(|id| id.to_string()).collect(), words))
        })
    }

    /// A name that is not known is taken as typed: it may be new, and if not, the rules say what there is.
    fn name(&mut self, naming: Naming, noun: &str) -> Option<String> {
        let naming = naming.sort().filter(|_| self.wary).map_or(naming, Naming::Only);
        let typed = self.peek().filter(|token| matches!(token.kind, Kind::Word | Kind::Quoted));
        let Some(typed) = typed.map(|token| token.text.clone()) else {
            return self.miss(Why::Wanted(format!("the {noun}")));
        };
        let has_map = self.language.vocabulary.has_map;
        let is_new = naming == Naming::Only(Sort::New) || naming == Naming::Only(Sort::Area) && !has_map;
        let (mut ids, words) = self.known_name(naming).or_else(|| (is_new || !self.wary).then(|| (vec![typed], 1)))?;
        if ids.len() > 1 {
            return self.miss(Why::Said(format!("the {noun} could be any of {}; say which", listed(ids))));
        }
        self.at += words;
        ids.pop()
    }

    fn known_choice<'c>(&self, choices: &'c [String]) -> Option<(&'c String, usize)> {
        self.spellings().into_iter().find_map(|(_, typed, words)| {
            let spelt = |typed: &str| choices.iter().find(|choice| key(choice) == typed);
            let other_number = || spelt(typed.strip_suffix('s').unwrap_or(&format!("{typed}s")));
            spelt(&typed).or_else(other_number).map(|choice| (choice, words))
        })
    }

    fn choice(&mut self, choices: &[String], noun: &str) -> Option<Value> {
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
    fn integer(&mut self, noun: &str) -> Option<Value> {
        let number = self.attempt(|parser| {
            let sign = parser.peek().filter(|token| ["-", "+"].contains(&&*token.text)).map(|token| token.text.clone());
            let is_entry = parser.is_at(Kind::Hash) && parser.rest()[1..].starts_with(|c: char| c.is_ascii_digit());
            parser.at += usize::from(sign.is_some() || is_entry);
            let digits = parser.peek().filter(|token| token.kind == Kind::Word)?;
            let number = format!("{}{}", sign.unwrap_or_default(), digits.text.trim_start_matches('$')).parse::<i64>();
            parser.at += 1;
            number.ok()
        });
        number.map(Value::from).or_else(|| self.miss(Why::Wanted(format!("the {noun}, as a whole number"))))
    }

    /// `2`, `2x` or `2 x`, in front of a word.
    pub(super) fn count(&mut self) -> Option<i64> {
        self.attempt(|parser| {
            let digits = parser.peek().filter(|token| token.kind == Kind::Word)?.text.trim_end_matches(['x', '×']);
            let count = digits.parse::<u32>().ok()?;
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
        self.eat(Kind::Colon);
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

    fn dice(&mut self, bounds: &Bounds) -> Option<Value> {
        let quoted = self.peek().filter(|token| token.kind == Kind::Quoted).map(|token| token.text.clone());
        self.at += usize::from(quoted.is_some());
        let dice = quoted.or_else(|| {
            let ends = [Kind::Hash, Kind::Comma, Kind::Semicolon, Kind::Stop];
            let is_closed = |parser: &Self| bounds.in_brackets && parser.is_at(Kind::Close);
            let typed = self
                .span(|next| ends.iter().any(|end| next.is_at(*end)) || next.is_at_stop(bounds) || is_closed(next))?;
            Some(plain_dashes(typed).split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
        });
        let Some(dice) = dice else { return self.miss(Why::Wanted("the dice".into())) };
        let scenario = &self.language.campaign.setup().scenario;
        let Some(error) = scenario.read_roll(&dice, None).err().filter(|error| error.grounds == Grounds::Malformed)
        else {
            return Some(dice.into());
        };
        let mut cuts = dice.match_indices(' ').take(MAX_WORDS).map(|(at, _)| dice.split_at(at));
        let cut = cuts.by_ref().filter(|(dice, _)| scenario.read_roll(dice, None).is_ok()).last();
        self.miss(Why::Said(match cut.filter(|(_, label)| label[1..].starts_with(char::is_alphabetic)) {
            Some((dice, label)) => format!("a label needs a `#`; did you mean `roll {dice} #{}`?", shortened(label)),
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

    fn tuple(&mut self, items: &[Type], noun: &str, bounds: &Bounds) -> Option<Value> {
        let bounds = Bounds { at_space: true, ..bounds.clone() };
        let values = items.iter().enumerate().map(|(index, takes)| {
            let _ = index > 0 && self.eat(Kind::Comma);
            self.value(takes, noun, &bounds)
        });
        values.collect()
    }

    pub(super) fn is_at_and(&self) -> bool {
        self.is_at_word(&["and", "then", "&", "+"])
    }

    /// Reads items until something ends them. `is_simple` items need only a space between them.
    fn items(
        &mut self,
        is_simple: bool,
        bounds: &Bounds,
        mut item: impl FnMut(&mut Self, &Bounds) -> Option<()>,
    ) -> Option<()> {
        if bounds.in_brackets && self.is_at(Kind::Close) || self.eat_word(&NOTHING) {
            return Some(());
        }
        let by_semicolons =
            !is_simple && !bounds.at_semicolon && self.last_semicolon.is_some_and(|last| last > self.at);
        let mut inner = Bounds { at_comma: !by_semicolons, at_semicolon: true, ..bounds.clone() };
        inner.stops.extend(["and", "then"].map(String::from));
        item(self, &inner)?;
        let mut next = |parser: &mut Self| {
            let is_comma = !bounds.at_comma && parser.eat(Kind::Comma);
            if is_comma && parser.peek().is_none() {
                return Some(false);
            }
            let is_marked =
                is_comma || !bounds.at_semicolon && parser.eat(Kind::Semicolon) || is_simple && parser.eat(Kind::Arrow);
            let is_and = (is_simple || !bounds.at_comma) && parser.is_at_and() && !parser.is_at_stop(bounds);
            parser.at += usize::from(is_and);
            let may_follow = is_marked || is_and || is_simple && !bounds.at_space;
            (may_follow && !parser.is_at_end(bounds)).then(|| item(parser, &inner))?.map(|()| true)
        };
        loop {
            match self.attempt(&mut next) {
                Some(true) => {}
                Some(false) => return self.miss(Why::Wanted("the item after the last comma".into())),
                None => return Some(()),
            }
        }
    }

    fn list(&mut self, takes: &Type, noun: &str, bounds: &Bounds) -> Option<Value> {
        let is_single = |takes: &Type| matches!(takes, Type::Name(_) | Type::Choice(_) | Type::Integer);
        let is_simple = is_single(takes) || matches!(takes, Type::Either(types) if types.iter().all(is_single));
        if is_simple && self.is_at_stop(bounds) && !self.is_at_known(takes) {
            return self.miss(Why::Wanted(format!("the {noun}")));
        }
        let mut values = Vec::new();
        self.items(is_simple, bounds, |parser, inner| {
            let start = parser.at;
            let more = parser.quietly(|parser| parser.repeated(takes)).or_else(|| parser.path(takes));
            values.extend(
                more.or_else(|| parser.item(takes, noun, inner).filter(|_| parser.at > start).map(|one| vec![one]))?,
            );
            Some(())
        })?;
        Some(values.into())
    }

    /// A list of players holds only players, so that it is clear where the text after it begins.
    fn item(&mut self, takes: &Type, noun: &str, bounds: &Bounds) -> Option<Value> {
        if matches!(takes, Type::Name(Naming::Only(Sort::Seat))) && !self.is_at_known(takes) {
            let seats = self.language.campaign.seats().iter().map(|seat| &seat.id);
            let typed = self.peek().map(|token| token.text.clone());
            return self.miss(
                typed.map_or(Why::Wanted("a player".into()), |typed| Why::Said(no_such("player", &typed, seats))),
            );
        }
        self.value(takes, noun, bounds)
    }

    /// `2 sp`, in a list of kinds.
    fn repeated(&mut self, takes: &Type) -> Option<Vec<Value>> {
        let Type::Choice(choices) = takes else { return None };
        self.known_choice(choices).is_none().then_some(())?;
        let count = self.count().filter(|count| (1..=MAX_REPEATS).contains(count))?;
        Some(vec![self.choice(choices, "")?; count as usize])
    }

    /// `A1-A3-A5`. A name may hold dashes too, so the longest known name is taken at each step.
    fn path(&mut self, takes: &Type) -> Option<Vec<Value>> {
        let Type::Name(naming) = takes else { return None };
        let word = self.peek().filter(|token| token.kind == Kind::Word && self.known_name(*naming).is_none())?;
        let parts: Vec<&str> = word.text.split('-').filter(|part| !part.is_empty()).collect();
        let area = |parts: &[&str]| {
            let typed = parts.join("-");
            let ids = self.language.vocabulary.find(&typed, &key(&typed), Naming::Only(Sort::Area));
            ids.first().filter(|_| ids.len() == 1).map(|id| Value::from(id.as_str()))
        };
        let (mut rest, mut steps, mut known) = (&parts[..], Vec::new(), 0);
        while !rest.is_empty() {
            let found = (1..=rest.len().min(MAX_WORDS)).rev().find_map(|length| Some((area(&rest[..length])?, length)));
            known += usize::from(found.is_some());
            let (step, length) = found.unwrap_or_else(|| (rest[0].into(), 1));
            steps.push(step);
            rest = &rest[length..];
        }
        let is_path = known > 0 && (known == steps.len() || !self.wary && naming.sort() == Some(Sort::Area));
        self.at += usize::from(is_path);
        is_path.then_some(steps)
    }

    /// `strength=3, morale=high`, or for counts `2 sp, kn`.
    fn map(&mut self, keys: &Type, values: &Type, noun: &str, bounds: &Bounds) -> Option<Value> {
        let (mut entries, is_counts) = (Map::new(), matches!(values, Type::Integer));
        let is_simple = !matches!(values, Type::Object(_) | Type::List(_) | Type::Map(..));
        self.items(is_simple, bounds, |parser, inner| {
            let count = if is_counts { parser.count() } else { None };
            if count.is_none() && parser.is_at_stop(bounds) && !parser.is_at_known(keys) {
                return parser.miss(Why::Wanted(format!("the {noun}")));
            }
            let name = parser.value(keys, noun, inner)?.as_str()?.to_owned();
            let is_marked = count.is_none() && (parser.eat(Kind::Equals) || parser.eat(Kind::Colon));
            let value = match count {
                Some(count) => count.into(),
                None if is_counts && !is_marked => parser.quietly(|parser| parser.integer("")).unwrap_or(1.into()),
                None => parser.value(values, &format!("value of `{}`", shortened(&name)), inner)?,
            };
            let earlier = entries.get(&name).and_then(Value::as_i64).filter(|_| is_counts);
            entries
                .insert(name, earlier.zip(value.as_i64()).map_or(value, |(one, two)| one.saturating_add(two).into()));
            Some(())
        })?;
        Some(entries.into())
    }
}
