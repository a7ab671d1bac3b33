"""Shows two ways in which a kafka-python group member differs from Kafka's Java client.

    pip install kafka-python && python group_member.py BROKERS

It exits with 1 if either shows.
"""

import sys
import time
from typing import Any

from kafka import (
    ConsumerRebalanceListener,
    KafkaConsumer,
    KafkaProducer,
    OffsetAndMetadata,
    TopicPartition,
)
from kafka.errors import KafkaError

BROKERS = sys.argv[1].split(",")
NAME = f"group-member-{time.time_ns()}"
PARTITION = TopicPartition(NAME, 0)
MAX_POLL_INTERVAL_MS = 3000


def create_member(group: str) -> Any:
    return KafkaConsumer(
        NAME,
        bootstrap_servers=BROKERS,
        group_id=group,
        enable_auto_commit=False,
        auto_offset_reset="earliest",
        max_poll_interval_ms=MAX_POLL_INTERVAL_MS,
        heartbeat_interval_ms=200,
    )


def poll_offset(member: Any) -> int:
    while not (batches := member.poll(timeout_ms=100, max_records=1)):
        pass
    return int(batches[PARTITION][0].offset)


def commit_in_transaction(producer: Any, member: Any, offset: int) -> bool:
    producer.begin_transaction()
    try:
        offsets = {PARTITION: OffsetAndMetadata(offset, "", -1)}
        producer.send_offsets_to_transaction(offsets, member.group_metadata())
        producer.commit_transaction()
    except KafkaError:
        producer.abort_transaction()
        return False
    return True


def commits_after_eviction(producer: Any) -> bool:
    """A member stalls, another takes over, and the first commits a transaction."""
    stalled = create_member(f"{NAME}-eviction")
    poll_offset(stalled)
    time.sleep(2 * MAX_POLL_INTERVAL_MS / 1000)
    poll_offset(create_member(f"{NAME}-eviction"))
    return commit_in_transaction(producer, stalled, 1)


def keeps_position_after_revocation() -> bool:
    """A member reads offset 0, commits nothing, and gets its revoked partition back."""
    revocations: list[Any] = []
    callbacks = {
        "on_partitions_revoked": lambda _, partitions: revocations.extend(partitions),
        "on_partitions_assigned": lambda _, partitions: None,
    }
    listener = type("Listener", (ConsumerRebalanceListener,), callbacks)()
    member = create_member(f"{NAME}-revocation")
    member.subscribe([NAME], listener=listener)
    poll_offset(member)
    # A change of subscription starts a rebalance.
    member.subscribe([NAME, f"{NAME}-other"], listener=listener)
    return poll_offset(member) > 0 and PARTITION in revocations


def main() -> None:
    producer = KafkaProducer(bootstrap_servers=BROKERS, transactional_id=NAME)
    producer.init_transactions()
    producer.begin_transaction()
    for _ in range(10):
        producer.send(NAME, b"value", partition=0)
    producer.commit_transaction()

    results = [commits_after_eviction(producer), keeps_position_after_revocation()]
    print("an evicted member commits its transaction:", results[0])
    print("a revoked partition resumes past its committed offset:", results[1])
    sys.exit(any(results))


main()
