"""Defect: the inbox row commits before the ledger row, so a crash between them loses the input."""

from database import Connection, consume_into_database, insert_inbox_row


def store(connection: Connection, input_id: int) -> None:
    if insert_inbox_row(connection, input_id):
        connection.execute("insert into ledger values (%s)", [input_id])


consume_into_database(store)
