package ackaudit.junit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Provides {@link KafkaCluster} parameters. Each test gets its own cluster, unless a
 * {@code @BeforeAll} method or a constructor takes one, which the tests of its class then share.
 */
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(KafkaClusterExtension.class)
public @interface WithKafkaCluster {
  /** Options of {@code ackaudit broker}, such as {@code "--target=docker"}. */
  String[] value() default {};
}
