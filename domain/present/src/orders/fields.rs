//! Reads the fields of a command, or of an object inside one: by a form, by name, or by position.

use serde_json::{Map, Value};

use super::forms::{Form, Part, flattened};
use super::grammar::{Field, Object, Type};
use super::parser::{Bounds, Parser, Why};
use super::tokens::{Kind, key};
use super::vocabulary::NameKind;

/// Words that may stand before a value and mean nothing.
pub(super) const FILLERS: [&str; 11] = ["a", "an", "the", "at", "in", "into", "on", "to", "with", "as", "my"];
/// Optional fields that a value with no name never fills.
const ALWAYS_NAMED: [&str; 6] = ["times", "up_to", "attack", "defence", "shift", "among"];
/// Other words for the names of fields.
const SYNONYMS: [(&str, &str); 6] = [
    ("because", "reason"),
    ("through", "via"),
    ("secretly", "secret"),
    ("privately", "secret"),
    ("defense", "defence"),
    ("drm", "modifier"),
];

/// An object that is being read.
struct Filling<'o> {
    object: &'o Object,
    given: Map<String, Value>,
    /// Whether the last value was a list of several items.
    after_list: bool,
}

impl<'o> Filling<'o> {
    fn open(&self) -> impl Iterator<Item = &'o Field> {
        self.object.fields.iter().filter(|field| !self.given.contains_key(&field.name))
    }

    /// The required fields that a value with no name fills, in order.
    fn awaited(&self) -> impl Iterator<Item = &'o Field> {
        self.open().filter(|field| field.required && !field.is_prose())
    }

    /// Whether the forms put this word before a field other than `field`, and never before that.
    fn marks_another(&self, word: &str, field: &Field) -> bool {
        let parts: Vec<&Part> = self.object.forms.iter().flat_map(|form| flattened(&form.parts)).collect();
        let marked = parts.windows(2).filter_map(|pair| match pair {
            [Part::Word(mark), Part::Slot(name)] if mark == word => Some(name),
            _ => None,
        });
        let marked: Vec<&String> = marked.collect();
        !marked.contains(&&field.name) && !marked.is_empty()
    }

    /// The field that takes the rest of the line.
    fn prose(&self) -> Option<&'o Field> {
        self.open().find(|field| field.is_prose() && ["text", "reason", "message"].contains(&field.name.as_str()))
    }

    fn set(&mut self, field: &Field, value: Value) {
        self.after_list = value.as_array().is_some_and(|items| items.len() > 1);
        match (self.given.get_mut(&field.name), value) {
            (Some(Value::Array(items)), Value::Array(more)) => items.extend(more),
            (_, value) => _ = self.given.insert(field.name.clone(), value),
        }
    }

    /// What ends the value of `field`: the name of any other field, and whatever ends the object.
    fn bounds_of(&self, field: &Field, outer: &Bounds) -> Bounds {
        let is_open = |other: &&Field| !self.given.contains_key(&other.name) || matches!(other.takes, Type::List(_));
        let others = self.object.fields.iter().filter(is_open).filter(|other| other.name != field.name);
        let synonyms = SYNONYMS.iter().filter(|(_, name)| self.object.field(name).is_some());
        // In `with guns, attack on contact`, the list ends before `attack`.
        let phrases = others.clone().flat_map(|other| match &other.takes {
            Type::Choice(choices) if other.name.starts_with("on_") => {
                choices.iter().map(|it| key(it) + &*other.key).collect()
            }
            _ => Vec::new(),
        });
        let own =
            others.map(|other| other.key.clone()).chain(phrases).chain(synonyms.map(|(word, _)| (*word).to_owned()));
        let at_space = self.prose().is_some_and(|prose| prose.name == "text");
        Bounds { stops: own.chain(outer.stops.iter().cloned()).collect(), at_space, ..outer.clone() }
    }
}

impl Parser<'_> {
    /// An object inside a command, by any of its forms.
    pub(super) fn object(&mut self, object: &Object, bounds: &Bounds) -> Option<Value> {
        let by_form = object.forms.iter().find_map(|form| {
            self.attempt(|parser| {
                if !form.head.is_empty() {
                    parser.at += parser.runs().iter().position(|run| *run == form.head_key)? + 1;
                }
                parser.fields(object, Some(form), bounds).filter(|_| parser.is_at_end(bounds) || parser.is_at_and())
            })
        });
        by_form.or_else(|| self.attempt(|parser| parser.fields(object, None, bounds)))
    }

    /// The slots of a form, and then any other fields.
    pub(super) fn fields(&mut self, object: &Object, form: Option<&Form>, bounds: &Bounds) -> Option<Value> {
        let mut filling = Filling { object, given: Map::new(), after_list: false };
        if let Some(form) = form {
            self.colon_before_more(&filling);
            self.parts(&form.parts, &[], &mut filling, bounds)?;
        }
        while self.attempt(|parser| parser.next_field(&mut filling, bounds)).is_some() {}
        let Some(missing) = filling.awaited().chain(filling.open()).find(|field| field.required) else {
            return Some(filling.given.into());
        };
        let what = format!("the {}", missing.noun());
        let is_text = missing.is_prose() && self.tokens[self.at..].iter().all(|token| token.kind == Kind::Colon);
        self.at += usize::from(is_text && self.is_at(Kind::Colon));
        self.miss(if is_text { Why::NoText(what) } else { Why::Wanted(what) })
    }

    /// Skips the colon in `deploy: ...`. Before free text, a colon is read with that text.
    fn colon_before_more(&mut self, filling: &Filling) {
        if filling.prose().is_none() && self.at + 1 < self.tokens.len() {
            self.eat(Kind::Colon);
        }
    }

    /// `later` holds the parts that follow these.
    fn parts(&mut self, parts: &[Part], later: &[&Part], filling: &mut Filling, outer: &Bounds) -> Option<()> {
        for (index, part) in parts.iter().enumerate() {
            let later = [&flattened(&parts[index + 1..]), later].concat();
            match part {
                Part::Word(word) if self.eat_word(&[&key(word)]) || word == "to" && self.eat(Kind::Arrow) => {}
                Part::Word(word) if word == "at" && self.eat_word(&["in"]) => {}
                Part::Word(word) if !outer.at_comma && self.comma_and_word(word).is_some() => {}
                Part::Word(word) => return self.miss(Why::Wanted(format!("`{word}`"))),
                Part::Fixed(field, value) => filling.set(filling.object.field(field)?, value.clone()),
                Part::Slot(field) => self.slot(filling.object.field(field)?, &later, filling, outer)?,
                Part::Optional(inner) => {
                    let before = filling.given.clone();
                    if self.quietly(|parser| parser.parts(inner, &later, filling, outer)).is_none() {
                        filling.given = before;
                    }
                }
            }
        }
        Some(())
    }

    /// A comma may set off the next part of a form: `buy 2 cards, castle at Paris`.
    fn comma_and_word(&mut self, word: &str) -> Option<()> {
        self.attempt(|parser| (parser.eat(Kind::Comma) && parser.eat_word(&[&key(word)])).then_some(()))
    }

    fn slot(&mut self, field: &Field, later: &[&Part], filling: &mut Filling, outer: &Bounds) -> Option<()> {
        let _ = matches!(field.takes, Type::List(_))
            && !filling.given.is_empty()
            && !outer.at_comma
            && self.eat(Kind::Comma);
        // `if attacked at Verdun, play Ambush`
        let _ = matches!(field.takes, Type::Order(_)) && (self.eat(Kind::Comma) || self.eat(Kind::Colon));
        let mut bounds = filling.bounds_of(field, outer);
        bounds
            .stops
            .extend(later.iter().filter_map(|part| if let Part::Word(word) = part { Some(key(word)) } else { None }));
        let is_value = |name: &str| filling.object.field(name).is_some_and(|next| !matches!(next.takes, Type::Flag));
        bounds.at_space |= matches!(later.first(), Some(Part::Slot(next)) if is_value(next));
        let is_named = self.runs().contains(&field.key) && !self.is_at_known(&field.takes);
        let value = match field.takes {
            Type::Flag => {
                self.quietly(|parser| parser.named(filling, outer).filter(|(named, _)| named.key == field.key))?.1
            }
            // `show cards a, b` is not this form with a card called `cards`.
            Type::Name(_) | Type::List(_) if is_named => return None,
            _ => self.unnamed(field, &bounds)?,
        };
        filling.set(field, value);
        Some(())
    }

    fn next_field(&mut self, filling: &mut Filling, outer: &Bounds) -> Option<()> {
        let _ = !outer.at_comma && self.eat(Kind::Comma) || !outer.at_semicolon && self.eat(Kind::Semicolon);
        self.colon_before_more(filling);
        let _ = !outer.at_comma
            && !outer.at_semicolon
            && !filling.given.is_empty()
            && filling.prose().is_none()
            && self.eat_word(&["and", "plus"]);
        let names_a_field = self.field_named(filling, outer).is_some();
        let (field, value) = self
            .attempt(|parser| parser.named(filling, outer))
            .or_else(|| self.quietly(|parser| parser.choice_before_name(filling, outer)))
            .or_else(|| self.attempt(|parser| parser.counted(filling, outer)))
            .or_else(|| self.attempt(|parser| parser.positional(filling, outer)))
            .or_else(|| self.attempt(|parser| parser.label(filling, outer)))
            .or_else(|| self.quietly(|parser| parser.guessed(filling, outer)))
            // A private message to a misspelt player must not become a public one.
            .or_else(|| if names_a_field { None } else { self.closing_text(filling, outer) })?;
        filling.set(field, value);
        Some(())
    }

    /// The field whose name comes next, and how many words that name takes. A list may be added to.
    fn field_named<'o>(&self, filling: &Filling<'o>, outer: &Bounds) -> Option<(&'o Field, usize)> {
        let may_repeat = |field: &Field| matches!(field.takes, Type::List(_)) && !outer.at_comma;
        let (field, words) = self.runs().iter().enumerate().rev().find_map(|(index, run)| {
            let run = SYNONYMS.iter().find(|(word, _)| word == run).map_or(run.as_str(), |(_, name)| name);
            let field = filling.object.fields.iter().find(|field| field.key == run)?;
            (!filling.given.contains_key(&field.name) || may_repeat(field)).then_some((field, index + 1))
        })?;
        // `say text me` says "text me".
        let is_marked = |kind| matches!(kind, Kind::Quoted | Kind::Colon | Kind::Equals);
        let is_message =
            field.name == "text" && !self.tokens.get(self.at + words).is_some_and(|next| is_marked(next.kind));
        (!is_message).then_some((field, words))
    }

    /// `count 2`, `count=2`, `secret`, `not secret`.
    fn named<'o>(&mut self, filling: &Filling<'o>, outer: &Bounds) -> Option<(&'o Field, Value)> {
        let is_denied = self.field_named(filling, outer).is_none() && self.eat_word(&["no", "not"]);
        let (field, words) = self.field_named(filling, outer)?;
        self.at += words;
        let is_marked = self.eat(Kind::Equals) || filling.prose().is_none() && self.eat(Kind::Colon);
        let value = match field.takes {
            Type::Flag if is_denied => false.into(),
            _ if is_denied => return None,
            Type::Flag if !is_marked => self.quietly(Parser::yes_or_no).unwrap_or(true.into()),
            _ => self.value(&field.takes, &field.noun(), &filling.bounds_of(field, outer))?,
        };
        Some((field, value))
    }

    /// `attack on contact`, for a field whose name starts with `on`.
    fn choice_before_name<'o>(&mut self, filling: &Filling<'o>, outer: &Bounds) -> Option<(&'o Field, Value)> {
        let field = filling.open().find(|field| field.name.starts_with("on_"))?;
        let Type::Choice(choices) = &field.takes else { return None };
        let choice = self.choice(choices, "")?;
        self.at += self.field_named(filling, outer).filter(|(named, _)| named.name == field.name)?.1;
        Some((field, choice))
    }

    /// A number in front: of the field that it fills (`2 cavalry`), or of the thing that it counts (`2 knights`).
    fn counted<'o>(&mut self, filling: &Filling<'o>, outer: &Bounds) -> Option<(&'o Field, Value)> {
        let number = self.count()?;
        let Some(first) = filling.awaited().next() else {
            let (field, words) = self.field_named(filling, outer)?;
            self.at += words;
            return field.takes_number().then_some((field, number.into()));
        };
        if let Some((times, _)) = self.field_named(filling, outer).filter(|(field, _)| field.name == "times") {
            self.at += 1;
            return Some((times, number.into()));
        }
        let count = filling.object.count().filter(|_| filling.given.is_empty())?;
        let is_counted = first.name == count.name || self.is_at_known(&first.takes);
        let is_before_flag = self.field_named(filling, outer).is_some_and(|(next, _)| matches!(next.takes, Type::Flag));
        (is_counted || is_before_flag).then_some((count, number.into()))
    }

    fn positional<'o>(&mut self, filling: &Filling<'o>, outer: &Bounds) -> Option<(&'o Field, Value)> {
        let field = filling.awaited().next()?;
        // `attack a with b` does not mean that `a` attacks.
        if self.is_at_word(&["with"]) && filling.marks_another("with", field) {
            return None;
        }
        let mut bounds = filling.bounds_of(field, outer);
        bounds.at_space |= filling.awaited().nth(1).is_some();
        let _ = !field.is_amount() && self.eat(Kind::Arrow);
        self.unnamed(field, &bounds).map(|value| (field, value))
    }

    fn unnamed(&mut self, field: &Field, bounds: &Bounds) -> Option<Value> {
        // `adjust gold to 5` and `draw to 7` do not mean what they would without the `to`.
        while !field.is_amount() && self.is_at_filler(&field.takes, bounds) {
            self.at += 1;
        }
        let is_single = matches!(field.takes, Type::Name(_) | Type::Dice);
        if is_single && self.is_at_stop(bounds) && !self.is_at_known(&field.takes) {
            return self.miss(Why::Wanted(format!("the {}", field.noun())));
        }
        self.value(&field.takes, &field.noun(), bounds)
    }

    fn is_at_filler(&mut self, takes: &Type, bounds: &Bounds) -> bool {
        let is_before_place =
            matches!(takes, Type::Name(naming) if naming.sort() == Some(NameKind::Area)) && self.is_at_word(&["hex"]);
        if !self.is_at_word(&FILLERS) && !is_before_place || self.is_at_stop(bounds) || self.is_at_known(takes) {
            return false;
        }
        // `seal a hold` has a round called `a`, and `place a army at paris` a piece.
        let may_be_name = self.is_at_word(&["a"]) && self.tokens[..self.at].last().is_none_or(|last| last.key != "as");
        self.at += 1;
        let is_before_value = if may_be_name { self.is_at_known(takes) } else { !self.is_at_end(bounds) };
        self.at -= 1;
        is_before_value
    }

    /// `# siege` is the label, or else the reason, exactly as typed.
    fn label<'o>(&mut self, filling: &Filling<'o>, outer: &Bounds) -> Option<(&'o Field, Value)> {
        let field = filling.open().find(|field| field.is_prose() && ["label", "reason"].contains(&&*field.name))?;
        self.eat(Kind::Stop);
        self.eat(Kind::Hash).then(|| self.free_text(outer))?.map(|text| (field, text.into()))
    }

    /// A value with no name is for the one optional field that can take most of it: `draw events 2`.
    fn guessed<'o>(&mut self, filling: &Filling<'o>, outer: &Bounds) -> Option<(&'o Field, Value)> {
        let prose = filling.prose();
        if filling.awaited().next().is_some() || self.is_at_end(outer) || prose.is_some_and(|text| text.name == "text")
        {
            return None;
        }
        let (start, was_wary) = (self.at, std::mem::replace(&mut self.wary, true));
        let mut fits = Vec::new();
        let is_guessed = |field: &&Field| {
            !matches!(field.takes, Type::Flag | Type::Prose) && !ALWAYS_NAMED.contains(&field.name.as_str())
        };
        for field in filling.open().filter(is_guessed) {
            let bounds = filling.bounds_of(field, outer);
            let value = self.unnamed(field, &bounds).filter(|value| self.at > start && *value != Value::Array(vec![]));
            // In `strike 5 reroll was unfair`, `reroll` begins the reason.
            let is_clear = prose.is_none() || self.is_at_end(&bounds) || self.is_at(Kind::Quoted);
            fits.extend(value.filter(|_| is_clear).map(|value| (field, value, self.at)));
            self.at = start;
        }
        self.wary = was_wary;
        // In `consult crt 3-1` the value is a column, and in `consult weather -1` a modifier.
        if filling.object.field("column").is_some() && fits.iter().any(|(_, value, _)| value.is_number()) {
            fits.retain(|(_, value, _)| value.is_number());
        }
        fits.sort_by_key(|(.., end)| *end);
        let (field, value, end) = fits.pop().filter(|(.., end)| fits.last().is_none_or(|(.., next)| next < end))?;
        self.at = end;
        Some((field, value))
    }

    fn closing_text<'o>(&mut self, filling: &Filling<'o>, outer: &Bounds) -> Option<(&'o Field, Value)> {
        let is_item = outer.at_comma || outer.at_semicolon;
        let field = filling.prose().filter(|_| filling.awaited().next().is_none() && !is_item)?;
        if filling.after_list && !self.is_at(Kind::Colon) && !self.is_at(Kind::Quoted) && self.peek().is_some() {
            return self.miss(Why::Wanted("a `:` between the players and the text".into()));
        }
        if !field.required && (self.peek().is_none() || self.is_at(Kind::Stop)) {
            return None;
        }
        self.prose(&field.noun(), &filling.bounds_of(field, outer)).map(|text| (field, text))
    }
}
