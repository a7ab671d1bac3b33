package ackaudit.junit;

import java.util.Map;

/** Selects the nodes of a {@link Step}, by role or by id. */
public record Nodes(Map<String, Object> keys) {
  public static final Nodes BROKERS = new Nodes(Map.of("nodes", "brokers"));
  public static final Nodes COORDINATOR = new Nodes(Map.of("nodes", "coordinator"));
  public static final Nodes CONTROLLER = new Nodes(Map.of("nodes", "controller"));

  /** The leader of partition 0. */
  public static Nodes leaderOf(String topic) {
    return leaderOf(topic, 0);
  }

  public static Nodes leaderOf(String topic, int partition) {
    return new Nodes(Map.of("nodes", "leader", "topic", topic, "partition", partition));
  }

  public static Nodes followersOf(String topic, int partition) {
    return new Nodes(Map.of("nodes", "followers", "topic", topic, "partition", partition));
  }

  /** The brokers are 1 to 3, and the controller is 0. */
  public static Nodes withIds(int... ids) {
    return new Nodes(Map.of("nodes", ids.clone()));
  }
}
