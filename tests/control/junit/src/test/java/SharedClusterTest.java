import static org.junit.jupiter.api.Assertions.assertSame;

import ackaudit.junit.KafkaCluster;
import ackaudit.junit.WithKafkaCluster;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;

@WithKafkaCluster
class SharedClusterTest {
  private static KafkaCluster sharedCluster;

  @BeforeAll
  static void createTopic(KafkaCluster kafka) {
    sharedCluster = kafka;
    kafka.createTopic("orders");
  }

  @RepeatedTest(2)
  void eachTestGetsTheClusterOfItsClass(KafkaCluster kafka) {
    assertSame(sharedCluster, kafka);
    kafka.getPartitions("orders");
  }
}
