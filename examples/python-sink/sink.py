"""Stores orders in PostgreSQL exactly once: the insert is idempotent, and the commit follows it."""

import json
import logging
import os
import signal
import threading
import time

import psycopg
from confluent_kafka import Consumer, KafkaException
from psycopg.rows import TupleRow

INSERT = "insert into orders values (%(id)s, %(item)s) on conflict (id) do nothing"

logger = logging.getLogger(__name__)


class OrderStore:
    def __init__(self, url: str) -> None:
        self.url = url
        self.connection: psycopg.Connection[TupleRow] | None = None

    def insert_orders(self, orders: list[dict[str, object]]) -> None:
        """Retries until the database has the orders: giving up would lose them."""
        while True:
            try:
                if self.connection is None or self.connection.closed:
                    self.connection = psycopg.connect(self.url, autocommit=True)
                self.connection.cursor().executemany(INSERT, orders)
                return
            except psycopg.OperationalError as error:
                logger.warning("insert failed, retrying: %s", error)
                time.sleep(0.2)


def main() -> None:
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    store = OrderStore(os.environ["DATABASE_URL"])
    consumer = Consumer(
        {
            "bootstrap.servers": os.environ["KAFKA_BROKERS"],
            "group.id": os.environ["KAFKA_GROUP"],
            "auto.offset.reset": "earliest",
            "enable.auto.commit": False,
        }
    )
    consumer.subscribe([os.environ["ORDERS_TOPIC"]])
    while not stopping.is_set():
        messages = [it for it in consumer.consume(100, 0.1) if it.error() is None]
        if not messages:
            continue
        store.insert_orders([json.loads(it.value() or b"") for it in messages])
        try:
            consumer.commit(asynchronous=False)
        except KafkaException as error:
            # The partitions' next owner inserts the same orders, which changes nothing.
            logger.warning("commit failed: %s", error)
    consumer.close()


if __name__ == "__main__":
    main()
