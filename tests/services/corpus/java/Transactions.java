import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;

/** The consume-transform-produce loop that the transactional Java services share. */
final class Transactions {
    static void runLoop(
            KafkaConsumer<String, String> consumer, Supplier<ConsumerGroupMetadata> metadata) {
        String transactionalId = Clients.GROUP + "-" + System.getenv("ACKAUDIT_INSTANCE");
        var producer = Clients.createProducer(Map.of("transactional.id", transactionalId));
        producer.initTransactions();
        consumer.subscribe(Clients.INPUT);
        Clients.runUntilSigterm(() -> {
            var batch = consumer.poll(Clients.POLL_TIMEOUT);
            if (!batch.isEmpty() && !runTransaction(producer, batch, metadata.get())) {
                for (var partition : batch.partitions()) {
                    consumer.seek(partition, batch.records(partition).get(0).offset());
                }
            }
        }, consumer::close);
    }

    /** Returns false after an abort. After a fatal error or a commit timeout, the abort throws. */
    private static boolean runTransaction(
            KafkaProducer<String, String> producer,
            ConsumerRecords<String, String> batch,
            ConsumerGroupMetadata metadata) {
        producer.beginTransaction();
        try {
            batch.forEach(input -> producer.send(Clients.createOutput(input)));
            producer.sendOffsetsToTransaction(batch.nextOffsets(), metadata);
            producer.commitTransaction();
            return true;
        } catch (KafkaException error) {
            System.err.println("aborting: " + error);
            producer.abortTransaction();
            return false;
        }
    }
}
