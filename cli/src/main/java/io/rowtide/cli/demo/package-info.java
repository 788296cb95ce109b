/**
 * The {@code demo} subcommand, which mirrors one table between two databases of a local PostgreSQL.
 */
@NullMarked
package io.rowtide.cli.demo;

import org.jspecify.annotations.NullMarked;
