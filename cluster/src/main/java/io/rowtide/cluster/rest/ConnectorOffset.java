package io.rowtide.cluster.rest;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One partition's stored offset. In a patch, a null offset resets the partition. */
public record ConnectorOffset(
    Map<String, Object> partition, @Nullable Map<String, Object> offset) {}
