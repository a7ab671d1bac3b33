import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** The upper-casing service done right: outputs and input offsets commit in one transaction. */
public final class ExactlyOnce {
    public static void main(String[] arguments) {
        Map<String, Object> consuming = Settings.consumer();
        consuming.put("enable.auto.commit", false);
        consuming.put("isolation.level", "read_committed");
        Map<String, Object> producing = Settings.producer();
        // The same after a restart, so that the new process settles what the old left open.
        producing.put("transactional.id", Settings.GROUP + "-" + System.getenv("ACKAUDIT_INSTANCE"));

        var consumer = new KafkaConsumer<String, String>(consuming);
        var producer = new KafkaProducer<String, String>(producing);
        persist(producer::initTransactions);
        consumer.subscribe(List.of(Settings.INPUT));
        while (true) {
            ConsumerRecords<String, String> batch = consumer.poll(Duration.ofMillis(100));
            if (!batch.isEmpty()) transform(consumer, producer, batch);
        }
    }

    private static void transform(
            KafkaConsumer<String, String> consumer,
            KafkaProducer<String, String> producer,
            ConsumerRecords<String, String> batch) {
        Map<TopicPartition, OffsetAndMetadata> ends = new HashMap<>();
        producer.beginTransaction();
        try {
            for (var record : batch) {
                String value = record.value().toUpperCase(Locale.ROOT);
                producer.send(new ProducerRecord<>(Settings.OUTPUT, record.key(), value));
                var partition = new TopicPartition(record.topic(), record.partition());
                ends.put(partition, new OffsetAndMetadata(record.offset() + 1));
            }
            // Sent with the consumer's generation, the offsets are refused once it has lost a partition.
            persist(() -> producer.sendOffsetsToTransaction(ends, consumer.groupMetadata()));
            persist(producer::commitTransaction);
        } catch (KafkaException error) {
            // After a fatal error the abort fails too, which ends the process for its supervisor.
            persist(producer::abortTransaction);
            // The consumer has moved on, so the aborted batch must be read again.
            for (TopicPartition partition : batch.partitions()) {
                consumer.seek(partition, batch.records(partition).get(0).offset());
            }
        }
    }

    /** A transaction call that timed out may yet succeed, so it is repeated and never abandoned. */
    private static void persist(Runnable call) {
        while (true) {
            try {
                call.run();
                return;
            } catch (TimeoutException unknown) {
                System.err.println("still waiting: " + unknown.getMessage());
            }
        }
    }
}
