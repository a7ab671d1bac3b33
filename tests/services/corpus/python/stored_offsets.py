"""Correct: auto-commit commits only the offsets that were stored after their outputs."""

import sys

from clients import consume_messages, create_consumer, create_producer, write_outputs
from confluent_kafka import KafkaException, Message

consumer = create_consumer(
    {"enable.auto.commit": True, "enable.auto.offset.store": False}
)
producer = create_producer({"linger.ms": "0"})


def handle(message: Message) -> None:
    write_outputs(producer, [message])
    try:
        consumer.store_offsets(message)
    except KafkaException as error:
        print(f"the partition is no longer assigned: {error}", file=sys.stderr)


consume_messages(consumer, handle)
