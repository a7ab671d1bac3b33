# A Spring Cloud Stream consumer, as Kubernetes deploys it.
apiVersion: v1
kind: ConfigMap
metadata:
  name: orders
data:
  application.yml: |
    spring.cloud.stream:
      bindings.ship-in-0:
        destination: orders
        group: shipping
      kafka.bindings.ship-in-0.consumer.start-offset: latest
