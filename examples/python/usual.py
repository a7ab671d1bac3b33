"""The upper-casing service as it is usually written. It can lose records and repeat them.

librdkafka marks a record as done when poll() returns it, and commits on a timer. produce() only
queues the output. A crash after the commit and before the output is stored loses the record; a
crash the other way round repeats it.
"""

import os

from confluent_kafka import Consumer, Producer
from settings import CONSUMER, PRODUCER


def main() -> None:
    consumer = Consumer(CONSUMER)
    producer = Producer(PRODUCER)
    consumer.subscribe([os.environ["ACKAUDIT_INPUT"]])
    while True:
        message = consumer.poll(0.1)
        producer.poll(0)
        if message is None or message.error():
            continue
        value = (message.value() or b"").upper()
        producer.produce(os.environ["ACKAUDIT_OUTPUT"], key=message.key(), value=value)


if __name__ == "__main__":
    main()
