//! The broker through its sockets, with no dependency on the harness or on a client library.

use std::time::Duration;

use ackaudit_broker::{Cluster, Config, NodeId};
use ackaudit_protocol::batch::Batch;
use ackaudit_protocol::{Connection, encode_request, read_frame, write_frame};
use kafka_protocol::ResponseError;
use kafka_protocol::messages::create_topics_request::CreatableTopic;
use kafka_protocol::messages::produce_request::{PartitionProduceData, TopicProduceData};
use kafka_protocol::messages::{
    ApiVersionsRequest, CreateTopicsRequest, ProduceRequest, TopicName,
};
use kafka_protocol::protocol::StrBytes;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

const TOPIC: &str = "orders";

async fn connect() -> (Cluster, TcpStream) {
    let cluster = Cluster::start(Config::default()).await.unwrap();
    let stream = TcpStream::connect(cluster.addresses()[0]).await.unwrap();
    (cluster, stream)
}

async fn send_request(stream: &mut TcpStream, correlation_id: i32) {
    let frame = encode_request(&ApiVersionsRequest::default(), 0, correlation_id, "test").unwrap();
    write_frame(stream, &frame).await.unwrap();
}

async fn is_closed(stream: &mut TcpStream) -> bool {
    !matches!(read_frame(stream).await, Ok(Some(_)))
}

async fn open_connection(cluster: &Cluster, broker: NodeId) -> Connection {
    Connection::open(cluster.addresses()[broker as usize - 1]).await.unwrap()
}

/// Returns the offset of one record that `broker` acknowledged.
async fn produce(cluster: &Cluster, broker: NodeId, acks: i16) -> Result<i64, ResponseError> {
    let batch = Batch::blank(None, 0).into_bytes();
    let topic = TopicProduceData::default()
        .with_name(TopicName(StrBytes::from_static_str(TOPIC)))
        .with_partition_data(vec![PartitionProduceData::default().with_records(Some(batch))]);
    let request = ProduceRequest::default()
        .with_acks(acks)
        .with_timeout_ms(30_000)
        .with_topic_data(vec![topic]);
    let response = open_connection(cluster, broker).await.call(&request, 9).await.unwrap();
    let result = &response.responses[0].partition_responses[0];
    ResponseError::try_from_code(result.error_code).map_or(Ok(result.base_offset), Err)
}

#[tokio::test]
async fn a_new_leader_reuses_the_offset_that_an_isolated_leader_acknowledged() {
    let cluster = Cluster::start(Config::for_tests()).await.unwrap();
    let topic = CreatableTopic::default()
        .with_name(TopicName(StrBytes::from_static_str(TOPIC)))
        .with_num_partitions(1)
        .with_replication_factor(3);
    let request = CreateTopicsRequest::default().with_topics(vec![topic]);
    open_connection(&cluster, 1).await.call(&request, 4).await.unwrap();
    let old_leader = cluster.leader(TOPIC, 0).unwrap();
    assert_eq!(produce(&cluster, old_leader, -1).await, Ok(0));

    cluster.isolate(old_leader).unwrap();
    assert_eq!(produce(&cluster, old_leader, 1).await, Ok(1));
    let election = async {
        while cluster.leader(TOPIC, 0) == Some(old_leader) {
            sleep(Duration::from_millis(10)).await;
        }
    };
    timeout(Duration::from_secs(60), election).await.unwrap();
    assert_eq!(produce(&cluster, cluster.leader(TOPIC, 0).unwrap(), -1).await, Ok(1));
}

#[tokio::test]
async fn a_paused_broker_responds_in_order_on_resuming_even_after_a_half_close() {
    let (cluster, mut stream) = connect().await;
    cluster.pause(1).unwrap();
    send_request(&mut stream, 1).await;
    send_request(&mut stream, 2).await;
    stream.shutdown().await.unwrap();
    assert!(timeout(Duration::from_millis(100), stream.peek(&mut [0])).await.is_err());
    cluster.resume(1).unwrap();
    for correlation_id in [1_i32, 2] {
        let frame = read_frame(&mut stream).await.unwrap().unwrap();
        assert_eq!(frame[..4], correlation_id.to_be_bytes());
    }
    assert!(is_closed(&mut stream).await);
}

#[tokio::test]
async fn connections_end_with_their_broker_and_with_the_cluster() {
    for stop in [|cluster: Cluster| cluster.kill(1).ok().and(Some(cluster)), |_| None] {
        let (cluster, mut stream) = connect().await;
        send_request(&mut stream, 1).await;
        assert!(!is_closed(&mut stream).await);
        let _cluster = stop(cluster);
        assert!(is_closed(&mut stream).await);
    }
}

#[tokio::test]
async fn a_frame_above_the_size_limit_closes_the_connection() {
    let (_cluster, mut stream) = connect().await;
    stream.write_i32(i32::MAX).await.unwrap();
    assert!(is_closed(&mut stream).await);
}
