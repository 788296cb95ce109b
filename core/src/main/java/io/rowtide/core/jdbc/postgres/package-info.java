/**
 * Opens sessions on PostgreSQL for both sources and sinks, directly or through a pooler, and
 * explains its errors without quoting a row value.
 */
@NullMarked
package io.rowtide.core.jdbc.postgres;

import org.jspecify.annotations.NullMarked;
