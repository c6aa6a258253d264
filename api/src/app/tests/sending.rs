use super::*;
use crate::app::workers::notifier::Notifier;
use crate::app::{Replacement, seats};
use crate::mail::MailOutcome;

#[tokio::test]
async fn each_player_is_invited_once_and_a_restart_sends_nothing() {
    let test = TestApp::uninvited(Value::Null).await;
    let letters = test.delivered().await;
    assert_eq!(kinds(&letters), ["ann invitation", "bo invitation"]);
    letters[0].says(&test.address("ann"));
    assert!(!letters[0].words.contains(&test.address("bo")));
    assert_eq!(test.down_until("03-23T00:00").await.delivered().await.len(), 0);
}

#[tokio::test]
async fn a_burst_of_entries_makes_one_message_even_across_a_restart() {
    let test = TestApp::new().await;
    let notifier = Notifier { delay: "5s".parse().unwrap() };
    for label in ["first", "second", "third"] {
        test.play("ann", json!({"type": "roll", "dice": "1d6", "label": label})).await;
        test.pass(TimeDelta::seconds(4));
        notifier.step(&test.app).await.unwrap();
    }
    assert_eq!(test.sent().await.len(), 0);
    let letters = test.down_until("03-22T09:01").await.delivered().await;
    assert_eq!(kinds(&letters), ["bo news"]);
    ["first", "second", "third"].iter().for_each(|label| letters[0].says(label));
}

#[tokio::test]
async fn a_secret_causes_no_letter_to_those_who_may_not_see_it() {
    let test = TestApp::new().await;
    test.play("ann", json!({"type": "say", "text": "Bo is bluffing", "to": ["moderator"]})).await;
    assert_eq!(kinds(&test.delivered().await), ["moderator news"]);
    test.play("ann", json!({"type": "seal", "round": "1", "text": "storm the gate"})).await;
    let letters = test.delivered().await;
    assert_eq!(kinds(&letters), ["bo your-turn"]);
    assert!(!letters[0].words.contains("storm") && !letters[0].words.contains("bluffing"));

    test.play("bo", json!({"type": "seal", "round": "1", "text": "hold"})).await;
    assert_eq!(kinds(&test.delivered().await), ["moderator your-turn"]);
    test.write("moderator", "unseal 1").await;
    let letters = test.delivered().await;
    assert_eq!(kinds(&letters), ["moderator receipt", "ann report", "bo report"]);
    letters[2].says("storm the gate");
}

#[tokio::test]
async fn a_ruling_marks_the_report_that_it_replaces_and_a_report_can_be_sent_again() {
    let test = TestApp::new().await;
    test.play("ann", json!({"type": "roll", "dice": "1d6", "label": "sortie"})).await;
    let seq = test.head().seq();
    test.delivered().await;
    test.pass(TimeDelta::hours(1));
    test.play("moderator", json!({"type": "strike", "seq": seq, "reason": "out of turn"})).await;
    let letters = test.delivered().await;
    assert_eq!(kinds(&letters), ["ann ruling", "bo ruling", "moderator ruling"]);
    assert!(!letters[0].subject.contains("replaces") && letters[1].subject.contains("replaces"));
    letters[1].says("This replaces the report of Monday 22 March 2027, 09:00 UTC.");

    test.write("bo", "Report").await;
    test.sent().await[0].says(&format!("WHAT THE RULING CHANGED Ruling {} leaves all your orders standing.", seq + 1));
}

#[tokio::test]
async fn a_newcomer_catches_up_and_gets_none_of_the_letters_that_waited() {
    let test = TestApp::new().await;
    test.write("bo", "roll 1d6 # before the change").await;
    let (old, mut tx) = (test.message("bo", "roll 1d6"), test.begin().await);
    let newcomer = Replacement { name: Some("Cy".into()), email: Some("cy@example.org".into()), handle: None };
    seats::replace(&test.app.mailer, &mut tx, Sender::new("moderator"), &"bo".into(), newcomer).await.unwrap();
    tx.commit().await.unwrap();
    let letters = test.delivered().await;
    assert_eq!(kinds(&letters), ["ann news", "cy invitation"]);
    letters[0].says("A new player has taken over from Bo.");
    letters[1].says("You play Cy");
    letters[1].says("before the change");
    for stale in [old.clone(), old.replace("bo@", "cy@")] {
        assert_eq!(test.receive(stale).await.outcome, MailOutcome::Stranger);
    }
    assert_eq!(test.receive(test.message("bo", "roll 1d6")).await.outcome, MailOutcome::Held);
}

#[tokio::test]
async fn a_dispute_is_named_in_the_subject_and_a_deadline_is_counted_in_its_place() {
    let test = TestApp::new().await;
    test.play("ann", json!({"type": "roll", "dice": "1d6"})).await;
    test.play("bo", json!({"type": "dispute", "seq": 2, "reason": "Too soon."})).await;
    assert_eq!(test.delivered().await.last().unwrap().subject, "[Acre] Dispute (entry 3)");
    test.write("moderator", "deadline off\nunseal nothing").await;
    test.delivered().await[0].says("1 order done, 1 refused. Line 1: There is no deadline now. Line 2:");
}
