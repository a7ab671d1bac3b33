import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ackaudit.junit.KafkaCluster;
import ackaudit.junit.WithKafkaCluster;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.KafkaAdmin;

@WithKafkaCluster
@Timeout(120)
class SpringKafkaAdminTest {
  @Test
  void createsATopicAndThenAppliesChangesToItsDeclaration(KafkaCluster kafka) throws Exception {
    var admin = new KafkaAdmin(Map.of("bootstrap.servers", kafka.getBootstrapServers()));
    admin.setFatalIfBrokerNotAvailable(true);
    admin.setModifyTopicConfigs(true);
    startApplication(admin, declareTopic(2, "86400000"));
    assertEquals(2, kafka.getPartitions("orders").size());

    startApplication(admin, declareTopic(4, "172800000"));
    assertEquals(4, admin.describeTopics("orders").get("orders").partitions().size());
    assertNotNull(admin.clusterId());
    var topic = new ConfigResource(ConfigResource.Type.TOPIC, "orders");
    try (var client = Admin.create(admin.getConfigurationProperties())) {
      var config = client.describeConfigs(List.of(topic)).all().get().get(topic);
      assertEquals("172800000", config.get("retention.ms").value());
      assertEquals("compact", config.get("cleanup.policy").value());
    }
  }

  private static NewTopic declareTopic(int partitionCount, String retentionMs) {
    var topic = TopicBuilder.name("orders").partitions(partitionCount).replicas(3).compact();
    return topic.config("retention.ms", retentionMs).build();
  }

  private static void startApplication(KafkaAdmin admin, NewTopic topic) {
    try (var context = new GenericApplicationContext()) {
      context.registerBean(KafkaAdmin.class, () -> admin);
      context.registerBean(NewTopic.class, () -> topic);
      context.refresh();
      assertTrue(context.isActive());
    }
  }
}
