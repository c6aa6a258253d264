//! British clocks go forward on Sunday 28 March 2027. New York's did so two weeks before.

use ledger_engine::record::Reader;
use ledger_engine::table::TableEventKind;

use super::*;
use crate::app::workers::notifier::Notifier;
use crate::app::{Replacement, seats};
use crate::deadlines::{ClockStatus, Deadline};
use crate::mail::{MailOutcome, Servers};

impl TestApp {
    /// Keeps time with no gap that would count as an outage.
    pub(super) async fn run_until(&mut self, time: &str) {
        self.scheduler.step(&self.app).await.unwrap();
        *self.clock.lock() = utc(time);
        self.scheduler.has_not_slept(utc(time));
        self.scheduler.step(&self.app).await.unwrap();
    }

    pub(super) fn deadline(&self) -> Deadline {
        Deadline::of(&self.app.ledger, &self.head(), self.handle.history(), &Reader::Observer).unwrap()
    }

    pub(super) fn time_outs(&self) -> Vec<DateTime<Utc>> {
        let entries = self.handle.history().entries(1..=self.head().seq()).unwrap();
        entries
            .iter()
            .filter(|entry| entry.has_event(TableEventKind::TimedOut))
            .map(|entry| entry.at.parse().unwrap())
            .collect()
    }

    /// Sundays at 18:00 in London, with two hours' grace.
    pub(super) async fn on_sundays() -> TestApp {
        let test = TestApp::in_phases().await;
        let set = test.write("moderator", "Deadline every Sunday 6pm; zone London; grace 2h").await;
        assert!(set.orders.problems.is_empty(), "{:?}", set.orders.problems);
        test
    }
}

#[tokio::test]
async fn a_weekly_deadline_reminds_the_late_in_their_own_zone_and_opens_the_round() {
    let mut test = TestApp::on_sundays().await;
    test.write("bo", "time zone New York").await;
    test.write("ann", "seal 1: storm the gate").await;
    test.delivered().await;

    test.run_until("03-27T16:59").await;
    assert_eq!(test.delivered().await.len(), 0);
    test.run_until("03-27T17:00").await;
    let letters = test.delivered().await;
    assert_eq!(kinds(&letters), ["bo reminder"]);
    letters[0].says("Deadline: Sunday 28 March 2027, 13:00 EDT (America/New_York), with 2 hours of grace.");

    test.run_until("03-28T18:59").await;
    test.delivered().await[0].says("passed, but orders are taken until Sunday 28 March 2027, 15:00 EDT");
    test.run_until("03-28T19:00").await;
    test.run_until("03-28T19:01").await;
    assert_eq!(test.time_outs(), [utc("03-28T19:00")]);
    let letters = test.delivered().await;
    assert_eq!(kinds(&letters), ["ann report", "bo report", "moderator your-turn"]);
    letters[1].says("storm the gate");
}

#[tokio::test]
async fn after_an_outage_players_are_told_and_given_time() {
    let mut test = TestApp::on_sundays().await;
    test.delivered().await;
    test.run_until("03-27T12:00").await;
    let mut test = test.down_until("03-30T08:00").await;
    test.run_until("03-30T08:00").await;
    let letters = test.delivered().await;
    assert_eq!(kinds(&letters), ["ann deadline", "bo deadline"]);
    letters[0].says("orders are taken until Wednesday 31 March 2027, 09:00 BST");

    test.run_until("03-31T07:59").await;
    assert!(test.time_outs().is_empty());
    test.run_until("03-31T08:00").await;
    assert_eq!(test.time_outs(), [utc("03-31T08:00")]);
    assert_eq!(test.deadline().due, Some(utc("04-04T17:00")));
}

#[tokio::test]
async fn a_machine_that_slept_through_the_deadline_gives_time_too() {
    let mut test = TestApp::on_sundays().await;
    test.run_until("03-28T16:00").await;
    test.pass(TimeDelta::hours(6));
    test.scheduler.step(&test.app).await.unwrap();
    assert_eq!((test.time_outs(), test.deadline().closes), (vec![], Some(utc("03-29T04:00"))));
}

#[tokio::test]
async fn time_runs_out_only_when_the_mailbox_has_been_read() {
    let mut test = TestApp::on_sundays().await;
    *test.app.mailer.servers.lock() =
        Servers { has_mailbox: true, mailbox_read_at: Some(utc("03-28T12:00")), ..Servers::default() };
    test.run_until("03-28T23:00").await;
    assert!(test.time_outs().is_empty());
    test.app.mailer.servers.lock().mailbox_read_at = Some(utc("03-28T23:00"));
    // A mailbox that stays dead holds the next deadline up for three days.
    test.run_until("04-07T18:59").await;
    test.run_until("04-07T19:00").await;
    assert_eq!(test.time_outs(), [utc("03-28T23:00"), utc("04-07T19:00")]);
}

#[tokio::test]
async fn a_pause_an_extension_a_ruling_and_a_new_player_each_give_time() {
    let mut test = TestApp::in_phases().await;
    test.write("moderator", "deadline within 2 days").await;
    test.write("moderator", "deadline extend by 12 hours").await;
    assert_eq!(test.deadline().due, Some(utc("03-24T21:00")));
    test.play("moderator", json!({"type": "pause"})).await;
    test.run_until("03-25T09:00").await;
    test.play("moderator", json!({"type": "resume"})).await;
    assert_eq!(test.deadline().due, Some(utc("03-27T21:00")));

    test.run_until("03-27T21:00").await;
    let time_out = test.head().seq();
    test.run_until("03-29T12:00").await;
    test.play("moderator", json!({"type": "strike", "seq": time_out, "reason": "Bo was ill"})).await;
    assert_eq!(test.deadline().due, Some(utc("03-31T12:00")));

    test.run_until("03-31T11:00").await;
    let (mut tx, newcomer) = (test.begin().await, Replacement::default());
    seats::replace(&test.app.mailer, &mut tx, Sender::new("moderator"), &"bo".into(), newcomer).await.unwrap();
    tx.commit().await.unwrap();
    assert_eq!(test.deadline().due, Some(utc("04-01T11:00")));
}

#[tokio::test]
async fn a_single_deadline_waits_for_the_first_seal_and_is_used_once() {
    let mut test = TestApp::new().await;
    test.write("moderator", "deadline at 2027-03-23 12:00").await;
    assert_eq!(kinds(&test.delivered().await), ["moderator receipt", "ann deadline", "bo deadline"]);
    test.run_until("03-23T11:00").await;
    test.write("ann", "seal 1: hold").await;
    test.run_until("03-23T12:00").await;
    test.write("ann", "seal 2: hold").await;
    test.run_until("04-23T12:00").await;
    assert_eq!(test.time_outs(), [utc("03-23T12:00")]);
}

#[tokio::test]
async fn an_abandoned_campaign_stops_its_clock() {
    let mut test = TestApp::in_phases().await;
    test.write("moderator", "deadline within 1 minute").await;
    for _ in 0..25 {
        test.pass(TimeDelta::minutes(1));
        test.scheduler.step(&test.app).await.unwrap();
    }
    assert!((18..=20).contains(&test.time_outs().len()) && test.deadline().due.is_none());
}

#[tokio::test]
async fn only_a_moderators_mail_sets_the_deadline_and_a_check_does_not() {
    let test = TestApp::in_phases().await;
    test.write("ann", "deadline within 1 minute").await;
    test.write("moderator", "check\ndeadline within 1 minute").await;
    let slip = test.write("moderator", "Deadline is near!\ndeadline every Sunday 18:00; zone Lodnon").await;
    assert!(slip.orders.problems[0].line == 2 && slip.orders.problems[0].detail.contains("did you mean `London`"));
    assert_eq!(test.deadline().setting, None);
}

#[tokio::test]
async fn a_newcomer_during_a_pause_has_the_notice_once_play_resumes() {
    let mut test = TestApp::in_phases().await;
    test.write("moderator", "deadline within 2 days").await;
    test.run_until("03-24T08:00").await;
    test.play("moderator", json!({"type": "pause"})).await;
    test.run_until("03-26T08:00").await;
    let (mut tx, newcomer) = (test.begin().await, Replacement::default());
    seats::replace(&test.app.mailer, &mut tx, Sender::new("moderator"), &"bo".into(), newcomer).await.unwrap();
    tx.commit().await.unwrap();
    test.run_until("03-30T08:00").await;
    assert!(test.time_outs().is_empty());
    test.play("moderator", json!({"type": "resume"})).await;
    assert_eq!(test.deadline().due, Some(utc("03-31T08:00")));
}

#[tokio::test]
async fn a_pause_is_announced_and_no_reminder_comes_until_it_ends() {
    let mut test = TestApp::on_sundays().await;
    test.delivered().await;
    test.play("moderator", json!({"type": "pause"})).await;
    assert_eq!(kinds(&test.delivered().await), ["ann news", "bo news"]);
    for time in ["03-27T17:00", "03-28T17:00", "03-28T19:00"] {
        test.run_until(time).await;
    }
    assert_eq!((test.delivered().await.len(), test.time_outs().len()), (0, 0));
    test.play("moderator", json!({"type": "resume"})).await;
    test.delivered().await[0].says("Deadline: Sunday 4 April 2027, 18:00 BST");
}

#[tokio::test]
async fn no_act_of_a_players_own_gains_them_time() {
    let mut test = TestApp::on_sundays().await;
    test.write("bo", "seal 1: hold").await;
    test.run_until("03-28T12:00").await;
    let entries = test.write("ann", "claim acre\ntake back\ndispute 2 pause because I need time").await.orders.entries;
    test.run_until("03-28T15:00").await;
    test.play("ann", json!({"type": "withdraw", "dispute": entries[2].seq})).await;
    assert_eq!(test.deadline().closes, Some(utc("03-28T19:00")));
}

#[tokio::test]
async fn changing_the_grace_keeps_an_extension_and_a_stop_and_each_change_is_listed() {
    let test = TestApp::on_sundays().await;
    test.write("moderator", "deadline extend by 2 days\ndeadline pause").await;
    test.write("moderator", "time zone Paris\ndeadline every Sunday 6pm; grace 3h").await;
    assert_eq!(test.deadline().status, ClockStatus::Paused);
    test.write("moderator", "deadline reminders 2 days\ndeadline resume").await;
    assert_eq!((test.deadline().due, test.deadline().closes), (Some(utc("03-30T17:00")), Some(utc("03-30T20:00"))));
    let changes = json!(test.deadline().changes);
    let kinds: Vec<_> = changes.as_array().unwrap().iter().map(|tx| &tx["type"]).collect();
    assert_eq!(kinds, ["set", "extended", "paused", "adjusted", "adjusted", "resumed"]);
    assert_eq!(changes[1]["by"], "moderator");
}

#[tokio::test]
async fn a_single_deadline_that_has_been_used_is_no_longer_set() {
    let mut test = TestApp::in_phases().await;
    test.write("moderator", "deadline at 2027-03-24 18:00").await;
    test.run_until("03-24T18:00").await;
    assert_eq!((test.time_outs().len(), test.deadline().status, test.deadline().setting), (1, ClockStatus::None, None));
}

#[tokio::test]
async fn a_clock_that_is_wrong_for_two_seconds_moves_nothing() {
    for error in [400, -400, 1, -1].map(TimeDelta::days) {
        let mut test = TestApp::on_sundays().await;
        test.run_until("03-28T12:00").await;
        for jump in [error, TimeDelta::seconds(2), -error, TimeDelta::seconds(1)] {
            test.pass(jump);
            test.scheduler.step(&test.app).await.unwrap();
        }
        assert_eq!((test.time_outs(), test.deadline().closes), (vec![], Some(utc("03-28T19:00"))), "{error}");
    }
}

#[tokio::test]
async fn a_step_that_began_while_the_clock_was_wrong_has_its_true_time() {
    for error in [400, -400].map(TimeDelta::days) {
        let mut test = TestApp::on_sundays().await;
        test.run_until("03-24T12:00").await;
        test.pass(error);
        test.play("moderator", json!({"type": "next_phase"})).await;
        for jump in [TimeDelta::seconds(2), -error] {
            test.pass(jump);
            test.scheduler.step(&test.app).await.unwrap();
        }
        assert_eq!((test.time_outs(), test.deadline().closes), (vec![], Some(utc("03-28T19:00"))), "{error}");
    }
}

#[tokio::test]
async fn no_deadline_passes_over_a_player_whose_letter_is_stuck_and_they_get_the_time_back() {
    let mut test = TestApp::on_sundays().await;
    test.play("moderator", json!({"type": "next_phase"})).await;
    Notifier { delay: Default::default() }.step(&test.app).await.unwrap();
    test.run_until("03-29T09:00").await;
    assert!(test.time_outs().is_empty() && test.deadline().text.unwrap().contains("held up for Ann and Bo"));
    assert!(kinds(&test.delivered().await).contains(&"moderator notice".into()));
    test.run_until("03-30T08:59").await;
    test.run_until("03-30T09:00").await;
    assert_eq!(test.time_outs(), [utc("03-30T09:00")]);
}

#[tokio::test]
async fn no_deadline_passes_over_a_player_whose_letter_came_back() {
    let mut test = TestApp::on_sundays().await;
    test.play("moderator", json!({"type": "next_phase"})).await;
    let letters = test.delivered().await;
    let returned = String::from_utf8_lossy(&letters.iter().find(|letter| letter.to == "bo").unwrap().raw);
    let head = "From: MAILER-DAEMON@example.org\nTo: ledger@example.org\nSubject: Undelivered Mail Returned to Sender";
    assert_eq!(test.receive(format!("{head}\n\nAction: failed\n\n{returned}")).await.outcome, MailOutcome::Bounce);
    test.run_until("03-29T09:00").await;
    assert!(test.time_outs().is_empty() && test.deadline().text.unwrap().ends_with("held up for Bo"));
}

#[tokio::test]
async fn a_short_step_gets_back_a_short_delay() {
    let mut test = TestApp::in_phases().await;
    test.write("moderator", "deadline within 1 minute\nnext phase").await;
    Notifier { delay: Default::default() }.step(&test.app).await.unwrap();
    test.run_until("03-22T09:03").await;
    test.delivered().await;
    test.run_until("03-22T09:05").await;
    assert!(test.time_outs().is_empty() && test.deadline().closes == Some(utc("03-22T09:06")));
}

#[tokio::test]
async fn with_no_moderator_a_deadline_is_agreed_on_and_then_kept() {
    let mut test = TestApp::created(json!({"phases": [{"id": "spring"}, {"id": "autumn"}]}), false).await;
    test.write("ann", "deadline within 1 minute").await;
    test.run_until("03-22T12:00").await;
    assert!(!test.write("ann", "propose deadline whenever you like").await.orders.problems.is_empty());
    let proposed = test.write("ann", "propose deadline every Sunday 6pm; zone London").await;
    assert!(proposed.orders.problems.is_empty(), "{:?}", proposed.orders.problems);
    test.write("bo", &format!("agree {}\ndone", test.head().seq())).await;
    test.run_until("03-28T16:59").await;
    assert_eq!(test.time_outs(), [] as [DateTime<Utc>; 0]);
    test.run_until("03-28T17:00").await;
    assert_eq!(test.time_outs(), [utc("03-28T17:00")]);
}
