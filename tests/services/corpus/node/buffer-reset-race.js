// Defect: the buffer is reset after the flush, which drops the messages that arrived meanwhile.

import { setTimeout as sleep } from "node:timers/promises";
import { INPUT, connectConsumer, connectProducer, createOutputs } from "./clients.js";

const FLUSH_INTERVAL_MS = 50;

/** @type {import("kafkajs").EachMessagePayload[]} */
let buffer = [];

const producer = await connectProducer();
const consumer = await connectConsumer();
await consumer.run({
  autoCommit: false,
  async eachMessage(payload) {
    buffer.push(payload);
  },
});

for (;;) {
  await sleep(FLUSH_INTERVAL_MS);
  if (buffer.length === 0) continue;
  const lastOffsets = new Map(buffer.map(({ partition, message }) => [partition, message.offset]));
  await producer.send(createOutputs(buffer.map(({ message }) => message)));
  const offsets = [...lastOffsets].map(([partition, offset]) => ({
    topic: INPUT,
    partition,
    offset: String(BigInt(offset) + 1n),
  }));
  await consumer.commitOffsets(offsets).catch((error) => console.error(`commit failed: ${error}`));
  buffer = [];
}
