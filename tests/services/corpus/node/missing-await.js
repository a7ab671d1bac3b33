// Defect: the handler returns before its send has finished, and kafkajs then commits.

import { connectConsumer, connectProducer, createOutputs } from "./clients.js";

const producer = await connectProducer();
const consumer = await connectConsumer();
await consumer.run({
  async eachMessage({ message }) {
    producer.send(createOutputs([message]));
  },
});
