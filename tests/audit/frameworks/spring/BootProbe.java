package probe;

import org.apache.kafka.common.KafkaException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.kafka.listener.MessageListenerContainer;

/** Creates the producer and the listener container that Spring Boot configures automatically. */
@EnableAutoConfiguration
public class BootProbe {
    public static void main(String[] arguments) {
        Reporter.failsClients = true;
        ApplicationContext context = SpringApplication.run(BootProbe.class);
        MessageListenerContainer container =
                context.getBean(ConcurrentKafkaListenerContainerFactory.class).createContainer(new String[] {"in"});
        Reporter.print(
                "container.transactional",
                container.getContainerProperties().getKafkaAwareTransactionManager() != null);
        try {
            context.getBean(ProducerFactory.class).createProducer();
        } catch (KafkaException reported) {
            container.setupMessageListener((MessageListener<Object, Object>) record -> {});
            container.start();
        }
    }
}
