//! The use cases on a real store, with a clock that the test turns and workers that it steps.

mod absence;
mod bounds;
mod creating;
mod deadlines;
mod erasure;
mod fetching;
mod held;
mod letters;
mod pictures;
mod receiving;
mod sending;
mod simulation;
mod smtp;

use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};
use ledger_engine::campaign::{Campaign, Request};
use ledger_engine::record::Sender;
use ledger_store::{CampaignHandle, Settings, Store, Transaction};
use mail_parser::MessageParser;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::workers::mail_sender::MailSender;
use super::workers::notifier::Notifier;
use super::workers::scheduler::Scheduler;
use super::{App, Received, contacts};
use crate::mail::{MailLog, MailRecord, OWN_HEADER, Transport};
use crate::prelude::games;
use crate::webhooks::AddressFilter;

struct TestApp {
    app: App,
    handle: Arc<CampaignHandle>,
    scheduler: Scheduler,
    clock: Arc<Mutex<DateTime<Utc>>>,
    folder: TempDir,
}

#[derive(Debug)]
struct Delivered {
    to: String,
    kind: String,
    subject: String,
    /// Without its bars and line breaks.
    words: String,
    raw: Vec<u8>,
}

/// A time in 2027.
fn utc(text: &str) -> DateTime<Utc> {
    format!("2027-{text}:00Z").parse().unwrap()
}

fn open(folder: &TempDir, clock: &Arc<Mutex<DateTime<Utc>>>) -> App {
    let (mut settings, clock) = (Settings::new(folder.path().join("data"), games()), clock.clone());
    settings.clock = Arc::new(move || *clock.lock());
    App::new(Store::open(settings).unwrap(), "ledger@example.org".into(), AddressFilter::default()).unwrap()
}

/// Who got what kind of letter.
fn kinds(letters: &[Delivered]) -> Vec<String> {
    letters.iter().map(|letter| format!("{} {}", letter.to, letter.kind)).collect()
}

impl TestApp {
    /// Ann and Bo at an open table on Monday 22 March 2027. Their invitations have not been sent.
    async fn uninvited(scenario: Value) -> TestApp {
        TestApp::created(scenario, true).await
    }

    async fn created(scenario: Value, moderated: bool) -> TestApp {
        let (folder, clock) = (TempDir::new().unwrap(), Arc::new(Mutex::new(utc("03-22T09:00"))));
        let app = open(&folder, &clock);
        let players = [("ann", "Ann"), ("bo", "Bo")]
            .map(|(id, name)| json!({"id": id, "name": name, "email": format!("{id}@example.org")}));
        let new = json!({"id": "acre", "name": "Acre", "ruleset": "open-table", "players": players, "scenario": scenario, "moderated": moderated});
        let handle = app.store.create(serde_json::from_value(new).unwrap()).await.unwrap().handle;
        TestApp { app, handle, scheduler: Scheduler::default(), clock, folder }
    }

    /// With a moderator who has an address, and nothing left to deliver.
    async fn with(scenario: Value) -> TestApp {
        let test = TestApp::uninvited(scenario).await;
        let mut tx = test.begin().await;
        contacts::set_email(&test.app.mailer, &mut tx, &"moderator".into(), "moderator@example.org").unwrap();
        tx.commit().await.unwrap();
        test.delivered().await;
        test
    }

    async fn new() -> TestApp {
        TestApp::with(Value::Null).await
    }

    /// Both players are awaited in each phase.
    async fn in_phases() -> TestApp {
        TestApp::with(json!({"phases": [{"id": "spring", "acts": "together"}, {"id": "autumn", "acts": "together"}]}))
            .await
    }

    /// Stops the service, and starts it again at a later time.
    async fn down_until(self, time: &str) -> TestApp {
        let TestApp { app, handle, clock, folder, .. } = self;
        app.ledger.close();
        drop((app, handle));
        *clock.lock() = utc(time);
        let app = open(&folder, &clock);
        let handle = app.ledger.campaign("acre").await.unwrap();
        TestApp { app, handle, scheduler: Scheduler::default(), clock, folder }
    }

    fn pass(&self, time: TimeDelta) {
        *self.clock.lock() += time;
    }

    fn head(&self) -> Arc<Campaign> {
        self.handle.head()
    }

    async fn begin(&self) -> Transaction {
        self.app.store.begin(&self.handle).await
    }

    async fn play(&self, who: &str, command: Value) {
        let mut tx = self.begin().await;
        tx.decide(&Request::new(Sender::new(who), command), None).await.unwrap();
        tx.commit().await.unwrap();
    }

    fn address(&self, who: &str) -> String {
        self.app.mailer.address_of(&self.handle.contact(who).unwrap())
    }

    fn message(&self, who: &str, body: &str) -> String {
        let id: u64 = rand::random();
        format!(
            "From: {who}@example.org\nTo: {}\nSubject: Orders\nMessage-ID: <{id}@example.org>\n\n{body}",
            self.address(who)
        )
    }

    async fn receive(&self, raw: impl Into<Vec<u8>>) -> Received {
        crate::app::receive(&self.app, raw.into()).await.unwrap()
    }

    async fn write(&self, who: &str, body: &str) -> Received {
        self.receive(self.message(who, body)).await
    }

    fn log(&self, campaign: &str) -> Vec<MailRecord> {
        MailLog { ledger: &self.app.ledger, campaign }.records().unwrap()
    }

    /// Sends all that is due to a Maildir, and takes it out again.
    async fn delivered(&self) -> Vec<Delivered> {
        Notifier { delay: Default::default() }.step(&self.app).await.unwrap();
        self.sent().await
    }

    /// As [`delivered`](Self::delivered), with no new reports.
    async fn sent(&self) -> Vec<Delivered> {
        let maildir = TempDir::new().unwrap();
        let sender = MailSender::new(Transport::Maildir(maildir.path().into()));
        while sender.step(&self.app).await.unwrap() {}
        let files = std::fs::read_dir(maildir.path().join("new")).into_iter().flatten();
        let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
        paths.sort();
        paths.iter().map(|path| Delivered::from(std::fs::read(path).unwrap())).collect()
    }
}

impl From<Vec<u8>> for Delivered {
    fn from(raw: Vec<u8>) -> Delivered {
        let message = MessageParser::new().parse(&raw).unwrap();
        let text = message.body_text(0).unwrap();
        Delivered {
            to: message.to().unwrap().first().unwrap().address().unwrap().replace("@example.org", ""),
            kind: message.header_raw(OWN_HEADER).unwrap().trim().into(),
            subject: message.subject().unwrap().into(),
            words: text.split_whitespace().filter(|word| *word != "|").collect::<Vec<_>>().join(" "),
            raw: raw.clone(),
        }
    }
}

impl Delivered {
    #[track_caller]
    fn says(&self, words: &str) {
        assert!(self.words.contains(words), "`{words}` is not in: {}", self.words);
    }
}
