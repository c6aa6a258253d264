//! Replies that come without the secret address, or from another address.

use ledger_engine::table::TableEventKind;

use super::*;
use crate::app::mail::held::accept;
use crate::mail::MailOutcome;

impl TestApp {
    /// The next letter, which must be the only one for Ann.
    async fn anns_letter(&self) -> Delivered {
        let [letter] =
            <[_; 1]>::try_from(Vec::from_iter(self.delivered().await.into_iter().filter(|it| it.to == "ann"))).unwrap();
        letter
    }

    fn rolls(&self) -> usize {
        self.handle
            .history()
            .entries(1..=self.head().seq())
            .unwrap()
            .iter()
            .filter(|it| it.has_event(TableEventKind::Rolled))
            .count()
    }
}

/// A reply to the service's plain address, which names the letter in its headers or else quotes it.
fn reply(from: &str, letter: &Delivered, body: &str, is_threaded: bool) -> String {
    let (letter, id) = (MessageParser::new().parse(&letter.raw).unwrap(), rand::random::<u64>());
    let head = format!("From: {from}\nTo: ledger@example.org\nSubject: Re: Acre\nMessage-ID: <{id}@example.org>");
    let quote: String = letter.body_text(0).unwrap().lines().map(|line| format!("> {line}\n")).collect();
    match is_threaded {
        true => format!("{head}\nIn-Reply-To: <{}>\n\n{body}", letter.message_id().unwrap()),
        false => format!("{head}\n\n{body}\n\n{quote}"),
    }
}

#[tokio::test]
async fn a_reply_is_known_by_the_letter_that_it_answers() {
    let test = TestApp::uninvited(Value::Null).await;
    test.app.mailer.adopt(crate::mail::MailSettings { plus: Some(false), ..test.app.mailer.flags.clone() });
    let invitation = test.anns_letter().await;
    assert!(!String::from_utf8_lossy(&invitation.raw).contains("ledger+"));
    for is_threaded in [true, false] {
        test.receive(reply("ann@example.org", &invitation, "roll 1d6", is_threaded)).await;
    }
    assert_eq!(test.rolls(), 2);
    let forwarded = test.receive(reply("bo@example.org", &invitation, "roll 1d6", false)).await;
    assert_eq!((forwarded.outcome, test.rolls()), (MailOutcome::Stranger, 2));
}

#[tokio::test]
async fn orders_from_another_address_run_once_when_one_reply_confirms_it() {
    for is_threaded in [true, false] {
        let test = TestApp::new().await;
        let from_elsewhere = |body| test.message("ann", body).replace("From: ann@", "From: a.nn+war@");
        let first = from_elsewhere("roll 1d6 # first");
        assert_eq!(test.receive(first.clone()).await.outcome, MailOutcome::Held);
        assert_eq!(test.receive(first.clone()).await.outcome, MailOutcome::Duplicate);
        let question = test.anns_letter().await;
        ["a.nn+war@example.org", "roll 1d6 # first"].iter().for_each(|words| question.says(words));
        assert_eq!(test.rolls(), 0);

        let answer = reply("a.nn+war@example.org", &question, "Yes, that is me.\n\nroll 1d6 # first", is_threaded);
        for message in [answer.clone(), answer, first] {
            test.receive(message).await;
        }
        assert_eq!(test.rolls(), 1);
        assert_eq!((test.receive(from_elsewhere("roll 1d8")).await.outcome, test.rolls()), (MailOutcome::Accepted, 2));
    }
}

#[tokio::test]
async fn only_a_yes_to_the_question_or_the_moderator_lets_a_held_message_run() {
    let test = TestApp::uninvited(Value::Null).await;
    let invitation = test.anns_letter().await;
    test.receive(reply("eve@example.org", &invitation, "roll 1d6", true)).await;
    let question = test.anns_letter().await;
    assert_eq!(test.receive(reply("eve@example.org", &invitation, "yes", true)).await.outcome, MailOutcome::Held);
    test.delivered().await;
    test.receive(reply("ann@example.org", &question, "Who is this?", true)).await;
    let question = test.anns_letter().await;
    test.receive(reply("ann@example.org", &question, "Hi,\n\nThat was not me!", true)).await;
    test.anns_letter().await.says("is not theirs, so it has not run");
    assert!(test.rolls() == 0 && test.log("acre").iter().all(|record| record.outcome != MailOutcome::Held));

    test.receive(reply("ann@work.example", &invitation, "roll 1d6", true)).await;
    let (campaign, id) = ("acre".into(), test.log("acre")[0].id.clone());
    accept(&test.app, &campaign, &id).await.unwrap();
    assert!(accept(&test.app, &campaign, &id).await.is_err());
    assert_eq!(test.rolls(), 1);
}

#[tokio::test]
async fn orders_with_no_secret_never_run_and_their_sender_is_told_why() {
    let test = TestApp::new().await;
    let message = test.message("ann", "roll 1d6").replace(&test.address("ann"), "ledger@example.org");
    assert_eq!(test.receive(message).await.outcome, MailOutcome::Stranger);
    let notice = test.anns_letter().await;
    notice.says("Reply to this letter with your orders");
    test.receive(reply("ann@example.org", &notice, "yes", true)).await;
    assert_eq!(test.rolls(), 0);
}
