# For a KafkaConnect resource. BASE is the Kafka image that your Strimzi operator runs.
# From the project's root, after mvn package:
#   docker build -f docker/strimzi.Dockerfile --build-arg BASE=<image> -t rowtide-strimzi .
ARG BASE

FROM eclipse-temurin:17-jdk AS unpack
COPY bundle/target/rowtide-connect-[0-9]*.zip /rowtide.zip
WORKDIR /plugins
RUN jar xf /rowtide.zip

FROM ${BASE}
COPY --from=unpack /plugins /opt/kafka/plugins
