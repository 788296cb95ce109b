#!/bin/sh
# Lets the capture write the raw topics, and only the two sinks read them. Its arguments go to
# kafka-acls.sh:  ./acls.sh --bootstrap-server kafka:9093 --command-config admin.properties
set -eu

# The worker has its own topics and group, and nothing of the shop's.
kafka-acls.sh "$@" --add --allow-principal User:connect --operation All \
  --topic gateway- --resource-pattern-type prefixed
kafka-acls.sh "$@" --add --allow-principal User:connect --operation Read --group gateway

kafka-acls.sh "$@" --add --allow-principal User:capture --producer \
  --topic shop. --topic __rowtide-heartbeat.shop --resource-pattern-type prefixed

for sink in analytics support; do
  kafka-acls.sh "$@" --add --allow-principal "User:$sink" --operation Read \
    --topic shop. --resource-pattern-type prefixed
  kafka-acls.sh "$@" --add --allow-principal "User:$sink" --operation Read \
    --group "connect-shop-$sink"
done
