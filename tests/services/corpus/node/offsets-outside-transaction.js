// Defect: the outputs are transactional, but the offsets are committed after the transaction.

import { GROUP, connectConsumer, connectProducer, createOutputs, getVariable } from "./clients.js";

const producer = await connectProducer({
  transactionalId: `${GROUP}-${getVariable("ACKAUDIT_INSTANCE")}`,
  idempotent: true,
  maxInFlightRequests: 1,
});
const consumer = await connectConsumer();
await consumer.run({
  async eachBatch({ batch }) {
    const transaction = await producer.transaction();
    try {
      await transaction.send(createOutputs(batch.messages));
      await transaction.commit();
    } catch (error) {
      await transaction.abort();
      throw error;
    }
  },
});
