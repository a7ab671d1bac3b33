//! Testing a Kafka client against the embedded broker, with faults. Copy this into your own crate.

use std::time::Duration;

use ackaudit::broker::{Cluster, Config};
use ackaudit::wire::Wire;
use anyhow::{Context, Result};
use kafka_protocol::messages::ApiKey;
use rdkafka::consumer::{BaseConsumer, Consumer};
use rdkafka::error::KafkaError;
use rdkafka::producer::{BaseProducer, BaseRecord, Producer};
use rdkafka::{ClientConfig, Message, Offset, TopicPartitionList};
use tokio::task::block_in_place;

const TOPIC: &str = "orders";
const PATIENCE: Duration = Duration::from_secs(60);

#[tokio::test(flavor = "multi_thread")]
async fn an_isolated_leader_loses_a_write_with_acks_1() -> Result<()> {
    let cluster = Cluster::start(Config::for_tests()).await?;
    let producer = producer(&cluster.bootstrap(), ("acks", "1"))?;
    send(&producer, "kept")?;

    let leader = cluster.leader(TOPIC, 0).context("no leader")?;
    cluster.isolate(leader)?;
    send(&producer, "lost")?;
    while cluster.leader(TOPIC, 0) == Some(leader) {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    cluster.heal_all();

    assert_eq!(read(&cluster.bootstrap())?, ["kept"]);
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lost_acknowledgement_makes_a_duplicate_unless_the_producer_is_idempotent() -> Result<()>
{
    assert_eq!(lose_an_acknowledgement("false").await?, ["order", "order"]);
    assert_eq!(lose_an_acknowledgement("true").await?, ["order"]);
    Ok(())
}

/// Returns what the log holds after one write whose acknowledgement was lost.
async fn lose_an_acknowledgement(idempotence: &str) -> Result<Vec<String>> {
    let wire = Wire::bind().await?;
    let config = Config { advertised: Some(wire.addresses()), ..Config::for_tests() };
    let cluster = Cluster::start(config).await?;
    wire.route(cluster.addresses());
    let bootstrap = wire.addresses()[0].to_string();

    let mut trap = wire.trap(|request| request.api == ApiKey::Produce);
    tokio::spawn(async move { trap.next().await.lose_response().await.is_some() });
    send(&producer(&bootstrap, ("enable.idempotence", idempotence))?, "order")?;

    read(&bootstrap)
}

fn producer(bootstrap: &str, (name, value): (&str, &str)) -> Result<BaseProducer> {
    Ok(ClientConfig::new().set("bootstrap.servers", bootstrap).set(name, value).create()?)
}

fn send(producer: &BaseProducer, value: &str) -> Result<()> {
    producer.send(BaseRecord::<(), _>::to(TOPIC).payload(value)).map_err(|(error, _)| error)?;
    Ok(block_in_place(|| producer.flush(PATIENCE))?)
}

fn read(bootstrap: &str) -> Result<Vec<String>> {
    let consumer: BaseConsumer = ClientConfig::new()
        .set("bootstrap.servers", bootstrap)
        .set("group.id", "example")
        .set("enable.auto.commit", "false")
        .set("enable.partition.eof", "true")
        .create()?;
    let mut start = TopicPartitionList::new();
    start.add_partition_offset(TOPIC, 0, Offset::Beginning)?;
    consumer.assign(&start)?;
    let mut values = Vec::new();
    loop {
        match block_in_place(|| consumer.poll(PATIENCE)).context("the log has no end")? {
            Err(KafkaError::PartitionEOF(_)) => return Ok(values),
            message => {
                values.push(String::from_utf8(message?.payload().unwrap_or_default().into())?)
            }
        }
    }
}
