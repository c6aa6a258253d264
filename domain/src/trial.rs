//! A moment of play for a test: given a position and dice, when a command arrives, then this follows.

use std::marker::PhantomData;

use serde_json::{Value, json};

use crate::campaign::{Chronicle, Decision, Drafting, NewCampaign, Request, SET_UP};
use crate::chance::Supplied;
use crate::input::{Syntax, parse_document};
use crate::orders::{Ask, Mode};
use crate::record::{Item, Reader, Sender};
use crate::rules::{Ruleset, Turn};
use crate::table::Table;
use crate::{Rejection, Verdict};

/// Every die and card is supplied by the test, which fails if one goes unused or another is needed.
pub(crate) struct Trial<R> {
    pub game: Chronicle,
    supplied: Option<Vec<Supplied>>,
    ruleset: PhantomData<R>,
}

/// The events of an accepted command, without their audiences and salts.
#[derive(Debug)]
pub(crate) struct Outcome(pub Vec<Value>);

impl Outcome {
    pub fn all(&self, kind: &str) -> Vec<&Value> {
        self.0.iter().filter(|event| event["type"] == kind).collect()
    }

    #[track_caller]
    pub fn one(&self, kind: &str) -> &Value {
        match self.all(kind)[..] {
            [only] => only,
            _ => panic!("expected one `{kind}` in {:#}", json!(self.0)),
        }
    }
}

impl<R: Ruleset> Trial<R> {
    /// The starter scenario with default readings. Nothing has been set up yet.
    pub fn new(seats: &[&str]) -> Self {
        Trial::with(seats, json!({}), |_| {})
    }

    /// With these readings, and the starter scenario as `change` leaves it.
    #[track_caller]
    pub fn with(seats: &[&str], options: Value, change: impl FnOnce(&mut Value)) -> Self {
        Trial::try_with(seats, options, change).unwrap_or_else(|error| panic!("{error:#?}"))
    }

    pub fn try_with(seats: &[&str], options: Value, change: impl FnOnce(&mut Value)) -> Verdict<Self> {
        let mut new = NewCampaign::new("Trial", R::ABOUT.id, seats);
        new.scenario = parse_document(R::ABOUT.scenarios[0].1, Syntax::Toml)?;
        change(&mut new.scenario);
        (new.options, new.supplied_chance) = (options.as_object().cloned().unwrap_or_default(), true);
        Ok(Trial { game: Chronicle::bare(&new, 1)?, supplied: Some(Vec::new()), ruleset: PhantomData })
    }

    /// The dice for the next command.
    pub fn dice(&mut self, faces: impl IntoIterator<Item = i64>) -> &mut Self {
        self.supplied.get_or_insert_default().extend(faces.into_iter().map(Supplied::Face));
        self
    }

    /// Cards or symbols for the next command, after any dice given so far. A card may be named by its kind.
    pub fn cards<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> &mut Self {
        self.supplied.get_or_insert_default().extend(names.into_iter().map(|name| Supplied::Name(name.into())));
        self
    }

    /// Lets the ledger roll and draw for the next command, when the test does not care what comes up.
    pub fn any_chance(&mut self) -> &mut Self {
        self.supplied = None;
        self
    }

    #[track_caller]
    pub fn set_up(&mut self) -> Outcome {
        self.when(Sender::LEDGER, json!({"type": SET_UP}))
    }

    /// Arranges a position by telling events directly.
    #[track_caller]
    pub fn given(&mut self, arrange: impl FnOnce(&mut Turn<R>) -> Verdict) -> &mut Self {
        let request = self.request(Sender::MODERATOR, json!({"type": "arrange"}));
        let arranged = self.game.keep(|campaign, host| {
            let mut drafting = Drafting::new(campaign, &request, host);
            let draft = drafting.draft(&request.sender, &request.command, None, |desk| {
                arrange(&mut Turn::new(desk, &campaign.setup))
            })?;
            let (entries, campaign) = drafting.seal(vec![draft])?;
            Ok(Decision { entries, campaign, effects: None, stopped: None })
        });
        arranged.unwrap_or_else(|error| panic!("the position cannot be arranged: {error}"));
        self
    }

    /// Sends a command that must be accepted, for a seat or from `moderator`.
    #[track_caller]
    pub fn when(&mut self, who: &str, command: Value) -> Outcome {
        let request = self.request(who, command);
        match self.game.submit(&request) {
            Ok(decision) => Outcome(decision.entries.iter().flat_map(|entry| &entry.events).map(Item::body).collect()),
            Err(error) => panic!("{who}'s {} is refused: {error}", request.command),
        }
    }

    /// Sends a command that must be refused, with no dice to hand.
    #[track_caller]
    pub fn refused(&mut self, who: &str, command: Value) -> Rejection {
        match self.game.send(who, command.clone()) {
            Ok(_) => panic!("{who}'s {command} is accepted"),
            Err(rejection) => rejection,
        }
    }

    /// Sends a command that `rule` must forbid.
    #[track_caller]
    pub fn forbids(&mut self, rule: &str, who: &str, command: Value) {
        let rejection = self.refused(who, command);
        assert_eq!(rejection.rule, Some(rule), "{rejection}");
    }

    /// Checks that each line of order text, from a seat, is the command beside it, and is read again as it is printed.
    #[track_caller]
    pub fn reads(&self, seat: &str, orders: &[(&str, Value)]) {
        let language = self.game.campaign().language(&Reader::Seat(seat.into()));
        for (typed, command) in orders {
            for text in [(*typed).to_owned(), language.write_for_seat(command)] {
                let script = language.read(&text, Mode::Mail).unwrap();
                let asks: Vec<&Ask> = script.orders.iter().map(|order| &order.ask).collect();
                let expected = Ask::Command { command: command.clone(), for_seat: None, check: false };
                assert_eq!(asks, [&expected], "`{text}`: {:?}", script.problems);
            }
        }
    }

    /// The sentences of the last entry, as a seat reads them.
    pub fn told(&self, seat: &str) -> Vec<String> {
        let (campaign, last) = (self.game.campaign(), self.game.entries().last().unwrap().clone());
        campaign.sentences(&campaign.show(last, &Reader::Seat(seat.into())))
    }

    /// A seat's report of the whole game, as JSON text, in which no line is wrapped.
    pub fn report(&self, seat: &str) -> String {
        json!(self.game.campaign().report(&Reader::Seat(seat.into()), 0, None, self.game.history()).unwrap())
            .to_string()
    }

    pub fn table(&self) -> &Table {
        &self.game.campaign().game.table
    }

    /// The state as a seat, `moderator` or `observer` sees it.
    pub fn view(&self, who: &str) -> Value {
        let reader = match who {
            Sender::MODERATOR => Reader::Moderator,
            "observer" => Reader::Observer,
            seat => Reader::Seat(seat.into()),
        };
        json!(self.game.campaign().view(&reader))
    }

    /// Only a moderator supplies dice, so a seat's command with dice is sent by the moderator as that seat.
    fn request(&mut self, who: &str, command: Value) -> Request {
        let supplied = self.supplied.replace(Vec::new());
        let sender = match Sender::new(who) {
            sender if sender.moderates() || supplied.is_none() => sender,
            _ => Sender { actor: Sender::MODERATOR.into(), for_seat: Some(who.into()) },
        };
        Request { supplied, ..Request::new(sender, command) }
    }
}
