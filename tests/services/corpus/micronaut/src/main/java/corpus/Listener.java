package corpus;

import io.micronaut.configuration.kafka.annotation.ErrorStrategy;
import io.micronaut.configuration.kafka.annotation.ErrorStrategyValue;
import io.micronaut.configuration.kafka.annotation.KafkaClient;
import io.micronaut.configuration.kafka.annotation.KafkaKey;
import io.micronaut.configuration.kafka.annotation.KafkaListener;
import io.micronaut.configuration.kafka.annotation.OffsetReset;
import io.micronaut.configuration.kafka.annotation.OffsetStrategy;
import io.micronaut.configuration.kafka.annotation.Topic;
import io.micronaut.runtime.Micronaut;
import java.util.Locale;
import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * A correct listener: a blocking write, a commit after each record, and retries without a limit.
 * Whether it loses records depends only on the micronaut-kafka release.
 */
@KafkaListener(
        groupId = "${ackaudit.group}",
        offsetReset = OffsetReset.EARLIEST,
        offsetStrategy = OffsetStrategy.SYNC_PER_RECORD,
        errorStrategy = @ErrorStrategy(value = ErrorStrategyValue.RETRY_ON_ERROR, retryCount = Integer.MAX_VALUE))
public class Listener {
    @KafkaClient(acks = KafkaClient.Acknowledge.ALL)
    public interface OutputClient {
        @Topic("${ackaudit.output}")
        RecordMetadata writeOutput(@KafkaKey String key, String value);
    }

    private final OutputClient client;

    Listener(OutputClient client) {
        this.client = client;
    }

    public static void main(String[] arguments) {
        Micronaut.build(arguments).banner(false).start();
    }

    @Topic("${ackaudit.input}")
    void handleInput(@KafkaKey String key, String value) {
        client.writeOutput(key, value.toUpperCase(Locale.ROOT));
    }
}
