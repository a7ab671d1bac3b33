//! Checks of an adapter's producer.

use anyhow::{Context, Result, anyhow, ensure};
use kafka_protocol::messages::{ApiKey, ProduceRequest};
use tokio::time::timeout;

use super::consumer::{poll_records, start_member};
use super::fixture::{
    Fixture, PARTITION_COUNT, POLL_TIMEOUT, Pairs, QUIET_PERIOD, SPECIAL_VALUE, TIMEOUT,
    call_with_retries, ensure_equal, wait_until,
};
use crate::client::{Client, Outgoing, Side};
use crate::history::Visibility;

const ACKS_ALL: Pairs = &[("acks", "all")];
const RECORD_COUNT: u64 = 12;

fn flush(client: &mut dyn Client) -> Result<()> {
    call_with_retries("flush", || client.flush(POLL_TIMEOUT))
}

/// Each delivery names the partition and the offset at which the broker has that record.
pub fn check_deliveries(fixture: &Fixture) -> Result<()> {
    let (mut client, deliveries) = fixture.start_client(Some(ACKS_ALL), None)?;
    // Every third record has a key and no partition.
    let get_key = |token: u64| token.is_multiple_of(3).then_some("key");
    let get_partition =
        |token: u64| get_key(token).is_none().then_some(token as i32 % PARTITION_COUNT);
    let get_value = |token: u64| format!("{token} {SPECIAL_VALUE}");
    for token in 0..RECORD_COUNT {
        let (partition, key, value) = (get_partition(token), get_key(token), &get_value(token));
        client.send(Outgoing { token, topic: &fixture.topic, partition, key, value })?;
    }
    flush(&mut *client)?;
    let logs = [fixture.read_partition(0)?, fixture.read_partition(1)?];
    ensure_equal("records in the log", logs.concat().len() as u64, RECORD_COUNT)?;
    let mut keyed_partition = None;
    for delivery in deliveries.try_iter() {
        let token = delivery.token;
        let delivered = delivery.result.map_err(|error| anyhow!("a send failed: {error}"))?;
        let expected = get_partition(token)
            .unwrap_or_else(|| *keyed_partition.get_or_insert(delivered.partition));
        ensure_equal("a delivery's partition", delivered.partition, expected)?;
        let mut log = logs.get(delivered.partition as usize).into_iter().flatten();
        let stored = log.find(|it| it.value.as_deref() == Some(get_value(token).as_bytes()));
        let stored = stored.context("a delivered value is not in its partition")?;
        ensure_equal("a record's key", stored.key.as_deref(), get_key(token).map(str::as_bytes))?;
        ensure_equal(
            "a delivery's offset",
            delivered.offset.unwrap_or(stored.offset),
            stored.offset,
        )?;
    }
    Ok(())
}

/// Requests carry the `client.id` and the `acks` that the adapter reports, its default included.
pub fn check_acks(fixture: &Fixture) -> Result<()> {
    for value in [None, Some("0"), Some("1"), Some("all")] {
        let chosen = value.map(|value| [("acks", value), ("enable.idempotence", "false")]);
        let chosen = chosen.as_ref().map_or(&[][..], |pairs| pairs);
        let Some(effective) = fixture.get_effective(Side::Producer, chosen)? else { continue };
        let reported = effective.get("acks").context("`check` does not report acks")?;
        ensure_equal("the effective acks", reported.as_str(), value.unwrap_or(reported))?;
        let client_id = fixture.topic.clone();
        let mut trap = (fixture.cluster.wire())
            .trap(move |request| request.api == ApiKey::Produce && request.client() == client_id);
        let (mut client, _) = fixture.start_client(Some(chosen), None)?;
        client.send(fixture.build_record(0, 0, "value"))?;
        let held = fixture.runtime.block_on(async { timeout(TIMEOUT, trap.next()).await });
        let held = held.context("no Produce request had the given client.id")?;
        let request =
            held.request.decode::<ProduceRequest>().context("an invalid Produce request")?;
        ensure_equal("acks on the wire", request.acks, reported.parse().unwrap_or(-1))?;
        let stored_count = fixture.read_partition(0)?.len();
        drop((held, trap));
        // With acks=0, a delivery does not show that the client's requests have passed the wire.
        wait_until("the record to be stored", || {
            Ok(fixture.read_partition(0)?.len() > stored_count)
        })?;
    }
    Ok(())
}

/// A record has a producer id exactly if the adapter reports idempotence.
pub fn check_idempotence(fixture: &Fixture) -> Result<()> {
    const KEY: &str = "enable.idempotence";
    let one_in_flight =
        [("acks", "all"), (KEY, "true"), ("max.in.flight.requests.per.connection", "1")];
    for chosen in [&[][..], &[("acks", "all"), (KEY, "false")], &one_in_flight[..2], &one_in_flight]
    {
        let Some(effective) = fixture.get_effective(Side::Producer, chosen)? else { continue };
        let (mut client, _) = fixture.start_client(Some(chosen), None)?;
        let value = format!("{chosen:?}");
        client.send(fixture.build_record(0, 0, &value))?;
        flush(&mut *client)?;
        let mut stored = None;
        wait_until("the record to be stored", || {
            let mut log = fixture.read_partition(0)?.into_iter();
            stored = log.find(|it| it.value.as_deref() == Some(value.as_bytes()));
            Ok(stored.is_some())
        })?;
        let has_producer_id = stored.is_some_and(|it| it.producer.is_some());
        ensure_equal(
            &format!("{KEY} with {value}"),
            Some(&has_producer_id.to_string()),
            effective.get(KEY),
        )?;
    }
    Ok(())
}

/// With `acks=all`, no delivery is reported while the request is held on the wire.
pub fn check_held_write(fixture: &Fixture) -> Result<()> {
    let client_id = fixture.topic.clone();
    let mut trap = (fixture.cluster.wire())
        .trap(move |request| request.api == ApiKey::Produce && request.client() == client_id);
    let (mut client, deliveries) = fixture.start_client(Some(ACKS_ALL), None)?;
    client.send(fixture.build_record(0, 0, "value"))?;
    let held = fixture.runtime.block_on(async { timeout(TIMEOUT, trap.next()).await });
    let held = held.context("no Produce request had the given client.id")?;
    let early = deliveries.recv_timeout(QUIET_PERIOD);
    ensure!(early.is_err(), "a delivery was reported before the broker had the request");
    drop((held, trap));
    flush(&mut *client)?;
    deliveries.try_recv()?.result.map(drop).map_err(|error| anyhow!("the send failed: {error}"))
}

fn begin_with_record(fixture: &Fixture, client: &mut dyn Client, value: &str) -> Result<()> {
    client.begin()?;
    client.send(fixture.build_record(0, 1, value))?;
    flush(client)
}

/// The markers in the log match the calls.
pub fn check_transactions(fixture: &Fixture) -> Result<()> {
    let (mut client, _) =
        fixture.start_client(Some(&[("transactional.id", &fixture.topic)]), None)?;
    call_with_retries("init_transactions", || client.init_transactions(POLL_TIMEOUT))?;
    begin_with_record(fixture, &mut *client, "aborted")?;
    call_with_retries("abort_transaction", || client.abort_transaction(POLL_TIMEOUT))?;
    begin_with_record(fixture, &mut *client, "committed")?;
    call_with_retries("commit_transaction", || client.commit_transaction(POLL_TIMEOUT))?;
    let states: Vec<_> = fixture.read_partition(1)?.iter().map(|record| record.state).collect();
    ensure_equal("the records' states", states, vec![Visibility::Aborted, Visibility::Committed])
}

/// Offsets are committed with their transaction, and not before it.
pub fn check_offsets(fixture: &Fixture) -> Result<()> {
    fixture.write_values(0, &["a", "b"])?;
    let mut client = start_member(fixture, Some(&[("transactional.id", &fixture.topic)]), false)?;
    call_with_retries("init_transactions", || client.init_transactions(POLL_TIMEOUT))?;
    poll_records(&mut *client, 2)?;
    begin_with_record(fixture, &mut *client, "output")?;
    let offsets = [fixture.build_position(0, 1)];
    call_with_retries("send_offsets", || client.send_offsets(&offsets, None, POLL_TIMEOUT))?;
    ensure!(
        fixture.take_requests(ApiKey::OffsetCommit).is_empty(),
        "it committed outside the transaction"
    );
    call_with_retries("commit_transaction", || client.commit_transaction(POLL_TIMEOUT))?;
    wait_until("offset 1 to be committed", || Ok(fixture.get_committed_offset()? == Some(1)))
}
