# Strimzi's own policy admits only its operator and the workers to Connect's API. Policies add up, so this one
# also admits the pods of this namespace that run the console or the rowtide command, by their label.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rowtide-console-to-connect
spec:
  podSelector:
    matchLabels:
      strimzi.io/cluster: rowtide
      strimzi.io/kind: KafkaConnect
      strimzi.io/name: rowtide-connect
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: rowtide-console
      ports:
        - { protocol: TCP, port: 8083 }
