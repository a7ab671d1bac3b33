package ackaudit.junit;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** One step of a nemesis file, for {@link KafkaCluster#inject}. It is immutable. */
public record Step(Map<String, Object> keys) {
  public Step {
    keys = Map.copyOf(keys);
  }

  /** Any step, as in {@code Step.of("wipe").with("nodes", 1)}. */
  public static Step of(String name) {
    return new Step(Map.of("do", name));
  }

  /** Cuts nodes off from the other nodes. Clients still reach them. */
  public static Step isolate(Nodes nodes) {
    return onNodes("isolate", nodes);
  }

  public static Step kill(Nodes nodes) {
    return onNodes("kill", nodes);
  }

  public static Step restart(Nodes nodes) {
    return onNodes("restart", nodes);
  }

  public static Step pause(Nodes nodes) {
    return onNodes("pause", nodes);
  }

  public static Step resume(Nodes nodes) {
    return onNodes("resume", nodes);
  }

  /** Closes the connection before the broker gets a request of {@code api}, such as "produce". */
  public static Step loseRequest(String api) {
    return of("lose-request").with("api", api);
  }

  /** Closes the connection after the broker has applied a request. */
  public static Step loseResponse(String api) {
    return of("lose-response").with("api", api);
  }

  public static Step delayRequest(String api, Duration duration) {
    return of("delay-request").with("api", api).with("duration", duration.toMillis() + "ms");
  }

  /** Answers with {@code error}, such as "NOT_ENOUGH_REPLICAS", and applies nothing. */
  public static Step returnError(String api, String error) {
    return of("return-error").with("api", api).with("error", error);
  }

  static Step onNodes(String name, Nodes nodes) {
    return new Step(nodes.keys()).with("do", name);
  }

  public Step withTopic(String topic) {
    return with("topic", topic);
  }

  public Step withClientId(String clientId) {
    return with("client_id", clientId);
  }

  public Step withCount(int count) {
    return with("count", count);
  }

  public Step with(String key, Object value) {
    Map<String, Object> changed = new HashMap<>(keys);
    changed.put(key, value);
    return new Step(changed);
  }
}
