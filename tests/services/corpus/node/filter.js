// Correct: forwards only paid orders. kafkajs commits a message after its handler has returned.

import { connectConsumer, connectProducer, createOutputs } from "./clients.js";

const producer = await connectProducer();
const consumer = await connectConsumer();
await consumer.run({
  async eachMessage({ message }) {
    if (JSON.parse(String(message.value)).status === "paid") {
      await producer.send(createOutputs([message]));
    }
  },
});
