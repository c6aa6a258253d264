//! Reads values that have parts: lists, paths, counts and pairs.

use ledger_engine::text::{no_such, shortened};
use serde_json::{Map, Value};

use super::grammar::Type;
use super::parser::{Bounds, MAX_WORDS, Parser, Why};
use super::tokens::{Kind, key};
use super::values::NOTHING;
use super::vocabulary::{NameKind, Naming};

/// `3 sp` in a list stands for three items. All such counts in one order add up to this at most.
const MAX_REPEATS: i64 = 200;

/// In `2 knights and an archer in B2`, the place is that of both. Says whether the last item has one.
fn share_place(takes: &Type, items: &mut [Value]) -> bool {
    let (Type::Object(object), Some((last, earlier))) = (takes, items.split_last_mut()) else { return true };
    let is_place = |takes: &Type| matches!(takes, Type::Name(naming) if naming.sort() == Some(NameKind::Area));
    let is_place = |takes: &Type| is_place(takes) || matches!(takes, Type::Either(types) if types.iter().any(is_place));
    let mut places = object.fields.iter().filter(|field| is_place(&field.takes));
    let Some((name, place)) = places.find_map(|field| Some((&field.name, last.get(&field.name)?))) else {
        return false;
    };
    earlier.iter_mut().for_each(|item| item[name] = place.clone());
    true
}

impl Parser<'_> {
    pub(super) fn tuple(&mut self, items: &[Type], noun: &str, bounds: &Bounds) -> Option<Value> {
        let bounds = Bounds { at_space: true, ..bounds.clone() };
        let values = items.iter().enumerate().map(|(index, takes)| {
            let _ = index > 0 && self.eat(Kind::Comma);
            self.value(takes, noun, &bounds)
        });
        values.collect()
    }

    pub(super) fn is_at_and(&self) -> bool {
        self.is_at_word(&["and", "then", "plus", "&", "+"])
    }

    /// A choice with no value after it goes on with its list, even if a field has the same name.
    fn is_at_lone_choice(&mut self, takes: &Type) -> bool {
        let Type::Choice(choices) = takes else { return false };
        let Some((_, words)) = self.known_choice(choices) else { return false };
        self.at += words;
        let is_lone = self.is_at_end(&Bounds::default()) || self.is_at_and();
        self.at -= words;
        is_lone
    }

    /// Reads items until something ends them. `is_simple` items need only a space between them.
    fn items(
        &mut self,
        takes: &Type,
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
        inner.stops.extend(["and", "then", "plus"].map(String::from));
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
            let is_item = !parser.is_at_end(bounds) || (is_marked || is_and) && parser.is_at_lone_choice(takes);
            (may_follow && is_item).then(|| item(parser, &inner))?.map(|()| true)
        };
        loop {
            match self.attempt(&mut next) {
                Some(true) => {}
                Some(false) => return self.miss(Why::Wanted("the item after the last comma".into())),
                None => return Some(()),
            }
        }
    }

    pub(super) fn list(&mut self, takes: &Type, noun: &str, bounds: &Bounds) -> Option<Value> {
        let is_single = |takes: &Type| matches!(takes, Type::Name(_) | Type::Choice(_) | Type::Integer);
        let is_simple = is_single(takes) || matches!(takes, Type::Either(types) if types.iter().all(is_single));
        if is_simple && self.is_at_stop(bounds) && !self.is_at_known(takes) {
            return self.miss(Why::Wanted(format!("the {noun}")));
        }
        let (mut values, mut unplaced) = (Vec::<Value>::new(), 0);
        self.items(takes, is_simple, bounds, |parser, inner| {
            parser.skip_article(takes);
            if !values.is_empty() && parser.is_past_names(takes, bounds) {
                return None;
            }
            let (start, is_bracketed) = (parser.at, parser.is_at(Kind::Open));
            let repeated = parser.quietly(|parser| parser.repeated(takes));
            if let Some(items) = &repeated {
                parser.check_repeats().ok()?;
                parser.repeats.insert(start, items.len());
            }
            let more = repeated.or_else(|| parser.path(takes));
            values.extend(
                more.or_else(|| parser.item(takes, noun, inner).filter(|_| parser.at > start).map(|one| vec![one]))?,
            );
            if is_bracketed || share_place(takes, &mut values[unplaced..]) {
                unplaced = values.len();
            }
            Some(())
        })?;
        Some(values.into())
    }

    /// The `an` of `Y4 and an Engineer`, or the `my` of `2 knights and my warlord`.
    fn skip_article(&mut self, takes: &Type) {
        if self.is_at_word(&["a", "an", "my", "the"]) && !self.is_at_known(takes) && !matches!(takes, Type::Choice(_)) {
            self.at += 1;
            self.at -= usize::from(!self.is_at_known(takes));
        }
    }

    /// Whether a list of names has ended, and another field begins: `Y5 and 2 influence`, `start B4, knight in C3`.
    fn is_past_names(&mut self, takes: &Type, bounds: &Bounds) -> bool {
        let Type::Name(Naming::Rather(sort)) = takes else { return false };
        if self.known_name(Naming::Only(*sort)).is_some() {
            return false;
        }
        let (start, is_term) = (self.at, |parser: &Self| parser.known_name(Naming::Only(NameKind::Term)).is_some());
        let is_counted = self.count().is_some();
        let is_past = is_counted && self.is_at_stop(bounds) || *sort == NameKind::Area && (is_counted || is_term(self));
        self.at = start;
        is_past
    }

    /// A list of players holds only players, so that it is clear where the text after it begins.
    fn item(&mut self, takes: &Type, noun: &str, bounds: &Bounds) -> Option<Value> {
        if matches!(takes, Type::Name(Naming::Only(NameKind::Seat))) && !self.is_at_known(takes) {
            let seats = self.language.campaign.seats().iter().map(|seat| &seat.id);
            let typed = self.peek().map(|token| token.text.clone());
            return self.miss(
                typed.map_or(Why::Wanted("a player".into()), |typed| Why::Said(no_such("player", &typed, seats))),
            );
        }
        self.value(takes, noun, bounds)
    }

    /// `2 sp` in a list of kinds, or `two Y3` in a list of a game's cards.
    fn repeated(&mut self, takes: &Type) -> Option<Vec<Value>> {
        let is_countable = matches!(takes, Type::Choice(_) | Type::Name(Naming::Rather(NameKind::Card)));
        (is_countable && !self.is_at_known(takes)).then_some(())?;
        let count = self.count().filter(|count| (1..=MAX_REPEATS).contains(count))?;
        if matches!(takes, Type::Name(_)) {
            self.known_name(Naming::Only(NameKind::Card))?;
        }
        Some(vec![self.value(takes, "", &Bounds::default())?; count as usize])
    }

    /// Keeps a short line from standing for a vast command. Past the limit, no other reading of the line is taken.
    pub(super) fn check_repeats(&self) -> Result<(), String> {
        if self.repeats.values().sum::<usize>() <= MAX_REPEATS as usize {
            return Ok(());
        }
        Err(format!("the counts in an order's lists add up to at most {MAX_REPEATS}; name fewer"))
    }

    /// `A1-A3-A5`. A name may hold dashes too, so the longest known name is taken at each step.
    fn path(&mut self, takes: &Type) -> Option<Vec<Value>> {
        let Type::Name(naming) = takes else { return None };
        let word = self.peek().filter(|token| token.kind == Kind::Word && self.known_name(*naming).is_none())?;
        let parts: Vec<&str> = word.text.split('-').filter(|part| !part.is_empty()).collect();
        let area = |parts: &[&str]| {
            let typed = parts.join("-");
            let ids = self.language.vocabulary.find(&typed, &key(&typed), Naming::Only(NameKind::Area));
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
        // Numbered hexes make a path even if they are not on the map, as on a battlefield of its own.
        let is_numbered = parts.len() > 1 && parts.iter().all(|part| part.bytes().all(|byte| byte.is_ascii_digit()));
        let wants_areas = !self.wary && naming.sort() == Some(NameKind::Area);
        let is_path = known > 0 && known == steps.len() || wants_areas && (known > 0 || is_numbered);
        self.at += usize::from(is_path);
        is_path.then_some(steps)
    }

    /// `strength=3, morale=high`, or for counts `2 sp, kn`.
    pub(super) fn map(&mut self, keys: &Type, values: &Type, noun: &str, bounds: &Bounds) -> Option<Value> {
        let (mut entries, is_counts) = (Map::new(), matches!(values, Type::Integer));
        let is_simple = !matches!(values, Type::Object(_) | Type::List(_) | Type::Map(..));
        self.items(keys, is_simple, bounds, |parser, inner| {
            let _ = is_counts && parser.eat_word(&["my", "the"]);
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
