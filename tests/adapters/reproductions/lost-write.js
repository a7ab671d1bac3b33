// Shows that KafkaJS's idempotent producer reports a record as sent that is not in the log, after
// an earlier send has used up its retries.
//
//   npm install kafkajs && node lost-write.js BROKERS
//
// It exits with 1 if the third record is missing.

const net = require("node:net");
const { Kafka, Partitioners, logLevel } = require("kafkajs");

let isLosingResponses = false;

/** @type {import("kafkajs").ISocketFactory} */
function socketFactory({ host, port, onConnect }) {
  const socket = net.connect({ host, port }, onConnect);
  const write = socket.write.bind(socket);
  /** @param {any[]} parts The first is one request, whose API key follows its length. */
  socket.write = (...parts) => {
    const isProduce = parts[0].readInt16BE(4) === 0;
    if (isProduce && isLosingResponses) socket.removeAllListeners("data").once("data", () => socket.end());
    return write(parts[0]);
  };
  return socket;
}

async function main() {
  const [brokers, topic] = [process.argv[2].split(","), `lost-write-${Date.now()}`];
  const kafka = new Kafka({ brokers, socketFactory, logLevel: logLevel.NOTHING });
  const producer = kafka.producer({ idempotent: true, createPartitioner: Partitioners.DefaultPartitioner });
  /** @param {string} value */
  const send = (value) =>
    producer.send({ topic, messages: [{ partition: 0, value }] }).then(
      ([{ baseOffset }]) => console.log(`${value}: acknowledged at offset ${baseOffset}`),
      (error) => console.log(`${value}: ${error.name}`),
    );
  await producer.connect();
  await send("first");
  isLosingResponses = true;
  await send("second");
  isLosingResponses = false;
  await send("third");
  await send("last");

  const consumer = kafka.consumer({ groupId: topic });
  await consumer.subscribe({ topic, fromBeginning: true });
  /** @type {string[]} */
  const stored = [];
  await consumer.run({
    eachMessage: async ({ message }) => {
      stored.push(String(message.value));
      if (!stored.includes("last")) return;
      console.log(`the log has: ${stored.join(", ")}`);
      process.exit(stored.includes("third") ? 0 : 1);
    },
  });
}

main();
