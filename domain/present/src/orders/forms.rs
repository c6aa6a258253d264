//! Templates for the natural forms of commands. [`Ruleset::ORDER_FORMS`](crate::rules::Ruleset) gives the notation.

use serde_json::Value;

use super::tokens::key;

/// The forms of the commands that all games share. The first that fits a command is the one printed. One that ends in
/// `!` spells out what a guard would otherwise ask about.
pub(super) const SHARED: &[&str] = &[
    "roll: secret roll {dice} {secret=true}",
    "roll: secretly roll {dice} {secret=true}",
    "draw {count} [cards] [card] from {deck}",
    "draw {count} {deck} [cards]",
    "draw from {deck}",
    "draw up to {up_to} [cards] from {deck}",
    "draw up to {up_to} {deck} [cards]",
    "draw back up to {up_to} [cards] [from] {deck}",
    "deal up to {up_to} [cards] [each] from {deck} [to all]",
    "deal {count} [cards] [card] [each] [to all] from {deck} [to all]",
    "deal from {deck}",
    "play {card}",
    "play {card} for the {for}",
    "play {card} for its {for}",
    "play {card} for [1] [2] [3] [4] {for}",
    "play {card} as [my] [a] headline {face_down=true}",
    "play: headline {card} {face_down=true}",
    "play {card} and remove [it] {remove=true}",
    "play: play and remove {card} {remove=true}",
    "turn up {card}",
    "turn_up: reveal {card}",
    "discard at random",
    "discard_at_random: discard {count} [cards] [card] at random",
    "discard_at_random: discard a card at random",
    "discard_at_random: discard a random card",
    "return {card} to {deck}",
    "return {card} to [the] top of {deck} {place=top}",
    "return {card} to [the] bottom of {deck} {place=bottom}",
    "return {card} to [the] lower [part] [half] of {deck} {place=lower}",
    "return {card} to [the] bottom {among} [cards] of {deck}",
    "search {deck} for {card}",
    "shuffle {deck} into {into}",
    "shuffle {deck} [cards] [deck] into {into} [deck]",
    "consult {table} {attack} against {defence}",
    "consult {table} {attack} vs {defence}",
    "consult {table} {attack} to {defence}",
    "set {track} to {to} [for {player}]",
    "set {track} {to} [for {player}]",
    "show_roll: show roll [of] [entry] {seq}",
    "propose {remedy}",
    "propose to {remedy}",
    "propose_order: propose a draw {draw=true}",
    "propose_order: propose a referee {referee=true}",
    "propose_order: propose deadline {deadline}",
    "propose_order: propose {command}",
    "propose_order: propose to {command}",
    "propose_order: propose a deadline {deadline}",
    "propose_order: propose a {command}",
    "propose_order: propose the {command}",
    "propose_order: offer a draw {draw=true}",
    "give {card} to {to}",
    "take {count} [cards] [card] from {from}",
    "take from {from}",
    "show {cards} to {to}",
    "show my hand to {to}",
    "show hand to {to}",
    "show {cards}",
    "show {cards} to all",
    "show my hand to all!",
    "show my hand to everyone!",
    "show hand to all!",
    "show hand to everyone!",
    "show to all!",
    "away until {until}",
    "away till {until}",
    "away til {until}",
    "say",
    "say to all!",
    "say to everyone!",
    "seal [orders for] [my orders for] [for] {round}",
    "seal ahead [for] {round}!",
    "peek at {count} [cards] of {deck}",
    "peek at {deck}",
    "add cards to {deck} cards {cards}",
    "place {piece} as {kind} at {at}",
    "move {piece} to {to}",
    "move {piece} back to {to}",
    "move {piece} and {with} to {to}",
    "move {piece} with {with} to {to}",
    "move {piece} via {via} to {to}",
    "move {piece} {with} to {to}",
    "claim {area} for {owner}",
    "adjust {track} by {by} [for {player}]",
    "adjust {track} {by} [for {player}]",
    "set order {players}",
    "time out {players}",
    "end winners {winners}",
    "end winner {winners}",
    "rename seat {player} to {name}",
    "seat bot [for {player}]",
    "seat_bot: seat a bot [for {player}]",
    "unseat bot [for {player}]",
    "dispute [entry] {seq}",
    "rewind to [entry] {to}",
    "strike [entry] {seq}",
    "amend [entry] {seq} to {command}",
    "reinterpret {option} as {value}",
    "agree [to] {proposal}",
    "agree: agreed {proposal}",
];

#[derive(Debug, Clone)]
pub(super) struct Form {
    /// The words that it starts with.
    pub head: String,
    pub head_key: String,
    pub parts: Vec<Part>,
    pub is_spelt_out: bool,
}

#[derive(Debug, Clone)]
pub(super) enum Part {
    Word(String),
    Slot(String),
    /// A value that the form itself gives to a field.
    Fixed(String, Value),
    Optional(Vec<Part>),
}

impl Form {
    /// A command's own name, and then its fields.
    pub fn plain(tag: &str) -> Form {
        Form::parse(&tag.replace('_', " "))
    }

    /// The forms that the templates give to `name`, which is one of `tags` or else the name of a nested type.
    pub fn all_for(name: &str, templates: &[&str], tags: &[&str]) -> Vec<Form> {
        let forms = templates.iter().filter_map(|template| match template.split_once(": ") {
            Some((owner, rest)) => (owner == name).then(|| Form::parse(rest)),
            None => Some(Form::parse(template)).filter(|form| form.tag_among(tags) == Some(name)),
        });
        forms.collect()
    }

    fn tag_among<'a>(&self, tags: &[&'a str]) -> Option<&'a str> {
        let words = format!("{}_", self.head.replace(' ', "_"));
        tags.iter().copied().filter(|tag| words.starts_with(&format!("{tag}_"))).max_by_key(|tag| tag.len())
    }

    pub fn parse(template: &str) -> Form {
        let spaced = template.trim_end_matches('!').replace('[', " [ ").replace(']', " ] ");
        let mut words = spaced.split_whitespace().peekable();
        let head: Vec<&str> = std::iter::from_fn(|| words.next_if(|word| !word.starts_with(['{', '[']))).collect();
        let head = head.join(" ");
        Form { head_key: key(&head), head, parts: parts(&mut words), is_spelt_out: template.ends_with('!') }
    }
}

fn parts<'a>(words: &mut impl Iterator<Item = &'a str>) -> Vec<Part> {
    let mut all = Vec::new();
    while let Some(word) = words.next().filter(|word| *word != "]") {
        let slot = word.strip_prefix('{').and_then(|slot| slot.strip_suffix('}'));
        all.push(match slot.map(|slot| (slot, slot.split_once('='))) {
            Some((_, Some((field, value)))) => Part::Fixed(field.into(), value.parse().unwrap_or(value.into())),
            Some((field, None)) => Part::Slot(field.into()),
            None if word == "[" => Part::Optional(parts(words)),
            None => Part::Word(word.into()),
        });
    }
    all
}

/// Every part, with those inside optional groups.
pub(super) fn flattened(parts: &[Part]) -> Vec<&Part> {
    parts.iter().flat_map(|part| if let Part::Optional(inner) = part { flattened(inner) } else { vec![part] }).collect()
}
