/**
 * Query capture of sources that have no SQL, such as files and APIs. An {@code Extractor} reads the
 * records, and this package makes them a table.
 */
@NullMarked
package io.rowtide.source.method.extract;

import org.jspecify.annotations.NullMarked;
