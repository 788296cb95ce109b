/**
 * Checks each table's settings for query capture against each other and against its columns, and
 * parses the ranges and schedules that users write.
 */
@NullMarked
package io.rowtide.source.method.query.plan;

import org.jspecify.annotations.NullMarked;
