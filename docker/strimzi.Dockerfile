# For a KafkaConnect resource. BASE is the Kafka image that your Strimzi operator runs.
# From the project's root, after mvn package:
#   docker build -f docker/strimzi.Dockerfile --build-arg BASE=<image> -t rowtide-strimzi .
ARG BASE

FROM eclipse-temurin:17-jdk AS unpack
COPY bundle/target/rowtide-connect-[0-9]*.zip /rowtide.zip
COPY bundle/target/rowtide-connect-lake-*.zip /rowtide-lake.zip
WORKDIR /plugins
RUN jar xf /rowtide.zip
# --build-arg LAKE=true adds the sinks for Iceberg and for files.
ARG LAKE=false
RUN if [ "$LAKE" = true ]; then jar xf /rowtide-lake.zip; fi

FROM ${BASE}
COPY --from=unpack /plugins /opt/kafka/plugins
