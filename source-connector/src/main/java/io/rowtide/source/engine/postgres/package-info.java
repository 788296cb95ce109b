/**
 * Connects to PostgreSQL, reads its system catalogs, and reads rows with COPY. Query capture needs
 * only this package and {@code types}. The catalog's classes also keep the publication that log
 * capture reads.
 */
@NullMarked
package io.rowtide.source.engine.postgres;

import org.jspecify.annotations.NullMarked;
