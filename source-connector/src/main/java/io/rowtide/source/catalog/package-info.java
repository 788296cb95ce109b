/**
 * Decides which tables a source captures, and by which key and columns. {@code TableSelection}
 * applies the connector's settings, and {@code CaptureEligibility} checks each {@code CatalogTable}
 * that an engine describes. A table that passes becomes a {@code SourceTable}, whose fingerprint
 * shows when its values may have changed with no event.
 */
@NullMarked
package io.rowtide.source.catalog;

import org.jspecify.annotations.NullMarked;
