"""Defect: the outbox row is outside the transaction that marks the input as handled."""

from database import (
    Connection,
    consume_into_database,
    insert_inbox_row,
    relay_in_transaction,
    start_relay,
)


def store(connection: Connection, input_id: int) -> None:
    if insert_inbox_row(connection, input_id):
        connection.execute("insert into outbox values (%s)", [input_id])


start_relay(relay_in_transaction)
consume_into_database(store)
