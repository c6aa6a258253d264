//! The store through its own interface.

use std::future::Future;
use std::sync::Arc;
use std::task::{Context, Waker};

use ledger_domain::CATALOGUE;
use ledger_engine::campaign::{Campaign, Request};
use ledger_engine::decide::NewCampaign;
use ledger_engine::record::{Reader, Sender};
use ledger_engine::ruleset::BotRng;
use ledger_present::sentences::show;
use ledger_store::{Caller, CampaignHandle, Games, Keyspace, RenderOptions, Settings, Store, Submission, WriteBatch};
use ledger_testkit::MemoryCampaign;
use serde_json::{Value, json};

const NOTES: Keyspace = Keyspace("notes");

fn games() -> Games {
    Games { catalogue: CATALOGUE.clone(), describe: ledger_present::sentences::describe }
}

fn open(folder: &tempfile::TempDir) -> Store {
    Store::open(Settings::new(folder.path(), games())).unwrap()
}

/// A new store, with one campaign.
async fn acre() -> (tempfile::TempDir, Store, Arc<CampaignHandle>) {
    let folder = tempfile::tempdir().unwrap();
    let store = open(&folder);
    let handle = store.create(NewCampaign::new("Acre", "open-table", &["ann", "bo"])).await.unwrap().handle;
    (folder, store, handle)
}

fn from(who: &str, command: Value) -> Submission {
    Request::new(Sender::new(who), command).into()
}

#[tokio::test]
async fn every_snapshot_and_every_state_read_back_equals_replay_from_nothing() {
    for seed in 0..3 {
        let ((folder, store, handle), mut rng) = (acre().await, BotRng::new(seed));
        let mut heads = Vec::new();
        for _ in 0..250 {
            let (head, seat) = (handle.head(), *rng.among(&["ann", "bo"]).unwrap());
            let seq = head.seq().saturating_sub(rng.below(20).into());
            let submission = match rng.below(12) {
                0 => from("moderator", json!({"type": "strike", "seq": seq, "reason": "x"})),
                1 => from("moderator", json!({"type": "rewind", "to": seq, "reason": "x"})),
                2 => from("moderator", json!({"type": "resume"})),
                3 if rng.one_in(6) => from("moderator", json!({"type": "pause", "reason": "x"})),
                4 if rng.one_in(6) => from("moderator", json!({"type": "add_seat", "player": format!("late{seq}")})),
                _ => from(seat, head.bot_order(&seat.into(), &mut rng).unwrap_or_default()),
            };
            heads.extend(store.submit(&handle, submission).await.ok().map(|_| handle.head()));
        }
        store.close();
        drop((store, handle));

        let store = open(&folder);
        let handle = store.campaign("acre").await.unwrap();
        let entries = handle.history().entries(1..=handle.head().seq()).unwrap();
        assert_eq!(handle.head().snapshot(), heads[heads.len() - 1].snapshot(), "seed {seed}");
        let mut snapshots = 0;
        for head in &heads {
            assert_eq!(
                Campaign::replay(handle.history(), head.seq()).unwrap().snapshot(),
                head.snapshot(),
                "seed {seed}"
            );
            for reader in [Reader::Moderator, Reader::Seat("bo".into())] {
                let now = handle.head();
                assert_eq!(now.view_at(head.seq(), &reader, handle.history()).unwrap(), now.view_of(head, &reader));
            }
            let nearest = handle.history().checkpoint(head.seq()).unwrap();
            if nearest.seq() == head.seq() {
                assert_eq!(
                    nearest.snapshot(),
                    MemoryCampaign::replay(&CATALOGUE, entries[..head.seq() as usize].to_vec()).unwrap().snapshot(),
                    "seed {seed}"
                );
                snapshots += 1;
            }
        }
        assert!(snapshots >= 2, "seed {seed}");
    }
}

#[tokio::test]
async fn entries_shown_from_their_stored_text_are_what_the_campaign_shows() {
    let ((_folder, store, handle), mut rng) = (acre().await, BotRng::new(1));
    for step in 1..=120 {
        let (head, seat) = (handle.head(), *rng.among(&["ann", "bo"]).unwrap());
        let submission = match step {
            50 => from("moderator", json!({"type": "rename_seat", "player": "ann", "name": "Anne"})),
            60 => from("bo", json!({"type": "say", "text": "\"long\" ".repeat(1000)})),
            110 => from("moderator", json!({"type": "end", "winners": []})),
            _ if step % 15 == 0 => from("moderator", json!({"type": "strike", "seq": head.seq() - 3, "reason": "x"})),
            _ => from(seat, head.bot_order(&seat.into(), &mut rng).unwrap_or_default()),
        };
        _ = store.submit(&handle, submission).await;
        let (campaign, readers) = (&*handle.head(), [Reader::Moderator, Reader::Seat("ann".into()), Reader::Observer]);
        for reader in readers.iter().filter(|_| step % 20 == 0) {
            let (seqs, mut text) = (1..=campaign.seq(), Vec::new());
            handle
                .show(seqs.clone(), RenderOptions { campaign, reader, after: b'\n', most: usize::MAX }, &mut text)
                .unwrap();
            let shown = handle.history().entries(seqs).unwrap().into_iter().map(|entry| show(campaign, entry, reader));
            let lines: Vec<String> = shown.map(|entry| serde_json::to_string(&entry).unwrap()).collect();
            assert_eq!(String::from_utf8(text).unwrap().lines().collect::<Vec<_>>(), lines);
        }
    }
}

#[tokio::test]
async fn a_long_change_and_each_ruling_leave_snapshots_to_look_back_from() {
    let (_folder, store, handle) = acre().await;
    let mut tx = store.begin(&handle).await;
    for _ in 0..300 {
        tx.decide(&from("ann", json!({"type": "roll", "dice": "2d6"})).request, None).await.unwrap();
    }
    tx.commit().await.unwrap();
    // 32 KiB is fewer than 100 rolls.
    assert!((101..=301).all(|seq| handle.history().game_checkpoint(seq).unwrap().seq() > seq - 100));
    store.submit(&handle, from("moderator", json!({"type": "strike", "seq": 299, "reason": "x"}))).await.unwrap();
    assert_eq!(handle.history().game_checkpoint(304).unwrap().seq(), 304);
}

#[tokio::test]
async fn a_long_ruling_among_messages_is_answered_and_stored_in_order() {
    let (_folder, store, handle) = acre().await;
    let (mut tx, is_roll) = (store.begin(&handle).await, |seq: &u64| !seq.is_multiple_of(10));
    for seq in 2..=200 {
        let command =
            if is_roll(&seq) { json!({"type": "roll", "dice": "1d6"}) } else { json!({"type": "say", "text": "Hm."}) };
        tx.decide(&from("ann", command).request, None).await.unwrap();
    }
    tx.commit().await.unwrap();

    let answered = store.submit(&handle, from("moderator", json!({"type": "strike", "seq": 2, "reason": "x"}))).await;
    let answer: Value = serde_json::from_slice(&answered.unwrap().json).unwrap();
    let (ruling, replays) = answer["entries"].as_array().unwrap().split_first().unwrap();
    assert_eq!(ruling["events"][0]["voids"], json!((2..=200).filter(is_roll).collect::<Vec<_>>()));
    let later: Vec<u64> = (3..=200).filter(is_roll).collect();
    assert_eq!(replays.iter().map(|entry| entry["replays"].as_u64().unwrap()).collect::<Vec<_>>(), later);
    let stored = handle.history().entries(202..=handle.head().seq()).unwrap();
    assert_eq!(stored.iter().map(|entry| entry.replays.unwrap()).collect::<Vec<_>>(), later);
}

#[tokio::test]
async fn only_a_campaign_that_nobody_holds_is_unloaded() {
    let folder = tempfile::tempdir().unwrap();
    let mut settings = Settings::new(folder.path(), games());
    settings.loaded_bytes = 0;
    let store = Store::open(settings).unwrap();
    let create = async |name: &str| store.create(NewCampaign::new(name, "open-table", &["ann"])).await.unwrap().handle;
    let (held, idle) = (create("held").await, Arc::downgrade(&create("idle").await));
    for name in ["a", "b", "c", "d"] {
        create(name).await;
    }
    assert!(idle.upgrade().is_none() && Arc::ptr_eq(&held, &store.campaign("held").await.unwrap()));
    assert_eq!((store.last_seq("idle"), store.campaign("idle").await.unwrap().head().seq()), (Some(1), 1));
}

#[tokio::test]
async fn room_is_made_among_any_number_of_small_campaigns() {
    let (_folder, store, held) = acre().await;
    let mut idle = Vec::new();
    for number in 0..150 {
        let created = store.create(NewCampaign::new(&format!("c{number}"), "open-table", &["ann"])).await.unwrap();
        idle.push(Arc::downgrade(&created.handle));
    }
    let loaded = || idle.iter().filter(|handle| handle.strong_count() > 0).count();
    store.make_room(1 << 10);
    assert_eq!(loaded(), 150);
    store.make_room(1 << 30);
    // The writer may still hold the last one.
    assert!(loaded() <= 1 && Arc::ptr_eq(&held, &store.campaign("acre").await.unwrap()));
}

#[tokio::test]
async fn an_erased_campaign_takes_its_own_keyspace_values_and_no_more_commits() {
    let (_folder, store, handle) = acre().await;
    let mut writes = WriteBatch::default();
    ["acr", "acre", "acre\0own", "acre-2", "acre-2\0own"].iter().for_each(|key| writes.put(NOTES, key, &1));
    store.write(writes).await.unwrap();
    store.erase("acre").await.unwrap();
    let mut tx = store.begin(&handle).await;
    tx.batch.put(NOTES, "acre\0late", &1);
    assert!(tx.commit().await.unwrap_err().to_string().contains("there is no campaign `acre`"));
    let left = store.scan::<u8>(NOTES, "", 9).unwrap().into_iter().map(|(key, _)| key);
    assert!(left.eq(["acr", "acre-2", "acre-2\0own"].map(Vec::from)));
}

#[tokio::test]
async fn a_caller_who_goes_away_mid_commit_does_not_fork_the_chain() {
    let (_folder, store, handle) = acre().await;
    let roll = || store.submit(&handle, from("ann", json!({"type": "roll", "dice": "1d6"})));
    for _ in 0..10 {
        _ = std::pin::pin!(roll()).poll(&mut Context::from_waker(Waker::noop()));
        roll().await.unwrap();
    }
    let entries = handle.history().entries(1..=handle.head().seq()).unwrap();
    assert!(entries.len() > 11 && entries.windows(2).all(|pair| pair[1].prev == pair[0].hash));
}

#[tokio::test]
async fn a_change_that_is_dropped_writes_nothing() {
    let (_folder, store, handle) = acre().await;
    for keep in [false, true] {
        let mut tx = store.begin(&handle).await;
        tx.decide(&from("ann", json!({"type": "claim", "area": "acre"})).request, Some("claim acre")).await.unwrap();
        tx.decide(&from("moderator", json!({"type": "strike", "seq": 2, "reason": "x"})).request, None).await.unwrap();
        tx.batch.put(NOTES, "key", &1);
        if keep {
            tx.commit().await.unwrap()
        } else {
            drop(tx)
        }
        let stored = (handle.head().seq(), handle.source(2).unwrap(), store.get(NOTES, "key").unwrap());
        assert_eq!(stored, if keep { (3, Some("claim acre".into()), Some(1)) } else { (1, None, None) });
    }
}

#[tokio::test]
async fn a_change_that_has_cast_a_die_is_committed_even_if_it_is_dropped() {
    let (_folder, store, handle) = acre().await;
    let mut tx = store.begin(&handle).await;
    let cast = tx.decide(&from("ann", json!({"type": "roll", "dice": "1d6"})).request, None).await.unwrap();
    drop(tx);
    assert_eq!(store.begin(&handle).await.campaign().hash(), cast.campaign.hash());
}

#[tokio::test]
async fn a_value_of_any_size_is_read_back_whole_after_it_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let store = open(&folder);
    for size in [0, 200_000, 32 << 10, (32 << 10) + 1, 3] {
        let (mut writes, bytes) =
            (WriteBatch::default(), (0..size).map(|index| (index % 251) as u8).collect::<Vec<u8>>());
        writes.put_bytes(NOTES, "key", bytes.clone());
        store.write(writes).await.unwrap();
        assert!(store.get_bytes(NOTES, "key").unwrap() == Some(bytes), "{size}");
    }
}

#[test]
fn the_first_start_makes_an_admin_token_and_later_starts_keep_it() {
    let folder = tempfile::tempdir().unwrap();
    let token = std::fs::read_to_string(open(&folder).admin_token_path()).unwrap();
    let store = open(&folder);
    assert!(matches!(store.authenticate(token.trim()), Some(Caller::Admin)) && store.authenticate("").is_none());
}

#[tokio::test]
async fn a_backup_shows_one_moment_whatever_is_written_while_it_is_read() {
    let ((_folder, store, handle), copy) = (acre().await, tempfile::tempdir().unwrap());
    let say = || store.submit(&handle, from("ann", json!({"type": "say", "text": "x".repeat(100_000)})));
    let mut writes = WriteBatch::default();
    ["changed", "deleted"].iter().for_each(|key| writes.put(NOTES, key, &1));
    store.write(writes).await.unwrap();
    for _ in 0..5 {
        say().await.unwrap();
    }

    let mut backup = store.backup().unwrap();
    assert!(store.backup().is_err());
    let mut file = backup.next().unwrap().unwrap();
    let mut writes = WriteBatch::default();
    ["changed", "added"].iter().for_each(|key| writes.put(NOTES, key, &2));
    writes.delete(NOTES, "deleted");
    store.write(writes).await.unwrap();
    for part in backup {
        file.extend(part.unwrap());
        say().await.unwrap();
    }

    assert_eq!(ledger_store::restore(&file[..], copy.path(), games(), |_, _| {}).await.unwrap().entries, 6);
    let notes: Vec<(Vec<u8>, u8)> = open(&copy).scan(NOTES, "", 9).unwrap();
    assert_eq!(notes, [(b"changed".to_vec(), 1), (b"deleted".to_vec(), 1)]);
    assert!(store.backup().is_ok());
}
