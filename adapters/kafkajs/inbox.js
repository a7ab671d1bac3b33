// Passes records from `eachMessage` to the harness's polls, one at a time. The handler runs until
// the next poll, so the library sees a record as handled only when the workload has.

/** @typedef {import("../shared/node/protocol").Position & {value: string}} PolledRecord */
/** @typedef {{record: PolledRecord, resolve(): void, reject(error: Error): void}} Offer */

class Inbox {
  /** @type {Offer | undefined} A record that no poll has taken yet. */
  #waiting;
  /** @type {Offer | undefined} The record of the previous poll. */
  #current;
  /** @type {object[]} */
  #events = [];
  /** @type {Error | undefined} */
  #failure;
  #wakePoll = () => {};

  /**
   * Resolves when the workload has handled `record`.
   * @param {PolledRecord} record
   * @returns {Promise<void>}
   */
  handle(record) {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      this.#waiting = { record, resolve, reject };
      this.#wakePoll();
    });
  }

  /** @param {object} event */
  addEvent(event) {
    this.#events.push(event);
  }

  /**
   * Drops a waiting record of a partition whose position has changed.
   * @param {import("../shared/node/protocol").TopicPartition} partition
   */
  discard({ topic, partition }) {
    if (this.#waiting?.record.topic !== topic || this.#waiting.record.partition !== partition) return;
    this.#waiting.resolve();
    this.#waiting = undefined;
  }

  /**
   * Fails every later poll, and the handler of every record that no poll has taken.
   * @param {Error} error
   */
  fail(error) {
    this.#failure = error;
    this.#current?.resolve();
    this.#waiting?.reject(error);
  }

  /** @param {number} timeoutMs */
  async poll(timeoutMs) {
    this.#current?.resolve();
    if (!this.#waiting) {
      await new Promise((resolve) => {
        const timer = setTimeout(resolve, timeoutMs);
        this.#wakePoll = () => resolve(clearTimeout(timer));
      });
    }
    if (this.#failure) throw this.#failure;
    [this.#current, this.#waiting] = [this.#waiting, undefined];
    return [...this.#events.splice(0), ...(this.#current ? [{ record: this.#current.record }] : [])];
  }
}

module.exports = { Inbox };
