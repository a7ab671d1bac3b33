// Defect: after three failed attempts it logs the error, and the message is committed.

import { setTimeout as sleep } from "node:timers/promises";
import { connectConsumer, connectProducer, createOutputs } from "./clients.js";

const MAX_ATTEMPTS = 3;
const BACKOFF_MS = 100;

const producer = await connectProducer();
const consumer = await connectConsumer();
await consumer.run({
  async eachMessage({ message }) {
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      try {
        await producer.send(createOutputs([message]));
        return;
      } catch (error) {
        console.error(`attempt ${attempt} for offset ${message.offset} failed: ${error}`);
        await sleep(BACKOFF_MS);
      }
    }
  },
});
