import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ackaudit.junit.ControlException;
import ackaudit.junit.KafkaCluster;
import ackaudit.junit.Nodes;
import ackaudit.junit.Step;
import ackaudit.junit.WithKafkaCluster;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Uses the installed ackaudit-junit as an application's tests would. */
@WithKafkaCluster
@Timeout(120)
class FaultsTest {
  private static final ProducerRecord<String, String> ORDER =
      new ProducerRecord<>("orders", "order");

  /** Returns a producer that has written one replicated record to a new topic, orders. */
  private static KafkaProducer<String, String> createProducer(
      KafkaCluster kafka, String acks, boolean isIdempotent) throws Exception {
    kafka.createTopic("orders");
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", kafka.getBootstrapServers(),
            "acks", acks,
            "enable.idempotence", isIdempotent);
    var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    producer.send(new ProducerRecord<>("orders", "first")).get();
    while (countRecords(kafka) == 0) {
      Thread.sleep(10);
    }
    return producer;
  }

  private static long countRecords(KafkaCluster kafka) throws Exception {
    var partition = new TopicPartition("orders", 0);
    try (var admin = Admin.create(Map.of("bootstrap.servers", kafka.getBootstrapServers()))) {
      var offsets = admin.listOffsets(Map.of(partition, OffsetSpec.latest()));
      return offsets.partitionResult(partition).get().offset();
    }
  }

  @Test
  void acksOneLosesARecordUnderAnIsolatedLeader(KafkaCluster kafka) throws Exception {
    try (var producer = createProducer(kafka, "1", false)) {
      kafka.inject(Step.isolate(Nodes.leaderOf("orders")));
      producer.send(ORDER).get();
      kafka.waitForFailover("orders");
      kafka.removeFaults();
    }
    assertEquals(1, kafka.getLostWrites().count());
    assertEquals("order", kafka.getLostWrites().records().get(0).value());
    assertEquals(1, countRecords(kafka));
  }

  @Test
  void acksAllLosesNothingUnderAnIsolatedLeader(KafkaCluster kafka) throws Exception {
    try (var producer = createProducer(kafka, "all", true)) {
      kafka.inject(Step.isolate(Nodes.leaderOf("orders")));
      var result = producer.send(ORDER);
      kafka.waitForFailover("orders");
      kafka.removeFaults();
      result.get();
    }
    assertEquals(0, kafka.getLostWrites().count());
    assertEquals(2, countRecords(kafka));
  }

  @ParameterizedTest
  @CsvSource({"false, 2", "true, 1"})
  void aLostAcknowledgementDuplicatesOnlyWithoutIdempotence(
      boolean isIdempotent, int copyCount, KafkaCluster kafka) throws Exception {
    try (var producer = createProducer(kafka, "all", isIdempotent)) {
      var fault = kafka.inject(Step.loseResponse("produce").withTopic("orders"));
      producer.send(ORDER).get();
      assertEquals(1, kafka.getTriggerCount(fault));
    }
    assertEquals(1 + copyCount, countRecords(kafka));
  }

  @Test
  void aReturnedErrorReachesTheClient(KafkaCluster kafka) throws Exception {
    try (var producer = createProducer(kafka, "all", false)) {
      kafka.inject(Step.returnError("produce", "TOPIC_AUTHORIZATION_FAILED"));
      var error = assertThrows(ExecutionException.class, producer.send(ORDER)::get);
      assertInstanceOf(TopicAuthorizationException.class, error.getCause());
    }
    assertEquals(1, countRecords(kafka));
  }

  @Test
  @WithKafkaCluster("--set=broker.num.partitions=2")
  void theAnnotationChangesBrokerSettings(KafkaCluster kafka) throws Exception {
    try (var producer = createProducer(kafka, "all", false)) {
      producer.send(new ProducerRecord<>("created-on-first-use", "x")).get();
    }
    assertEquals(2, kafka.getPartitions("created-on-first-use").size());
  }

  @Test
  void errorsNameTheirCause(KafkaCluster kafka) {
    Step step = Step.kill(Nodes.leaderOf("missing"));
    var error = assertThrows(ControlException.class, () -> kafka.inject(step));
    assertTrue(error.getMessage().contains("no topic \"missing\""), error.getMessage());
    List<String> options = List.of("--set=broker.no.such.setting=1");
    var failure = assertThrows(IllegalStateException.class, () -> KafkaCluster.start(options));
    assertTrue(failure.getMessage().contains("no.such.setting"), failure.getMessage());
  }

  @Test
  void theBrokerStopsWhenItsOwnerIsKilled() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    Process owner = new ProcessBuilder(java, "-cp", classPath, Owner.class.getName()).start();
    URI url = URI.create(owner.inputReader().readLine());
    try (var socket = new Socket(url.getHost(), url.getPort())) {
      // The server keeps an idle connection for 30 s, so only its exit closes this one in time.
      socket.setSoTimeout(20_000);
      String request = "GET /cluster HTTP/1.1\r\nHost: localhost\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
      assertEquals('H', socket.getInputStream().read());
      owner.destroyForcibly().waitFor();
      socket.getInputStream().readAllBytes();
    }
  }

  @AfterAll
  static void verifyThatEveryBrokerHasStopped() {
    assertFalse(ProcessHandle.current().children().findAny().isPresent());
  }

  /** Starts a cluster, and never closes it. */
  static final class Owner {
    public static void main(String[] arguments) throws InterruptedException {
      System.out.println(KafkaCluster.start(List.of()).getControlUrl());
      Thread.sleep(120_000);
    }
  }
}
