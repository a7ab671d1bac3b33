// Maps Kafka's settings to the options of KafkaJS.

/** @typedef {import("../shared/node/protocol").Settings} Settings */
/**
 * The path of an option, its documented default, and its value for each of Kafka's where they differ.
 * A path starts with the function that takes the option.
 * @typedef {{path: string, default?: string, values?: Record<string, unknown>}} Binding
 */

const BOOLEAN = { true: true, false: false };

/** @type {Record<string, Binding>} */
const COMMON = {
  "bootstrap.servers": { path: "kafka.brokers" },
  "client.id": { path: "kafka.clientId" },
  "request.timeout.ms": { path: "kafka.requestTimeout", default: "30000" },
  "socket.connection.setup.timeout.ms": { path: "kafka.connectionTimeout", default: "1000" },
  "retry.backoff.ms": { path: "kafka.retry.initialRetryTime", default: "300" },
  "retry.backoff.max.ms": { path: "kafka.retry.maxRetryTime", default: "30000" },
};

/** @type {Record<"producer" | "consumer", Record<string, Binding>>} */
const BINDINGS = {
  producer: {
    ...COMMON,
    acks: { path: "send.acks", default: "all", values: { 0: 0, 1: 1, all: -1 } },
    "enable.idempotence": { path: "producer.idempotent", default: "false", values: BOOLEAN },
    "max.in.flight.requests.per.connection": { path: "producer.maxInFlightRequests" },
    retries: { path: "producer.retry.retries", default: "5" },
    "metadata.max.age.ms": { path: "producer.metadataMaxAge", default: "300000" },
    "transactional.id": { path: "producer.transactionalId" },
    "transaction.timeout.ms": { path: "producer.transactionTimeout", default: "60000" },
  },
  consumer: {
    ...COMMON,
    "group.id": { path: "consumer.groupId" },
    "enable.auto.commit": { path: "run.autoCommit", default: "true", values: BOOLEAN },
    // Without an interval, it commits after each batch.
    "auto.commit.interval.ms": { path: "run.autoCommitInterval", default: "0" },
    "auto.offset.reset": {
      path: "subscribe.fromBeginning",
      default: "latest",
      values: { earliest: true, latest: false },
    },
    "isolation.level": {
      path: "consumer.readUncommitted",
      default: "read_committed",
      values: { read_uncommitted: true, read_committed: false },
    },
    "session.timeout.ms": { path: "consumer.sessionTimeout", default: "30000" },
    "rebalance.timeout.ms": { path: "consumer.rebalanceTimeout", default: "60000" },
    "heartbeat.interval.ms": { path: "consumer.heartbeatInterval", default: "3000" },
    "fetch.max.wait.ms": { path: "consumer.maxWaitTimeInMs", default: "5000" },
    "metadata.max.age.ms": { path: "consumer.metadataMaxAge", default: "300000" },
  },
};

/**
 * @param {string} key
 * @param {Binding} binding
 * @param {string} text
 */
function parseValue(key, { values }, text) {
  if (key === "bootstrap.servers") return text.split(",");
  if (key.endsWith(".id")) return text;
  if (values ? Object.hasOwn(values, text) : /^\d+$/.test(text)) return values?.[text] ?? Number(text);
  const supported = values ? Object.keys(values).join(", ") : "whole numbers";
  throw new Error(`${key}=${text}: the library supports only ${supported}`);
}

/**
 * Returns the options for each function, the effective settings, and the given ones as options.
 * @param {"producer" | "consumer"} side
 * @param {Settings} given
 */
function resolveSettings(side, given) {
  // The documentation requires both for transactions.
  /** @type {Settings} */
  const implied = given["transactional.id"]
    ? { "enable.idempotence": "true", "max.in.flight.requests.per.connection": "1" }
    : {};
  const settings = { ...implied, ...given };
  /** @type {Record<string, any>} */
  const options = { kafka: { brokers: [] } };
  /** @type {Settings} */
  const native = {};
  for (const [key, text] of Object.entries(settings)) {
    const binding = BINDINGS[side][key];
    if (!binding) throw new Error(`unknown setting ${key}`);
    const value = parseValue(key, binding, text);
    const [owner, ...names] = binding.path.split(".");
    const parent = [owner, ...names.slice(0, -1)].reduce((it, name) => (it[name] ??= {}), options);
    parent[names[names.length - 1]] = value;
    native[key] = `${owner}(${names.reduceRight((it, name) => `{ ${name}: ${it} }`, String(value))})`;
  }
  const defaults = Object.entries(BINDINGS[side]).map(([key, binding]) => [key, binding.default]);
  const effective = { ...Object.fromEntries(defaults), ...settings };
  if (effective["enable.idempotence"] === "true" && effective.acks !== "all") {
    throw new Error("enable.idempotence needs acks=all");
  }
  return { options, effective, native };
}

module.exports = { BINDINGS, resolveSettings };
