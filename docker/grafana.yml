# Grafana reads this twice: once for its data source, and once for the dashboard.
apiVersion: 1
datasources:
  - { name: Prometheus, type: prometheus, url: "http://prometheus:9090", isDefault: true }
providers:
  - { name: Rowtide, type: file, options: { path: /var/lib/rowtide } }
