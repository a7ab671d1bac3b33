package example;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.util.backoff.FixedBackOff;

/**
 * The listener done right. The error handler retries without a limit, and the inbox row, which
 * commits with the ledger row, makes a redelivered payment change nothing.
 */
@Component
@Profile("inbox")
class InboxListener {
    private final JdbcClient database;

    InboxListener(JdbcClient database) {
        this.database = database;
    }

    @Bean
    static DefaultErrorHandler errorHandler() {
        return new DefaultErrorHandler(new FixedBackOff(500, FixedBackOff.UNLIMITED_ATTEMPTS));
    }

    @KafkaListener(topics = "payments")
    @Transactional
    public void bookPayment(ConsumerRecord<String, String> payment) {
        long id = Long.parseLong(payment.key());
        if (database.sql("insert into inbox values (?) on conflict do nothing").param(id).update() == 1) {
            database.sql("insert into ledger values (?, ?)").params(id, payment.value()).update();
        }
    }
}
