//! Each fault by its effect, against a server that answers every request and reports what it got.

use std::time::Duration;

use bytes::Bytes;
use kafka_protocol::messages::{ApiKey, MetadataRequest, ProduceRequest};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;

use super::{Observation, Request, Wire};
use crate::{encode_request, read_frame, write_frame};

/// The wire, and the correlation id of each request that got through it.
async fn start() -> (Wire, mpsc::UnboundedReceiver<u8>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let wire = Wire::bind().await.unwrap();
    wire.route([listener.local_addr().unwrap(); 3]);
    let (arrived, arrivals) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        while let Ok((mut stream, _)) = listener.accept().await {
            let arrived = arrived.clone();
            tokio::spawn(async move {
                while let Ok(Some(frame)) = read_frame(&mut stream).await {
                    arrived.send(frame[7]).unwrap();
                    if Request::parse(1, frame.clone()).unwrap().is_answered() {
                        let _ = write_frame(&mut stream, &frame[4..8]).await;
                    }
                }
            });
        }
    });
    (wire, arrivals)
}

fn produce(id: i32, acks: i16) -> Bytes {
    encode_request(&ProduceRequest::default().with_acks(acks), 7, id, "test").unwrap()
}

async fn send(wire: &Wire, frames: &[Bytes]) -> TcpStream {
    let mut client = TcpStream::connect(wire.addresses()[0]).await.unwrap();
    for frame in frames {
        write_frame(&mut client, frame).await.unwrap();
    }
    client
}

async fn answer(client: &mut TcpStream) -> Option<u8> {
    read_frame(client).await.ok()?.map(|frame| frame[3])
}

#[tokio::test]
async fn a_held_request_holds_up_everything_behind_it() {
    let (wire, mut arrivals) = start().await;
    let mut trap = wire.trap(|request| request.api == ApiKey::Produce);
    let metadata = encode_request(&MetadataRequest::default(), 4, 2, "test").unwrap();
    let mut client = send(&wire, &[produce(1, 1), metadata, produce(3, 1)]).await;
    let held = trap.next().await;
    held.wait_for_queued(1).await;
    assert!(arrivals.try_recv().is_err());

    drop((trap, held));
    for id in 1..=3 {
        assert_eq!(answer(&mut client).await, Some(id));
    }
}

#[tokio::test]
async fn a_lost_response_lands_its_request_and_nothing_after_it() {
    let (wire, mut arrivals) = start().await;
    let mut trap = wire.trap(|_| true);
    let mut client = send(&wire, &[produce(1, 1), produce(2, 1)]).await;
    let held = trap.next().await;
    drop(trap);
    drop(held.lose_response().await.unwrap());

    assert_eq!(answer(&mut client).await, None);
    assert_eq!(arrivals.recv().await, Some(1));
    assert!(arrivals.try_recv().is_err());
}

#[tokio::test]
async fn a_discarded_request_never_arrives() {
    let (wire, mut arrivals) = start().await;
    let mut trap = wire.trap(|_| true);
    let mut client = send(&wire, &[produce(1, 1)]).await;
    trap.next().await.discard();

    assert_eq!(answer(&mut client).await, None);
    assert!(arrivals.try_recv().is_err());
}

#[tokio::test]
async fn a_request_can_arrive_after_its_retry() {
    let (wire, mut arrivals) = start().await;
    let mut trap = wire.trap(|_| true);
    let mut first = send(&wire, &[produce(1, 1)]).await;
    let held = trap.next().await;
    drop(trap);
    held.hang_up();
    assert_eq!(answer(&mut first).await, None);
    drop(first);
    assert_eq!(answer(&mut send(&wire, &[produce(2, 1)]).await).await, Some(2));

    assert!(held.lose_response().await.is_some());
    assert_eq!([arrivals.recv().await, arrivals.recv().await], [Some(2), Some(1)]);
}

#[tokio::test]
async fn a_drained_client_has_had_its_unanswered_writes_delivered() {
    let (wire, mut arrivals) = start().await;
    let mut client = send(&wire, &[produce(1, 0), produce(2, 1)]).await;
    assert_eq!(answer(&mut client).await, Some(2));
    write_frame(&mut client, &produce(3, 0)).await.unwrap();
    drop(client);
    wire.drained("test").await;

    let arrived: Vec<_> = std::iter::from_fn(|| arrivals.try_recv().ok()).collect();
    assert_eq!(arrived, [1, 2, 3]);
}

#[tokio::test]
async fn a_request_that_one_trap_releases_reaches_the_next_trap() {
    let (wire, mut arrivals) = start().await;
    let (mut first_trap, mut second_trap) = (wire.trap(|_| true), wire.trap(|_| true));
    let _client = send(&wire, &[produce(1, 1)]).await;
    drop(first_trap.next().await);
    let held = second_trap.next().await;
    assert!(arrivals.try_recv().is_err());
    drop(held);
    assert_eq!(arrivals.recv().await, Some(1));
}

#[tokio::test]
async fn an_endpoint_attributes_requests_and_discards_those_of_a_closed_client() {
    let (wire, mut arrivals) = start().await;
    let endpoint = wire.open_endpoint().await.unwrap();
    let (sender, mut dropped) = mpsc::unbounded_channel();
    let _watch = wire.observe(move |request, observation| {
        if let Observation::Dropped { was_forwarded } = observation {
            sender.send((request.endpoint, was_forwarded)).unwrap();
        }
    });
    let mut trap = wire.trap(|_| true);
    let bootstrap = endpoint.format_bootstrap();
    let mut client = TcpStream::connect(bootstrap.split(',').next().unwrap()).await.unwrap();
    write_frame(&mut client, &produce(1, 1)).await.unwrap();
    let _held = trap.next().await;

    drop(client);
    endpoint.wait_until_closed().await;
    endpoint.reset_connections().await;
    assert_eq!(dropped.try_recv(), Ok((Some(endpoint.id()), false)));
    assert!(arrivals.try_recv().is_err());
}

#[tokio::test]
async fn an_injected_error_keeps_the_response_order_and_never_reaches_the_broker() {
    let (wire, mut arrivals) = start().await;
    let mut trap = wire.trap(|_| true);
    let mut client = send(&wire, &[produce(1, 1), produce(2, 1), produce(3, 1)]).await;
    drop(trap.next().await);
    trap.next().await.respond_with_error(19);
    drop(trap);

    for id in 1..=3 {
        assert_eq!(answer(&mut client).await, Some(id));
    }
    assert_eq!([arrivals.recv().await, arrivals.recv().await], [Some(1), Some(3)]);
}

#[tokio::test]
async fn an_injected_error_closes_the_connection_of_a_produce_with_acks_0() {
    let (wire, mut arrivals) = start().await;
    let mut trap = wire.trap(|_| true);
    let mut client = send(&wire, &[produce(1, 0)]).await;
    trap.next().await.respond_with_error(19);

    assert_eq!(answer(&mut client).await, None);
    assert!(arrivals.try_recv().is_err());
}

#[tokio::test]
async fn latency_delays_requests_in_order_until_it_is_removed() {
    let (wire, mut arrivals) = start().await;
    wire.set_latency(Duration::from_secs(3600));
    let _client = send(&wire, &[produce(1, 1), produce(2, 1)]).await;
    assert!(tokio::time::timeout(Duration::from_millis(100), arrivals.recv()).await.is_err());

    wire.set_latency(Duration::ZERO);
    assert_eq!([arrivals.recv().await, arrivals.recv().await], [Some(1), Some(2)]);
}
