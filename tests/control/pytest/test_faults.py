"""Uses the installed pytest-ackaudit as an application's tests would."""

import os
import signal
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

import pytest
from confluent_kafka import Consumer, KafkaError, Producer, TopicPartition
from pytest_ackaudit import ControlError, KafkaCluster

TIMEOUT_SECONDS = 60


def create_producer(cluster: KafkaCluster, settings: dict[str, str]) -> Producer:
    """Returns a producer that has written one replicated record to a new `orders`."""
    cluster.create_topic("orders")
    producer = Producer({"bootstrap.servers": cluster.bootstrap_servers, **settings})
    producer.produce("orders", b"first")
    assert producer.flush(TIMEOUT_SECONDS) == 0
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while count_records(cluster) == 0:
        assert time.monotonic() < deadline
    return producer


def count_records(cluster: KafkaCluster) -> int:
    settings = {"bootstrap.servers": cluster.bootstrap_servers, "group.id": "count"}
    consumer = Consumer(settings)
    offsets = consumer.get_watermark_offsets(
        TopicPartition("orders", 0), TIMEOUT_SECONDS
    )
    consumer.close()
    return int(offsets[1])


def test_acks_1_loses_a_record_under_an_isolated_leader(
    kafka_cluster: KafkaCluster,
) -> None:
    producer = create_producer(kafka_cluster, {"acks": "1"})
    kafka_cluster.isolate("leader", topic="orders")
    producer.produce("orders", b"\xffsecond")
    assert producer.flush(TIMEOUT_SECONDS) == 0
    kafka_cluster.wait_for_failover("orders")
    kafka_cluster.remove_faults()
    lost = kafka_cluster.get_lost_writes()
    assert (lost.count, lost.records[0].value) == (1, b"\xffsecond")
    assert count_records(kafka_cluster) == 1


def test_acks_all_loses_nothing_under_an_isolated_leader(
    kafka_cluster: KafkaCluster,
) -> None:
    producer = create_producer(kafka_cluster, {"acks": "all"})
    kafka_cluster.isolate("leader", topic="orders")
    producer.produce("orders", b"second")
    kafka_cluster.wait_for_failover("orders")
    kafka_cluster.remove_faults()
    assert producer.flush(TIMEOUT_SECONDS) == 0
    assert kafka_cluster.get_lost_writes().count == 0
    assert count_records(kafka_cluster) == 2


@pytest.mark.parametrize(("idempotence", "copy_count"), [("false", 2), ("true", 1)])
def test_a_lost_acknowledgement_duplicates_only_without_idempotence(
    kafka_cluster: KafkaCluster, idempotence: str, copy_count: int
) -> None:
    producer = create_producer(kafka_cluster, {"enable.idempotence": idempotence})
    fault = kafka_cluster.lose_response("produce", topic="orders")
    producer.produce("orders", b"second")
    assert producer.flush(TIMEOUT_SECONDS) == 0
    assert fault.get_trigger_count() == 1
    assert count_records(kafka_cluster) == 1 + copy_count


def test_a_returned_error_reaches_the_client(kafka_cluster: KafkaCluster) -> None:
    producer = create_producer(kafka_cluster, {})
    kafka_cluster.return_error("produce", "TOPIC_AUTHORIZATION_FAILED")
    errors: list[KafkaError | None] = []
    producer.produce("orders", b"x", on_delivery=lambda error, _: errors.append(error))
    producer.flush(TIMEOUT_SECONDS)
    assert [it and it.name() for it in errors] == ["TOPIC_AUTHORIZATION_FAILED"]
    assert count_records(kafka_cluster) == 1


def test_a_consumer_recovers_from_errors_on_each_of_its_apis(
    kafka_cluster: KafkaCluster,
) -> None:
    create_producer(kafka_cluster, {})
    errors = {
        "find-coordinator": "COORDINATOR_NOT_AVAILABLE",
        "join-group": "COORDINATOR_LOAD_IN_PROGRESS",
        "sync-group": "REBALANCE_IN_PROGRESS",
        "offset-fetch": "COORDINATOR_LOAD_IN_PROGRESS",
        "list-offsets": "NOT_LEADER_OR_FOLLOWER",
        "fetch": "NOT_LEADER_OR_FOLLOWER",
    }
    faults = [kafka_cluster.return_error(api, error) for api, error in errors.items()]
    settings = {"group.id": "billing", "auto.offset.reset": "earliest"}
    consumer = Consumer(
        {"bootstrap.servers": kafka_cluster.bootstrap_servers, **settings}
    )
    consumer.subscribe(["orders"])
    message = consumer.poll(TIMEOUT_SECONDS)
    consumer.close()
    assert message is not None and message.value() == b"first"
    assert [fault.get_trigger_count() for fault in faults] == [1] * len(errors)


@pytest.mark.ackaudit(settings={"num.partitions": 2})
def test_the_marker_changes_broker_settings(kafka_cluster: KafkaCluster) -> None:
    producer = Producer({"bootstrap.servers": kafka_cluster.bootstrap_servers})
    producer.produce("created-on-first-use", b"x")
    assert producer.flush(TIMEOUT_SECONDS) == 0
    assert len(kafka_cluster.get_partitions("created-on-first-use")) == 2


def test_errors_name_their_cause(kafka_cluster: KafkaCluster) -> None:
    with pytest.raises(ControlError, match='no topic "missing"'):
        kafka_cluster.kill("leader", topic="missing")
    with pytest.raises(RuntimeError, match="no.such.setting"):
        KafkaCluster(settings={"no.such.setting": 1})


@pytest.mark.parametrize("has_forked", [False, True])
def test_the_broker_stops_when_its_owner_is_killed(has_forked: bool) -> None:
    # A forked child keeps the broker's standard input open until its own closes.
    script = f"""
import os, sys
from pytest_ackaudit import KafkaCluster
cluster = KafkaCluster()
if not {has_forked} or os.fork():
    print(cluster.control_url, flush=True)
sys.stdin.read()
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as owner:
        assert owner.stdout is not None
        url = urlsplit(owner.stdout.readline().decode().strip())
        with socket.create_connection((url.hostname, url.port or 0), 20) as connection:
            connection.sendall(b"GET /cluster HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert connection.recv(1 << 16).startswith(b"HTTP/1.1 200")
            os.kill(owner.pid, signal.SIGKILL)
            # The server keeps an idle connection for 30 s, so only its exit closes it.
            while connection.recv(1 << 16):
                pass
