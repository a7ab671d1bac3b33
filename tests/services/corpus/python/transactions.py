"""The consume-transform-produce loop that the transactional Python services share."""

import sys
from collections.abc import Callable

from clients import INPUT, OUTPUT, stopping
from confluent_kafka import Consumer, KafkaException, Message, Producer, TopicPartition


def retry_call(call: Callable[[], object]) -> None:
    """Repeats a transaction call until its outcome is known."""
    while True:
        try:
            call()
            return
        except KafkaException as exception:
            if not exception.args[0].retriable():
                raise


def get_position(message: Message, increment: int = 0) -> TopicPartition:
    partition, offset = message.partition(), message.offset()
    assert partition is not None and offset is not None
    return TopicPartition(INPUT, partition, offset + increment)


def run_transaction(
    consumer: Consumer, producer: Producer, batch: list[Message]
) -> bool:
    """Writes the outputs and offsets of `batch` atomically. Returns False after an abort."""
    last_messages = {message.partition(): message for message in batch}
    offsets = [get_position(message, 1) for message in last_messages.values()]
    metadata = consumer.consumer_group_metadata()
    producer.begin_transaction()
    try:
        for message in batch:
            producer.produce(OUTPUT, (message.value() or b"").upper(), message.key())
        retry_call(lambda: producer.send_offsets_to_transaction(offsets, metadata))
        retry_call(producer.commit_transaction)
    except KafkaException as error:
        print(f"aborting: {error}", file=sys.stderr)
        retry_call(producer.abort_transaction)
        return False
    return True


def rewind_consumer(consumer: Consumer, batch: list[Message]) -> None:
    first_messages = {message.partition(): message for message in reversed(batch)}
    for message in first_messages.values():
        consumer.seek(get_position(message))


def consume_transactionally(
    consumer: Consumer,
    producer: Producer,
    on_abort: Callable[[Consumer, list[Message]], object] = rewind_consumer,
) -> None:
    retry_call(producer.init_transactions)
    batch: list[Message] = []
    # The default assignors revoke every partition, and the next owner reads the batch again.
    consumer.subscribe([INPUT], on_revoke=lambda *_: batch.clear())
    while not stopping.is_set():
        message = consumer.poll(0 if batch else 0.2)
        if message is not None and message.error() is None:
            batch.append(message)
        if batch and (message is None or len(batch) >= 100):
            if not run_transaction(consumer, producer, batch):
                on_abort(consumer, batch)
            batch.clear()
    consumer.close()
