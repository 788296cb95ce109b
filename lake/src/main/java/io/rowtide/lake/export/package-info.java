/**
 * The store that exports a table as files. A commit stages its files under hidden names, creates
 * the next version of the export's manifest, and then publishes them. See {@code ManifestLog}.
 */
@NullMarked
package io.rowtide.lake.export;

import org.jspecify.annotations.NullMarked;
