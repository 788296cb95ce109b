/** PostgreSQL's catalog: which tables can be captured, their publication and fingerprints. */
@NullMarked
package io.rowtide.source.engine.postgres.catalog;

import org.jspecify.annotations.NullMarked;
