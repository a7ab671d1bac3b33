//! Checks of an adapter's consumer.

use std::collections::BTreeSet;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use kafka_protocol::messages::{ApiKey, FetchRequest};

use super::fixture::{
    Fixture, PARTITION_COUNT, POLL_TIMEOUT, Pairs, QUIET_PERIOD, SPECIAL_VALUE, TIMEOUT,
    ensure_equal, wait_until,
};
use crate::client::{Client, Polled, Remedy, Side};

/// A partition, an offset and a value.
type Record = (i32, i64, String);

pub fn start_member(
    fixture: &Fixture,
    producer: Option<Pairs>,
    has_auto_commit: bool,
) -> Result<Box<dyn Client>> {
    let auto_commit = has_auto_commit.to_string();
    let chosen = [("group.id", fixture.topic.as_str()), ("enable.auto.commit", &auto_commit)];
    let (mut client, _) = fixture.start_client(producer, Some(&chosen))?;
    client.subscribe(&fixture.topic)?;
    Ok(client)
}

fn poll_once(client: &mut dyn Client) -> Result<Vec<Polled>> {
    match client.poll(POLL_TIMEOUT) {
        Err(error) if error.remedy == Remedy::Retry => Ok(Vec::new()),
        polled => Ok(polled?),
    }
}

fn extract_records(polled: Vec<Polled>) -> impl Iterator<Item = Record> {
    polled.into_iter().filter_map(|polled| match polled {
        Polled::Record(it) => Some((it.partition, it.offset, it.value)),
        _ => None,
    })
}

/// Polls until at least `count` records have been returned.
pub fn poll_records(client: &mut dyn Client, count: usize) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    wait_until(&format!("{count} records"), || {
        records.extend(extract_records(poll_once(client)?));
        Ok(records.len() >= count)
    })?;
    Ok(records)
}

fn ensure_no_records(client: &mut dyn Client) -> Result<()> {
    let started_at = Instant::now();
    while started_at.elapsed() < QUIET_PERIOD {
        ensure_equal("further records", extract_records(poll_once(client)?).next(), None)?;
    }
    Ok(())
}

/// Polls once, updates `assigned`, and fails on a record of another partition.
fn poll_assigned(client: &mut dyn Client, assigned: &mut BTreeSet<i32>) -> Result<Vec<Record>> {
    let polled = poll_once(client)?;
    for item in &polled {
        match item {
            Polled::Assigned(all) => assigned.extend(all.iter().map(|it| it.partition)),
            Polled::Revoked(all) => {
                assigned.retain(|it| all.iter().all(|lost| lost.partition != *it))
            }
            Polled::Record(it) => {
                ensure!(assigned.contains(&it.partition), "a record preceded its `assigned` event");
            }
        }
    }
    Ok(extract_records(polled).collect())
}

/// A member reports its partitions, and then each of their records once.
pub fn check_subscription(fixture: &Fixture) -> Result<()> {
    fixture.write_values(0, &["a", SPECIAL_VALUE])?;
    fixture.write_values(1, &["b"])?;
    let mut client = start_member(fixture, None, false)?;
    let (mut assigned, mut records) = (BTreeSet::new(), Vec::new());
    wait_until("3 records", || {
        records.extend(poll_assigned(&mut *client, &mut assigned)?);
        Ok(records.len() >= 3)
    })?;
    records.sort_by_key(|record| record.0);
    let expected = vec![(0, 0, "a".into()), (0, 1, SPECIAL_VALUE.into()), (1, 0, "b".into())];
    ensure_equal("the polled records", records, expected)?;
    ensure_no_records(&mut *client)?;
    ensure!(
        !fixture.take_requests(ApiKey::JoinGroup).is_empty(),
        "no JoinGroup request had the given client.id"
    );
    Ok(())
}

/// After a second member joins, the two report one partition each.
pub fn check_rebalance(fixture: &Fixture) -> Result<()> {
    let (mut first, mut assigned) = (start_member(fixture, None, false)?, BTreeSet::new());
    wait_until("the first assignment", || {
        poll_assigned(&mut *first, &mut assigned)?;
        Ok(assigned.len() == PARTITION_COUNT as usize)
    })?;
    std::thread::scope(|scope| {
        // A library may block in `subscribe` or `poll` until the first member has rejoined.
        let second = scope.spawn(|| {
            let (mut client, mut assigned) = (start_member(fixture, None, false)?, BTreeSet::new());
            wait_until("the second member's assignment", || {
                poll_assigned(&mut *client, &mut assigned)?;
                Ok(assigned.len() == 1)
            })?;
            anyhow::Ok((client, assigned))
        });
        wait_until("the first member to report one partition", || {
            poll_assigned(&mut *first, &mut assigned)?;
            Ok(second.is_finished() && assigned.len() == 1)
        })?;
        let (_client, other) = second.join().ok().context("the check panicked")??;
        ensure!(assigned.is_disjoint(&other), "both members report partitions {other:?}");
        Ok(())
    })
}

/// With `enable.auto.commit=true`, records that were handled are committed.
pub fn check_auto_commit(fixture: &Fixture) -> Result<()> {
    fixture.write_values(0, &["a", "b"])?;
    let mut client = start_member(fixture, None, true)?;
    wait_until("offset 2 to be committed", || {
        poll_once(&mut *client)?;
        Ok(fixture.get_committed_offset()? == Some(2))
    })
}

/// With `enable.auto.commit=false`, only the offset of a `commit` call is committed.
pub fn check_commit(fixture: &Fixture) -> Result<()> {
    fixture.write_values(0, &["a", "b", "c"])?;
    let mut client = start_member(fixture, None, false)?;
    poll_records(&mut *client, 3)?;
    ensure_no_records(&mut *client)?;
    ensure_equal("the offset before a commit", fixture.get_committed_offset()?, Some(0))?;
    match client.commit(&[fixture.build_position(0, 2)]) {
        Err(error) if fixture.adapter.has_capability("commit_result") => return Err(error.into()),
        _ => ensure_equal("the offset after a commit", fixture.get_committed_offset()?, Some(2))?,
    }
    drop(client);
    ensure_equal("the offset after closing", fixture.get_committed_offset()?, Some(2))
}

pub fn check_committed(fixture: &Fixture) -> Result<()> {
    fixture.write_values(0, &["a", "b"])?;
    let mut client = start_member(fixture, None, false)?;
    poll_records(&mut *client, 2)?;
    let committed = client.committed(&[fixture.build_partition(0)], TIMEOUT)?;
    ensure_equal("the committed offsets", committed, vec![fixture.build_position(0, 0)])
}

/// After a seek, records that the adapter had already fetched are not returned.
pub fn check_seek(fixture: &Fixture) -> Result<()> {
    fixture.write_values(0, &["a", "b", "c"])?;
    let mut client = start_member(fixture, None, false)?;
    poll_records(&mut *client, 2)?;
    client.seek(&fixture.build_position(0, 1))?;
    let expected = vec![(0, 1, "b".into()), (0, 2, "c".into())];
    ensure_equal("the records after a seek", poll_records(&mut *client, 2)?, expected)
}

/// `assign` starts at its offset, and adds to the earlier partitions.
pub fn check_assignment(fixture: &Fixture) -> Result<()> {
    fixture.write_values(0, &["a", "b"])?;
    fixture.write_values(1, &["c"])?;
    let (mut client, _) = fixture.start_client(None, Some(&[]))?;
    client.assign(&[fixture.build_position(0, 1)])?;
    client.assign(&[fixture.build_position(1, 0)])?;
    let mut records = poll_records(&mut *client, 2)?;
    records.sort();
    ensure_equal("the polled records", records, vec![(0, 1, "b".into()), (1, 0, "c".into())])
}

/// Fetch requests have the isolation level that the adapter reports. What the library does with
/// the response is for a trial to judge.
pub fn check_isolation_level(fixture: &Fixture) -> Result<()> {
    const KEY: &str = "isolation.level";
    fixture.write_values(0, &["a"])?;
    for chosen in [&[][..], &[(KEY, "read_uncommitted")], &[(KEY, "read_committed")]] {
        let effective = fixture.get_effective(Side::Consumer, chosen)?;
        let Some(reported) = effective.and_then(|mut it| it.remove(KEY)) else { continue };
        let (mut client, _) = fixture.start_client(None, Some(chosen))?;
        client.assign(&[fixture.build_position(0, 0)])?;
        poll_records(&mut *client, 1)?;
        let requests = fixture.take_requests(ApiKey::Fetch).into_iter();
        // The previous client's last request can be among them.
        let levels: BTreeSet<_> =
            requests.filter_map(|it| Some(it.decode::<FetchRequest>()?.isolation_level)).collect();
        let expected = i8::from(reported == "read_committed");
        ensure!(levels.contains(&expected), "no Fetch request had {KEY}={reported}");
    }
    Ok(())
}

pub fn check_pause(fixture: &Fixture) -> Result<()> {
    fixture.write_values(0, &["a"])?;
    let (mut client, _) = fixture.start_client(None, Some(&[]))?;
    client.assign(&[fixture.build_position(0, 0)])?;
    poll_records(&mut *client, 1)?;
    client.set_paused(&[fixture.build_partition(0)], true)?;
    // A fetch that was already waiting at the broker may still return a record.
    ensure_no_records(&mut *client)?;
    fixture.write_values(0, &["b"])?;
    ensure_no_records(&mut *client)?;
    client.set_paused(&[fixture.build_partition(0)], false)?;
    ensure_equal(
        "the records after resuming",
        poll_records(&mut *client, 1)?,
        vec![(0, 1, "b".into())],
    )
}
