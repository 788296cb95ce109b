global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [rowtide-rules.yml]
scrape_configs:
  - job_name: connect
    static_configs:
      - targets: ["connect:9404"]
