/**
 * Reads and edits the configs of Rowtide's connectors. A source connector and the sink that reads
 * its topics form a pair. Secrets stay behind references until a database must be reached.
 */
@NullMarked
package io.rowtide.cluster.config;

import org.jspecify.annotations.NullMarked;
