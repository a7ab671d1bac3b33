package example;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.stereotype.Component;

/**
 * The listener as it is usually written. When it throws, the default error handler makes ten
 * attempts without a backoff, logs the record and commits it, so a database outage drops payments.
 */
@Component
@Profile("usual")
class UsualListener {
    private final JdbcClient database;

    UsualListener(JdbcClient database) {
        this.database = database;
    }

    @KafkaListener(topics = "payments")
    void bookPayment(ConsumerRecord<String, String> payment) {
        database.sql("insert into ledger values (?, ?)")
                .params(Long.parseLong(payment.key()), payment.value())
                .update();
    }
}
