// The Node.js side of the adapter protocol, which docs/adapters.md specifies.

const readline = require("node:readline");

const PROTOCOL_VERSION = 1;

/** @typedef {Record<string, string>} Settings */
/** @typedef {{topic: string, partition: number}} TopicPartition */
/** @typedef {TopicPartition & {offset: number}} Position */
/**
 * The fields of every call.
 * @typedef {{
 *   id: number, client: number, call: string, timeout_ms: number,
 *   side: "producer" | "consumer", settings: Settings,
 *   producer: Settings | null, consumer: Settings | null,
 *   topic: string, partition: number | null, key: string | null, value: string,
 *   offsets: Position[], to: Position, partitions: TopicPartition[],
 *   group: string | null, paused: boolean,
 * }} Request
 */
/**
 * A producer, a consumer or both. Each call is its method of that name, in camel case.
 * @typedef {{getRemedy(call: string, error: unknown): "retry" | "abort" | "restart"}} Client
 */

/** @param {object} message */
function writeMessage(message) {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

/** @param {unknown} error */
function describeError(error) {
  return error instanceof Error ? `${error.name}: ${error.message}` : String(error);
}

/**
 * Executes each request of standard input concurrently, until the input ends.
 * @param {{capabilities: string[]} & Record<string, unknown>} handshake
 * @param {(number: number) => Client} createClient
 */
function serve(handshake, createClient) {
  /** @type {Map<number, Client>} */
  const clients = new Map();
  /** @param {Request} request */
  async function executeRequest(request) {
    const { id, call } = request;
    if (call === "hello") {
      const capabilities = [...handshake.capabilities, "multiple_clients"];
      return writeMessage({ id, result: { ...handshake, protocol: PROTOCOL_VERSION, capabilities } });
    }
    const client = clients.get(request.client) ?? createClient(request.client);
    clients.set(request.client, client);
    if (call === "close") clients.delete(request.client);
    try {
      const name = call.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
      writeMessage({ id, result: (await Reflect.get(client, name).call(client, request)) ?? null });
    } catch (error) {
      const remedy = client.getRemedy(call, error);
      writeMessage({ id, error: { remedy, message: describeError(error) } });
    }
  }
  readline
    .createInterface({ input: process.stdin })
    .on("line", (line) => executeRequest(JSON.parse(line)))
    .on("close", () => process.exit(0));
}

module.exports = { describeError, serve, writeMessage };
