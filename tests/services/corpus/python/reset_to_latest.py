"""Defect: with no committed offset, a restart skips to the end of the log."""

from clients import consume_batches, create_consumer, create_producer, write_outputs

producer = create_producer()
consumer = create_consumer({"auto.offset.reset": "latest"})
consume_batches(consumer, lambda batch: write_outputs(producer, batch))
