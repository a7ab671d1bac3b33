"""Correct: writes a batch, waits for its acknowledgements, and then commits."""

from clients import consume_batches, create_consumer, create_producer, write_outputs

producer = create_producer()
consume_batches(create_consumer(), lambda batch: write_outputs(producer, batch))
