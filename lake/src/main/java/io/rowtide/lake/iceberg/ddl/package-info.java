/**
 * Creates and alters mirrors. A change is data, which is worded in Spark SQL for a person, and
 * carried out with Iceberg's library.
 */
@NullMarked
package io.rowtide.lake.iceberg.ddl;

import org.jspecify.annotations.NullMarked;
