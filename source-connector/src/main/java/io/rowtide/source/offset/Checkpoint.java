package io.rowtide.source.offset;

import java.util.List;

/**
 * All that a source needs to resume. It is one Connect offset, because Connect stores separate
 * offsets separately, and the log's place and the tables' chains must never disagree.
 *
 * @param version the connector's own {@code snapshot.version}
 */
public record Checkpoint(long lineage, LogOffset offset, String version, List<TableState> tables) {}
