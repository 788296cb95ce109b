/**
 * The transforms that a connector's config can name. Each class declares its settings and plans
 * what becomes of a table's columns. The package {@code event} applies that plan to records.
 */
@NullMarked
package io.rowtide.smt;

import org.jspecify.annotations.NullMarked;
