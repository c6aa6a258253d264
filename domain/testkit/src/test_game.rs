//! A moment of play for a test: given a position and dice, when a command arrives, then this follows.

use std::marker::PhantomData;

use ledger_engine::campaign::{Request, SET_UP};
use ledger_engine::chance::Supplied;
use ledger_engine::decide::NewCampaign;
use ledger_engine::input::{Syntax, parse_document};
use ledger_engine::prelude::*;
use ledger_engine::record::{Item, Sender};
use ledger_engine::ruleset::{Catalogue, Rulebook, Turn};
use ledger_present::orders::{Ask, Mode, language};
use ledger_present::report::report;
use ledger_present::sentences::narrate;
use serde_json::{Value, json};

use crate::MemoryCampaign;

/// Every die and card is supplied by the test, which fails if one goes unused or another is needed.
pub struct TestGame<R> {
    pub game: MemoryCampaign,
    supplied: Option<Vec<Supplied>>,
    ruleset: PhantomData<R>,
}

/// The events of an accepted command, without their audiences and salts.
#[derive(Debug)]
pub struct Outcome(pub Vec<Value>);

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

impl<R: Ruleset> TestGame<R> {
    /// The starter scenario with default readings. Nothing has been set up yet.
    pub fn new(seats: &[&str]) -> Self {
        TestGame::with(seats, json!({}), |_| {})
    }

    /// With these readings, and the starter scenario as `change` leaves it.
    #[track_caller]
    pub fn with(seats: &[&str], options: Value, change: impl FnOnce(&mut Value)) -> Self {
        TestGame::try_with(seats, options, change).unwrap_or_else(|error| panic!("{error:#?}"))
    }

    pub fn try_with(seats: &[&str], options: Value, change: impl FnOnce(&mut Value)) -> Verdict<Self> {
        let book = Rulebook::of::<R>();
        let mut new = NewCampaign::new("Trial", &book.about.id, seats);
        new.scenario = parse_document(&book.about.scenarios[0].1, Syntax::Toml)?;
        change(&mut new.scenario);
        (new.options, new.supplied_chance) = (options.as_object().cloned().unwrap_or_default(), true);
        Ok(TestGame {
            game: MemoryCampaign::bare(&Catalogue::new([book]), &new, 1)?,
            supplied: Some(Vec::new()),
            ruleset: PhantomData,
        })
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
        self.when(&Actor::Ledger, json!({"type": SET_UP}))
    }

    /// Arranges a position by telling events directly.
    #[track_caller]
    pub fn given(&mut self, arrange: impl FnOnce(&mut Turn<R>) -> Verdict) -> &mut Self {
        let request = self.request(&Actor::Moderator, json!({"type": "arrange"}));
        let arranged = self.game.keep(|campaign, host| {
            campaign.arrange(&request, host, |context| arrange(&mut Turn::new(context, campaign.setting())))
        });
        arranged.unwrap_or_else(|error| panic!("the position cannot be arranged: {error}"));
        self
    }

    /// The same for an arrangement that nothing can refuse.
    #[track_caller]
    pub fn arrange(&mut self, arrange: impl FnOnce(&mut Turn<R>)) -> &mut Self {
        self.given(|turn| {
            arrange(turn);
            Ok(())
        })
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
        assert_eq!(rejection.rule.as_deref(), Some(rule), "{rejection}");
    }

    /// Checks that each line of order text, from a seat, is the command beside it, and is read again as it is printed.
    #[track_caller]
    pub fn reads(&self, seat: &str, orders: &[(&str, Value)]) {
        let language = language(self.game.campaign(), &Reader::Seat(seat.into()));
        for (typed, command) in orders {
            for text in [(*typed).to_owned(), language.write_for_seat(command)] {
                let script = language.read(&text, Mode::Mail).unwrap();
                let asks: Vec<&Ask> = script.orders.iter().map(|order| &order.ask).collect();
                let expected = Ask::command(command.clone());
                assert_eq!(asks, [&expected], "`{text}`: {:?}", script.problems);
            }
        }
    }

    /// The sentences of the last entry, as a seat reads them.
    pub fn told(&self, seat: &str) -> Vec<String> {
        let (campaign, last) = (self.game.campaign(), self.game.entries().last().unwrap().clone());
        narrate(campaign, &campaign.filter(last, &Reader::Seat(seat.into()))).into_lines()
    }

    /// The headline that a seat gets for `check` and this order.
    pub fn foretold(&self, seat: &str, command: Value) -> String {
        let decision = self.game.preview(&Request::new(Sender::new(seat), command)).unwrap();
        let (campaign, entry) = (&decision.campaign, decision.entries[0].clone());
        narrate(campaign, &campaign.filter(entry, &Reader::Seat(seat.into()))).into_lines().remove(0)
    }

    /// A seat's report of the whole game, as JSON text, in which no line is wrapped.
    pub fn report(&self, seat: &str) -> String {
        json!(report(self.game.campaign(), &Reader::Seat(seat.into()), 0, None, self.game.history()).unwrap())
            .to_string()
    }

    pub fn table(&self) -> &Table {
        &self.game.campaign().unfiltered_game().table
    }

    pub fn awaited(&self) -> Vec<&str> {
        self.table().awaiting.iter().map(|seat| seat.as_str()).collect()
    }

    /// The state as a seat, `moderator` or `observer` sees it.
    pub fn view(&self, who: &str) -> Value {
        let reader = match who {
            "observer" => Reader::Observer,
            actor => Reader::from(&Actor::from(actor)),
        };
        json!(self.game.campaign().view(&reader))
    }

    /// Only a moderator supplies dice, so a seat's command with dice is sent by the moderator as that seat.
    fn request(&mut self, who: &str, command: Value) -> Request {
        let supplied = self.supplied.replace(Vec::new());
        let sender = match Sender::new(who) {
            sender if sender.moderates() || supplied.is_none() => sender,
            _ => Sender { actor: Actor::Moderator, for_seat: Some(who.into()) },
        };
        Request { supplied, ..Request::new(sender, command) }
    }
}
