// Correct: writes one notification for each channel, and commits after all of them.

import { OUTPUT, connectConsumer, connectProducer } from "./clients.js";

const CHANNELS = ["email", "push", "sms"];

const producer = await connectProducer();
const consumer = await connectConsumer();
await consumer.run({
  async eachBatch({ batch }) {
    const messages = batch.messages.flatMap(({ key }) => CHANNELS.map((value) => ({ key, value })));
    await producer.send({ topic: OUTPUT, messages });
  },
});
