"""Correct, and slow: each record takes a second, and is committed after its output."""

import time

from clients import (
    commit_position,
    consume_messages,
    create_consumer,
    create_producer,
    write_outputs,
)
from confluent_kafka import Message

consumer = create_consumer()
producer = create_producer()


def handle(message: Message) -> None:
    time.sleep(1)
    write_outputs(producer, [message])
    commit_position(consumer)


consume_messages(consumer, handle)
