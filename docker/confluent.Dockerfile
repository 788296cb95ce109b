# A worker on Confluent's image, which takes its settings from CONNECT_* variables.
# From the project's root, after mvn package:
#   docker build -f docker/confluent.Dockerfile -t rowtide-confluent .
ARG BASE=confluentinc/cp-kafka-connect:8.0.0

FROM eclipse-temurin:17-jdk AS unpack
COPY bundle/target/rowtide-connect-[0-9]*.zip /rowtide.zip
WORKDIR /plugins
RUN jar xf /rowtide.zip

FROM ${BASE}
COPY --from=unpack /plugins /usr/share/confluent-hub-components
