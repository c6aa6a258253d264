//! Erasing a campaign goes by the keys on the shelves, and may come at any moment.

use ledger_store::Shelf;

use super::*;

/// All but the one for whole messages, which are not JSON and share their keys with the lists.
const SHELVES: [&str; 8] = [
    "mail-outbox",
    "mail-letters",
    "mail-books",
    "mail-due",
    "mail-accepted",
    "mail-set-aside",
    "mail-seen",
    "mail-recent",
];

impl Club {
    fn keys(&self, shelf: &'static str) -> Vec<String> {
        let found = self.service.ledger.shelved_under::<Value>(Shelf(shelf), "", usize::MAX).unwrap();
        found.into_iter().map(|(key, _)| String::from_utf8(key).unwrap()).collect()
    }
}

#[tokio::test]
async fn all_that_is_kept_of_a_campaign_is_under_its_id_and_may_vanish() {
    let club = Club::new().await;
    for who in ["ann", "bo"] {
        club.write(who, "roll 1d6").await;
    }
    club.receive(club.message("ann", "roll 1d6").replace("ann@", "eve@")).await;
    club.receive("no mail at all").await;
    // The courier now has Bo's letter in mind.
    let maildir = TempDir::new().unwrap();
    Courier(Transport::Maildir(maildir.path().into())).step(&club.service).await.unwrap();

    let late = club.message("ann", "roll 1d6");
    SHELVES.iter().for_each(|shelf| assert!(!club.keys(shelf).is_empty(), "{shelf}"));
    club.service.ledger.erase("acre").await.unwrap();
    let namesake = json!({"id": "acre", "name": "Acre", "ruleset": "open-table", "players": [{"id": "bo"}]});
    club.service.ledger.create(serde_json::from_value(namesake).unwrap()).await.unwrap();
    assert_eq!(club.receive(late).await.outcome, Outcome::Stranger);
    assert_eq!(club.delivered().await.len(), 0);
    let left = SHELVES.map(|shelf| club.keys(shelf)).concat();
    assert!(left.len() == 2 && left.iter().all(|key| key.starts_with('\0')), "{left:?}");
}

#[tokio::test]
async fn a_message_whose_campaign_is_erased_while_it_waits_leaves_nothing_behind() {
    for sender in ["ann@", "eve@"] {
        let club = Club::new().await;
        let (raw, busy) = (club.message("ann", "roll 1d6").replace("ann@", sender), club.change().await);
        let holders = Arc::strong_count(&club.folio);
        // The erasure asks for the lock first, and the message has found its campaign before either gets it.
        let release = async {
            while Arc::strong_count(&club.folio) < holders + 2 {
                tokio::task::yield_now().await;
            }
            drop(busy);
        };
        let (erased, received, ()) = tokio::join!(club.service.ledger.erase("acre"), club.receive(raw), release);
        assert_eq!((erased.is_ok(), received.outcome), (true, Outcome::Stranger));
        assert!(SHELVES.map(|shelf| club.keys(shelf)).concat().iter().all(|key| key.starts_with('\0')));
    }
}
