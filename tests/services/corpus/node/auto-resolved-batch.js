// Defect: leaves a batch early on shutdown. eachBatchAutoResolve is on by default, so kafkajs
// commits the whole batch.

import { connectConsumer, connectProducer, createOutputs } from "./clients.js";

const producer = await connectProducer();
const consumer = await connectConsumer();
await consumer.run({
  async eachBatch({ batch, isRunning, resolveOffset, heartbeat }) {
    for (const message of batch.messages) {
      if (!isRunning()) break;
      await producer.send(createOutputs([message]));
      resolveOffset(message.offset);
      await heartbeat();
    }
  },
});
