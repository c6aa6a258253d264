//! Erasing a campaign goes by the keys on the shelves, and may come at any moment.

use ledger_store::{Shelf, Shelved};

use super::*;
use crate::erasure::hold;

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

    let mut erasure = Shelved::default();
    for shelf in SHELVES {
        let own: Vec<_> =
            club.keys(shelf).into_iter().filter(|key| key == "acre" || key.starts_with("acre\0")).collect();
        assert!(!own.is_empty(), "{shelf}");
        own.iter().for_each(|key| erasure.delete(Shelf(shelf), key));
    }
    club.service.ledger.shelve(erasure).await.unwrap();
    assert_eq!(club.delivered().await.len(), 0);
    let left = SHELVES.map(|shelf| club.keys(shelf)).concat();
    assert!(left.len() == 1 && left[0].starts_with('\0'), "{left:?}");
}

#[tokio::test]
async fn another_campaign_with_the_same_id_is_not_taken_for_the_one_that_is_kept() {
    let (club, namesake) = (Club::new().await, Club::new().await);
    assert!(hold(&club.service.ledger, &club.folio).await.is_some());
    assert!(hold(&club.service.ledger, &namesake.folio).await.is_none());
}
