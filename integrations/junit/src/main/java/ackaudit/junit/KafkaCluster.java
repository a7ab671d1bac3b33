package ackaudit.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Three brokers in a child process, which stops on {@link #close} or when this JVM dies. */
public final class KafkaCluster implements AutoCloseable {
  private static final long STOP_TIMEOUT_SECONDS = 60;
  private static final Gson GSON =
      new GsonBuilder()
          .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
          .create();

  /** {@code leader} is null while the partition has none. */
  public record Partition(int partition, Integer leader, List<Integer> isr) {}

  /** {@code key} and {@code value} are null unless they are UTF-8. */
  public record LostRecord(
      String topic,
      int partition,
      long offset,
      String key,
      String value,
      String keyBase64,
      String valueBase64) {}

  /** {@code count} is complete, and {@code records} has at most 10,000 elements. */
  public record LostWrites(long count, List<LostRecord> records) {}

  /** A step that was injected. */
  public record Fault(long id) {}

  private record FaultStatus(long triggerCount) {}

  private record Topic(List<Partition> partitions) {}

  private record ErrorBody(String error) {}

  private final Process process;
  private final String bootstrapServers;
  private final String controlUrl;

  private KafkaCluster(Process process) throws IOException {
    this.process = process;
    BufferedReader output = process.inputReader(UTF_8);
    bootstrapServers = output.readLine();
    controlUrl = output.readLine();
  }

  /**
   * Runs {@code ackaudit broker} with {@code options}. The binary is the system property {@code
   * ackaudit.binary}, the environment variable {@code ACKAUDIT_BINARY}, or {@code ackaudit} in PATH.
   */
  public static KafkaCluster start(List<String> options) {
    String binary =
        System.getProperty(
            "ackaudit.binary", System.getenv().getOrDefault("ACKAUDIT_BINARY", "ackaudit"));
    List<String> command =
        new ArrayList<>(List.of(binary, "broker", "--control-port=0", "--stop-with-parent"));
    command.addAll(options);
    try {
      Path log = Files.createTempFile("ackaudit", ".log");
      try {
        var cluster =
            new KafkaCluster(new ProcessBuilder(command).redirectError(log.toFile()).start());
        if (cluster.controlUrl == null) {
          cluster.close();
          throw new IllegalStateException(binary + " did not start: " + Files.readString(log));
        }
        return cluster;
      } finally {
        Files.delete(log);
      }
    } catch (IOException error) {
      throw new UncheckedIOException("cannot run " + binary + "; set ACKAUDIT_BINARY", error);
    }
  }

  public String getBootstrapServers() {
    return bootstrapServers;
  }

  public String getControlUrl() {
    return controlUrl;
  }

  /** Creates a topic with one partition and three replicas. */
  public void createTopic(String name) {
    createTopic(name, 1, Map.of());
  }

  public void createTopic(String name, int partitionCount, Map<String, String> config) {
    var topic = Map.of("name", name, "partitions", partitionCount, "config", config);
    sendRequest("POST", "/topics", topic, Object.class);
  }

  public List<Partition> getPartitions(String topic) {
    return sendRequest("GET", getTopicPath(topic), null, Topic.class).partitions();
  }

  public void compactTopic(String topic) {
    sendRequest("POST", getTopicPath(topic) + "/compact", Map.of(), Object.class);
  }

  /** Returns once a step on nodes has taken effect, or a step on requests is armed. */
  public Fault inject(Step step) {
    return sendRequest("POST", "/faults", step.keys(), Fault.class);
  }

  /** Returns the number of requests that {@code fault} has acted on. */
  public long getTriggerCount(Fault fault) {
    return sendRequest("GET", "/faults/" + fault.id(), null, FaultStatus.class).triggerCount();
  }

  /** Waits until the leader that the last fault acted on no longer leads partition 0. */
  public void waitForFailover(String topic) {
    waitForFailover(topic, 0);
  }

  public void waitForFailover(String topic, int partition) {
    inject(Step.onNodes("wait-leader-leaves", Nodes.leaderOf(topic, partition)));
  }

  /** Removes every fault, and waits until the cluster has recovered. */
  public void removeFaults() {
    sendRequest("DELETE", "/faults", null, Object.class);
  }

  /** Returns the acknowledged records that the log no longer holds. */
  public LostWrites getLostWrites() {
    return sendRequest("GET", "/lost-writes", null, LostWrites.class);
  }

  /** Forgets every acknowledgement so far, for a cluster that tests share. */
  public void clearLostWrites() {
    sendRequest("DELETE", "/lost-writes", null, Object.class);
  }

  @Override
  public void close() {
    process.destroy();
    try {
      if (!process.waitFor(STOP_TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
        process.destroyForcibly();
      }
    } catch (InterruptedException error) {
      Thread.currentThread().interrupt();
    }
  }

  private static String getTopicPath(String topic) {
    return "/topics/" + URLEncoder.encode(topic, UTF_8);
  }

  private <T> T sendRequest(String method, String path, Object body, Class<T> responseType) {
    try {
      var connection =
          (HttpURLConnection) URI.create(controlUrl + path).toURL().openConnection(Proxy.NO_PROXY);
      connection.setRequestMethod(method);
      if (body != null) {
        connection.setDoOutput(true);
        connection.getOutputStream().write(GSON.toJson(body).getBytes(UTF_8));
      }
      int status = connection.getResponseCode();
      if (status != HttpURLConnection.HTTP_OK) {
        throw new ControlException(
            status, readJson(connection.getErrorStream(), ErrorBody.class).error());
      }
      return readJson(connection.getInputStream(), responseType);
    } catch (IOException error) {
      throw new UncheckedIOException(method + " " + controlUrl + path + " failed", error);
    }
  }

  private static <T> T readJson(InputStream stream, Class<T> type) throws IOException {
    try (stream) {
      return GSON.fromJson(new String(stream.readAllBytes(), UTF_8), type);
    }
  }
}
