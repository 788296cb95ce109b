/** A client for Kafka Connect's REST API. It knows nothing of Rowtide's connectors. */
@NullMarked
package io.rowtide.cluster.rest;

import org.jspecify.annotations.NullMarked;
