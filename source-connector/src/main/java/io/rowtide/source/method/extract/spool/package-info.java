/**
 * Copies a table's records to the worker's disk, finds their columns, and gives them back as rows.
 */
@NullMarked
package io.rowtide.source.method.extract.spool;

import org.jspecify.annotations.NullMarked;
