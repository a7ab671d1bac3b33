# A Strimzi topic, for --broker-config.
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: orders
spec:
  replicas: 3
  config:
    min.insync.replicas: 2
