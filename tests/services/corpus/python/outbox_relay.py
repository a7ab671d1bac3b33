"""Correct: commits an input once its outbox row is stored, and a relay publishes it later."""

from database import (
    consume_into_database,
    relay_in_transaction,
    start_relay,
    store_with_outbox,
)

start_relay(relay_in_transaction)
consume_into_database(store_with_outbox)
