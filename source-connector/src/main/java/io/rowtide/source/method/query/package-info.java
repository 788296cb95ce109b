/** Query capture: polls by a cursor, comparisons, full refreshes and backfills, on a schedule. */
@NullMarked
package io.rowtide.source.method.query;

import org.jspecify.annotations.NullMarked;
