"""Defect: commits first so as never to repeat, but its producer retries without idempotence."""

from clients import (
    commit_position,
    consume_messages,
    create_consumer,
    create_producer,
    write_outputs,
)
from confluent_kafka import Message

consumer = create_consumer()
# This is librdkafka's default.
producer = create_producer({"enable.idempotence": False})


def handle(message: Message) -> None:
    if commit_position(consumer):
        write_outputs(producer, [message])


consume_messages(consumer, handle)
