// Clients that the kafkajs services share. Every Kafka timer keeps its default.

import kafkajs from "kafkajs";

/** @param {string} name */
export function getVariable(name) {
  const value = process.env[name];
  if (value === undefined) throw new Error(`${name} is not set`);
  return value;
}

export const GROUP = getVariable("ACKAUDIT_GROUP");
export const INPUT = getVariable("ACKAUDIT_INPUT");
export const OUTPUT = getVariable("ACKAUDIT_OUTPUT");

const kafka = new kafkajs.Kafka({
  brokers: getVariable("ACKAUDIT_BOOTSTRAP").split(","),
  logLevel: kafkajs.logLevel.WARN,
});

/** @param {import("kafkajs").ProducerConfig} [config] */
export async function connectProducer(config) {
  const createPartitioner = kafkajs.Partitioners.DefaultPartitioner;
  const producer = kafka.producer({ createPartitioner, ...config });
  await producer.connect();
  return producer;
}

/** Returns a subscribed consumer. SIGTERM disconnects it, and a crash ends the process. */
export async function connectConsumer() {
  const consumer = kafka.consumer({ groupId: GROUP });
  consumer.on(consumer.events.CRASH, () => process.exit(1));
  process.once("SIGTERM", () => consumer.disconnect().then(() => process.exit(0)));
  await consumer.connect();
  await consumer.subscribe({ topic: INPUT, fromBeginning: true });
  return consumer;
}

/**
 * @param {import("kafkajs").KafkaMessage[]} inputs
 * @returns {import("kafkajs").ProducerRecord}
 */
export function createOutputs(inputs) {
  const messages = inputs.map(({ key, value }) => ({ key, value: String(value).toUpperCase() }));
  return { topic: OUTPUT, messages };
}
