import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The upper-casing service as it is usually written. It can lose records and repeat them.
 *
 * <p>Auto-commit commits one poll's records inside the next, but send() only queues their output.
 * A crash after the commit and before the output is stored loses the record; a crash the other way
 * round repeats it.
 */
public final class Usual {
    public static void main(String[] arguments) {
        var consumer = new KafkaConsumer<String, String>(Settings.consumer());
        var producer = new KafkaProducer<String, String>(Settings.producer());
        consumer.subscribe(List.of(Settings.INPUT));
        while (true) {
            for (var record : consumer.poll(Duration.ofMillis(100))) {
                String value = record.value().toUpperCase(Locale.ROOT);
                producer.send(new ProducerRecord<>(Settings.OUTPUT, record.key(), value));
            }
        }
    }
}
