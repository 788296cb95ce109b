/** Where a lake's files lie: in a local folder or on S3, behind Iceberg's {@code FileIO}. */
@NullMarked
package io.rowtide.lake.storage;

import org.jspecify.annotations.NullMarked;
