//! A new campaign: its request is checked whole, and becomes entry 1 and the set-up.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::bots::check_has_bots;
use super::{Decision, PlayerHandle};
use crate::campaign::{Campaign, Created, Draft, Host, PendingEvent, RecordEvent, Request, SET_UP, chain};
use crate::chance::Stream;
use crate::input::{Syntax, parse_document};
use crate::record::{Digest, Pending, Sender, canonical, only};
use crate::ruleset::{Catalogue, Rulebook, Seat};
use crate::schema::{Faults, is_default};
use crate::table::{Options, Piece, Scenario, Script, Sides, Table, TableEvent, TableEventKind, Update};
use crate::text::{ascii_slug, fold};
use crate::{Actor, Grounds, Id, Rejection, SeatId, Verdict};

pub const MAX_PLAYERS: usize = 64;
const MAX_NAME_CHARS: usize = 200;
const MAX_ID_CHARS: usize = 64;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "Siege of Acre", "ruleset": "open-table", "players": [{"id": "ann"}, {"id": "bo"}]})))]
pub struct NewCampaign {
    /// Letters, digits, `-` and `_`. Left out, it is made from the name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<Id>,
    pub name: String,
    pub ruleset: Id,
    pub players: Vec<NewSeat>,
    /// A `Scenario`, the name of a built-in one, or the text of a JSON or TOML file. Left out, the ruleset's starter.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub scenario: Value,
    /// A value for any of the ruleset's options. The rest take their defaults.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schema(value_type = Object)]
    pub options: Options,
    /// Anyone may read the public facts, with no token.
    #[serde(default)]
    pub public: bool,
    /// A moderator may bring dice and cards from a real table.
    #[serde(default)]
    pub supplied_chance: bool,
    /// If false, no token shows another's secrets until the end, and a moderator's orders are given by consent.
    #[serde(default = "crate::campaign::yes")]
    pub moderated: bool,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSeat {
    /// Letters, digits, `-` and `_`.
    pub id: SeatId,
    /// Left out, the id.
    pub name: Option<String>,
    /// Kept beside the record, never in it.
    pub email: Option<String>,
    /// One public name across campaigns, by which the standings know this person. Left out on creation, it is the one
    /// that the same `name` and `email` last had, if that begins with the name. Empty text is none.
    pub handle: Option<String>,
    /// A bot gives its orders.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bot: bool,
}

impl NewSeat {
    /// With nothing but its id.
    pub fn new(id: impl Into<SeatId>) -> NewSeat {
        NewSeat { id: id.into(), name: None, email: None, handle: None, bot: false }
    }
}

impl NewCampaign {
    pub fn with_scenario(self, scenario: Value) -> NewCampaign {
        NewCampaign { scenario, ..self }
    }

    /// A campaign with these seats, and the default for all else.
    pub fn new(name: &str, ruleset: &str, seats: &[&str]) -> NewCampaign {
        NewCampaign {
            id: None,
            name: name.into(),
            ruleset: ruleset.into(),
            players: seats.iter().map(|seat| NewSeat::new(*seat)).collect(),
            scenario: Value::Null,
            options: Options::new(),
            public: false,
            supplied_chance: false,
            moderated: true,
        }
    }

    /// The id asked for, or one made from the name.
    pub fn wanted_id(&self) -> Id {
        self.id.clone().unwrap_or_else(|| {
            let slug: String = ascii_slug(&self.name).chars().take(40).collect();
            Some(slug.trim_end_matches('-'))
                .filter(|slug| Campaign::check_id(slug).is_ok())
                .unwrap_or("campaign")
                .into()
        })
    }

    /// Everything that entry 1 records, or all that is wrong with the request.
    fn check(mut self, catalogue: &Catalogue, id: &Id) -> Verdict<Created> {
        let book = catalogue.find(&self.ruleset).map_err(|error| error.at("ruleset"))?;
        let mut faults = Faults::default();
        faults.keep("/id", Campaign::check_id(id));
        let name = faults.keep("/name", check_name(&self.name)).unwrap_or_default();
        let players = self.check_seats(book, &mut faults);
        faults.require(self.moderated || !self.supplied_chance, "/supplied_chance", "only a moderator supplies dice");
        let mut options = json!(self.options);
        faults.within("/options", |faults| book.read_options(&mut options, faults));
        let mut document = self.take_scenario(book).map_err(|error| error.at("scenario"))?;
        let seats: Vec<SeatId> = players.iter().map(|seat| seat.id.clone()).collect();
        let scenario = faults.within("/scenario", |faults| {
            let mut scenario: Scenario = Scenario::reader().read_leniently(&mut document, "", faults)?;
            if !book.about.is_freeform {
                scenario.check_is_plain(faults);
            }
            if scenario.check(&seats, faults) && book.about.players.contains(&seats.len()) {
                book.rules.check(&book.schemas, &mut scenario, &seats, faults);
            }
            Some(scenario)
        });
        let code = if faults.all_within("/scenario") { "invalid_scenario" } else { "invalid_campaign" };
        Rejection::for_faults(Grounds::Refused, code, faults.into_vec())?;
        let scenario = scenario.unwrap_or_default();
        canonical(&scenario.rules).map_err(|error| error.at("rules").at("scenario"))?;
        let mut all_options = book.default_options();
        all_options.extend(options.as_object().cloned().unwrap_or_default());
        let (ruleset, rules_version) = (self.ruleset.clone(), book.about.version);
        let NewCampaign { public, supplied_chance, moderated, .. } = self;
        Ok(Created {
            name,
            ruleset,
            rules_version,
            players,
            scenario,
            options: all_options,
            public,
            supplied_chance,
            moderated,
        })
    }

    fn check_seats(&self, book: &Rulebook, faults: &mut Faults) -> Vec<Seat> {
        let (least, most) = book.about.players.clone().into_inner();
        let (mut seats, mut handles) = (Vec::new(), Vec::new());
        for (index, seat) in self.players.iter().enumerate().take(MAX_PLAYERS + 1) {
            faults.keep(&format!("/players/{index}/id"), check_seat_id(&seat.id, &seats));
            faults.keep(&format!("/players/{index}/email"), seat.email.as_deref().map(check_email).transpose());
            let place = format!("/players/{index}/handle");
            if let Some(Some(handle)) =
                faults.keep(&place, PlayerHandle::read(seat.handle.as_deref().unwrap_or_default()))
            {
                faults.keep(&place, handle.check_free(handles.iter()));
                handles.push(handle);
            }
            let name =
                faults.keep(&format!("/players/{index}/name"), check_name(seat.name.as_deref().unwrap_or(&seat.id)));
            if seat.bot {
                faults.keep(&format!("/players/{index}/bot"), check_has_bots(&book.about));
            }
            seats.push(Seat { id: seat.id.clone(), name: name.unwrap_or_default(), bot: seat.bot });
        }
        let detail = format!("{} takes {least} to {most} players, not {}", book.about.name, self.players.len());
        faults.require((least..=most).contains(&seats.len()), "/players", detail);
        seats
    }

    /// A document is taken and not copied, since it can fill 80 MiB.
    fn take_scenario(&mut self, book: &Rulebook) -> Verdict<Value> {
        let text = match &mut self.scenario {
            Value::Null => &book.about.scenarios[0].1,
            Value::String(text) if text.contains(['=', '{', '[', '\n']) => text.trim_start_matches('\u{feff}'),
            Value::String(name) => book.scenario(name.trim())?,
            document => return Ok(document.take()),
        };
        parse_document(text, Syntax::of(text))
    }
}

impl Campaign {
    /// Decides a new campaign's first entry, and its set-up if it has any. `host.history` is not read.
    pub fn create(catalogue: &Catalogue, new: NewCampaign, id: &Id, host: &mut Host) -> Verdict<Decision> {
        let mut first = Campaign::first_entry(catalogue, new, id, host)?;
        let setup = &first.campaign.setup;
        if setup.rulebook.rules.needs_set_up(&setup.setting.scenario) {
            let second =
                first.campaign.decide(&Request::new(Sender::new(Actor::Ledger), json!({"type": SET_UP})), host)?;
            // Nobody has seen its cards yet, so a script that fails can still refuse the campaign.
            if let Some(TableEvent::ScriptFailed { detail }) =
                second.entries[0].events_of(&[TableEventKind::ScriptFailed])?.pop()
            {
                return Err(Rejection::refused(Script::FAILED, detail.unwrap_or_default()));
            }
            first.entries.extend(second.entries);
            first.campaign = second.campaign;
        }
        Ok(first)
    }

    /// The campaign before its set-up.
    pub fn first_entry(catalogue: &Catalogue, new: NewCampaign, id: &Id, host: &mut Host) -> Verdict<Decision> {
        let mut created = new.check(catalogue, id)?;
        let secrets = take_secrets(&mut created.scenario);
        let mut events = vec![Pending::public(RecordEvent::Created(Box::new(created)))];
        if let Some(seeds) = &mut host.seeds {
            events.extend(Stream::BOTH.map(|stream| Pending::public(seeds.commit(stream, 1))));
        }
        events.extend(secrets);
        let draft = Draft::new(&Request::new(Sender::new(Actor::Admin), json!({"type": "create"})), None, events);
        let entry = chain(id, 1, Digest::ZERO, &draft, host)?;
        drop(draft);
        Campaign::begin(catalogue, &entry).map(|campaign| Decision::of((vec![entry], campaign)))
    }

    /// A campaign's id is part of its address.
    pub fn check_id(id: &str) -> Verdict {
        let is_plain = id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
        if is_plain && (1..=MAX_ID_CHARS).contains(&id.len()) && id != "import" {
            return Ok(());
        }
        let detail =
            format!("a campaign's id is 1 to {MAX_ID_CHARS} plain letters, digits, `-` and `_`, and is not `import`");
        Err(Rejection::refused("invalid_id", detail))
    }
}

/// Takes what is secret out of a scenario, as events for those who may know it.
fn take_secrets(scenario: &mut Scenario) -> Vec<PendingEvent> {
    let (mut events, sides) = (Vec::new(), Sides::of(scenario));
    if sides.is_screened {
        let pieces = std::mem::take(&mut scenario.pieces).into_iter().map(|(name, spec)| {
            let id = if spec.secret && !sides.has_fog { Table::secret_id(spec.owner.as_ref(), &name) } else { name };
            (id, Piece { secret: spec.secret || sides.has_fog, ..spec.into() })
        });
        let update = Update { pieces: pieces.collect(), ..Update::default() };
        return vec![Pending::new(TableEvent::PiecesChanged { update }, only([Actor::Moderator]))];
    }
    for (name, mut spec) in std::mem::take(&mut scenario.pieces) {
        let audience = sides.audience(spec.owner.as_ref());
        if spec.secret {
            let piece = Table::secret_id(spec.owner.as_ref(), &name);
            events.push(Pending::new(TableEvent::Placed { piece, spec: Piece::from(spec) }, audience));
            continue;
        }
        if !spec.secrets.is_empty() {
            let secrets = std::mem::take(&mut spec.secrets);
            events.push(Pending::new(TableEvent::SecretsSet { piece: name.clone(), secrets }, audience));
        }
        scenario.pieces.insert(name, spec);
    }
    // In order of audience, so that a hidden event's place says nothing about another seat's piece names.
    events.sort_by(|one, other| one.audience.cmp(&other.audience));
    events
}

pub(super) fn check_seat_id(id: &SeatId, taken: &[Seat]) -> Verdict {
    let is_plain =
        id.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_') && id.chars().count() <= MAX_ID_CHARS;
    if !is_plain || fold(id).is_empty() {
        let detail =
            format!("a player's id is up to {MAX_ID_CHARS} letters, digits, `-` and `_`; put the rest in `name`");
        return Err(Rejection::refused("invalid_id", detail));
    }
    if Actor::from(fold(id)).moderates() || fold(id) == "observer" {
        return Err(Rejection::refused("invalid_id", format!("`{id}` is reserved; choose another id")));
    }
    match taken.iter().find(|seat| fold(&seat.id) == fold(id)) {
        Some(seat) => Err(Rejection::conflict(
            "seat_taken",
            format!("there is already a player `{}`; choose another id", seat.id),
        )),
        None => Ok(()),
    }
}

/// A name for people to read, without the spaces around it.
pub(super) fn check_name(name: &str) -> Verdict<String> {
    let name = name.trim();
    if (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && !name.chars().any(char::is_control) {
        return Ok(name.into());
    }
    Err(Rejection::refused("invalid_name", format!("a name is 1 to {MAX_NAME_CHARS} characters on one line")))
}

/// The address in `ann@example.org`, `Ann <ann@example.org>` or `mailto:ann@example.org`.
pub fn check_email(text: &str) -> Verdict<String> {
    let inner =
        text.trim().strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).map_or(text, |(_, inner)| inner).trim();
    let address = inner.strip_prefix("mailto:").unwrap_or(inner);
    let is_part = |part: &str| {
        !part.is_empty()
            && !part.contains(|c: char| c.is_whitespace() || c.is_control() || "@<>,;:\"()[]\\".contains(c))
    };
    match address.split_once('@') {
        Some((local, domain)) if is_part(local) && is_part(domain) && address.len() <= 254 => Ok(address.into()),
        _ => Err(Rejection::refused("invalid_email", "give one email address, such as ann@example.org")),
    }
}
