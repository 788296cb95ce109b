/** A client for Kafka Connect's REST API. */
@NullMarked
package io.rowtide.cli.connect;

import org.jspecify.annotations.NullMarked;
