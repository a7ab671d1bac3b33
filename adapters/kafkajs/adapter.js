// The adapter for KafkaJS.

const { randomUUID } = require("node:crypto");
const { Kafka, Partitioners, logLevel } = require("kafkajs");
const { describeError, serve, writeMessage } = require("../shared/node/protocol");
const { Inbox } = require("./inbox");
const { BINDINGS, resolveSettings } = require("./settings");

/** @typedef {import("../shared/node/protocol").Request} Request */
/** @typedef {import("../shared/node/protocol").Position} Position */
/** @typedef {import("../shared/node/protocol").TopicPartition} TopicPartition */

/**
 * Returns `value`, which an earlier call has created.
 * @template T
 * @param {T | undefined} value
 */
function getStarted(value) {
  if (value === undefined) throw new Error("the call needs a client that has not been started");
  return value;
}

/** @param {Position} position */
function toNativePosition(position) {
  return { ...position, offset: String(position.offset) };
}

class Client {
  #number;
  /** @type {import("kafkajs").Producer | undefined} */
  #producer;
  /** @type {import("kafkajs").Transaction | undefined} */
  #transaction;
  /** @type {import("kafkajs").Consumer | undefined} */
  #consumer;
  /** @type {import("kafkajs").Admin | undefined} */
  #admin;
  /** @type {Record<"producer" | "consumer", Record<string, any>>} */
  #options = { producer: {}, consumer: {} };
  /** @type {Request[]} Sends that wait for the running `producer.send` to settle. */
  #queue = [];
  #isSending = false;
  /** @type {unknown} The error of a send in the open transaction. */
  #sendFailure;
  /** @type {Position[] | undefined} Partitions to read once the first poll runs the consumer. */
  #startPositions = [];
  #inbox = new Inbox();

  /** @param {number} number */
  constructor(number) {
    this.#number = number;
  }

  /**
   * @param {string} call
   * @returns {"retry" | "abort" | "restart"}
   */
  getRemedy(call) {
    // The documentation's example aborts after any error. A fatal one fails that too.
    if (call === "send_offsets" || call === "commit_transaction") return "abort";
    return ["commit", "committed", "seek"].includes(call) ? "retry" : "restart";
  }

  /** @param {Request} request */
  check({ side, settings }) {
    const { options, effective, native } = resolveSettings(side, settings);
    if (side === "producer") this.#createProducer(options);
    return { effective, native };
  }

  /** @param {Record<string, any>} options */
  #createKafka(options) {
    /** @type {import("kafkajs").logCreator} */
    const logCreator = () => (entry) => {
      writeMessage({ client: this.#number, log: `${entry.log.message} ${entry.log.error ?? ""}` });
    };
    return new Kafka({ ...options.kafka, logLevel: logLevel.WARN, logCreator });
  }

  /** @param {Record<string, any>} options */
  #createProducer(options) {
    const createPartitioner = Partitioners.DefaultPartitioner;
    return this.#createKafka(options).producer({ ...options.producer, createPartitioner });
  }

  /** @param {Request} request */
  async start({ producer, consumer }) {
    if (producer) {
      this.#options.producer = resolveSettings("producer", producer).options;
      this.#producer = this.#createProducer(this.#options.producer);
      await this.#producer.connect();
    }
    if (consumer) {
      // The library reads only in a group, so `assign` gets one without other members.
      const groupId = `${consumer["client.id"] ?? "ackaudit"}-${randomUUID()}`;
      const settings = { "group.id": groupId, ...consumer };
      const options = (this.#options.consumer = resolveSettings("consumer", settings).options);
      const kafka = this.#createKafka(options);
      [this.#consumer, this.#admin] = [kafka.consumer(options.consumer), kafka.admin()];
      await this.#consumer.connect();
    }
  }

  /** @param {Request} request */
  send(request) {
    this.#queue.push(request);
    if (!this.#isSending) void this.#sendQueued();
  }

  /** Awaits each `send`, as the documentation does, with the waiting records of one partition. */
  async #sendQueued() {
    this.#isSending = true;
    while (this.#queue.length > 0) {
      const { topic, partition, key } = this.#queue[0];
      const end = this.#queue.findIndex(
        (it) => it.topic !== topic || it.partition !== partition || it.key !== key,
      );
      const batch = this.#queue.splice(0, end < 0 ? Infinity : end);
      const messages = batch.map(({ value }) => ({ key, value, partition: partition ?? undefined }));
      try {
        const sender = this.#transaction ?? getStarted(this.#producer);
        // With acks=0 the library reports no metadata.
        const [metadata] = await sender.send({ ...this.#options.producer.send, topic, messages });
        const baseOffset = Number(metadata?.baseOffset ?? -1);
        batch.forEach(({ id }, index) => {
          const offset = baseOffset < 0 ? null : baseOffset + index;
          writeMessage({ id, delivery: { partition: metadata?.partition ?? partition ?? 0, offset } });
        });
      } catch (error) {
        batch.forEach(({ id }) => writeMessage({ id, delivery: { error: describeError(error) } }));
        this.#sendFailure = error;
      }
    }
    this.#isSending = false;
  }

  /** No record lingers, and the harness waits for the deliveries itself. */
  flush() {}

  /** The library has no such call, and gets its producer id for the first transaction. */
  async initTransactions() {
    this.#transaction = await getStarted(this.#producer).transaction();
  }

  async begin() {
    this.#sendFailure = undefined;
    if (!this.#transaction?.isActive()) await this.initTransactions();
  }

  /** @param {Request} request */
  async sendOffsets({ offsets, group }) {
    await getStarted(this.#transaction).sendOffsets({
      consumerGroupId: group ?? this.#options.consumer.consumer.groupId,
      topics: offsets.map((it) => ({ topic: it.topic, partitions: [toNativePosition(it)] })),
    });
  }

  async commitTransaction() {
    // An application that awaits its sends never reaches the commit after a failed one.
    if (this.#sendFailure) throw this.#sendFailure;
    await getStarted(this.#transaction).commit();
  }

  async abortTransaction() {
    await getStarted(this.#transaction).abort();
  }

  /** @param {Request} request */
  subscribe({ topic }) {
    this.#startPositions = undefined;
    this.#run([topic], []);
  }

  /** @param {Request} request */
  assign({ offsets }) {
    if (this.#startPositions) this.#startPositions.push(...offsets);
    else offsets.forEach((position) => this.#seekTo(position));
  }

  /**
   * @param {string[]} topics
   * @param {Position[]} positions
   */
  #run(topics, positions) {
    const [consumer, inbox] = [getStarted(this.#consumer), this.#inbox];
    /** @type {TopicPartition[]} */
    let assigned = [];
    consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
      inbox.addEvent({ revoked: assigned });
      assigned = Object.entries(payload.memberAssignment).flatMap(([topic, partitions]) =>
        partitions.map((partition) => ({ topic, partition })),
      );
      inbox.addEvent({ assigned });
      positions.splice(0).forEach((position) => this.#seekTo(position));
    });
    consumer.on(consumer.events.CRASH, ({ payload }) => {
      if (!payload.restart) inbox.fail(payload.error);
    });
    /** @type {import("kafkajs").EachMessageHandler} */
    const eachMessage = ({ topic, partition, message }) =>
      inbox.handle({ topic, partition, offset: Number(message.offset), value: String(message.value ?? "") });
    consumer
      .subscribe({ ...this.#options.consumer.subscribe, topics })
      .then(() => consumer.run({ ...this.#options.consumer.run, eachMessage }))
      .catch((error) => inbox.fail(error));
  }

  /** @param {Request} request */
  poll({ timeout_ms }) {
    const positions = this.#startPositions;
    this.#startPositions = undefined;
    if (positions) this.#run([...new Set(positions.map(({ topic }) => topic))], positions);
    return this.#inbox.poll(timeout_ms);
  }

  /** @param {Position} position */
  #seekTo(position) {
    getStarted(this.#consumer).seek(toNativePosition(position));
    this.#inbox.discard(position);
  }

  /** @param {Request} request */
  seek({ to }) {
    this.#seekTo(to);
  }

  /** @param {Request} request */
  setPaused({ partitions, paused }) {
    const topics = partitions.map(({ topic, partition }) => ({ topic, partitions: [partition] }));
    getStarted(this.#consumer)[paused ? "pause" : "resume"](topics);
  }

  /** @param {Request} request */
  async commit({ offsets }) {
    await getStarted(this.#consumer).commitOffsets(offsets.map(toNativePosition));
  }

  /** @param {Request} request */
  async committed({ partitions }) {
    const admin = getStarted(this.#admin);
    await admin.connect();
    const topics = [...new Set(partitions.map(({ topic }) => topic))];
    const found = await admin.fetchOffsets({ groupId: this.#options.consumer.consumer.groupId, topics });
    return partitions.flatMap(({ topic, partition }) => {
      const offsets = found.find((it) => it.topic === topic)?.partitions;
      const offset = Number(offsets?.find((it) => it.partition === partition)?.offset ?? -1);
      return offset < 0 ? [] : [{ topic, partition, offset }];
    });
  }

  async close() {
    this.#queue = [];
    const closings = [this.#consumer, this.#producer, this.#admin].map((it) => it?.disconnect());
    this.#inbox.fail(new Error("the client is closing"));
    await Promise.all(closings);
  }
}

serve(
  {
    library: "kafkajs",
    version: require("kafkajs/package.json").version,
    capabilities: [
      ...["send", "transactions", "send_offsets", "subscribe", "assign", "seek", "set_paused"],
      ...["commit", "commit_result", "committed"],
    ],
    settings: { producer: Object.keys(BINDINGS.producer), consumer: Object.keys(BINDINGS.consumer) },
    // It retries five times, which a shorter backoff would use up before any failover.
    timers: {
      producer: { "retry.backoff.ms": null, "retry.backoff.max.ms": null },
      consumer: {
        "retry.backoff.ms": 100,
        "retry.backoff.max.ms": 500,
        "rebalance.timeout.ms": 2000,
        "auto.commit.interval.ms": null,
      },
    },
  },
  (number) => new Client(number),
);
