/**
 * The plugins for lakes: the Iceberg sink, and the sink that exports files. Each is a store beneath
 * the shared sink. They ship in a zip of their own, since their libraries are large.
 */
@NullMarked
package io.rowtide.lake;

import org.jspecify.annotations.NullMarked;
