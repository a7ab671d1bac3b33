import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ackaudit.junit.KafkaCluster;
import ackaudit.junit.Nodes;
import ackaudit.junit.Step;
import ackaudit.junit.WithKafkaCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@WithKafkaCluster
@Timeout(300)
class ConnectStandaloneTest {
  private static final String WORKER =
      """
      bootstrap.servers=%s
      key.converter=org.apache.kafka.connect.storage.StringConverter
      value.converter=org.apache.kafka.connect.storage.StringConverter
      offset.storage.file.filename=offsets
      offset.flush.interval.ms=200
      listeners=http://127.0.0.1:0
      plugin.discovery=service_load
      """;
  private static final String SOURCE =
      """
      name=source
      connector.class=FileStreamSource
      file=input.txt
      topic=lines
      topic.creation.default.partitions=1
      topic.creation.default.replication.factor=3
      """;
  private static final String SINK =
      """
      name=sink
      connector.class=FileStreamSink
      file=output.txt
      topics=lines
      """;

  @TempDir Path directory;

  @Test
  void copiesAFileThroughATopicAcrossAFailover(KafkaCluster kafka) throws Exception {
    Files.writeString(directory.resolve("worker"), WORKER.formatted(kafka.getBootstrapServers()));
    Files.writeString(directory.resolve("source"), SOURCE);
    Files.writeString(directory.resolve("sink"), SINK);
    Path input = Files.writeString(directory.resolve("input.txt"), "before\n");
    Path output = Files.createFile(directory.resolve("output.txt"));
    Process worker = startWorker();
    try {
      waitForLine(output, "before", worker);
      kafka.inject(Step.kill(Nodes.leaderOf("lines")));
      kafka.waitForFailover("lines");
      Files.writeString(input, "after\n", StandardOpenOption.APPEND);
      waitForLine(output, "after", worker);
    } finally {
      worker.destroyForcibly().waitFor();
    }
    // Connect delivers at least once.
    assertEquals(List.of("before", "after"), Files.readAllLines(output).stream().distinct().toList());
    assertEquals(0, kafka.getLostWrites().count());
  }

  private Process startWorker() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    String mainClass = "org.apache.kafka.connect.cli.ConnectStandalone";
    return new ProcessBuilder(java, "-cp", classPath, mainClass, "worker", "source", "sink")
        .directory(directory.toFile())
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("worker.log").toFile())
        .start();
  }

  private void waitForLine(Path file, String line, Process worker) throws Exception {
    while (!Files.readAllLines(file).contains(line)) {
      assertTrue(worker.isAlive(), Files.readString(directory.resolve("worker.log")));
      Thread.sleep(100);
    }
  }
}
