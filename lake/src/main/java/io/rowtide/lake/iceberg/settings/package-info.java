/** The Iceberg sink's settings. */
@NullMarked
package io.rowtide.lake.iceberg.settings;

import org.jspecify.annotations.NullMarked;
