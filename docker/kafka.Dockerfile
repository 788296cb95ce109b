# A worker on Apache Kafka's image. From the project's root, after mvn package:
#   docker build -f docker/kafka.Dockerfile -t rowtide .
ARG BASE=apache/kafka:4.1.0

FROM maven:3-eclipse-temurin-17 AS unpack
COPY bundle/target/rowtide-connect-[0-9]*.zip /rowtide.zip
COPY bundle/target/rowtide-connect-lake-*.zip /rowtide-lake.zip
WORKDIR /plugins
RUN jar xf /rowtide.zip
# --build-arg LAKE=true adds the sinks for Iceberg and for files.
ARG LAKE=false
RUN if [ "$LAKE" = true ]; then jar xf /rowtide-lake.zip; fi
RUN mvn -q -B dependency:copy -Dartifact=io.prometheus.jmx:jmx_prometheus_javaagent:1.0.1 -DoutputDirectory=/agent -Dmdep.stripVersion

FROM ${BASE}
COPY --from=unpack /plugins /opt/rowtide/plugins
COPY --from=unpack /agent/*.jar /opt/rowtide/jmx-exporter.jar
COPY docker/worker.properties monitoring/jmx-exporter.yml /opt/rowtide/
ENV KAFKA_OPTS=-javaagent:/opt/rowtide/jmx-exporter.jar=9404:/opt/rowtide/jmx-exporter.yml
EXPOSE 8083 9404
CMD ["/opt/kafka/bin/connect-distributed.sh", "/opt/rowtide/worker.properties"]
