"""The upper-casing service done right: outputs and input offsets commit in one transaction."""

import os
from collections.abc import Callable

from confluent_kafka import Consumer, KafkaException, Message, Producer, TopicPartition
from settings import CONSUMER, PRODUCER

GROUP = os.environ["ACKAUDIT_GROUP"]


def persist(call: Callable[[], object]) -> None:
    """Repeats a transaction call until its outcome is known, as librdkafka requires."""
    while True:
        try:
            call()
            return
        except KafkaException as exception:
            if not exception.args[0].retriable():
                raise


def spans(batch: list[Message]) -> dict[tuple[str, int], range]:
    """The offsets that the batch covers in each of its partitions."""
    covered: dict[tuple[str, int], range] = {}
    for message in batch:
        topic, partition, offset = (
            message.topic(),
            message.partition(),
            message.offset(),
        )
        assert topic is not None and partition is not None and offset is not None
        earlier = covered.get((topic, partition))
        covered[topic, partition] = range(
            earlier.start if earlier else offset, offset + 1
        )
    return covered


def transform(consumer: Consumer, producer: Producer, batch: list[Message]) -> None:
    covered = spans(batch)
    # Sent with the consumer's generation, the offsets are refused once it has lost a partition.
    member = consumer.consumer_group_metadata()
    ends = [TopicPartition(*place, span.stop) for place, span in covered.items()]
    producer.begin_transaction()
    try:
        for message in batch:
            value = (message.value() or b"").upper()
            producer.produce(
                os.environ["ACKAUDIT_OUTPUT"], key=message.key(), value=value
            )
        persist(lambda: producer.send_offsets_to_transaction(ends, member))
        persist(producer.commit_transaction)
    except KafkaException:
        # After a fatal error the abort fails too, which ends the process for its supervisor.
        persist(producer.abort_transaction)
        # The consumer has moved on, so the aborted batch must be read again.
        for place, span in covered.items():
            consumer.seek(TopicPartition(*place, span.start))


def main() -> None:
    consumer = Consumer(
        {**CONSUMER, "enable.auto.commit": False, "isolation.level": "read_committed"}
    )
    producer = Producer(
        {
            **PRODUCER,
            # The same after a restart, so that the new process settles what the old left open.
            "transactional.id": f"{GROUP}-{os.environ['ACKAUDIT_INSTANCE']}",
        }
    )
    persist(producer.init_transactions)

    batch: list[Message] = []

    def forget(_: Consumer, revoked: list[TopicPartition]) -> None:
        """What was read from a partition that has gone belongs to its next owner."""
        gone = {(partition.topic, partition.partition) for partition in revoked}
        batch[:] = [it for it in batch if (it.topic(), it.partition()) not in gone]

    consumer.subscribe([os.environ["ACKAUDIT_INPUT"]], on_revoke=forget)
    while True:
        # One at a time, because consume() can return records from before a rebalance.
        while (
            len(batch) < 500
            and (message := consumer.poll(0 if batch else 0.1)) is not None
        ):
            if not message.error():
                batch.append(message)
        if batch:
            transform(consumer, producer, batch)
            batch.clear()


if __name__ == "__main__":
    main()
