"""Defect: commits its position every 15 s, without flushing the producer first."""

import time

from clients import (
    INPUT,
    commit_position,
    create_consumer,
    create_producer,
    send_output,
    stopping,
)

COMMIT_INTERVAL_S = 15

consumer = create_consumer()
producer = create_producer()
consumer.subscribe([INPUT])
commit_deadline = time.monotonic() + COMMIT_INTERVAL_S
while not stopping.is_set():
    message = consumer.poll(0.2)
    if message is not None and message.error() is None:
        send_output(producer, message)
    producer.poll(0)
    if time.monotonic() >= commit_deadline:
        commit_position(consumer)
        commit_deadline = time.monotonic() + COMMIT_INTERVAL_S
producer.flush()
commit_position(consumer)
consumer.close()
