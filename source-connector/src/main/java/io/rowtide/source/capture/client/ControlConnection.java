package io.rowtide.source.capture.client;

import io.rowtide.core.envelope.SourceInfo;
import java.sql.Connection;

/**
 * A source's connection for everything but rows, and what it has learnt of the server.
 *
 * @param all it and the others
 */
public record ControlConnection(
    SourceConnections all, Connection connection, SourceInfo origin, ServerClock clock) {}
