"""Defect: the relay's delete commits before the brokers have acknowledged the rows."""

from database import (
    consume_into_database,
    publish_outbox_rows,
    start_relay,
    store_with_outbox,
)

start_relay(publish_outbox_rows)
consume_into_database(store_with_outbox)
