package example;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Books payments in PostgreSQL. The profile, {@code usual} or {@code inbox}, selects the listener. */
@SpringBootApplication(proxyBeanMethods = false)
public class PaymentsApplication {
    public static void main(String[] arguments) {
        SpringApplication.run(PaymentsApplication.class, arguments);
    }
}
