# A Spring Boot service that produces and consumes. Try it with and without --profile prod.
spring:
  kafka:
    bootstrap-servers: ${KAFKA_SERVERS}
    producer:
      acks: ${KAFKA_ACKS:1}
      retries: 3
      # Spring has no such property, and says nothing.
      enable-idempotence: true
    consumer:
      group-id: orders
      auto-offset-reset: earliest
      max-poll-records: 50
    listener:
      ack-mode: record
---
spring:
  config.activate.on-profile: prod
  kafka:
    producer:
      acks: all
      retries: 2147483647
    consumer:
      isolation-level: read-committed
