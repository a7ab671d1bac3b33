"""Defect: the ledger row commits before the inbox row, so a crash between them repeats it."""

from database import Connection, consume_into_database, insert_inbox_row


def store(connection: Connection, input_id: int) -> None:
    query = "select 1 from inbox where id = %s"
    if connection.execute(query, [input_id]).fetchone() is None:
        connection.execute("insert into ledger values (%s)", [input_id])
        insert_inbox_row(connection, input_id)


consume_into_database(store)
